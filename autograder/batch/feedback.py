"""A submission's page of feedback, which is drawn from its stored result."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from autograder.batch.adjustments import TOTAL
from autograder.batch.pages import render
from autograder.batch.totals import Student
from autograder.batch.wrappers import CODE
from autograder.course.config import VISIBILITIES, Config
from autograder.grading.rounds import Result
from support.checks.points import total
from support.checks.source import read_source
from support.checks.student import Submission

MOST_CHARACTERS = 300_000  # of code on one page; a file with a located line is shown regardless
LONGEST_REMARK = 30  # characters
WHEN_SHOWN = {
    "after_due_date": "will be shown after the due date",
    "after_published": "will be shown when the marks are published",
    "hidden": "will not be shown",
}


class Span(NamedTuple):
    """A stretch of a message, with the line of code that it names, if it does."""

    text: str
    anchor: str = ""


@dataclass(frozen=True)
class ShownCheck:
    title: str  # empty for the test that holds a part's points and its list of faults
    passed: bool
    score: float
    max_score: float
    output: list[Span]
    location: Span | None

    @property
    def remark(self) -> str:
        """The output, if it is short enough to stand beside the title."""
        text = "".join(span.text for span in self.output)
        return text if len(text) <= LONGEST_REMARK and not self.max_score else ""


class Code:
    """A student's files, which learn the lines to mark as links to them are made."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = {name: text.rstrip("\n").split("\n") for name, text in files.items()}
        self.marked: set[str] = set()
        # A message may leave out the folder that a file lies in.
        self.spellings = {name.rpartition("/")[2]: name for name in reversed(files)}
        self.spellings |= {name: name for name in files}
        names = "|".join(map(re.escape, sorted(self.spellings, key=len, reverse=True))) or "(?!)"
        self.mention = re.compile(rf'(?<![\w/.-])({names})"?, line (\d{{1,9}})')

    def anchor(self, file: str, line: int) -> str:
        return f"line-{list(self.files).index(file)}-{line}"

    def link(self, text: str, file: str, line: int) -> Span:
        file = self.spellings.get(file, "")
        if not 0 < line <= len(self.files.get(file, ())):
            return Span(text)
        self.marked.add(anchor := self.anchor(file, line))
        return Span(text, anchor)

    def linked(self, text: str) -> list[Span]:
        spans, start = [], 0
        for found in self.mention.finditer(text):
            spans += [
                Span(text[start : found.start()]),
                self.link(found[0], found[1], int(found[2])),
            ]
            start = found.end()
        return [*spans, Span(text[start:])]


def code_to_show(submission: Submission, own: Collection[str], result: Result) -> dict[str, str]:
    """Return the graded files, and then the other code among the student's `own` files."""
    findings = (finding for judged in result.judged.values() for finding in judged.findings)
    located = {place.file for finding in findings for place in finding.places}
    code = [name for name in own if name.endswith(CODE)]
    texts, room = {}, MOST_CHARACTERS
    for name in sorted(code, key=lambda name: (name not in submission.files.values(), name)):
        if name in located or (submission.folder / name).stat().st_size <= room:
            with suppress(ValueError):  # the checks say why it cannot be read
                texts[name] = read_source(submission.folder / name)
                room -= len(texts[name])
    return texts


def hides_something(student: Student, result: dict[str, Any], publish: str) -> bool:
    return not all(_is_shown(test["visibility"], publish) for test in result["tests"]) or bool(
        _held(student)
    )


def page(
    student: Student, result: dict[str, Any], config: Config, publish: str | None, who: str
) -> str:
    """Show the results up to the visibility `publish`, or with None all that the staff see.

    The template gets nothing else, so it can leak nothing.
    """
    extra, by_staff = result.get("extra_data", {}), config.marked_by_staff
    code, held = Code(extra.get("code", {})), _held(student) if publish else []
    parts: dict[str, list[ShownCheck]] = defaultdict(list)
    later: dict[str, float] = defaultdict(float)
    hidden_parts = set(held)
    for test in result["tests"]:
        if (part := test["tags"][0]) in held:
            continue
        if _is_shown(test["visibility"], publish):
            parts[part].append(_check(test, code))
        else:
            hidden_parts.add(part)
            points = test.get("max_score", 0)
            if part in by_staff and "max_score" in test:
                points = config.parts[part].points
            later[WHEN_SHOWN[test["visibility"]]] += points
    faults = [
        text
        for part, visibility, text in extra.get("faults", ())
        if _is_shown(visibility, publish) and part not in (*held, *by_staff)
    ]
    checks = [check for each in parts.values() for check in each]
    adjustments = [
        replace(each, mark=None) if each.part == TOTAL and hidden_parts else each
        for each in student.adjustments
        if each.part not in hidden_parts
    ]
    return render(
        "feedback.html",
        config=config,
        who=who,
        score=total(check.score for check in checks),
        most=total(check.max_score for check in checks),
        is_whole=not hidden_parts,
        final=None if hidden_parts else student.final,
        lateness=student.row.lateness,
        floor=0 if hidden_parts else student.floor,
        later=later,
        held=held,
        unmarked=[n for n in by_staff if student.parts[n] is None and student.final is None],
        staff_marks={name: student.parts[name] for name in by_staff if name not in hidden_parts},
        adjustments=[each for each in adjustments if each.has_points or each.comment],
        faults=code.linked("\n\n".join(faults)) if faults else [],
        notes=[code.linked(note) for note in extra.get("notes", ())],
        parts=parts,
        code=code,
    )


def _held(student: Student) -> list[str]:
    return [name for name in student.row.withheld if student.parts.get(name) is None]


def _is_shown(visibility: str, publish: str | None) -> bool:
    return publish is None or VISIBILITIES.index(visibility) <= VISIBILITIES.index(publish)


def _check(test: dict[str, Any], code: Code) -> ShownCheck:
    location = None
    if place := test["extra_data"].get("location"):
        file, line = place["file"], place["line"]
        location = code.link(f"Go to line {line} of {file}", file, line)
    _, _, title = test["name"].partition(": ")
    passed, output = test["status"] == "passed", code.linked(test["output"])
    points = test.get("score", 0), test.get("max_score", 0)
    return ShownCheck(title, passed, *points, output, location)
