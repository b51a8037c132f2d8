"""Mends the lines that Python cannot read, each by one token."""

from __future__ import annotations

import builtins
import keyword
import math
import re
from collections.abc import Iterator, Sequence

from support.checks.diagnosis.edits.scope import Edit, File
from support.checks.diagnosis.typos.spelling import MOST_READINGS, Typo, closest
from support.checks.parsing import compile_quietly, parse

TOKEN = re.compile(r"""\#.*|\w+|"[^"]*"|'[^']*'|[=!<>+*/-]=|\S""")
BEGINS_A_BLOCK = re.compile(r"(?:def|class|async def) ")
LINES_ABOVE = 2  # Python may notice only a little later
LONGEST_LINE = 300

# What the student is told of each kind. One kind costs the same on any number of lines.
PYTHON_2 = "this is Python 2"
FOREIGN = "this is not how Python writes it"
COLON = "a colon is missing"
BRACKETS = "the brackets or quotes do not match"
INDENT = "the indentation is wrong"
TABS = "tabs are mixed with spaces"
KEYWORD = "a keyword is misspelt"
PUNCTUATION = "Python cannot read this line"
SEVERAL_ON_A_LINE = (PYTHON_2, FOREIGN, COLON, KEYWORD)

# (kind, pattern, what was meant), the likeliest first.
HABITS = (
    (PYTHON_2, r"\bprint +(?![(=])(.+?),? *(#[^\"']*)?$", r"print(\1)"),
    (PYTHON_2, r"\b(except +[\w.]+) *, *([a-z]\w* *:)", r"\1 as \2"),
    (PYTHON_2, r"\b(raise +\w+) *, *(.+)", r"\1(\2)"),
    (PYTHON_2, r"<>", "!="),
    (COLON, r"^(\s*(?:if|elif|else|for|while|def|class|try|except)\b[^#]*?)[\s;{]*(#.*)?$", r"\1:"),
    (FOREIGN, r"\belse +if\b|\belseif\b|\belsif\b", "elif"),
    *((FOREIGN, r" *&& *", " and "), (FOREIGN, r" *\|\| *", " or "), (FOREIGN, r"!(?!=)", "not ")),
    *((FOREIGN, r"\+\+", " += 1"), (FOREIGN, r"--", " -= 1"), (FOREIGN, r"\bnew +", "")),
    *((FOREIGN, r"===", "=="), (FOREIGN, r"=!|!==", "!="), (FOREIGN, r"(?<=\s)//|^//", "#")),
    *((FOREIGN, r"=<", "<="), (FOREIGN, r"=>", ">="), (FOREIGN, r"(?<![=!<>+*/-])=(?!=)", "==")),
    *((FOREIGN, r"\bis +(not +)?in\b", r"\1in"), (FOREIGN, r"\bin +not\b", "not in")),
    (FOREIGN, r"\belse(?= +\w)", "elif"),
    *((BRACKETS, r"[\]}]", ")"), (BRACKETS, r"[)}]", "]"), (BRACKETS, r"[)\]]", "}")),
)
LEFT_OUT = {BRACKETS: (")", "]", "}", '"', "'", "("), PUNCTUATION: (",", ":", " in", " =", ".")}


def typos(file: File, files: Sequence[File]) -> Iterator[Typo]:
    if broken := parse(file.text).broken:
        yield from _tabs(file)
    for each in broken:
        yield from _typo_near(file, each.error.lineno or each.line)


def _tabs(file: File) -> Iterator[Typo]:
    """Editors differ in the width of a tab, so try the usual ones."""
    for first, last in _definitions(file):
        numbers = range(first, last)
        tabbed = [n for n in numbers if re.match(r" *\t\s*[^\s#]", file.lines[n - 1])]
        spaced = [n for n in numbers if re.match(r"\t* \s*[^\s#]", file.lines[n - 1])]
        if not (tabbed and spaced) or not (now := _error(file, first, last)):
            continue
        start, end = file.starts[first - 1], file.starts[last - 1]
        reach = {}
        for width in (4, 8, 2):
            lines = (_with_spaces(file.lines[n - 1], width) + "\n" for n in numbers)
            edit = Edit(0, file.name, start, end, "".join(lines), tabbed[0])
            error = _error(file, first, last, edit)
            reach[edit] = error.lineno or 0 if isinstance(error, IndentationError) else math.inf
        if isinstance(now, IndentationError) and max(reach.values()) > (now.lineno or 0):
            readings = [edit for edit in reach if reach[edit] == max(reach.values())]
            yield Typo(TABS, TABS, min(tabbed, spaced, key=len), readings)


def _with_spaces(line: str, width: int) -> str:
    code = line.lstrip()
    return line.removesuffix(code).expandtabs(width) + code


