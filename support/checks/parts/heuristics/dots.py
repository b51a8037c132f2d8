"""The mazes on which dots_heuristic is tried, and its tiers."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from textwrap import indent
from typing import Literal

from support.checks import Mistake, Verdict
from support.checks.parts.heuristics import auditing
from support.checks.parts.heuristics.auditing import Heuristic, KnownState, Scale, Tier
from support.checks.parts.heuristics.task import DOT, OPEN, WALKER, cells_of, walls_of
from support.checks.student import StudentCode
from support.checks.verdict import ONE_FAULT

MAZES = Path(__file__).with_name("mazes.json")  # each drawing -> the distances of its states
MEASURED_FROM = 5  # dots left: with fewer, a weak heuristic is nearly as good as a strong one
CALL_SHARE = 0.003  # of case_seconds

NO_DOTS = Mistake(
    "fails-without-dots",
    "Your heuristic raises an error, but only when no dots are left.",
    question="How many moves are needed then?",
)

SCALE = Scale(
    tiers=(
        Tier(10, 0.1, "the nearest dot"),
        Tier(42, 0.4, "the farthest dot"),
        Tier(65, 0.9, "a spanning tree"),
        Tier(91, 1, "a spanning tree by maze distance, plus the nearest dot"),
    ),
    margin=12,
)


def judge(student: StudentCode, unseen: Sequence[KnownState]) -> tuple[Verdict, Verdict]:
    cases = [*public_cases(), *unseen]
    estimates = auditing.ask(student, HEURISTIC, cases, CALL_SHARE)
    if not isinstance(estimates, Verdict):
        return auditing.judge(student, HEURISTIC, estimates)
    stopped = estimates
    if stopped.diagnosis == "error":
        with_dots = [case for case in cases if DOT in case.state]
        estimates = auditing.ask(student, HEURISTIC, with_dots, CALL_SHARE)
    if isinstance(estimates, Verdict):
        return stopped, stopped
    edge = Verdict.of(NO_DOTS, stopped.text, ONE_FAULT)
    edge = replace(edge, trouble=stopped.trouble, printed=stopped.printed, repairable=False)
    admissible, strong = auditing.judge(student, HEURISTIC, estimates)
    return Verdict.together(edge, admissible), Verdict.together(edge, strong)


def public_cases() -> list[KnownState]:
    return cases_of(json.loads(MAZES.read_text(encoding="utf-8")), "public")


def cases_of(mazes: dict[str, list[int]], measure: Literal["public", "unseen"]) -> list[KnownState]:
    return [
        KnownState(state, moves, measure if state.count(DOT) >= MEASURED_FROM else None)
        for maze, distances in mazes.items()
        for state, moves in zip(states(maze), distances, strict=True)
    ]


def states(maze: str) -> Iterator[str]:
    """Draw every choice of dots left, with the walker on every other open cell."""
    places = [place for place, mark in enumerate(maze) if mark == DOT]
    for count in range(len(places) + 1):
        for left in combinations(places, count):
            drawing = "".join(DOT if i in left else mark for i, mark in enumerate(walls_of(maze)))
            for place, mark in enumerate(drawing):
                if mark == OPEN:
                    yield drawing[:place] + WALKER + drawing[place + 1 :]


def _show(state: str) -> str:
    maze = walls_of(state).replace(OPEN, "S", 1)
    return (
        f"{indent(state, '  ')}    ({WALKER} position, {DOT} dot)\n\n"
        f"  maze = Maze.from_text({maze!r})\n"
        f"  dots_heuristic(maze, {cells_of(state, WALKER)[0]}, frozenset({cells_of(state, DOT)}))"
    )


HEURISTIC = Heuristic(
    "dots_heuristic",
    SCALE,
    _show,
    size=lambda case: (case.state.count(DOT), case.distance, len(case.state)),
    hint="If you find the shortest walk by hand, where do you count too much?",
)
