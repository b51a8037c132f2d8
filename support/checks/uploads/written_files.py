"""Adds to an upload the files that its notebooks write with %%writefile."""

from __future__ import annotations

import io
from contextlib import suppress
from functools import partial
from itertools import islice

from support.checks.notebooks import read_notebook
from support.checks.source import source_text
from support.checks.uploads.archives import is_archive
from support.checks.uploads.choosing import (
    MAX_DOCUMENT_BYTES,
    MOST_CANDIDATES,
    Handout,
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


def _written_by(notebook: Item) -> list[Item]:
    written = []
    with suppress(Refused, ValueError):  # of which the student hears if the notebook is needed
        refuse_over(MAX_DOCUMENT_BYTES, notebook)
        files = read_notebook(source_text(notebook.read(), "")).files
        for name, text in islice(files.items(), MOST_CANDIDATES):
            if name and not is_archive(name) and not any(map(is_clutter, name.split("/"))):
                data, place = text.encode(), notebook.on_disk and notebook.on_disk / name
                opener = partial(io.BytesIO, data)
                path = notebook.path.parent / name
                written.append(Item(path, len(data), opener, notebook.nesting, place))
    return written
