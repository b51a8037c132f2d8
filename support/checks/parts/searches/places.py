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
from support.checks.parts.searches.traced import Study, TracedSearch, parting
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine

Locator = Callable[[Study], list[Place]]

IN_PLACE = {"reverse", "append", "insert", "extend", "sort"}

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
    sorts = [ln for ln in trace.round("A") if {"min", "sort", "sorted"} & _words(ln)]
    sorts = [line for line in sorts if "len" not in _words(line)]
    return at(next(iter(sorts), trace.taking("A", trace.lines)), "the next state is taken here")


def pushes(study: Study) -> list[Place]:
    """Name the line that builds the entry, which may be in a helper."""
    trace = study.trace(LINE)
    line = trace.pushing("B", trace.round("A"))
    builds = (ln for ln in line.outwards() if _has(ln, ast.Tuple, ast.List)) if line else iter(())
    return at(next(builds, line and trace.in_the_loop(line)), "each successor is pushed here")


def looks_inside(study: Study) -> list[Place]:
    return at(next(iter(study.trace().calling("__getattr__")), None), "the attribute is read here")


def pushes_unchecked(study: Study) -> list[Place]:
    """Name the push, if the search never asks whether it has seen a state."""
    return [] if study.trace(WAY_BACK).looked_in else pushes(study)


def compares(study: Study) -> list[Place]:
    """Name the line that sorts or compares, or else the one that builds the heap's entries."""
    for line in [each for each in study.trace().lines if each.raised][-1:]:
        if {"sort", "sorted", "min", "max"} & _words(line) or line.function == "__lt__":
            return at(line, "they are compared here")
    return pushes(study)


def calls(function: str) -> Locator:
    return lambda study: at(
        next(iter(study.trace().calling(function)), None), f"{function} is called here"
    )


def tests_goal(study: Study) -> list[Place]:
    trace = study.trace(LINE)
    tests = map(trace.in_the_loop, trace.calling("is_goal_state", "G"))
    return at(next(tests, None), "the goal is tested here")


def skips_the_start(study: Study) -> list[Place]:
    """Name the goal test, if it is never made on the start."""
    tested = study.trace(LINE).calling("is_goal_state", "S")
    return [] if tested else tests_goal(study)


def goes_on(study: Study) -> list[Place]:
    """Name the goal test, and a `break` after it, which can leave only one loop."""
    trace = study.trace(FORK)
    tests = trace.calling("is_goal_state", "G")
    later = trace.until_the_loop_repeats(trace.lines[tests[0].index :]) if tests else []
    breaks = (line for line in later if isinstance(line.statement, ast.Break))
    return at(next(breaks, None), "this leaves only the innermost loop") + tests_goal(study)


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
    lines = trace.until_the_loop_repeats(trace.round("S"))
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


def disturbs_the_heap(study: Study) -> list[Place]:
    return study.place(study.code.disturbs_heap[0], "the heap is changed here, without heapq")


def changes_an_entry(study: Study) -> list[Place]:
    return study.place(study.code.changes_entry[0], "an entry is changed here, where it lies")


def _with_names(case: Case) -> Case:
    """Only strings can be followed into containers."""
    is_named = isinstance(case.start, str)
    return case if is_named else relabel(case, {state: f"state {state}" for state in case.states})


def estimates(study: Study) -> list[Place]:
    trace = study.trace(LINE)
    for line in (each for each in trace.calling("heuristic") if each in trace.round("A")):
        # A helper that only passes the estimate on did not choose what to ask about.
        while line.caller and _only_passes_on(line):
            line = line.caller
        return at(line, "the heuristic is called here")
    return pushes(study)


def _only_passes_on(line: TracedLine) -> bool:
    """A lambda, or a function that is used as a `key`, is itself the priority."""
    is_key = line.function == "<lambda>" or any(
        getattr(n, "arg", "") == "key" for ln in line.outwards() for n in ln.nodes()
    )
    return isinstance(line.statement, ast.Return) and not (is_key or _has(line, ast.BinOp))


def adds_up_g(study: Study) -> list[Place]:
    """Name the sum that counts moves where costs are due, or else the first sum."""
    from support.checks.diagnosis.trace import source_of

    trace = study.trace(LINE)
    sums = _sums_for_the_priority(trace)
    terms = [source_of(node, line, trace.lines) for line in sums for node in line.nodes()]
    terms += [ln for ln in trace.round("A") if any(change.added for change in ln.changes)]
    by_moves = (ln for ln in terms if not _counts(ln) and ("len" in _words(ln) or _adds_one(ln)))
    return at(next(by_moves, sums[0]), "a successor's cost is computed here") if sums else []


