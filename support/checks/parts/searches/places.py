"""Finds the lines of each mistake in a traced run. Each function returns its likeliest line first.

A place says only what the trace showed, so its role is worded as a fact.
"""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from support.checks.parsing import word
from support.checks.parts.searches import named
from support.checks.parts.searches.case import Case, relabel, sketch
from support.checks.parts.searches.traced import Locator, Study, first, storing
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine

LINE = sketch("line", "S A 2, A B 3, B C 4, C G 5")
FORK = sketch("fork", "S A 2, S B 3, A C 4, B D 5, C E, D F, E G 9")
WAY_BACK = sketch("way-back", "S A, A S, A B, B G")
DEAD_ENDS = sketch("dead-ends", "S X, S A, S Y, A B, B C, C G")
_FAN: Any = {s: {t: t for t in range(2, 16) if s == (1 if t < 9 else t - 7)} for s in range(1, 16)}
COUNTED_FAN = Case("fan", _FAN, start=1, goals=frozenset(), state_type="counted")
IN_PLACE = {"reverse", "append", "insert", "extend", "sort"}


def calls(function: str, role: str = "") -> Locator:
    return lambda study: first(
        study.trace().calling(function), role or f"{function} is called here"
    )


def takes(study: Study) -> list[Place]:
    trace, role = study.trace(FORK), "the next state is taken here"
    ranking = (line for line in trace.turn_of("A") if line.mentions("min", "sorted", "sort"))
    choices = [line for line in ranking if not line.mentions("len")]
    taking = trace.taking("A", trace.lines)
    if choices and not choices[0].mentions("min") and all(ln.at != choices[0].at for ln in taking):
        return first(taking, role) + first(choices, "states are sorted here")
    return first(choices or taking, role)


def chooses_an_end(study: Study) -> list[Place]:
    """The type of a queue decides the order, and so does pushing at the front."""
    trace = study.trace(FORK)
    queues = (line for line in trace.lines if line.mentions("Queue", "LifoQueue", "SimpleQueue"))
    front = (line for line in trace.pushing("C", "A") if line.mentions("appendleft", "extendleft"))
    made = first(queues, "the frontier's type is chosen here")
    return made + takes(study) + first(front, "successors are put at the front here")


def pushes(study: Study) -> list[Place]:
    """Name the line that builds the entry, which may be in a helper."""
    trace = study.trace(LINE)
    for line in trace.pushing("B", "A"):
        builds = [each for each in line.outwards() if each.has(ast.Tuple, ast.List)]
        return first(builds or [trace.in_the_loop(line)], "each successor is pushed here")
    return []


def pushes_unchecked(study: Study) -> list[Place]:
    """Name the push, if the search never asks whether it has seen a state."""
    return [] if study.trace(WAY_BACK).looked_in else pushes(study)


def compares(study: Study) -> list[Place]:
    """Name the line that sorts or compares, or else the one that builds the heap's entries."""
    for line in [each for each in study.trace().lines if each.raised][-1:]:
        if line.mentions("sort", "sorted", "min", "max") or line.function == "__lt__":
            return [line.place("states or entries are compared here")]
    return pushes(study)


def tests_goal(study: Study) -> list[Place]:
    trace = study.trace(LINE)
    tests = map(trace.in_the_loop, trace.calling("is_goal_state", "G"))
    return first(tests, "the goal is tested here")


def goes_on(study: Study) -> list[Place]:
    """Name the goal test, and a `break` after it, which can leave only one loop."""
    trace = study.trace(FORK)
    tests = trace.calling("is_goal_state", "G")
    later = trace.until_the_loop_repeats(trace.lines[tests[0].index :]) if tests else []
    leaves = first(
        (ln for ln in later if ln.is_a(ast.Break)), "this leaves only the innermost loop"
    )
    skips = first((ln for ln in later if ln.is_a(ast.Continue)), "this goes on with the loop")
    return (leaves or skips) + tests_goal(study)


def stands_in_for_the_goal_test(study: Study) -> list[Place]:
    """Name the test after which the search returns from its loop, or else the loop itself."""
    own = study.trace(LINE).own
    for line in (line for line in own if line.is_a(ast.If)):
        if any(isinstance(node, ast.Return | ast.Break) for node in ast.walk(line.statement)):
            return [line.place("this test decides when the search stops")]
    return first((line for line in own if line.is_a(ast.While)), "this loop never tests for a goal")


def adds_nothing(study: Study) -> list[Place]:
    """Name the last line that is run for the start's successor."""
    trace = study.trace(LINE)
    lines = trace.until_the_loop_repeats(trace.turn_of("S"))
    loop = next((line.statement for line in lines if line.is_a(ast.For)), None)
    inside = [line for line in lines if loop and line.statement in ast.walk(loop)]
    body = [line for line in inside if line.statement is not loop] or inside or lines[:1]
    return first(reversed(body), "a successor gets this far, and never waits its turn")


def loses(study: Study) -> list[Place]:
    """Name the line that puts one state in the place of another, or that ends the loop early."""
    trace = study.trace(_with_names(study.run.case))
    for change in trace.changes:
        is_replaced = change.container == trace.frontier and change.added
        if is_replaced and not all(map(trace.turn_of, change.lost - change.gained)):
            return [change.line.place("a waiting state is replaced by another here")]
    return leaves_the_loop(study)


