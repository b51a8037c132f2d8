"""The student's commands, in a real handout, with what Windows lacks taken away."""

import os
import subprocess
import sys
import zipfile

import pytest

from autograder.grading import grade
from autograder.release import contents
from toolkit import CONFIG, solution, solved, write

# Loaded by every Python that the test starts, workers included.
LIKE_WINDOWS = """
import os, select, signal, sys
for module, names in (
    (os, "fork forkpty killpg setsid getuid geteuid"),
    (signal, "SIGALRM SIGPROF alarm setitimer"),
    (select, "poll epoll"),
):
    for name in names.split():
        delattr(module, name)
def refuse(*arguments):
    raise OSError("select works only on sockets here")
select.select = refuse
for name in "resource fcntl tkinter autograder msgspec psutil jinja2 networkx".split():
    sys.modules[name] = None
"""


@pytest.fixture
def lab(tmp_path):
    folder = write(tmp_path / "my h\xf6mework", contents.handout(CONFIG))
    write(tmp_path / "site", {"sitecustomize.py": LIKE_WINDOWS})
    env = {"PYTHONPATH": str(tmp_path / "site"), "PYTHONIOENCODING": "ascii"}
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

    def run(*argv, program=("lab.py",), **files):
        write(folder, solved(**files) if files else {})
        command = [sys.executable, *program, *argv]
        done = subprocess.run(
            command, cwd=folder, env=os.environ | env, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    run.folder = folder
    return run


SEARCH = solution("search.py")


def test_the_stencil_is_not_written_yet(lab):
    status, output = lab("check")
    assert status == 1 and "Public checks: 0 / 75" in output
    assert "\nok " not in output and output.count("not written yet") >= 6


def test_the_solution_passes_and_is_told_what_only_gradescope_checks(lab):
    status, output = lab("check", search=SEARCH)
    assert status == 0 and "Public checks: 75 / 75" in output
    assert "Only the grader can score your tests" in output
    assert lab(program=("-m", "pytest"))[0] == 0


def test_the_local_report_is_gradescopes(lab):
    status, output = lab("check", "astar", search=SEARCH.replace("g + problem.h", "problem.h"))
    first = next(e for e in grade(lab.folder, CONFIG, ["astar"]).entries if not e.passed)
    assert status == 1 and " ".join(first.output.split()) in " ".join(output.split())
    assert "early-goal" in lab("watch", "last", "--text")[1]


@pytest.mark.slow_except("os._exit")
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: pass", "endless loop"),
        ("import os; os._exit(1)", "os._exit"),
        ("import queue; queue.SimpleQueue().get()", "blocked"),
        ("raise ValueError(print('\\u2603') or '\\u2603')", "ValueError: \\u2603"),
    ],
)
def test_an_accident_costs_only_its_part(lab, body, cause):
    status, output = lab("check", "bfs", "dfs", search=f"{SEARCH}\ndef bfs(problem):\n    {body}")
    assert status == 1 and cause in output and "Public checks: 15 / 30" in output


@pytest.mark.slow
def test_the_printed_table_earns_full_marks(lab):
    status, output = lab(
        "table", search=SEARCH.replace("itertools.count()", "itertools.count(0, -1)")
    )
    assert status == 0 and output.count(" s\n") == 24
    puzzle = [line for line in solution("eight_puzzle.py").splitlines() if not line.startswith("#")]
    write(
        lab.folder,
        {"eight_puzzle.py": "\n".join(puzzle) + "\n" + output[output.index("# Problem") :]},
    )
    assert grade(lab.folder, CONFIG, ["table"]).score == 5


def test_the_zip_holds_their_work_and_gets_their_grade(lab):
    write(lab.folder, {"env/pyvenv.cfg": "", "env/search.py": "", "lib/helper.py": ""})
    assert lab("zip", search=SEARCH)[0] == lab("zip")[0] == 0
    with zipfile.ZipFile(lab.folder / "submission.zip") as archive:
        names = archive.namelist()
    assert "lib/helper.py" in names and not any(
        n.startswith(("env", "support", "sub")) for n in names
    )
    result = grade(lab.folder / "submission.zip", CONFIG)
    assert (result.score, result.notes) == (100, [])


def test_an_unknown_part_lists_the_choices(lab):
    assert lab("check", "bsf") == (
        2,
        "lab.py: there is no part 'bsf': choose from bfs, dfs, astar, puzzle, table, tests\n",
    )
