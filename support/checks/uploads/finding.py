"""Lays an upload out as it is graded: each file under its proper name, in one clean folder."""

from __future__ import annotations

import errno
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from support.checks.notebooks import Notebook, read_notebook
from support.checks.source import NOTEBOOK, source_text
from support.checks.text import printable
from support.checks.uploads import choosing, names
from support.checks.uploads.choosing import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, Handout, code_of
from support.checks.uploads.copies import without_copies
from support.checks.uploads.listing import Item, Refused, TooLarge, Upload, is_archive, is_clutter

MAX_TOTAL_BYTES = 20 * 2**20
MAX_FILES = 1_000
HOLDS_TESTS = re.compile(rb"^[ \t]*def test", re.MULTILINE)
RUNS_NOTEBOOK = re.compile(r"""%run +(?:-\w+ +)*["']?(?:\S*/)?([\w -]+\.ipynb)""")
MOST_NOTES = 12
# What a system says of a name that it does not allow, or that another file has taken.
BAD_NAME = {errno.EEXIST, errno.EILSEQ, errno.EINVAL, errno.EISDIR, errno.ENOENT, errno.ENOTDIR}
BAD_NAME |= {errno.ENAMETOOLONG}


@dataclass
class Layout:
    contents: dict[str, bytes] = field(default_factory=dict)  # by path within the folder
    files: dict[str, str] = field(default_factory=dict)  # each graded file -> its path there
    sources: dict[str, Item] = field(default_factory=dict)  # each graded file -> what it came as
    absent: dict[str, str] = field(default_factory=dict)  # the other graded files -> why
    unusable: dict[str, str] = field(default_factory=dict)  # of those, the "empty" or "too large"
    edited: list[Item] = field(default_factory=list)  # changed copies of our code, never used
    notes: list[str] = field(default_factory=list)  # for the student

    def supply(self, files: Mapping[str, bytes]) -> None:
        """Add files of the handout, at the top and beside the work, where there is no such file."""
        tests = [path for path in self.contents if names.name_as_test(PurePosixPath(path).name)]
        beside = [".", *self.files.values(), *tests[:10]]
        for folder in {PurePosixPath(path).parent for path in beside}:
            for name, content in files.items():
                self.contents.setdefault(str(folder / name), content)

    def disable_copies(self) -> tuple[str, ...]:
        """Take our checking code out of the student's files, and return those that held some."""
        changed = without_copies(self.contents)
        self.contents |= changed
        if changed:
            why = "Copies of our checking code are not run, and earn nothing"
            self.notes.insert(0, f"{why}: {names.listed(changed)}.")
        return tuple(changed)

    def note_edits(self, edited: Sequence[Item | str]) -> None:
        if edited:
            shown = names.listed(edited)
            self.notes.append(f"Our own support code is used, not your edited copy: {shown}.")

    def write(self, folder: Path) -> None:
        for path, content in self.contents.items():
            try:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
            except (OSError, ValueError) as error:
                if isinstance(error, OSError) and error.errno not in BAD_NAME:
                    raise  # a full disk is not the student's doing
                self.notes.append(why := f"{path} was left out: no file can have that path here.")
                for name in [name for name in self.files if self.files[name] == path]:
                    del self.files[name]
                    self.absent[name] = printable(why, 1000)

    def shown_notes(self) -> list[str]:
        return [printable(note, 600) for note in list(dict.fromkeys(self.notes))[:MOST_NOTES]]


def find_files(upload: Upload, handout: Handout) -> Layout:
    layout, everything = Layout(), choosing.unpacked(upload, handout)
    handout = handout.with_builds_in(everything)
    ours = [item for item in everything if handout.is_ours(item) and item.path.suffix == ".py"]
    layout.edited = [item for item in ours[:MAX_FILES] if not handout.is_untouched(item)]
    items = [item for item in everything if not handout.is_ours(item)]
    items = _with_written_files(items, handout, layout.notes)
    graded = _read_graded(items, handout, layout)
    layout.notes += _code_in_text_cells(items, handout, graded)
    tests = _tests(items, handout, layout.notes)

    # The top of the clean folder is the deepest folder that holds all the work.
    anchors = {item: name for name, item in layout.sources.items()} | tests
    anchors |= {item: item.path.name for item in items if item.path.name == "conftest.py"}
    work = [item for item, name in anchors.items() if not handout.is_untouched(item, name)]
    top = os.path.commonpath([str(item.path.parent) for item in work or anchors] or ["."])
    top = top.replace(os.sep, "/")

    for name, item in layout.sources.items():
        folder = item.path.parent.relative_to(top) if item.path.is_relative_to(top) else ""
        _, suffix = names.split_name(item.path.name, handout.graded[name]) or ("", "")
        proper = PurePosixPath(folder, name)
        layout.files[name] = str(proper.with_suffix(suffix) if suffix else proper)
        layout.contents[layout.files[name]] = graded[name]
    # An untouched handout may lie below the work, and its tests are not to run twice.
    worked_on = {tests[item] for item in tests.keys() & work}
    spare = {item for item in tests.keys() - work if tests[item] in worked_on}
    # If a graded file is too large, its part says so, and no note is needed.
    rivals = (item for name in handout.graded for item in handout.candidates(items, name))
    done = spare | {*layout.sources.values(), *(i for i in rivals if i.size > MAX_FILE_BYTES)}
    rest = [item for item in items if item not in done and item.path.is_relative_to(top)]
    _add_within_limits(rest, tests, PurePosixPath(top), layout)
    layout.notes += upload.notes
    return layout


