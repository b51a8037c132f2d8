"""The command `python lab.py questions`, which fills sheet.md in with a student's variant.

In that file, an indented paragraph is code, and a `$name` by itself stands for one of the figures.
"""

import html
import re
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Template

from support.checks import Command, Context
from support.checks.files import refuse_to_replace, write_atomically
from support.checks.grading.assignment import Assignment
from support.checks.parts.questions.blocks import Block, code, graph, heading, maze, prose, table
from support.checks.parts.questions.grading import FILE, SECTIONS, read_student
from support.checks.parts.questions.variant import STATEMENTS, Variant, plain_address, variant_of
from support.checks.points import total
from support.checks.text import counted, printable

PAGE = "questions.html"
WORDING, TEMPLATE = Path(__file__).with_name("sheet.md"), Path(__file__).with_name("page.html")
SIGNATURE = b'<meta name="generator" content="lab.py questions">'


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--student", metavar="EMAIL", help=f"in place of STUDENT in {FILE}")
    parser.add_argument("--force", action="store_true", help=f"replace a {PAGE} of your own")


def show(context: Context, options: Namespace) -> int:
    student = plain_address(options.student or "")
    if not student:
        student, objection = read_student(context)
        if objection:
            raise ValueError(objection.text)
    variant, title = variant_of(student), f"Questions for {printable(student, 254)}"
    advice = (
        f"You must submit with that email address. Write your answers in {FILE}. The table after "
        "each question shows how to write them, with made-up values."
    )
    blocks = [prose(advice), *sheet(variant, _points())]
    print(title, *(block.text for block in blocks), sep="\n\n", end="\n\n")
    path = context.submission.folder / PAGE
    refuse_to_replace(path, SIGNATURE, "lab.py", options.force)
    template, body = Template(TEMPLATE.read_text("utf-8")), "\n".join(each.html for each in blocks)
    write_atomically(path, template.substitute(title=html.escape(title), body=body))
    print(f"Wrote {PAGE}, which shows the same in a browser.")
    return 0


COMMAND = Command("questions", "show your own questions", show, add_options)


def _points() -> dict[str, float]:
    course = Assignment.load()
    name = next(name for name in course.points if course.files.get(name) == FILE)
    round = course.round(name)
    shares = round.part.shares(course.points[name], round.settings.weights)
    return {check.id: points for check, points in shares}


def sheet(variant: Variant, points: Mapping[str, float]) -> Iterator[Block]:
    """`points` has those of each question."""
    wording = WORDING.read_text("utf-8").replace("$moves", ", ".join(variant.moves))
    figures = _figures(variant)
    for number, section in enumerate(re.split(r"(?m)^# ", wording)[1:], 1):
        title, *paragraphs = section.strip().split("\n\n")
        asked = SECTIONS[title]
        worth = counted(total(points[question.name] for question in asked), "point")
        yield heading(f"{number}. {title} ({worth})")
        for paragraph in paragraphs:
            if paragraph.startswith("$"):
                yield from figures[paragraph[1:]]
            elif paragraph.startswith(" "):
                yield code(textwrap.dedent(paragraph))
            else:
                yield prose(paragraph.replace("\n", " "))
        answers = [[f"`{q.name}`", f"{points[q.name]:g}", f"`{q.form}`"] for q in asked]
        yield table(["answer", "points", "how to write it"], answers)


def _figures(variant: Variant) -> dict[str, list[Block]]:
    traced, judged, delivery = variant.graph, variant.table.graph, variant.delivery
    numbered, dirt = variant.worlds.items(), {True: "dirty", False: "clean"}
    worlds = [[n, w.room, dirt[w.left_dirty], dirt[w.right_dirty]] for n, w in numbered]
    estimates = [[name, *h.values()] for name, h in variant.table.h.items()]
    places = {"S": "start", "P": "parcel", "G": "goal", "#": "wall"}
    formulas = [[h, *pair] for h, pair in delivery.formulas.items()]
    statements = enumerate(variant.statements, 1)
    marks = {"S": "start", "G": "goal", "#": "wall", ".": "costs 1"}
    costs = {digit: f"costs {digit}" for digit in sorted({*filter(str.isdigit, variant.maze)})}
    return {
        "graph": [graph(traced), table(["state", *traced.states], [["h", *traced.h.values()]])],
        "worlds": [table(["world", "cleaner", "left room", "right room"], worlds)],
        "table": [graph(judged), table(["state", *judged.states], estimates)],
        "town": [maze(delivery.rows, places | {"A": "or any other letter: an open cell"})],
        "formulas": [table(["heuristic", "without the parcel", "with it"], formulas)],
        "statements": [prose(f"({number}) {STATEMENTS[name]}") for number, name in statements],
        "maze": [maze(variant.maze.split(), marks | costs)],
    }
