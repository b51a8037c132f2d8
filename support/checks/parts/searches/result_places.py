"""Finds the lines that make a search's path and statistics. See places.py."""

from __future__ import annotations

import ast
from collections import Counter
from typing import TYPE_CHECKING

from support.checks.parts.searches.case import sketch
from support.checks.parts.searches.code import word
from support.checks.parts.searches.places import LINE, Locator, at, tests_goal, words_of
from support.checks.parts.searches.traced import Study
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine

DEAD_ENDS = sketch("dead-ends", "S X, S A, S Y, A B, B C, C G")
IN_PLACE = {"reverse", "append", "insert", "extend", "sort"}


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
    returned = getattr(last.statement.value, "elts", ())
    path = next(iter(returned), None) if study.run.path == [] else None
    made_at = source_of(path, last, trace.lines)
    uses = (
        ln
        for ln in trace.lines[made_at.index + 1 : last.index]
        if path and word(path) in words_of(ln)
    )
    is_left_so = made_at is not last and not any(line.changes for line in uses)
    return at(made_at, "the path is set here") * is_left_so + at(
        last, "the result is returned here"
    )


def answers_for_the_start(study: Study) -> list[Place]:
    """Name the goal test, if it is never made on the start, or the return that follows it."""
    if not study.trace(LINE).calling("is_goal_state", "S"):
        return tests_goal(study)
    return [] if study.run.trouble or study.run.asked else returns(study)


def makes_no_path(study: Study) -> list[Place]:
    """Name a line that uses the value of a method such as reverse(), or that drops a result."""
    for line in study.trace().lines if study.run.case.solvable else ():
        methods = {word(node.func) for node in line.nodes() if isinstance(node, ast.Call)}
        if methods & IN_PLACE and isinstance(line.statement, ast.Return | ast.Assign):
            return at(line, "this uses the value of a method that returns None")
        caller = line.caller if len(line.returned or ()) > 1 else None
        if caller and caller.function == line.function and isinstance(caller.statement, ast.Expr):
            return at(caller, "what this call returns is not used")
    return []


def builds_the_path(study: Study) -> list[Place]:
    return walks_back(study) or returns(study)


def ends_the_path(study: Study) -> list[Place]:
    """Name the lines that make the path once the goal is found, for a fault at its goal's end."""
    path, trace = study.run.path or [], study.trace(LINE)
    found = trace.calling("is_goal_state", "G")
    if not found or (len(path) > 2 and path[0] == path[1]):
        return []
    begins = (
        line
        for line in trace.lines[found[0].index :]
        if any(change.is_new and change.type in ("list", "deque") for change in line.changes)
        and not isinstance(line.statement, ast.If | ast.While | ast.For)
    )
    begun = at(next(begins, None), "the path's list is made here")
    is_doubled = path[-1:] == path[-2:-1]
    return begun + ([] if begun and is_doubled else walks_back(study)) or returns(study)


def walks_back(study: Study) -> list[Place]:
    """Name the line that adds the states to the path one by one, if there is one."""
    trace = study.trace(DEAD_ENDS)
    returned = [ln for ln in trace.lines if ln.returned is not None and not ln.caller][-1:]
    states = {value for line in returned for value in line.returned or ()} & DEAD_ENDS.edges.keys()
    # A list that ever gets a state which is not on the path is a list of something else.
    changes = (change for line in trace.lines for change in line.changes)
    others = {c.container for c in changes if any({*item} - states for item in c.added)}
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
    lists = [each for each in grown if grown[each] > 1 and each not in (*others, trace.frontier)]
    return at(last[lists[-1]], "the path is built here") if lists else []


def works_out(key: str) -> Locator:
    """Locate the line that gives one of the statistics its value."""

    def locate(study: Study) -> list[Place]:
        lines = study.trace().lines
        for line in reversed(lines):
            for node in line.nodes():
                if (value := _value_for(key, node)) is not None:
                    if value is node and isinstance(line.statement, ast.Assign):
                        value = line.statement.value
                    return _value_places(key, value, line, lines)
        return returns(study)

    return locate


def _value_places(
    key: str, value: ast.AST, line: TracedLine, lines: list[TracedLine]
) -> list[Place]:
    """Name the line that chooses what to report, and the one that works that value out."""
    from support.checks.diagnosis.trace import source_of

    match value:
        case ast.Call(ast.Name("len"), [ast.Name(name)]) if line.caller and name in line.parameters:
            return at(line.caller, f"the list for {key} is passed here")
    here = line.place(f"{key} gets its value here")
    here = here._replace(line=getattr(value, "lineno", here.line))
    source = source_of(value, line, lines)
    if source is line:
        return [here]
    if isinstance(value, ast.Attribute) and source.function != line.function:
        return [here, source.place("that value is worked out here")]
    return [source.place(here.role)]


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
