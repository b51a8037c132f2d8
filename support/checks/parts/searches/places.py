"""Finds the lines of each mistake in a traced run. Each function returns its likeliest line first.

A place says only what the trace showed, so its role is worded as a fact.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from support.checks.parts.searches import named
from support.checks.parts.searches.case import Case, relabel, sketch
from support.checks.parts.searches.code import word
from support.checks.parts.searches.traced import Study
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine

Locator = Callable[[Study], list[Place]]


LINE = sketch("line", "S A 2, A B 3, B C 4, C G 5")
FORK = sketch("fork", "S A 2, S B 3, A C 4, B D 5, C E, D F, E G 9")
WAY_BACK = sketch("way-back", "S A, A S, A B, B G")
COUNTED_FAN = Case(
    "fan",
    {s: {t: t for t in range(2, 16) if s == (1 if t < 9 else t - 7)} for s in range(1, 16)},
    start=1,
    goals=frozenset(),
    state_type="counted",
)


def at(line: TracedLine | None, role: str) -> list[Place]:
    return [line.place(role)] if line else []


def takes(study: Study) -> list[Place]:
    trace = study.trace(FORK)
    choosing = (ln for ln in trace.turn_of("A") if {"min", "sorted", "sort"} & words_of(ln))
    choice = next((line for line in choosing if "len" not in words_of(line)), None)
    taking = trace.taking("A", trace.lines)
    if choice and "min" not in words_of(choice) and choice.at != (taking and taking.at):
        return at(taking, "the next state is taken here") + at(choice, "states are sorted here")
    return at(choice or taking, "the next state is taken here")


def chooses_an_end(study: Study) -> list[Place]:
    """The type of a queue decides the order, and so does pushing at the front."""
    trace = study.trace(FORK)
    queues = (ln for ln in trace.lines if {"Queue", "LifoQueue", "SimpleQueue"} & words_of(ln))
    pushing = trace.pushing("C", trace.turn_of("A"))
    front = pushing if pushing and {"appendleft", "extendleft"} & words_of(pushing) else None
    made = at(next(queues, None), "the frontier's type is chosen here")
    return made + takes(study) + at(front, "successors are put at the front here")


def pushes(study: Study) -> list[Place]:
    """Name the line that builds the entry, which may be in a helper."""
    trace = study.trace(LINE)
    line = trace.pushing("B", trace.turn_of("A"))
    builds = (ln for ln in line.outwards() if has(ln, ast.Tuple, ast.List)) if line else iter(())
    return at(next(builds, line and trace.in_the_loop(line)), "each successor is pushed here")


def looks_inside(study: Study) -> list[Place]:
    return at(next(iter(study.trace().calling("__getattr__")), None), "the attribute is read here")


def pushes_unchecked(study: Study) -> list[Place]:
    """Name the push, if the search never asks whether it has seen a state."""
    return [] if study.trace(WAY_BACK).looked_in else pushes(study)


def compares(study: Study) -> list[Place]:
    """Name the line that sorts or compares, or else the one that builds the heap's entries."""
    for line in [each for each in study.trace().lines if each.raised][-1:]:
        if {"sort", "sorted", "min", "max"} & words_of(line) or line.function == "__lt__":
            return at(line, "states or entries are compared here")
    return pushes(study)


def calls(function: str) -> Locator:
    return lambda study: at(
        next(iter(study.trace().calling(function)), None), f"{function} is called here"
    )


def tests_goal(study: Study) -> list[Place]:
    trace = study.trace(LINE)
    tests = map(trace.in_the_loop, trace.calling("is_goal_state", "G"))
    return at(next(tests, None), "the goal is tested here")


def goes_on(study: Study) -> list[Place]:
    """Name the goal test, and a `break` after it, which can leave only one loop."""
    trace = study.trace(FORK)
    tests = trace.calling("is_goal_state", "G")
    later = trace.until_the_loop_repeats(trace.lines[tests[0].index :]) if tests else []
    breaks = (line for line in later if isinstance(line.statement, ast.Break))
    skips = (line for line in later if isinstance(line.statement, ast.Continue))
    leaves = at(next(breaks, None), "this leaves only the innermost loop")
    return (leaves or at(next(skips, None), "this goes on with the loop")) + tests_goal(study)


