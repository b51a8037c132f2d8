"""Finds the lines of the mistakes in a search's costs and priorities. See places.py."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from support.checks.parts.searches import named
from support.checks.parts.searches.code import word
from support.checks.parts.searches.places import FORK, LINE, at, has, pushes, words_of
from support.checks.parts.searches.traced import Study, TracedSearch, parting
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine


def gives_the_priority(study: Study) -> list[Place]:
    """Name the push in the search's own loop, since a helper only passes the priority on."""
    trace = study.trace(LINE)
    line = trace.pushing("B", trace.turn_of("A"))
    return _ranks(study.trace(FORK)) + at(
        line and trace.in_the_loop(line), "each successor is pushed here"
    )


def leaves_out_g(study: Study) -> list[Place]:
    return _ranks(study.trace(FORK)) + estimates(study)


def _ranks(trace: TracedSearch) -> list[Place]:
    """Name a `key` or a `__lt__` that works out the priority, and does not only look one up."""
    keyed = (ln for ln in trace.lines if any(getattr(n, "arg", "") == "key" for n in ln.nodes()))
    less = (line for line in trace.lines if line.function == "__lt__")
    ranking = (ln for ln in (*less, *keyed) if {"g", "h", "cost", "heuristic"} & words_of(ln))
    return at(next(ranking, None), "waiting states are ranked here")


def scales(study: Study) -> list[Place]:
    products = (line for line in study.trace(LINE).turn_of("A") if has(line, ast.Mult, ast.Div))
    return at(next(products, None), "a number is scaled here") or estimates(study)


def disturbs_the_heap(study: Study) -> list[Place]:
    return study.place(study.code.disturbs_heap[0], "the heap is changed here, without heapq")


def changes_an_entry(study: Study) -> list[Place]:
    return study.place(study.code.changes_entry[0], "an entry is changed here, where it lies")


def _estimating(trace: TracedSearch) -> list[TracedLine]:
    """Return the lines that call the heuristic in one turn."""
    turn = trace.turn_of("A")
    return [line for line in trace.calling("heuristic") if line in turn]


def estimates(study: Study) -> list[Place]:
    for line in _estimating(study.trace(LINE)):
        # A helper that only passes the estimate on did not choose what to ask about.
        while line.caller and _only_passes_on(line):
            line = line.caller
        return at(line, "the heuristic is called here")
    return pushes(study)


def chooses_what_to_estimate(study: Study) -> list[Place]:
    """Name the caller, if the heuristic is only given a state that was passed in."""
    trace = study.trace(LINE)
    for line in _estimating(trace):
        calls = (n for n in line.nodes() if isinstance(n, ast.Call) and word(n.func) == "heuristic")
        given = {getattr(argument, "id", "") for call in calls for argument in call.args}
        if line.caller and line.function != trace.loop_function and given & {*line.parameters}:
            return at(line.caller, "the state to estimate is passed here")
    return estimates(study)


def _only_passes_on(line: TracedLine) -> bool:
    """A lambda, or a function that is used as a `key`, is itself the priority."""
    is_key = line.function == "<lambda>" or any(
        getattr(n, "arg", "") == "key" for ln in line.outwards() for n in ln.nodes()
    )
    return isinstance(line.statement, ast.Return) and not (is_key or has(line, ast.BinOp))


def adds_up_g(study: Study) -> list[Place]:
    """Name the sum that counts moves where costs are due, or else the first sum."""
    from support.checks.diagnosis.trace import source_of

    trace = study.trace(LINE)
    sums = _sums_for_the_priority(trace)
    terms = [source_of(node, line, trace.lines) for line in sums for node in line.nodes()]
    terms += [ln for ln in trace.turn_of("A") if any(change.added for change in ln.changes)]
    by_moves = (ln for ln in terms if not _counts(ln) and ("len" in words_of(ln) or _adds_one(ln)))
    return at(next(by_moves, sums[0]), "a successor's cost is computed here") if sums else []


