"""Writes the assignment's text and its reference page, as Markdown and as one HTML file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

from autograder import ROOT, StaffError
from autograder.course import markers
from autograder.course.config import SHOWN, Config
from autograder.course.homework import homework
from autograder.course.named import Files
from autograder.course.parts import TEXT_FILE, part_names
from autograder.course.rubric import percent, price_range
from autograder.course.sources import decode, extra_files, sources
from autograder.release.mathematics import mathematics_plugin
from autograder.release.pictures import Text, embed_pictures, inline_figures, pictures_for
from autograder.templating import environment
from support.checks.points import total

TEMPLATES = ROOT / "autograder" / "handout"
LESSON = "autograder.parts.homework.lesson"  # by name: the engine imports none of the homework
FOLDER = "support/handout"  # where no file of a course can clash, and nothing is handed in
REFERENCE = f"{FOLDER}/reference.md"
FILES = ("README.md", REFERENCE, "assignment.html")
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
MARKDOWN.use(anchors_plugin, max_level=6)  # gives each heading the id that GitHub gives it
MARKDOWN.use(mathematics_plugin)


def assignment_text(config: Config, handout: Files) -> tuple[Files, Files]:
    """Return our pages and figures, and the pictures that `handout` lacks for a course's texts."""
    jinja = _environment(config)
    jinja.globals["lesson"] = lesson = import_module(LESSON).Lesson(FOLDER)
    frame, reference = jinja.get_template("assignment.md"), jinja.get_template("reference.md")
    opening = {
        key: Text(config.path(name), _course_text(config.path(name), config))
        for key in ("intro", "background")
        if (name := getattr(config.handout, key))
    }
    sections = [_section(jinja, config, name) for name in config.enabled]
    texts = [*opening.values(), *sections, *_markdown_files(config, handout)]
    ours = dict.fromkeys([*FILES, *lesson.figures], b"")
    pictures = pictures_for(texts, handout | ours, config.file.parent)
    values = {
        "reference": REFERENCE,
        "intro": "",
        "background": "",
        **{key: each.markdown for key, each in opening.items()},
        "sections": [each.markdown for each in sections],
    }
    headings = _sections(MARKDOWN.parse(frame.render(values, contents="")))
    links = [f"[{literal(words)}](#{anchor})" for words, anchor in headings]
    values["contents"] = f"**Contents:** {' · '.join(links)}"

    def as_html(markdown: str) -> str:
        embed_pictures(tokens := MARKDOWN.parse(markdown), handout | pictures)
        inline_figures(tokens, lesson.figures)
        return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))

    page = jinja.get_template("page.html").render(
        body=as_html(frame.render(values, reference="#reference.md")),
        reference=as_html(reference.render(assignment="#")),
    )
    written = frame.render(values), reference.render(assignment="../../README.md"), page
    files = dict(zip(FILES, written, strict=True)) | lesson.figures
    return {name: text.encode() for name, text in files.items()}, pictures


def _markdown_files(config: Config, handout: Files) -> Iterator[Text]:
    for name, source in sources(config).items():
        if name.endswith(".md") and name in handout:
            yield Text(source.path, decode(handout[name], name), name.rpartition("/")[0])


def literal(text: str) -> str:
    """Make Markdown show `text` as it is, on one line."""
    return re.sub(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[-+#]|#$", r"\\\g<0>", " ".join(text.split()))


def _environment(config: Config) -> jinja2.Environment:
    jinja = environment(TEMPLATES)
    jinja.filters |= {"literal": literal, "part": config.public_part, "percent": percent}
    parts = [config.public_part(name) for name in config.enabled]
    commands = [command for part in parts for command in part.commands]
    jinja.globals |= {
        "config": config,
        "on": config.enabled,
        "given": config.given,
        "part": config.public_part,
        "homework": homework().is_used(config),
        "our_lesson": homework().is_used(config) and config.handout.background is None,
        "our_text": [name for name in config.enabled if not config.parts[name].text],
        "total": total(config.parts[name].points for name in config.enabled),
        "commands": {c.name: c.help[:1].upper() + c.help[1:] for c in reversed(commands)},
        "extra_files": [f"[{literal(n)}]({quote(n)})" for n in extra_files(config)],
        "grading_python": "{}.{}".format(*config.grading_python),
        "shown": SHOWN,
        "price_range": partial(price_range, config),
    }
    for name in config.on:
        jinja.globals |= config.public_part(name).text_values
    return jinja


def _section(jinja: jinja2.Environment, config: Config, name: str) -> Text:
    """Return a part's text. One that has no heading is given its name."""
    folder, points = config.own_folder(name), config.parts[name].points
    path = folder / TEXT_FILE if folder else TEMPLATES / "tasks" / f"{name}.md"
    path = config.path(config.parts[name].text) if config.parts[name].text else path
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
    return Text(path, text.replace("(1 points)", "(1 point)", 1))


def _course_text(path: Path, config: Config) -> str:
    known = [*part_names(), *config.parts]
    return markers.strip(decode(path.read_bytes(), str(path)), str(path), config.on, known).strip()


def _sections(tokens: list[Token]) -> Iterator[tuple[str, object]]:
    """Yield the words and the id of each heading of the second level."""
    for opening, inside in pairwise(tokens):
        if (opening.type, opening.tag) == ("heading_open", "h2"):
            yield "".join(piece.content for piece in inside.children or ()), opening.attrGet("id")
