"""The mistakes that we can name, each with the behaviour that gives it away and a hint.

Earlier entries win, so a root cause stands before its symptoms. The ids are stored in results
and must not change.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from support.checks import Mistake as Mistake  # a course's own search imports it from here
from support.checks.parts.searches import places, replay
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import ENOUGH_RUNS, Evidence, compares_nodes
from support.checks.parts.searches.rules import STEP_RULES, frontier_sizes, path_violation
from support.checks.parts.searches.run import Foreign, Run
from support.problem import STATISTICS

#: The mistakes after which a search has a g of its own, and so may think that a way is cheaper.
WRONG_G = ("ignores-costs", "only-last-edge", "heuristic-adds-up", "rounds-costs")

# Besides the rules of rules.py, a mistake may name "form" (causes.py) or "endless" (no answer).
ANSWER = ("answer",)
SEARCHING = ("answer", "best", *STEP_RULES)
COSTS_AND_ESTIMATES = (lambda n: n.g, lambda n: n.h, lambda n: n.g + n.h)
ENDLESS = ("runaway", "timeout", "printing", "memory", "recursion")
_ENDINGS = ("blocks", "raises", "bare-none", "placeholder", "invented", "wrong-value")
NO_PATH_IDS = tuple(f"no-path-{how}" for how in _ENDINGS)


def stopped_by(run: Run, *kinds: str) -> bool:
    return run.trouble is not None and run.trouble.kind in kinds


def raised(run: Run, pattern: str) -> bool:
    return run.trouble is not None and re.search(pattern, run.trouble.detail) is not None


def in_the_path(id: str, hint: str, test: Callable[[Run, list[Any]], Any], **more: Any) -> Mistake:
    """A mistake that explains every invalid path on an ordinary, solvable case."""

    def shown_by(run: Run) -> bool:
        return run.path is not None and run.case.solvable and bool(test(run, run.path))

    def proven_by(evidence: Evidence) -> bool:
        wrong = [run for run in evidence.wrong_answers if run.path is not None]
        return bool(wrong) and all(map(shown_by, wrong))

    rules, locator = ("answer", "best"), places.builds_the_path
    return Mistake(id, hint, rules, shown_by, proven_by, located_by=locator, **more)


def in_the_form(id: str, hint: str, proof: Callable[[Evidence], bool], **more: Any) -> Mistake:
    """A mistake in the form of paths that are otherwise right."""
    return Mistake(id, hint, ("form",), proven_by=proof, price=0.1, independent=True, **more)


def has_tuples(case: Case) -> bool:
    return isinstance(case.start, tuple)


def without_a_path(id: str, hint: str, test: Callable[[Run], Any], question: str) -> Mistake:
    """A mistake that shows only when no goal can be reached."""

    def proven_by(evidence: Evidence) -> bool:
        unsolvable = (run for run in evidence.ordinary if not run.case.solvable)
        always = all("answer" in evidence.judged[run] for run in unsolvable)
        elsewhere = any(stopped_by(run, "error") or test(run) for run in evidence.wrong_answers)
        return evidence.searches and always and not elsewhere

    return Mistake(
        id,
        hint,
        ANSWER,
        lambda run: not run.case.solvable and test(run),
        proven_by,
        question=question,
        price=0.1,
        located_by=places.returns,
        follows_from=NO_PATH_IDS,
    )


def in_a_statistic(key: str, id: str, hint: str, **more: Any) -> Mistake:
    locator = places.works_out(key)
    return Mistake(id, hint, (key,), price=0.05, located_by=locator, independent=True, **more)


RETURNING = (
    Mistake(
        "kept-state",
        "Your search works on its first call, but not on later calls.",
        ("afresh",),
        question="What does it keep from one call to the next: a global variable, a class "
        "attribute, a default argument?",
        price=0.1,
        located_by=places.keeps,
        independent=True,
    ),
    Mistake(
        "looks-inside-problem",
        "You read an attribute that only some problems have, such as their list of goals.",
        (*SEARCHING, "interface"),
        lambda run: run.peeked,
        question="Which of the problem's four methods tells you the same?",
        price=0.1,
        located_by=places.calls("__getattr__", "the attribute is read here"),
    ),
    Mistake(
        "no-such-method",
        "You use a method or attribute that the problem does not have. It has only "
        "get_start_state, is_goal_state, get_successors and heuristic.",
        ANSWER,
        lambda run: raised(run, "^AttributeError: 'RecordedProblem' object"),
        lambda e: not e.solved,
        question="Did you add your own to support/? The grader uses our copy of that folder.",
        price=0.5,
        symptom=True,
    ),
    Mistake(
        "compares-nodes",
        "When two priorities are equal, your code compares two of your own objects with <, which "
        "they do not support.",
        ANSWER,
        compares_nodes,
        lambda e: e.searches,
        question="What does your heap or sort compare first, and what next? If your own class "
        "should decide, does it define __lt__?",
        price=0.2,
        located_by=places.compares,
    ),
    Mistake(
        "compares-states",
        "Your code compares two states with <, which not all states support.",
        ANSWER,
        lambda run: raised(run, "^TypeError: '[<>]=?' not supported .* of 'Unorderable' and"),
        question="What does your heap or sort compare first, and what next if those are equal?",
        price=0.05,
        located_by=places.compares,
        independent=True,
    ),
    Mistake(
        "takes-states-apart",
        "Your search works when states are letters or numbers, but not when they are tuples.",
        ANSWER,
        lambda run: has_tuples(run.case),
        lambda e: (
            e.solved
            and e.only_when(has_tuples, "answer")
            and not e.only_when(lambda case: case.has_falsy_state, "answer")
        ),
        question="Where do you unpack a state, or treat it as a collection or as a (state, cost) "
        "pair?",
        price=0.2,
    ),
    Mistake(
        "falsy-state",
        "Your search goes wrong when a state is 0 or (), which Python treats as false.",
        SEARCHING,
        lambda run: run.case.has_falsy_state,
        lambda e: e.usually_keeps("answer") and all(run.case.has_cycle for run in e.wrong_answers),
        question="Where do you test whether a state is true, when you mean to test whether it is "
        "None?",
        price=0.1,
        located_by=places.takes_for_false,
        independent=True,
    ),
    in_the_form(
        "path-backwards",
        "Your path is backwards: it runs from the goal to the start.",
        lambda e: e.form.backwards,
        question="When you follow the parents, which state do you meet first?",
        located_by=places.walks_back,
    ),
    in_the_form(
        "path-without-start",
        "The start is missing from your path.",
        lambda e: e.form.start < 0 <= e.form.goal,
        question="When do you stop adding states?",
        located_by=places.walks_back,
        follows_from=("path-repeats-an-end",),
    ),
    in_the_form(
        "path-without-goal",
        "The goal is missing from your path.",
        lambda e: e.form.goal < 0 <= e.form.start,
        question="When does it get added?",
        located_by=places.ends_the_path,
        follows_from=("path-repeats-an-end",),
    ),
    in_the_form(
        "path-without-ends",
        "Your path has neither the start nor the goal, and it needs both.",
        lambda e: e.form.start < 0 and e.form.goal < 0,
        question="Where do you begin and stop adding states?",
    ),
    in_the_form(
        "path-repeats-an-end",
        "Your path has the goal or the start twice, so it gives a move that does not exist.",
        lambda e: e.form.start > 0 or e.form.goal > 0,
        question="Is that state in the path already, when you add it?",
        located_by=places.ends_the_path,
    ),
    in_the_path(
        "path-is-visit-order",
        "Your path contains every state that you expanded, even dead ends.",
        lambda run, path: run.finished and run.expansions and set(path) >= set(run.expansions),
        question="How can you keep only the states that lead to the goal?",
        price=0.35,
    ),
    in_the_path(
        "path-of-non-states",
        "Your path contains things that are not states.",
        lambda run, path: path and all(isinstance(item, Foreign) for item in path[1:] or path),
        question="Do you add nodes, pairs or moves to it, in place of the states themselves?",
        price=0.2,
    ),
    Mistake(
        "start-is-goal",
        "Your search goes wrong when the start is already a goal.",
        (*SEARCHING, *STATISTICS),
        lambda run: (
            run.case.start in run.case.goals
            and (len(run.path or ()) != 1 or not run.stats or run.asked)
        ),
        lambda e: e.usually_keeps("answer", "stop"),
        question="Is the start tested, and what is the path when no move is needed?",
        price=0.05,
        located_by=places.answers_for_the_start,
        follows_from=("goal-test-at-generation",),
    ),
    Mistake(
        "one-goal-assumed",
        "Your search works with one goal, but misses a goal when there are several.",
        SEARCHING,
        lambda run: len(run.case.goals) > 1 and run.case.goals & set(run.expansions),
        lambda e: e.breaking("stop") and e.only_when(lambda case: len(case.goals) > 1, *STEP_RULES),
        question="Do you accept every state for which is_goal_state returns True?",
        price=0.1,
        located_by=places.tests_goal,
    ),
)


def repeats_only_the_start(evidence: Evidence) -> bool:
    runs = evidence.breaking("repeat")
    return bool(runs) and all(
        run.expansions[evidence.judged[run]["repeat"].step or 0] == run.case.start
        and moves_back_to_the_start(run)
        for run in runs
    )


def endless_runs(evidence: Evidence) -> list[Run]:
    return [run for run in evidence.judged if stopped_by(run, *ENDLESS) and not run.case.is_large]


def moves_back_to_the_start(run: Run) -> bool:
    start, edges = run.case.start, run.case.edges
    return run.expansions.count(start) > 1 and any(start in edges[s] for s in run.expansions)


def circles_for_ever(evidence: Evidence) -> bool:
    """Say whether it ends on trees, but goes round some cycle without end."""
    endless = endless_runs(evidence)
    costly = [run for run in endless if 0 not in run.case.costs]  # a free cycle has its own mistake
    traps = {run for run in evidence.ordinary if not run.case.solvable and run.case.has_cycle}
    circling = any(len(set(run.asked[-9:])) > 1 for run in costly)
    is_trapped = any(stopped_by(run, "runaway") for run in costly) or traps <= set(endless)
    return circling and is_trapped and all(run.case.has_cycle for run in endless)


def goes_on_after_a_goal(run: Run) -> bool:
    after_the_test = len(run.found) > 1 or (run.found and len(run.asked) > min(run.found.values()))
    went_on = after_the_test or run.case.goals & {*run.expansions[:-1]}
    return bool(went_on) and not (run.trouble or run.not_a_path)


REPEATING = (
    Mistake(
        "start-not-marked",
        "You expand the start again when a move leads back to it.",
        ("repeat", "endless"),
        moves_back_to_the_start,
        repeats_only_the_start,
        question="How do you tell that you have seen a state, and why does that not work for the "
        "start?",
        price=0.1,
        located_by=places.never_marks_the_start,
        follows_from=("no-visited-set",),
        independent=True,
    ),
    Mistake(
        "no-visited-set",
        "States that you have expanded go back into the frontier, so on some graphs your search "
        "follows a cycle forever.",
        ("repeat", "endless"),
        lambda run: run.repeats or stopped_by(run, "runaway"),
        circles_for_ever,
        question="What should happen when a successor is a state that you have already seen?",
        price=0.35,
        located_by=places.pushes_unchecked,
    ),
    Mistake(
        "parents-form-a-circle",
        "You find a goal and then never return, but only if some state can be reached in two ways.",
        ANSWER,
        lambda run: stopped_by(run, "timeout", "memory") and run.found,
        lambda e: e.solved and all(r.found and not r.case.is_tree for r in endless_runs(e)),
        question="Can your parents form a cycle? When may a state that you have already seen get "
        "a new parent?",
        price=0.35,
        located_by=places.overwrites,
        follows_from=(
            "overwrites-parent",
            "parent-not-updated",
            "only-last-edge",
            "start-not-marked",
        ),
    ),
    Mistake(
        "goes-on-after-goal",
        "You reached a goal and kept searching.",
        ("stop", "best", "answer", "order"),
        goes_on_after_a_goal,
        lambda e: e.breaking("stop") and all(map(goes_on_after_a_goal, e.breaking("order"))),
        question="What is left to do once the goal test succeeds?",
        price=0.1,
        located_by=places.goes_on,
        follows_from=("no-right-path",),
    ),
)

NO_PATH = (
    without_a_path(
        "no-path-blocks",
        "When the frontier is empty, your search still asks it for a state, and waits forever.",
        lambda run: stopped_by(run, "empty-queue", "blocked"),
        question="How does your loop find out that nothing is left? "
        "A Queue counts as true even when it is empty.",
    ),
    without_a_path(
        "no-path-raises",
        "When no goal can be reached, your search raises an exception. That case is not an error.",
        lambda run: (
            stopped_by(run, "error", "exit", "not-written")
            and set(run.case.steps_to) <= set(run.asked)
        ),
        question="What should you return when the frontier is empty?",
    ),
    without_a_path(
        "no-path-bare-none",
        "When there is no path you return only None, and not the pair (None, stats).",
        lambda run: run.not_a_pair == "None",
        question="What does your function return after its loop ends?",
    ),
    without_a_path(
        "no-path-placeholder",
        "When there is no path, you return [] or [start] as the path.",
        lambda run: run.path == [] or (run.path == [run.case.start] and len(run.case.steps_to) > 1),
        question="Which value does the assignment ask for in that case?",
    ),
    without_a_path(
        "no-path-invented",
        "You return a path even when no goal can be reached.",
        lambda run: run.path and run.path != [run.case.start],
        question="Does the code after your loop know whether the loop found a goal or ran out of "
        "states?",
    ),
    without_a_path(
        "no-path-wrong-value",
        "When there is no path, you do not return the pair (None, stats).",
        lambda run: run.not_a_path or run.not_a_pair not in (None, "None"),
        question="What does your function return after its loop ends?",
    ),
)


def counts_generated(evidence: Evidence) -> bool:
    def is_too_high(run: Run) -> bool:
        count = run.stats.get("states_expanded")
        return isinstance(count, float | int) and count > len(run.expansions)

    guesses: tuple[Callable[[Run], int], ...] = (
        lambda run: len(run.generated),  # each state once
        lambda run: sum(len(run.case.edges[state]) for state in run.expansions),  # every successor
        lambda run: sum(map(len, map(run.replayed(0).expand, run.expansions))),  # every push
    )
    too_high = any(map(is_too_high, evidence.breaking("states_expanded")))
    return too_high and evidence.statistic_is("states_expanded", *guesses, within=1)


LENGTH_IN_STEPS = in_a_statistic(
    "path_length",
    "length-in-steps",
    "Your path_length counts the moves, but it should count the states.",
    shown_by=lambda run: run.path,
    proven_by=lambda e: e.statistic_is("path_length", lambda run: len(run.path or ()) - 1),
    question="How many states does a path of one move have?",
)

SCALE_AND_FIGURES = (
    Mistake(
        "recursion-too-deep",
        "Your function calls itself, one call inside another, and Python allows only about 1,000 "
        "nested calls.",
        ANSWER,
        lambda run: stopped_by(run, "recursion") and len(run.case.edges) > 1000,
        lambda e: e.solved,
        question="Could a loop, with your own stack, do the same work?",
        price=0.05,
        located_by=places.recurses,
        independent=True,
    ),
    Mistake(
        "linear-scan",
        "You look for a state by going through a whole list or deque, which is slow when there "
        "are many states.",
        ("scan",),
        question="Which containers can answer `in` without looking at every item?",
        price=0.05,
        located_by=places.scans,
        independent=True,
    ),
    LENGTH_IN_STEPS,
    in_a_statistic(
        "path_length",
        "length-without-path",
        "Your path_length is wrong only when there is no path.",
        shown_by=lambda run: isinstance(run.stats.get("path_length"), float),
        proven_by=lambda e: e.solved and e.only_when(lambda case: not case.solvable, "path_length"),
        question="What does the assignment ask for in that case?",
    ),
    in_a_statistic(
        "states_expanded",
        "counts-generated",
        "Your states_expanded counts the states that you generated.",
        proven_by=counts_generated,
        question="A state is expanded only when you ask for its successors: where does that "
        "happen?",
    ),
    in_a_statistic(
        "max_frontier_size",
        "last-frontier-size",
        "Your max_frontier_size is the size of the frontier at the end, but the frontier may have "
        "been larger earlier.",
        proven_by=lambda e: e.statistic_is(
            "max_frontier_size", lambda run: frontier_sizes(run)[-1] - 0.5, within=1
        ),
        question="How can you keep the largest size?",
    ),
)


def keeps_parent(run: Run, policy: str) -> bool:
    """Say whether the path keeps each state's "first" parent, "last" or "last-open" one."""
    parents, closed = {}, {run.case.start}
    for state in run.expansions:
        closed.add(state)
        for successor in run.case.edges[state]:
            overwrite = policy == "last" or (policy == "last-open" and successor not in closed)
            if overwrite or successor not in parents:
                parents[successor] = state
    return all(parents.get(after) == state for state, after in pairwise(run.path or ()))


