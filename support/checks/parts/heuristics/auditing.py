"""Gets a heuristic's estimates for states of known distance, audits them, and scores them.

Strength is taken on the public states, so it is the same for every seed and in the local check.
The unseen states confirm that it does not come from knowing the public answers.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from support.audit import TOLERANCE
from support.checks import Mistake, Outcome, Probe, Verdict
from support.checks.parts.heuristics.task import ESTIMATE
from support.checks.student import StudentCode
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
TRIVIAL = Mistake(
    "trivial-heuristic",
    "Your heuristic says too little to earn points, as a constant does.",
    question="Which rule could you relax?",
)
WEAK = Mistake(
    "weak-heuristic",
    "Your heuristic is admissible, and a stronger one would earn more.",
    question="Which necessary moves does it not count yet?",
)
FITTED = Mistake(
    "fitted-to-public-states",
    "Your heuristic is much weaker on unseen states than on the public ones.",
)
MISTAKES = (AT_A_GOAL, OVERESTIMATES, STALE_TABLE, TRIVIAL, WEAK, FITTED)


class KnownState(NamedTuple):
    state: str  # all that the worker is told
    distance: int
    measure: Literal["public", "unseen", None] = None  # the figure for strength that it counts in


Estimates = list[tuple[KnownState, float]]


class Tier(NamedTuple):
    strength: float  # the least that reaches it
    credit: float
    example: str


class Scale(NamedTuple):
    tiers: Sequence[Tier]  # from the lowest up
    margin: float  # more than an honest heuristic loses from the public states to the unseen


class Heuristic(NamedTuple):
    """One of the functions that students write."""

    name: str
    scale: Scale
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
    inputs = [_given(heuristic, batch, limits.import_seconds) for batch in batches]
    scale = limits.import_seconds / limits.case_seconds + call_share * len(batches[0])
    estimates: Estimates = []
    for batch, outcome in zip(batches, student.run(ESTIMATE, inputs, scale=scale), strict=False):
        if outcome.trouble:
            budget = (
                f"Building tables may take {limits.import_seconds:g} s. A call on a state like "
                f"this may take {1000 * call_share * limits.case_seconds:g} ms on average."
            )
            return _stopped(heuristic, batch, outcome, budget)
        if len(outcome.seen["estimates"]) != len(batch):
            return Verdict.troubled(Trouble("garbled", "it was not one estimate for each state"))
        estimates += zip(batch, outcome.seen["estimates"], strict=True)
    return estimates


def _given(heuristic: Heuristic, cases: Sequence[KnownState], table_seconds: float) -> object:
    states = [case.state for case in cases]
    return {"name": heuristic.name, "states": states, "table_seconds": table_seconds}


def _stopped(
    heuristic: Heuristic, batch: Sequence[KnownState], outcome: Outcome, budget: str
) -> Verdict:
    answered, trouble = outcome.seen["estimates"], outcome.trouble
    assert trouble
    if answered is None or len(answered) >= len(batch) or trouble.kind in NOT_RUNNABLE:
        return replace(Verdict.troubled(trouble), probes=_probes(heuristic, batch[0], batch))
    case = batch[len(answered)]
    shown = f"{heuristic.name} gave no estimate here:\n\n{heuristic.show(case.state)}"
    verdict = replace(Verdict.troubled(trouble, shown), printed=outcome.printed)
    if trouble.kind in HANGS:
        return replace(verdict, text=f"{verdict.text}\n\n{paragraph(budget)}", repairable=False)
    return replace(verdict, probes=_probes(heuristic, case, batch), repairable=True)


def judge(
    student: StudentCode, heuristic: Heuristic, estimates: Estimates
) -> tuple[Verdict, Verdict]:
    """Show the smallest state whose estimate is too high. If there is none, score the strength."""
    too_high = [(case, value) for case, value in estimates if _too_high(case, value)]
    if not too_high:
        return judge_strength(heuristic, estimates)
    case, value = min(too_high, key=lambda pair: (heuristic.size(pair[0]), pair[0].state))
    summary = (
        f"Your estimate is too high on {len(too_high):,} of the {len(estimates):,} states that we "
        "tried. This is the smallest of them."
    )
    student.close()  # where there is no fork, the worker still holds the earlier calls' tables
    alone = ask(student, heuristic, [case], call_share=1)
    if not isinstance(alone, Verdict) and not _too_high(*alone[0]):
        mistake = STALE_TABLE
        summary += f" When this state is the first call, it returns {alone[0][1]:.12g}."
    else:
        mistake = replace(OVERESTIMATES, question=heuristic.hint) if case.distance else AT_A_GOAL
    text = (
        f"{heuristic.show(case.state)}\n\n"
        f"  your estimate  {value:.12g}\n"
        f"  fewest moves   {case.distance}\n\n"
        f"{paragraph(summary)}"
    )
    # No slip is sought, since any edit that weakens a heuristic would make it admissible.
    probes = _probes(heuristic, case, [case for case, _ in estimates])
    cause = heuristic.name, mistake.id
    verdict = replace(Verdict.of(mistake, text), probes=probes, cause=cause, repairable=False)
    return verdict, verdict


def _probes(
    heuristic: Heuristic, case: KnownState, every: Sequence[KnownState]
) -> tuple[Probe, ...]:
    """An edit must be admissible where the code was not, and on a sample, without being trivial."""

    def probe(cases: Sequence[KnownState], least: float) -> Probe:
        def passes(outcomes: list[Outcome]) -> bool:
            values = outcomes[0].seen["estimates"]
            sound = len(values) == len(cases) and not any(map(_too_high, cases, values))
            return sound and sum(values) >= least * sum(case.distance for case in cases)

        return Probe(ESTIMATE, [_given(heuristic, cases, 1)], passes, STEPS * len(cases))

    return probe([case], 0), probe(every[:: 1 + len(every) // SAMPLE], LEAST_STRENGTH)


def _too_high(case: KnownState, value: float) -> bool:
    return value > case.distance + TOLERANCE


def strength(estimates: Estimates, measure: str) -> float | None:
    """Return the estimates' sum as a percentage of the distances', if any state is so measured."""
    measured = [(value, case.distance) for case, value in estimates if case.measure == measure]
    if not measured:
        return None
    values, distances = zip(*measured, strict=True)
    return round(100 * math.fsum(values) / math.fsum(distances), 1)


def judge_strength(heuristic: Heuristic, estimates: Estimates) -> tuple[Verdict, Verdict]:
    """Return the verdicts on being admissible without being trivial, and on strength."""
    name, scale = heuristic.name, heuristic.scale
    figure, unseen = strength(estimates, "public") or 0, strength(estimates, "unseen")
    note = ""
    if unseen is not None and unseen < figure - scale.margin:
        note = (
            f" That is on the unseen states. We use it because it is far below your {figure}% on "
            "the public states."
        )
        figure = unseen
    credit = max((tier.credit for tier in scale.tiers if figure >= tier.strength), default=0)
    summary = f"{name} never overestimated, and reaches {figure:.1f}% of the true distances.{note}"
    text = f"{_table(scale, figure)}\n\n{paragraph(summary)}"
    mistake = None if credit == 1 else FITTED if note else WEAK if credit else TRIVIAL
    verdict = Verdict.of(mistake, text, credit)
    verdict = replace(verdict, data={"strength": figure}, repairable=False)
    return Verdict() if credit else verdict, verdict


def _table(scale: Scale, figure: float) -> str:
    rows = [
        (tier.strength, f"  {tier.strength:7.1f}%  {tier.credit:5.0%}  {tier.example}")
        for tier in scale.tiers
    ]
    rows.append((figure, f"  {figure:7.1f}%         <- yours"))
    rows.sort(key=lambda row: row[0])
    return "\n".join(["  strength  earns  reached by", *(line for _, line in reversed(rows))])
