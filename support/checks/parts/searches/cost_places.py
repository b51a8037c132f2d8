"""Finds the lines of the mistakes in a search's costs and priorities. See places.py."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from support.checks.parsing import word
from support.checks.parts.searches import named
from support.checks.parts.searches.places import FORK, LINE, pushes
from support.checks.parts.searches.traced import Study, TracedSearch, first, storing
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine


def gives_the_priority(study: Study) -> list[Place]:
    """Name the push in the search's own loop, since a helper only passes the priority on."""
    trace = study.trace(LINE)
    pushing = map(trace.in_the_loop, trace.pushing("B", "A"))
    return _ranks(study) + first(pushing, "each successor is pushed here")


def leaves_out_g(study: Study) -> list[Place]:
    return _ranks(study) + estimates(study)


def _ranks(study: Study) -> list[Place]:
    """Name a `key` or a `__lt__` that works out the priority, and does not only look one up."""
    lines = study.trace(FORK).lines
    ranking = [line for line in lines if line.function == "__lt__"] + [*filter(_has_key, lines)]
    working = (line for line in ranking if line.mentions("g", "h", "cost", "heuristic"))
    return first(working, "waiting states are ranked here")


def _has_key(line: TracedLine) -> bool:
    return any(getattr(node, "arg", "") == "key" for node in line.nodes())


def scales(study: Study) -> list[Place]:
    products = (line for line in study.trace(LINE).turn_of("A") if line.has(ast.Mult, ast.Div))
    return first(products, "a number is scaled here") or estimates(study)


def rounds(study: Study) -> list[Place]:
    lines = study.trace(LINE).turn_of("A")
    rounding = (line for line in lines if line.mentions("int", "round", "floor", "ceil"))
    return first(rounding, "a number is rounded here")


def applies_the_weight(study: Study) -> list[Place]:
    lines = study.trace(LINE).lines
    using = (ln for ln in lines if ln.mentions(*lines[0].parameters[1:2]) and ln.has(ast.BinOp))
    return first(using, "the weight is used here") or estimates(study)


def disturbs_the_heap(study: Study) -> list[Place]:
    return study.place(study.code.disturbs_heap[0], "the heap is changed here, without heapq")


def changes_an_entry(study: Study) -> list[Place]:
    return study.place(study.code.changes_entry[0], "an entry is changed here, where it lies")


def _estimating(trace: TracedSearch) -> list[TracedLine]:
    """Return the lines that call the heuristic in one turn."""
    turn = trace.turn_of("A")
    return [line for line in trace.calling("heuristic") if line in turn]


def estimates(study: Study) -> list[Place]:
    """Name the call of the heuristic, outside any helper that only passes the estimate on."""
    for line in _estimating(study.trace(LINE)):
        while line.caller and line.is_a(ast.Return) and not line.has(ast.BinOp):
            if line.function == "<lambda>" or any(map(_has_key, line.outwards())):
                break  # since it is itself the priority
            line = line.caller
        return [line.place("the heuristic is called here")]
    return pushes(study)


def chooses_what_to_estimate(study: Study) -> list[Place]:
    """Name the caller, if the heuristic is only given a state that was passed in."""
    trace = study.trace(LINE)
    for line in _estimating(trace):
        calls = (n for n in line.nodes() if isinstance(n, ast.Call) and word(n.func) == "heuristic")
        given = {getattr(argument, "id", "") for call in calls for argument in call.args}
        if line.caller and line.function != trace.loop_function and given & {*line.parameters}:
            return [line.caller.place("the state to estimate is passed here")]
    return estimates(study)


def adds_up_g(study: Study) -> list[Place]:
    """Name the sum that counts moves where costs are due, or else the first sum."""
    trace = study.trace(LINE)
    sums = _sums_for_the_priority(trace)
    terms = [line.source_of(node) for line in sums for node in line.nodes()]
    terms += [ln for ln in trace.turn_of("A") if any(change.added for change in ln.changes)]
    by_moves = [ln for ln in terms if not _counts(ln) and (ln.mentions("len") or _adds_one(ln))]
    return first(by_moves or sums, "a successor's cost is computed here") if sums else []