def _typo_near(file: File, line: int) -> Iterator[Typo]:
    """Yield the typo whose mend lets Python read furthest, if there is one."""
    first, last = next((a, b) for a, b in _definitions(file) if line < b or b == len(file.lines))
    if not (error := _error(file, first, last)):
        return
    line = min(error.lineno or line, last - 1)
    with_code = [n for n in range(first, line + 1) if _code(file.lines[n - 1])]
    reach: dict[tuple[str, Edit], float] = {}
    for number in with_code[: -2 - LINES_ABOVE : -1]:
        for kind, edit in _edits_of_line(file, number, with_code):
            after = _error(file, first, last, edit)
            at = after.lineno or line if after else math.inf
            # Python finds a bracket that was left open before it finds an error above it.
            is_past = at > line or (kind == BRACKETS and at < number and "'" in error.msg)
            if kind == KEYWORD and at < number:  # the same statement has an error further up
                reach[kind, edit] = math.inf
            elif is_past or (after and kind in SEVERAL_ON_A_LINE and _moved(error, after)):
                reach[kind, edit] = at if is_past else 0
        if math.inf in reach.values():
            break
    furthest = [pair for pair in reach if reach[pair] == max(reach.values())]
    if furthest:
        kind, best = furthest[0]
        readings = [edit for other, edit in furthest if other == kind and edit.line == best.line]
        if kind in (PYTHON_2, COLON):
            readings = [best]
        yield Typo(kind, kind, [best.line], readings[:MOST_READINGS])


def _moved(before: SyntaxError, after: SyntaxError) -> bool:
    """Say whether a line has a second error, further along."""
    return before.lineno == after.lineno and (after.offset or 0) > (before.offset or 0) + 3


def _definitions(file: File) -> list[tuple[int, int]]:
    """Cut the file before each function and class. Each piece ends before its second number."""
    tops = [n for n, text in enumerate(file.lines, 1) if n == 1 or BEGINS_A_BLOCK.match(text)]
    tops = [n - 1 if n > 1 and file.lines[n - 2].startswith("@") else n for n in tops]
    return [(a, b) for a, b in zip(tops, [*tops[1:], len(file.lines)], strict=True) if a < b]


def _error(file: File, first: int, last: int, edit: Edit | None = None) -> SyntaxError | None:
    text = file.text[: file.starts[last - 1]]
    piece = (edit.apply(text) if edit else text)[file.starts[first - 1] :]
    try:
        compile_quietly("\n" * (first - 1) + piece, "<piece>")
    except SyntaxError as error:
        return error
    return None


def _edits_of_line(file: File, number: int, with_code: list[int]) -> Iterator[tuple[str, Edit]]:
    text, start = file.lines[number - 1], file.starts[number - 1]
    if len(text) > LONGEST_LINE:
        return

    def edit(begin: int, end: int, new: str) -> Edit:
        return Edit(0, file.name, start + begin, start + end, new, number)

    for kind, pattern, meant in HABITS:
        found = list(re.finditer(pattern, text))
        yield from ((kind, edit(*each.span(), each.expand(meant))) for each in reversed(found))
    tokens = [token for token in TOKEN.finditer(text) if not token[0].startswith("#")]
    for token in tokens:
        if keyword.iskeyword(token[0]) and text[token.end() :].startswith("("):  # as(x) for abs(x)
            words = closest(token[0], dir(builtins))
            yield from ((PUNCTUATION, edit(*token.span(), word)) for word in words)
        elif token[0].isidentifier() and not keyword.iskeyword(token[0]):
            words = closest(token[0], keyword.kwlist)
            yield from ((KEYWORD, edit(*token.span(), word)) for word in words)
    indent = len(text) - len(text.lstrip())
    for other in _indents(file, number, with_code):
        yield INDENT, edit(0, indent, other)
    for kind, marks in LEFT_OUT.items():
        for token in reversed(tokens):
            yield from ((kind, edit(token.end(), token.end(), mark)) for mark in marks)
            if not token[0][0].isalnum() and (kind == BRACKETS) == (token[0] in "()[]{}\"'"):
                yield kind, edit(*token.span(), "")


def _indents(file: File, number: int, with_code: list[int]) -> list[str]:
    """List those that the line could have, the nearest to its own first."""

    def indent_of(line: int) -> str:
        return re.split(r"\S", file.lines[line - 1])[0]

    own, above = indent_of(number), [n for n in with_code if n < number]
    if above and _code(file.lines[above[-1] - 1]).endswith(":"):
        notes = range(above[-1] + 1, number)
        if any(len(indent_of(n)) > len(own) and file.lines[n - 1].strip() for n in notes):
            return []  # the block holds only a comment, so it is still to be written
    known = [indent_of(n) for n in (*reversed(above), min(number + 1, len(file.lines)))]
    known += [indent_of(n) + "    " for n in above[-1:]]
    return sorted(dict.fromkeys(known), key=lambda other: abs(len(other) - len(own)))


def _code(line: str) -> str:
    return line.partition("#")[0].strip()
