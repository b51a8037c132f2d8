"""A submission's page of feedback, which is drawn from its stored result."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.batch.marks import Student
from autograder.batch.marks.adjustments import TOTAL, Adjustment
from autograder.batch.marks.scheme import Scheme
from autograder.batch.write.pages import anchor, render
from autograder.course.config import SHOWN, VISIBILITIES
from support.checks.points import total

LONGEST_REMARK = 30  # characters

StoredResult = dict[str, Any]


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
    """A part's line in the table at the top of the page, and its section below."""

    name: str
    score: float | None  # with the staff's changes; None if there is no mark to show
    most: float
    from_checks: float | None  # what the grader gave, if the staff have changed that
    checks: list[ShownCheck]
    later: dict[str, float]  # the points whose results are hidden, by when they are shown
    adjustments: list[Adjustment]


class Code:
    """A student's files. Making a link to a line also marks that line on the page."""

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


def hides_something(student: Student, result: StoredResult, publish: str) -> bool:
    is_all_shown = all(_is_shown(test["visibility"], publish) for test in result["tests"])
    return not is_all_shown or bool(_held(student))


def feedback_page(
    student: Student, result: StoredResult, scheme: Scheme, publish: str | None, who: str
) -> str:
    """Show the results up to the visibility `publish`, or with None all that the staff see.

    The template gets nothing else, so it can leak nothing.
    """
    extra, held = result.get("extra_data", {}), _held(student) if publish else []
    code = Code(extra.get("code", {}))
    names = [name for name in scheme.points if name not in held]
    parts = [_part(name, student, result, scheme, publish, code) for name in names]
    is_whole = not held and not any(part.later for part in parts)
    marked = [part for part in parts if part.score is not None]
    of_total = [each for each in student.adjustments if each.part == TOTAL]
    changes = [a for a in of_total if a.change or a.comment or (is_whole and a.has_points)]
    return render(
        "feedback.html",
        scheme=scheme,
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
    result: StoredResult,
    scheme: Scheme,
    publish: str | None,
    code: Code,
) -> ShownPart:
    by_staff, points = name in scheme.marked_by_staff, scheme.points[name]
    tests, later = [], dict[str, float]()
    for test in (test for test in result["tests"] if test["tags"][0] == name):
        if _is_shown(test["visibility"], publish):
            tests.append(test)
        else:
            when = SHOWN[test["visibility"]]
            later[when] = points if by_staff else later.get(when, 0) + test.get("max_score", 0)
    given = total(test.get("score", 0) for test in tests)
    most = total(test.get("max_score", 0) for test in tests)
    if later:
        checks = [_check(test, code) for test in tests]
        return ShownPart(name, given if tests else None, most, None, checks, later, [])

    score = student.parts[name]
    tests = result.get("extra_data", {}).get("merged", {}).get(name, tests)
    if by_staff and score is not None:  # a check that passes only says that staff will mark it
        tests = [test for test in tests if test["status"] != "passed"]
    adjustments = [each for each in student.adjustments if each.part == name]
    is_changed = any(each.has_points for each in adjustments)
    from_checks = given if is_changed and most and score != given else None
    out_of, checks = points if is_changed or not most else most, [_check(t, code) for t in tests]
    return ShownPart(name, score, out_of, from_checks, checks, later, adjustments)


def _held(student: Student) -> list[str]:
    return [name for name in student.row.withheld if student.parts.get(name) is None]


def _is_shown(visibility: str, publish: str | None) -> bool:
    return publish is None or VISIBILITIES.index(visibility) <= VISIBILITIES.index(publish)


def _check(test: dict[str, Any], code: Code) -> ShownCheck:
    _, _, title = test["name"].partition(": ")
    passed, output = test["status"] == "passed", code.linked(test["output"])
    points = test.get("score", 0), test.get("max_score", 0)
    return ShownCheck(title, passed, *points, output)
