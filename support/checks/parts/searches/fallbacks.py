"""The mistakes that any search can make. A few rank before its own, and the rest after them."""

from __future__ import annotations

from collections.abc import Sequence

from support.checks import Mistake
from support.checks.findings import UNCLEAR_ORDER
from support.checks.parts.searches import places
from support.checks.parts.searches.case import sketch
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.mistakes import NO_PATH_IDS, WRONG_G
from support.checks.parts.searches.rules import STEP_RULES
from support.checks.parts.searches.run import Run
from support.problem import STATISTICS

EVERY_RULE = ("answer", "form", "best", "afresh", "bound", *STEP_RULES)
SPOIL_MOST_PATHS = (
    *("no-goal-test", "loses-a-state", "no-visited-set", "parents-form-a-circle"),
    *("path-is-visit-order", "path-of-non-states"),
)

UNFINISHED = Mistake(
    "unfinished",
    "This function does not search yet: nothing takes state after state and goes "
    "through the successors of each.",
    price=1,
)
HANDS_OVER = Mistake(
    "hands-over",
    "This function leaves its work to a different search algorithm. Your searches may share a "
    "loop, but each must choose the next state in its own way.",
    question="Which state should this one take first?",
    price=1,
    summary="The function is another search than the one asked for.",
)
OWN_BOUND = Mistake(
    "own-bound",
    "Your search gives up once a problem is large enough, in its costs, its depth or its states.",
    ("answer", "bound"),
    lambda run: (run.case.has_huge_costs or run.case.is_large) and ends_by_itself(run),
    lambda e: e.solved and all(run.finished for run in e.on_trees),
    question='Does your code hold a number of its own as a limit, or in place of float("inf")?',
    price=0.05,
    located_by=places.sets_a_bound,
)
UNCLEAR = Mistake(UNCLEAR_ORDER, summary="A typo leaves open which state goes next.", price=0.5)


def ends_by_itself(run: Run) -> bool:
    return not run.finished and (not run.trouble or run.trouble.kind in ("error", "empty-queue"))


def drops_states(run: Run) -> bool:
    """Say whether it ended as if nothing were left, with states that it had reached untried."""
    error = run.trouble.message if run.trouble else ""
    gave_up = not error or "empty" in error or "NoneType" in error
    return gave_up and not run.finished and not run.path and bool(run.left_waiting)


def has_no_statistics(evidence: Evidence) -> bool:
    returning = [run for run in evidence.judged if run.path]
    return bool(returning) and not any(run.stats for run in returning)


def stays_at_the_start(evidence: Evidence) -> bool:
    return all(len(set(run.asked)) <= 1 for run in evidence.ordinary)


def wrong_statistic(key: str) -> Mistake:
    return Mistake(
        f"wrong-{key.replace('_', '-')}",
        f"Your {key} is not what the assignment asks for.",
        (key,),
        question="What should it count, and when does your code update it?",
        price=0.05,
        located_by=places.works_out(key),
        follows_from=(
            "no-visited-set",
            "path-is-visit-order",
            "loses-a-state",
            "nothing-added",
            "goes-on-after-goal",
        ),
    )


FIRST = (
    Mistake(
        "no-statistics",
        "You return a path, but no statistics with it.",
        (*STATISTICS, "answer"),
        lambda run: not run.trouble and (not run.case.solvable or run.path) and not run.stats,
        has_no_statistics,
        question="What is the pair that every search returns?",
        price=0.15,
        located_by=places.returns,
    ),
    Mistake(
        "no-goal-test",
        "You never call is_goal_state, so your search stops at states that are not goals, or does "
        "not stop at goals.",
        ("answer", "form", "best", "stop"),
        lambda run: not run.peeked,
        lambda e: (
            "is_goal_state" not in e.code.words
            and not any(run.tested for run in e.judged)
            and any(not run.trouble for run in e.solvable)
        ),
        question="How can a search know that a state is a goal, whatever the problem is?",
        price=0.35,
        located_by=places.stands_in_for_the_goal_test,
    ),
    Mistake(
        "nothing-added",
        "You ask for the successors of the start, and never expand any of them: nothing is added "
        "to the frontier.",
        EVERY_RULE,
        proven_by=lambda e: (
            stays_at_the_start(e)
            and all(run.asked for run in e.ordinary)
            and any(map(drops_states, e.solvable))
        ),
        question="What should happen to a successor that you have not seen before?",
        price=0.5,
        located_by=places.adds_nothing,
        symptom=True,
    ),
)
LAST = (
    OWN_BOUND,
    Mistake(
        "loses-a-state",
        "Your search reaches a state and then never expands it, although its turn comes.",
        ("answer", "best", "order"),
        lambda run: not run.trouble or drops_states(run),
        lambda e: not stays_at_the_start(e) and any(map(drops_states, e.ordinary)),
        question="What becomes of that state? Is it replaced, turned away, or left when you stop?",
        price=0.35,
        cases=[sketch("equal-ways", "S A, S B, S C, A G")],
        located_by=places.loses,
        symptom=True,
    ),
    Mistake(
        "expands-duplicates",
        "You expand a state again, although you have found no better way to it.",
        ("repeat",),
        proven_by=lambda e: e.searches and not any(run.repeats for run in e.on_trees),
        question="When do you mark a state as seen, and when do you look?",
        price=0.15,
        located_by=places.repeats,
        follows_from=WRONG_G,
    ),
    Mistake(
        "no-path-wrong-value",
        "When there is no path, you do not return None together with the statistics.",
        ("answer", *STATISTICS),
        lambda run: (
            not (run.case.solvable or run.trouble)
            and run.finished
            and (run.path is not None or not run.stats)
        ),
        lambda e: e.searches,
        question="What does your function return after its loop ends?",
        price=0.1,
        located_by=places.returns,
        follows_from=NO_PATH_IDS,
    ),
    *map(wrong_statistic, STATISTICS),
)
STUCK_AT_START = Mistake(
    "stuck-at-start",
    "Your search never gets past the start.",
    EVERY_RULE,
    proven_by=stays_at_the_start,
    price=0.5,
    symptom=True,
)
NO_RIGHT_PATH = Mistake(
    "no-right-path",
    "Your search often fails to return a right path.",
    EVERY_RULE,
    proven_by=lambda e: len(e.solved) < len(e.solvable) / 2,
    price=0.5,
    follows_from=SPOIL_MOST_PATHS,
    symptom=True,
)
#: These say so little that an error, if there is one, makes the better diagnosis.
VAGUE = (STUCK_AT_START, NO_RIGHT_PATH)


def with_fallbacks(mistakes: Sequence[Mistake]) -> tuple[Mistake, ...]:
    """Rank a search's own mistakes among these."""
    return (UNFINISHED, HANDS_OVER, UNCLEAR, *FIRST, *mistakes, *LAST, *VAGUE)
