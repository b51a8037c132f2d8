"""A release is whole, has a secret seed, and gives no answer away."""

import errno
import re
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

from autograder import ROOT, StaffError
from autograder.cli import main
from autograder.course.build_id import describe_build
from autograder.course.config import STOCK_SEED
from autograder.course.loading import load_config
from autograder.outputs import OutputFolder
from autograder.release import contents
from autograder.release.building import STAFF_ZIP
from courses import LEAP, SEED, course, unzipped
from toolkit import SOLUTION, write


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("line", ["", f"unseen.seed = {STOCK_SEED}"])
def test_the_published_seed_is_replaced_once_and_for_every_command(tmp_path, line):
    write(tmp_path, {"assignment.toml": f"parts.bfs.points = 1\n{line}"})
    assert main(["build"]) == 0
    staff = unzipped((tmp_path / "dist" / STAFF_ZIP).read_bytes())
    assert not any(str(STOCK_SEED).encode() in data for data in staff.values())
    shipped = load_config(write(tmp_path / "zip", {"a.toml": staff["assignment.toml"]}) / "a.toml")
    assert shipped.unseen.seed == int((tmp_path / "assignment.seed").read_text()) != STOCK_SEED
    assert main(["grade", str(SOLUTION), "--json", "r.json"]) == 0
    assert describe_build(shipped)["build"] in (tmp_path / "r.json").read_text()


def test_a_damaged_seed_is_not_replaced_in_silence(tmp_path, capsys):
    write(tmp_path, {"assignment.toml": "parts.bfs.points = 1", "assignment.seed": ""})
    assert main(["build"]) == 2 and "holds no secret seed" in capsys.readouterr().err


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(("owner", "step"), [(Path, "write_bytes"), (shutil, "move")])
def test_a_disk_that_fills_at_any_step_leaves_the_old_release(tmp_path, monkeypatch, owner, step):
    OutputFolder(tmp_path, "build").replace_all({"a": b"old", "gone/b": b"old", "c": b"same"})
    before, real = everything_in(tmp_path), getattr(owner, step)
    for failing in count():
        calls = count()

        def fill_up(*arguments, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        monkeypatch.setattr(owner, step, fill_up)
        try:
            OutputFolder(tmp_path, "build").replace_all({"a": b"new", "c": b"same", "d/e": b"new"})
            break
        except StaffError:
            assert everything_in(tmp_path) == before
    assert failing >= 3 and (tmp_path / "d/e").exists() and not (tmp_path / "gone").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "file"), [("parts.bfs = {", "search.py"), ('parts.leap = { folder = "leap",', "leap.py")]
)  # fmt: skip
def test_an_answer_given_last_term_is_a_leak_in_the_history(tmp_path, capsys, part, file):
    def build(policy):
        config = f"{SEED}parts.astar.points = 1\n{part} {policy} }}"
        write(tmp_path, LEAP | {"assignment.toml": config})
        return main(["build"])

    def git(*arguments):
        author = ("-c", "user.name=TA", "-c", "user.email=ta@example.org")
        subprocess.run(["git", "-C", "dist/handout", *author, *arguments], check=True)

    assert build("given = true") == 0
    git("init")
    git("add", ".")
    git("commit", "-m", "Last term")
    assert build("given = true, points = 2") == 0
    assert build("points = 2") == 2
    assert re.search(rf"{file} \(\w+ in git's history\) holds", capsys.readouterr().err)
    shutil.rmtree(tmp_path / "dist/handout/.git")
    assert build("points = 2") == 0


def test_the_variants_leave_the_questions_on_weights_open(tmp_path):
    handout = contents.handout(course(tmp_path, "parts.variants.points = 1\nparts.questions.points = 1"))  # fmt: skip
    text = " ".join((handout["README.md"] + handout["more_search.py"]).decode().split())
    assert "weighted_astar" in text and not re.search(r"weight`? times|weight (of )?0\b", text)


def test_a_config_in_what_is_graded_is_used_only_when_named(tmp_path, capsys):
    search = (ROOT / "stencil/search.py").read_text()
    write(tmp_path, {"assignment.toml": SEED + "parts.bfs.points = 77", "search.py": search})
    assert main(["grade", ".", "--only", "bfs"]) == 0
    assert "Total: 0 / 15" in capsys.readouterr().out
    assert main(["grade", ".", "--config", "assignment.toml"]) == 0
    assert "Total: 0 / 77" in capsys.readouterr().out
    assert main(["batch", ".", "--out", "out"]) == 2 and "--config" in capsys.readouterr().err
