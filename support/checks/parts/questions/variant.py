"""One student's version of the questions, which follows from their email address and the term.

Graphs and mazes come from pool.json, whose entries are all equally hard. Choices are made by
hashing, because the `random` module may choose differently on another version of Python.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from support.checks.parts.searches.case import Case, relabel, sketch

Item = TypeVar("Item")
Pool = dict[str, list[Any]]  # the entries of each kind, and under "term" the name of one

POOL = Path(__file__).with_name("pool.json")
TERM_POOL = Path(__file__).parents[1] / "own" / "questions.json"  # if the course names a term
PLACES = "SACBDG"  # a pool's names for the states, in the order in which they are drawn
LETTERS = "ABCDEJKMQRUVWXZ"  # none that could be taken for f, g, h, a digit, yes or no
HEURISTICS = ("h1", "h2", "h3")
COMPARISONS = (("h1", "h2"), ("h2", "h3"), ("h3", "h1"))
WEIGHTS = (0, 1, 1.5, 3)
#: The true-or-false statements, by topic and id. A variant has one from each topic.
TOPICS = {
    "what a state holds": {
        "moves-in-state": "If a maze's state also holds the number of moves made so far, a search "
        "that marks states still expands each cell at most once.",
        "dots-as-count": "For eating all the dots in a maze, the position and the number of dots "
        "left are enough for a state.",
    },
    "goals": {
        "many-goals": "A problem can have several goal states, or none that can be reached.",
        "goal-test": "A search needs only a test for goals, and not a list of them.",
    },
    "states and paths": {
        "endless-paths": "A problem with finitely many states can have infinitely many paths.",
        "many-paths": "A problem without cycles can have more paths from the start than states.",
    },
    "changing the costs": {
        "add-constant": "Adding 1 to the cost of every move never changes which paths are "
        "cheapest.",
        "square-costs": "Squaring the cost of every move never changes which paths are cheapest.",
    },
    "breadth first": {
        "bfs-equal-costs": "If every move costs 7, BFS returns a cheapest path.",
        "bfs-infinite": "If each state has finitely many successors and a goal can be reached, "
        "BFS finds one, even among infinitely many states.",
    },
    "depth first": {
        "dfs-equal-costs": "If every move costs 1, DFS returns a cheapest path.",
        "dfs-infinite": "If each state has finitely many successors and a goal can be reached, "
        "DFS finds one, even among infinitely many states.",
    },
    "uniform cost": {
        "ucs-zero-costs": "In a finite graph, UCS returns a cheapest path even if some moves "
        "cost 0.",
        "ucs-order": "UCS never expands a state whose g is above the cost of a cheapest path to "
        "a goal.",
    },
    "greedy": {
        "greedy-admissible": "With an admissible heuristic, greedy search returns a cheapest path.",
        "greedy-perfect": "If h is the true cost to a goal at every state, greedy search returns "
        "a cheapest path.",
    },
    "A*": {
        "astar-overestimate": "If h overestimates at some state, A* cannot return a cheapest path.",
        "astar-fewest-moves": "With a consistent heuristic, A* returns a path with the fewest "
        "moves.",
    },
    "combining heuristics": {
        "larger-of-two": "The larger of two admissible heuristics, state by state, is admissible.",
        "mean-of-two": "The mean of two consistent heuristics, state by state, is consistent.",
    },
}
STATEMENTS = {name: text for topic in TOPICS.values() for name, text in topic.items()}


class World(NamedTuple):
    """One of the eight situations in which the vacuum cleaner may be."""

    room: str
    left_dirty: bool
    right_dirty: bool


class HeuristicTable(NamedTuple):
    """A graph with three heuristics."""

    graph: Case
    h: dict[str, dict[str, float]]  # by heuristic, then by state


class Delivery(NamedTuple):
    """A town whose open cells have letters, with three heuristics for it."""

    rows: Sequence[str]
    formulas: dict[str, Sequence[str]]  # for each heuristic: without the parcel, and with it

    @property
    def states(self) -> list[str]:
        names = (cell + held for cell in "".join(self.rows) if cell != "#" for held in "01")
        return [name for name in names if name != "P0"]


class Variant(NamedTuple):
    student: str
    graph: Case  # for the traces
    worlds: dict[int, World]
    moves: Sequence[str]
    table: HeuristicTable
    delivery: Delivery
    statements: Sequence[str]  # their ids
    maze: str


def plain_address(student: str) -> str:
    return "".join(student.split()).lower()


def variant_of(student: str, drawn: Pool | None = None) -> Variant:
    """`drawn` is a term's pool, which a handout finds by itself."""
    student, drawn = plain_address(student), drawn or pool()
    who = [*drawn.get("term", ()), student]

    def shuffled(purpose: str, items: Iterable[Item]) -> list[Item]:
        numbered = sorted(enumerate(items), key=lambda pair: _hash(*who, purpose, pair[0]))
        return [item for _, item in numbered]

    def one_of(purpose: str, items: Sequence[Item]) -> Item:
        return items[_hash(*who, purpose) % len(items)]

    entry = {kind: one_of(kind, entries) for kind, entries in drawn.items()}
    letters = shuffled("letters", LETTERS)
    worlds = (World(*each) for each in product(("left", "right"), (True, False), (True, False)))
    there, back = shuffled("moves", ("Left", "Right"))
    return Variant(
        student,
        graph=read_graph(entry["graphs"], letters[:4]),
        worlds=dict(enumerate(shuffled("worlds", worlds), 1)),
        moves=("Suck", there, "Suck", back, "Suck"),
        table=read_table(entry["tables"], letters[4:8]),
        delivery=read_delivery(entry["deliveries"]),
        statements=shuffled("statements", (one_of(name, [*TOPICS[name]]) for name in TOPICS)),
        maze="\n".join(entry["mazes"]),
    )


def _hash(*words: object) -> int:
    text = " ".join(map(str, words))
    return int(hashlib.sha256(text.encode(errors="replace")).hexdigest(), 16)


@cache
def pool() -> Pool:
    file = TERM_POOL if TERM_POOL.exists() else POOL
    return dict(json.loads(file.read_text(encoding="utf-8")))


def read_graph(entry: dict[str, Any], letters: Sequence[str] = PLACES[1:-1]) -> Case:
    """Make a pool's graph, with `letters` for the four states between S and G."""
    case = sketch("graph", entry["edges"])
    h = dict(zip(PLACES, entry.get("h", ()), strict=False))
    case = replace(case, edges={place: case.edges[place] for place in PLACES}, h=h)
    return relabel(case, dict(zip(PLACES, ["S", *letters, "G"], strict=True)))


def read_table(entry: dict[str, Any], letters: Sequence[str] = PLACES[1:-1]) -> HeuristicTable:
    graph = read_graph(entry, letters)
    columns = {h: dict(zip(graph.states, entry[h], strict=True)) for h in HEURISTICS}
    return HeuristicTable(graph, columns)


def read_delivery(entry: dict[str, Any]) -> Delivery:
    return Delivery(entry["town"], {h: entry[h] for h in HEURISTICS})