def sets_a_bound(study: Study) -> list[Place]:
    """Name a large number in the search's code, or the name of one."""
    tree = [node for line in study.trace(LINE).lines[:1] for node in study.tracing.tree(line.file)]
    assignments = (node for node in tree if isinstance(node, ast.Assign))
    constants = (each for each in assignments if word(each.targets[0]) in study.code.words)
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
    """Name the store of the second way to X, and the test that lets it by."""
    by_cost = study.run.algorithm.measure == "cost"
    trace = study.trace(named.WORSE_LATER if by_cost else sketch("", "S B, S C, B X, C X, X G"))
    turn = max(map(trace.turn_of, "BC"), key=lambda lines: lines[0].index if lines else -1)
    if not (store := next((change.line for change in storing("X", turn) if change.removed), None)):
        return []

    def guards(line: TracedLine) -> bool:
        inside = ast.walk(line.statement)
        decides = any(node is store.statement or isinstance(node, ast.Continue) for node in inside)
        return decides and line.has(ast.Lt, ast.LtE, ast.Gt, ast.GtE) and not line.mentions("len")

    tests = filter(guards, reversed(turn[: turn.index(store)]))
    letting = first(tests, "a worse way gets past this test")
    return [*letting, store.place("a state's parent or cost is replaced here")]


def repeats(study: Study) -> list[Place]:
    trace = study.trace(case := _with_names(study.run.case))
    for state in case.states:
        if again := trace.calling("get_successors", state)[1:]:
            expanded = trace.in_the_loop(again[0]).place("a state is expanded again here")
            if not (mark := trace.marking(state)):
                return [expanded]
            for change in trace.changes:
                if (
                    change.container == mark.container
                    and [state] in change.removed
                    and not change.added
                ):
                    return [change.line.place("a state's mark is taken away here")]
            return [mark.line.place("states are marked as seen here"), expanded]
    return []


def never_marks_the_start(study: Study) -> list[Place]:
    trace = study.trace(WAY_BACK)
    mark, turn = trace.marking("A"), trace.turn_of("S")
    if not (mark and turn) or mark.name not in trace.looked_in:
        return []
    before = (change for change in trace.changes if change.line.index < turn[0].index)
    marks = [change for change in before if change.container == mark.container]
    if not marks or any("S" in change.gained for change in marks):
        return []
    return [marks[-1].line.place("the start is not marked as seen here")]


def scans(study: Study) -> list[Place]:
    counts = Counter[Place]()
    for line in study.trace(COUNTED_FAN).calling("__eq__"):
        own = next((ln for ln in line.outwards() if not ln.function.startswith("__")), line)
        place = own.place("states are compared here, one by one")
        counts[place] += sum(name == "__eq__" for name, _ in line.calls)
    return [place for place, count in counts.most_common(2) if count > counts.total() / 4]


def leaves_the_loop(study: Study) -> list[Place]:
    """Name the first `return` or `break` inside a loop of the search's own function."""
    own = study.trace().own
    loops = {line.statement for line in own if line.is_a(ast.For, ast.While)}
    inside = {node for loop in loops for node in ast.walk(loop)}
    exits = (line for line in own if line.is_a(ast.Return, ast.Break) and line.statement in inside)
    return first(exits, "the loop ends here, with states left to try")


def takes_for_false(study: Study) -> list[Place]:
    """Find where the run first differs from one on the same graph with other states."""
    case = study.run.case
    ordinary = study.trace(relabel(case, {state: 7 + n for n, state in enumerate(case.states)}))
    pairs = zip(ordinary.lines, study.trace().lines, strict=False)
    differing = (actual for usual, actual in pairs if usual.goes_to != actual.goes_to)
    return first(differing, "a state 0 or () is treated differently here")


def recurses(study: Study) -> list[Place]:
    lines = study.trace(LINE).lines
    again = (ln.caller for ln in lines if ln.caller and ln.caller.function == ln.function)
    return first(again, "the function calls itself here")


def keeps(study: Study) -> list[Place]:
    """Find where a container is made that is not empty when the second call begins."""
    trace, role = study.trace(LINE, earlier=[FORK]), "this is created once, and shared by all calls"
    kept = {c.name for c in trace.changes if c.is_new and c.line.index < 3 and c.added}
    kept = {c.name for c in trace.changes if not c.is_new} & kept or kept
    for top in study.tracing.tree(trace.lines[0].file) if kept else ():
        for node in (top, *(top.body if isinstance(top, ast.ClassDef) else ())):
            names = {n.id for n in getattr(node, "targets", ()) if isinstance(n, ast.Name)}
            if isinstance(node, ast.FunctionDef) and node.args.defaults:
                names = {each.arg for each in node.args.args[-len(node.args.defaults) :]}
            if names & kept:
                return [Place(trace.lines[0].file, node.lineno, role=role)]
    return []


# The lines that make the path and the statistics.