def builds_on_f(study: Study) -> list[Place]:
    """Name the sum that uses the priority with which the parent was taken, or else has h in it."""
    trace = study.trace(LINE)
    taken = trace.taking("A", trace.lines)
    stored = [n for n in (taken.nodes() if taken else ()) if isinstance(n, ast.Tuple) and n.elts]
    names = {word(stored[0].elts[0])} if stored else set()
    using = (line for line in _sums_for_the_priority(trace) if names & _words(line))
    return at(next(using, None), "the parent's priority is added in here") or estimates(study)


def rounds(study: Study) -> list[Place]:
    lines = study.trace(LINE).round("A")
    rounding = (ln for ln in lines if {"int", "round", "floor", "ceil"} & _words(ln))
    return at(next(rounding, None), "a number is rounded here")


def applies_the_weight(study: Study) -> list[Place]:
    lines = study.trace(LINE).lines
    weight = {*lines[0].parameters[1:2]} if lines else set()
    using = (line for line in lines if weight & _words(line) and _has(line, ast.BinOp))
    return at(next(using, None), "the weight is used here") or estimates(study)


def _sums_for_the_priority(trace: TracedSearch) -> list[TracedLine]:
    """List the sums in one round, other than counts, tests and the joining of paths."""

    def is_sum(node: ast.AST) -> bool:
        is_path = isinstance(getattr(node, "right", None), ast.List | ast.Tuple)
        return isinstance(getattr(node, "op", None), ast.Add) and not is_path

    lines = trace.until_the_loop_repeats(trace.round("A"))
    sums = [line for line in lines if not _counts(line) and any(map(is_sum, line.nodes()))]
    return sorted(sums, key=lambda line: isinstance(line.statement, ast.If))


def _adds_one(line: TracedLine) -> bool:
    sums = (node for node in line.nodes() if isinstance(node, ast.BinOp))
    return any(getattr(side, "value", None) == 1 for n in sums for side in (n.left, n.right))


def _counts(line: TracedLine) -> bool:
    """Say whether it adds to its own target, as `count = count + 1` does."""
    match line.statement:
        case ast.Assign(targets=[target], value=ast.BinOp(left=left, right=ast.Constant())):
            return ast.unparse(target) == ast.unparse(left)
    return False


def _turns_away(trace: TracedSearch, usual: list[TracedLine], parent: str) -> TracedLine | None:
    """Find the test that keeps X from being expanded after `parent`, unlike in a `usual` round."""
    actual = trace.round(parent)
    if trace.pushing("X", actual) and (taken := trace.taking("X", actual)):
        after = trace.until_the_loop_repeats(actual[actual.index(taken) + 1 :])
        return next((line for line in reversed(after) if isinstance(line.statement, ast.If)), None)
    stores = [n for n, line in enumerate(usual) if trace.storing("X", [line])]
    pushes = [n for n in stores if any(c.type in ("list", "deque") for c in usual[n].changes)]
    return parting(usual[: min(pushes or stores or [len(usual)])], actual)


