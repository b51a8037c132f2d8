"""Measures how often a slip is located. `python -m benchmarks.slips SET [WORD]` lists each one."""

from __future__ import annotations

import os
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from autograder.course.config import read_toml
from autograder.course.loading import load_config
from support.checks import Verdict
from support.checks.grading.loop import Round, grade_rounds
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import Entry, entries
from support.checks.part import Context
from support.checks.process import launch_plainly
from support.checks.student import Clock, Limits, Submission

SETS = Path(__file__).with_name("slip_sets")
REPORTED = "fresh"  # the others were tuned on


@dataclass(frozen=True)
class Graded:
    entries: list[Entry]
    seconds: float  # of CPU, in this process and its workers, to look for the slip

    @property
    def share(self) -> float:
        return sum(e.score for e in self.entries) / sum(e.max_score for e in self.entries)

    @property
    def line(self) -> int | None:
        first = next((entry for entry in self.entries if not entry.passed), None)
        return first.extra_data.get("location", {}).get("line") if first else None


def graded(name: str, source: str, folder: Path) -> Graded:
    config = load_config()
    part, launch = config.staff_part(name), partial(launch_plainly, folder)
    file = str(part.file)
    (folder / file).write_text(source, encoding="utf-8")
    context = Context(Submission(folder, {file: file}), launch, Limits(), Clock(0))
    with closing(context):
        round = Round(name, part, 20, seed=1)
        results = grade_rounds([round], context, lambda: 300)
        judgement = next(results)[1]
        context.close()
        began = sum(os.times()[:4])
        judgement = dict(results).get(round, judgement)
    return Graded(entries(round, judgement, SlipPolicy()), sum(os.times()[:4]) - began)


def faulty_lines(right: str, wrong: str) -> set[int]:
    """The lines of `wrong` that differ. Where one is only missing, the line before the gap."""
    matcher = SequenceMatcher(None, right.splitlines(), wrong.splitlines(), autojunk=False)
    changes = [(low, high) for tag, _, _, low, high in matcher.get_opcodes() if tag != "equal"]
    return {line for low, high in changes for line in range(low + 1, high + 1) or [low]}


def trials(name: str, word: str = "") -> Iterator[tuple[str, dict[str, str], Graded]]:
    """Yield what became of each slip of a set."""
    table = read_toml(SETS / f"{name}.toml")
    labelled = (
        slip | {"label": f"{slip['program']}:{number}:"}
        for number, slip in enumerate(table["slips"])
    )
    chosen = [slip for slip in labelled if any(each in slip["label"] for each in word.split(","))]
    with ProcessPoolExecutor() as pool:
        yield from pool.map(_trial, chosen, (table["programs"][slip["program"]] for slip in chosen))


def _trial(slip: dict[str, str], program: dict[str, str]) -> tuple[str, dict[str, str], Graded]:
    wrong = program["source"].replace(slip["old"], slip["new"])
    with tempfile.TemporaryDirectory() as scratch:
        result = graded(program["part"], wrong, Path(scratch))
    lines = faulty_lines(program["source"], wrong)
    near = result.line and min(abs(result.line - line) for line in lines) <= 1
    outcome = "located" if near else "elsewhere" if result.line else "no line"
    # A verdict's probes are functions, which cannot leave this process.
    plain = [replace(entry, verdict=Verdict(entry.verdict.credit)) for entry in result.entries]
    return outcome, slip | {"lines": str(sorted(lines))}, replace(result, entries=plain)


def slips(folder: Path) -> str:
    programs = read_toml(SETS / f"{REPORTED}.toml")["programs"].values()
    full = sum(graded(each["part"], each["source"], folder).share >= 1 for each in programs)
    return f"{summary(list(trials(REPORTED)))} Full marks: {full} of {len(programs)} programs."


def summary(done: list[tuple[str, dict[str, str], Graded]]) -> str:
    counts = Counter(outcome for outcome, _, _ in done)
    shares = ", ".join(f"{key} {counts[key]} ({counts[key] / len(done):.0%})" for key in counts)
    seconds = [result.seconds for _, _, result in done]
    least = min((result.share for outcome, _, result in done if outcome == "located"), default=0)
    return (
        f"{len(done)} slips: {shares}. CPU seconds: median "
        f"{statistics.median(seconds):.1f}, most {max(seconds):.1f}. "
        f"Least share if located: {least:.0%}."
    )


if __name__ == "__main__":
    done = []
    for outcome, slip, result in trials(sys.argv[1], "".join(sys.argv[2:])):
        done.append((outcome, slip, result))
        failing = [entry for entry in result.entries if not entry.passed]
        told = [e.diagnosis for e in failing]
        print(
            f"{outcome:9} {slip['label']} line {result.line} for {slip['lines']}, "
            f"{result.share:.0%}, {result.seconds:.1f} s: {slip['about']}",
            [each for each in told if each],
            flush=True,
        )
    print(summary(done))
