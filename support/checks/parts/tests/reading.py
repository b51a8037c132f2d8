"""What a student's test files show without being run.

That is how many tests there are, which of them assert nothing, and which pytest will not run.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from support.checks.parsing import statements, word
from support.checks.source import read_source
from support.checks.text import paragraph, printable

MOST_TESTS = 2_000
TOO_MANY = (
    f"You have more than {MOST_TESTS:,} tests, so none was run. Each case of a parametrized test "
    "counts as one. A few dozen well-chosen tests are enough for full marks."
)
MOST_SHOWN = 8  # of the tests that pytest will not run
LARGEST_FILE = 200_000  # characters, beyond which we do not look for those
CALLED_BY_PYTEST = re.compile(r"(?i)_|set_?up|tear_?down|pytest_|runTest")
CHECKING = re.compile(r"assert.*|raises|warns|fail.*")  # the names of calls that can fail a test
# What a condition may be made of, for us to work it out.
CONSTANT = (
    *(ast.Constant, ast.Compare, ast.cmpop, ast.UnaryOp, ast.unaryop, ast.BoolOp, ast.boolop),
    *(ast.Tuple, ast.List, ast.Load),
)

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


class TooManyTests(KeyboardInterrupt):
    """It is a KeyboardInterrupt, since pytest catches anything else while it imports a file."""


def find_test_files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("test_*.py") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def plainly_too_many(folder: Path, files: Iterable[str]) -> bool:
    """Count the definitions, which takes far less time than importing them."""
    sources = ((folder / file).read_bytes() for file in files)
    return sum(len(re.findall(rb"(?m)^[ \t]*def test", text)) for text in sources) > MOST_TESTS


def inner_statements(body: Iterable[ast.AST]) -> list[ast.AST]:
    """List statements at every depth. This is much quicker than walking their expressions too."""
    found = list(body)
    for statement in found:
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            found += getattr(statement, block, ())
    return found


def idle_functions(folder: Path, other_than: Iterable[str] = ()) -> set[str]:
    """Name the functions with no assertion that can fail, in them or in anything they use."""
    uses: dict[str, set[str]] = {}
    checking, skipped = set(), {"informed_search.py", *other_than}
    for path in folder.rglob("*.py"):
        if path.name in skipped or not path.is_file():
            continue
        for function in inner_statements(statements(read_source(path))):
            if isinstance(function, Definition):
                inner = list(ast.walk(function))
                uses.setdefault(function.name, set()).update(map(_name, inner))
                if any(map(_can_fail, inner)):
                    checking.add(function.name)
    while more := {name for name, used in uses.items() if used & checking} - checking:
        checking |= more
    return uses.keys() - checking


def _name(node: ast.AST) -> str:
    return word(node) or getattr(node, "arg", "") or ""


def _can_fail(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        return _constant(node.test) != [True]
    if isinstance(node, ast.Call) and CHECKING.fullmatch(name := _name(node.func)):
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        if name in ("assertTrue", "assertFalse") and given:
            return _constant(given[0]) != [name == "assertTrue"]
        return name.startswith("fail") or not all(map(_constant, given))
    return isinstance(node, ast.Raise)


def _constant(condition: ast.expr) -> list[bool]:
    """Return the truth of a condition such as `True` or `1 == 2`, or nothing if it can vary."""
    if all(isinstance(node, CONSTANT) for node in ast.walk(condition)):
        with suppress(Exception):
            return [bool(eval(ast.unparse(condition), {}))]
    return []


def uncollected(folder: Path, files: Iterable[str]) -> str:
    """Word a note on the functions that look like tests but are not run, if there are any."""
    texts = {file: read_source(folder / file) for file in files}
    trees = {file: statements(text) for file, text in texts.items() if len(text) <= LARGEST_FILE}
    used = {name for tree in trees.values() for name in _names_used(tree)}
    found = [
        f"{printable(file, 100)}, line {node.lineno}: {printable(node.name, 100)} {why}."
        for file, tree in trees.items()
        for node, why in sorted(_left_out(tree, used), key=lambda pair: pair[0].lineno)
    ]
    if not found:
        return ""
    lines = [paragraph(line).replace("\n", "\n    ") for line in found[:MOST_SHOWN]]
    more = [f"and {len(found) - MOST_SHOWN} more"] * (len(found) > MOST_SHOWN)
    return "\n  ".join(["pytest does not run these, so they catch nothing:", *lines, *more])


def _names_used(tree: Sequence[ast.AST]) -> set[str]:
    """A use under `if __name__ == "__main__"` does not count, since pytest skips that."""
    names = set[str]()
    for top in tree:
        match top:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                continue
        names |= set(map(word, ast.walk(top)))
    return names


def _left_out(body: Sequence[ast.stmt], used: set[str]) -> Iterator[tuple[Definition, str]]:
    """Yield the definitions of a module or a class, with why. What is used may be a helper."""
    definitions = [each for each in body if isinstance(each, Definition)]
    last = {each.name: each for each in definitions}
    for node in (each for each in definitions if each.name not in used):
        has_tests = isinstance(node, ast.ClassDef) and any(map(_is_test, node.body))
        if (has_tests or _is_test(node)) and (later := last[node.name]) is not node:
            yield node, f"is replaced by the one with the same name on line {later.lineno}"
        elif isinstance(node, ast.ClassDef):
            if has_tests and (why := _class_fault(node)):
                yield node, why
            elif has_tests or node.name.startswith("Test"):
                yield from _left_out(node.body, used)
        elif not _is_test(node) and _is_meant_as_test(node):
            yield node, "needs test_ at the start of its name"
        else:
            for inner in inner_statements(node.body):
                if isinstance(inner, Definition) and _is_test(inner) and inner.name not in used:
                    yield inner, f"is inside the function {printable(node.name, 100)}"


def _class_fault(node: ast.ClassDef) -> str:
    has_a_base = any(getattr(base, "id", "") != "object" for base in node.bases)
    if has_a_base or "__test__" in _names_used(node.body):
        return ""  # it may be a TestCase, which needs no such name
    if not node.name.startswith("Test"):
        return "is a class, and needs Test at the start of its name"
    if any(getattr(each, "name", "") == "__init__" for each in node.body):
        return "is a class with an __init__. Use setup_method in its place"
    return ""


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, Function) and node.name.startswith("test")


def _is_meant_as_test(node: Function) -> bool:
    """It asserts something, and is neither a fixture nor a helper that waits for arguments."""
    decorators = _names_used(node.decorator_list)
    if "fixture" in decorators or CALLED_BY_PYTEST.match(node.name):
        return False
    asserts = any(isinstance(each, ast.Assert) for each in ast.walk(node)) or any(
        name.startswith("assert") for name in _names_used([node])
    )
    takes_nothing = all(each.arg == "self" for each in node.args.args)
    return asserts and (takes_nothing or "mark" in decorators or "test" in node.name.lower())
