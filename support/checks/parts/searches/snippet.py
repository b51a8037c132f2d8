"""Writes a failure as a test, which the student's code fails and every correct search passes."""

import re
import textwrap
from dataclasses import replace
from typing import Any

from support import grids
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.rules import Violation, judge
from support.checks.parts.searches.run import Run
from support.problem import STATISTICS

RECORDER = """\
asked, successors = [], problem.get_successors
def recording(state):
    asked.append(state)
    assert len(asked) < 1000, "the search does not end"
    return successors(state)
problem.get_successors = recording"""
EXPANDED = """\
expanded = [state for state, _ in itertools.groupby(asked)]
free = lambda state: expanded.count(state) > 1 or problem.is_goal_state(state)
while path and expanded and expanded[-1] in path and free(expanded[-1]):
    expanded.pop()  # a search may ask about its path once it has found it"""
MOST_RUNS = 300  # of correct searches, to try a claim on
ON_THE_GRADER = ("search", "more_search")  # a test of any other module is skipped there
VALID = """\
assert path[0] == problem.get_start_state()
assert problem.is_goal_state(path[-1])
assert all(b in problem.get_successors(a) for a, b in zip(path, path[1:]))"""


def as_test(run: Run, violation: Violation) -> str:
    """Return the test's source, or nothing if no short test would show the fault."""
    case, algorithm = run.case, run.algorithm
    if run.after:
        violation = next(iter(judge(run).values()))
    endless = run.trouble and run.trouble.kind not in ("error", "runaway", "recursion", "exit")
    claims = "" if case.about or endless else _claims(run, violation)
    if not claims:
        return ""
    call = f"{algorithm.name}(problem{''.join(f', {each!r}' for each in algorithm.arguments)})"
    recorded = "asked" in claims or (run.trouble and run.trouble.kind == "runaway")
    module = algorithm.file.removesuffix(".py")
    lines = [
        *["import itertools"] * ("itertools" in claims),
        *[f"import pytest\npytest.importorskip({module!r})"] * (module not in ON_THE_GRADER),
        f"from {module} import {algorithm.name}",
        f"from support import {'Maze' if case.grid else 'DirectedGraph'}",
        *(f"{_problem(earlier)}\n{call}  # an earlier call" for earlier in run.after),
        _problem(case),
        *[RECORDER] * bool(recorded),
        f"path, stats = {call}",
        claims,
    ]
    name = "_".join(re.findall(r"[A-Za-z0-9]+", f"{algorithm.name} {case.name} {violation.rule}"))
    return f"def test_{name}():\n" + textwrap.indent("\n".join(lines), "    ")


def _problem(case: Case) -> str:
    if case.grid:
        text = grids.draw(case.grid, case.start, case.goals)
        return f"problem = Maze.from_text({text!r}{', diagonal=True' * case.diagonal})"
    edges = [(s, t, cost) for s, out in case.edges.items() for t, cost in out.items()]
    known = {case.start, *case.goals, *(state for edge in edges for state in edge[:2])}
    goals = [state for state in case.edges if state in case.goals]
    h = {state: value for state, value in case.h.items() if value and state in known}
    rest = f"{case.start!r}, {goals!r}" + (f", {h!r}" if h else "")
    packed = [repr(edge) for edge in edges]
    rows = (", ".join(packed[start : start + 4]) for start in range(0, len(packed), 4))
    listed = ",\n         ".join(rows)
    return f"edges = [{listed}]\nproblem = DirectedGraph.from_edges(edges, {rest})"


