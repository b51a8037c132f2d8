"""Looks through a finished handout for anything that students must not get."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator

from autograder import ROOT
from autograder.course.config import Config, part_names
from autograder.parts.tests.implementations import FAULTY
from autograder.release import Files
from autograder.release.contents import read_folder, stencil

TOKEN = re.compile(r"\w+|[^\w\s]")
VERBATIM = 16  # this many tokens of hidden code in a row are a leak,
RENAMED = 60  # and so are this many whatever their names


def find_leaks(handout: Files, config: Config) -> list[str]:
    texts = {name: data.decode(errors="replace") for name, data in handout.items()}
    hidden, secrets = list(_hidden_code()), dict(_secret_texts(config))
    verbatim = {run: where for where, code in hidden for run in _runs(code, VERBATIM)}
    renamed = {run: where for where, code in hidden for run in _runs(_unnamed(code), RENAMED)}
    leaks = []
    for name, text in texts.items():
        found = [what for pattern, what in secrets.items() if re.search(pattern, text)]
        found += [verbatim[run] for run in _runs(text, VERBATIM) if run in verbatim]
        found += [renamed[run] for run in _runs(_unnamed(text), RENAMED) if run in renamed]
        leaks += [f"{name} holds {what}" for what in list(dict.fromkeys(found))[:3]]
    return leaks


def _hidden_code() -> Iterator[tuple[str, str]]:
    """Yield what the markers take out of each solution file."""
    public = stencil(part_names())
    for name, data in read_folder(ROOT / "solution").items():
        shown = set(public.get(name, b"").splitlines())
        lines = [line for line in data.splitlines() if line not in shown]
        code = b"\n".join(
            line for line in lines if not re.match(rb"\s*# (BEGIN|END|STENCIL)", line)
        )
        yield f"code that solution/{name} hides", code.decode(errors="replace")


def _secret_texts(config: Config) -> Iterator[tuple[str, str]]:
    """Yield (pattern, what it is)."""
    seed = str(abs(config.unseen.seed))
    # A short seed could be any number, so it counts only where it is called a seed.
    before = r"(?<![\d.])" if len(seed) >= 7 else r"(?im)^\W*seed\W{1,4}"
    yield rf"{before}{seed}(?!\d)", "the seed, and with it the unseen cases"
    yield r"# (BEGIN|END) (SOLUTION|HIDDEN)", "a solution marker"
    yield r"(?m)^\s*(from|import) autograder\b", "an import of the staff's code"
    for mutant in FAULTY:
        yield re.escape(mutant.name), f"the name of the mutant {mutant.name}"
        # What a mutant edits is solution code, even if somebody has deleted the markers round it.
        for text in (text for edit in mutant.edits for text in edit):
            if len(TOKEN.findall(text)) >= 11:
                yield re.escape(text), f"code of the solution or of the mutant {mutant.name}"


def _runs(text: str, length: int) -> Iterator[tuple[str, ...]]:
    """Yield each stretch of tokens that is varied enough to be code and not a list of data."""
    tokens = TOKEN.findall(text)
    runs = zip(*(tokens[offset:] for offset in range(length)), strict=False)
    return (run for run in runs if len(set(run)) >= 11)


def _unnamed(code: str) -> str:
    return re.sub(
        r"[A-Za-z_]\w*", lambda word: word[0] if keyword.iskeyword(word[0]) else "x", code
    )
