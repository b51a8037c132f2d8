"""Reads a case that a course wrote, or a maze file. Neither states an answer."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from support import grids, maze_files
from support.audit import Overestimate, flaws
from support.checks.parts.searches.case import Case
from support.graph import DirectedGraph

GRAPH_KEYS = ("edges", "start", "goals")
MOST_EDGES, MOST_CELLS = 2_000, 2_500
DEEPEST = 300  # steps that a recursive search is sure to manage
MOST_COST = 1e6  # beyond which rounding could break a tie differently in the student's sums
MOST_CELLS_TO_WATCH = 100_000


@dataclass(frozen=True)
class OwnCase:
    """The keys of a [[case]], which the staff's tools hold it to."""

    name: str
    maze: str | None = None  # a file, in place of the four keys of a graph
    edges: list[tuple[str | int, str | int, float]] | None = None  # from, to and cost
    start: str | int | None = None
    goals: list[str | int] | None = None
    heuristic: dict[str, float] = field(default_factory=dict)
    public: bool = True


def read(table: dict[str, Any]) -> Case:
    if "maze" in table:
        is_map = table["maze"].lower().endswith(".map")
        reader = maze_files.read_map if is_map else maze_files.read_drawing
        return Case.of_maze(table["name"], *reader(table["maze_text"], MOST_CELLS), is_map)
    edges: dict[Any, dict[Any, float]] = {}
    for source, target, cost in table["edges"]:
        edges.setdefault(source, {})[target] = cost
        edges.setdefault(target, {})
    by_text = {str(state): state for state in edges}  # the keys of a TOML table are text
    h = {by_text.get(key, key): value for key, value in table.get("heuristic", {}).items()}
    return Case(table["name"], edges, table["start"], frozenset(table["goals"]), h)


def validate(table: dict[str, Any]) -> None:
    """Raise ValueError if a correct search could fail the case."""
    if "maze" in table:
        if extra := [key for key in (*GRAPH_KEYS, "heuristic") if key in table]:
            raise ValueError(f"{extra[0]}: a case with a maze takes all that from the maze")
        read(table)
        return
    if lacking := [key for key in GRAPH_KEYS if key not in table]:
        raise ValueError(f"{lacking[0]}: this key is required, unless the case has a maze")
    if len(table["edges"]) > MOST_EDGES:
        raise ValueError(f"a case may have {MOST_EDGES:,} edges at most")
    case = read(table)
    if len({type(state) for state in (case.start, *case.goals, *case.edges)}) > 1:
        raise ValueError("the states must be all text, or all whole numbers")
    for role, states in (("start", [case.start]), ("goal", table["goals"]), ("heuristic", case.h)):
        if unknown := [state for state in states if state not in case.edges]:
            raise ValueError(f"{role}: {unknown[0]!r} is in none of the edges")
    DirectedGraph.from_edges(table["edges"], case.start, case.goals, case.h)  # checks the numbers
    if max((*case.costs, *case.h.values())) > MOST_COST:
        raise ValueError(f"a cost or an estimate may be {MOST_COST:,.0f} at most")
    for flaw in flaws(case.edges, case.goals, dict.fromkeys(case.edges, 0) | case.h):
        if isinstance(flaw, Overestimate):
            raise ValueError(f"the heuristic is {flaw}")


def check_for(case: Case) -> str:
    """Return the id of the check that is about this case's difficulty, if it has one."""
    difficulties = {
        "no-path": not case.solvable,
        "start-is-goal": case.start in case.goals,
        "falsy-states": case.has_falsy_state,
        "reopening": not case.consistent,
        "deep-path": max(case.steps_to.values()) > DEEPEST,
        "cycles": case.has_cycle,
    }
    return next((id for id, has_it in difficulties.items() if has_it), "path")


def maze_case(path: str) -> Case:
    from support.maze import Maze  # which loads numpy

    maze = Maze.load(path, most_cells=MOST_CELLS_TO_WATCH)
    grid = maze.grid.tolist()
    # Case.of_maze would measure from every cell to every goal, and a file may have thousands.
    case = Case.of_maze(Path(path).name, grid, maze.start, (), maze.diagonal)
    h = grids.estimates(len(grid), len(grid[0]), maze.goals, maze.diagonal)
    return replace(case, goals=maze.goals, h={cell: h[cell] for cell in case.edges})
