"""Looks for wrong programs that keep full marks, among the edits of our correct programs.

    python -m benchmarks.survivors [--edits N] [--problems N] [--seed N] [WORD ...]

An edited program that passes the public cases is run on many harder ones. If it breaks a rule
there, it is graded as a submission would be, and it is printed if it still has full marks.
"""

from __future__ import annotations

import argparse
import ast
import resource
import signal
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from random import Random
from types import ModuleType
from typing import Any, NamedTuple, NoReturn, cast

from autograder import ROOT
from autograder.course.config import read_toml
from autograder.parts.puzzle import random_answers
from benchmarks.grades import graded
from benchmarks.slips import SETS
from support.checks.diagnosis.edits import edits_of
from support.checks.parts import astar, bfs, dfs, puzzle
from support.checks.parts.searches import generated
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import performing
from support.checks.student import Outcome, StudentCode
from support.checks.task import Task

SEARCHES = {
    "bfs": (bfs.BFS, bfs.CHECKS),
    "dfs": (dfs.DFS, dfs.CHECKS),
    "astar": (astar.ASTAR, astar.CHECKS),
}
MOST_MEMORY = 3 * 2**30
QUICK, PATIENT = 0.03, 1  # CPU seconds for one public case, and for a hard one


class Program(NamedTuple):
    name: str
    part: str
    source: str


class TimeUp(BaseException):
    """An edited program has run for too long."""


class InThisProcess:
    """Stands in for a worker, which would be too slow. The code is our own, with one edit."""

    def __init__(self, program: Program, seconds: float) -> None:
        self.seconds = seconds
        name = "eight_puzzle" if program.part == "puzzle" else "search"
        module = sys.modules[name] = ModuleType(name)
        vars(module)["print"] = lambda *values, **options: None
        _allow(PATIENT)
        exec(program.source, vars(module))

    def stream(self, task: Task, inputs: Sequence[Any], *unused: Any) -> Iterator[Outcome]:
        for given in inputs:
            seen: dict[str, Any] = {}
            _allow(self.seconds)
            task.function(given, seen)
            _allow(0)
            yield Outcome(dict.fromkeys(task.shape) | seen)

    def run(self, task: Task, inputs: Sequence[Any]) -> list[Outcome]:
        return list(self.stream(task, inputs))


def correct_programs() -> Iterator[Program]:
    for path in sorted(SETS.glob("*.toml")):
        for name, each in read_toml(path)["programs"].items():
            yield Program(name, each["part"], each["source"])
    styles = ast.parse((ROOT / "tests/submissions/correct_searches.py").read_text("utf-8")).body
    searches = {
        node.name: node
        for node in styles
        if isinstance(node, ast.FunctionDef) and node.name.split("_")[0] in SEARCHES
    }
    shared = [node for node in styles if node not in searches.values()]
    for name, node in searches.items():
        part, text = name.split("_")[0], ast.unparse(node)
        used = [each for each in shared if getattr(each, "name", "") in text]
        yield Program(name, part, "\n".join([*map(ast.unparse, used), text, f"{part} = {name}\n"]))


@cache
def public_cases(part: str) -> list[Any]:
    if part == "puzzle":
        return puzzle.public_answers()
    return [case for check in SEARCHES[part][1] for case in check.cases(["public"])]


@cache
def hard_cases(part: str, count: int, seed: int) -> list[Any]:
    rng = Random(f"{seed} survivors")
    if part == "puzzle":
        return random_answers(rng, count)
    return [hard_graph(rng) for _ in range(count)]


def hard_graph(rng: Random) -> Case:
    """A large or dense graph, often with many ties, and sometimes with no path or a jumpy h."""
    costs = rng.choice(((1,), (1, 2), (0, 1, 1, 2), generated.COSTS, tuple(range(1, 60))))
    size, degree = rng.choice(((20, 12), (30, 8), (45, 4), (90, 2)))
    case = generated.crowded(rng, size, degree, costs)
    if rng.random() < 0.15:
        return replace(case, goals=frozenset(), h={})
    return generated.with_jumpy_heuristic(rng, case) if rng.random() < 0.3 else case


def broken_rule(program: Program, cases: list[Any], seconds: float) -> str | None:
    """Say what is first found wrong with the program, if anything is."""
    try:
        student = cast(StudentCode, InThisProcess(program, seconds))
        if program.part == "puzzle":
            judged = (*puzzle.moves.judge(student, cases), *puzzle.values.judge(student, cases))
            return next((verdict.text for verdict in judged if verdict.failed), None)
        for run in performing(student, SEARCHES[program.part][0], cases):
            for violation in judge(run).values():
                return f"case {cases.index(run.case)}, {violation.rule}: {violation.text}"
    except BaseException as error:
        return repr(error)
    finally:
        _allow(0)
    return None


def tried(program: Program, edits: int | None, problems: int, seed: int) -> Counter[str]:
    """Count what becomes of the program's edits, and print each wrong one with full marks."""
    public, hard = public_cases(program.part), hard_cases(program.part, problems, seed)
    if fault := broken_rule(program, hard, PATIENT):
        raise AssertionError(f"{program.name} is not correct: {fault}")
    counts = Counter(programs=1)
    for edit in edits_of("edited.py", program.source)[:edits]:
        edited = program._replace(source=edit.apply(program.source))
        counts["edits"] += 1
        if broken_rule(edited, public, QUICK):
            continue
        counts["pass the public cases"] += 1
        if fault := broken_rule(edited, hard, PATIENT):
            counts["of which wrong"] += 1
            if graded(edited.part, edited.source).share >= 1:
                counts["of which with full marks"] += 1
                old, new = program.source[edit.start : edit.end], edit.text
                print(f"{program.name}:{edit.line}: {old!r} to {new!r}: {fault}", flush=True)
    return counts


def _allow(seconds: float) -> None:
    """Set the timers, or clear them with 0. A program that waits uses no CPU."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, 10 * seconds)


def _time_up(*unused: Any) -> NoReturn:
    raise TimeUp


def _limit_this_process() -> None:
    signal.signal(signal.SIGALRM, _time_up)
    signal.signal(signal.SIGPROF, _time_up)
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, resource.RLIM_INFINITY))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*", help="only the programs with one of these in the name")
    parser.add_argument("--edits", type=int, help="try only each program's likeliest edits")
    parser.add_argument("--problems", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    chosen = [p for p in correct_programs() if any(w in p.name for w in given.words or [""])]
    work = partial(tried, edits=given.edits, problems=given.problems, seed=given.seed)
    with ProcessPoolExecutor(initializer=_limit_this_process) as pool:
        total = sum(pool.map(work, chosen), Counter[str]())
    print(", ".join(f"{count:,} {what}" for what, count in total.items()))


if __name__ == "__main__":
    main()
