"""Words the findings, and lays them out. This comes last, and nothing reads what it writes."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from support.checks.findings import Finding, Judgement
from support.checks.grading.loop import Round
from support.checks.grading.marks import SlipPolicy, marks
from support.checks.points import total
from support.checks.text import WIDTH, paragraph
from support.checks.verdict import Verdict

MAX_OUTPUT = 20_000


@dataclass(frozen=True)
class Entry:
    """One check's line in the result."""

    part: str
    check: str  # its id
    title: str
    score: float
    max_score: float
    verdict: Verdict
    findings: Sequence[Finding] = ()  # those that cost it
    output: str = ""
    extra_data: dict[str, Any] = field(default_factory=dict)
    visibility: str = "visible"

    @property
    def name(self) -> str:
        return f"{self.part}: {self.title}"

    @property
    def passed(self) -> bool:
        return not self.verdict.failed

    @property
    def diagnosis(self) -> str | None:
        """The mistake that is explained under this check, if it has a name."""
        return self.extra_data.get("diagnosis") or self.extra_data.get("further_diagnosis")


def entries(
    round: Round, judgement: Judgement, policy: SlipPolicy, with_prints: bool = False
) -> list[Entry]:
    """Give each check its points, and explain each finding under the first check that it costs."""
    findings = [f if policy.show_line else replace(f, places=()) for f in judgement.findings]
    made = []
    for position, (score, most) in marks(round, judgement, policy).items():
        check, verdict = round.part.checks[position], judgement.verdicts[position]
        assert verdict
        own = [finding for finding in findings if position in finding.checks]
        texts = [
            in_full(round, judgement, finding, with_prints)
            if position == finding.checks[0]
            else f'Same cause as "{round.part.checks[finding.checks[0]].title}".'
            for finding in own
        ]
        output = "\n\n".join(texts or [verdict.text])[:MAX_OUTPUT]
        data = {"check": check.id} | verdict.data | _finding_data(position, findings)
        title = check.title + round.suffix
        made.append(
            Entry(
                round.name,
                check.id,
                title,
                score,
                most,
                verdict,
                own,
                output,
                data,
                round.visibility,
            )
        )
    return made


def _finding_data(position: int, findings: Sequence[Finding]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for finding in (finding for finding in findings if finding.checks[0] == position):
        is_first = finding is findings[0]
        if finding.diagnosis:
            data["diagnosis" if is_first else "further_diagnosis"] = finding.diagnosis
        places = finding.places or [p for each in findings if is_first for p in each.places]
        if places:
            data["location"] = {"file": places[0].file, "line": places[0].line}
    return data


def in_full(round: Round, judgement: Judgement, finding: Finding, with_prints: bool = False) -> str:
    printed = textwrap.indent(finding.printed.rstrip(), "  | ", lambda line: True)
    blocks = [
        where(judgement, finding),
        finding.example,
        paragraph(finding.hint),
        finding.test and "To try it in a test:\n" + textwrap.indent(finding.test, "  "),
        f"Run it again: python lab.py check {round.name}" if finding.hint or finding.test else "",
        f"On this case your code printed:\n{printed}" if with_prints and printed else "",
    ]
    return "\n\n".join(block for block in blocks if block)


def where(judgement: Judgement, finding: Finding) -> str:
    """Name and quote the lines of a finding."""
    if not finding.places:
        return ""
    first, *others = finding.places
    more = len(finding.mends) - 1
    effect = f"this check and {more} more pass" if more else "this check passes"
    if len(finding.mends) == sum(verdict.failed for verdict in judgement.verdicts if verdict):
        effect = "every check passes"
    change = "one line added near" if finding.adds_line else "one change to"
    lines = [f"With {change} line {first.line} of {first.file}, {effect}:"]
    lines.append(f"  {first.line} | {first.source}")
    for place in others:
        lines.append(f"A change to line {place.line} of {place.file} would do it too:")
        lines.append(f"  {place.line} | {place.source}")
    return "\n".join(lines)


def show_entries(entries: Iterable[Entry]) -> str:
    """Give each check a line, but a part with full marks and nothing to say just one."""
    lines: list[str] = []
    for _, group in groupby(entries, lambda entry: (entry.part, entry.visibility)):
        of_part = list(group)
        if len(of_part) > 1 and all(entry.passed and not entry.output for entry in of_part):
            points = total(entry.max_score for entry in of_part)
            of_part = [
                replace(
                    of_part[0], title=f"all {len(of_part)} checks", score=points, max_score=points
                )
            ]
        lines += map(_show_entry, of_part)
    return "\n".join(lines)


def _show_entry(entry: Entry) -> str:
    score = f"{entry.score:g} / {entry.max_score:g}" if entry.max_score else ""
    # "ok" would be taken for points, so a check that has none here is only a note.
    mark = "FAIL" if not entry.passed else "ok  " if entry.max_score else "note"
    heading = f"{mark} {entry.name.ljust(WIDTH - 6 - len(score))} {score}".rstrip()
    text = textwrap.indent(entry.output, " " * 5)
    return f"{heading}\n\n{text}\n" if "\n" in text else f"{heading}\n{text}".rstrip()


def show_total(entries: Sequence[Entry], label: str = "Total") -> str:
    score, most = total(e.score for e in entries), total(e.max_score for e in entries)
    return f"{label}: {score:g} / {most:g}"
