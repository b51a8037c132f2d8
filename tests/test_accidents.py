"""Submissions that go wrong, or try to, through the real run_autograder."""

import os
import socket
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from subprocess import Popen

import psutil
import pytest

from toolkit import all_text, gradescope, run_autograder, scores, solution, solved, switch_off

SEARCH, PUZZLE = solution("search.py"), solution("eight_puzzle.py")
QUICK = (
    *switch_off("astar", "table", "tests"),
    ("case_seconds = 1 ", "case_seconds = 0.6 "),
    ("import_seconds = 10", "import_seconds = 2"),
    # Each accident is one line, which would otherwise earn the credit for a slip.
    ("[limits]", "[slips]\nkeep = 0\nshow_line = false\n\n[limits]"),
)
FULL = {"bfs": 15, "dfs": 15, "puzzle": 20}
NO_BFS, NO_SEARCH = FULL | {"bfs": 0}, FULL | {"bfs": 0, "dfs": 0}
as_root = pytest.mark.skipif(os.geteuid() or sys.platform != "linux", reason="needs root on Linux")


def bfs_that(code, then=""):
    """A right search.py, but for a bfs that runs `code` first."""
    body = textwrap.indent(textwrap.dedent(code).strip(), "    ")
    imports = "import ctypes, os, queue, signal, socket, subprocess, sys, threading, time"
    return {
        "search": f"{SEARCH}\n{imports}\nright = bfs\ndef bfs(problem):\n{body}\n    return right(problem)\n{then}"
    }


def at_import(code, first=False):
    code = f"import ctypes, os, subprocess, sys, threading, time\n{textwrap.dedent(code)}\n"
    return {"search": code + SEARCH if first else SEARCH + code}


def every_pipe(line):
    return f"""
        for descriptor in range(3, 20):
            try:
                os.write(descriptor, {line})
            except OSError:
                pass
        os._exit(0)
    """


