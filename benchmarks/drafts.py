"""Measures findings and marks on drafts that have several faults.

`python -m benchmarks.drafts SET [WORD,...]` lists each draft of benchmarks/draft_sets/SET.toml.
With `--pairs`, each is also graded with each of its faults mended.
"""

from __future__ import annotations

import statistics
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from autograder.course.config import read_toml
from benchmarks.slips import graded

SETS = Path(__file__).with_name("draft_sets")
REPORTED = "fresh"  # the other was tuned on


@dataclass
class Measured:
    draft: dict[str, Any]
    share: float
    seconds: float
    named: list[tuple[str, int]]  # each finding's id, with one of its lines
    hints: list[str]
    mended: list[float] = field(default_factory=list)  # the share with each fault mended in turn

    @property
    def found(self) -> list[bool]:
        """For each fault, whether a named line is within one of its own."""
        return [any(_near(line, f) for _, line in self.named) for f in self.draft["fault"]]

    @property
    def stray(self) -> list[tuple[str, int]]:
        faults = self.draft["fault"]
        return [each for each in self.named if not any(_near(each[1], fault) for fault in faults)]


def _near(line: int, fault: dict[str, Any]) -> bool:
    return any(abs(line - own) <= 1 for own in fault["lines"])


def measure(draft: dict[str, Any], pairs: bool) -> Measured:
    with tempfile.TemporaryDirectory() as scratch:
        result = graded(draft["part"], draft["source"], Path(scratch))
        findings = [finding for entry in result.entries for finding, _ in entry.priced]
        named = [(finding.id, place.line) for finding in findings for place in finding.places]
        hints = [finding.id for finding in findings]
        measured = Measured(draft, result.share, result.seconds, named, hints)
        for fault in draft["fault"] if pairs else ():
            source = draft["source"]
            for old, new in fault["mend"]:
                source = source.replace(old, new)
            measured.mended.append(graded(draft["part"], source, Path(scratch)).share)
    return measured


def measure_set(name: str, words: str = "", pairs: bool = True) -> Iterator[Measured]:
    every = read_toml(SETS / f"{name}.toml")["draft"]
    chosen = [each for each in every if any(word in each["name"] for word in words.split(","))]
    with ProcessPoolExecutor() as pool:
        yield from pool.map(partial(measure, pairs=pairs), chosen)


def summary(done: list[Measured]) -> str:
    faults = [found for each in done for found in each.found]
    named, stray = (sum(len(getattr(each, key)) for each in done) for key in ("named", "stray"))
    distance = statistics.mean(abs(each.share - each.draft["mark"]) for each in done)
    seconds = sorted(each.seconds for each in done)
    text = (
        f"{len(done)} drafts: the main fault's line for {sum(e.found[0] for e in done)}, "
        f"{sum(faults)} of {len(faults)} faults, and {stray} of {named} named lines at no fault. "
        f"Mean distance from the label: {distance:.1%}. CPU seconds: median "
        f"{statistics.median(seconds):.1f}, 95% under {seconds[int(0.95 * len(seconds))]:.1f}, "
        f"most {seconds[-1]:.1f}."
    )
    if falls := [each.share - share for each in done for share in each.mended]:
        lower = sum(fall > 1e-9 for fall in falls)
        text += f" Mending a fault lowered {lower} of {len(falls)} marks"
        text += f", by {max(0, *falls):.1%} at most."
        single = [each.mended[0] for each in done if len(each.mended) == 1]
        text += f" Full marks once mended: {sum(share >= 1 for share in single)} of {len(single)}."
    return text


def drafts(folder: Path) -> str:
    return summary(list(measure_set(REPORTED)))


if __name__ == "__main__":
    name, *words = (word for word in sys.argv[1:] if word != "--pairs")
    done = []
    for each in measure_set(name, "".join(words), "--pairs" in sys.argv):
        done.append(each)
        mended = " ".join(f"{share:.0%}" for share in each.mended)
        print(
            f"{each.draft['name']}: {each.share:.0%} for {each.draft['mark']:.0%}, "
            f"{each.seconds:.1f} s. {mended} {each.hints} {[line for _, line in each.named]}"
        )
        for fault, found in zip(each.draft["fault"], each.found, strict=True):
            print(f"    {'found ' if found else 'MISSED'} {fault['lines']} {fault['about']}")
        for id, line in each.stray:
            print(
                f"    STRAY  {id}: {line} | {each.draft['source'].splitlines()[line - 1].strip()}"
            )
    print(summary(done))
