"""The wording of the questions, as blocks that can be laid out for a terminal or a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from support.checks.parts.questions.statements import STATEMENTS
from support.checks.parts.questions.variant import Variant
from support.checks.parts.searches.case import Case


@dataclass(frozen=True)
class Text:
    text: str  # in prose, `backticks` mark code
    kind: Literal["heading", "prose", "code"] = "prose"


@dataclass(frozen=True)
class Rows:
    rows: Sequence[Sequence[object]]  # the first holds the headings


@dataclass(frozen=True)
class Grid:
    rows: Sequence[str]


Block = Text | Rows | Grid | Case


def sheet(variant: Variant) -> list[Block]:
    sections = (_traces, _vacuum, _counterexamples, _heuristics, _counting, _statements, _weights)
    return [block for section in sections for block in section(variant)]


def _traces(variant: Variant) -> Iterator[Block]:
    graph = variant.graph
    yield Text("1. Traces", "heading")
    yield Text(
        "The start is S and the goal is G. Edges go one way, and cost what is written on them."
    )
    yield graph
    yield Rows([["state", *graph.states], ["h", *graph.h.values()]])
    yield Text(
        "In `bfs_trace`, `dfs_trace`, `ucs_trace` and `greedy_trace`, list the states in the order "
        "in which that search takes them from its frontier, from S to G. That is not the path "
        "that it returns. Break ties as you like."
    )
    yield Text("Do the same for A* in `astar_trace`, with each state's g, h and f as it is taken.")


def _vacuum(variant: Variant) -> Iterator[Block]:
    dirt = {True: "dirty", False: "clean"}
    worlds = variant.worlds.items()
    yield Text("2. A vacuum cleaner without sensors", "heading")
    yield Text(
        "There are two rooms. Left and Right take the cleaner to that room, or leave it there. "
        "Suck cleans the room that it is in. It senses nothing, so at first its belief state, the "
        "set of worlds in which it may be, holds all eight."
    )
    yield Rows(
        [
            ["world", "cleaner", "left room", "right room"],
            *([n, w.room, dirt[w.left_dirty], dirt[w.right_dirty]] for n, w in worlds),
        ]
    )
    yield Text(
        f"It does {', '.join(variant.moves)}. In `vacuum_trace`, give its belief state after each "
        "of those five moves."
    )


def _counterexamples(variant: Variant) -> Iterator[Block]:
    yield Text("3. Counterexamples", "heading")
    yield Text(
        "Build four DirectedGraphs of at most six states, each with a heuristic. On each, the "
        "search must return a path that is dearer than the cheapest, however ties are broken."
    )
    yield Text("`greedy_misled`: h is consistent, and the search is greedy.")
    yield Text("`overestimate_misleads`: h is whatever you like, and the search is a correct A*.")
    yield Text(
        "`early_goal_test_fails`: h is consistent, and the search is an A* that returns as soon as "
        "it generates a goal."
    )
    yield Text(
        "`reopening_needed`: h is admissible, and the search is an A* that never reopens: it "
        "ignores any new way to a state that it has expanded."
    )
    yield Text("Otherwise, each of them switches to a cheaper way to a state when it finds one.")


def _heuristics(variant: Variant) -> Iterator[Block]:
    table, delivery = variant.table, variant.delivery
    yield Text("4. Three heuristics on a graph", "heading")
    yield table.graph
    yield Rows([["state", *table.graph.states], *([h, *table.h[h].values()] for h in table.h)])
    yield Text(
        "The goal is G. Say which are admissible in `table_admissible`, and which are consistent "
        "in `table_consistent`. In `table_dominates`, say whether h1 dominates h2, h2 dominates "
        "h3, and h3 dominates h1. One dominates another if it is at least as high at every state."
    )
    yield Text(
        "Every no needs a witness: a state at which the heuristic is too high, an edge along which "
        "it falls by too much, or a state at which the first of the two is lower."
    )
    yield Text("5. Three heuristics for pick-up and delivery", "heading")
    yield Grid(delivery.rows)
    yield Text(
        "A courier starts at S, fetches a parcel from P, and takes it to G. A move goes up, down, "
        "left or right to a cell with a letter, and costs 1. Entering P picks the parcel up. A "
        "state is a cell and the number of parcels held: the start is S0, the goal is G1, and "
        "there is no P0. The courier may pass through G, with or without the parcel."
    )
    yield Text("Below, x is the courier's cell, and d is the Manhattan distance, through walls.")
    formulas = ([h, *pair] for h, pair in delivery.formulas.items())
    yield Rows([["", "without the parcel", "with it"], *formulas])
    yield Text(
        "Answer the same three questions, with witnesses, in `delivery_admissible`, "
        "`delivery_consistent` and `delivery_dominates`."
    )


def _counting(variant: Variant) -> Iterator[Block]:
    yield Text("6. Counting states", "heading")
    yield Text("Write each formula as a function. We try it on many sizes.")
    yield Text(
        "`hanoi_states(discs, pegs)`: the states of the Towers of Hanoi, where the discs differ in "
        "size and none may lie on a smaller one. There are at least three pegs."
    )
    yield Text(
        "`delivery_states(cells, parcels)`: a courier stands on one of the cells, and each of the "
        "parcels is waiting, being carried or delivered. Any number can be carried at once. Count "
        "every combination, whether or not it can be reached."
    )
    yield Text(
        "`dots_states(cells, dots)`: a player stands on one of the cells, and each of the dots, "
        "which never move, has been eaten or not. Again, count every combination."
    )
    yield Text(
        "`sliding_boards(rows, columns)`: the boards of a sliding puzzle with one blank that can "
        "be reached from a given board, itself included. Both sizes are at least 2."
    )


def _statements(variant: Variant) -> Iterator[Block]:
    yield Text("7. True or false", "heading")
    yield Text(
        "Answer in `true_or_false`. A statement about a search is true only if it holds on every "
        "problem that it describes. A wrong answer cancels a right one."
    )
    for number, name in enumerate(variant.statements, 1):
        yield Text(f"({number}) {STATEMENTS[name]}")


def _weights(variant: Variant) -> Iterator[Block]:
    yield Text("8. The weight experiment", "heading")
    yield Grid(variant.maze.split())
    yield Text(
        "Weighted A* expands the least g + w * h. Run it on this maze, where h is the Manhattan "
        "distance, and entering a cell costs its digit, or else 1. This gives you the maze with h "
        "already multiplied by w, so that any A* whose f is exactly g + h will do:"
    )
    yield Text(
        "from support.checks.parts.questions.experiment import weighted_maze\n"
        "maze = weighted_maze(STUDENT, 1.5)",
        "code",
    )
    yield Text(
        "In `weight_results`, give the cost of the path and the number of states expanded for "
        "w = 0, 1, 1.5 and 3. Break ties as you like, and count the goal or not."
    )
    yield Text(
        "Which of those four weights makes the search UCS (`ucs_weight`)? Which of them promise a "
        "cheapest path on every maze (`optimal_weights`)? For a weight of 1 or more, what is the "
        "most that the path can cost, on any problem with a consistent h, if the cheapest costs "
        "`cheapest` (`cost_bound`)?"
    )
