"""The mistakes of a search that orders its frontier by cost, as A* does.

Each is proved on cases of its own, so that a second fault neither hides it nor passes for it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate, product
from typing import Any

from support.checks import Mistake
from support.checks.parts.searches import cost_places, mistakes, named, places
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import Evidence, Node, Priority
from support.checks.parts.searches.mistakes import ENDLESS, endless_runs, stopped_by
from support.checks.parts.searches.replay import DepthFirst, breadth_first
from support.checks.parts.searches.rules import CHOICE_RULES
from support.checks.parts.searches.run import Run

Formula = tuple[set[str], Priority]  # the mistakes that it is made of, and the priority


def formulas(weight: float) -> Iterator[Formula]:
    """Yield each way to get g wrong, with each way to get h wrong."""
    gs: dict[str, Priority] = {
        "": lambda node: node.g,
        "greedy": lambda node: 0,
        "ignores-costs": lambda node: len(node.edges),
        "last-edge-left-out": lambda node: sum(node.edges[:-1]),
        "only-last-edge": lambda node: sum(node.edges[-1:]),
        "heuristic-adds-up": lambda node: node.g + weight * sum(node.hs),
        "heuristic-adds-up ignores-costs": lambda node: len(node.edges) + weight * sum(node.hs),
    }
    hs: dict[str, Priority] = {
        "": lambda node: node.h,
        "ignores-heuristic": lambda node: 0,
        "parents-heuristic": lambda node: sum(node.hs[-1:]),
    }

    def added(g: Priority, h: Priority) -> Priority:
        return lambda node: g(node) + weight * h(node)

    for g, h in product(gs, hs):
        if not (g == "greedy" and (h == "ignores-heuristic" or not weight)):  # which fits any order
            yield {*g.split(), *h.split()}, added(gs[g], hs[h])
    if weight != 1:
        yield from (({"ignores-weight", *made_of}, key) for made_of, key in formulas(1))


@lru_cache(maxsize=4)
def fitting(evidence: Evidence, weight: float) -> list[Formula]:
    """Return the simplest formulas that explain every choice on the trees."""
    fit = [each for each in formulas(weight) if evidence.explained_by(each[1])]
    return [each for each in fit if not any(other < each[0] for other, _ in fit)]


def in_the_formula(weight: float, id: str, hint: str, price: float = 0.35, **more: Any) -> Mistake:
    """A wrong term of g + weight * h. It is named if every formula that fits has it."""

    def proven_by(evidence: Evidence) -> bool:
        fit = fitting(evidence, weight) if evidence.misorders else []
        return bool(fit) and all(id in made_of for made_of, _ in fit)

    return replace(
        Mistake(id, hint, CHOICE_RULES, proven_by=proven_by, price=price, **more),
        follows_from=("another-algorithm", "wrong-end-of-frontier"),
        independent=True,
        wrong_figures=id not in ("greedy", "ignores-heuristic"),
    )


def by_priority(id: str, hint: str, *priorities: Priority, **more: Any) -> Mistake:
    """A mistake that is proved if the order on trees follows one of `priorities`."""
    more = {"located_by": cost_places.estimates, "wrong_figures": True, **more}
    return Mistake(id, hint, CHOICE_RULES, proven_by=lambda e: e.ordered_by(*priorities), **more)


def rounded(way: Any, weight: float) -> list[Priority]:
    """The places where a student might round."""

    def as_it_goes(node: Node) -> float:
        *_, g = accumulate(node.edges, lambda g, cost: way(g + cost), initial=0.0)
        return g + weight * node.h

    return [
        lambda node: sum(map(way, node.edges)) + weight * node.h,
        lambda node: way(node.g) + weight * node.h,
        lambda node: way(node.g + weight * node.h),
        as_it_goes,
    ]


IGNORES_HEURISTIC = by_priority(
    "ignores-heuristic",
    "You expand states as if every h were 0.",
    lambda node: node.g,
    question="Where does your priority use the heuristic?",
    price=0.35,
    wrong_figures=False,
)
NO_PRIORITY = Mistake(
    "another-algorithm",
    "You expand states in breadth-first or depth-first order, whatever their costs and heuristic "
    "are.",
    ("order", "best"),
    question="How do you take the state with the lowest priority from the frontier?",
    price=0.5,
    proven_by=lambda e: e.misorders and any(map(e.steps_like, (breadth_first, DepthFirst))),
    located_by=places.takes,
    follows_from=("wrong-end-of-frontier",),
    independent=True,
)
HIGHEST_FIRST = Mistake(
    "wrong-end-of-frontier",
    "You take the waiting state whose priority is the highest number, and not the lowest.",
    ("order", "best"),
    proven_by=lambda e: e.ordered_by(lambda node: -e.priority(node)),
    question="At which end of your frontier is the lowest, and from which do you take?",
    price=0.5,
    located_by=places.takes,
)
DISTURBS_HEAP = Mistake(
    "heap-disturbed",
    "You take states in the wrong order, and your code changes the heap's list without heapq.",
    ("order", "best"),
    proven_by=lambda e: e.code.disturbs_heap and e.breaking("order"),
    question="A heap is not a sorted list. Which operations keep its least entry at the front?",
    price=0.35,
    located_by=cost_places.disturbs_the_heap,
)


def priorities(weight: float) -> tuple[Mistake, ...]:
    """The ways to get g + weight * h wrong."""
    term = partial(in_the_formula, weight)
    rounders = (int, round, math.ceil, *(partial(round, ndigits=n) for n in (1, 2)))
    return (
        Mistake(
            "orders-by-state",
            "You expand states in the order of their names, and not of their priorities.",
            CHOICE_RULES,
            proven_by=lambda e: e.misorders and all(a.name <= b.name for a, b in e.tree_choices),
            question="Is the priority the first item of each entry? In PriorityQueue.put(item, x), "
            "x is not a priority.",
            price=0.5,
            located_by=places.pushes,
        ),
        term(
            "greedy",
            "Your priority ignores g, the cost of the path so far, so this is a greedy search.",
            question="Where should your priority use g?",
            located_by=cost_places.leaves_out_g,
        ),
        term(
            "ignores-costs",
            "You expand states as if every move cost 1.",
            question="Where do you add the costs from get_successors to g?",
            located_by=cost_places.adds_up_g,
        ),
        term(
            IGNORES_HEURISTIC.id,
            IGNORES_HEURISTIC.hint,
            question=IGNORES_HEURISTIC.question,
            located_by=cost_places.gives_the_priority,
        ),
        term(
            "last-edge-left-out",
            "Your priority for a successor uses the g of its parent, so the cost of the last move "
            "is missing.",
            question="Which g do you use there?",
            located_by=cost_places.estimates,
        ),
        term(
            "parents-heuristic",
            "Your priority for a successor uses the heuristic of its parent.",
            question="Which state do you pass to problem.heuristic?",
            price=0.25,
            located_by=cost_places.chooses_what_to_estimate,
        ),
        term(
            "only-last-edge",
            "Your priority counts only the cost of the last move, and not of the whole path.",
            question="What did it cost to get to the parent?",
        ),
        term(
            "heuristic-adds-up",
            "You expand states as if the heuristic values of earlier states on the path were "
            "added into the priority, as they are when f is used in place of g.",
            question="Do you add the cost of a move to the parent's g, or to the parent's f?",
            located_by=cost_places.builds_on_f,
        ),
        Mistake(
            "scales-heuristic",
            f"You expand states in order of g + w * h, where w is not {weight:g}.",
            CHOICE_RULES,
            proven_by=lambda e: e.misorders and e.fits_some_weight,
            question="Do you multiply h by something, or add it twice?",
            price=0.25,
            located_by=cost_places.scales,
            wrong_figures=True,
        ),
        by_priority(
            "rounds-costs",
            "You expand states as if costs were rounded, but costs may be fractions.",
            *(key for way in rounders for key in rounded(way, weight)),
            question="Where does a number lose its fraction?",
            price=0.2,
            located_by=cost_places.rounds,
        ),
        HIGHEST_FIRST,
        NO_PRIORITY,
        DISTURBS_HEAP,
    )


def _went(run: Run, *states: str) -> bool:
    """Say whether these states were first expanded in this order."""
    return [state for state in dict.fromkeys(run.expansions) if state in states] == list(states)


def _on(case: Case, order: str, test: Callable[[Evidence, Run], Any]) -> Callable[[Evidence], bool]:
    """Prove a mistake on `case`, in each run that met the two ways to X in the intended order."""

    def proven_by(evidence: Evidence) -> bool:
        runs = [run for run in evidence.judged if run.case.name == case.name and _went(run, *order)]
        return evidence.searches and bool(runs) and all(test(evidence, run) for run in runs)

    return proven_by


_on_a_better_way = partial(_on, named.BETTER_LATER, "CBX")


def _through(run: Run, state: str, other: str) -> bool:
    return state in (run.path or ()) and other not in (run.path or ())


def _moved_up(evidence: Evidence, run: Run) -> bool | None:
    """Say whether X overtook R when its better way was found, or None if that tells nothing."""
    better, rival = Node(4, 3, (3, 1), (0, 2)), Node(5, 4.5, (5,), (0,))
    worse = Node(7, 3, (1, 1, 5), (0, 0, 0))
    fit = [key for _, key in fitting(evidence, 1)] if evidence.misorders else [evidence.priority]
    if not fit or not all(key(better) < key(rival) < key(worse) for key in fit):
        return None
    return not _went(run, "R", "X")


def _is_greedy(evidence: Evidence) -> bool:
    """Both ways to a state then tie, so the first may win even in a search that keeps both."""
    return evidence.misorders and any("greedy" in made_of for made_of, _ in fitting(evidence, 1))


def stops_on_sight(run: Run) -> bool:
    """Say whether the last expansion is the first that generated a goal."""
    sightings = [bool(run.case.goals & run.case.edges[state].keys()) for state in run.expansions]
    return sightings[-1:] == [True] and not any(sightings[:-1])


def owes_a_reopening(run: Run) -> bool:
    end = run.replayed()
    return any(state in end.expanded for state in end.waiting)


#: These do their harm when a second way to a state is found, and show only later.
AT_A_SECOND_WAY = (
    Mistake(
        "parent-not-updated",
        "You find a cheaper way to a state, but your path still goes through its old parent.",
        ("best",),
        question="What else must change when g gets lower?",
        price=0.35,
        proven_by=_on_a_better_way(lambda e, run: _through(run, "C", "B") and _moved_up(e, run)),
        located_by=cost_places.stores_a_better_way,
        follows_from=("only-last-edge",),
        independent=True,
    ),
    Mistake(
        "never-improves",
        "Your search can ignore a cheaper way to a state that it has already seen.",
        ("best", "order"),
        question="Is the first way to a state always the cheapest?",
        price=0.35,
        proven_by=_on_a_better_way(
            lambda e, run: _through(run, "C", "B") and not _moved_up(e, run) and not _is_greedy(e)
        ),
        located_by=cost_places.turns_away_a_better_way,
        follows_from=("only-last-edge",),
        independent=True,
    ),
    replace(
        mistakes.OVERWRITES_PARENT,
        rules=("best", "order"),
        shown_by=lambda run: not run.case.is_tree,
        follows_from=("only-last-edge", "path-is-visit-order"),
        proven_by=_on(named.WORSE_LATER, "BCX", lambda e, run: _through(run, "C", "B")),
        independent=True,
    ),
    Mistake(
        "priority-changed-in-heap",
        "When you find a cheaper way to a waiting state, you change its entry inside the heap. The "
        "heap does not notice, so states come out in the wrong order.",
        ("best", "order"),
        lambda run: not run.case.is_tree,
        lambda e: e.code.changes_entry and e.breaking("order") and not e.misorders,
        question="How can the heap learn of the lower priority?",
        price=0.35,
        located_by=cost_places.changes_an_entry,
    ),
    Mistake(
        "priority-not-updated",
        "When you find a cheaper way to a state in the frontier, the state keeps its old priority.",
        ("best", "order"),
        question="How does the frontier get the new, lower priority?",
        price=0.35,
        proven_by=_on_a_better_way(
            lambda e, run: _through(run, "B", "C") and _moved_up(e, run) is False
        ),
        located_by=cost_places.does_not_push_again,
        follows_from=("priority-changed-in-heap",),
        independent=True,
    ),
    Mistake(
        "never-reopens",
        "You found a cheaper way to a state that you had already expanded, and did not expand it "
        "again.",
        ("best",),
        lambda run: not run.case.consistent and owes_a_reopening(run),
        _on(
            named.BETTER_AFTER_EXPANDING,
            "XE",
            lambda e, run: run.finished and run.expansions.count("X") == 1,
        ),
        question="If the heuristic is not consistent, can you be sure that an expanded state is "
        "finished?",
        price=0.1,
        located_by=cost_places.does_not_reopen,
        follows_from=(
            "never-improves",
            "priority-not-updated",
            "priority-changed-in-heap",
            "heuristic-adds-up",
            "only-last-edge",
        ),
        independent=True,
    ),
)
CHEAPEST_PATHS = (
    Mistake(
        "goal-test-at-generation",
        "You return as soon as a successor is a goal, but a state in the frontier may still lead "
        "to a cheaper path.",
        ("best",),
        stops_on_sight,
        lambda e: e.searches and all(stops_on_sight(run) for run in e.solvable if run.finished),
        question="When can you be sure that no cheaper path exists?",
        price=0.35,
        located_by=places.tests_goal,
        independent=True,
    ),
    *AT_A_SECOND_WAY,
    Mistake(
        "zero-cost-cycle",
        "You treat an equally cheap way to a state as a better one, so you follow a cycle of cost "
        "0 forever.",
        ("repeat", "endless"),
        lambda run: 0 in run.case.costs and stopped_by(run, *ENDLESS),
        lambda e: (
            e.solved
            and all(0 in run.case.costs for run in endless_runs(e))
            and not e.breaking("best")
        ),
        question="When is a new way really better than the old one?",
        price=0.1,
    ),
)
