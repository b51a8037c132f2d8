"""What a course's own part gets with no code of its own, and what a course with no search ships."""

import json
import re
import sys
from contextlib import closing

import pytest

from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.release import contents
from autograder.release.text import REFERENCE
from courses import LEAP, PROMISED, course, run, unzipped
from support.checks import Mistake, check_function
from support.checks.student import Limits
from toolkit import CONFIG, context_for, write

OWN = 'parts.leap = { points = 5, folder = "leap" }\n'
TYPO = """\
def is_leap(year):
    by_four = year % 4 == 0
    return by_four and (yaer % 100 != 0 or year % 400 == 0)
"""


def lab(folder, *argv):
    return run(folder, sys.executable, "lab.py", *argv)


@pytest.mark.parametrize(
    ("files", "folder"),
    [(LEAP, "leap"), (PROMISED, "leap"), (PROMISED, "plain")],
    ids=["today's", "with a Task", "with a task named by a string"],
)
def test_a_typo_gets_its_line_and_most_marks_here_and_on_the_grader(files, folder, tmp_path):
    config = course(tmp_path / "course", OWN.replace('"leap"', f'"{folder}"'), files)
    work = write(tmp_path / "work", contents.handout(config) | {"leap.py": TYPO})
    printed = lab(work, "check", "--json", "local.json").stdout
    local = json.loads((work / "local.json").read_text())
    for result in (local, to_gradescope(grade(work, config))):
        test, _ = result["tests"]
        assert (result["score"], test["status"]) == (4, "failed")
        assert test["extra_data"]["location"] == {"file": "leap.py", "line": 3}
        assert test["output"].startswith("1. leap.py, line 3: `yaer` looks misspelt")
    assert "leap.py, line 3: `yaer` looks misspelt" in printed


NO_SLIPS = LEAP | {
    "leap/checks.py": LEAP["leap/checks.py"]
    + "\nfrom dataclasses import replace\nPART = replace(PART, repairable=False)\n"
}


@pytest.mark.parametrize(
    ("text", "files", "promised"),
    [
        (OWN, LEAP, True),
        (OWN, NO_SLIPS, False),
        (OWN + "slips = { keep = 0, show_line = false }", LEAP, False),
        (OWN + "".join(f"parts.{n}.points = 1\n" for n in ("bfs", "dfs", "tests", "written")), NO_SLIPS, True),
    ],
    ids=["sought", "not by this part", "not by this course", "by some parts"],
)  # fmt: skip
def test_a_handout_promises_slips_only_if_a_part_seeks_them(text, files, promised, tmp_path):
    readme = " ".join(contents.handout(course(tmp_path, text, files))[REFERENCE].decode().split())
    assert bool(re.search(r"\bslips?\b", readme)) == promised


SLIP = TYPO.replace("yaer % 100 != 0", "year % 100 == 0")


@pytest.mark.parametrize(
    ("files", "code", "score"),
    [(LEAP, SLIP, 4), (NO_SLIPS, SLIP, 0), (NO_SLIPS, TYPO, 4)],
    ids=["a slip is sought", "none is sought", "a typo needs no search"],
)
def test_a_part_that_seeks_no_slip_gives_only_a_typo_credit(files, code, score, tmp_path):
    config = course(tmp_path / "course", OWN, files)
    [report] = grade(write(tmp_path / "work", {"leap.py": code}), config).reports
    assert report.score == score and ("location" in report.data) == bool(score)


# What ships


def test_a_course_with_no_search_ships_none_and_its_commands_work(tmp_path):
    config = course(tmp_path / "course", OWN, LEAP)
    handout = contents.handout(config)
    assert {name for name in handout if name.startswith("support/checks/parts/")} == {
        "support/checks/parts/__init__.py",
        "support/checks/parts/own/__init__.py",
        "support/checks/parts/own/leap.py",
    }
    work = write(tmp_path / "work", handout | {"leap.py": TYPO})
    assert "watch" not in lab(work, "--help").stdout
    checked = lab(work, "check")
    assert checked.returncode == 1 and "debug last" in checked.stdout
    assert "watch" not in checked.stdout
    debugged = lab(work, "debug", "last")
    assert debugged.returncode == 1 and "NameError: name 'yaer'" in debugged.stderr

    write(work, config.stencil.solved)
    for command in (["debug", "last"], ["check"], ["zip"]):
        done = lab(work, *command)
        assert (done.returncode, done.stderr) == (0, "")
    assert "leap.py" in unzipped((work / "submission.zip").read_bytes())


def test_support_shows_the_problem_files_a_readme_and_three_folders():
    handout = contents.handout(CONFIG)
    inside = [name.split("/")[1:] for name in handout if name.startswith("support/")]
    assert {path[0] for path in inside if path[1:]} == {"checks", "handout", "lab"}
    problems = "audit boards distances graph grids maze maze_files problem roads states"
    explained = {"course.json", "course.py", *(f"{name}.py" for name in problems.split())}
    assert {path[0] for path in inside if not path[1:]} == {"README.md", "__init__.py", *explained}
    assert all(f"`{name}`" in handout["support/README.md"].decode() for name in explained)


# check_function


@pytest.fixture
def checked(tmp_path):
    """Judges a function `f(*given)` with this body."""

    def check(body, cases, mistakes=()):
        source = f"import os\nfrom collections import *\ndef f(*given):\n    {body}\n"
        with closing(context_for(tmp_path, {"work.py": source})) as context:
            context.limits = Limits(case_seconds=0.3 if "while" in body else 10)
            return check_function(context, "work.py", "f", cases, mistakes)

    return check


