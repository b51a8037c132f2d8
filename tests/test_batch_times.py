"""Deadlines, zones and what is shown when."""

import os
import subprocess
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from autograder import StaffError
from autograder.batch.class_run import scheme_of
from autograder.batch.rows import OtherUpload, Person, Record
from autograder.course.config import Late
from batch_toolkit import LATE_RULE, RAISES, SEARCH, batch, clones
from toolkit import CONFIG, write

RULE = replace(scheme_of(CONFIG), late=Late(True, 10))
time = datetime.fromisoformat


@pytest.mark.parametrize(
    ("earlier", "has_penalty", "final"),
    [
        ("2026-03-09T10:00-05:00", False, 70),
        ("2026-03-07T10:00-05:00", False, 90),
        ("2026-03-06T10:00-05:00", False, 100),
        ("2026-03-07T10:00-05:00", True, 100),
        (None, False, 70),
    ],
)
def test_each_earlier_upload_has_its_own_penalty(earlier, has_penalty, final):
    history = (OtherUpload(earlier and time(earlier), 100, has_penalty),)
    record = Record(
        submitted=time("2026-03-09T12:00-05:00"),
        given_due=time("2026-03-06T23:59-05:00"),
        history=history,
    )
    assert RULE.lateness(record).applied_to(100) == final


def test_a_time_with_no_offset_is_never_read_in_gradescopes_zone():
    record = Record(
        (Person(due=time("2026-03-08T23:59")),),
        submitted=time("2026-03-08T10:00-07:00"),
        due=time("2026-03-06T04:59-08:00"),
    )
    with pytest.raises(StaffError, match="set time_zone"):
        RULE.lateness(record)
    in_sydney = replace(RULE, zone=ZoneInfo("Australia/Sydney")).lateness(record)
    assert (in_sydney.kept, in_sydney.extension) == (0.9, "2026-03-08 23:59:00 +1100")


def test_a_date_alone_is_on_time_on_the_day_and_the_deadline_is_remembered(tmp_path):
    clones(tmp_path, a=SEARCH, b=SEARCH)
    write(tmp_path, {"r.csv": "account,submitted\na,2026-03-06\nb,2026-03-07\n"})
    for options in ([f"--roster={tmp_path}/r.csv", "--due=2026-03-06 23:59"], []):
        run = batch(
            tmp_path, "clones", *options, edits=[LATE_RULE, ("minutes = 15", "minutes = 0")]
        )
        assert run.column("late", "final_score") == [("", "15"), ("LATE", "13.5")]


def test_a_clones_last_commit_is_shown_and_flagged_but_costs_nothing(tmp_path):
    folder = clones(tmp_path, a=SEARCH, b=SEARCH)
    for name, date in (("a", "2026-03-06T20:00:00-05:00"), ("b", "2026-03-07T09:00:00-05:00")):
        git = ["git", "-C", folder / name, "-c", "user.name=x", "-c", "user.email=x@example.edu"]
        for command in (["init"], ["commit", "--allow-empty", "-m", "work"]):
            subprocess.run(
                [*git, *command], env=os.environ | {"GIT_COMMITTER_DATE": date}, check=True
            )
    run = batch(tmp_path, "clones", "--due=2026-03-06 23:59 -05:00", edits=[LATE_RULE])
    assert run.column("last_commit", "look", "final_score") == [
        ("2026-03-06 20:00:00 -0500", "", "15"),
        ("2026-03-07 09:00:00 -0500", "late commit", "15"),
    ]


def test_results_are_shown_once_every_deadline_has_passed(tmp_path):
    clones(tmp_path, a=RAISES)
    later = [("[parts.bfs]", '[parts.bfs]\nvisibility = "after_due_date"')]
    run = batch(tmp_path, "clones", edits=later)
    assert "after the due date" in run.page("a") and "no deadline is known" in run.output
    for extension, is_shown in (("2999-01-01", False), ("2020-03-09", True)):
        write(tmp_path, {"r.csv": f"account,due\na,\nabsent,{extension}\n"})
        run = batch(
            tmp_path, "clones", f"--roster={tmp_path}/r.csv", "--due=2020-03-06", edits=later
        )
        assert ("ZeroDivisionError" in run.page("a")) == is_shown
        assert (run.out / "staff/a.html").exists() != is_shown


@pytest.mark.parametrize(
    ("in_roster", "extensions"),
    [
        ("", "12,,2026-03-10\n12,,2026-03-07\n"),
        ("", "12,,2026-03-07 10:00 -05:00\n12,,2026-03-10\n"),
        ("", ",a@example.edu,2026-03-10\n12,,2026-03-07\n"),
        ("2026-03-10", "12,,2026-03-07\n"),
    ],
    ids=["later first", "later last", "by two ids", "later in the roster"],
)
def test_the_latest_of_a_students_extensions_counts(in_roster, extensions, tmp_path):
    roster = f"account,id,email,submitted,due\na,12,a@example.edu,2026-03-09,{in_roster}\n"
    files = {"r.csv": roster, "e.csv": f"id,email,due\n{extensions}", "clones/a/notes.txt": ""}
    options = f"--roster={tmp_path}/r.csv", f"--extensions={tmp_path}/e.csv"
    run = batch(write(tmp_path, files), "clones", *options, "--due=2026-03-06 23:59 -05:00")
    assert run.column("late", "extension") == [("", "2026-03-10 23:59:59 -0500")]

    write(tmp_path, {"e.csv": "id,due\n12,2026-03-08\n"})
    assert batch(tmp_path, "clones", *options).column("late") == ["" if in_roster else "LATE"]
