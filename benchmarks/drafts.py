"""Measures findings, marks and CPU time on drafts that have several faults.

`python -m benchmarks.drafts SET [WORD,...]` lists each draft of benchmarks/draft_sets/SET.toml.
With `--text` it prints the reports. With `--pairs`, each draft is also graded with each of its
faults mended, with all of them mended, and with a typo added.
"""

from __future__ import annotations

import statistics
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from autograder.course.config import read_toml
from benchmarks.grades import Graded, graded
from benchmarks.typos import with_typos

SETS = Path(__file__).with_name("draft_sets")
REPORTED = "fresh"  # the others were tuned on
FAR = 0.2  # of the part, from the label
Table = dict[str, Any]


@dataclass
class Measured:
    draft: Table
    result: Graded
    mended: list[float] = field(default_factory=list)  # the share with each fault mended in turn
    right: Graded | None = None  # with all of them mended
    with_typo: float | None = None

    @property
    def distance(self) -> float:
        return float(round(abs(self.result.share - self.draft["mark"]), 6))

    @property
    def found(self) -> list[bool]:
        """For each fault, whether a named line is within one of its own."""
        return [any(_near(line, f) for _, line in self.result.named) for f in self.draft["fault"]]

    @property
    def stray(self) -> list[tuple[str, int]]:
        faults = self.draft["fault"]
        return [each for each in self.result.named if not any(_near(each[1], f) for f in faults)]


def _near(line: int, fault: Table) -> bool:
    return any(abs(line - own) <= 1 for own in fault["lines"])


def mended(draft: Table, faults: Sequence[Table]) -> str:
    source = str(draft["source"])
    for old, new in (pair for fault in faults for pair in fault["mend"]):
        source = source.replace(old, new)
    return source


def measure(draft: Table, pairs: bool) -> Measured:
    grade, faults = partial(graded, draft["part"]), draft["fault"]
    measured = Measured(draft, grade(draft["source"]))
    if pairs:
        measured.right = grade(mended(draft, faults))
        in_turn = [grade(mended(draft, [each])) for each in faults if len(faults) > 1]
        measured.mended = [each.share for each in in_turn or [measured.right]]
        measured.with_typo = grade(with_typos(draft["source"], 1, Random(draft["name"]))).share
    return measured


def measure_set(name: str, words: str = "", pairs: bool = True) -> Iterator[Measured]:
    every = read_toml(SETS / f"{name}.toml")["draft"]
    chosen = [each for each in every if any(word in each["name"] for word in words.split(","))]
    with ProcessPoolExecutor() as pool:
        yield from pool.map(partial(measure, pairs=pairs), chosen)


def summary(done: list[Measured]) -> str:
    faults = [found for each in done for found in each.found]
    named = sum(len(each.result.named) for each in done)
    text = (
        f"{len(done)} drafts: the main fault's line for {sum(e.found[0] for e in done)}, "
        f"{sum(faults)} of {len(faults)} faults, and {sum(len(e.stray) for e in done)} of {named} "
        f"named lines at no fault. Mean distance from the label: "
        f"{statistics.mean(each.distance for each in done):.1%}, and over {FAR:.0%} for "
        f"{sum(each.distance > FAR for each in done)}."
    )
    if right := [(each.result, each.right) for each in done if each.right]:
        falls = [each.result.share - share for each in done for share in each.mended]
        rises = [(each.with_typo or 0) - each.result.share for each in done]
        ratios = [wrong.seconds / passing.seconds for wrong, passing in right if passing.share >= 1]
        text += (
            f" Mending a fault lowered {sum(fall > 1e-9 for fall in falls)} of {len(falls)} marks, "
            f"by {max(0, *falls):.1%} at most. A typo raised {sum(rise > 1e-9 for rise in rises)}. "
            f"Full marks once mended: {len(ratios)}. CPU time against that grade: median "
            f"{statistics.median(ratios):.2f}x, most {max(ratios):.2f}x."
        )
    return text


def drafts(folder: Path) -> str:
    return summary(list(measure_set(REPORTED)))


def show(each: Measured, with_text: bool) -> None:
    result, others = each.result, [*each.mended, *filter(None, [each.with_typo])]
    passing = f" against {each.right.seconds:.1f} at {each.right.share:.0%}" if each.right else ""
    print(
        f"{each.draft['name']}: {result.share:.0%} for {each.draft['mark']:.0%}, "
        f"{result.seconds:.1f} s{passing}. {' '.join(f'{share:.0%}' for share in others)} "
        f"{result.ids} {[line for _, line in result.named]}"
    )
    for fault, found in zip(each.draft["fault"], each.found, strict=True):
        print(f"    {'found ' if found else 'MISSED'} {fault['lines']} {fault['about']}")
    for id, line in each.stray:
        print(f"    STRAY  {id}: {line} | {each.draft['source'].splitlines()[line - 1].strip()}")
    print(f"{result.text}\n\n" * with_text, end="", flush=True)


if __name__ == "__main__":
    name, *words = (word for word in sys.argv[1:] if not word.startswith("--"))
    done = []
    for measured in measure_set(name, "".join(words), "--pairs" in sys.argv):
        done.append(measured)
        show(measured, "--text" in sys.argv)
    print(summary(done))