def has_worse_parent(run: Run) -> bool:
    """Say whether the path gets to some state from a later parent than one that was better."""
    far = run.case.distances_in(run.algorithm.measure)
    turn = {state: index for index, state in enumerate(run.expansions)}
    return any(
        turn[other] < turn.get(parent, -1)
        and far[other] + run.length([other, state]) < far[parent] + run.length([parent, state])
        for parent, state in pairwise(run.path or ())
        for other in turn
        if state in run.case.edges[other] and other in far
    )


def overwrites_parents(evidence: Evidence) -> bool:
    dear, solved = evidence.breaking("best"), evidence.solved
    enough = sum(not run.case.is_tree for run in solved) >= ENOUGH_RUNS
    policies = ("first", "last", "last-open") if enough else ()
    kept = [each for each in policies if all(keeps_parent(run, each) for run in solved)]
    only_parents = not evidence.breaking("order") and all(map(has_worse_parent, dear))
    return bool(dear) and "first" not in kept and (bool(kept) or only_parents)


OVERWRITES_PARENT = Mistake(
    "overwrites-parent",
    "When you find a second, worse way to a state, it replaces the better way that you had.",
    ("best", "answer"),
    lambda run: run.path and not path_violation(run.case, run.path) and has_worse_parent(run),
    overwrites_parents,
    question="What should you check before you replace a state's parent?",
    price=0.35,
    located_by=places.overwrites,
    follows_from=("path-is-visit-order",),
)


