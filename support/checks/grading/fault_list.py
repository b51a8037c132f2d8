"""Shows a part's result as a list of its faults: the costliest first, and each of them once."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from support.checks.findings import Finding
from support.checks.grading.report import HIDDEN, Entry, what_was_printed, where
from support.checks.points import total
from support.checks.text import WIDTH, counted

NOT_BEGUN = ("not-written", "no-tests", "written-blank")
MOST_LINES = 36  # of one part, which leaves room on a screen for the total and the next step
MOST_PRINTED = 4  # lines
INDENT = "   "


class Fault(NamedTuple):
    finding: Finding
    price: float
    entry: Entry  # the first check that it costs


def faults_of(entries: Sequence[Entry]) -> list[Fault]:
    """`entries` are those of one part, here and below. What is not written yet comes last."""
    faults = []
    for first in entries:
        for finding, price in first.priced:
            costed = (e for e in entries if any(f.costs == finding.costs for f in e.findings))
            shown = finding if first.show_lines else replace(finding, places=())
            faults.append(Fault(shown, price, next(costed, first)))
    return sorted(faults, key=lambda fault: fault.finding.diagnosis in NOT_BEGUN)


def is_not_begun(entries: Sequence[Entry]) -> bool:
    diagnoses = [fault.finding.diagnosis for fault in faults_of(entries)]
    is_blank = bool(diagnoses) and all(each in NOT_BEGUN for each in diagnoses)
    return is_blank and not any(entry.score for entry in entries)


def heading(entries: Sequence[Entry]) -> str:
    score, most = total(e.score for e in entries), total(e.max_score for e in entries)
    state = "passes"
    if is_not_begun(entries):
        state = "not written yet"
    elif faults := faults_of(entries):
        state = counted(len(faults), "fault")
    points = f"{score:g} / {most:g}" if most else ""
    return f"{entries[0].part:<12} {points:>10}   {state}"


def summary(entries: Sequence[Entry]) -> str:
    """Give each fault two or three lines."""
    faults = [] if is_not_begun(entries) else faults_of(entries)
    return "\n".join([heading(entries), *(_briefly(*pair) for pair in enumerate(faults, 1))])


def verdict(entries: Sequence[Entry]) -> str:
    """Say what can be said before any line is found: how much fails, and one example."""
    failing = sum(not entry.passed for entry in entries)
    amount = f"{failing} of {counted(len(entries), 'check')}"
    example = _example(faults_of(entries)[0].finding)
    return f"{entries[0].part} fails {amount}. For example:\n\n{example}\n"


def after_verdict(entries: Sequence[Entry], earlier: Sequence[Entry]) -> str:
    """List the faults below the `verdict` on `earlier` entries, without repeating its example."""
    shown, (first, *others) = faults_of(earlier)[0].finding.example, faults_of(entries)
    rest = [_briefly(*pair) for pair in enumerate(others, 2)]

    def listed(example: str) -> str:
        in_full = [
            _opening(1, first),
            *_quoted(first.finding),
            example,
            _wrapped(first.finding.hint),
        ]
        costliest = "\n".join(filter(None, in_full)).rstrip()
        return "\n\n".join(filter(None, [heading(entries), costliest, "\n".join(rest)]))

    if first.finding.example == shown:
        return listed("")
    with_example = listed(f"\n{_example(first.finding)}\n")
    fits = len(f"{verdict(earlier)}\n{with_example}".splitlines()) <= MOST_LINES
    return with_example if fits else listed(_wrapped(_outcome(first.finding), 2))


def _briefly(number: int, fault: Fault) -> str:
    finding = fault.finding
    # A hint says what we saw, and then asks a question.
    detail = re.split(r"(?<=\.) (?=[A-Z])", finding.hint)[0] or _outcome(finding)
    detail = f"Once the others are fixed: {detail}" if finding.hidden else detail
    return "\n".join(filter(None, (_opening(number, fault), _wrapped(detail, 2))))


def _opening(number: int, fault: Fault) -> str:
    what = where(fault.finding).partition("\n")[0] or f'It fails "{fault.entry.title}"'
    price = f"-{fault.price:g}" if fault.price else ""
    return f"{f'{number}. {what}':<{WIDTH - len(price) - 1}} {price}".rstrip()


def _quoted(finding: Finding) -> list[str]:
    """Quote the first line, and name and quote any other."""
    return [INDENT + line for line in where(finding).splitlines()[1:]]


def _example(finding: Finding) -> str:
    lines = finding.printed.rstrip().splitlines()
    printed = ["...", *lines[-MOST_PRINTED:]] if len(lines) > MOST_PRINTED else lines
    blocks = [HIDDEN * finding.hidden, finding.example, what_was_printed("\n".join(printed))]
    return textwrap.indent("\n".join(filter(None, blocks)), INDENT)


def _outcome(finding: Finding) -> str:
    """An example ends with what went wrong on it, and perhaps with indented lines of code."""
    lines = finding.example.rpartition("\n\n")[2].splitlines()
    return " ".join(line for line in lines if not line.startswith(" "))


def _wrapped(text: str, most_lines: int | None = None) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=INDENT,
        subsequent_indent=INDENT,
        break_on_hyphens=False,
        max_lines=most_lines,
        placeholder=" ...",
    )
