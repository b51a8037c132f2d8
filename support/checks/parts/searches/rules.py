"""The rules that a run must keep. None compares it with a model answer."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from support.audit import TOLERANCE
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.replay import Replay
from support.checks.parts.searches.run import Foreign, Run
from support.problem import STATISTICS

COMPARISONS_PER_STATE = 10
STEP_RULES = ("order", "repeat", "stop")  # which one expansion breaks
CHOICE_RULES = ("order", "best")  # which a search breaks by taking states in the wrong order


class Violation(NamedTuple):
    rule: str
    text: str
    step: int | None = None  # the first expansion that no correct search would make
    kind: str = ""  # which way of breaking the rule, where there are several


Violations = dict[str, Violation]  # by rule
Judged = dict[Run, Violations]


def judge(run: Run) -> Violations:
    """Return the first violation of each rule that `run` breaks.

    The rules are "answer" (it returns a valid path, or rightly none), "order", "repeat", "stop",
    "best", "scan", "interface" and one for each statistic.
    """
    replay = run.algorithm.replay(run.case)
    violations = [_illegal_step(run, replay), wrong_answer := _answer_violation(run)]
    if not wrong_answer:
        violations += [_not_the_best(run), *figure_violations(run, replay)]
    broken = {violation.rule: violation for violation in violations if violation}
    if "stop" in broken:  # after which we cannot say how large the frontier was
        broken.pop("max_frontier_size", None)
    return broken


def path_violation(case: Case, path: Sequence[Any]) -> Violation | None:
    if not path:
        return _wrong("empty", "Your path is empty.")
    for state in path:
        if isinstance(state, Foreign):
            return _wrong("foreign", f"Your path contains {state}, which is not a state.")
    if path[0] != case.start:
        return _wrong("start", f"Your path begins at {path[0]}, but the start is {case.start}.")
    for state, after in pairwise(path):
        if after not in case.edges[state]:
            text = f"Your path goes from {state} to {after}, but there is no such move."
            return _wrong("gap", text)
    if path[-1] not in case.goals:
        return _wrong("end", f"Your path ends at {path[-1]}, which is not a goal.")
    return None


def _answer_violation(run: Run) -> Violation | None:
    if run.trouble:
        return _wrong("trouble", str(run.trouble))
    if run.not_a_pair is not None:
        return _wrong("pair", f"You returned {run.not_a_pair}, which is not a pair (path, stats).")
    if run.not_a_path is not None:
        due = "a list of states from start to goal" if run.case.solvable else "None here"
        return _wrong("list", f"Your path is {run.not_a_path}. It must be {due}.")
    if run.path is None:
        return _wrong("gave up", _gave_up(run)) if run.case.solvable else None
    if not run.case.solvable:
        return _wrong("invented", "No goal can be reached, so the path must be None.")
    if violation := path_violation(run.case, run.path):
        return violation
    if not set(run.asked).issuperset(run.path[:-1]):
        return _wrong("unasked", "Your path uses moves that you never got from get_successors.")
    return None


def _wrong(kind: str, text: str) -> Violation:
    return Violation("answer", text, kind=kind)


def _gave_up(run: Run) -> str:
    text = "You returned no path, but there is one."
    if run.finished:
        return f"{text} is_goal_state returned True for {next(iter(run.found))}."
    if left := list(map(str, run.left_waiting)):
        names = ", ".join(left[:8]) + ", ..." * (len(left) > 8)
        return f"{text} You reached {names}, but stopped without going on from there."
    return text


def _illegal_step(run: Run, replay: Replay) -> Violation | None:
    """Replay the run up to its first illegal step."""
    goals, found = run.case.goals, run.found if replay.goal_test_commits else {}
    # A goal test made as the goal is generated commits to nothing: a search may note the answer
    # and act on it when that state's turn comes. A later test is that turn.
    generated_by = {run.case.start: 0}  # goal -> calls made by the end of that expansion
    passed = []  # the goals that have had their turn
    for step, (call, end) in enumerate(pairwise([*run.calls, len(run.asked)])):
        legal = replay.allows(state := run.asked[call])
        for goal, time in found.items():
            if time <= call and goal != state and goal in generated_by:
                its_turn = replay.allows(goal) and (not legal or time > generated_by[goal])
                passed += [goal] if its_turn or (not legal and replay.unit) else []
        if passed:
            text = f"You expanded {state} after you reached the goal {passed[0]}."
            return Violation("stop", text, step)
        if not legal and state in replay.expanded:
            gain = "" if replay.unit else ", but had found no cheaper way to it"
            return Violation("repeat", f"You expanded {state} again{gain}.", step)
        if not legal and state in replay.waiting:
            return Violation("order", f"You expanded {state} too early. {replay.rule}", step)
        if not legal:
            return Violation("order", f"You expanded {state} before any move had led to it.", step)
        for successor in replay.expand(state):
            if successor in found:
                generated_by.setdefault(successor, end)
        if state in goals:
            passed.append(state)
    return None


def _not_the_best(run: Run) -> Violation | None:
    measure, slack = run.algorithm.measure, run.algorithm.slack
    if not (run.path and measure):
        return None
    far = run.case.distances_in(measure)
    if run.length(run.path) <= min(far[g] for g in run.case.goals if g in far) * slack + TOLERANCE:
        return None
    if slack > 1:
        return Violation("best", f"Your path costs more than {slack:g} times the cheapest path.")
    better = "with fewer steps" if measure == "steps" else "that costs less"
    return Violation("best", f"There is a path {better} than yours.")


def figure_violations(run: Run, replay: Replay) -> Iterator[Violation]:
    """Judge all that is neither the path nor the order. `replay` has followed the run."""
    case = run.case
    if run.peeked:
        text = f"You read problem.{run.peeked}, which most problems do not have."
        yield Violation("interface", text)
    if run.comparisons > COMPARISONS_PER_STATE * len(case.edges):
        count = f"{run.comparisons:,} times in a problem of {len(case.edges)} states"
        yield Violation("scan", f"You compared states with == {count}.")
    for key in STATISTICS:
        value = run.stats.get(key)
        if run.alone:
            yield Violation(key, "You returned only a path, and not the pair (path, stats).")
        elif value is None:
            yield Violation(key, f'Your stats must be a dict with the key "{key}".')
        elif isinstance(value, str) or value % 1 or value < 0:
            text = f'stats["{key}"] is {value}, but must be a whole number, 0 or more.'
            yield Violation(key, text)
        elif not any(low <= value <= high for low, high in _accepted(key, run, replay)):
            low, high = next(_accepted(key, run, replay))
            right = f"{low}" if low == high else f"from {max(low, 0)} to {high}"
            yield Violation(key, f'stats["{key}"] is {value:.0f}, but here it should be {right}.')


def _accepted(key: str, run: Run, replay: Replay) -> Iterator[tuple[float, float]]:
    """Yield the ranges in which a statistic may lie, the usual one first."""
    if key == "path_length":
        yield len(run.path or ()), len(run.path or ())
    elif key == "states_expanded":
        distinct = len(set(run.expansions) - run.case.goals)
        yield max(distinct, replay.least_count()), len(run.asked) + 1
    elif run.case.is_tree:
        yield from _largest_frontiers(run)
    else:  # the frontier's size depends on how duplicates are handled, which is a free choice
        yield 0, math.inf


def frontier_sizes(run: Run) -> list[int]:
    """On a tree, the number of waiting states at first and after each expansion."""
    sizes = [1]
    for state in dict.fromkeys(run.expansions):
        sizes.append(sizes[-1] - 1 + len(run.case.edges[state]))
    return sizes


def _largest_frontiers(run: Run) -> Iterator[tuple[int, int]]:
    # An early goal test may skip some or all of the last expansion's successors, and a search
    # that asks about the goal may or may not push what it gets.
    sizes = frontier_sizes(run)
    certain = len(sizes) - 1 - bool(run.expansions and run.expansions[-1] in run.case.goals)
    after_goal = sum(len(run.case.edges[goal]) for goal in run.case.goals.intersection(run.asked))
    least = max(sizes[: certain + (not run.path and not run.found)], default=1)
    yield least - 1, max(sizes) + 1 + after_goal
    depths = {state: int(run.case.steps_to.get(state, 0)) for state in run.expansions}
    if run.algorithm.stack:
        deepest = max(depths.values(), default=0) + 1
        yield deepest - 1, max(deepest, len(run.path or ())) + 1
    elif run.algorithm.measure == "steps":  # a search that goes level by level holds one level
        levels: Counter[int] = Counter()
        for state, depth in depths.items():
            levels[depth] += len(run.case.edges[state])
        widths = [1, *levels.values()]
        yield from ((max(some) - 1, max(some) + 1) for some in (widths, widths[:-1] or [1]))