def returns(study: Study) -> list[Place]:
    """Name the line that raised or returned, in the search's own function if it was running."""
    if made := makes_no_path(study):
        return made
    trace, trouble = study.trace(), study.run.trouble
    if trouble and (raising := [line for line in trace.lines if line.raised]):
        line, loops = raising[-1], []
        if "empty" in trouble.message:  # a helper that takes from the frontier was only asked to
            line = trace.in_the_loop(line)
            loops = [each for each in trace.lines[: line.index] if each.is_a(ast.While)]
        goes_round = first(reversed(loops), "this goes on when nothing is left")
        return [*goes_round, line.place("with no path, your code fails here")]
    if not (last := trace.last_return()):
        return []
    if not isinstance(last.statement, ast.Return):
        role = "the function ends here, with no return"
        return [Place(last.file, last.statement.end_lineno or 0, role=role)]
    places = [last.place("the result is returned here")]
    for path in getattr(last.statement.value, "elts", ())[:1] if study.run.path == [] else ():
        set_at = last.source_of(path)
        later = trace.lines[set_at.index + 1 : last.index]
        if set_at is not last and not any(ln.changes and ln.mentions(word(path)) for ln in later):
            places.insert(0, set_at.place("the path is set here"))
    return places


def answers_for_the_start(study: Study) -> list[Place]:
    """Name the goal test, if it is never made on the start, or the return that follows it."""
    if not study.trace(LINE).calling("is_goal_state", "S"):
        return tests_goal(study)
    return [] if study.run.trouble or study.run.asked else returns(study)


def makes_no_path(study: Study) -> list[Place]:
    """Name a line that uses the value of a method such as reverse(), or that drops a result."""
    for line in study.trace().lines if study.run.case.solvable else ():
        methods = {word(node.func) for node in line.nodes() if isinstance(node, ast.Call)}
        if methods & IN_PLACE and line.is_a(ast.Return, ast.Assign):
            return [line.place("this uses the value of a method that returns None")]
        caller = line.caller if len(line.returned or ()) > 1 else None
        if caller and caller.function == line.function and caller.is_a(ast.Expr):
            return [caller.place("what this call returns is not used")]
    return []


def builds_the_path(study: Study) -> list[Place]:
    return walks_back(study) or returns(study)


def ends_the_path(study: Study) -> list[Place]:
    """Name the lines that make the path once the goal is found, for a fault at its goal's end."""
    path, trace = study.run.path or [], study.trace(LINE)
    found = trace.calling("is_goal_state", "G")
    if not found or (len(path) > 2 and path[0] == path[1]):
        return []
    making = (c.line for c in trace.changes if c.is_new and c.is_list)
    later = (
        ln
        for ln in making
        if ln.index >= found[0].index and not ln.is_a(ast.If, ast.While, ast.For)
    )
    made = first(later, "the path's list is made here")
    is_doubled = path[-1:] == path[-2:-1]
    return made + ([] if made and is_doubled else walks_back(study)) or returns(study)


def walks_back(study: Study) -> list[Place]:
    """Name the line that adds the states to the path one by one, if there is one."""
    trace = study.trace(DEAD_ENDS)
    returned = [ln for ln in trace.lines if ln.returned is not None and not ln.caller][-1:]
    states = {value for line in returned for value in line.returned or ()} & DEAD_ENDS.edges.keys()
    # A list that ever gets a state which is not on the path is a list of something else.
    others = {trace.frontier, *(c.container for c in trace.changes if c.gained - states)}
    adding = defaultdict(list)
    for change in trace.changes:
        singly = change.added and all(len(item) == 1 for item in change.added)
        if change.is_list and singly and not change.removed and change.container not in others:
            adding[change.container].append(change.line)
    second = [lines[1] for lines in adding.values() if len(lines) > 1]
    return first(reversed(second), "the path is built here")


def works_out(key: str) -> Locator:
    """Locate the line that reports one of the statistics, and the one that works its value out."""
    return partial(_works_out, key)


def _works_out(key: str, study: Study) -> list[Place]:
    for line in reversed(study.trace().lines):
        if not (value := next(_values_for(key, line), None)):
            continue
        match value:
            case ast.Call(ast.Name("len"), [ast.Name(name)]) if (
                line.caller and name in line.parameters
            ):
                return [line.caller.place(f"the list for {key} is passed here")]
        here = Place(line.file, value.lineno, role=f"{key} gets its value here")
        source = line.source_of(value)
        if isinstance(value, ast.Attribute) and source.function != line.function:
            return [here, source.place("that value is worked out here")]
        return [here if source is line else source.place(here.role)]
    return returns(study)


def _values_for(key: str, line: TracedLine) -> Iterator[ast.expr]:
    """Yield what a line gives to the key, keyword or attribute of that name."""
    for node in line.nodes():
        match node:
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                yield from (value for each, value in pairs if getattr(each, "value", None) == key)
            case ast.keyword(name, value) if name == key:
                yield value
            case ast.Subscript(slice=ast.Constant(name)) | ast.Attribute(attr=name):
                if name == key and isinstance(node.ctx, ast.Store):
                    yield line.statement.value if isinstance(line.statement, ast.Assign) else node
