"""One object for each fault, and all that running a part found out. Neither holds points."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from support.checks.trouble import Place
from support.checks.verdict import Verdict

Verdicts = Sequence[Verdict | None]  # one for each check, or None if it does not apply


class Cost(NamedTuple):
    check: int  # by its position in the part
    share: float  # of that check's points, which this fault alone costs
    forgivable: bool = False  # whether it is a slip's, of which the student keeps some


@runtime_checkable
class Watchable(Protocol):
    """A verdict's example that `lab.py watch` can play."""

    def saved(self) -> str: ...


class Replay(NamedTuple):
    """What `lab.py watch` and `lab.py debug` need in order to run a failing case again."""

    task: str = ""  # empty if there is no one case to run
    inputs: Sequence[Any] = ()  # of the task: any earlier calls, and then the failing one
    example: str = ""  # as a Watchable saved itself

    @classmethod
    def of(cls, verdict: Verdict) -> Replay:
        example = verdict.example.saved() if isinstance(verdict.example, Watchable) else ""
        if not verdict.probes:
            return cls(example=example)
        return cls(verdict.probes[0].task.name, list(verdict.probes[0].inputs), example)


@dataclass(frozen=True)
class Finding:
    """One fault in the program."""

    id: str  # a diagnosis, "slip", or "unknown"
    costs: Sequence[Cost]
    example: str  # the smallest failing case, and what went wrong on it
    diagnosis: str | None = None
    hint: str = ""
    test: str = ""  # for the student to paste
    printed: str = ""  # by their code, on that case
    places: Sequence[Place] = ()  # the likeliest first
    found_by: Literal["rules", "trace", "repair"] = "rules"
    hidden: bool = False  # whether the example shows only once other faults are mended
    repair: str = ""  # the lines before and after it, for the staff alone
    replay: Replay = field(default_factory=Replay, compare=False)

    @property
    def checks(self) -> list[int]:
        return [cost.check for cost in self.costs]

    @classmethod
    def of(cls, verdict: Verdict, costs: Sequence[Cost]) -> Finding:
        """Describe the fault behind a verdict that has been explained."""
        return cls(
            verdict.diagnosis or "unknown",
            costs,
            verdict.text,
            verdict.diagnosis,
            verdict.mistake.hint if verdict.mistake else "",
            verdict.test,
            verdict.printed,
            replay=Replay.of(verdict),
        )


class Cause(NamedTuple):
    """A reason for failing, with its first verdict and the checks that fail for it."""

    verdict: Verdict
    costs: list[Cost]


def causes(verdicts: Verdicts) -> dict[Hashable, Cause]:
    """Gather the failures by their causes. Those of one check share its loss evenly."""
    found: dict[Hashable, Cause] = {}
    for check, verdict in enumerate(verdicts):
        if verdict and verdict.failed:
            share = (1 - verdict.credit) / (1 + len(verdict.also))
            for each in (verdict, *verdict.also):
                found.setdefault(each.cause, Cause(each, [])).costs.append(Cost(check, share))
    return found


def explained(verdict: Verdict) -> Verdict:
    return replace(verdict.explain(), explain=None) if verdict.explain else verdict


@dataclass(frozen=True)
class Judgement:
    """All that running the student's code gave in one round."""

    verdicts: Verdicts
    findings: Sequence[Finding] = ()
    warnings: Sequence[str] = ()
    #: Each check's credit once the slips are mended, if there are any.
    repaired: Sequence[float] = ()

    @classmethod
    def of(cls, verdicts: Verdicts) -> Judgement:
        """Make a finding of each cause, and explain it."""
        told = {key: explained(cause.verdict) for key, cause in causes(verdicts).items()}
        findings = [Finding.of(told[key], cause.costs) for key, cause in causes(verdicts).items()]
        seen = Counter[Hashable]()

        def first_in_full(verdict: Verdict) -> Verdict:
            seen[verdict.cause] += 1
            whole = told[verdict.cause] if seen[verdict.cause] == 1 else verdict
            also = tuple(map(first_in_full, verdict.also))
            # The finding has the text. What is left here is a check's own brief word, if any.
            text = verdict.text if verdict.explain else ""
            return replace(whole, credit=verdict.credit, text=text, also=also)

        return cls([first_in_full(v) if v and v.failed else v for v in verdicts], findings)

    def to_json(self, with_replays: bool = False) -> dict[str, Any]:
        """Return all that a result is made from. The replays can be large."""
        verdicts = [
            v and {"credit": v.credit, "text": v.text, "data": v.data} for v in self.verdicts
        ]
        findings = [
            asdict(f if with_replays else replace(f, replay=Replay())) for f in self.findings
        ]
        return vars(self) | {"verdicts": verdicts, "findings": findings}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Judgement:
        verdicts = [each and Verdict(**each) for each in stored["verdicts"]]
        findings = [
            replace(
                Finding(**each),
                costs=[Cost(*cost) for cost in each["costs"]],
                places=[Place(*place) for place in each["places"]],
                replay=Replay(*each["replay"]),
            )
            for each in stored["findings"]
        ]
        return cls(verdicts, findings, stored["warnings"], stored["repaired"])
