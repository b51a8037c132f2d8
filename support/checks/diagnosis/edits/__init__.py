"""Lists the small edits of a file, with those that mend the commonest slips first.

An edit changes what the student wrote into what they evidently meant. None writes a statement for
them, setting up a variable aside, or switches code off, or puts in a constant condition.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations

from support.checks.diagnosis.edits import lifetimes, lines
from support.checks.diagnosis.edits.additions import additions
from support.checks.diagnosis.edits.errors import error_edits
from support.checks.diagnosis.edits.expressions import alternatives, mismatch
from support.checks.diagnosis.edits.reshaping import reshapings
from support.checks.diagnosis.edits.scope import FUNCTIONS, Edit, File, Observed, Scope
from support.checks.diagnosis.edits.statements import rewordings

# In characters. These keep a monstrous file from using up the time or memory of the grade.
LARGEST_FILE, LARGEST_FUNCTION, LARGEST_STATEMENT = 100_000, 12_000, 1_500
ROOM, ROOM_PER_EDIT = 40_000_000, 400  # for one file, and for an edit besides its text
IDLE = 1.2  # comes off on a line that drops its result, or does most of the work
LIKELY = 3.2  # the cost up to which an edit mends a slip that people often make
TOP_LEVEL = 0.3  # is added outside a function


def edits_of(name: str, text: str, observed: Observed | None = None) -> list[Edit]:
    """Return the edits of the file `name`. With an `observed` run, only those that could change it.

    Some do not compile, and some change nothing that matters.
    """
    if len(text) > LARGEST_FILE:
        return []
    file = File(name, text if text.endswith("\n") else text + "\n", observed or Observed())
    ran = observed.lines.get(name, set()) if observed else set(range(len(file.lines) + 1))
    idle = {
        node.lineno for node in file.nodes if isinstance(node, ast.Expr) and _has_no_effect(node)
    }
    idle |= {line for where, line in file.observed.heavy if where == name}
    best: dict[tuple[int, int, str], Edit] = {}
    room = ROOM
    for edit in chain(error_edits(file), _all_edits(file, ran)):
        if (room := room - ROOM_PER_EDIT - len(edit.text)) < 0:
            break
        if edit.line in idle:
            edit = edit._replace(cost=edit.cost - IDLE)
        known = best.get(key := (edit.start, edit.end, edit.text))
        if known is None or edit.cost < known.cost:
            best[key] = edit
    return sorted(best.values())


def too_large(name: str, text: str) -> list[str]:
    """Say what is too large to edit, if anything is."""
    if len(text) > LARGEST_FILE:
        parts = [name]
    else:
        file = File(name, text + "\n", Observed())
        functions = (node for node in file.nodes if isinstance(node, FUNCTIONS))
        parts = [f"{f.name} in {name}" for f in functions if not _is_of_usual_size(file, f)]
    return [
        f"Note: {part} is too large for us to look for small mistakes and give credit."
        for part in parts
    ]


def _all_edits(file: File, ran: set[int]) -> Iterator[Edit]:
    used = set[str]()  # the names and attributes that the lines that ran mention
    for node in file.nodes:
        if (
            isinstance(node, FUNCTIONS)
            and not _is_unwritten(node)
            and _is_of_usual_size(file, node)
        ):
            scope = Scope(file, node)
            if ran & {each.lineno for each in scope.nodes if isinstance(each, ast.stmt)}:
                used |= {getattr(n, "id", None) or getattr(n, "attr", "") for n in scope.nodes}
                yield from _in_function(scope, ran)
    top = Scope(file, file.tree)
    for node in top.nodes:
        if isinstance(node, ast.ClassDef):
            yield from lifetimes.in_class(file, node)
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = (n for n in ast.walk(node) if isinstance(getattr(n, "ctx", 0), ast.Store))
            if any(getattr(target, "id", None) in used for target in targets):
                for edit in _in_statement(top, node):
                    yield edit._replace(cost=edit.cost + TOP_LEVEL, reaches=())


def _in_function(scope: Scope, ran: set[int]) -> Iterator[Edit]:
    places = lines.gaps(scope)
    own = [n for n in scope.nodes if isinstance(n, ast.stmt) and not lines.is_protected(n)]
    edits = chain(
        *(_in_statement(scope, node) for node in own if not ran.isdisjoint(_first_lines(node))),
        *(lines.other_keywords(scope.file, node) for node in own),
        *(lifetimes.shared_between_calls(scope, first) for first in places[:1]),
        lifetimes.carried_round_a_loop(scope),
        lines.moves(scope, places),
    )
    return (edit for edit in edits if not ran.isdisjoint(edit.reaches))


def _in_statement(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    file, reaches = scope.file, _first_lines(statement)
    if file.starts[reaches[-1]] - file.starts[reaches[0] - 1] > LARGEST_STATEMENT:
        return
    if not hasattr(statement, "body"):
        start, end = file.span(statement)
        for cost, text in rewordings(scope, statement):
            yield Edit(cost, file.name, start, end, text, statement.lineno, reaches)
        if file.text.count(" / ", start, end) > 1:
            text = file.text[start:end].replace(" / ", " // ")
            yield Edit(1.7, file.name, start, end, text, statement.lineno, reaches)
    yield from _renamed(scope, statement)
    for node in _expressions(statement):
        (start, end), same = file.span(node), file.source(node)
        for cost, text in chain(
            *(kind(scope, node) for kind in (alternatives, reshapings, additions))
        ):
            if text != same and f"({text})" != same and not _switches_off(file, node, text):
                yield Edit(cost, file.name, start, end, f"({text})", node.lineno, reaches)


def _switches_off(file: File, node: ast.expr, text: str) -> bool:
    """Say whether `text` in place of `node` leaves an idle statement or a constant comparison."""
    match file.parents[node]:
        case ast.Expr():
            return "(" not in text
        case ast.Compare(left=left, comparators=others):
            sides = [file.source(side) for side in (left, *others)]
            is_never_none = text.endswith(")") and ".get(" not in text
            return text in sides or ("(None)" in sides and is_never_none)
    return False


def _renamed(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    """Swap two names throughout a statement, or replace one that it uses more than once."""
    file = scope.file
    uses = [n for n in _expressions(statement) if isinstance(n, ast.Name) and n.id in scope.names]
    uses.sort(key=file.span)
    counts, kinds = Counter(use.id for use in uses), scope.variables
    renamings = [(2.3, {a: b, b: a}) for a, b in combinations(counts, 2)]
    renamings += [(2.7, {a: b}) for a in counts if counts[a] > 1 for b in kinds if b not in counts]
    for cost, names in renamings:
        (old, new), *_ = names.items()
        edit = file.edit({file.span(use): names[use.id] for use in uses if use.id in names})
        cost += 1.5 * mismatch(kinds.get(old), kinds.get(new))
        yield edit._replace(cost=cost, reaches=_first_lines(statement))


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the expressions of one statement, but for those that are only printed or hinted."""
    for child in ast.iter_child_nodes(node):
        skipped = isinstance(child, ast.stmt | ast.JoinedStr | ast.ExceptHandler)
        printed = getattr(getattr(child, "func", None), "id", None) == "print"
        if not skipped and not printed and child is not getattr(node, "annotation", None):
            if isinstance(child, ast.expr) and not isinstance(child, ast.Slice | ast.Starred):
                yield child
            yield from _expressions(child)


def _first_lines(statement: ast.stmt) -> tuple[int, ...]:
    """The lines of a statement up to its block, if it has one."""
    body = getattr(statement, "body", None)
    last = body[0].lineno - 1 if body else statement.end_lineno or 0
    return tuple(range(statement.lineno, max(last, statement.lineno) + 1))


def _is_of_usual_size(file: File, function: ast.AST) -> bool:
    start, end = file.span(function)
    return end - start <= LARGEST_FUNCTION


def _has_no_effect(node: ast.Expr) -> bool:
    acts = (ast.Call, ast.Constant, ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr)
    return not isinstance(node.value, acts)


def _is_unwritten(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Say whether a function only passes, raises or returns a constant."""
    return not any(
        isinstance(node, ast.Name | ast.Attribute) or getattr(node, "elts", None)
        for statement in function.body
        if not isinstance(statement, ast.Raise)
        for node in ast.walk(statement)
    )
