"""The sandbox on a host that it shares, or that lets it see little."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest
from msgspec.structs import replace

from autograder.course.config import LimitsPolicy, Slips
from autograder.grading import grade
from autograder.sandbox import Sandbox, missing_notice, users
from support.checks.student import Limits
from toolkit import CONFIG, solution, told, write

as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
SPARE = 20_000 + os.getpid() % 1000 * 20  # ids that another run of these tests does not use
# On a busy machine, filling the memory takes longer than a case may.
PATIENT = replace(CONFIG, limits=LimitsPolicy(case_seconds=30), slips=Slips(0, show_line=False))


def user_of(sandbox):
    with closing(sandbox.launch(0)) as worker:
        return psutil.Process(worker.popen.pid).uids().real


def grade_bfs(folder, code=""):
    first = "return graph_search(problem, take=deque.popleft)"
    search = solution("search.py", (first, f"exec({code!r}, {{}}); {first}"))
    return grade(write(folder, {"search.py": search}), PATIENT, only=["bfs"])


@as_root
def test_an_id_that_is_busy_without_our_lock_is_passed_over(tmp_path, monkeypatch):
    """So it looks when another container's grader has the id."""
    busy = range(SPARE, SPARE + 10)
    monkeypatch.setattr(users, "USERS", range(busy.start, busy.stop + 1))
    with ExitStack() as stack:
        for user in [*busy, *[busy.start] * 60]:
            sleeper = stack.enter_context(subprocess.Popen(["sleep", "300"], user=user, cwd="/"))
            stack.callback(sleeper.kill)
        with closing(Sandbox(tmp_path, Limits())) as sandbox:
            assert user_of(sandbox) == busy.stop
        result = grade_bfs(tmp_path)
    assert result.score == 15 and "user" not in result.missing_protections


@as_root
def test_graders_that_cannot_see_each_other_do_not_all_take_one_id(tmp_path):
    taken = set()
    for _ in range(3):
        with closing(Sandbox(tmp_path, Limits())) as sandbox:
            taken.add(user_of(sandbox))
    assert len(taken) > 1


@as_root
def test_two_sandboxes_never_share_an_id(tmp_path, monkeypatch):
    monkeypatch.setattr(users, "USERS", range(SPARE, SPARE + 2))
    with closing(Sandbox(tmp_path, Limits())) as one, closing(Sandbox(tmp_path, Limits())) as two:
        assert {user_of(one), user_of(two)} == {SPARE, SPARE + 1}


def refused(process):
    raise psutil.AccessDenied(process.pid)


HOARD = """
import os, time
for _ in range(4):
    if not os.fork():
        hoard = b"x" * 2 * 10**8
        break
time.sleep(99)
"""


@pytest.mark.slow
def test_memory_is_limited_where_only_resident_sizes_can_be_read(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil.Process, "memory_full_info", refused)
    assert "out of memory" in told(grade_bfs(tmp_path, HOARD).reports[0])


def test_pages_that_a_fork_shares_with_the_worker_count_once(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil.Process, "memory_full_info", refused)
    search = solution("search.py") + "\nHELD = b'x' * 230 * 2**20\n"
    assert grade(write(tmp_path, {"search.py": search}), PATIENT, only=["bfs"]).score == 15


def test_memory_that_cannot_be_sampled_is_owned_up_to(tmp_path, monkeypatch):
    assert "sampling" not in grade_bfs(tmp_path).missing_protections
    monkeypatch.setattr(psutil.Process, "memory_info", refused)
    assert "no limit" in missing_notice(grade_bfs(tmp_path).missing_protections)
