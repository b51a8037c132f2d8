"""Work from a machine with other versions, other paths or a heavy load is judged the same."""

import os
import re
import sys
import time
from contextlib import closing

import pytest

from autograder import ROOT
from autograder.course.build_id import describe_build
from support.checks import versions
from support.checks.process import Lost, Process
from support.course import GRADING_PACKAGES
from support.lab import own_folder
from test_agreement import MAZE_TEST, SEARCH, graded, handout, lab
from toolkit import CONFIG, context_for, write

PATHS = r"""
import os, pathlib, numpy, pytest
from search import bfs
from support import Maze

@pytest.mark.parametrize("path", ["Mazes/Small.txt", "mazes\\small.txt", ".\\MAZES\\small.TXT"])
def test_a_maze(path):
    assert bfs(Maze.load(path))[0] and os.path.exists(path)
    assert (pathlib.Path(__file__).parent / path).read_text() and os.listdir("Mazes")

def test_data():
    assert numpy.loadtxt("data\\costs.txt") == 7 and not os.path.exists("Mazes/other.txt")
"""


@pytest.mark.slow
def test_a_path_may_be_spelt_as_windows_allows(tmp_path):
    write(tmp_path, {"search.py": SEARCH, "test_a.py": PATHS, "Data/Costs.txt": "7"})
    assert "Valid tests: 4. Invalid tests: 0." in graded(tmp_path, "tests")[1]


@pytest.mark.slow
def test_a_mark_on_a_fixture_costs_only_the_tests_that_need_it(tmp_path):
    fixture = "import pytest\n@pytest.mark.slow\n@pytest.fixture\ndef maze(): pass\n"
    score, said = graded(write(tmp_path, {"test_a.py": fixture + MAZE_TEST}), "tests")
    assert score > 0 and "A fixture cannot have a mark" in said, said


def test_the_handout_and_the_grader_pin_the_same_versions():
    for text in (handout()["requirements.txt"].decode(), (ROOT / "requirements.txt").read_text()):
        for name, version in GRADING_PACKAGES.items():
            assert re.search(rf"(?m)^{name}=={version}\b", text)


OLD = "import warnings\ndef old(): warnings.warn('{} is going', DeprecationWarning)\n"


@pytest.mark.slow
def test_the_local_check_names_each_deprecation(tmp_path):
    search = OLD.format("this") + SEARCH + "\n_bfs = bfs\ndef bfs(p): return old() or _bfs(p)"
    tests = OLD.format("that") + MAZE_TEST + "    old()\n"
    write(tmp_path, handout() | {"search.py": search, "test_search.py": tests})
    (tmp_path / "test_eight_puzzle.py").unlink()
    with (tmp_path / "support/course.py").open("a") as course:
        course.write("GRADING_PYTHON = (3, 99)\n")
    output = lab(tmp_path, "check")[1]
    assert re.search(r"Python 3\.99.* search.py, line 2: .*this is going", output)
    assert re.search(r"test_search.py, line 2: .*that is going", output)


def test_other_versions_are_named_to_students_and_staff(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "installed", lambda: versions.GRADING)
    context = context_for(tmp_path, {})
    assert not describe_build(CONFIG)["other_versions"]
    assert not list(own_folder._other_versions(context))
    monkeypatch.setattr(versions, "installed", lambda: versions.GRADING | {"pytest": "7.0.1"})
    assert "pytest 7.0.1" in describe_build(CONFIG)["other_versions"]
    assert "pip install" in next(own_folder._other_versions(context))


class SlowToRead(Process):
    """As on a busy machine, the worker has ended long before its last words are read."""

    def _read(self):
        self.popen.wait()
        time.sleep(0.3)
        super()._read()


def test_a_workers_last_words_come_before_its_end(tmp_path):
    command = [sys.executable, "-c", "print('{\"last\": 1}')"]
    with closing(SlowToRead(command, tmp_path, dict(os.environ))) as process:
        assert process.receive(float("inf")) == {"last": 1}
        with pytest.raises(Lost) as lost:
            process.receive(float("inf"))
    assert "status 0" in lost.value.trouble.detail
