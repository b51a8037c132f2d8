"""Uniform-cost, greedy, weighted A* and iterative-deepening A*."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from support.checks import Command, Context
from support.checks.parts.searches.fallbacks import with_fallbacks
from support.checks.parts.searches.own_cases import maze_case
from support.checks.parts.searches.part import SearchPart
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import GREEDY, IDA_STAR, UCS, perform
from support.checks.parts.searches.viewer import COMMANDS
from support.checks.parts.variants import deepening, priorities
from support.checks.parts.variants.deepening import KEEPS_EVERY_STATE
from support.checks.parts.variants.priorities import WEIGHTS, weighted
from support.checks.text import columns


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("--maze", metavar="FILE", help="compare weights and greedy on this maze")


def print_table(context: Context, options: Namespace) -> int | None:
    """Show what each weight pays, and how much work it saves."""
    if not options.maze:
        return None
    case, faults = maze_case(options.maze), {}
    rows: list[tuple[object, ...]] = [("search", "cost", "expanded")]
    for algorithm in (*map(weighted, sorted(WEIGHTS)), GREEDY):
        [run] = perform(context.student(algorithm.file), algorithm, [case])
        if fault := judge(run).get("answer"):
            faults[algorithm.name] = f"\n{algorithm.label} failed. {fault.text}"
        cost = "?" if fault else f"{run.length(run.path):g}" if run.path else "no path"
        rows.append((algorithm.label, cost, len(run.expansions)))
    print(columns(rows), *faults.values(), sep="\n")
    return int(bool(faults))


PART = SearchPart(
    file=UCS.file,
    extra_files=("search.py",),
    checks=(*priorities.CHECKS, *deepening.CHECKS, deepening.MEMORY),
    grade=lambda context: [*priorities.grade(context), *deepening.grade(context)],
    commands=(
        *COMMANDS,
        Command("table", "compare your searches on a maze", print_table, add_table_options),
    ),
    mistakes=with_fallbacks((*priorities.MISTAKES, *deepening.MISTAKES, KEEPS_EVERY_STATE)),
    algorithms=(UCS, GREEDY, *map(weighted, WEIGHTS), IDA_STAR),
)
