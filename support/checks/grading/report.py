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
HIDDEN = "With your other faults fixed, this would happen:"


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
    #: On a part's first failing check: all of its findings with their prices, the costliest first.
    #: They keep their places even where students are not told those.
    priced: Sequence[tuple[Finding, float]] = ()
    show_lines: bool = True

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
    """Give each check its points, and explain each finding under one check that it costs."""
    most, scores, prices = marks(round, judgement, policy)
    findings = [f if policy.show_line else replace(f, places=()) for f in judgement.findings]
    failing = [check for check, v in enumerate(judgement.verdicts) if v and v.failed]
    homes = _homes(findings, failing)
    priced = sorted(zip(judgement.findings, prices, strict=True), key=lambda pair: -pair[1])
    shown = priced if policy.show_line else []
    made = []
    for position in most:
        check, verdict = round.part.checks[position], judgement.verdicts[position]
        assert verdict
        here = [finding for finding, home in zip(findings, homes, strict=True) if home == position]
        costing = [
            (finding, round.part.checks[home].title)
            for finding, home in zip(findings, homes, strict=True)
            if verdict.failed and position in (home, *finding.checks)
        ]
        blocks = [in_full(round, finding, with_prints) for finding in here]
        if not blocks:
            mended = bool(judgement.repaired) and judgement.repaired[position] >= 1
            blocks = [_pointer(verdict, costing, mended) if verdict.failed else verdict.text]
        is_first = failing[:1] == [position]
        made.append(
            Entry(
                round.name,
                check.id,
                check.title + round.suffix,
                scores[position],
                most[position],
                verdict,
                [finding for finding, _ in costing],
                "\n\n".join(blocks)[:MAX_OUTPUT],
                {"check": check.id} | verdict.data | _data(here, shown if is_first else None),
                round.visibility,
                priced if is_first else (),
                policy.show_line,
            )
        )
    return made


def _homes(findings: Sequence[Finding], failing: Sequence[int]) -> list[int]:
    """Choose the check under which each finding is explained, a free one if there is any."""
    homes: list[int] = []
    for finding in findings:
        own = [check for check in finding.checks if check in failing] or failing[:1]
        homes.append(next((check for check in own if check not in homes), own[0]))
    return homes


def _data(
    here: Sequence[Finding], priced: Sequence[tuple[Finding, float]] | None
) -> dict[str, Any]:
    """`priced` is given for a part's first failing check."""
    data: dict[str, Any] = {}
    if diagnosis := next(filter(None, (finding.diagnosis for finding in here)), None):
        data["further_diagnosis" if priced is None else "diagnosis"] = diagnosis
    if places := [p for each in (*here, *(f for f, _ in priced or ())) for p in each.places]:
        data["location"] = {"file": places[0].file, "line": places[0].line}
    if priced is not None:
        data["findings"] = [
            {"id": finding.id, "file": place.file, "line": place.line, "points": price}
            for finding, price in priced
            for place in finding.places
        ]
    return data


def _pointer(verdict: Verdict, costing: Sequence[tuple[Finding, str]], mended: bool) -> str:
    """Send the reader on. The cause is called the same only if its repair mends this check too."""
    titles = " and ".join(dict.fromkeys(f'"{title}"' for _, title in costing))
    if mended and len(costing) == 1:
        return f"Same cause as {titles}."
    first = titles and f"Begin with what is said under {titles}."
    return "\n".join(filter(None, (verdict.text, first)))


def in_full(round: Round, finding: Finding, with_prints: bool = False) -> str:
    blocks = [
        where(finding),
        HIDDEN if finding.hidden else "",
        finding.example,
        paragraph(finding.hint),
        finding.test and "To try it in a test:\n" + textwrap.indent(finding.test, "  "),
        f"Run it again: python lab.py check {round.name}" if finding.hint or finding.test else "",
        what_was_printed(finding.printed) if with_prints else "",
    ]
    return "\n\n".join(block for block in blocks if block)


def what_was_printed(printed: str) -> str:
    quoted = textwrap.indent(printed.rstrip(), "  | ", lambda line: True)
    return quoted and f"On this case your code printed:\n{quoted}"


def where(finding: Finding) -> str:
    """Name and quote the lines of a finding."""
    return "\n".join(
        f"{place.file}, line {place.line}: {place.role}\n  {place.line} | {place.source}"
        for place in finding.places
    )


def by_round(entries: Iterable[Entry]) -> list[list[Entry]]:
    return [list(group) for _, group in groupby(entries, lambda e: (e.part, e.visibility))]


def show_entries(entries: Iterable[Entry], fold: bool = True) -> str:
    """Give each check a line. With `fold`, a part that passes in silence gets just one."""
    lines: list[str] = []
    for of_part in by_round(entries):
        if (
            fold
            and len(of_part) > 1
            and all(entry.passed and not entry.output for entry in of_part)
        ):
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
