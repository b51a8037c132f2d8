"""The wording of the questions, as blocks that can be laid out for a terminal or a page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from support.checks.parts.questions.questions import QUESTIONS, SECTIONS
from support.checks.parts.questions.statements import STATEMENTS
from support.checks.parts.questions.variant import Variant
from support.checks.parts.searches.case import Case
from support.checks.points import total
from support.checks.text import counted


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
    key: Mapping[str, str]  # what each mark means


Block = Text | Rows | Grid | Case


def sheet(variant: Variant, points: Mapping[str, float] | None = None) -> list[Block]:
    """`points` has each question's, where they are not just its weight."""
    points = points or {question.name: question.weight for question in QUESTIONS}
    blocks: list[Block] = []
    texts = (
        _traces,
        _vacuum,
        _counterexamples,
        _heuristics,
        _delivery,
        _counting,
        _statements,
        _weights,
    )
    for number, ((title, asked), text) in enumerate(zip(SECTIONS.items(), texts, strict=True), 1):
        worth = counted(total(points[question.name] for question in asked), "point")
        answers = ([f"`{q.name}`", f"{points[q.name]:g}", f"`{q.form}`"] for q in asked)
        blocks += [Text(f"{number}. {title} ({worth})", "heading"), *text(variant)]
        blocks.append(Rows([["answer", "points", "how to write it"], *answers]))
    return blocks


def _traces(variant: Variant) -> Iterator[Block]:
    graph = variant.graph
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
    yield Text(
        "There are two rooms. Left and Right move the cleaner to that room, if it is not there. "
        "Suck cleans the room that it is in. Its belief state is the set of worlds in which it "
        "may be. It senses nothing, so at first that set holds all eight."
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
    yield Text(
        "Build four DirectedGraphs of at most six states, each with a heuristic. On each, the "
        "search must return a path that costs more than the cheapest, however ties are broken."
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
    yield Text(
        "Apart from that, each of these searches changes to a cheaper way to a state when it finds "
        "one. Give the edges, the start, the goals and h, which is 0 where you leave it out:"
    )
    yield Text(
        "DirectedGraph.from_edges(\n"
        '    [("S", "A", 1), ("A", "G", 2)], "S", ["G"], {"S": 3, "A": 2}\n)',
        "code",
    )


def _heuristics(variant: Variant) -> Iterator[Block]:
    table = variant.table
    yield table.graph
    yield Rows([["state", *table.graph.states], *([h, *table.h[h].values()] for h in table.h)])
    yield Text(
        "The goal is G. Say which are admissible in `table_admissible`, and which are consistent "
        "in `table_consistent`. In `table_dominates`, say whether h1 dominates h2, h2 dominates "
        "h3, and h3 dominates h1. One dominates another if it is at least as high at every state."
    )
    yield Text(
        "With every no, give a witness: an example that proves it. For admissible, that is a state "
        "at which h is too high. For consistent, it is an edge along which h falls by too much. "
        "For dominates, it is a state at which the first heuristic is lower than the second."
    )


def _delivery(variant: Variant) -> Iterator[Block]:
    delivery = variant.delivery
    ends = {"S": "start", "P": "parcel", "G": "goal"}
    yield Grid(delivery.rows, ends | {"#": "wall", "A": "or any other letter: an open cell"})
    yield Text(
        "A courier starts at S, gets a parcel from P, and takes it to G. A move goes up, down, "
        "left or right to a cell with a letter, and costs 1. Entering P picks the parcel up. A "
        "state is a cell and the number of parcels held: the start is S0, the goal is G1, and "
        "there is no P0. The courier may pass through G, with or without the parcel."
    )
    yield Text("Below, x is the courier's cell, and d is the Manhattan distance, ignoring walls.")
    formulas = ([h, *pair] for h, pair in delivery.formulas.items())
    yield Rows([["heuristic", "without the parcel", "with it"], *formulas])
    yield Text(
        "Answer the same three questions, with witnesses, in `delivery_admissible`, "
        "`delivery_consistent` and `delivery_dominates`."
    )


def _counting(variant: Variant) -> Iterator[Block]:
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
    yield Text(
        "Answer in `true_or_false`. A statement about a search is true only if it holds on every "
        "problem that it describes. A wrong answer cancels a right one."
    )
    for number, name in enumerate(variant.statements, 1):
        yield Text(f"({number}) {STATEMENTS[name]}")


def _weights(variant: Variant) -> Iterator[Block]:
    rows = variant.maze.split()
    costs = {digit: f"costs {digit}" for digit in sorted({*filter(str.isdigit, variant.maze)})}
    yield Grid(rows, {"S": "start", "G": "goal", "#": "wall", ".": "costs 1"} | costs)
    yield Text(
        "Weighted A* expands the least g + w * h. Run it on this maze, where h is the Manhattan "
        "distance, and entering a cell costs its digit, or else 1. This gives you the maze with h "
        "already multiplied by w, so you can use any A* whose f is exactly g + h:"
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
        "Which of those four weights makes the search UCS (`ucs_weight`)? Which of them always "
        "give a cheapest path, on every maze (`optimal_weights`)?"
    )
    yield Text(
        "`cost_bound(weight, cheapest)`: the weight is 1 or more, h is consistent, and a cheapest "
        "path costs `cheapest`. What is the most that the path of weighted A* can cost?"
    )
