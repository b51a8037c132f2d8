"""Shows a failing run: the problem, what the student did, and where that went wrong.

It is also written as a test, which the student's code fails and every correct search passes.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from support import grids
from support.checks import Mistake
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.rules import Violation, judge, path_violation
from support.checks.parts.searches.run import Run
from support.checks.text import WIDTH, columns, counted, paragraph
from support.problem import STATISTICS

MOST_STATES = 14  # in any one list
MOST_WAITING = 3  # rows of the frontier in an example
GAP = "   "


def explain(run: Run, violation: Violation, mistake: Mistake | None) -> str:
    # If their own g or h is wrong, a table of the right ones would make their queue look broken.
    telling = violation.rule in ("order", "best") and not (mistake and mistake.wrong_figures)
    waiting = frontier(run, violation, MOST_WAITING) if telling else ""
    blocks = [
        draw(run.case),
        f"{_compare(run, violation)}\n{waiting}".rstrip(),
        violation.text if "\n" in violation.text else paragraph(violation.text),
    ]
    return "\n\n".join(block for block in blocks if block)


def draw(case: Case) -> str:
    if case.about:
        return paragraph(case.about)
    if case.grid:
        ways = "eight" if case.diagonal else "four"
        drawing = grids.draw(case.grid, case.start, case.goals)
        return f"{drawing}\nA state is (row, column), and moves go {ways} ways."
    arrows = (f"{source} -{number(cost)}-> {target}" for source, target, cost in case.triples())
    lines: list[str] = []
    for arrow in arrows:  # as many on each line as fit
        if lines and len(lines[-1] + GAP + arrow) <= WIDTH - 5:
            lines[-1] += GAP + arrow
        else:
            lines.append(arrow)
    goals = " or ".join(str(state) for state in case.edges if state in case.goals)
    return "\n".join([*lines, f"start {case.start}, " + (f"goal {goals}" if goals else "no goal")])


def number(value: float) -> str:
    return f"{value:.14g}" if value * 1024 % 1 == 0 else f"{value:.4g}"


def listed(states: Sequence[Any]) -> str:
    names = [str(state).replace(" ", "") for state in states[:MOST_STATES]]
    return " ".join(names) + (" ..." if len(states) > MOST_STATES else "") or "(nothing)"


def _compare(run: Run, violation: Violation) -> str:
    case, measure = run.case, run.algorithm.measure

    def priced(path: list[Any]) -> str:
        if measure is None or path_violation(case, path):
            return ""
        length = run.length(path)
        return counted(length, "step") if measure == "steps" else f"cost {number(length)}"

    rows = []
    if run.algorithm.file != "search.py":  # where one part may have several searches
        arguments = "".join(f", {each}" for each in run.algorithm.arguments)
        rows.append(("call", f"{run.algorithm.name}(problem{arguments})"))
    if any(case.h.values()) and not case.grid and not run.algorithm.replay(case).unit:
        estimates = (f"h({state}) = {number(h)}" for state, h in case.h.items() if h)
        rows.append(("heuristic", ", ".join(estimates) + ", otherwise 0"))
    shown = run.expansions if violation.step is None else run.expansions[: violation.step + 1]
    is_cut = len(shown) < min(len(run.expansions), MOST_STATES + 1)
    rows.append(("you expanded", listed(shown) + " ..." * is_cut))
    if run.path is not None:
        rows.append(("your path", f"{listed(run.path) if run.path else '[]'}   {priced(run.path)}"))
    if case.solvable and violation.step is None and not case.about:
        best = case.best_path(measure or "steps")
        label = {"steps": "shortest", "cost": "cheapest", None: "a valid path"}[measure]
        if path_violation(case, run.path or []) or priced(best) != priced(run.path or []):
            rows.append((label, f"{listed(best)}   {priced(best)}"))
    return columns(rows)


def frontier(run: Run, violation: Violation, most: int = MOST_STATES) -> str:
    """Tabulate the waiting states at the illegal step, or when too costly a path was returned."""
    step, at_the_end = violation.step, violation.step is None
    if at_the_end and not (run.path and violation.rule == "best" and not run.algorithm.stack):
        return ""
    replay = run.replayed(step)
    waiting, legal = list(replay.waiting), set(replay.legal())
    if not waiting or (at_the_end and len(waiting) < 2):
        return ""
    taken = (run.path or [])[-1] if step is None else run.expansions[step]
    rows: list[list[Any]] = [["state", *replay.scores(waiting[0]), ""]]
    kept = sorted(waiting, key=lambda state: (state != taken, state not in legal))[:most]
    for state in (state for state in waiting if state in kept):
        notes = ["could go next"] * (state in legal and not at_the_end)
        notes += ["<- you took this"] * (state == taken)
        rows.append([state, *map(number, replay.scores(state).values()), " ".join(notes)])
    when = "when you returned" if step is None else f"before expansion {step + 1}"
    some = f", {len(kept)} of {len(waiting)} states" * (len(kept) < len(waiting))
    figures = "" if replay.unit else " (correct values)"
    return f"Waiting {when}{some}{figures}:\n" + textwrap.indent(columns(rows), "  ")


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
    edges = case.triples()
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
