"""The command `python lab.py watch`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from support.boards import BOARDS
from support.checks.part import Context
from support.checks.parts.searches.run import Algorithm, perform
from support.course import Course
from support.viewer import last_failure, page, problems, puzzle, terminal
from support.viewer.trace import Trace

MOST_SEARCHES = 6


def add_command(commands: Any, course: Course) -> None:
    if not (known := _algorithms(course)):
        return
    parser = commands.add_parser(
        "watch",
        help="play one of your searches step by step",
        epilog=f"Named cases: {', '.join(problems.named_cases(course))}.",
    )
    add = parser.add_argument
    add(
        "searches",
        nargs="*",
        metavar="SEARCH",
        help=f"one or more of {', '.join(known)}; add :h0 to switch the heuristic off, or "
        ":tiles to count the tiles out of place on a board",
    )
    add("problem", metavar="PROBLEM", help="a maze file, a board A to H, a named case, or last")
    add("--text", action="store_true", help="print the steps instead of writing a page")
    add("--out", type=Path, default=Path("watch.html"), metavar="FILE", help="default: watch.html")
    parser.set_defaults(run=watch)


def _algorithms(course: Course) -> dict[str, Algorithm]:
    return {each.label: each for part in course.parts() for each in getattr(part, "algorithms", ())}


def watch(course: Course, context: Context, options: Namespace) -> int:
    labels = [label for word in options.searches for label in word.lower().split(",") if label]
    board, case = options.problem.upper(), None
    if options.problem == "last":
        failed, case = last_failure.load(context.submission.folder)
        labels = labels or [failed]
    if not 1 <= len(labels) <= MOST_SEARCHES:
        raise ValueError(f"name 1 to {MOST_SEARCHES} searches and then a problem: see watch --help")
    if not options.text and options.out.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--out {options.out} must end in .html")
    chosen = [_choose(label, _algorithms(course), board in BOARDS) for label in labels]
    if board not in BOARDS:
        case = case or problems.find(options.problem, course)
    traces = []
    for label, (algorithm, heuristic) in zip(labels, chosen, strict=True):
        if case is None:
            traces.append(puzzle.trace(context, label, algorithm, board, heuristic))
        else:
            given = replace(case, h={}) if heuristic == "h0" else case
            [run] = perform(context.student(algorithm.file), algorithm, [given])
            traces.append(Trace(label, run))
    if options.text:
        print("\n\n".join(map(terminal.show, traces)))
    else:
        options.out.write_text(page.render(traces), encoding="utf-8")
        print("\n".join(f"{trace.label}: {trace.summary}" for trace in traces))
        print(f"Wrote {options.out}. Open it in a browser.")
    if options.problem == "last" and not any(trace.faults for trace in traces):
        print("This run of your code breaks no rule on that case.")
    return 0


def _choose(label: str, known: dict[str, Algorithm], on_board: bool) -> tuple[Algorithm, str]:
    """Split a label such as astar:h0 into the search and the heuristic to give it."""
    name, _, heuristic = label.rpartition(":")
    if heuristic not in puzzle.HEURISTICS:
        name, heuristic = label, ""
    if name not in known:
        raise ValueError(f"there is no search {label!r}: choose from {', '.join(known)}")
    if heuristic == "tiles" and not on_board:
        raise ValueError(f"{label} needs a board from A to H")
    return known[name], heuristic
