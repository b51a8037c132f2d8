"""Reads a Jupyter notebook as IPython would run it: its code, and the files that it writes."""

import json
import re
from pathlib import PureWindowsPath
from typing import NamedTuple

OTHER_LANGUAGE = re.compile(r"\s*%%(bash|sh|script|html|javascript|js|latex|markdown|svg)\b")
WRITES = re.compile(r"\s*%%(?:write)?file +(.+)\n?")
APPEND = re.compile(r"(?:^| )(?:-a|--append)(?= |$)")
FIRST_INDENT = re.compile(r"^([ \t]*)(?!%%)[^\s#]", re.MULTILINE)


class Notebook(NamedTuple):
    code: str  # all the cells, of which those that are not run as Python have become comments
    files: dict[str, str]  # by their paths from the notebook's folder
    text_cells: dict[int, str]  # the Markdown and raw ones, by their numbers from 1


def read_notebook(text: str) -> Notebook:
    """Raise ValueError for one that is damaged."""
    cells, texts, files = _cells(text), [], dict[str, str]()
    for is_code, cell in cells:
        if is_code and (writes := WRITES.match(cell)):
            name = _file_name(APPEND.sub("", writes[1]))
            before = files.get(name, "") if APPEND.search(writes[1]) else ""
            files[name] = before + cell[writes.end() :].removesuffix("\n") + "\n"
        if is_code and not WRITES.match(cell) and not OTHER_LANGUAGE.match(cell):
            indent = FIRST_INDENT.search(cell)
            lines = [line.removeprefix(indent[1] if indent else "") for line in cell.split("\n")]
        else:
            lines = [f"# {line}" for line in cell.splitlines()]
        texts.append("\n".join(lines) + "\n")
    text_cells = {n: cell for n, (is_code, cell) in enumerate(cells, 1) if not is_code}
    return Notebook("\n".join(texts), files, text_cells)


def _cells(text: str) -> list[tuple[bool, str]]:
    """Return whether each cell is one of code, and its text."""
    cells = []
    try:
        for cell in json.loads(text)["cells"]:
            source = re.sub(r"\r\n?", "\n", "".join(cell["source"]))
            is_code = cell["cell_type"] not in ("markdown", "raw")
            cells.append((is_code, source.encode(errors="replace").decode()))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("it is not a notebook as Jupyter saves them") from None
    return cells


def _file_name(argument: str) -> str:
    """A file outside the notebook's folder, such as /content/search.py, is taken to be in it."""
    path = PureWindowsPath(argument.strip().strip("'\""))
    return path.name if path.anchor or {"..", "~"} & {*path.parts} else path.as_posix()
