"""A submission's page of feedback, which is drawn from its stored result."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.batch.adjustments import TOTAL, Adjustment
from autograder.batch.pages import anchor, render
from autograder.batch.totals import Student
from autograder.batch.wrappers import CODE
from autograder.course import Course
from autograder.course.config import SHOWN, VISIBILITIES
from autograder.grading.rounds import Result
from support.checks.points import total
from support.checks.source import read_source
from support.checks.student import Submission

MOST_CHARACTERS = 300_000  # of code on one page; a file with a located line is shown regardless
LONGEST_REMARK = 30  # characters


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

    @property
    def remark(self) -> str:
        """The output, if it is short enough to stand beside the title."""
        text = "".join(span.text for span in self.output)
        return text if len(text) <= LONGEST_REMARK and not self.max_score else ""


@dataclass(frozen=True)
class ShownPart:
    """A line of the account at the top of the page, and the section that explains it."""

    name: str
    score: float | None  # with the staff's changes; None if there is no mark to show
    most: float
    from_checks: float | None  # what the grader gave, if the staff have changed that
    checks: list[ShownCheck]
    later: dict[str, float]  # the points whose results are hidden, by when they are shown
    adjustments: list[Adjustment]


class Code:
    """A student's files, which learn the lines to mark as links to them are made."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = {name: text.rstrip("\n").split("\n") for name, text in files.items()}
        self.marked: set[str] = set()
        # A message may leave out the folder that a file lies in.
        self.spellings = {name.rpartition("/")[2]: name for name in reversed(files)}
        self.spellings |= {name: name for name in files}
        names = "|".join(map(re.escape, sorted(self.spellings, key=len, reverse=True))) or "(?!)"
        self.mention = re.compile(rf'(?<![\w/.-])({names})"?, line (\d{{1,9}})( \(also [\d, ]+\))?')

    def link(self, text: str, file: str, line: str) -> Span:
        file = self.spellings[file]
        if not 0 < int(line) <= len(self.files[file]):
            return Span(text)
        self.marked.add(id := anchor(f"{file}, line {int(line)}"))
        return Span(text, id)

    def linked(self, text: str) -> list[Span]:
        spans, start = [], 0
        for found in self.mention.finditer(text):
            file, line, more_lines = found.groups("")
            spans.append(Span(text[start : found.start()]))
            spans.append(self.link(text[found.start() : found.end(2)], file, line))
            for piece in re.findall(r"\d{1,9}|\D+", more_lines):
                spans.append(self.link(piece, file, piece) if piece.isdigit() else Span(piece))
            start = found.end()
        return [span for span in (*spans, Span(text[start:])) if span.text]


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
    student: Student, result: dict[str, Any], config: Course, publish: str | None, who: str
) -> str:
    """Show the results up to the visibility `publish`, or with None all that the staff see.

    The template gets nothing else, so it can leak nothing.
    """
    extra, held = result.get("extra_data", {}), _held(student) if publish else []
    code = Code(extra.get("code", {}))
    parts = [
        _part(name, student, result, config, publish, code)
        for name in config.enabled
        if name not in held
    ]
    is_whole = not held and not any(part.later for part in parts)
    marked = [part for part in parts if part.score is not None]
    changes = [each for each in student.adjustments if each.part == TOTAL]
    changes = [
        each for each in changes if each.change or each.comment or (is_whole and each.has_points)
    ]
    return render(
        "feedback.html",
        config=config,
        who=who,
        parts=parts,
        held=held,
        is_whole=is_whole,
        score=total(part.score or 0 for part in marked),
        most=total(part.most for part in marked),
        lateness=student.row.lateness,
        late_change=student.late_change if is_whole else None,
        floor=student.floor if is_whole else 0,
        changes=changes,
        change=student.total_adjustment if is_whole else None,
        final=student.final if is_whole else None,
        notes=[code.linked(note) for note in extra.get("notes", ())],
        code=code,
    )


def _part(
    name: str,
    student: Student,
    result: dict[str, Any],
    config: Course,
    publish: str | None,
    code: Code,
) -> ShownPart:
    by_staff, points = name in config.marked_by_staff, config.parts[name].points
    tests, later = [], dict[str, float]()
    for test in (test for test in result["tests"] if test["tags"][0] == name):
        if _is_shown(test["visibility"], publish):
            tests.append(test)
        else:
            when = SHOWN[test["visibility"]]
            later[when] = points if by_staff else later.get(when, 0) + test.get("max_score", 0)
    given = total(test.get("score", 0) for test in tests)
    most = total(test.get("max_score", 0) for test in tests)
    extra = result.get("extra_data", {})
    # In format 1 the checks hold the points, and the list of faults is stored beside them.
    old_lists = [
        ShownCheck("", False, 0, 0, code.linked(text.partition("\n")[2]))
        for part, visibility, text in extra.get("faults", ())
        if part == name and extra["format"] == 1 and _is_shown(visibility, publish)
    ]
    if later:
        checks = [*old_lists, *(_check(test, code) for test in tests)]
        return ShownPart(name, given if tests else None, most, None, checks, later, [])

    score, tests = student.parts[name], extra.get("merged", {}).get(name, tests)
    if by_staff and score is not None:  # a check that passes only says that staff will mark it
        tests = [test for test in tests if test["status"] != "passed"]
    adjustments = [each for each in student.adjustments if each.part == name]
    is_changed = any(each.has_points for each in adjustments)
    return ShownPart(
        name,
        score,
        points if is_changed or not most else most,
        given if is_changed and most and score != given else None,
        [*old_lists, *(_check(test, code) for test in tests)],
        later,
        adjustments,
    )


def _held(student: Student) -> list[str]:
    return [name for name in student.row.withheld if student.parts.get(name) is None]


def _is_shown(visibility: str, publish: str | None) -> bool:
    return publish is None or VISIBILITIES.index(visibility) <= VISIBILITIES.index(publish)


def _check(test: dict[str, Any], code: Code) -> ShownCheck:
    _, _, title = test["name"].partition(": ")
    passed, output = test["status"] == "passed", code.linked(test["output"])
    points = test.get("score", 0), test.get("max_score", 0)
    return ShownCheck(title, passed, *points, output)
