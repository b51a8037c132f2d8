"""The handout names the Python that grades, and newer syntax is not marked as an error."""

import sys

import pytest

from autograder.intake.newer_syntax import newer_syntax
from autograder.release import contents
from batch_toolkit import SEARCH, batch, clones
from courses import course
from support.checks.student import Submission
from support.course import GRADING_PYTHON
from toolkit import write

needs_older_python = pytest.mark.skipif(sys.version_info >= (3, 14), reason="reads t-strings")
NEWER = 'def show(state):\n    return t"{state}"\n'
BROKEN = "def dfs(problem)\n    pass\n"


@pytest.mark.parametrize(
    ("site", "python"), [("Gradescope", GRADING_PYTHON), ("Moodle", sys.version_info[:2])]
)
def test_the_handout_names_the_python_that_will_grade(tmp_path, site, python):
    handout = contents.handout(course(tmp_path, f'submit_to = "{site}"\nparts.bfs.points = 1'))
    version = "{}.{}".format(*python)
    for name, words in {
        "README.md": f"The grader runs Python {version}.",
        "support/course.py": f"GRADING_PYTHON = {python}",
        ".github/workflows/check.yml": f'python-version: "{version}"',
        ".devcontainer/devcontainer.json": f'"python:{version}"',
    }.items():
        assert words in handout[name].decode()


@needs_older_python
@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"search.py": NEWER}, "search.py, line 2"),
        ({"search.py": BROKEN + NEWER}, "search.py, line 4"),
        ({"search.py": BROKEN + "class A:\n    def f(self):\n        return t''\n"}, "search.py, line 5"),
        ({"search.py": "from tools import show", "tools.py": NEWER}, "tools.py, line 2"),
        ({"search.py": "", "test_mine.py": NEWER}, "test_mine.py, line 2"),
        ({"search.py": "", "scratch.py": NEWER}, ""),
        ({"search.py": BROKEN}, ""),
        ({"search.py": 'def f(d):\n    print(f"{d["a"}")\n    print(f"{d")\n'}, ""),
        ({"search.py": "print 'two'\nreturn 1\n"}, ""),
        ({"search.py": "x = " + "(" * 100_000}, ""),
    ],
)  # fmt: skip
def test_newer_syntax_is_told_from_an_error(tmp_path, files, place):
    submission = Submission(write(tmp_path, files), {"search.py": "search.py"})
    assert newer_syntax(submission).partition(" needs a newer Python")[0] == place


@needs_older_python
def test_batch_gives_no_mark_where_newer_syntax_costs_points(tmp_path):
    in_bfs = SEARCH + "\n_bfs = bfs\ndef bfs(p):\n    t'{p}'\n    return _bfs(p)\n"
    folder = clones(tmp_path, newer=in_bfs, typo="def bfs(:\n", unused=SEARCH + NEWER)
    run = batch(tmp_path, folder)
    assert run.column("final_score") == ["", "0", "15"]
    assert "needs a newer Python" in run.column("error")[0] and run.column("look")[0]