def stands_in_for_the_goal_test(study: Study) -> list[Place]:
    """Name the test after which the search returns from its loop, or else the loop itself."""
    trace = study.trace(LINE)
    own = [line for line in trace.lines if line.function == trace.loop_function]
    tests = [line for line in own if isinstance(line.statement, ast.If)]
    for line in tests:
        if any(isinstance(node, ast.Return | ast.Break) for node in ast.walk(line.statement)):
            return at(line, "this test decides when the search stops")
    loops = (line for line in own if isinstance(line.statement, ast.While))
    return at(next(loops, None), "this loop never tests for a goal")


def adds_nothing(study: Study) -> list[Place]:
    """Name the last line that is run for the start's successor."""
    trace = study.trace(LINE)
    lines = trace.until_the_loop_repeats(trace.turn_of("S"))
    loop = next((ln.statement for ln in lines if isinstance(ln.statement, ast.For)), None)
    inside = [ln for ln in lines if loop and ln.statement in ast.walk(loop)]
    last = [line for line in inside if line.statement is not loop] or inside or lines[:1]
    return at(next(reversed(last), None), "a successor gets this far, and never waits its turn")


def loses(study: Study) -> list[Place]:
    """Name the line that puts one state in the place of another, or that ends the loop early."""
    trace = study.trace(_with_names(study.run.case))
    for line in trace.lines:
        for change in line.changes:
            gone = {name for item in change.removed for name in item}
            gone -= {name for item in change.added for name in item}
            is_replaced = change.container == trace.frontier and change.added
            if is_replaced and any(not trace.expanding(state) for state in gone):
                return at(line, "a waiting state is replaced by another here")
    return leaves_the_loop(study)


def sets_a_bound(study: Study) -> list[Place]:
    """Name a large number in the search's code, or the name of one."""
    tree = [node for line in study.trace(LINE).lines[:1] for node in study.tracing.tree(line.file)]
    constants = (
        n for n in tree if isinstance(n, ast.Assign) and word(n.targets[0]) in study.code.words
    )
    for node in (*study.code.nodes, *(n for each in constants for n in ast.walk(each))):
        match node:
            case ast.Constant(int(size) | float(size)) if size >= 100:
                return study.place(node.lineno, "this number sets a bound")
            case ast.BinOp(ast.Constant(), ast.Pow() | ast.LShift(), ast.Constant()):
                return study.place(node.lineno, "this number sets a bound")
    return []


def _with_names(case: Case) -> Case:
    """Only strings can be followed into containers."""
    is_named = isinstance(case.start, str)
    return case if is_named else relabel(case, {state: f"state {state}" for state in case.states})


def overwrites(study: Study) -> list[Place]:
    by_cost = study.run.algorithm.measure == "cost"
    trace = study.trace(named.WORSE_LATER if by_cost else sketch("", "S B, S C, B X, C X, X G"))
    turn = max((trace.turn_of(parent) for parent in "BC"), key=lambda r: r[0].index if r else -1)
    stores = (line for line, change in trace.storing("X", turn) if change.removed)
    if not (store := next(stores, None)):
        return []
    tests = [ln for ln in turn[: turn.index(store)] if has(ln, ast.Lt, ast.LtE, ast.Gt, ast.GtE)]
    guards = [
        ln
        for ln in tests
        if any(n is store.statement or isinstance(n, ast.Continue) for n in ast.walk(ln.statement))
        and "len" not in words_of(ln)
    ]
    letting = at(next(reversed(guards), None), "a worse way gets past this test")
    return letting + at(store, "a state's parent or cost is replaced here")


