"""Judges IDA*, which meets new states in the order of A* but gets to each from the start.

Its memory is measured by counting the states that it keeps alive.
"""

from __future__ import annotations

import ast
import gc
from dataclasses import replace
from functools import wraps
from random import Random
from typing import TYPE_CHECKING, Any

from support.checks import Check, Context, Mistake, Task, Verdict
from support.checks.parts.searches import generated, mistakes, places
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.mistakes import ENDLESS, endless_runs, stopped_by
from support.checks.parts.searches.part import grade_search
from support.checks.parts.searches.replay import Deepening as Deepening  # for courses
from support.checks.parts.searches.replay import a_star
from support.checks.parts.searches.run import IDA_STAR as IDA_STAR
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.traced import Study, first
from support.checks.parts.variants.priorities import checks
from support.checks.text import paragraph
from support.checks.trouble import Place
from support.checks.worker import importing, watchdog
from support.problem import SearchProblem

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine


def _small(family: generated.Family) -> generated.Family:
    """Every iteration tries every path within its bound, so a graph has to have few paths."""

    @wraps(family)
    def small(rng: Random) -> Case:
        while len((case := family(rng)).edges) > 7:
            pass
        return case

    return small


CHECKS = checks(
    "ida_star",
    "the cheapest path",
    "deepens round by round",
    (generated.tree, _small(generated.acyclic), _small(generated.cyclic)),
)


def _in_whole_numbers(evidence: Evidence, rule: str) -> list[Run]:
    """Return the runs that break a rule although no cost is a fraction."""
    runs = (run for run in evidence.ordinary if rule in evidence.judged[run])
    return [run for run in runs if all(cost % 1 == 0 for cost in run.case.costs)]


def _jumps_bounds(evidence: Evidence) -> bool:
    """Say whether it works in iterations that are ordered by f, though not strictly enough."""
    deepens = any(run.repeats for run in evidence.on_trees)
    return deepens and not _in_whole_numbers(evidence, "order")


def _takes_a_goal_early(evidence: Evidence) -> bool:
    """Say whether it returns a dear path where only goals can be reached in two ways."""

    def has_junction(case: Case) -> bool:
        reached = [s for out in case.edges.values() for s in out if s not in case.goals]
        return case.start in reached or len(set(reached)) < len(reached)

    dear = _in_whole_numbers(evidence, "best")
    in_order = not _in_whole_numbers(evidence, "order")
    return in_order and not all(has_junction(run.case) for run in dear)


def _between_iterations(study: Study) -> list[TracedLine]:
    """Return the lines of the loop that starts the iterations, beginning with its head."""
    own = [line for line in study.trace(places.LINE).lines if not line.caller]
    loop = next((line.statement for line in own if line.is_a(ast.While)), None)
    return [line for line in own if loop and line.statement in ast.walk(loop)]


def _starts_iterations(study: Study) -> list[Place]:
    return first(_between_iterations(study), "each round is started here")


def _raises_the_bound(study: Study) -> list[Place]:
    sums = (ln for ln in _between_iterations(study) if ln.has(ast.Add, ast.Mult))
    raising = [ln for ln in sums if not ln.has(ast.Subscript, ast.List)]
    return first(reversed(raising), "this is worked out between two rounds")


MISTAKES = (
    *mistakes.RETURNING,
    Mistake(
        "keeps-a-frontier",
        "You jump between branches as A* does, which needs a frontier.",
        ("order",),
        question="How does IDA* get to another branch without a frontier?",
        price=0.5,
        proven_by=lambda e: e.steps_like(a_star) and not any(run.repeats for run in e.on_trees),
    ),
    Mistake(
        "ignores-heuristic",
        "Your bound limits only g, as if every h were 0.",
        ("order",),
        question="What do you compare with the bound?",
        price=0.35,
        proven_by=lambda e: e.ordered_by(lambda node: node.g),
    ),
    Mistake(
        "goal-beyond-bound",
        "You accept a goal as soon as you see one, even when its f is above the bound.",
        ("best",),
        question="Could a later round still find a cheaper path?",
        price=0.35,
        proven_by=_takes_a_goal_early,
        located_by=places.calls("is_goal_state"),
    ),
    Mistake(
        "prunes-visited",
        "Your search is right on trees, but not when there are two ways to a state.",
        ("best", "order"),
        question="Do you skip a state that an earlier branch visited? Could this branch reach it "
        "more cheaply?",
        price=0.35,
        proven_by=lambda e: (
            e.only_when(lambda case: not case.is_tree, "best", "order") and not endless_runs(e)
        ),
    ),
    Mistake(
        "bound-jumps",
        "When costs are fractions, a round of your search goes further than it should.",
        ("best", "order"),
        question="How do you choose the next bound?",
        price=0.2,
        proven_by=_jumps_bounds,
        located_by=_raises_the_bound,
    ),
    Mistake(
        "rounds-never-end",
        "When no goal can be reached, you keep starting new rounds.",
        ("answer",),
        lambda run: stopped_by(run, *ENDLESS) and not run.case.solvable,
        lambda e: any(run.case.is_tree and not run.case.solvable for run in endless_runs(e)),
        question="What does it mean if no state in a round was above the bound?",
        price=0.1,
        located_by=_starts_iterations,
    ),
    Mistake(
        "no-cycle-check",
        "Your search follows a cycle forever.",
        ("answer",),
        lambda run: stopped_by(run, *ENDLESS),
        lambda e: all(not run.case.is_tree for run in endless_runs(e)),
        question="You may not keep a visited set, but which states do you still have, to compare "
        "a successor with?",
        price=0.35,
        located_by=places.calls("get_successors"),
    ),
    *mistakes.NO_PATH,
    mistakes.LENGTH_IN_STEPS,
    Mistake(
        "counts-one-round",
        "Your states_expanded is right only when there is one round.",
        ("states_expanded",),
        question="Do you add up the expansions of all rounds?",
        price=0.05,
        proven_by=lambda e: all(
            isinstance(count := run.stats.get("states_expanded"), float)
            and 0 < count <= len(set(run.expansions)) < len(run.expansions)
            for run in e.breaking("states_expanded")
            if run.case.is_tree
        ),
    ),
)


