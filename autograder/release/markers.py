"""Makes a stencil from a solution file, by its markers.

# BEGIN SOLUTION ... # END SOLUTION   replaced by `raise NotImplementedError`
# BEGIN HIDDEN ... # END HIDDEN       left out
code  # SOLUTION                      this one line is left out
# STENCIL: text                       becomes `text`
# BEGIN PART name ... # END PART      kept only when that part is on; may hold the others
"""

import re
from collections.abc import Collection
from difflib import get_close_matches

from autograder import StaffError

BLOCK = re.compile(r"# (?:BEGIN (SOLUTION|HIDDEN|PART (\w+))|END (SOLUTION|HIDDEN|PART))")
STENCIL = re.compile(r"(\s*)# STENCIL:(?: |$)(.*)")
ONE_LINE = re.compile(r".*\S  # SOLUTION")


def strip(text: str, file: str, parts_on: Collection[str], parts: Collection[str]) -> str:
    """Return what students get of `text`. A doubtful marker is an error, as it could leak."""
    kept: list[str] = []
    opened: list[tuple[str, int]] = []
    hiding = part_off = False
    for number, line in enumerate(text.splitlines(), 1):
        where, line = f"{file}, line {number}", line.rstrip()
        if block := BLOCK.fullmatch(line.strip()):
            begins, part, ends = block.groups()
            if begins and (hiding or (part and opened)):
                raise StaffError(
                    f"{where}: this marker is nested in the one on line {opened[-1][1]}"
                )
            if ends and (not opened or opened[-1][0] != ends):
                raise StaffError(f"{where}: END {ends} has no BEGIN {ends} to close")
            if part and part not in parts:
                raise StaffError(f"{where}: there is no part {part!r}")
            if begins == "SOLUTION" and not part_off:
                kept.append(line[: line.index("#")] + "raise NotImplementedError")
            opened = [*opened, (begins.split()[0], number)] if begins else opened[:-1]
            hiding = begins in ("SOLUTION", "HIDDEN")
            part_off = part not in parts_on if part else part_off and ends != "PART"
        elif given := STENCIL.fullmatch(line):
            kept += [] if part_off or hiding else [(given[1] + given[2]).rstrip()]
        elif ONE_LINE.fullmatch(line):
            continue
        elif _near_miss(line):
            raise StaffError(f"{where}: {line.strip()!r} looks like a misspelt marker")
        elif not (hiding or part_off):
            kept.append(line)
    if opened:
        raise StaffError(f"{file}, line {opened[-1][1]}: BEGIN {opened[-1][0]} is never closed")
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept).rstrip()) + "\n"


def _near_miss(line: str) -> bool:
    """Say whether a line has a short comment made of words that resemble the markers'."""

    def like(word: str, *options: str) -> bool:
        return bool(get_close_matches(word.lower(), options, cutoff=0.74))

    comment = line.partition("#")[2]
    words = re.findall(r"[A-Za-z]+", comment)
    if not words or re.fullmatch(r"\s*\S+\.py", comment):
        return False
    if like(words[0], "stencil") and (words[0].isupper() or f"{words[0]}:" in comment):
        return True
    joined = ("beginsolution", "endsolution", "beginhidden", "endhidden", "beginpart", "endpart")
    backwards = ("solutionbegin", "solutionend", "startsolution", "starthidden")
    shouted = any(w.isupper() and like(w, "solution", "hidden", "begin", "end") for w in words[:2])
    alone = len(words) == 1 and like(words[0], "solution", "hidden")
    return shouted or alone or (len(words) <= 3 and like("".join(words[:2]), *joined, *backwards))
