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

from autograder import ROOT, StaffError
from autograder.course import Course, markers
from autograder.course.config import SHOWN
from autograder.course.files import Files, decode
from autograder.course.parts import TEXT_FILE, part_names
from autograder.course.rubric import percent, price_range
from autograder.course.stencil import needed_files, uses_homework
from autograder.release.markup import MARKDOWN, Text, as_html, pictures_for
from autograder.templating import environment

TEMPLATES = ROOT / "autograder" / "handout"
LESSON = "autograder.parts.homework.lesson"  # by name: the engine imports none of the homework
FOLDER = "support/handout"  # where no file of a course can clash, and nothing is handed in
REFERENCE = f"{FOLDER}/reference.md"
FILES = ("README.md", REFERENCE, "assignment.html")


def assignment_text(course: Course, handout: Files) -> tuple[Files, Files]:
    """Return our pages and figures, and the pictures that `handout` lacks for a course's texts."""
    jinja = _environment(course)
    jinja.globals["lesson"] = lesson = import_module(LESSON).Lesson(FOLDER)
    frame, reference = jinja.get_template("assignment.md"), jinja.get_template("reference.md")
    opening = {
        key: Text(course.path(name), _course_text(course.path(name), course))
        for key in ("intro", "background")
        if (name := getattr(course.handout, key))
    }
    sections = [_section(jinja, course, name) for name in course.enabled]
    texts = [*opening.values(), *sections]
    for name, source in course.sources.items():
        if name.endswith(".md") and name in handout:
            texts.append(Text(source.path, decode(handout[name], name), name.rpartition("/")[0]))
    ours = dict.fromkeys([*FILES, *lesson.figures], b"")
    pictures = pictures_for(texts, handout | ours, course.file.parent)
    values = {
        "reference": REFERENCE,
        "intro": "",
        "background": "",
        **{key: each.markdown for key, each in opening.items()},
        "sections": [each.markdown for each in sections],
    }
    links = _links_to_sections(frame.render(values, contents=""))
    values["contents"] = f"**Contents:** {' · '.join(links)}"
    shown = handout | pictures, lesson.figures
    page = jinja.get_template("page.html").render(
        body=as_html(frame.render(values, reference="#reference.md"), *shown),
        reference=as_html(reference.render(assignment="#"), *shown),
    )
    written = frame.render(values), reference.render(assignment="../../README.md"), page
    files = dict(zip(FILES, written, strict=True)) | lesson.figures
    return {name: text.encode() for name, text in files.items()}, pictures


def literal(text: str) -> str:
    """Make Markdown show `text` as it is, on one line."""
    return re.sub(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[-+#]|#$", r"\\\g<0>", " ".join(text.split()))


def _environment(course: Course) -> jinja2.Environment:
    jinja = environment(TEMPLATES)
    jinja.filters |= {"literal": literal, "part": course.public_part, "percent": percent}
    parts = [course.public_part(name) for name in course.enabled]
    commands = [command for part in parts for command in part.commands]
    extra_files = sorted(dict(course.added).keys() - needed_files(course.parts).keys())
    jinja.globals |= {
        "config": course,
        "on": course.enabled,
        "given": course.given,
        "part": course.public_part,
        "homework": uses_homework(course.parts),
        "our_lesson": uses_homework(course.parts) and course.handout.background is None,
        "our_text": [name for name in course.enabled if not course.parts[name].text],
        "total": course.whole_points,
        "commands": {c.name: c.help[:1].upper() + c.help[1:] for c in reversed(commands)},
        "extra_files": [f"[{literal(n)}]({quote(n)})" for n in extra_files],
        "grading_python": "{}.{}".format(*course.grading_python),
        "shown": SHOWN,
        "price_range": partial(price_range, course),
    }
    for name in course.on:
        jinja.globals |= course.public_part(name).text_values
    return jinja


def _section(jinja: jinja2.Environment, course: Course, name: str) -> Text:
    """Return a part's text. One that has no heading is given its name."""
    part = course.parts[name]
    usual = part.own_folder / TEXT_FILE if part.own_folder else TEMPLATES / "tasks" / f"{name}.md"
    path, file, points = course.named.get(part.text, usual), part.public.file, part.points
    template = _course_text(path, course) if path.is_file() else file and f"Write it in `{file}`."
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


def _course_text(path: Path, course: Course) -> str:
    known = [*part_names(), *course.parts]
    return markers.strip(decode(path.read_bytes(), str(path)), str(path), course.on, known).strip()


def _links_to_sections(markdown: str) -> Iterator[str]:
    for opening, inside in pairwise(MARKDOWN.parse(markdown)):
        if (opening.type, opening.tag) == ("heading_open", "h2"):
            words = "".join(piece.content for piece in inside.children or ())
            yield f"[{literal(words)}](#{opening.attrGet('id')})"
