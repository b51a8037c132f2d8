"""Turns a part's verdicts into scored entries."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from support.checks.part import Check
from support.checks.points import share_out, total
from support.checks.verdict import Slip, Verdict

__all__ = ["SAME_CAUSE", "Entry", "SlipPolicy", "entries", "total"]

SAME_CAUSE = "Same cause as"
MAX_OUTPUT = 20_000


@dataclass(frozen=True)
class SlipPolicy:
    keep: float = 0.5  # the least share of a check's points, if one small edit mends it
    show_line: bool = True

    @property
    def wanted(self) -> bool:
        return self.show_line or self.keep > 0


@dataclass(frozen=True)
class Entry:
    """One check's line in the result."""

    part: str
    title: str
    max_score: float
    verdict: Verdict
    visibility: str = "visible"
    check: str = ""  # its id

    @property
    def name(self) -> str:
        return f"{self.part}: {self.title}"

    @property
    def score(self) -> float:
        if self.passed:
            return self.max_score
        # Rounding must not turn a fault into full marks.
        return max(0.0, round(min(self.max_score * self.verdict.credit, self.max_score - 0.01), 2))

    @property
    def passed(self) -> bool:
        return self.verdict.credit >= 1

    @property
    def output(self) -> str:
        return self.verdict.text[:MAX_OUTPUT]

    @property
    def extra_data(self) -> dict[str, Any]:
        diagnosis = {"diagnosis": self.verdict.diagnosis} if self.verdict.diagnosis else {}
        return {"check": self.check} | self.verdict.data | diagnosis


def entries(
    name: str,
    checks: Sequence[Check],
    points: float,
    verdicts: Sequence[Verdict | None],
    weights: Mapping[str, float] | None = None,
    slips: SlipPolicy | None = None,
) -> list[Entry]:
    """Share out the points, and give each mistake its full explanation only once."""
    applying = [(c, verdict) for c, verdict in zip(checks, verdicts, strict=True) if verdict]
    shares = share_out(points, [(weights or {}).get(c.id, c.weight) for c, _ in applying])
    made = [
        Entry(name, check.title, share, verdict, check=check.id)
        for (check, verdict), share in zip(applying, shares, strict=True)
    ]
    return _with_slips(_explained_once(made), slips or SlipPolicy())


def _explained_once(made: list[Entry]) -> list[Entry]:
    told, explained = [], dict[str, str]()  # each text -> the title under which it stands
    for entry in made:
        verdict = entry.verdict
        if not entry.passed and verdict.text in explained:
            text = f'{SAME_CAUSE} "{explained[verdict.text]}".'
            verdict = replace(verdict, text=text, diagnosis=None, printed="")
        elif not entry.passed:
            if explained and verdict.diagnosis:
                data = verdict.data | {"further_diagnosis": verdict.diagnosis}
                verdict = replace(verdict, diagnosis=None, data=data)
            explained[verdict.text] = entry.title
        told.append(replace(entry, verdict=verdict))
    return told


def _with_slips(made: list[Entry], policy: SlipPolicy) -> list[Entry]:
    """Credit each check that an edit mends, and name each slip at the first of its checks."""
    credited, named = [], set[Slip]()
    slips = [entry.verdict.slip for entry in made if entry.verdict.slip]
    first_failure = next((entry for entry in made if not entry.passed), None)
    for entry in made:
        verdict = entry.verdict
        if entry is first_failure and slips and policy.show_line:
            verdict = replace(verdict, data=verdict.data | _location(slips[0]))
        if slip := verdict.slip:
            verdict = replace(verdict, credit=max(verdict.credit, _kept(entry, policy)))
            if not policy.show_line:
                verdict = replace(verdict, slip=None)
            elif slip not in named:
                named.add(slip)
                mended = [each.title for each in made if each.verdict.slip == slip]
                text = f"{_where(slip, mended)}\n\n{verdict.text}"
                verdict = replace(verdict, text=text, data=verdict.data | _location(slip))
        credited.append(replace(entry, verdict=verdict))
    return credited


def _kept(entry: Entry, policy: SlipPolicy) -> float:
    """Return the credit for a slip, raised to whole hundredths so that rounding takes none."""
    hundredths = math.ceil(round(100 * entry.max_score * policy.keep, 6))
    return min(hundredths / 100 / (entry.max_score or 1), 0.999)


def _location(slip: Slip) -> dict[str, Any]:
    return {"location": {"file": slip.places[0].file, "line": slip.places[0].line}}


def _where(slip: Slip, mended: list[str]) -> str:
    first, *others = slip.places
    more = len(mended) - 1
    effect = f"this check and {more} more pass" if more else "this check passes"
    change = "one line added near" if slip.adds_line else "one change to"
    lines = [
        f"With {change} line {first.line} of {first.file}, "
        + ("every check passes:" if slip.whole else f"{effect}:"),
        f"  {first.line} | {first.source}",
    ]
    for place in others:
        lines += [f"A change to line {place.line} of {place.file} would do it too:"]
        lines += [f"  {place.line} | {place.source}"]
    return "\n".join(lines)
