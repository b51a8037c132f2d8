"""One object for each fault, and all that running a part found out. Neither holds points."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from support.checks.trouble import Place
from support.checks.verdict import Verdict


@dataclass(frozen=True)
class Finding:
    """One fault in the program. Checks are given by their positions in the part."""

    diagnosis: str | None
    checks: Sequence[int]  # those that it costs
    example: str  # the smallest failing case, and what went wrong on it
    hint: str = ""
    test: str = ""  # for the student to paste
    printed: str = ""  # by their code, on that case
    places: Sequence[Place] = ()  # the likeliest first
    found_by: Literal["rules", "repair"] = "rules"
    mends: Sequence[int] = ()  # the checks that pass once it is repaired
    adds_line: bool = False  # whether the repair adds a line after the place

    @property
    def id(self) -> str:
        return self.diagnosis or ("slip" if self.found_by == "repair" else "")

    @classmethod
    def of(cls, verdict: Verdict, checks: Sequence[int]) -> Finding:
        hint = verdict.mistake.hint if verdict.mistake else ""
        return cls(verdict.diagnosis, checks, verdict.text, hint, verdict.test, verdict.printed)


@dataclass(frozen=True)
class Judgement:
    """All that running the student's code gave in one round."""

    verdicts: Sequence[Verdict | None]
    findings: Sequence[Finding] = ()
    warnings: Sequence[str] = field(default=())

    @classmethod
    def of(cls, verdicts: Sequence[Verdict | None]) -> Judgement:
        """Gather the failures by their causes, and explain each cause at its first check."""
        verdicts, by_cause = list(verdicts), dict[Hashable, list[int]]()
        for check, verdict in enumerate(verdicts):
            if verdict and verdict.failed:
                by_cause.setdefault(verdict.cause, []).append(check)
        findings = []
        for checks in by_cause.values():
            first = verdicts[checks[0]]
            assert first
            first = verdicts[checks[0]] = first.explain() if first.explain else first
            findings.append(Finding.of(first, checks))
        return cls(verdicts, findings)

    def to_json(self) -> dict[str, Any]:
        """Return all that a result is made from."""
        verdicts = [
            v and {"credit": v.credit, "text": v.text, "data": v.data} for v in self.verdicts
        ]
        findings = [asdict(finding) for finding in self.findings]
        return {"verdicts": verdicts, "findings": findings, "warnings": self.warnings}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Judgement:
        verdicts = [each and Verdict(**each) for each in stored["verdicts"]]
        findings = [
            replace(Finding(**each), places=[Place(*place) for place in each["places"]])
            for each in stored["findings"]
        ]
        return cls(verdicts, findings, stored["warnings"])
