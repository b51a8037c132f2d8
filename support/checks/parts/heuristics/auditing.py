"""Gets a heuristic's estimates for states of known distance, and finds those that are too high."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from support.audit import TOLERANCE
from support.checks import Mistake, Probe, Task, Verdict
from support.checks.student import Outcome, StudentCode
from support.checks.text import paragraph
from support.checks.trouble import HANGS, NOT_RUNNABLE, Trouble

STEPS = 5_000  # that edited code may take on one state
SAMPLE, LEAST_STRENGTH = 30, 0.3  # states, and the share of their distances that an edit must reach
BATCH = 65_000  # states, so that a reply fits however many digits its numbers have

AT_A_GOAL = Mistake(
    "goal-overestimated",
    "Your heuristic is above 0 at a goal, so it is not admissible and earns nothing.",
    question="What should it return for a goal?",
)
OVERESTIMATES = Mistake(
    "not-admissible", "Your heuristic overestimates, so it is not admissible and earns nothing."
)
STALE_TABLE = Mistake(
    "stale-table",
    "Your heuristic overestimates, and its answer depends on earlier calls or on chance.",
    question="Do you reuse a table from another maze or goal?",
)
MISTAKES = (AT_A_GOAL, OVERESTIMATES, STALE_TABLE)


class KnownState(NamedTuple):
    state: str  # all that the worker is told
    distance: int
    measure: Literal["public", "unseen", None] = None  # the figure for strength that it counts in


Estimates = list[tuple[KnownState, float]]


@dataclass(frozen=True)
class Heuristic:
    """One of the functions that students write."""

    name: str
    task: Task
    show: Callable[[str], str]  # a state, and the call that asks about it
    size: Callable[[KnownState], tuple[int, ...]]  # the least is the easiest to check by hand
    hint: str  # for an overestimate


def ask(
    student: StudentCode, heuristic: Heuristic, cases: Sequence[KnownState], call_share: float
) -> Estimates | Verdict:
    """Return each case with its estimate, or the verdict if one gets none.

    A call may take `call_share` of case_seconds on average, besides the time for tables.
    """
    limits = student.limits
    batches = [cases[first : first + BATCH] for first in range(0, len(cases), BATCH)]
    inputs = [
        {"states": [case.state for case in batch], "table_seconds": limits.import_seconds}
        for batch in batches
    ]
    scale = limits.import_seconds / limits.case_seconds + call_share * len(batches[0])
    outcomes = student.run(heuristic.task, inputs, scale=scale)
    estimates: Estimates = []
    for batch, outcome in zip(batches, outcomes, strict=False):
        if outcome.trouble:
            budget = (
                f"Building tables may take {limits.import_seconds:g} s. A call on a state like "
                f"this may take {1000 * call_share * limits.case_seconds:g} ms on average."
            )
            return _stopped(heuristic, batch, outcome, outcome.trouble, budget)
        if len(outcome.seen["estimates"]) != len(batch):
            return Verdict.troubled(Trouble("garbled", "it was not one estimate for each state"))
        estimates += zip(batch, outcome.seen["estimates"], strict=True)
    return estimates


def _stopped(
    heuristic: Heuristic,
    batch: Sequence[KnownState],
    outcome: Outcome,
    trouble: Trouble,
    budget: str,
) -> Verdict:
    answered = outcome.seen["estimates"]
    if answered is None or len(answered) >= len(batch) or trouble.kind in NOT_RUNNABLE:
        return replace(Verdict.troubled(trouble), probes=_probes(heuristic, batch[:1], batch))
    shown = heuristic.show(batch[len(answered)].state)
    verdict = Verdict.troubled(trouble, f"{heuristic.name} gave no estimate here:\n\n{shown}")
    text = f"{verdict.text}\n\n{paragraph(budget)}" if trouble.kind in HANGS else verdict.text
    probes = () if trouble.kind in HANGS else _probes(heuristic, [batch[len(answered)]], batch)
    return replace(
        verdict, text=text, printed=outcome.printed, probes=probes, repairable=bool(probes)
    )


def overestimate(
    student: StudentCode, heuristic: Heuristic, estimates: Estimates
) -> Verdict | None:
    """Show the smallest state whose estimate is too high, if there is one."""
    too_high = [(case, value) for case, value in estimates if _too_high(case, value)]
    if not too_high:
        return None
    case, value = min(too_high, key=lambda pair: (heuristic.size(pair[0]), pair[0].state))
    alone = _estimate_alone(student, heuristic, case)
    summary = (
        f"Your estimate is too high on {len(too_high):,} of the {len(estimates):,} states that we "
        "tried. This is the smallest of them."
    )
    if alone is not None and not _too_high(case, alone):
        mistake = STALE_TABLE
        summary += f" When this state is the first call, it returns {alone:.12g}."
    else:
        mistake = replace(OVERESTIMATES, question=heuristic.hint) if case.distance else AT_A_GOAL
    text = (
        f"{heuristic.show(case.state)}\n\n"
        f"  your estimate  {value:.12g}\n"
        f"  fewest moves   {case.distance}\n\n"
        f"{paragraph(summary)}"
    )
    # No slip is sought, since any edit that weakens a heuristic would make it admissible.
    probes = _probes(heuristic, [case], [case for case, _ in estimates])
    cause = heuristic.name, mistake.id
    return replace(Verdict.of(mistake, text), probes=probes, cause=cause, repairable=False)


def _probes(
    heuristic: Heuristic, failing: Sequence[KnownState], every: Sequence[KnownState]
) -> tuple[Probe, ...]:
    """An edit must be admissible where the code was not, and on a sample, without being trivial."""

    def probe(cases: Sequence[KnownState], least: float) -> Probe:
        def passes(outcomes: list[Outcome]) -> bool:
            values = outcomes[0].seen["estimates"]
            sound = len(values) == len(cases) and not any(map(_too_high, cases, values))
            return sound and sum(values) >= least * sum(case.distance for case in cases)

        given = {"states": [case.state for case in cases], "table_seconds": 1}
        return Probe(heuristic.task, [given], passes, STEPS * len(cases))

    return probe(failing, 0), probe(every[:: 1 + len(every) // SAMPLE], LEAST_STRENGTH)


def _too_high(case: KnownState, value: float) -> bool:
    return value > case.distance + TOLERANCE


def _estimate_alone(student: StudentCode, heuristic: Heuristic, case: KnownState) -> float | None:
    student.close()  # where there is no fork, the worker still holds the earlier calls' tables
    estimates = ask(student, heuristic, [case], call_share=1)
    return None if isinstance(estimates, Verdict) else estimates[0][1]