def _read_graded(items: list[Item], handout: Handout, layout: Layout) -> dict[str, bytes]:
    contents = {}
    for name in handout.graded:
        try:
            item = handout.choose(items, name, layout.notes)
        except Refused as refusal:
            layout.absent[name] = printable(str(refusal), 1000)
            continue
        try:
            content = code_of(item) if choosing.is_code(item) else item.read(MAX_DOCUMENT_BYTES)
        except Refused as refusal:
            layout.absent[name] = printable(f"{refusal}.", 1000)
            if isinstance(refusal, TooLarge):
                layout.unusable[name] = "too large"
            continue
        # The part that asks for a document says itself when that is blank.
        if content.strip() or handout.is_document(name) or handout.is_untouched(item, name):
            contents[name], layout.sources[name] = content, item
        else:
            layout.absent[name] = printable(f"{item.path} is empty. Did you save your work?", 1000)
            layout.unusable[name] = "empty"
    return contents


def _tests(items: list[Item], handout: Handout, notes: list[str]) -> dict[Item, str]:
    """Return each file of tests, with the name under which it is run."""
    rivals: dict[PurePosixPath, list[Item]] = {}
    likely = [item for item in items if "test" in item.path.name.lower() and choosing.is_code(item)]
    for item in sorted(likely, key=lambda item: len(item.path.parts))[:MAX_FILES]:
        name = names.name_as_test(item.path.name)
        if name == item.path.name or (name and _holds_tests(item)):
            rivals.setdefault(item.path.with_name(name), []).append(item)
        elif item.path.name != "conftest.py" and _holds_tests(item):
            notes.append(f"{item.path} is not run: the name of a test file starts with test_.")
    tests: dict[Item, str] = {}
    for place, namesakes in rivals.items():
        namesakes.sort(key=lambda item: item.path != place)
        written = [i for i in namesakes if i.size and not handout.is_untouched(i, place.name)]
        for number, item in enumerate(choosing.distinct(written or namesakes[:1]).values()):
            tests[item] = f"{place.stem} ({number}).py" if number else place.name
            if tests[item] != item.path.name:
                notes.append(f"Took {item.path} as {tests[item]}.")
    return tests


def _holds_tests(item: Item) -> bool:
    with suppress(Refused):
        return bool(HOLDS_TESTS.search(code_of(item)))
    return True  # so that the student hears why it cannot be read


def _add_within_limits(
    items: list[Item], tests: dict[Item, str], top: PurePosixPath, layout: Layout
) -> None:
    """Keep what fits, tests, code and shallow files first, so that bulk costs no points."""

    def rank(item: Item) -> tuple[bool, bool, int, bool, int]:
        named = item.path.stem.encode(errors="replace") in words  # so perhaps imported, or read
        path = item.path
        return item not in tests, not named, len(path.parts), path.suffix != ".py", item.size

    words = {word for text in layout.contents.values() for word in re.findall(rb"[\w-]+", text)}
    code_texts = (text.decode(errors="replace") for text in layout.contents.values())
    run = {name for text in code_texts for name in RUNS_NOTEBOOK.findall(text)}
    total = 0
    for item in sorted(items, key=rank):
        name = tests.get(item, item.path.name)
        if names.split_name(name, [NOTEBOOK]):
            if name not in run:
                continue
            name = f"{item.path.stem}.py"
        place = str(item.path.with_name(name).relative_to(top))
        if place in layout.contents:
            continue
        try:
            content = code_of(item) if name.endswith(".py") else item.read(MAX_FILE_BYTES)
        except Refused as refusal:
            layout.notes.append(f"{refusal}.")
            continue
        total += len(content)
        if len(layout.contents) >= MAX_FILES or total > MAX_TOTAL_BYTES:
            limit = f"{MAX_FILES:,} files and {MAX_TOTAL_BYTES >> 20} MB"
            layout.notes.insert(0, f"Some files were left out: the limit is {limit}.")
            return
        layout.contents[place] = content


def _with_written_files(items: list[Item], handout: Handout, notes: list[str]) -> list[Item]:
    """Add the files that notebooks write. One that came with work in it may be newer, and stays."""
    for notebook in choosing.notebooks_among(items):
        for name, text in islice(_cells(notebook).files.items(), choosing.MOST_CANDIDATES):
            if not name or is_archive(name) or any(map(is_clutter, name.split("/"))):
                continue
            path, data = notebook.path.parent / name, text.encode()
            on_disk = notebook.on_disk and notebook.on_disk / name
            written = Item(path, len(data), partial(io.BytesIO, data), notebook.nesting, on_disk)
            has_work = any(i.path == path and i.size and not handout.is_untouched(i) for i in items)
            if not has_work and not handout.is_ours(written):
                items = [*(item for item in items if item.path != path), written]
                notes.append(f"Took {path} from the %%writefile cell of {notebook.path}.")
    return items


def _code_in_text_cells(
    items: list[Item], handout: Handout, graded: Mapping[str, bytes]
) -> Iterator[str]:
    """Point out a Markdown cell that defines something which the `graded` files still lack."""
    lacking = set[str]()
    for file, wanted in handout.defines.items():
        code = graded.get(file, b"")
        written = () if b"raise NotImplementedError" in code else choosing.defined_in(code)
        lacking |= set(wanted).difference(written)
    for notebook in choosing.notebooks_among(items):
        for number, cell in _cells(notebook).text_cells.items():
            if found := [name for name in choosing.defined_in(cell.encode()) if name in lacking]:
                yield (
                    f"Cell {number} of {notebook.path} is a Markdown or raw cell, so its code "
                    f"({', '.join(found)}) is not run. Change the cell's type to Code."
                )


def _cells(notebook: Item) -> Notebook:
    try:
        return read_notebook(source_text(notebook.read(MAX_DOCUMENT_BYTES), ""))
    except (Refused, ValueError):  # the student is told of this if the notebook is to be graded
        return Notebook("", {}, {})
