"""A Finding is one fault, and a Judgement is everything that one round found.

Neither holds points, nor any edit of the student's code: they are saved on students' machines.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Protocol, runtime_checkable

from support.checks.trouble import Place
from support.checks.verdict import Verdict

Verdicts = Sequence[Verdict | None]  # one for each check, or None if it does not apply

# The ids of findings that are not a mistake of the part's own.
TYPO, SLIP, UNKNOWN = "typo", "slip", "unknown"
UNCLEAR_ORDER = "unclear-order"  # a typo leaves open which state goes next


class Loss(NamedTuple):
    check: int  # by its position in the part
    share: float  # of that check, which the fault fails


@runtime_checkable
class Watchable(Protocol):
    """A verdict's example that `lab.py watch` can play."""

    def saved(self) -> str: ...


class Rerun(NamedTuple):
    """What `lab.py watch` and `lab.py debug` need in order to run a failing case again."""

    task: str = ""  # empty if there is no one case to run
    inputs: Sequence[Any] = ()  # of the task: any earlier calls, and then the failing one
    example: str = ""  # as a Watchable saved itself

    @classmethod
    def of(cls, verdict: Verdict) -> Rerun:
        example = verdict.example.saved() if isinstance(verdict.example, Watchable) else ""
        if not verdict.probes:
            return cls(example=example)
        return cls(verdict.probes[0].task.name, list(verdict.probes[0].inputs), example)


@dataclass(frozen=True)
class Finding:
    """One fault in the program."""

    id: str  # a mistake's id, which decides its price, or else one of the ids above
    losses: Sequence[Loss]
    example: str  # the smallest failing case, and what went wrong on it
    outcome: str = ""  # what went wrong on that case, in a sentence
    diagnosis: str | None = None
    hint: str = ""
    question: str = ""
    test: str = ""  # for the student to paste
    printed: str = ""  # by their code, on that case
    places: Sequence[Place] = ()  # the likeliest first
    slips: int = 0  # 1 if a small edit mends it; for typos, how many kinds there are
    unexplained: bool = False  # whether the code is a real attempt, and we found no cause
    hidden: bool = False  # whether the example shows only once other faults are mended
    rerun: Rerun = field(default_factory=Rerun, compare=False)

    @property
    def checks(self) -> list[int]:
        return [loss.check for loss in self.losses]

    @classmethod
    def of(cls, verdict: Verdict, losses: Sequence[Loss]) -> Finding:
        """Describe the fault behind a verdict, whose `explain` has been called already."""
        mistake = verdict.mistake
        return cls(
            mistake.id if mistake else verdict.diagnosis or UNKNOWN,
            losses,
            verdict.text,
            verdict.outcome,
            verdict.diagnosis,
            mistake.hint if mistake else "",
            mistake.question if mistake else "",
            verdict.test,
            verdict.printed,
            rerun=Rerun.of(verdict),
        )

    def to_json(self, with_rerun: bool) -> dict[str, Any]:
        stored = asdict(self if with_rerun else replace(self, rerun=Rerun()))
        stored["replay"] = stored.pop("rerun")  # its name in results that are stored already
        return stored

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Finding:
        fields = dict(stored)
        fields["rerun"] = Rerun(*fields.pop("replay"))
        fields["losses"] = [Loss(*loss) for loss in stored["losses"]]
        fields["places"] = [Place(*place) for place in stored["places"]]
        return cls(**fields)


class Cause(NamedTuple):
    """A reason for failing, with its first verdict and the checks that fail for it."""

    verdict: Verdict
    losses: list[Loss]


def causes(verdicts: Verdicts) -> dict[Hashable, Cause]:
    """Gather the failures by their causes."""
    found: dict[Hashable, Cause] = {}
    for check, verdict in enumerate(verdicts):
        if verdict and verdict.failed:
            for each in (verdict, *verdict.also):
                cause = found.setdefault(each.cause, Cause(each, []))
                cause.losses.append(Loss(check, 1 - each.credit))
    return found


def explained(verdict: Verdict) -> Verdict:
    return replace(verdict.explain(), explain=None) if verdict.explain else verdict


@dataclass(frozen=True)
class Judgement:
    """All that running the student's code gave in one round."""

    verdicts: Verdicts  # on the code as it is written
    findings: Sequence[Finding] = ()
    warnings: Sequence[str] = ()

    @classmethod
    def of(cls, verdicts: Verdicts) -> Judgement:
        """Make a finding of each cause, and explain it."""
        found = causes(verdicts)
        told = {key: explained(cause.verdict) for key, cause in found.items()}
        findings = [Finding.of(told[key], cause.losses) for key, cause in found.items()]

        def without_text(verdict: Verdict) -> Verdict:
            also = tuple(map(without_text, verdict.also))
            return replace(
                told[verdict.cause], credit=verdict.credit, data=verdict.data, text="", also=also
            )

        return cls([without_text(v) if v and v.failed else v for v in verdicts], findings)

    def without_lines(self) -> Judgement:
        return replace(self, findings=[replace(each, places=()) for each in self.findings])

    def to_json(self, with_reruns: bool = False) -> dict[str, Any]:
        """Return all that a result is made from. The reruns can be large."""
        kept = ("credit", "text", "data", "preface")
        verdicts = [v and {name: getattr(v, name) for name in kept} for v in self.verdicts]
        findings = [each.to_json(with_reruns) for each in self.findings]
        return {"verdicts": verdicts, "findings": findings, "warnings": self.warnings}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Judgement:
        verdicts = [each and Verdict(**each) for each in stored["verdicts"]]
        findings = [Finding.from_json(each) for each in stored["findings"]]
        return cls(verdicts, findings, stored["warnings"])