def builds_on_f(study: Study) -> list[Place]:
    """Name the sum that uses the priority with which the parent was taken, or else has h in it."""
    trace = study.trace(LINE)
    taken = trace.taking("A", trace.lines)
    stored = [n for n in (taken.nodes() if taken else ()) if isinstance(n, ast.Tuple) and n.elts]
    names = {word(stored[0].elts[0])} if stored else set()
    using = (line for line in _sums_for_the_priority(trace) if names & words_of(line))
    return at(next(using, None), "the parent's priority is added in here") or estimates(study)


def rounds(study: Study) -> list[Place]:
    lines = study.trace(LINE).turn_of("A")
    rounding = (ln for ln in lines if {"int", "round", "floor", "ceil"} & words_of(ln))
    return at(next(rounding, None), "a number is rounded here")


def applies_the_weight(study: Study) -> list[Place]:
    lines = study.trace(LINE).lines
    weight = {*lines[0].parameters[1:2]} if lines else set()
    using = (line for line in lines if weight & words_of(line) and has(line, ast.BinOp))
    return at(next(using, None), "the weight is used here") or estimates(study)


def _sums_for_the_priority(trace: TracedSearch) -> list[TracedLine]:
    """List the sums in one turn, other than counts, tests and the joining of paths."""

    def is_sum(node: ast.AST) -> bool:
        is_path = isinstance(getattr(node, "right", None), ast.List | ast.Tuple)
        return isinstance(getattr(node, "op", None), ast.Add) and not is_path

    lines = trace.until_the_loop_repeats(trace.turn_of("A"))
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
    """Find the test that keeps X from being expanded after `parent`, unlike in a `usual` turn."""
    actual = trace.turn_of(parent)
    if trace.pushing("X", actual) and (taken := trace.taking("X", actual)):
        after = trace.until_the_loop_repeats(actual[actual.index(taken) + 1 :])
        return next((line for line in reversed(after) if isinstance(line.statement, ast.If)), None)
    stores = [n for n, line in enumerate(usual) if trace.storing("X", [line])]
    pushes = [n for n in stores if any(c.type in ("list", "deque") for c in usual[n].changes)]
    return parting(usual[: min(pushes or stores or [len(usual)])], actual)


def turns_away_a_better_way(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    line = _turns_away(trace, trace.turn_of("C"), "B")
    return at(line, "a cheaper way to a state is ignored here")


def does_not_push_again(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    line = _turns_away(trace, trace.turn_of("C"), "B")
    noting = next((ln for ln, _ in trace.storing("X", trace.turn_of("B"))), None)
    return at(line, "a cheaper way is not pushed here") + at(noting, "it is only noted here")


def stores_a_better_way(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_LATER)
    usual, actual = trace.turn_of("C"), trace.turn_of("B")
    noting = next((line for line, _ in trace.storing("X", actual)), None)
    parents = [ln for ln, change in trace.storing("X", usual) if ["X", "C"] in change.added]
    test = parting(usual[: usual.index(parents[0])], actual) if parents else None
    if test and noting and test.at > noting.at:
        return at(test, "the new parent is skipped here")
    return at(noting, "the cheaper way is noted here")


def does_not_reopen(study: Study) -> list[Place]:
    trace = study.trace(named.BETTER_AFTER_EXPANDING)
    first, again = trace.turn_of("D"), trace.turn_of("E")
    # The container of closed states is the one that gets X only when its turn has come.
    taken = trace.taking("X", first)
    later = first[first.index(taken) :] + trace.turn_of("X")[:4] if taken else []
    closed = {
        change.name
        for _, change in trace.storing("X", later)
        if change.container != trace.frontier and change.added[0][:1] == ["X"]
    }
    ifs = (ln for ln in trace.until_the_loop_repeats(again) if isinstance(ln.statement, ast.If))
    tests = [line for line in ifs if closed & words_of(line)]
    if trace.pushing("X", again):  # so it was turned away after that, when it was taken
        tests = []
    line = next(iter(tests), None) or _turns_away(trace, first, "E")
    return at(line, "an expanded state is not reopened here")