def turns_away_a_better_way(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    line = _turns_away(trace, trace.round("C"), "B")
    return at(line, "a cheaper way to a state is ignored here")


def does_not_push_again(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    line = _turns_away(trace, trace.round("C"), "B")
    return at(line, "a cheaper way is not pushed here") or stores_a_better_way(study)


def stores_a_better_way(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    usual, actual = trace.round("C"), trace.round("B")
    noting = next((line for line, _ in trace.storing("X", actual)), None)
    parents = [ln for ln, change in trace.storing("X", usual) if ["X", "C"] in change.added]
    test = parting(usual[: usual.index(parents[0])], actual) if parents else None
    if test and noting and test.at > noting.at:
        return at(test, "the new parent is skipped here")
    return at(noting, "the new cost is saved here, not the parent")


def does_not_reopen(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_AFTER_EXPANDING)
    first, again = trace.round("D"), trace.round("E")
    # The container of closed states is the one that gets X only when its turn has come.
    taken = trace.taking("X", first)
    later = first[first.index(taken) :] + trace.round("X")[:4] if taken else []
    closed = {
        change.name
        for _, change in trace.storing("X", later)
        if change.container != trace.frontier and change.added[0][:1] == ["X"]
    }
    ifs = (ln for ln in trace.until_the_loop_repeats(again) if isinstance(ln.statement, ast.If))
    tests = [line for line in ifs if closed & _words(line)]
    if trace.pushing("X", again):  # so it was turned away after that, when it was taken
        tests = []
    line = next(iter(tests), None) or _turns_away(trace, first, "E")
    return at(line, "an expanded state is not reopened here")


def overwrites(study: Study) -> list[Place]:
    by_cost = study.run.algorithm.measure == "cost"
    trace = study.trace(named.WORSE_LATER if by_cost else sketch("", "S B, S C, B X, C X, X G"))
    rounds = max((trace.round(parent) for parent in "BC"), key=lambda r: r[0].index if r else -1)
    stores = (line for line, change in trace.storing("X", rounds) if change.removed)
    if not (store := next(stores, None)):
        return []
    tests = [
        ln for ln in rounds[: rounds.index(store)] if _has(ln, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
    ]
    guards = [
        ln for ln in tests if store.statement in ast.walk(ln.statement) and "len" not in _words(ln)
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
    return at(mark and mark[0], "a state is marked as seen only here") + at(
        again, "it is expanded again here"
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


def returns(study: Study) -> list[Place]:
    """Name the line that raised or returned, in the search's own function if it was running."""
    from support.checks.diagnosis.trace import source_of

    if made := makes_no_path(study):
        return made
    trace = study.trace()
    if raising := [line for line in trace.lines if line.raised and study.run.trouble]:
        # A helper that takes from an empty frontier was only asked to.
        is_empty = "empty" in str(study.run.trouble and study.run.trouble.message)
        line = trace.in_the_loop(raising[-1]) if is_empty else raising[-1]
        loops = [ln for ln in trace.lines[: line.index] if isinstance(ln.statement, ast.While)]
        goes_round = (
            at(loops[-1], "this goes on when nothing is left") if is_empty and loops else []
        )
        return goes_round + at(line, "with no path, your code fails here")
    if not (last := trace.last_return()):
        return []
    if not isinstance(last.statement, ast.Return):
        role = "the function ends here, with no return"
        return [Place(last.file, last.statement.end_lineno or 0, role=role)]
    path = (
        next(iter(getattr(last.statement.value, "elts", ())), None)
        if study.run.path == []
        else None
    )
    made_at = source_of(path, last, trace.lines)
    uses = (
        ln
        for ln in trace.lines[made_at.index + 1 : last.index]
        if path and word(path) in _words(ln)
    )
    is_left_so = made_at is not last and not any(line.changes for line in uses)
    return at(made_at, "the path is set here") * is_left_so + at(
        last, "the result is returned here"
    )


def makes_no_path(study: Study) -> list[Place]:
    """Name a line that uses the value of a method such as reverse(), which is None."""
    for line in study.trace().lines if study.run.case.solvable else ():
        methods = {word(node.func) for node in line.nodes() if isinstance(node, ast.Call)}
        if methods & IN_PLACE and isinstance(line.statement, ast.Return | ast.Assign):
            return at(line, "this uses the value of a method that returns None")
    return []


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


def builds_the_path(study: Study) -> list[Place]:
    return walks_back(study) or returns(study)


def walks_back(study: Study) -> list[Place]:
    """Name the line that adds the states to the path one by one, if there is one."""
    trace = study.trace(LINE)
    returned = [ln for ln in trace.lines if ln.returned is not None and not ln.caller][-1:]
    states = [value for line in returned for value in line.returned or () if value in LINE.edges]
    grown = Counter[int]()
    last: dict[int, TracedLine] = {}
    for line in trace.lines:
        for change in line.changes:
            alone = all(len(item) == 1 and item[0] in states for item in change.added)
            if change.type in ("list", "deque") and change.added and alone and not change.removed:
                grown[change.container] += 1
                last[change.container] = (
                    line if grown[change.container] <= 2 else last[change.container]
                )
    lists = [each for each in grown if grown[each] > 1 and each != trace.frontier]
    return at(last[lists[-1]], "the path is built here") if lists else []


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


def works_out(key: str) -> Locator:
    """Locate the line that gives one of the statistics its value."""

    def locate(study: Study) -> list[Place]:
        from support.checks.diagnosis.trace import source_of

        lines = study.trace().lines
        for line in reversed(lines):
            for node in line.nodes():
                if (value := _value_for(key, node)) is not None:
                    if value is node and isinstance(line.statement, ast.Assign):
                        value = line.statement.value
                    return at(source_of(value, line, lines), f"{key} gets its value here")
        return returns(study)

    return locate


def _value_for(key: str, node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return next((value for k, value in pairs if getattr(k, "value", None) == key), None)
        case ast.keyword(arg=name, value=value) if name == key:
            return value
        case ast.Subscript(slice=ast.Constant(value=name), ctx=ast.Store()) if name == key:
            return node
        case ast.Attribute(attr=name, ctx=ast.Store()) if name == key:
            return node
    return None


def _words(line: TracedLine) -> set[str]:
    return set(map(word, line.nodes()))


def _has(line: TracedLine, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in line.nodes())