def repeats_a_junction(run: Run) -> bool:
    """Say whether the first state to be expanded again had been reached by two routes."""
    for step, state in enumerate(run.expansions):
        if state in (earlier := run.expansions[:step]):
            routes = sum(state in run.case.edges[parent] for parent in earlier)
            return routes > (0 if state == run.case.start else 1)
    return False


EXPANDS_DUPLICATES = Mistake(
    "expands-duplicates",
    "Your search can expand a state twice, after reaching it in two ways.",
    ("repeat",),
    repeats_a_junction,
    lambda e: not any(run.repeats for run in e.on_trees),
    question="When do you mark a state as seen? Can a second copy of it get into the frontier?",
    price=0.15,
    located_by=places.repeats,
    follows_from=("zero-cost-cycle", *WRONG_G),
)


def wrong_end(other: Callable[..., replay.Replay], name: str, wanted: str) -> Mistake:
    return Mistake(
        "wrong-end-of-frontier",
        f"You expand states in the order of a {name} search.",
        ("order", "best"),
        proven_by=lambda e: e.breaking("order") and e.steps_like(other),
        question=f"Which end of the frontier do you take from, and at which is the {wanted} state?",
        price=0.5,
        located_by=places.chooses_an_end,
    )


BY_PRIORITY = Mistake(
    "another-algorithm",
    "You expand states in order of cost or heuristic, but this search should ignore both.",
    ("order", "best"),
    question="What should decide which state leaves the frontier next?",
    price=0.5,
    proven_by=lambda e: e.in_wrong_order and e.explained_by(*COSTS_AND_ESTIMATES),
    located_by=lambda study: places.takes(study) + places.pushes(study),
)


def with_common(*own: Mistake) -> tuple[Mistake, ...]:
    """Rank an algorithm's own mistakes among those that any search can make."""
    return (*RETURNING, *own, *REPEATING, EXPANDS_DUPLICATES, *NO_PATH, *SCALE_AND_FIGURES)
