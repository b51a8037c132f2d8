"""What an edit has to work with: the text of a file, and the names and expressions in scope."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import unified_diff
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from support.checks.parsing import statements
from support.checks.text import printable

Function = ast.FunctionDef | ast.AsyncFunctionDef
LITERAL_KINDS = {ast.List: "list", ast.ListComp: "list", ast.Tuple: "tuple", ast.Dict: "dict"}
SEQUENCES, MAPPINGS = ("list", "deque", "tuple"), ("dict", "defaultdict", "OrderedDict")
CONTAINERS = (*SEQUENCES, *MAPPINGS, "set")
MOST_NAMES, MOST_PHRASES, LONGEST_PHRASE = 40, 40, 45


class Edit(NamedTuple):
    """`text` in place of the characters from `start` to `end` of a file."""

    cost: float  # how unlikely a slip this would mend: about 1 for the commonest, 6 for the rarest
    file: str
    start: int
    end: int
    text: str
    line: int  # the one to tell the student

    @property
    def change(self) -> tuple[str, int, int, str]:
        return self.file, self.start, self.end, self.text

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]

    def tidied(self, source: str) -> Edit:
        """Return the same edit without the brackets that it does not need."""
        with suppress(SyntaxError):
            bare = ast.unparse(ast.parse(self.text))
            for spelling in (bare, f"({bare})") if "\n" not in bare + self.text else ():
                with suppress(SyntaxError):
                    tidier = self._replace(text=spelling)
                    if _meaning(tidier.apply(source)) == _meaning(self.apply(source)):
                        return tidier
        return self

    def as_diff(self, source: str) -> str:
        """Write the lines before and after, as a person would have typed them."""
        edited = self.tidied(source).apply(source)
        edited = re.sub(r"""__import__\(["'](\w+)["']\)""", r"\1", edited)
        lines = list(unified_diff(source.split("\n"), edited.split("\n"), n=0))[2:]
        return "\n".join(
            f"{ln[0]} {printable(ln[1:].rstrip(), 200)}" for ln in lines if ln[0] != "@"
        )


def _meaning(text: str) -> list[str]:
    return list(map(ast.dump, statements(text)))


class Observed(NamedTuple):
    """What a run showed. The worker may lie about it, which can only hide a repair."""

    lines: Collection[tuple[str, int]] | None = None  # each (file, line) that ran; None for all
    kinds: Mapping[str, str] = {}  # by "name", ".attribute" or "call()"
    attributes: Mapping[str, Sequence[str]] = {}  # by kind
    words: Sequence[str] = ()  # that the answer has to spell exactly
    heavy: Collection[tuple[str, int]] = ()  # a (file, line) that does most of the work
    raised: Sequence[tuple[str, int]] = ()  # where the error was, if there was one
    error: str = ""  # what Python said


class File:
    def __init__(self, name: str, text: str, observed: Observed | None = None) -> None:
        self.name, self.text, self.observed = name, text, observed or Observed()
        self.raising = [line for file, line in self.observed.raised if file == name]
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.tree = ast.Module(statements(text), [])
        self.nodes = list(ast.walk(self.tree))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def ran(self, *lines: int) -> bool:
        """Say whether the observed run got to any of these lines."""
        ran = self.observed.lines
        return ran is None or any((self.name, line) in ran for line in lines)

    def is_called(self, node: ast.AST) -> bool:
        return getattr(self.parents[node], "func", None) is node

    def span(self, node: Any) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def replacing(self, cost: float, node: ast.expr | ast.stmt, text: str) -> Edit:
        return Edit(cost, self.name, *self.span(node), text, node.lineno)

    def edit(self, texts: Mapping[tuple[int, int], str]) -> Edit:
        """Return the one edit that puts each text in place of its span."""
        (start, _), text = min(texts), ""
        end = start
        for (begin, stop), new in sorted(texts.items()):
            if begin >= end:
                text, end = text + self.text[end:begin] + new, stop
        return Edit(0, self.name, start, end, text, self.text.count("\n", 0, start) + 1)

    def _offset(self, line: int, in_bytes: int) -> int:
        before = self.lines[line - 1].encode()[:in_bytes].decode(errors="ignore")
        return self.starts[line - 1] + len(before)

    def source(self, node: ast.AST) -> str:
        """Return the text of an expression, in brackets if it might need them."""
        start, end = self.span(node)
        whole = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Slice, ast.Starred, ast.stmt)
        return self.text[start:end] if isinstance(node, whole) else f"({self.text[start:end]})"

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def functions_around(self, node: ast.AST) -> list[Function]:
        return [each for each in self.ancestors(node) if isinstance(each, Function)]

    def kind(self, node: ast.AST) -> str | None:
        """Say what kind of value an expression has, if that is known."""
        match node:
            case ast.Name(id=name):
                return self.observed.kinds.get(name)
            case ast.Attribute(attr=name):
                return self.observed.kinds.get(f".{name}")
            case ast.Constant(value=value):
                return "number" if type(value) in (int, float) else type(value).__name__
            case ast.Call(func=ast.Name(id="len" | "abs" | "sum" | "int" | "float")):
                return "number"
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                return self.observed.kinds.get(f"{name}()")
            case ast.BinOp(left=left, right=right):
                return self.kind(left) or self.kind(right)
            case ast.Compare():
                return "bool"
        return LITERAL_KINDS.get(type(node))

    @cached_property
    def attributes(self) -> list[str]:
        """The attributes that the file uses or defines."""
        used = (node.attr for node in self.nodes if isinstance(node, ast.Attribute))
        classes = (node for node in self.nodes if isinstance(node, ast.ClassDef))
        defined = (name for each in classes for name in bound_in(each))
        return [name for name in dict.fromkeys((*used, *defined)) if not name.startswith("__")]

    @cached_property
    def functions(self) -> list[str]:
        return [node.name for node in self.tree.body if isinstance(node, Function)]

    @cached_property
    def strings(self) -> list[str]:
        values = (node.value for node in self.nodes if isinstance(node, ast.Constant))
        words = [value for value in values if isinstance(value, str) and value.isidentifier()]
        return list(dict.fromkeys((*words, *self.observed.words)))[:MOST_NAMES]


class Scope:
    """A function, or the top level of a file."""

    def __init__(self, file: File, node: ast.AST) -> None:
        self.file, self.node = file, node
        self.nodes = list(own_nodes(node))
        names = dict.fromkeys(
            name for each in (node, *file.functions_around(node)) for name in bound_in(each)
        )
        self.names = [name for name in names if name != "_"][:MOST_NAMES]
        self.globals = [name for name in bound_in(file.tree) if name not in self.names][:MOST_NAMES]
        read = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and is_read(n)}
        self.unused = set(self.names) - read - {"self"}

    def defines(self, name: str) -> bool:
        return name in self.names or name in self.globals or hasattr(builtins, name)

    @cached_property
    def phrases(self) -> dict[str, ast.expr]:
        """The short expressions, other than names, that the student has written and could use."""
        phrases: dict[str, ast.expr] = {}
        for node in (*self.nodes, *self.file.nodes):
            if isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.BinOp):
                parent, text = self.file.parents[node], self.file.source(node)
                is_value = not isinstance(parent, ast.Expr) and not self.file.is_called(node)
                short = len(text) <= LONGEST_PHRASE and len(phrases) < MOST_PHRASES
                if is_value and short and all(map(self.defines, names_in(node))):
                    phrases.setdefault(text, node)
        return phrases

    @cached_property
    def variables(self) -> dict[str, str | None]:
        """The names, and attributes such as `self.seen`, each with its kind."""
        fields = {t: n for t, n in self.phrases.items() if isinstance(n, ast.Attribute)}
        kinds = {name: self.file.observed.kinds.get(name) for name in self.names}
        return kinds | {text: self.file.kind(node) for text, node in fields.items()}

    @cached_property
    def items(self) -> list[str]:
        """The variables that might be put in a container, or looked up in one."""
        unlikely = {*MAPPINGS, "set", "deque", "function", "bool"}
        called = (getattr(node, "value", None) for node in self.nodes if self.file.is_called(node))
        owners = {owner.id for owner in called if isinstance(owner, ast.Name)}
        return [n for n, kind in self.variables.items() if kind not in unlikely and n not in owners]


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Walk a scope in the order of its text, without its hints or the functions in it."""
    hints = getattr(scope, "annotation", None), getattr(scope, "returns", None)
    for child in ast.iter_child_nodes(scope):
        if child not in hints and not isinstance(child, ast.expr_context):
            yield child
            if not isinstance(child, Function):
                yield from own_nodes(child)


def bound_in(scope: ast.AST) -> list[str]:
    names = []
    for node in own_nodes(scope):
        if isinstance(node, ast.Name) and not is_read(node):
            names.append(node.id)
        elif isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, Function | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append((node.asname or node.name).partition(".")[0])
    return list(dict.fromkeys(names))


def names_in(node: ast.AST) -> list[str]:
    return list(dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name)))


def is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
