"""Reads a student's Python file or notebook, however it was saved and whatever is wrong in it."""

import json
from pathlib import Path

from support.checks.notebooks import read_notebook

NOTEBOOK = ".ipynb"


def read_source(path: Path | str) -> str:
    """Return the text of a file. Raise ValueError for a notebook that is damaged.

    The path work.ipynb/search.py stands for the search.py that this notebook writes.
    """
    for above in Path(path).parents:
        if NOTEBOOK in above.name.lower() and above.is_file():
            files = read_notebook(source_text(above.read_bytes(), "")).files
            return files[Path(path).relative_to(above).as_posix()]
    return source_text(Path(path).read_bytes(), str(path))


def source_text(data: bytes, name: str) -> str:
    # A letter of an old code page becomes "_", which is as good in a name as in a comment.
    text = data.decode(json.detect_encoding(data), "replace").replace("\ufffd", "_")
    if name.lower().endswith(NOTEBOOK):
        text = read_notebook(text).code
    return text.replace("\r\n", "\n").replace("\r", "\n")
