"""Measures the marks of correct programs in which one to six words are misspelt at random.

`python -m benchmarks.typos SET [SEED]` uses the programs of benchmarks/slip_sets/SET.toml.
"""

from __future__ import annotations

import io
import string
import sys
import tokenize
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from random import Random

from autograder.course.config import read_toml
from benchmarks.grades import Graded, graded
from benchmarks.slips import REPORTED, SETS

MOST, LEAST_SHARE = 6, 0.6


def with_typos(source: str, count: int, rng: Random) -> str:
    """Drop, double, replace or swap a letter in names, attributes and keywords."""
    words = []
    with suppress(SyntaxError, tokenize.TokenError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            words += [token] * (token.type == tokenize.NAME and len(token.string) > 2)
    lines, taken = source.split("\n"), {token.string for token in words}
    for token in sorted(rng.sample(words, min(count, len(words))), key=lambda t: t.start)[::-1]:
        while (typo := _misspelt(token.string, rng)) in taken or not typo.isidentifier():
            pass
        row, start = token.start
        lines[row - 1] = lines[row - 1][:start] + typo + lines[row - 1][token.end[1] :]
    return "\n".join(lines)


def _misspelt(word: str, rng: Random) -> str:
    at = rng.randrange(len(word) - 1)
    first, second = word[at], word[at + 1]
    pairs = (first, second + first, first + second * 2, first + rng.choice(string.ascii_lowercase))
    return word[:at] + rng.choice(pairs) + word[at + 2 :]


def trials(name: str, seed: str) -> Iterator[tuple[str, Graded]]:
    """Yield the changed lines of each program, and its grade."""
    programs = list(read_toml(SETS / f"{name}.toml")["programs"].values()) * MOST
    rng, each_count = Random(seed), len(programs) // MOST
    wrong = [with_typos(p["source"], 1 + n // each_count, rng) for n, p in enumerate(programs)]
    with ProcessPoolExecutor() as pool:
        results = pool.map(graded, (each["part"] for each in programs), wrong)
        for program, source, result in zip(programs, wrong, results, strict=True):
            diff = list(unified_diff(program["source"].split("\n"), source.split("\n"), n=0))[2:]
            yield "\n".join(f"    {line[1:].strip()}" for line in diff if line[0] == "+"), result


def summary(shares: list[float]) -> str:
    low = sum(share < LEAST_SHARE for share in shares)
    return f"{len(shares)} programs: {low} under {LEAST_SHARE:.0%}, the lowest {min(shares):.0%}."


def typos(folder: Path) -> str:
    return summary([result.share for _, result in trials(REPORTED, REPORTED)])


if __name__ == "__main__":
    shares = []
    for changes, result in trials(sys.argv[1], sys.argv[-1]):
        shares.append(result.share)
        if set(result.ids) - {"typo"}:
            print(
                f"{result.share:.0%}, {result.seconds:.1f} s, {result.named}\n{changes}", flush=True
            )
    print(summary(shares))
