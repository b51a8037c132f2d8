"""Finds misspelt names, attributes and keys, missing imports, and methods of the wrong type."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib import import_module
from typing import Any

from support.checks.diagnosis.edits.scope import Edit, File, Function
from support.checks.diagnosis.typos import words
from support.checks.diagnosis.typos.spelling import Typo, closest, pieces
from support.checks.diagnosis.typos.words import MODULES, Use, offered, our_attributes, use_of

OTHER_LANGUAGES = {"null": "None", "nil": "None", "this": "self", "xrange": "range"}
STATEMENTS = ("break", "continue", "pass", "return")  # a misspelling of these can still be read
IMPORT = "import"  # the one kind of all that are missing


def typos(file: File, files: Sequence[File]) -> Iterator[Typo]:
    yield from _in_imports(file, files)
    yield from _in_names(file, files)
    yield from _in_attributes(file, files)
    yield from _in_keys(file)


def misspelt(file: File, uses: Sequence[Use], meant: Iterable[str], **options: Any) -> Typo:
    word = uses[0].word
    readings = [replaced(file, uses, other) for other in meant]
    return Typo(word, f"`{word}` looks misspelt", [u.line for u in uses], readings, **options)


def replaced(file: File, uses: Sequence[Use], new: str) -> Edit:
    return file.edit({(use.start, use.start + len(use.word)): new for use in uses})


def _by_spelling(
    file: File, wrong: Sequence[Use], every: Sequence[Use], known: Iterable[str]
) -> Typo | None:
    """`wrong` are the uses of an undefined word. The typo may be in them or in its definition."""
    word, unread = wrong[0].word, _unread(every)
    meant = closest(word, dict.fromkeys([*(use.word for use in every if use.defines), *known]))
    call = file.parents[wrong[0].node]
    is_extreme = {"min", "max"} <= {*meant} and len(getattr(call, "args", ())) == 1
    typo = misspelt(file, wrong, meant, only_if_run=True, decides_order=is_extreme)
    for other in meant or closest(word, unread, leeway=2)[:1]:
        if other in unread and other not in file.observed.words:
            first = misspelt(file, [use for use in every if use.word == other], [word])
            if len(wrong) == 1:  # so there is no telling which of the two was meant
                what = f"`{other}` and `{word}` look like one name, spelt in two ways"
                first = first._replace(what=what, lines=[*first.lines, *typo.lines])
            return first._replace(readings=[*first.readings, *typo.readings])
    return typo if meant else None


def _unread(uses: Sequence[Use]) -> list[str]:
    read = {use.word for use in uses if not use.defines}
    return list(dict.fromkeys(use.word for use in uses if use.word not in read))


def _never_read(file: File, uses: Sequence[Use], wanted: Iterable[str]) -> Iterator[Typo]:
    """A value that is never read may have been meant for a name that is."""
    read = [*dict.fromkeys((*(use.word for use in uses if not use.defines), *wanted))]
    for word in _unread(uses):
        if word not in read and (meant := closest(word, (w for w in read if len(w) > 2), -2)):
            own = [use for use in uses if use.word == word]
            yield misspelt(file, own, meant, doubtful=True)


def _in_names(file: File, files: Sequence[File]) -> Iterator[Typo]:
    scopes = words.scopes_of(file)
    everywhere = [*dir(builtins), *_starred(file, files)]
    at_top = [use for use in scopes[file.tree] if use.defines]
    is_read_somewhere = {use.word for uses in scopes.values() for use in uses if not use.defines}
    own_at_top = [use for use in at_top if not isinstance(use.node, ast.alias)]
    for scope, own in scopes.items():
        around = [each for each in (scope, *file.ancestors(scope)) if isinstance(each, Function)]
        inside = [s for s in scopes if around and around[-1] in (s, *file.ancestors(s))]
        local = [use for each in inside for use in scopes[each]]
        local += [use for use in own_at_top if use.word not in is_read_somewhere]
        defined = {use.word for each in (scope, *around) for use in scopes[each] if use.defines}
        outer = [*(use.word for use in at_top), *everywhere]
        unknown = [use for use in own if use.word not in defined and use.word not in outer]
        for word, _ in Counter(use.word for use in unknown).most_common():
            wrong = [use for use in unknown if use.word == word]
            if typo := _unknown_name(file, wrong, local, outer, around):
                yield typo
        if around and scope is around[-1]:
            uses = [use for use in local if use.word not in everywhere and use not in at_top]
            variables = [use for use in uses if not use.defines or _is_variable(file, use)]
            yield from _never_read(file, variables, ())


def _is_variable(file: File, use: Use) -> bool:
    """A lambda often has a parameter that it does not need."""
    in_lambda = any(isinstance(each, ast.Lambda) for each in file.ancestors(use.node))
    return isinstance(use.node, ast.Name) or (isinstance(use.node, ast.arg) and not in_lambda)


def _unknown_name(
    file: File, wrong: list[Use], local: list[Use], outer: list[str], around: list[Function]
) -> Typo | None:
    word, node = wrong[0].word, wrong[0].node
    lines, parent = [use.line for use in wrong], file.parents[node]
    member = parent.attr if isinstance(parent, ast.Attribute) else None
    is_statement = not file.lines[lines[0] - 1][: getattr(node, "col_offset", 0)].strip()
    if not (is_called := file.is_called(node)):  # so that `star` is taken for start, not astar
        local = [use for use in local if not isinstance(use.node, Function)]
    spelling = _by_spelling(file, wrong, local, [*outer, *STATEMENTS * is_statement])
    if word in OTHER_LANGUAGES:
        return misspelt(file, wrong, [OTHER_LANGUAGES[word]], only_if_run=True)
    if member and member[0].isupper() and word.lower() in outer:  # Python 2's Queue.Queue
        return spelling
    imports = _imports_of(word, member) if len(word) > 2 or member else []  # `le` is no import
    is_own = closest(word, _unread(local))  # they defined it themselves, under a wrong name
    if imports and not is_own and (is_called or member or not spelling):
        future = [each for each in file.tree.body if getattr(each, "module", "") == "__future__"]
        top = file.starts[future[-1].end_lineno or 0] if future else 0
        edits = [Edit(0, file.name, top, top, f"{each}\n", lines[0]) for each in imports]
        edits += spelling.readings[:1] if spelling else []
        return Typo(IMPORT, f"`{word}` is not imported", lines, edits, only_if_run=True)
    parameters = [each.arg for f in around for each in f.args.args[:2]]
    is_our_method = is_called and word in our_attributes()
    if parameters and (is_our_method or word in words.defined_attributes(file)):
        edits = [replaced(file, wrong, f"{owner}.{word}") for owner in parameters]
        edits += spelling.readings[:1] if spelling else []
        return Typo(word, f"`{word}` is not defined here", lines, edits, only_if_run=True)
    if not spelling and member in outer:  # the prefix of another course's module
        edit = file.edit({(use.start, use.start + len(word) + 1): "" for use in wrong})
        return Typo(word, f"`{word}` is not defined here", lines, [edit], only_if_run=True)
    return spelling


def _imports_of(word: str, member: str | None) -> list[str]:
    if word in ("np", "numpy"):
        return ["import numpy as np" if word == "np" else "import numpy"]
    if word in MODULES and member and closest(f"{member}_", offered(word)):
        return [f"import {word}"]
    if word == "Queue" and member == "Queue":
        return ["import queue as Queue"]
    modules = [] if member else [module for module in MODULES if word in offered(module)]
    return [f"from {module} import {word}" for module in modules[:1]]


def _in_imports(file: File, files: Sequence[File]) -> Iterator[Typo]:
    theirs = (step for each in files for step in each.name.removesuffix(".py").split("/"))
    modules, usual = {*sys.stdlib_module_names, *theirs}, (*MODULES, "numpy")
    for node in file.nodes:
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            module = getattr(node, "module", None)
            wanted: list[tuple[str, Collection[str]]]
            wanted = [(module, usual)] if module else [(n.name, usual) for n in node.names]
            if module in MODULES:
                wanted = [(each.name, offered(module)) for each in node.names]
            for word, known in wanted:
                is_real = word in modules if known is usual else word == "*"
                if not is_real and word not in known and (meant := closest(word, known)):
                    yield misspelt(file, [use_of(file, node, word, defines=True)], meant)


def _in_attributes(file: File, files: Sequence[File]) -> Iterator[Typo]:
    uses = words.attribute_uses(file)
    theirs = [use for each in files for use in words.attribute_uses(each)]
    texts = (n.value for f in files for n in f.nodes if isinstance(n, ast.Constant))
    # A named tuple has its fields in a string, and a module its names at the top level.
    known = {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text)}
    known |= {*words.defined_at_top(files), *(use.word for use in theirs if use.defines)}
    usual, modules = [*words.USUAL_ATTRIBUTES, *our_attributes()], {each: each for each in MODULES}
    if "numpy" in file.text:
        usual += dir(import_module("numpy").ndarray)
        modules |= dict.fromkeys(("np", "numpy"), "numpy")
    imports = (each for node in file.nodes if isinstance(node, ast.Import) for each in node.names)
    unlisted = {each.asname or each.name for each in imports} - modules.keys()
    unknown = defaultdict(list)
    for use in uses:
        owner = getattr(getattr(use.node, "value", None), "id", "")
        module = modules.get(owner, "")
        is_known = use.word in known or use.word in usual or use.word.startswith("__")
        is_known |= owner in unlisted  # a module whose contents we do not know
        if not is_known and not (module and use.word in offered(module)):
            unknown[use.word, module].append(use)
    for (word, module), wrong in unknown.items():
        own = [use for use in uses if not module and use.word not in usual]
        typo = _by_spelling(file, wrong, own, offered(module) if module else usual + sorted(known))
        alike = [each for each in our_attributes() if _share_words(word, each)]
        if typo or alike:
            yield typo or misspelt(file, wrong, alike[:3], only_if_run=True)
    read = [use for use in theirs if not use.defines and use not in uses]
    wanted = [*words.SPECIAL_METHODS, *our_attributes(), *(use.word for use in read)]
    own = [u for u in uses if not hasattr(int, u.word) or u.word == "__int__" or not u.defines]
    yield from _never_read(file, own, wanted)


def _share_words(word: str, other: str) -> bool:
    """Say whether `word` leaves out one word of `other`, as is_goal does."""
    own, others = pieces(word), pieces(other)
    return len(word) > 5 and len(others) == len(own) + 1 and set(own) < set(others)


def _in_keys(file: File) -> Iterator[Typo]:
    """Compare the keys of dicts and keyword arguments with those used more often."""
    uses = []
    for node in file.nodes:
        if isinstance(node, ast.keyword) and node.arg:
            uses.append(use_of(file, node, node.arg, defines=False))
        for key in (*getattr(node, "keys", ()), getattr(node, "slice", None)):
            match key:
                case ast.Constant(str(word)) if word.isidentifier():
                    uses.append(use_of(file, key, word, defines=False))
    counts = Counter(use.word for use in uses)
    parameters = [node.arg for node in file.nodes if isinstance(node, ast.arg)]
    right = [*file.observed.words, *parameters, *words.defined_attributes(file), *words.KEYWORDS]
    for word in (word for word in counts if word not in right):
        commoner = (other for other in counts if counts[other] >= counts[word])
        if len(word) > 2 and (meant := closest(word, right) or closest(word, commoner)):
            yield misspelt(file, [use for use in uses if use.word == word], meant, doubtful=True)


def _starred(file: File, files: Sequence[File]) -> list[str]:
    """List what `from module import *` may have brought in."""
    imports = (node for node in file.nodes if isinstance(node, ast.ImportFrom))
    starred = [node.module or "" for node in imports if node.names[0].name == "*"]
    names = [name for module in starred if module in MODULES for name in offered(module)]
    if set(starred) - set(MODULES):
        names += words.defined_at_top(files)
    return names


# For each meaning: the methods that have it elsewhere, and how each kind of container says it.
# A form takes the container and the arguments. None changes which state goes next.
MEANINGS = {
    "add append push put enqueue offer": {
        "list": "{}.append({})",
        "deque": "{}.append({})",
        "set": "{}.add({})",
        "Queue": "{}.put({})",
    },
    "popleft popfront popfirst dequeue shift poll": {
        "list": "{}.pop(0)",
        "deque": "{}.popleft()",
        "Queue": "{}.get()",
    },
    "pop": {"Queue": "{}.get()"},
    "popright popback poplast": {"list": "{}.pop()", "deque": "{}.pop()"},
    "appendleft pushfront": {"list": "{}.insert(0, {})", "deque": "{}.appendleft({})"},
    "empty isempty": {"": "(not {})", "Queue": "{}.empty()"},
    "size qsize length len": {"": "len({})", "Queue": "{}.qsize()"},
    "contains containskey haskey": {"": "({1} in {0})"},
    "iteritems": {"": "{}.items()"},
}
NO_ATTRIBUTE = r"AttributeError: '(?:\w+\.)?(\w+)' object has no attribute '(\w+)'"
EITHER_END = {"list": ("{}.pop()", "{}.pop(0)"), "deque": ("{}.pop()", "{}.popleft()")}


def typos_by_error(file: File, files: Sequence[File]) -> Iterator[Typo]:
    """Find what shows only as an error: another type's method, or a function's wrong name."""
    error = file.observed.error
    if found := re.match(NO_ATTRIBUTE, error):
        yield from _lacking(file, *found.groups())
    for call in (n for n in file.nodes if isinstance(n, ast.Call) and n.lineno in file.raising):
        match call:
            case ast.Call(ast.Attribute(attr="pop") as method, [ast.Constant(0)]):
                if re.match(r"TypeError: (deque\.)?pop\(\) takes no arguments", error):
                    yield _foreign(file, method, ["{}.popleft()"])
            case ast.Call(ast.Name("len"), [whole]) if "Queue' has no len" in error:
                edit = file.edit({file.span(call): f"{file.source(whole)}.qsize()"})
                yield Typo("len", "a Queue has no len()", [call.lineno], [edit])
    for wanted in re.findall(rf"^{re.escape(file.name.split('/')[-1])} has no (\w+),", error):
        defined = [n.name for n in file.tree.body if isinstance(n, Function | ast.ClassDef)]
        for word in closest(wanted, defined)[:1] if wanted not in defined else ():
            if not {word, wanted} <= {"bfs", "dfs"}:
                uses = (use for each in words.scopes_of(file).values() for use in each)
                yield misspelt(file, [use for use in uses if use.word == word], [wanted])


def _lacking(file: File, kind: str, word: str) -> Iterator[Typo]:
    uses = [u for u in words.attribute_uses(file) if u.word == word and u.line in file.raising][:1]
    if not uses or not isinstance(node := uses[0].node, ast.Attribute):
        return
    if kind in ("NoneType", "str", "int", "float", "tuple"):
        return  # the wrong value, and not the wrong spelling
    offered, is_called = words.CONTAINERS.get(kind), file.is_called(node)
    family = "Queue" if kind.endswith("Queue") else kind
    for methods, forms in MEANINGS.items() if offered else ():
        form = forms.get(family, forms.get(""))
        if form and "".join(pieces(word)) in methods.split() and (is_called or "len" in form):
            yield _foreign(file, node, [form])
            return
    if meant := closest(word, offered or file.attributes):
        yield misspelt(file, uses, meant)
    elif is_called and word in file.functions:
        yield _foreign(file, node, [f"{word}({{}}, {{}})"])
    elif kind in EITHER_END and _takes_something(file, file.parents[node]):
        yield _foreign(file, node, EITHER_END[kind])._replace(decides_order=True)


def _takes_something(file: File, call: ast.AST) -> bool:
    is_kept = isinstance(file.parents.get(call), ast.Assign | ast.Return)
    return isinstance(call, ast.Call) and not call.args and is_kept


def _foreign(file: File, method: ast.Attribute, forms: Sequence[str]) -> Typo:
    """Rewrite each use of this method of this value, in the function or class that has it."""
    top = [method, *file.ancestors(method)][-2]
    alike = [node for node in ast.walk(top) if ast.dump(node) == ast.dump(method)]
    uses = [file.parents[node] if file.is_called(node) else node for node in alike]

    def rewritten(use: ast.AST, form: str) -> str:
        arguments = ", ".join(map(ast.unparse, getattr(use, "args", ())))
        return form.format(file.source(method.value), arguments)

    readings = [file.edit({file.span(use): rewritten(use, form) for use in uses}) for form in forms]
    lines = [getattr(use, "lineno", 0) for use in uses]
    return Typo(method.attr, f"`{method.attr}` cannot be used like this", lines, readings)
