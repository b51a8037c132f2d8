"""Grades every mutant that cosmic-ray makes of the solution, and prints those with full marks."""

from __future__ import annotations

import ast
import difflib
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code
from msgspec.structs import replace
from tqdm import tqdm

from autograder import ROOT
from autograder.course.config import Slips
from autograder.course.loading import load_config
from autograder.grading import grade

# Only the parts that must notice. The table would flag any change in a count, right or wrong.
PARTS = {"search.py": ("bfs", "dfs", "astar"), "eight_puzzle.py": ("puzzle",)}


def mutants(source: str) -> Iterator[str]:
    for name in plugins.operator_names():
        operator = plugins.get_operator(name)
        for occurrence in () if operator.arguments() else count():
            if (mutant := mutate_code(source, operator(), occurrence)) is None:
                break
            yield mutant


def survives(file: str, mutant: str) -> bool:
    config = replace(load_config(), slips=Slips(keep=0, show_line=False))  # which only take time
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file).write_text(mutant, encoding="utf-8")
        return all(
            entry.passed
            for part in PARTS[file]
            for entry in grade(Path(folder), config, [part]).entries
        )


def main() -> None:
    for file in PARTS:
        source = (ROOT / "solution" / file).read_text(encoding="utf-8")
        distinct = list({ast.dump(ast.parse(text)): text for text in mutants(source)}.values())
        with ProcessPoolExecutor() as pool:
            verdicts = list(tqdm(pool.map(partial(survives, file), distinct), total=len(distinct)))
        print(f"{file}: {sum(verdicts)} of {len(distinct)} mutants keep full marks.")
        for mutant in (text for text, kept in zip(distinct, verdicts, strict=True) if kept):
            changes = difflib.ndiff(source.splitlines(), mutant.splitlines())
            print("  ", *(line[2:].strip() for line in changes if line[0] == "+"), flush=True)


if __name__ == "__main__":
    main()
