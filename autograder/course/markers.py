"""Reads the markers that say which lines of a solution file students get.

# BEGIN SOLUTION ... # END SOLUTION   left out; in Python, replaced by `raise NotImplementedError`
# BEGIN HIDDEN ... # END HIDDEN       left out
code  # SOLUTION                      this one line is left out
# STENCIL: text                       becomes `text`
# BEGIN PART name ... # END PART      kept only when that part is on; may hold the others

Outside Python, a marker may be any of the COMMENTS, such as <!-- BEGIN SOLUTION -->.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import cache
from typing import Literal, NamedTuple

from autograder import StaffError

COMMENTS = {"#": "", "<!--": "-->", "/*": "*/", "//": "", "%": ""}  # how each opens and closes
BLOCK = re.compile(r"BEGIN (SOLUTION|HIDDEN|PART ([\w-]+))|END (SOLUTION|HIDDEN|PART)")
STENCIL = re.compile(r"STENCIL:(?: |$)(.*)")
ANY_BLOCK = re.compile(r"\b(BEGIN|END)[ _-]*(SOLUTION|HIDDEN)\b")
BLANK = "raise NotImplementedError"
#: Who has a line: "both"; only the "stencil"; or only the solution, by the marker that hides it.
Kind = Literal["both", "stencil", "solution", "hidden"]


class Line(NamedTuple):
    text: str
    kind: Kind
    part: str | None = None  # the part in whose BEGIN PART block it stands
    answers: str | None = None  # the part that it is an answer to, which depends on the course

    @property
    def secret(self) -> bool:
        return self.kind in ("solution", "hidden")


#: Each text file's lines, by its name in the handout.
Masters = dict[str, list[Line]]


def strip(text: str, file: str, parts_on: Collection[str], parts: Collection[str]) -> str:
    """Return what students get of `text`, if they write all of `parts_on`."""
    lines = parse(text, file, tuple(parts))
    return join((x for x in lines if not x.secret and x.part in (None, *parts_on)), file)


def join(lines: Iterable[Line], file: str) -> str:
    text = "\n".join(line.text for line in lines).rstrip("\n")
    return (re.sub(r"\n{4,}", "\n\n\n", text) if file.endswith(".py") else text) + "\n"


@cache  # a batch asks again for each submission
def parse(text: str, file: str, parts: tuple[str, ...]) -> list[Line]:
    """Say who gets each line of `text`. A misspelt marker is an error, as it could leak."""
    python = file.endswith(".py")
    lines: list[Line] = []
    opened: list[tuple[str, int]] = []
    part = None
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        where, line = f"{file}, line {number}", line.rstrip() if python else line
        inside = opened[-1][0] if opened else None
        hiding = inside in ("SOLUTION", "HIDDEN")
        secret: Kind = "solution" if inside == "SOLUTION" else "hidden"
        before, comment = _marker_in(line, python)
        if not before.strip() and (block := BLOCK.fullmatch(comment)):
            begins, name, ends = block.groups()
            if begins and (hiding or (name and opened)):
                raise StaffError(
                    f"{where}: this marker is nested in the one on line {opened[-1][1]}"
                )
            if ends and inside != ends:
                raise StaffError(f"{where}: END {ends} has no BEGIN {ends} to close")
            if name and name not in parts:
                raise StaffError(f"{where}: there is no part {name!r}")
            if begins == "SOLUTION" and python:
                lines.append(Line(before + BLANK, "stencil", part))
            opened = [*opened, (begins.split()[0], number)] if begins else opened[:-1]
            part = None if ends == "PART" else name or part
        elif not before.strip() and (stencil := STENCIL.fullmatch(comment)):
            lines += [] if hiding else [Line((before + stencil[1]).rstrip(), "stencil", part)]
        elif before.strip() and before.endswith("  ") and comment == "SOLUTION":
            lines.append(Line(before.rstrip(), secret, part))
        elif _near_miss(line, python):
            raise StaffError(f"{where}: {line.strip()[:200]!r} looks like a misspelt marker")
        else:
            lines.append(Line(line, secret if hiding else "both", part))
    if opened:
        raise StaffError(f"{file}, line {opened[-1][1]}: BEGIN {opened[-1][0]} is never closed")
    return lines


def _marker_in(line: str, python: bool) -> tuple[str, str]:
    """Split a line that may end in a marker into what stands before the comment, and its words."""
    for opens, closes in {"#": ""}.items() if python else COMMENTS.items():
        if opens in line:
            end = f" {re.escape(closes)}" if closes else ""
            words = r"(?:BEGIN|END) [\w -]*\w|STENCIL:.*|SOLUTION"
            if found := re.search(rf"{re.escape(opens)} ({words}){end}$", line.rstrip()):
                return line[: found.start()], found[1]
    return line, ""


def _near_miss(line: str, python: bool) -> bool:
    """Say whether a line has a short comment made of words that resemble the markers'."""
    if python:
        return "#" in line and _resembles_marker(line.partition("#")[2], loosely=True)
    # Here "# Solution" is a heading, and "50% hidden" is prose.
    return bool(ANY_BLOCK.search(line)) or any(
        _resembles_marker(line.partition(opens)[2], loosely=bool(closes))
        for opens, closes in COMMENTS.items()
        if closes or line.lstrip().startswith(opens)
    )


def _resembles_marker(comment: str, loosely: bool) -> bool:
    words = re.findall(r"[A-Za-z]+", comment)
    if not words or re.fullmatch(r"\s*\S+\.py", comment):
        return False
    if (words[0].isupper() or f"{words[0]}:" in comment) and _like(words[0], "stencil"):
        return True
    joined = ("beginsolution", "endsolution", "beginhidden", "endhidden", "beginpart", "endpart")
    backwards = ("solutionbegin", "solutionend", "startsolution", "starthidden")
    cutoff = 0.74 if loosely else 0.88
    if len(words) <= 3 and _like("".join(words[:2]), *joined, *backwards, cutoff=cutoff):
        return True
    shouted = any(w.isupper() and _like(w, "solution", "hidden", "begin", "end") for w in words[:2])
    return loosely and (shouted or (len(words) == 1 and _like(words[0], "solution", "hidden")))


@cache
def _like(word: str, *options: str, cutoff: float = 0.74) -> bool:
    return bool(get_close_matches(word.lower(), options, cutoff=cutoff))
