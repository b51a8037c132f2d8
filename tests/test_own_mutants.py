"""The `tests` part, on a course's own part."""

import sys

import pytest

from autograder import ROOT, StaffError
from autograder.course.files import write_files
from autograder.grading import grade
from autograder.release import contents
from courses import LEAP, course, listings, run, searchlab
from toolkit import told, write

MUTANTS = listings((ROOT / "docs/test-grading.md").read_text(encoding="utf-8"))["leap-mutants.toml"]
TEXT = 'parts.leap = { points = 5, folder = "leap" }\n'
TEXT += 'parts.tests = { points = 10, mutants = "m.toml" }\n'


def leap_course(folder, mutants=MUTANTS, more=""):
    return course(folder, TEXT + more, LEAP | {"m.toml": mutants})


@pytest.mark.slow_except("catches")
@pytest.mark.parametrize(
    ("body", "score", "words"),
    [
        ("assert not is_leap(1900)", 10, "takes 1900 for a leap year"),
        ("assert is_leap(2024)", 0, "Which years are exceptions?"),
        ("assert is_leap(1900) is False", 0, "returns 0 or 1"),
        ("import leap; assert not leap.helper(1900)", 0, "helper"),
    ],
    ids=["catches", "misses", "assumes", "uses its own helper"],
)
def test_tests_are_run_on_the_courses_implementations(body, score, words, tmp_path):
    files = {"leap.py": "is_leap = helper = lambda year: False"}
    files["test_leap.py"] = f"from leap import is_leap\n\ndef test_it():\n    {body}\n"
    [report] = grade(write(tmp_path / "work", files), leap_course(tmp_path), ["tests"]).reports
    assert [entry.check for entry in report.entries] == ["leap"]
    assert report.score == score and words in told(report)


def test_the_handout_runs_such_tests_and_holds_no_mutant(tmp_path):
    handout = contents.handout(leap_course(tmp_path))
    assert not [
        name for name, data in handout.items() if b"no-centuries" in data or b"% 400" in data
    ]
    write_files(tmp_path / "work", handout)
    tests = "from leap import is_leap\n\ndef test_it():\n    assert is_leap(2024)\n"
    files = {"leap.py": LEAP["leap/solution/leap.py"], "test_leap.py": tests}
    done = run(write(tmp_path / "work", files), sys.executable, "lab.py", "check")
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["leap"]', '["lap"]', "lap is none of bfs"),
        ('["leap"]', '["leap", "bfs"]', "names no other part"),
        ("[leap-no-", "[year-no-", "start with one of leap-"),
        ("year % 100 != 0", "year % 7", "the solved leap.py has"),
    ],
)
def test_an_unfit_entry_is_named(old, new, cause, tmp_path):
    with pytest.raises(StaffError, match=cause):
        leap_course(tmp_path, MUTANTS.replace(old, new))


@pytest.mark.slow
@pytest.mark.parametrize("more", ["", "parts.dfs.points = 5"])
def test_such_a_course_verifies(more, tmp_path):
    leap_course(tmp_path, more=more)
    done = searchlab(tmp_path, "verify")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "leap-no-centuries loses points" in done.stdout and "0-or-1 gets full" in done.stdout
