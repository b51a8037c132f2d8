"""A submission's page of feedback, which is drawn from its stored result."""

import re
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2

from autograder.batch.marks import Student
from autograder.batch.marks.adjustments import TOTAL, Adjustment
from autograder.batch.marks.scheme import Scheme
from autograder.course.config import SHOWN, is_later
from autograder.templating import environment
from support.checks.points import total

LONGEST_REMARK = 30  # characters
TEMPLATES = Path(__file__).parent / "templates"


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


@dataclass
class FeedbackPage:
    """Shows the results up to the visibility `publish`, or with None all that the staff see."""

    student: Student
    result: dict[str, Any]
    scheme: Scheme
    publish: str | None

    def __post_init__(self) -> None:
        self.extra = self.result.get("extra_data", {})
        self.code = Code(self.extra.get("code", {}))
        withheld = self.student.row.withheld if self.publish else ()
        self.held = [name for name in withheld if self.student.parts.get(name) is None]

    @property
    def hides_something(self) -> bool:
        return bool(self.held) or any(map(self._is_hidden, self.result["tests"]))

    def html(self, who: str) -> str:
        """The template gets nothing else, so it can leak nothing."""
        student = self.student
        parts = [self._part(name) for name in self.scheme.points if name not in self.held]
        is_whole = not self.held and not any(part.later for part in parts)
        marked = [part for part in parts if part.score is not None]
        of_total = [each for each in student.adjustments if each.part == TOTAL]
        return template("feedback.html").render(
            scheme=self.scheme,
            who=who,
            parts=parts,
            held=self.held,
            is_whole=is_whole,
            score=total(part.score or 0 for part in marked),
            most=total(part.most for part in marked),
            lateness=student.row.lateness,
            late_change=student.late_change if is_whole else None,
            floor=student.floor if is_whole else 0,
            changes=[a for a in of_total if a.change or a.comment or (is_whole and a.has_points)],
            change=student.total_adjustment if is_whole else None,
            final=student.final if is_whole else None,
            notes=[self.code.linked(note) for note in self.extra.get("notes", ())],
            code=self.code,
        )

    def _part(self, name: str) -> ShownPart:
        by_staff, points = name in self.scheme.marked_by_staff, self.scheme.points[name]
        tests, later = [], dict[str, float]()
        for test in (test for test in self.result["tests"] if test["tags"][0] == name):
            if self._is_hidden(test):
                when = SHOWN[test["visibility"]]
                later[when] = points if by_staff else later.get(when, 0) + test.get("max_score", 0)
            else:
                tests.append(test)
        given = total(test.get("score", 0) for test in tests)
        most = total(test.get("max_score", 0) for test in tests)
        if later:
            checks = list(map(self._check, tests))
            return ShownPart(name, given if tests else None, most, None, checks, later, [])

        score, tests = self.student.parts[name], self.extra.get("merged", {}).get(name, tests)
        if by_staff and score is not None:  # a check that passes only says that staff will mark it
            tests = [test for test in tests if test["status"] != "passed"]
        adjustments = [each for each in self.student.adjustments if each.part == name]
        is_changed = any(each.has_points for each in adjustments)
        from_checks = given if is_changed and most and score != given else None
        out_of, checks = points if is_changed or not most else most, list(map(self._check, tests))
        return ShownPart(name, score, out_of, from_checks, checks, later, adjustments)

    def _is_hidden(self, test: dict[str, Any]) -> bool:
        return self.publish is not None and is_later(test["visibility"], self.publish)

    def _check(self, test: dict[str, Any]) -> ShownCheck:
        title, passed = test["name"].partition(": ")[2], test["status"] == "passed"
        points = test.get("score", 0), test.get("max_score", 0)
        return ShownCheck(title, passed, *points, self.code.linked(test["output"]))


@cache
def template(name: str) -> jinja2.Template:
    """Load one of the pages in templates/. Each makes one file that needs nothing else."""
    jinja = environment(TEMPLATES)
    jinja.filters |= {"link": partial(quote, errors="surrogateescape"), "anchor": anchor}
    return jinja.get_template(name)


def anchor(where: str) -> str:
    """Return the id, on a feedback page, of a place such as "search.py, line 5"."""
    return quote(where.replace(", line ", "-L"), errors="surrogateescape")
