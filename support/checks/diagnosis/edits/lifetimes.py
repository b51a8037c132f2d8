"""Edits of definitions: a value that lives too long, and the fields of a dataclass."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from support.checks.diagnosis.edits.expressions import OPERATORS
from support.checks.diagnosis.edits.lines import Gap
from support.checks.diagnosis.edits.scope import FUNCTIONS, Edit, File, Scope, names_in, renamed

MUTABLE = (ast.List, ast.Dict, ast.Set, ast.Call)
FIELD = '__import__("dataclasses").field(compare=False)'


def shared_between_calls(scope: Scope, first: Gap) -> Iterator[Edit]:
    """Make a default argument anew on each call. The slip is where it was made."""
    file, function = scope.file, scope.node
    assert isinstance(function, FUNCTIONS)
    at = file.starts[first.after]
    parameters = reversed(function.args.args)
    for parameter, default in zip(parameters, reversed(function.args.defaults), strict=False):
        if isinstance(default, MUTABLE):
            start, end = file.span(default)
            guard = f"if {parameter.arg} is None: {parameter.arg} = {file.source(default)}"
            text = f"None{file.text[end:at]}{first.indent}{guard}\n"
            yield Edit(1.5, file.name, start, at, text, default.lineno, first.reaches)


def carried_round_a_loop(scope: Scope) -> Iterator[Edit]:
    """Give a value that builds on itself its own name, for the rest of that turn of the loop."""
    file = scope.file
    for loop in (node for node in scope.nodes if isinstance(node, ast.For)):
        for node in loop.body:
            match node:
                case ast.AugAssign(target=ast.Name(id=name), op=operator, value=value):
                    new = f"{name} {OPERATORS.get(type(operator))} {file.source(value)}"
                case ast.Assign(targets=[ast.Name(id=name)], value=v) if name in names_in(v):
                    new = file.source(v)
                case _:
                    continue
            (start, middle), end = file.span(node), file.span(loop.body[-1])[1]
            text = f"next_{name} = {new}" + renamed(file.text[middle:end], name, f"next_{name}")
            yield Edit(1.8, file.name, start, end, text, node.lineno, (node.lineno,))


def in_class(file: File, node: ast.ClassDef) -> Iterator[Edit]:
    def edit(cost: float, where: ast.expr, text: str) -> Edit:
        return Edit(cost, file.name, *file.span(where), text, where.lineno, ())

    for statement in node.body:
        match statement:
            case ast.AnnAssign(annotation=annotation, value=None):
                yield edit(2.4, annotation, f"{file.source(annotation)} = {FIELD}")
            case ast.AnnAssign(value=ast.expr() as value):
                yield edit(2.6, value, FIELD.replace("(c", f"(default={file.source(value)}, c"))
                yield edit(2.6, value, FIELD.replace("False", "True"))
    for decorator in node.decorator_list:
        if "dataclass" in file.source(decorator):
            name = file.source(getattr(decorator, "func", decorator))
            for options in ("order=True", "frozen=True", "order=True, frozen=True", "eq=False"):
                yield edit(2.4, decorator, f"{name}({options})")