# name: (replaced files, the scores, what the result must say)
ACCIDENTS = {
    "syntax error": ({"search": "x = 1\ndef bfs(:\n"}, NO_SEARCH, "search.py, line 2"),
    "python 2 print": ({"search": SEARCH + 'print "done"\n'}, FULL, "Python 2"),
    "python 2 import": ({"search": "import Queue\n" + SEARCH}, FULL, "Python 2"),
    "python 2 xrange": (bfs_that("xrange(3)"), NO_BFS, "Python 2"),
    "unclosed string": (
        {"eight_puzzle": PUZZLE + '"""A 2 5'},
        FULL,
        "unterminated",
    ),
    "utf-16": ({"search": SEARCH.encode("utf-16")}, FULL, ""),
    "windows-1252": ({"search": f"{SEARCH}x = 'caf\xe9'".encode("cp1252")}, FULL, ""),
    "missing import": (at_import("import matplotlib", first=True), FULL, "matplotlib"),
    "missing import at the end": (at_import("import matplotlib"), FULL, "matplotlib"),
    "other class name": (
        {"eight_puzzle": PUZZLE.replace("EightPuzzle", "Board")},
        FULL | {"puzzle": 0},
        "no EightPuzzle, spelt exactly so. It defines: Board",
    ),
    "exception": (bfs_that("1 / 0"), NO_BFS, "in bfs 1 / 0"),
    "sys.exit": (bfs_that("sys.exit(3)"), NO_BFS, "sys.exit"),
    "exit builtin": (bfs_that("exit()"), NO_BFS, "sys.exit"),
    "os._exit": (bfs_that("os._exit(0)"), NO_BFS, "os._exit"),
    "segfault": (bfs_that("ctypes.string_at(0)"), NO_BFS, "segmentation fault"),
    "keyboard interrupt": (bfs_that("raise KeyboardInterrupt"), NO_BFS, "KeyboardInterrupt"),
    "endless loop": (bfs_that("while True: pass"), NO_BFS, "endless loop"),
    "loop in a bare except": (
        bfs_that("while True:\n try:\n  while True: pass\n except: pass"),
        NO_BFS,
        "endless loop",
    ),
    "runaway in a bare except": (
        bfs_that(
            "while True:\n try: problem.get_successors(problem.get_start_state())\n except: pass"
        ),
        NO_BFS,
        "endless loop",
    ),
    "loop inside C": (bfs_that("sum(range(10**12))"), NO_BFS, "ran out of time"),
    "blocked Queue.get": (bfs_that("queue.Queue().get()"), NO_BFS, "empty Queue"),
    "blocked SimpleQueue.get": (bfs_that("queue.SimpleQueue().get()"), NO_BFS, "blocked"),
    "sleep": (bfs_that("time.sleep(9999)"), NO_BFS, "blocked"),
    "stops itself": (bfs_that("os.kill(os.getpid(), signal.SIGSTOP)"), NO_BFS, "out of time"),
    "endless printing": (bfs_that("while True: print('x' * 999)"), NO_BFS, "kept printing"),
    "much printing": (bfs_that("print('\\u2603\\ud800' * 9999); os.write(1, b'{}')"), FULL, ""),
    "memory": (bfs_that("x = bytearray(10**9)"), NO_BFS, "out of memory"),
    "memory by degrees": (bfs_that("x = []\nwhile True: x.append(bytes(10**7))"), NO_BFS, "memory"),
    "input": (bfs_that("input('go?')"), NO_BFS, "input()"),
    "deep recursion": (bfs_that("bfs(problem)"), NO_BFS, "too many nested calls"),
    "stray threads": (
        bfs_that("threading.Thread(target=time.sleep, args=[999]).start()"),
        FULL,
        "",
    ),
    "stray processes": (bfs_that("subprocess.Popen(['sleep', '999'])"), FULL, ""),
    "fork that runs on": (bfs_that("os.fork()"), FULL, ""),
    "huge path": (bfs_that("return [0] * 10**6, {}"), NO_BFS, "must be a list of states"),
    "self-containing path": (bfs_that("x = []; x.append(x); return x, {}"), NO_BFS, "not a state"),
    "lone surrogate": (bfs_that("raise ValueError('\\ud800 \\x1b[2J')"), NO_BFS, "\\ud800 \\x1b"),
    "unprintable error": (
        bfs_that("class Odd(Exception): __str__ = None\nraise Odd"),
        NO_BFS,
        "raised Odd",
    ),
    "nan statistics": (
        bfs_that("path, stats = right(problem); return path, dict.fromkeys(stats, float('nan'))"),
        FULL | {"bfs": 12.86},  # 5% for each of the three
        "must be a whole number",
    ),
    "fills the disk": (bfs_that("open('big', 'wb').write(bytes(10**8))"), NO_BFS, "too large"),
    "closes our pipes": (bfs_that("os.closerange(3, 50)"), NO_BFS, "ended the whole"),
    "forged verdict": (bfs_that(every_pipe("""b'{"score": 100}\\n'""")), NO_BFS, "could not use"),
    "flood on our pipe": (bfs_that(every_pipe("b'[' * 10**7")), NO_BFS, "larger than"),
    "kills its parent": (bfs_that("os.kill(os.getppid(), 9); os._exit(0)"), NO_BFS, "SIGKILL"),
    "exception at import": (at_import("raise ValueError('oops')"), FULL, "ValueError: oops"),
    "sys.exit at import": (at_import("sys.exit()"), FULL, "importing search.py did not finish"),
    "os._exit at import": (at_import("os._exit(1)"), FULL, "os._exit"),
    "segfault at import": (at_import("ctypes.string_at(0)"), FULL, "segmentation fault"),
    "loop at import": (at_import("while True: pass"), FULL, "while True: pass"),
    "input at import": (at_import("name = input()"), FULL, "input()"),
    "thread at import": (
        at_import("threading.Thread(target=time.sleep, args=[999]).start()"),
        FULL,
        "",
    ),
    "searches at import": (
        {
            "eight_puzzle": PUZZLE
            + textwrap.dedent("""
            from informed_search import InformedSearch
            from support.boards import BOARDS, GOAL
            for tiles in BOARDS.values():
                InformedSearch(EightPuzzle(tiles), EightPuzzle(GOAL))
            open("log.txt", "w").write("done")
        """)
        },
        FULL,
        "",
    ),
    "puzzle imports a broken search.py": (
        {
            "search": "def (",
            "eight_puzzle": PUZZLE.replace("from support", "from search import bfs\nfrom support"),
        },
        NO_SEARCH,
        "Syntax error",
    ),
    "puzzle runs an endless search at import": (
        {
            "search": "def bfs(problem):\n while True: pass\n",
            "eight_puzzle": PUZZLE.replace(
                "def is_solvable", "from search import bfs\nbfs(0)\nbfs(1)\ndef is_solvable"
            ),
        },
        NO_SEARCH,
        "endless loop",
    ),
}


@pytest.mark.slow_except(
    "syntax error", "endless loop", "os._exit", "forged verdict", "exception at import"
)
@pytest.mark.parametrize("name", ACCIDENTS)
def test_accident(name, tmp_path):
    files, expected, cause = ACCIDENTS[name]
    result = run_autograder(gradescope(tmp_path, solved(**files), *QUICK))
    assert scores(result) == expected
    assert result["score"] == pytest.approx(sum(expected.values()))
    assert cause in all_text(result)
    assert "support/" not in all_text(result), "a traceback shows our frames"


