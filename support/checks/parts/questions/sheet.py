"""Fills sheet.md in with a variant, as blocks that can be laid out for a terminal or a page.

In that file, an indented paragraph is code, and a `$name` by itself stands for one of the figures.
"""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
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
WORDING = Path(__file__).with_name("sheet.md")


def sheet(variant: Variant, points: Mapping[str, float] | None = None) -> list[Block]:
    """`points` has each question's, where they are not just its weight."""
    points = points or {question.name: question.weight for question in QUESTIONS}
    wording = WORDING.read_text(encoding="utf-8").replace("$moves", ", ".join(variant.moves))
    figures, blocks = _figures(variant), list[Block]()
    for number, section in enumerate(re.split(r"(?m)^# ", wording)[1:], 1):
        title, *paragraphs = section.strip().split("\n\n")
        asked = SECTIONS[title]
        worth = counted(total(points[question.name] for question in asked), "point")
        blocks.append(Text(f"{number}. {title} ({worth})", "heading"))
        for paragraph in paragraphs:
            blocks += figures[paragraph[1:]] if paragraph.startswith("$") else [_text(paragraph)]
        answers = ([f"`{q.name}`", f"{points[q.name]:g}", f"`{q.form}`"] for q in asked)
        blocks.append(Rows([["answer", "points", "how to write it"], *answers]))
    return blocks


def _text(paragraph: str) -> Text:
    if paragraph.startswith(" "):
        return Text(textwrap.dedent(paragraph), "code")
    return Text(paragraph.replace("\n", " "))


def _figures(variant: Variant) -> dict[str, list[Block]]:
    graph, table, delivery = variant.graph, variant.table, variant.delivery
    dirt = {True: "dirty", False: "clean"}
    worlds = (
        [n, w.room, dirt[w.left_dirty], dirt[w.right_dirty]] for n, w in variant.worlds.items()
    )
    estimates = ([h, *table.h[h].values()] for h in table.h)
    ends = {"S": "start", "P": "parcel", "G": "goal"}
    formulas = ([h, *pair] for h, pair in delivery.formulas.items())
    statements = enumerate(variant.statements, 1)
    marks = {"S": "start", "G": "goal", "#": "wall", ".": "costs 1"}
    costs = {digit: f"costs {digit}" for digit in sorted({*filter(str.isdigit, variant.maze)})}
    return {
        "graph": [graph, Rows([["state", *graph.states], ["h", *graph.h.values()]])],
        "worlds": [Rows([["world", "cleaner", "left room", "right room"], *worlds])],
        "table": [table.graph, Rows([["state", *table.graph.states], *estimates])],
        "town": [
            Grid(delivery.rows, ends | {"#": "wall", "A": "or any other letter: an open cell"})
        ],
        "formulas": [Rows([["heuristic", "without the parcel", "with it"], *formulas])],
        "statements": [Text(f"({number}) {STATEMENTS[name]}") for number, name in statements],
        "maze": [Grid(variant.maze.split(), marks | costs)],
    }
