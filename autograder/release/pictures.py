"""Ships the pictures that a course's texts show, and names any other file that they point to."""

from __future__ import annotations

import base64
import mimetypes
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from autograder.course.files import Files

HTML_PICTURE = re.compile(r"""<img\b[^>]*\bsrc\s*=\s*["']?([^"'>]+)""", re.IGNORECASE)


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


def embed_pictures(tokens: Sequence[Token], files: Files) -> None:
    """Embed each picture, because the page is put on a course's site without other files."""
    for token in (child for each in tokens for child in each.children or ()):
        name = posixpath.normpath(_local(str(token.attrGet("src") or "")))
        if token.type == "image" and name in files:
            data = base64.b64encode(files[name]).decode()
            token.attrSet("src", f"data:{_kind(name)};base64,{data}")


def inline_figures(tokens: Sequence[Token], figures: Mapping[str, str]) -> None:
    """Put our own SVG into the page itself, where its script can step through it."""
    for token in (child for each in tokens for child in each.children or ()):
        if svg := figures.get(str(token.attrGet("src"))):
            token.type, token.content = "html_inline", svg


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
