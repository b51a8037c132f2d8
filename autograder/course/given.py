"""Hands a given part out complete: its answer, and only the hidden helpers that this needs."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from autograder import StaffError
from autograder.course.files import OURS, STAND_ALONE
from autograder.course.markers import Line, Masters


@dataclass(frozen=True)
class TopLevelCode:
    """One statement at the top level of a solution file."""

    file: str
    node: ast.stmt
    places: list[int]  # of its lines, and of the blank ones after it, among the file's Lines

    def defines(self, file: str, name: str) -> bool:
        node = self.node
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.asname or alias.name.partition(".")[0] for alias in node.names]
        else:  # an assignment, or one that fills a table in: TABLE[key] = ..., TABLE.update(...)
            target = node.value if isinstance(node, ast.Expr) else node
            changed = [n for n in ast.walk(target) if isinstance(getattr(n, "ctx", 0), ast.Store)]
            changed += [target.func] if isinstance(target, ast.Call) else []
            names = [n.id for each in changed for n in ast.walk(each) if isinstance(n, ast.Name)]
        return file == self.file and name in names

    def uses(self) -> Iterator[tuple[str, str]]:
        """Yield (file, name) for whatever it may be referring to."""
        own_variables = self._locals()
        for node in ast.walk(self.node):
            if isinstance(node, ast.Name) and node.id not in own_variables:
                yield self.file, node.id
            elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                yield f"{node.value.id}.py", node.attr
            elif isinstance(node, ast.ImportFrom):
                yield from ((f"{node.module}.py", alias.name) for alias in node.names)

    def _locals(self) -> set[str]:
        """A function's variable must not reveal a helper that merely has the same name."""
        nodes = list(ast.walk(self.node)) if isinstance(self.node, ast.FunctionDef) else []
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        shared = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        return (stored | {n.arg for n in nodes if isinstance(n, ast.arg)}) - shared


def hand_out(texts: Masters, given: Collection[str], ours: Collection[str]) -> Masters:
    """Return the files with the given parts shown. `ours` names those from our solution/."""
    shown = {}
    for file, lines in texts.items():
        lines = list(_with_stand_alone_bodies(lines, given)) if file in ours else lines
        shown[file] = [
            line._replace(kind="both") if line.answers in given else line
            for line in lines
            if not (line.answers in given and line.kind == "stencil")
        ]
    for helper in _helpers(shown, given):
        for place in helper.places:
            shown[helper.file][place] = shown[helper.file][place]._replace(kind="both")
    return shown


def given_away(blank: Masters, handed_out: Masters) -> list[str]:
    """Name each helper that a given part reveals, where a graded answer only calls that helper."""
    revealed = _hidden_functions(blank) - _hidden_functions(handed_out)
    found = []
    for file, lines in handed_out.items():
        for part, block in groupby(lines, lambda line: line.kind == "solution" and line.answers):
            text = "\n".join(line.text for line in block)
            call = part and re.fullmatch(r"\s*return (\w+)\(.*\)\s*", text)
            if call and call[1] in revealed:
                found.append(
                    f"{file} would hold {call[1]}, which a given part needs, and which is the "
                    f"answer to {part}: give {part} too (given = true), or switch it off"
                )
    return found


def _hidden_functions(texts: Masters) -> set[str]:
    starts = (re.match(r"def (\w+)", x.text) for lines in texts.values() for x in lines if x.secret)
    return {start[1] for start in starts if start}


def _with_stand_alone_bodies(lines: list[Line], given: Collection[str]) -> Iterator[Line]:
    """Take a given search from solution/given.py, since ours shares its loop with the others."""
    text = (OURS / STAND_ALONE).read_text(encoding="utf-8-sig")
    bodies = {
        node.name: text.splitlines()[node.lineno : node.end_lineno]
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef)
    }
    function = ""
    for swap, group in groupby(lines, lambda x: x.kind == "solution" and x.answers in given):
        block = list(group)
        if swap and function in bodies:
            block = [block[0]._replace(text=text) for text in bodies[function]]
        for line in block:
            if start := re.match(r"(?:def|class) (\w+)", line.text):
                function = start[1]
            yield line


def _statements(file: str, lines: list[Line]) -> Iterator[TopLevelCode]:
    places = [place for place, line in enumerate(lines) if line.kind != "stencil"]
    try:
        body = ast.parse("\n".join(lines[p].text for p in places)).body
    except SyntaxError as error:
        raise StaffError(f"the solution's {file}: {error.msg}: {error.text}") from None
    for node in body:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        last = node.end_lineno or first
        while last < len(places) and not lines[places[last]].text:
            last += 1
        yield TopLevelCode(file, node, places[first - 1 : last])


def _helpers(texts: Masters, given: Collection[str]) -> list[TopLevelCode]:
    """Return the hidden statements that the given parts' code leads to."""
    python = (file for file in texts if file.endswith(".py"))
    statements = [each for file in python for each in _statements(file, texts[file])]
    hidden = [each for each in statements if texts[each.file][each.places[0]].secret]
    reached = [
        each
        for each in statements
        if any(texts[each.file][place].answers in given for place in each.places)
    ]
    # An import that everyone sees may name something that is hidden in the other file.
    imports = [each for each in statements if isinstance(each.node, ast.ImportFrom)]
    for statement in reached:  # the list grows as we go
        for use in set(statement.uses()):
            reached += [x for x in (*hidden, *imports) if x not in reached and x.defines(*use)]
    return [each for each in reached if each in hidden]
