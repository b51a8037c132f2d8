"""Lists the small edits of a file, with those that mend the commonest slips first.

An edit changes what the student wrote into what they evidently meant. None writes a statement for
them, setting up a variable aside, or switches code off, or puts in a constant condition.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations

from support.checks.diagnosis.edits import statements
from support.checks.diagnosis.edits.expressions import alternatives, mismatch
from support.checks.diagnosis.edits.scope import Edit, File, Function, Observed, Scope
from support.checks.parsing import word

# In characters. These keep a monstrous file from using up the time or memory of the grade.
LARGEST_FILE, LARGEST_FUNCTION, LARGEST_STATEMENT = 100_000, 12_000, 1_500
ROOM, ROOM_PER_EDIT = 40_000_000, 400  # for one file, and for an edit besides its text
IDLE = 1.2  # comes off on a line that drops its result, or does most of the work
LIKELY = 3.2  # the cost up to which an edit mends a slip that people often make
TOP_LEVEL = 0.3  # is added outside a function
MAY_STAND_ALONE = (ast.Call, ast.Constant, ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr)


def edits_of(name: str, text: str, observed: Observed | None = None) -> list[Edit]:
    """Return the edits of the file `name`. With an `observed` run, only those that could change it.

    Some do not compile, and some change nothing that matters.
    """
    if len(text) > LARGEST_FILE:
        return []
    file = File(name, text if text.endswith("\n") else text + "\n", observed)
    dropped = (node for node in file.nodes if isinstance(node, ast.Expr))
    idle = {node.lineno for node in dropped if not isinstance(node.value, MAY_STAND_ALONE)}
    idle |= {line for where, line in file.observed.heavy if where == name}
    best: dict[tuple[str, int, int, str], Edit] = {}
    room = ROOM
    for edit in chain(statements.error_edits(file), _all_edits(file)):
        if (room := room - ROOM_PER_EDIT - len(edit.text)) < 0:
            break
        if edit.line in idle:
            edit = edit._replace(cost=edit.cost - IDLE)
        if edit.change not in best or edit.cost < best[edit.change].cost:
            best[edit.change] = edit
    return sorted(best.values())


def too_large(name: str, text: str) -> list[str]:
    """Say what is too large to edit, if anything is."""
    parts = [name]
    if len(text) <= LARGEST_FILE:
        file = File(name, text + "\n")
        functions = (node for node in file.nodes if isinstance(node, Function))
        parts = [f"{each.name} in {name}" for each in functions if _is_too_large(file, each)]
    note = "is too large for us to look for small mistakes and give credit."
    return [f"Note: {part} {note}" for part in parts]


def _all_edits(file: File) -> Iterator[Edit]:
    used = set[str]()  # the names and attributes in the functions that ran
    for node in file.nodes:
        if isinstance(node, Function) and not (_is_unwritten(node) or _is_too_large(file, node)):
            scope = Scope(file, node)
            if file.ran(*(each.lineno for each in scope.nodes if isinstance(each, ast.stmt))):
                used |= set(map(word, scope.nodes))
                yield from _in_function(scope, node)
    top = Scope(file, file.tree)
    for node in top.nodes:
        if isinstance(node, ast.ClassDef):
            yield from statements.in_class(file, node)
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = (n for n in ast.walk(node) if isinstance(getattr(n, "ctx", 0), ast.Store))
            if any(getattr(target, "id", None) in used for target in targets):
                yield from (e._replace(cost=e.cost + TOP_LEVEL) for e in _in_statement(top, node))


def _in_function(scope: Scope, function: Function) -> Iterator[Edit]:
    file, places = scope.file, statements.gaps(scope)
    own = [n for n in scope.nodes if isinstance(n, ast.stmt) and not statements.is_protected(n)]
    return chain(
        *(_in_statement(scope, node) for node in own if file.ran(*_first_lines(node))),
        *(statements.other_keywords(file, node) for node in own),
        *(statements.shared_between_calls(file, function, first) for first in places[:1]),
        statements.carried_round_a_loop(scope),
        statements.moves(scope, places),
    )


def _in_statement(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    file, lines = scope.file, _first_lines(statement)
    if file.starts[lines[-1]] - file.starts[lines[0] - 1] > LARGEST_STATEMENT:
        return
    if not hasattr(statement, "body"):
        for cost, text in statements.rewordings(scope, statement):
            yield file.replacing(cost, statement, text)
        if (text := file.source(statement)).count(" / ") > 1:
            yield file.replacing(1.7, statement, text.replace(" / ", " // "))
    yield from _renamed(scope, statement)
    for node in _expressions(statement):
        same = file.source(node)
        for cost, text in alternatives(scope, node):
            if text != same and f"({text})" != same and not _switches_off(file, node, text):
                yield file.replacing(cost, node, f"({text})")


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
        yield edit._replace(cost=cost + 1.5 * mismatch(kinds.get(old), kinds.get(new)))


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the expressions of one statement, but for those that are only printed or hinted."""
    for child in ast.iter_child_nodes(node):
        skipped = isinstance(child, ast.stmt | ast.JoinedStr | ast.ExceptHandler)
        printed = getattr(getattr(child, "func", None), "id", None) == "print"
        if not skipped and not printed and child is not getattr(node, "annotation", None):
            if isinstance(child, ast.expr) and not isinstance(child, ast.Slice | ast.Starred):
                yield child
            yield from _expressions(child)


def _first_lines(statement: ast.stmt) -> range:
    """The lines of a statement up to its block, if it has one."""
    body = getattr(statement, "body", None)
    last = body[0].lineno - 1 if body else statement.end_lineno or 0
    return range(statement.lineno, max(last, statement.lineno) + 1)


def _is_too_large(file: File, function: ast.AST) -> bool:
    start, end = file.span(function)
    return end - start > LARGEST_FUNCTION


def _is_unwritten(function: Function) -> bool:
    """Say whether a function only passes, raises or returns a constant."""
    return not any(
        isinstance(node, ast.Name | ast.Attribute) or getattr(node, "elts", None)
        for statement in function.body
        if not isinstance(statement, ast.Raise)
        for node in ast.walk(statement)
    )
