"""Gradescope's submission_metadata.json: who submitted, when, and how their earlier runs went."""

import json
import math
from contextlib import suppress
from datetime import datetime, tzinfo
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from autograder.grading.policy import DAY, show_time
from support.checks.grading.loop import OUR_FAULT
from support.checks.points import total

Moment = Annotated[datetime, Meta(tz=True)]
UNREADABLE = (OSError, ValueError, msgspec.MsgspecError)
COULD_NOT_START = "The grader could not start."  # how run_autograder's own result begins


class Dates(Struct):
    due_date: Moment | None = None


class User(Struct):
    assignment: Dates | None = None  # their own dates, after an extension


class Earlier(Struct):
    submission_time: Moment
    score: Any = None
    autograder_error: Any = False
    results: dict[str, Any] | None = None  # only the latest submission has them

    @property
    def earned(self) -> float | None:
        """Its score, or None if it never got one."""
        results = self.results or {}
        by_test = [finite_number(test.get("score")) for test in results.get("tests") or ()]
        summed = total(filter(None, by_test)) if set(by_test) - {None} else None
        known = (finite_number(self.score), finite_number(results.get("score")), summed)
        return next((score for score in known if score is not None), None)

    @property
    def extra_data(self) -> dict[str, Any]:
        return (self.results or {}).get("extra_data") or {}

    @property
    def build(self) -> str | None:
        """The build of the grader that scored it, or None if its results are not shown to us."""
        return str(self.extra_data.get("build", {}).get("build")) if self.results else None

    @property
    def never_started(self) -> bool:
        return str((self.results or {}).get("output")).startswith(COULD_NOT_START)


class Metadata(Struct):
    created_at: Moment
    assignment: Dates | None = None
    users: list[User] | None = None
    previous_submissions: list[Earlier] | None = None

    @property
    def due(self) -> datetime | None:
        """The latest deadline of any member. Those with none of their own have the usual."""
        usual = (self.assignment or Dates()).due_date
        own = [(user.assignment or Dates()).due_date or usual for user in self.users or []]
        return max(filter(None, own or [usual]), default=None)

    @property
    def earlier(self) -> list[Earlier]:
        """The submissions before this one, oldest first. A regrade is also told of later ones."""
        runs = [r for r in self.previous_submissions or [] if r.submission_time < self.created_at]
        return sorted(runs, key=lambda run: run.submission_time)

    @property
    def failed_runs(self) -> set[datetime]:
        """The times of the submissions on which the grader failed.

        Older results are not shown to us, so each result hands this list on in its extra_data.
        """
        failed = set()
        for run in self.previous_submissions or []:
            failed |= msgspec.convert(run.extra_data.get("failed_runs", []), set[datetime])
            if run.autograder_error or grader_failed(run.results or {}):
                failed.add(run.submission_time)
            if run.never_started:
                # Its result has no list, so assume that the zeros just before it failed likewise.
                before = [r for r in self.earlier[::-1] if r.submission_time < run.submission_time]
                zeros = takewhile(lambda r: not r.earned and not r.results, before)
                failed |= {r.submission_time for r in (run, *zeros)}
        return failed

    @property
    def attempts(self) -> list[Earlier]:
        """The earlier submissions that were scored with no failure of ours, oldest first."""
        failed = self.failed_runs
        return [r for r in self.earlier if r.earned is not None and r.submission_time not in failed]

    @property
    def best_earlier(self) -> Earlier | None:
        """The first submission with the highest score so far, unless that is nothing."""
        scored = [run for run in self.earlier if run.earned]
        return max(scored, key=lambda run: run.earned or 0, default=None)

    def daily_cap(self, per_day: int, zone: tzinfo | None) -> tuple[bool, str]:
        """Say whether this submission is graded, and what is left. A refused one does not count."""
        counted: list[datetime] = []
        for moment in (*(run.submission_time for run in self.attempts), self.created_at):
            counted = [earlier for earlier in counted if moment - earlier < DAY]
            if allowed := len(counted) < per_day:
                counted.append(moment)
        left = per_day - len(counted)
        text = f"Submissions left: {left} of {per_day} in any 24 hours."
        if not left:
            text += f" The next one is graded from {show_time(counted[0] + DAY, zone)}."
        return allowed, text


def read_submitters(path: Path) -> list[str]:
    """Return the email addresses in the file, even if its dates cannot be read."""
    with suppress(*UNREADABLE, LookupError, TypeError, AttributeError):
        emails = [user.get("email") for user in json.loads(path.read_bytes())["users"] if user]
        return [email.strip() for email in emails if isinstance(email, str) and email.strip()]
    return []


def grader_failed(results: dict[str, Any]) -> bool:
    """Say whether any check in a results.json was lost through our fault."""
    return any(OUR_FAULT in diagnoses(test) for test in results.get("tests") or ())


def diagnoses(test: dict[str, Any]) -> list[str]:
    """List those of one test in a results.json. Format 1 has `further_diagnosis`."""
    extra = test.get("extra_data") or {}
    found = [extra.get("diagnosis"), extra.get("further_diagnosis")]
    found += [each.get("diagnosis") for each in extra.get("findings") or ()]
    return list(dict.fromkeys(filter(None, found)))


def finite_number(value: Any) -> float | None:
    with suppress(TypeError, ValueError):
        return float(value) if math.isfinite(float(value)) else None
    return None
