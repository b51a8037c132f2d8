"""What was written against the first release goes on working."""

import subprocess
import sys
from importlib import import_module

import pytest

from autograder.course.config import load_config
from autograder.grading import grade
from autograder.release import contents
from toolkit import solution, write


@pytest.mark.parametrize(
    ("released", "present"),
    [
        ("autograder.config", "autograder.course.config"),
        ("autograder.results", "autograder.grading.results"),
        ("autograder.inside.confine", "autograder.sandbox.confine"),
        ("support.checks.searches.case", "support.checks.parts.searches.case"),
        ("support.checks.worker.troubles", "support.checks.worker.errors"),
    ],
)
def test_a_module_that_moved_is_the_same_under_both_names(released, present):
    assert import_module(released) is import_module(present)


PLAIN_SEARCH_PART = """
from support.checks.searches import checks, grading, mistakes, replay
from support.checks.searches.case import sketch
from support.checks.searches.run import Algorithm

FILE, ONLY_GRADESCOPE = "wide.py", grading.ONLY_GRADESCOPE
ALGORITHMS = (Algorithm("wide", FILE, replay.breadth_first, measure="steps"),)
TIES = (sketch("ties", "S A, S B, B G", dress="unorderable"),)
CHECKS = (checks.PATH, grading.SearchCheck("goes wide", 2, TIES, rules=("order", "best")))


def grade(context):
    return grading.grade_search(context, "wide", ALGORITHMS[0], CHECKS, mistakes.with_common())
"""
ANSWER = solution("search.py") + "\nwide = bfs\n"


def test_a_search_part_of_plain_attributes_is_graded_and_watched(tmp_path):
    files = {
        "a.toml": '[unseen]\nseed = 1\n[parts.wide]\npoints = 4\nfolder = "wide"\n',
        "wide/checks.py": PLAIN_SEARCH_PART,
        "wide/solution/wide.py": "def wide(problem):\n    raise NotImplementedError\n",
    }
    config = load_config(write(tmp_path, files) / "a.toml")
    folder = write(tmp_path / "handout", contents.handout(config) | {"wide.py": ANSWER})
    assert grade(folder, config).score == 4
    command = [sys.executable, "lab.py", "watch", "wide", "line", "--text"]
    watched = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert watched.returncode == 0 and "S A B G" in watched.stdout
