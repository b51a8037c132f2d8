"""The command `python lab.py questions`: a student's sheet in the terminal, and as a page."""

from __future__ import annotations

import html
import re
import textwrap
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from string import Template

from support.checks import Context
from support.checks.files import refuse_to_replace, write_atomically
from support.checks.parts.questions import drawing
from support.checks.parts.questions.grading import read_student
from support.checks.parts.questions.questions import FILE
from support.checks.parts.questions.sheet import Block, Grid, Rows, Text, sheet
from support.checks.parts.questions.variant import plain_address, variant_of
from support.checks.text import columns, paragraph, printable

PAGE = "questions.html"
TEMPLATE = Path(__file__).with_name("page.html")
SIGNATURE = b'<meta name="generator" content="lab.py questions">'


def show(context: Context, options: Namespace) -> int:
    student = plain_address(options.student or "")
    if not student:
        student, objection = read_student(context)
        if objection:
            raise ValueError(objection.text)
    variant, title = variant_of(student), f"Questions for {printable(student, 254)}"
    advice = f"That must be the address under which you submit. Write your answers in {FILE}."
    blocks = [Text(advice), *sheet(variant)]
    print(title, *map(as_text, blocks), sep="\n\n", end="\n\n")
    path = context.submission.folder / PAGE
    refuse_to_replace(path, SIGNATURE, "lab.py", options.force)
    write_atomically(path, as_page(title, blocks))
    print(f"Wrote {PAGE}, which shows the same in a browser.")
    return 0


def as_text(block: Block) -> str:
    if isinstance(block, Text):
        if block.kind == "heading":
            return f"\n{block.text}\n{'-' * len(block.text)}"
        if block.kind == "prose":
            return paragraph(block.text)
        text = block.text
    elif isinstance(block, Rows):
        text = columns(block.rows)
    elif isinstance(block, Grid):
        text = "\n".join(map(" ".join, block.rows))
    else:
        text = f"{drawing.graph_as_text(block)}\n\n{drawing.edges_as_text(block)}"
    return textwrap.indent(text, "    ")


def as_page(title: str, blocks: Sequence[Block]) -> str:
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(title=html.escape(title), body="\n".join(map(_as_html, blocks)))


def _as_html(block: Block) -> str:
    if isinstance(block, Text):
        tag = {"heading": "h2", "prose": "p", "code": "pre"}[block.kind]
        return re.sub(r"`(.+?)`", r"<code>\1</code>", _element(tag, block.text))
    if isinstance(block, Rows):
        rows = (
            "".join(_element("td" if number else "th", cell) for cell in row)
            for number, row in enumerate(block.rows)
        )
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    if isinstance(block, Grid):
        return drawing.maze_as_svg(block.rows)
    return drawing.graph_as_svg(block) + _element("pre", drawing.edges_as_text(block))


def _element(tag: str, content: object) -> str:
    return f"<{tag}>{html.escape(str(content))}</{tag}>"