SQUARES = [(0, 0), (2, 4), (3, 9), (4, 16)]


def test_the_first_wrong_case_is_shown_with_what_it_printed(checked):
    verdict = checked("print('at', *given); return 2 * given[0]", SQUARES)
    assert (verdict.credit, verdict.diagnosis) == (0, None)
    assert (verdict.text, verdict.printed) == ("f(3) should be 9, but yours is 6.", "at 3\n")


@pytest.mark.parametrize(
    ("returned", "expected", "text"),
    [
        ("None", 4, "Expected a number, got None"),
        ("'4'", 4, "Expected a number, got '4'"),
        ("None", False, "Expected True or False, got None"),
        ("{1, 2}", [1, 2], "Expected a list, got {1, 2}"),
        ("os.getcwd", "here", "Expected a string, got <built-in function getcwd>"),
        ("0", None, "Expected None, got 0"),
    ],
)
def test_a_wrong_kind_of_value_is_worded_plainly(returned, expected, text, checked):
    verdict = checked(f"return {returned}", [((1, "a"), expected)])
    assert (verdict.credit, verdict.text) == (0, f"f(1, 'a'): {text}.")


@pytest.mark.parametrize(
    ("accident", "diagnosis", "cause"),
    [
        ("1 / 0", "error", "ZeroDivisionError"),
        ("os._exit(1)", "died", "os._exit"),
        ("exec('while True: pass')", "timeout", "endless loop"),
        ("exec('raise NotImplementedError')", "not-written", "not written"),
    ],
)
def test_an_accident_is_shown_on_its_case(accident, diagnosis, cause, checked):
    verdict = checked(f"return given[0] ** 2 if given[0] < 3 else {accident}", SQUARES)
    assert (verdict.credit, verdict.diagnosis) == (0, diagnosis)
    assert verdict.text.startswith("f(3) gave no answer.")
    assert cause in " ".join(verdict.text.split())


def test_numpy_values_count_as_plain_ones(checked):
    cases = {
        "np.int64(3)": 3,
        "np.float32(0.5)": 0.5,
        "np.bool_(True)": True,
        "np.str_('a')": "a",
        "np.eye(2)": [[1, 0], [0, 1]],
        "{np.int64(1): [np.float64('inf')]}": {1: [float("inf")]},
    }
    assert checked("import numpy as np; return eval(*given)", cases.items()).text == ""
    wrong = checked("import numpy; return numpy.arange(2)", [((), [0, 2])])
    assert wrong.text == "f() should be [0, 2], but yours is [0, 1]."


def test_containers_are_compared_by_what_they_hold(checked):
    cases = {
        "(1, (2,))": [1, [2]],
        "deque([1, 2])": (1, 2),
        "range(2)": [0, 1],
        "frozenset('ab')": {"b", "a"},
        "set()": set(),
        "Counter('aab')": {"b": 1, "a": 2},
        "{'sum': [0.1 + 0.2]}": {"sum": [0.3]},
        "(0.1 + 0.2) * 10": 3,
        "namedtuple('P', 'x y')(1, 2)": (1, 2),
    }
    assert checked("return eval(*given)", cases.items()).text == ""


@pytest.mark.parametrize(
    ("returned", "expected"),
    [("[2, 1]", [1, 2]), ("[1]", [1, 2]), ("{'a': 1, 'b': 2}", {"a": 1}), ("[0.301]", [0.3])],
)
def test_containers_that_differ_fail(returned, expected, checked):
    verdict = checked(f"return {returned}", [((), expected)])
    assert (verdict.credit, verdict.text) == (0, f"f() should be {expected}, but yours is {returned}.")  # fmt: skip


def test_arguments_arrive_as_they_were_given(checked):
    given = ([1, (2, 3)], {4: {5}}, None, "é")
    assert checked("return repr(given)", [(given, repr(given))]).credit == 1


def test_a_function_with_no_case_is_the_authors_error(checked):
    with pytest.raises(ValueError, match="no case for f"):
        checked("pass", [])


MISTAKES = [
    Mistake("constant", "Is it used?", proven_by=lambda all: len({c.returned for c in all}) == 1),
    Mistake("doubles", "Twice?", shown_by=lambda call: call.returned == 2 * call.arguments[0]),
    Mistake("too-small", "More?", shown_by=lambda call: call.returned < call.expected),
]


@pytest.mark.parametrize(
    ("returned", "diagnosis"),
    [
        ("given[0] ** 2", None),
        ("4", "constant"),
        ("2 * given[0]", "doubles"),  # which is too small as well, but comes first
        ("given[0]", "too-small"),
        ("2 * given[0] if given[0] < 4 else 99", None),  # the last case shows neither
        ("2 * given[0] if given[0] < 4 else None", None),  # on which `<` would raise
    ],
)
def test_the_first_mistake_that_every_wrong_call_shows_is_named(returned, diagnosis, checked):
    verdict = checked(f"return {returned}", SQUARES, MISTAKES)
    assert verdict.failed == (returned != "given[0] ** 2")
    assert verdict.diagnosis == diagnosis
    assert verdict.mistake is {mistake.id: mistake for mistake in MISTAKES}.get(diagnosis)