def builds_on_f(study: Study) -> list[Place]:
    """Name the sum that uses the priority with which the parent was taken, or else has h in it."""
    trace = study.trace(LINE)
    taken = (node for line in trace.taking("A", trace.lines) for node in line.nodes())
    priority = [word(node.elts[0]) for node in taken if isinstance(node, ast.Tuple) and node.elts]
    using = (line for line in _sums_for_the_priority(trace) if line.mentions(*priority[:1]))
    return first(using, "the parent's priority is added in here") or estimates(study)


def _sums_for_the_priority(trace: TracedSearch) -> list[TracedLine]:
    """List the sums in one turn, other than counts and the joining of paths. Tests come last."""

    def is_sum(node: ast.AST) -> bool:
        is_path = isinstance(getattr(node, "right", None), ast.List | ast.Tuple)
        return isinstance(getattr(node, "op", None), ast.Add) and not is_path

    lines = trace.until_the_loop_repeats(trace.turn_of("A"))
    sums = [line for line in lines if not _counts(line) and any(map(is_sum, line.nodes()))]
    return sorted(sums, key=lambda line: line.is_a(ast.If))


def _adds_one(line: TracedLine) -> bool:
    sums = (node for node in line.nodes() if isinstance(node, ast.BinOp))
    return any(getattr(side, "value", None) == 1 for n in sums for side in (n.left, n.right))


def _counts(line: TracedLine) -> bool:
    """Say whether it adds to its own target, as `count = count + 1` does."""
    match line.statement:
        case ast.Assign(targets=[target], value=ast.BinOp(left=left, right=ast.Constant())):
            return ast.unparse(target) == ast.unparse(left)
    return False


def _differing_tests(usual: list[TracedLine], actual: list[TracedLine]) -> list[TracedLine]:
    """Return the tests in `usual` that go another way in `actual`, the last first."""
    known = {(line.at, line.goes_to) for line in usual}
    new = {line.at for line in actual if (line.at, line.goes_to) not in known}
    return [line for line in reversed(usual) if line.is_a(ast.If) and line.at in new]


def _turning_away(trace: TracedSearch, first_parent: str, parent: str) -> list[TracedLine]:
    """Find the tests that keep X from being expanded after `parent`, unlike after its first."""
    usual, actual = trace.turn_of(first_parent), trace.turn_of(parent)
    if trace.pushing("X", parent) and (taken := trace.taking("X", actual)):
        after = trace.until_the_loop_repeats(actual[actual.index(taken[0]) + 1 :])
        return [line for line in reversed(after) if line.is_a(ast.If)]
    stores = [n for n, line in enumerate(usual) if storing("X", [line])]
    pushes = [n for n in stores if any(change.is_list for change in usual[n].changes)]
    return _differing_tests(usual[: min(pushes or stores or [len(usual)])], actual)


def turns_away_a_better_way(study: Study) -> list[Place]:
    tests = _turning_away(study.trace(named.BETTER_LATER), "C", "B")
    return first(tests, "a cheaper way to a state is ignored here")


def does_not_push_again(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    noting = (change.line for change in storing("X", trace.turn_of("B")))
    test = first(_turning_away(trace, "C", "B"), "a cheaper way is not pushed here")
    return test + first(noting, "it is only noted here")


def stores_a_better_way(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    usual, actual = trace.turn_of("C"), trace.turn_of("B")
    noting = [change.line for change in storing("X", actual)]
    parents = [change.line for change in storing("X", usual) if ["X", "C"] in change.added]
    tests = _differing_tests(usual[: usual.index(parents[0])], actual) if parents else []
    if tests and noting and tests[0].at > noting[0].at:
        return first(tests, "the new parent is skipped here")
    return first(noting, "the cheaper way is noted here")


def does_not_reopen(study: Study) -> list[Place]:
    trace, tests = study.trace(named.BETTER_AFTER_EXPANDING), []
    before = trace.turn_of("D")
    # If X is pushed again, it is turned away only when it is taken.
    if not trace.pushing("X", "E") and (taken := trace.taking("X", before)):
        # The container of closed states is the one that gets X only when its turn has come.
        stores = storing("X", before[before.index(taken[0]) :] + trace.turn_of("X")[:4])
        closed = [
            c.name for c in stores if c.container != trace.frontier and c.added[0][:1] == ["X"]
        ]
        again = trace.until_the_loop_repeats(trace.turn_of("E"))
        tests = [line for line in again if line.is_a(ast.If) and line.mentions(*closed)]
    return first(tests or _turning_away(trace, "D", "E"), "an expanded state is not reopened here")
