"""The command `python lab.py questions`: a student's sheet in the terminal, and as a page."""

import html
import re
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from string import Template

from support.checks import Command, Context
from support.checks.files import refuse_to_replace, write_atomically
from support.checks.grading.assignment import Assignment
from support.checks.parts.questions import drawing
from support.checks.parts.questions.grading import read_student
from support.checks.parts.questions.questions import FILE
from support.checks.parts.questions.sheet import Block, Grid, Rows, Text, sheet
from support.checks.parts.questions.variant import plain_address, variant_of
from support.checks.text import columns, paragraph, printable

PAGE = "questions.html"
TEMPLATE = Path(__file__).with_name("page.html")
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
    blocks = [Text(advice), *sheet(variant, _points())]
    print(title, *map(as_text, blocks), sep="\n\n", end="\n\n")
    path = context.submission.folder / PAGE
    refuse_to_replace(path, SIGNATURE, "lab.py", options.force)
    write_atomically(path, as_page(title, blocks))
    print(f"Wrote {PAGE}, which shows the same in a browser.")
    return 0


COMMAND = Command("questions", "show your own questions", show, add_options)


def _points() -> dict[str, float]:
    course = Assignment.load()
    name = next(name for name in course.points if course.files.get(name) == FILE)
    round = course.round(name)
    shares = round.part.shares(course.points[name], round.settings.weights)
    return {check.id: points for check, points in shares}


def as_text(block: Block) -> str:
    if isinstance(block, Text):
        if block.kind == "heading":
            return f"\n{block.text}\n{'-' * len(block.text)}"
        if block.kind == "prose":
            return paragraph(block.text)
        text = block.text
    elif isinstance(block, Rows):
        text = columns([[str(cell).strip("`") for cell in row] for row in block.rows])
    elif isinstance(block, Grid):
        key = "   ".join(f"{mark} {meaning}" for mark, meaning in block.key.items())
        text = "\n".join([*map(" ".join, block.rows), "", key])
    else:
        text = f"{drawing.graph_as_text(block)}\n\n{drawing.edges_as_text(block)}"
    return textwrap.indent(text, "    ")


def as_page(title: str, blocks: Sequence[Block]) -> str:
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(title=html.escape(title), body="\n".join(map(_as_html, blocks)))


def _as_html(block: Block) -> str:
    if isinstance(block, Text):
        tag = {"heading": "h2", "prose": "p", "code": "pre"}[block.kind]
        return _element(tag, block.text)
    if isinstance(block, Rows):
        headings, *rows = block.rows
        body = "".join(_row("td", row) for row in rows)
        return f"<table><thead>{_row('th', headings)}</thead><tbody>{body}</tbody></table>"
    if isinstance(block, Grid):
        return f"<figure>{drawing.maze_as_svg(block.rows)}{drawing.key_as_html(block.key)}</figure>"
    edges = _element("pre", drawing.edges_as_text(block))
    return f"<figure>{drawing.graph_as_svg(block)}{edges}</figure>"


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(_element(tag, cell) for cell in cells)}</tr>"


def _element(tag: str, content: object) -> str:
    marked_up = re.sub(r"`(.+?)`", r"<code>\1</code>", html.escape(str(content)))
    return f"<{tag}>{marked_up}</{tag}>"
