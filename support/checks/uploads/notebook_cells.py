"""Looks into an upload's notebooks, for files that they write and for code that is never run."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

from support.checks.notebooks import Notebook, read_notebook
from support.checks.source import source_text
from support.checks.uploads.archives import is_archive
from support.checks.uploads.choosing import (
    MAX_DOCUMENT_BYTES,
    MOST_CANDIDATES,
    Handout,
    defined_in,
    notebooks_among,
    refuse_over,
)
from support.checks.uploads.items import Item, Refused, is_clutter


def with_written_files(items: list[Item], handout: Handout, notes: list[str]) -> list[Item]:
    """A file that came with work in it is kept, since it may have been edited after the writing."""
    for notebook in notebooks_among(items):
        for written in _written_by(notebook):
            there = [item for item in items if item.path == written.path]
            has_work = any(item.size and not handout.is_untouched(item) for item in there)
            if not has_work and not handout.is_ours(written):
                items = [*(item for item in items if item not in there), written]
                notes.append(f"Took {written.path} from the %%writefile cell of {notebook.path}.")
    return items


def code_in_text_cells(
    items: list[Item], handout: Handout, graded: Mapping[str, bytes]
) -> Iterator[str]:
    """Point out a Markdown cell that defines something which the `graded` files still lack."""
    lacking = set[str]()
    for file, names in handout.defines.items():
        code = graded.get(file, b"")
        lacking |= set(names) - set(
            () if b"raise NotImplementedError" in code else defined_in(code)
        )
    for notebook in notebooks_among(items):
        for number, cell in _read(notebook).text_cells.items():
            if found := [name for name in defined_in(cell.encode()) if name in lacking]:
                yield (
                    f"Cell {number} of {notebook.path} is a Markdown or raw cell, so its code "
                    f"({', '.join(found)}) is not run. Change the cell's type to Code."
                )


def _written_by(notebook: Item) -> Iterator[Item]:
    for name, text in islice(_read(notebook).files.items(), MOST_CANDIDATES):
        if name and not is_archive(name) and not any(map(is_clutter, name.split("/"))):
            data, place = text.encode(), notebook.on_disk and notebook.on_disk / name
            path = notebook.path.parent / name
            yield Item(path, len(data), partial(io.BytesIO, data), notebook.nesting, place)


def _read(notebook: Item) -> Notebook:
    try:
        refuse_over(MAX_DOCUMENT_BYTES, notebook)
        return read_notebook(source_text(notebook.read(), ""))
    except (Refused, ValueError):  # the student is told of this if the notebook is to be graded
        return Notebook("", {}, {})
