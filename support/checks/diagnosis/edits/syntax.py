"""Edits of one token that let Python read a line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

from support.checks.diagnosis.edits.scope import Edit, File
from support.checks.parsing import compile_quietly

TOKEN = re.compile(r"""\#.*|\w+|"[^"]*"|'[^']*'|[=!<>+*/-]=|\S""")
BEGINS_A_BLOCK = re.compile(r"(?:def|class|async def) ")
# What is typed out of habit from another language, or by a slip of the finger.
HABITS = (
    *((r"\belse +if\b|\belseif\b|\belsif\b", "elif"), (r"&&", " and "), (r"\|\|", " or ")),
    *((r"\+\+", " += 1"), (r"--", " -= 1"), (r"!(?!=)", "not "), (r"<>|=!", "!="), (r"===", "==")),
    *((r"=<", "<="), (r"=>", ">="), (r"\bnew +", ""), (r"(?<![=!<>+*/-])=(?!=)", "==")),
    *((r";|\{ *$", ":"), (r"\)", "]"), (r"\]", ")"), (r"\}", ")"), (r"\)", "}"), (r"//", "#")),
    *((r"\bis +(not +)?in\b", r"\1in"), (r"\bin +not\b", "not in"), (r"\belse\b", "elif")),
    *((r"\bprint +([^#\n]+)", r"print(\1)"), (r"\bprint +(.+)", r"print(\1)"), (r"\.", ",")),
)
KEYWORDS = ("while", "for", "return", "if", "elif", "else", "def", "class", "import", "from", "not")
LEFT_OUT = (":", ")", ",", "]", "}", '"', "'", "(", " in ", " = ", " + ", ".")
LINES_ABOVE = 2  # Python may notice only a little later
MOST_EDITS = 12


def syntax_edits(file: File, line: int) -> list[Edit]:
    """Return the edits after which the code round `line` can be read, or else read furthest."""
    tops = [n for n, text in enumerate(file.lines, 1) if BEGINS_A_BLOCK.match(text)]
    first = max((n for n in tops if n <= line), default=1)
    last = min((n for n in tops if n > line), default=len(file.lines))
    start, end = file.starts[first - 1], file.starts[last - 1]

    def readable_until(edit: Edit | None) -> int:
        text = edit.apply(file.text[:end]) if edit else file.text[:end]
        try:
            compile_quietly(text[start:], file.name)
        except SyntaxError as error:
            return first - 1 + (error.lineno or 1)
        return last + 1

    with_code = [n for n in range(first, min(line, last) + 1) if _code(file.lines[n - 1])]
    numbers = with_code[: -2 - LINES_ABOVE : -1]
    tried = {edit: readable_until(edit) for n in numbers for edit in _edits_of_line(file, n, line)}
    furthest = max(tried.values(), default=0)
    if furthest <= max(line, readable_until(None)):
        return []
    return sorted(edit for edit in tried if tried[edit] == furthest)[:MOST_EDITS]


def _edits_of_line(file: File, number: int, blamed: int) -> Iterator[Edit]:
    text, start = file.lines[number - 1], file.starts[number - 1]
    if len(text) > 300:
        return

    def edit(cost: float, begin: int, end: int, new: str) -> Edit:
        return Edit(
            cost + 0.05 * (number != blamed), file.name, start + begin, start + end, new, number, ()
        )

    for pattern, meant in HABITS:
        yield from (
            edit(0.3, *found.span(), found.expand(meant)) for found in re.finditer(pattern, text)
        )
    indent = len(text) - len(text.lstrip())
    nearby = (each for each in file.lines[max(0, number - 4) : number + 2] if _code(each))
    for other in dict.fromkeys(each[: len(each) - len(each.lstrip())] for each in nearby):
        yield from (edit(0.5, 0, indent, new) for new in (other, other + "    ", other[:-4]))
    tokens = [token for token in TOKEN.finditer(text) if not token[0].startswith("#")]
    for token in tokens:
        at_the_end = token is tokens[-1]
        yield from (
            edit(0.4 if at_the_end else 0.6, token.end(), token.end(), new) for new in LEFT_OUT
        )
        yield edit(0.9 if token[0].isidentifier() else 0.6, *token.span(), "")
        for word in get_close_matches(token[0].lower(), KEYWORDS, 1):
            yield edit(0.4, *token.span(), word)


def _code(line: str) -> str:
    return line.partition("#")[0].strip()
