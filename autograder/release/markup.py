"""What a course's Markdown may hold beside text: formulas, and pictures.

A formula becomes MathML and a picture is embedded, so the page needs no network or other file.
"""

from __future__ import annotations

import base64
import html
import mimetypes
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath.index import dollarmath_plugin, math_inline_dollar

from autograder.course.files import Files

# These options keep prices, such as "$5 and $10", as text.
FORMULA = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
HTML_PICTURE = re.compile(r"""<img\b[^>]*\bsrc\s*=\s*["']?([^"'>]+)""", re.IGNORECASE)


def _formula_outside_code(state: StateInline, silent: bool) -> bool:
    """Don't let a dollar in a code span close a formula that a price seems to open."""
    inside = state.src[state.pos :].lstrip("$").partition("$")[0]
    return "`" not in inside and FORMULA(state, silent)


def _render_formula(renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    token = tokens[index]
    display = "inline" if token.markup == "$" else "block"
    try:
        math = convert_to_element(token.content, display=display)
    except Exception:  # the library's errors have no common base
        source = f"{token.markup}{token.content}{token.markup}"
        print(f"assignment.html shows {source} as text: it is not valid LaTeX.", file=sys.stderr)
        return html.escape(source)
    # The library writes symbols as entities, and its own `convert` would let \text{<b>} be a tag.
    for element in math.iter():
        element.text = html.unescape(element.text or "")
    return tostring(math, encoding="unicode")


MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
MARKDOWN.use(anchors_plugin, max_level=6)  # gives each heading the id that GitHub gives it
MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False)
MARKDOWN.inline.ruler.at("math_inline", _formula_outside_code)
for kind in ("math_inline", "math_inline_double", "math_block"):
    MARKDOWN.add_render_rule(kind, _render_formula)


class Text(NamedTuple):
    source: Path
    markdown: str
    folder: str = ""  # of the handout, in which students read it


def pictures_for(texts: Sequence[Text], handout: Files, course: Path) -> Files:
    """Return the pictures that the handout lacks. Each is beside its text or in `course`."""
    pictures: Files = {}
    for text in texts:
        for target, is_shown in _targets(text.markdown):
            name = posixpath.normpath(posixpath.join(text.folder, target))
            if name == "." or any(f"{file}/".startswith(f"{name}/") for file in handout):
                continue
            places = (text.source.parent / target, course / target)
            path = next(filter(Path.is_file, places), None)
            if not path:
                problem = "there is no such file"
            elif name.startswith(("/", "../")):
                problem = "its path leads out of the handout. Move it beside the text"
            elif not (is_shown and _kind(name).startswith("image/")):
                problem = "to give it to students, add it to handout.files"
            elif pictures.setdefault(name, path.read_bytes()) != path.read_bytes():
                problem = "another text has another picture of that name. Rename one"
            else:
                continue
            print(f"{text.source}: {target} is not in the handout: {problem}.", file=sys.stderr)
    return pictures


def as_html(markdown: str, files: Files, figures: Mapping[str, str]) -> str:
    """Embed the pictures in `files`. Our own `figures` go in as SVG, for the page's script."""
    tokens = MARKDOWN.parse(markdown)
    for token in (child for each in tokens for child in each.children or ()):
        address = str(token.attrGet("src") or "")
        if token.type == "image" and (name := posixpath.normpath(_local(address))) in files:
            data = base64.b64encode(files[name]).decode()
            token.attrSet("src", f"data:{_kind(name)};base64,{data}")
        elif address in figures:
            token.type, token.content = "html_inline", figures[address]
    return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))


def _targets(markdown: str) -> Iterator[tuple[str, bool]]:
    """Yield each local path that the text points to, and whether it is shown as a picture."""
    for block in MarkdownIt("commonmark").parse(markdown):
        for token in block.children or [block]:
            found = [str(token.attrGet("src") or token.attrGet("href") or "")]
            if token.type.startswith("html"):
                found = HTML_PICTURE.findall(token.content)
            yield from ((path, token.type != "link_open") for path in map(_local, found) if path)


def _local(address: str) -> str:
    """Return the path of a file, or nothing for an address on the web."""
    if re.match(r"//|[a-zA-Z][\w+.-]+:", address):
        return ""
    return unquote(urlsplit(address).path).replace("\\", "/")


def _kind(name: str) -> str:
    """Use Python's own table, and not this machine's. Before 3.13 it has no WebP."""
    known = mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp"}
    return known.get(posixpath.splitext(name)[1].lower(), "")
