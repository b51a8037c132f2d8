"""For each way of saving correct work, the local check and the grader agree, or it warns first."""

import json
import os
import subprocess
import sys
import zipfile
from contextlib import closing
from functools import cache

import pytest

from autograder.grading import grade
from autograder.release import contents
from support.checks.grading.assignment import Assignment
from support.lab import own_folder
from toolkit import CONFIG, solution, told, write, zipped

SEARCH = solution("search.py")
TEST = """
from search import bfs
from support import Maze

def test_the_way_out():
    maze = Maze.load({!r})
    assert maze.is_goal_state(bfs(maze)[0][-1])
"""
MAZE_TEST = TEST.format("mazes/small.txt")


@cache
def handout():
    return contents.handout(CONFIG)


def notebook(*cells):
    text = {"cell_type": "markdown", "source": ["# It's mine\n", "def bfs(): pass"]}
    code = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [text, *code]})


def above(line):
    return {"search.py": f"{line}\n{SEARCH}"}


def beside(files):
    return {"search.py": SEARCH} | files


def lab(folder, *argv):
    done = subprocess.run(
        [sys.executable, "lab.py", *argv], cwd=folder, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def graded(source, part):
    result = grade(source, CONFIG, [part])
    said = [*result.notes, *map(told, result.reports)]
    return result.score, " ".join(" ".join(said).split())


NAMESAKES = ("queue", "random", "types", "numbers", "typing", "collections", "json", "numpy")

# name: (files put into the handout, whether bfs passes, what both sides must say)
SAVED = {
    "imports that we lack": (above("import matplotlib\nfrom home import x"), True, "'home'"),
    "a demo that fails": (above("print(bfs(None))"), True, "line 1"),
    "colab": (above("!pip install x\nget_ipython()\nfrom google.colab import drive"), True, "3"),
    "another function's syntax": (above("def mine(:\n    pass"), True, "Syntax error"),
    "a forward annotation": (above("class N:\n    def f(self) -> N: pass"), True, ""),
    "a module that is used": (
        {"search.py": f"{SEARCH}\nimport home\ndef bfs(p): return home.bfs(p)"},
        False,
        "No module named 'home'",
    ),
    "breakpoint": (
        {"search.py": f"{SEARCH}\nright = bfs\ndef bfs(p): return breakpoint() or right(p)"},
        True,
        "",
    ),
    "notebook": ({"search.ipynb": notebook("%%bash\nls", "%pip list", SEARCH)}, True, "ipynb as"),
    "damaged notebook": ({"search.ipynb": "{"}, False, "not a notebook"),
    "namesakes": (beside({f"{name}.py": "x = 1" for name in NAMESAKES}), True, ""),
    "a venv around the work": (beside({"pyvenv.cfg": "", "bin/search.py": "1"}), True, ""),
    "a copy": (beside({"search copy.py": "x = 1"}), True, "search copy.py."),
    "a later download": (beside({"search (1).py": "x = 1"}), False, "More than one file"),
    "another name": ({"Search (1).py": SEARCH}, True, "Search (1).py as search.py"),
    "1,100 files": (beside({f"f{n}.py": "" for n in range(1100)}), True, "1,000 files"),
    "utf-16": ({"search.py": SEARCH.replace("\n", "\r\n").encode("utf-16")}, True, ""),
    "windows-1252": ({"search.py": f"# Zo\xeb\nd\xe9but = 1\n{SEARCH}".encode("cp1252")}, True, ""),
    "accents": (
        {"search.py": "from donn\xe9es import *", "donne\u0301es.py": SEARCH},
        True,
        "",
    ),
    "a hidden helper": (
        {"search.py": "import runpy\nbfs = runpy.run_path('.a/b.py')['bfs']", ".a/b.py": SEARCH},
        False,
        "FileNotFoundError",
    ),
}


@pytest.mark.slow_except("notebook", "a later download")
@pytest.mark.parametrize("name", SAVED)
def test_code(name, tmp_path):
    files, passes, remark = SAVED[name]
    folder = write(tmp_path / "hw", handout() | files)
    status, output = lab(folder, "check", "bfs")
    assert status == (not passes) and remark in output
    lab(folder, "zip")
    score, said = graded(folder / "submission.zip", "bfs")
    assert score == 15 * passes and remark in said


# name: (the upload, what must be said)
TESTS = {
    "only .py files": (beside({"test_search.py": MAZE_TEST}), ""),
    "named as pytest allows": (beside({"search_test.py": MAZE_TEST}), "search_test.py as"),
    "saved by Notepad": (beside({"test_search.py.txt": MAZE_TEST}), "test_search.py.txt as"),
    "zipped apart": (beside({"tests.zip": zipped({"test_more.py": MAZE_TEST})}), ""),
    "their own maze": (beside({"test_a.py": TEST.format("my.maze"), "my.maze": "S.G"}), ""),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TESTS)
def test_tests(name, tmp_path):
    files, remark = TESTS[name]
    starter = {path: text for path, text in handout().items() if not path.startswith("test_")}
    status, output = lab(write(tmp_path / "hw", starter | files), "check", "tests")
    assert status == 0 and remark in output
    upload = {f"mine/{path}": text for path, text in files.items()}
    if name == "their own maze":
        upload |= {f"handout/{path}": text for path, text in handout().items()}
    score, said = graded(write(tmp_path / "upload", upload), "tests")
    assert score > 0 and remark in said


def differences(folder, files):
    write(folder, handout() | files)
    course = contents.assignment(CONFIG)
    shipped = json.loads(handout()["support/course.json"])["shipped"]
    course = Assignment(**vars(course) | {"shipped": shipped})
    with closing(own_folder.local_context(folder, course)) as context:
        return " ".join(own_folder.differences(context, course))


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        (beside({"support/graph.py": ""}), "not your edited copy: support/graph.py"),
        (beside({"informed_search.py": ""}), "not your edited copy: informed_search.py"),
        (beside({"table.npy": bytes(3 * 2**20)}), "table.npy was left out"),
        (beside({"tests.py": MAZE_TEST}), "tests.py is not run"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_difference_is_warned_of(files, warning, tmp_path):
    assert warning in differences(tmp_path, files)


def test_a_newer_python_is_warned_of_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(own_folder, "GRADING_PYTHON", sys.version_info[:2])
    assert differences(tmp_path, beside({"mazes/small.txt": "SG"})) == ""
    monkeypatch.setattr(own_folder, "GRADING_PYTHON", (3, 9))
    assert "the grader has 3.9" in differences(tmp_path, {})


def test_the_zip_holds_all_that_is_theirs_and_survives_a_failure(tmp_path):
    theirs = dict.fromkeys(("a.maze", "b.yaml", "notes.md", "report.pdf", "d/e"), "x")
    folder = write(tmp_path, handout() | beside(theirs))
    assert lab(folder, "zip")[0] == 0
    good = (folder / "submission.zip").read_bytes()
    assert theirs.keys() <= {*zipfile.ZipFile(folder / "submission.zip").namelist()}

    write(folder, {"noise": os.urandom(200_000)})
    command = ["sh", "-c", 'ulimit -f 100; exec "$0" -B lab.py zip', sys.executable]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 2 and "submission.zip" in done.stderr
    assert (folder / "submission.zip").read_bytes() == good


@pytest.mark.parametrize("held", ["search.py", "thesis.docx"])
def test_only_a_zip_of_our_own_is_replaced(held, tmp_path):
    by_hand = zipped({held: "my only copy"})
    folder = write(tmp_path, handout() | {"submission.zip": by_hand})
    status, output = lab(folder, "zip")
    assert status == 2 and "submission.zip is in the way" in output and "--force" in output
    assert (folder / "submission.zip").read_bytes() == by_hand
    assert lab(folder, "zip", "--force")[0] == lab(folder, "zip")[0] == 0
    assert (folder / "submission.zip").read_bytes() != by_hand


def test_a_reader_that_leaves_early_gets_no_traceback(tmp_path):
    folder, pipe = write(tmp_path, handout()), subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "lab.py", "check", "bfs"], cwd=folder, stdout=pipe, stderr=pipe
    ) as run:
        run.stdout.close()
        assert run.stderr.read() == b""


def test_the_order_of_parts_does_not_matter(tmp_path):
    write(tmp_path, {name: solution(name) for name in ("search.py", "eight_puzzle.py")})
    assert grade(tmp_path, CONFIG, ["table", "puzzle"]).score == 25
