"""One student's version of the questions, which follows from their email address and the term.

Graphs and mazes come from pool.json, whose entries are all equally hard. Choices are made by
hashing, because the `random` module may choose differently on another version of Python.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from support.checks.parts.questions.statements import TOPICS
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


class World(NamedTuple):
    """One of the eight situations in which the vacuum cleaner may be."""

    room: str
    left_dirty: bool
    right_dirty: bool


@dataclass(frozen=True)
class HeuristicTable:
    """A graph with three heuristics."""

    graph: Case
    h: dict[str, dict[str, float]]  # by heuristic, then by state


@dataclass(frozen=True)
class Delivery:
    """A town whose open cells have letters, with three heuristics for it."""

    rows: Sequence[str]
    formulas: dict[str, Sequence[str]]  # for each heuristic: without the parcel, and with it

    @property
    def states(self) -> list[str]:
        names = (cell + held for cell in "".join(self.rows) if cell != "#" for held in "01")
        return [name for name in names if name != "P0"]


@dataclass(frozen=True)
class Variant:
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
    return HeuristicTable(
        graph, {h: dict(zip(graph.states, entry[h], strict=True)) for h in HEURISTICS}
    )


def read_delivery(entry: dict[str, Any]) -> Delivery:
    return Delivery(entry["town"], {h: entry[h] for h in HEURISTICS})