def repeats(study: Study) -> list[Place]:
    trace = study.trace(case := _with_names(study.run.case))
    twice = [state for state in case.states if len(trace.calling("get_successors", state)) > 1]
    if not twice:
        return []
    mark = trace.marking(twice[0])
    for line in trace.lines if mark else ():
        for change in line.changes:
            is_mark = mark and change.container == mark[1].container
            if is_mark and [twice[0]] in change.removed and not change.added:
                return at(line, "a state's mark is taken away here")
    again = trace.in_the_loop(trace.calling("get_successors", twice[0])[1])
    return at(mark and mark[0], "states are marked as seen here") + at(
        again, "a state is expanded again here"
    )


def never_marks_the_start(study: Study) -> list[Place]:
    trace = study.trace(WAY_BACK)
    mark, first = trace.marking("A"), trace.expanding("S")
    if not (mark and first) or mark[1].name not in trace.looked_in:
        return []
    before = trace.lines[: first.index]
    changes = [(ln, c) for ln in before for c in ln.changes if c.container == mark[1].container]
    if not changes or any("S" in item for _, change in changes for item in change.added):
        return []
    return at(changes[-1][0], "the start is not marked as seen here")


def scans(study: Study) -> list[Place]:
    trace, counts = study.trace(COUNTED_FAN), Counter[tuple[str, int]]()
    lines = {}
    for line in trace.calling("__eq__"):
        own = next((ln for ln in line.outwards() if not ln.function.startswith("__")), line)
        counts[own.at] += sum(name == "__eq__" for name, _ in line.calls)
        lines[own.at] = own
    often = (lines[key] for key, count in counts.most_common(2) if count > counts.total() / 4)
    return [line.place("states are compared here, one by one") for line in often]


def leaves_the_loop(study: Study) -> list[Place]:
    """Name the first `return` or `break` inside a loop of the search's own function."""
    trace = study.trace()
    own = [line for line in trace.lines if line.function == trace.loop_function]
    loops = {line.statement for line in own if isinstance(line.statement, ast.For | ast.While)}
    inside = {node for loop in loops for node in ast.walk(loop)}
    exits = (
        ln
        for ln in own
        if isinstance(ln.statement, ast.Return | ast.Break) and ln.statement in inside
    )
    return at(next(exits, None), "the loop ends here, with states left to try")


def takes_for_false(study: Study) -> list[Place]:
    """Find where the run parts from one on the same graph with other states."""
    case = study.run.case
    ordinary = study.trace(relabel(case, {state: 7 + n for n, state in enumerate(case.states)}))
    for usual, actual in zip(ordinary.lines, study.trace().lines, strict=False):
        if (usual.after and usual.after.at) != (actual.after and actual.after.at):
            return at(actual, "a state 0 or () is treated differently here")
    return []


def recurses(study: Study) -> list[Place]:
    lines = study.trace(LINE).lines
    again = (ln.caller for ln in lines if ln.caller and ln.caller.function == ln.function)
    return at(next(again, None), "the function calls itself here")


def keeps(study: Study) -> list[Place]:
    """Find where a container is made that is not empty when the second call begins."""
    lines = study.trace(LINE, earlier=[FORK]).lines
    kept = {c.name for ln in lines for c in ln.changes if c.is_new and ln.index < 3 and c.added}
    kept = {c.name for ln in lines for c in ln.changes if not c.is_new} & kept or kept
    for top in study.tracing.tree(lines[0].file) if lines else ():
        for node in (top, *(top.body if isinstance(top, ast.ClassDef) else ())):
            names = {n.id for n in getattr(node, "targets", ()) if isinstance(n, ast.Name)}
            if isinstance(node, ast.FunctionDef) and node.args.defaults:
                names = {each.arg for each in node.args.args[-len(node.args.defaults) :]}
            if names & kept:
                return [
                    Place(
                        lines[0].file,
                        node.lineno,
                        role="this is created once, and shared by all calls",
                    )
                ]
    return []


def words_of(line: TracedLine) -> set[str]:
    return set(map(word, line.nodes()))


def has(line: TracedLine, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in line.nodes())
