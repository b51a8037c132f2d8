"""Answers that staff mark. The grader only confirms that they arrived, and are not blank."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from support.checks import Check, Context, Mistake, Part, Verdict
from support.checks.source import source_text
from support.checks.text import paragraph

FILE = "written.md"
BY_STAFF = "Staff will mark it: the grader gives no points for it."

MISTAKES = (
    Mistake("written-blank", summary="The file holds no answer."),
    Mistake("written-partly-blank", summary="Some questions have no answer."),
    Mistake("written-unreadable", summary="The file is not of the kind that its name says."),
)
# A letter outside ASCII is a word of its own, so one that an editor has lost adds no new word.
WORD = re.compile(r"[a-z0-9]+|[^\W_]")
# How a question may begin, the surest sign first: a subheading, a number or letter, any heading.
OPENINGS = (r"##+ ", r"(?i)[*_(]*(q\w* ?\d+|\d+[.):]|[a-z][.)]\W)", r"# ")
OPENING_WORDS = 6  # by which a question is found again, even if its lines were wrapped anew


def grade(context: Context) -> list[Verdict]:
    path = context.submission.folder / context.submission.files[FILE]
    data = path.read_bytes()
    if path.suffix.lower() == ".pdf":
        return [_judge_pdf(data)]
    return [_judge_text(source_text(data, FILE), context.settings.starter)]


def _judge_pdf(data: bytes) -> Verdict:
    if b"%PDF-" not in data[:1024]:
        text = "Your written.pdf is not a PDF. Export or print it to PDF: renaming is not enough."
        return Verdict(0, text, "written-unreadable")
    return Verdict(1, f"Found written.pdf, but did not look at its pages. {BY_STAFF}")


def _judge_text(text: str, starter: Sequence[str]) -> Verdict:
    if "\0" in text or text.startswith(("{\\rtf", "%PDF-")):
        advice = f"Your {FILE} is not plain text. Save it as text, or hand in written.pdf."
        return Verdict(0, advice, "written-unreadable")
    if not _adds_to("".join(starter), text):
        return Verdict(0, f"{FILE} is still blank: it holds no answer.", "written-blank")
    if blank := blank_questions(text, starter):
        listed = ", ".join(f'"{opening.strip("#* ")}"' for opening in blank)
        text = f"Found {FILE}, but these questions are still blank: {listed}."
        return Verdict(0, paragraph(text), "written-partly-blank", outcome=text)
    return Verdict(1, f"Found {FILE}, with your writing in it. {BY_STAFF}")


def blank_questions(text: str, starter: Sequence[str]) -> list[str]:
    """Name the questions under which nothing was added. If any was removed, there is no telling."""
    openings = [_opening(question) for question in starter[:-1]]
    asked, answered = _sections("".join(starter), openings), _sections(text, openings)
    sections = zip(openings, asked, answered, strict=False)
    return [opening for opening, before, after in sections if not _adds_to(before, after)]


def _opening(question: str) -> str:
    lines = [line for line in question.splitlines() if _words(line)]
    marked = (line for sign in OPENINGS for line in reversed(lines) if re.match(sign, line))
    return next(marked, lines[0] if lines else "")


def _sections(text: str, openings: Sequence[str]) -> list[str]:
    """Cut `text` before each opening line. Return nothing unless all are there, in order."""
    lines, starts = text.splitlines(), list[int]()
    unread = enumerate(map(_words, lines))
    for opening in openings:
        wanted = _words(opening)[:OPENING_WORDS]
        start = next((number for number, words in unread if words[:OPENING_WORDS] == wanted), None)
        if start is None:
            return []
        starts.append(start)
    return ["\n".join(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


def _adds_to(before: str, after: str) -> bool:
    """Compare words, since editors change spaces, line ends, quotes and list marks unasked."""
    return bool(Counter(_words(after)) - Counter(_words(before)))


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


PART = Part(
    file=FILE,
    other_suffixes=(".pdf",),
    checks=(Check("the answers are there", 1, id="handed-in"),),
    grade=grade,
    marked_by_staff=True,
    uses_seed=False,
    mistakes=MISTAKES,
)
