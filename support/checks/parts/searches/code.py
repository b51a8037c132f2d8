"""What can be read from the text of a search, where its behaviour alone does not tell."""

import ast
from functools import cached_property

from support.checks.parsing import statements

Function = ast.FunctionDef | ast.ClassDef


class Code:
    """A search's function, with the functions and classes of its file that it leads to."""

    def __init__(self, source: str, function: str) -> None:
        defined = {each.name: each for each in statements(source) if isinstance(each, Function)}
        self.nodes: list[ast.AST] = []
        self.functions: list[ast.FunctionDef] = []
        reached = [function] if function in defined else []
        for name in reached:
            nodes = [node for each in _reachable(defined[name]) for node in ast.walk(each)]
            self.functions += [n for n in ast.walk(defined[name]) if isinstance(n, ast.FunctionDef)]
            self.nodes += nodes
            reached += sorted({word(node) for node in nodes} & defined.keys() - {*reached})

    @cached_property
    def words(self) -> set[str]:
        return set(map(word, self.nodes))

    @property
    def has_outline(self) -> bool:
        """Whether it goes through successors, inside a loop or a recursion."""
        loops = [node for node in self.nodes if isinstance(node, ast.For | ast.comprehension)]
        recurses = any(f.name in map(word, ast.walk(f)) for f in self.functions)
        repeats = recurses or len(loops) > 1 or any(isinstance(n, ast.While) for n in self.nodes)
        return bool(loops) and repeats and "get_successors" in self.words

    @cached_property
    def heaps(self) -> set[str]:
        """The lists that go to heapq, unless they are put in order again."""
        calls = (n for n in self.nodes if isinstance(n, ast.Call) and n.args)
        heaps = {word(n.args[0]) for n in calls if word(n.func) in ("heappush", "heappop")}
        return set() if {"heapify", "sort"} & self.words else heaps

    @cached_property
    def disturbs_heap(self) -> list[int]:
        """The lines that add to a heap, or take from it, without heapq."""
        lines = []
        for node in self.nodes:
            match node:
                case ast.Call(ast.Attribute(heap, "pop" | "remove" | "append" | "insert")):
                    lines += [node.lineno] * (word(heap) in self.heaps)
                case ast.Subscript(heap, ctx=ast.Del()):
                    lines += [node.lineno] * (word(heap) in self.heaps)
        return sorted(lines)

    @cached_property
    def changes_entry(self) -> list[int]:
        """The lines that may change an entry of a heap where it lies."""
        lines = []
        for node in self.nodes if self.heaps else ():
            match node:
                case ast.Subscript(whole, key, ast.Store()):
                    is_item = isinstance(key, ast.Constant) and key.value == 0
                    lines += [node.lineno] * (word(whole) in self.heaps or is_item)
                case ast.Attribute(owner, field, ast.Store()) if word(owner) != "self":
                    lines += [node.lineno] * (field in self._compared)
        return sorted(lines)

    @cached_property
    def _compared(self) -> set[str]:
        """The attributes by which the student's own objects are put in order."""
        methods = (each for each in self.functions if each.name == "__lt__")
        fields = (node.target for node in self.nodes if isinstance(node, ast.AnnAssign))
        return {*(word(n) for each in methods for n in ast.walk(each)), *map(word, fields)}


def _reachable(definition: Function) -> list[ast.AST]:
    """Leave out whatever stands below a `return` or `raise` at the top of a function."""
    ends = (
        n for n, each in enumerate(definition.body, 1) if isinstance(each, ast.Return | ast.Raise)
    )
    defaults = [definition.args] if isinstance(definition, ast.FunctionDef) else []
    return [*defaults, *definition.body[: next(ends, None)]]


def word(node: ast.AST) -> str:
    """Return the name or attribute that a node is, if it is one."""
    return getattr(node, "id", None) or getattr(node, "attr", "")
