"""Reads a student's Python file or notebook, however it was saved and whatever is wrong in it."""

from __future__ import annotations

import json
import re
from pathlib import Path

NOTEBOOK = ".ipynb"
OTHER_LANGUAGE = re.compile(r"\s*%%(bash|sh|script|html|javascript|js|latex|markdown|svg)\b")


def read_source(path: Path | str) -> str:
    """Return the text of a file. Raise ValueError for a notebook that is damaged."""
    return source_text(Path(path).read_bytes(), str(path))


def source_text(data: bytes, name: str) -> str:
    # A letter of an old code page becomes "_", which is as good in a name as in a comment.
    text = data.decode(json.detect_encoding(data), "replace").replace("\ufffd", "_")
    if name.lower().endswith(NOTEBOOK):
        text = _cells(text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _cells(notebook: str) -> str:
    """Join the cells of a notebook. All but those of Python code become comments."""
    texts = []
    try:
        for cell in json.loads(notebook)["cells"]:
            text = "".join(cell["source"]).encode(errors="replace").decode()
            if cell["cell_type"] in ("markdown", "raw") or OTHER_LANGUAGE.match(text):
                text = "\n".join(f"# {line}" for line in text.splitlines())
            texts.append(text + "\n")
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("it is not a notebook as Jupyter saves them") from None
    return "\n".join(texts)