def _order_claim(run: Run, step: int) -> str:
    """Assert the plainest rule that this step breaks and every correct run keeps, if any."""
    theirs, goals, path = list(run.expansions), run.case.goals, run.path or ()
    while theirs and theirs[-1] in path and (theirs.count(theirs[-1]) > 1 or theirs[-1] in goals):
        theirs.pop()
    if step >= len(theirs):
        return ""
    before, state = theirs[:step], theirs[step]
    if not goals.isdisjoint(before):
        claim = 'assert not any(map(problem.is_goal_state, expanded)), "stop at the first goal"'
        return f"{EXPANDED}\n{claim}"
    rule, correct = run.replayed(0).rule, _correct_runs(run)
    if not correct:
        return ""
    if state in before:
        claim = f'assert expanded.count({state!r}) <= 1, "there is no reason to expand it again"'
        return f"{EXPANDED}\n{claim}" if all(each.count(state) <= 1 for each in correct) else ""
    if state in goals:
        return f"{EXPANDED}\nassert {state!r} not in expanded, {rule!r}"
    earlier = [each[: each.index(state)] for each in correct if state in each]
    if not earlier:
        return f"assert {state!r} not in asked, {rule!r}"
    for first in _next_states(run, before):
        if first not in before and all(first in each for each in earlier):
            order = f"{first!r} in asked and asked.index({first!r}) < asked.index({state!r})"
            return f"if {state!r} in asked:  # {rule}\n    assert {order}"
    for other in reversed(before):
        if all(other not in each for each in earlier):
            order = f"asked.index({state!r}) < asked.index({other!r})"
            return f"if {state!r} in asked and {other!r} in asked:  # {rule}\n    assert {order}"
    return ""


def _next_states(run: Run, before: list[Any]) -> list[Any]:
    """List the states that a correct search may expand after these."""
    replay = run.algorithm.replay(run.case).after(before)
    done = {*run.case.goals, *(before if replay.unit else before[-1:])}
    return [state for state in replay.g if state not in done and replay.allows(state)]


def _correct_runs(run: Run) -> list[list[Any]]:
    """List every way in which a correct search's expansions may begin, or none if too many."""
    runs: list[list[Any]] = [[]]
    for before in runs:
        runs += [[*before, state] for state in _next_states(run, before)]
        if len(runs) > MOST_RUNS:
            return []
    return runs


def _claims(run: Run, violation: Violation) -> str:
    case, algorithm = run.case, run.algorithm
    if violation.step is not None:
        # Goal tests are not recorded, so the expansions alone must show it.
        violations = judge(replace(run, found={})).values()
        wrong = next((each for each in violations if each.step is not None), None)
        return _order_claim(run, wrong.step or 0) if wrong else ""
    if violation.rule in ("answer", "form"):
        if not case.solvable:
            return "assert path is None"
        return f"assert isinstance(path, list)\n{VALID}" if run.not_a_path else VALID
    if violation.rule == "best":
        most = run.length(case.best_path(algorithm.measure or "cost")) * algorithm.slack
        if algorithm.measure == "steps":
            return f"assert len(path) == {most + 1:.0f}"
        cost = "sum(problem.get_successors(a)[b] for a, b in zip(path, path[1:]))"
        return f"cost = {cost}\nassert cost <= {most:.12g} + 1e-9"
    if violation.rule == "path_length":
        return 'assert stats["path_length"] == len(path or [])'
    if violation.rule not in STATISTICS:
        return ""
    figure, name = run.stats.get(violation.rule), f'stats["{violation.rule}"]'
    if not isinstance(figure, float | int) or figure < 0 or figure % 1:
        return f"assert {name} >= 0 and {name} % 1 == 0"
    if violation.rule == "max_frontier_size":
        least, most = _least_frontier(run), len(case.edges) + 1
        if figure < least:
            return f"assert {name} >= {least}"
        return f"assert {name} <= {most}" if figure > most else ""
    if len(set(run.asked) - case.goals) <= figure <= len(run.asked) + 1:
        return ""
    expanded = "expanded = {state for state in asked if not problem.is_goal_state(state)}"
    return f"{expanded}\nassert len(expanded) <= {name} <= len(asked) + 1"


def _least_frontier(run: Run) -> int:
    """On a tree the start's successors wait together, unless the search reports its depth."""
    case = run.case
    first = case.edges[case.start]
    if not case.goals.isdisjoint({case.start, *first}):
        return 0
    depth = len(case.best_path("steps")) - 1 if case.solvable else 1
    return (min(len(first), depth) if run.algorithm.stack else len(first)) - 1  # may differ by 1
