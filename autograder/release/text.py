"""Writes the assignment's text, as README.md and as a page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token

from autograder import ROOT, StaffError
from autograder.course.config import SHOWN, Config, part_names
from autograder.course.homework import homework
from autograder.course.parts import TEXT_FILE
from autograder.release import Files, markers
from autograder.release.sources import decode, extra_files
from support.checks.scoring import total
from support.course import GRADING_PYTHON

TEMPLATES = ROOT / "autograder" / "handout"
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def assignment_text(config: Config) -> Files:
    jinja = _environment(config)
    frame = jinja.get_template("assignment.md")
    values = {
        "intro": config.handout.intro and _course_text(config.path(config.handout.intro), config),
        "sections": [_section(jinja, config, name) for name in config.enabled],
    }
    headings = _anchored(MARKDOWN.parse(frame.render(values, contents="")))
    links = [f"- [{literal(words)}](#{anchor})" for tag, words, anchor in headings if tag == "h2"]
    text = frame.render(values, contents="\n".join(["**Contents**", "", *links]))
    tokens = MARKDOWN.parse(text)
    _anchored(tokens)
    body = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    page = jinja.get_template("page.html").render(body=body)
    return {"README.md": text.encode(), "assignment.html": page.encode()}


def literal(text: str) -> str:
    """Make Markdown show `text` as it is, on one line."""
    return re.sub(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[-+#]|#$", r"\\\g<0>", " ".join(text.split()))


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"


def _environment(config: Config) -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: f"{value:g}" if isinstance(value, float) else value,
    )
    jinja.filters |= {"literal": literal, "counted": counted, "part": config.public_part}
    parts = [config.public_part(name) for name in config.enabled]
    commands = [command for part in parts for command in part.commands]
    jinja.globals |= {
        "config": config,
        "on": config.enabled,
        "given": config.given,
        "part": config.public_part,
        "homework": homework().is_used(config),
        "total": total(config.parts[name].points for name in config.enabled),
        "commands": {c.name: c.help[:1].upper() + c.help[1:] for c in reversed(commands)},
        "extra_files": [f"[{literal(n)}]({quote(n)})" for n in extra_files(config)],
        "grading_python": "{}.{}".format(*GRADING_PYTHON),
        "shown": SHOWN,
    }
    for name in config.on:
        jinja.globals |= config.public_part(name).text_values
    return jinja


def _section(jinja: jinja2.Environment, config: Config, name: str) -> str:
    """Return a part's text. One that has no heading is given its name."""
    folder, points = config.own_folder(name), config.parts[name].points
    path = folder / TEXT_FILE if folder else TEMPLATES / "tasks" / f"{name}.md"
    file = config.public_part(name).file
    template = _course_text(path, config) if path.is_file() else file and f"Write it in `{file}`."
    try:
        text = jinja.from_string(template or "").render(points=points).strip()
    except jinja2.TemplateError as error:
        where = f"{path}, line {error.lineno}" if hasattr(error, "lineno") else path
        raise StaffError(
            f"{where}: {error.message}. Put braces that are meant as text "
            "between {% raw %} and {% endraw %}"
        ) from None
    if not text.startswith("#"):
        text = f"## {literal(name)} ({points:g} points)\n\n{text}"
    return text.replace("(1 points)", "(1 point)", 1)


def _course_text(path: Path, config: Config) -> str:
    known = [*part_names(), *config.parts]
    return markers.strip(decode(path.read_bytes(), str(path)), str(path), config.on, known).strip()


def _anchored(tokens: list[Token]) -> list[tuple[str, str, str]]:
    """Give each heading the id that GitHub gives it in README.md. Return (tag, words, id)."""
    headings, taken = [], list[str]()
    for opening, words in _headings(tokens):
        slug = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-") or "section"
        anchor = f"{slug}-{taken.count(slug)}" if slug in taken else slug
        taken.append(slug)
        opening.attrSet("id", anchor)
        headings.append((opening.tag, words, anchor))
    return headings


def _headings(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            yield token, "".join(piece.content for piece in tokens[place + 1].children or ())