MEMORY = Check(
    "ida_star keeps memory proportional to depth", 2, id="ida_star-memory", function="ida_star"
)
KEEPS_EVERY_STATE = Mistake(
    "keeps-every-state",
    "You keep many more states than one path and its successors, which are about 20 here.",
    question="Which of your containers grows with the number of states seen, and not with the "
    "depth?",
    price=0.35,
    follows_from=("keeps-a-frontier", "prunes-visited", "hands-over"),
)
PATH = [1, 3, 9, 27, 81, 243, 729]  # through the middle of a tree with three children a state
STATES = 1093
MOST_HELD = 100


class Held(int):
    """A state that counts how many of its kind exist. Each request makes new ones."""

    alive = 0

    def __init__(self, number: int) -> None:
        Held.alive += 1

    def __del__(self) -> None:
        Held.alive -= 1

    def __deepcopy__(self, memo: Any) -> Held:
        return self


class Tree(SearchProblem[Held]):
    def __init__(self, seen: dict[str, Any]) -> None:
        self._seen = seen

    def get_start_state(self) -> Held:
        return Held(PATH[0])

    def is_goal_state(self, state: Held) -> bool:
        return state == PATH[-1]

    def get_successors(self, state: Held) -> dict[Held, float]:
        if Held.alive > 2 * self._seen["held"]:
            gc.collect()  # garbage is not the student's to answer for
            self._seen["held"] = max(self._seen["held"], Held.alive)
        watchdog.progress()
        children = range(3 * state - 1, 3 * state + 2)
        return {Held(child): 1 for child in children if child <= STATES}


def hold(given: None, seen: dict[str, Any]) -> None:
    """Runs in the worker."""
    seen["held"] = 0
    result = importing.need("more_search", "ida_star")(Tree(seen))
    try:
        seen["path"] = [int(state) for state in result[0]][:100]
    except (TypeError, ValueError, LookupError):
        seen["path"] = []


HOLD = Task(hold, {"held": int, "path": [int]})


def grade(context: Context) -> list[Verdict]:
    """Grade the search, and then its memory. A fault of the first kind may explain the second."""
    verdicts, memory = grade_search(context, IDA_STAR, CHECKS, MISTAKES), _measured(context)
    faults = [fault for each in verdicts if each.failed for fault in (each, *each.also)]
    if memory.mistake:
        faults = [f for f in faults if f.mistake and f.mistake.id in memory.mistake.follows_from]
    return [*verdicts, replace(faults[0], also=()) if memory.failed and faults else memory]


def _measured(context: Context) -> Verdict:
    [outcome] = context.student(IDA_STAR.file).run(HOLD, [None])
    tree = f"On a tree of {STATES:,} states that is {len(PATH) - 1} moves deep,"
    if outcome.trouble:
        return Verdict.troubled(outcome.trouble)
    if outcome.seen["held"] > MOST_HELD:
        text = f"{tree} you kept at least {outcome.seen['held']:,} states at once."
        return Verdict.of(KEEPS_EVERY_STATE, paragraph(text))
    # A path in the wrong form has its own check.
    if not set(PATH[1:-1]) <= set(outcome.seen["path"]):
        text = f"{tree} you did not return the path to the goal."
        return Verdict(0, paragraph(text), repairable=False)
    return Verdict()