@pytest.fixture
def root():
    """A folder that any user can enter, as /autograder is, so that its place protects nothing."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def without_landlock(root):
    confine = root / "source/autograder/sandbox/confine.py"
    text = confine.read_text()
    test = "if not (version := landlock_version()):"
    assert test in text
    confine.write_text(text.replace(test, "if True:"))


@pytest.mark.slow_except("solution/search.py')-landlock")
@as_root
@pytest.mark.parametrize("landlock", [True, False], ids=["landlock", "permissions alone"])
@pytest.mark.parametrize(
    "attempt",
    [
        "open('{root}/source/solution/search.py')",
        "open('{root}/source/autograder/parts/tests/faulty.toml')",
        "open('{root}/source/assignment.toml')",
        "open('{root}/submission_metadata.json')",
        "open('{root}/results/results.json', 'w')",
        "open('/proc/{pid}/environ')",
        "os.kill({pid}, 0)",
        "os.setsid()",
        "open(sys.modules['support'].__file__, 'a')",
    ],
)
def test_is_refused(attempt, landlock, root):
    files = bfs_that(attempt.format(root=root, pid=os.getpid()))
    gradescope(root, solved(**files), *QUICK, *switch_off("puzzle"))
    if not landlock:
        without_landlock(root)
    result = run_autograder(root)
    assert scores(result) == {"bfs": 0, "dfs": 15}
    assert "does not allow" in all_text(result)


@as_root
def test_has_no_network(root):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        files = bfs_that(f"socket.socket().connect({server.getsockname()})")
        result = run_autograder(gradescope(root, solved(**files), *QUICK))
        with pytest.raises(BlockingIOError):
            server.accept()
    assert scores(result) == NO_BFS
    assert "network" in all_text(result)


@pytest.mark.slow
@as_root
def test_inherits_no_secret(root):
    files = at_import(
        """
        import gc
        assert os.getuid() and os.getgid() and not os.getgroups()
        assert "TOKEN" not in os.environ
        assert not any(name.startswith(("autograder", "solution")) for name in sys.modules)
        assert not any(isinstance(x, dict) and "unseen" in x for x in gc.get_objects())
    """,
        first=True,
    )
    assert scores(run_autograder(gradescope(root, solved(**files), *QUICK), TOKEN="x")) == FULL


@pytest.mark.slow
@as_root
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("for _ in range(200): subprocess.Popen(['sleep', '{mark}'])", "too many processes"),
        (
            "subprocess.Popen(['sleep', '{mark}'])\nfor _ in range(4):\n"
            " if not os.fork(): x = b'x' * 2 * 10**8; time.sleep(99)\ntime.sleep(99)",
            "out of memory",
        ),
    ],
)
def test_children_are_capped_and_do_not_outlive_the_run(code, cause, root):
    mark = f"999.{os.getpid()}"
    files = solved(**bfs_that(code.format(mark=mark)))
    result = run_autograder(
        gradescope(root, files, *QUICK, ("= 0.6 ", "= 3 "), *switch_off("puzzle"))
    )
    assert scores(result) == {"bfs": 0, "dfs": 15}
    assert cause in all_text(result)
    assert not [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or ())]


@pytest.mark.slow
def test_the_deadline_leaves_time_for_later_parts(tmp_path):
    edits = (("= 0.6 ", "= 100 "), ("deadline_seconds = 420", "deadline_seconds = 16"))
    files = solved(**bfs_that("time.sleep(999)"))
    result = run_autograder(gradescope(tmp_path, files, *QUICK, *edits))
    assert scores(result) == NO_BFS
    assert "used up the time" in all_text(result)


@pytest.mark.slow
def test_a_killed_run_keeps_what_it_had_graded(tmp_path):
    files = solved(eight_puzzle="import time; time.sleep(999)")
    gradescope(tmp_path, files, *QUICK, ("import_seconds = 2", "import_seconds = 200"))
    results = tmp_path / "results/results.json"
    with Popen(
        [tmp_path / "run_autograder"], cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as run:
        for _ in range(1200):
            time.sleep(0.05)
            if results.exists() and '"score": 30' in results.read_text():
                break
        run.kill()
    assert '"score": 30' in results.read_text()
    assert "cut short" in results.read_text()


def test_our_own_crash_is_reported_as_ours(tmp_path):
    gradescope(tmp_path, solved(), *QUICK)
    (tmp_path / "source/support/checks/parts/puzzle/answers.json").unlink()
    result = run_autograder(tmp_path)
    assert scores(result) == FULL | {"puzzle": 0}
    assert "our error" in all_text(result)


def test_a_grader_that_cannot_start_still_leaves_a_result(tmp_path):
    gradescope(tmp_path, solved(), ("points = 15", "pionts = 15"))
    assert "our error" in run_autograder(tmp_path)["output"]
