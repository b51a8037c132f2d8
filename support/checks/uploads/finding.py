"""Lays an upload out as it is graded: each file under its proper name, in one clean folder."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import PurePosixPath

from support.checks.source import NOTEBOOK
from support.checks.text import printable
from support.checks.uploads import names
from support.checks.uploads.choosing import (
    MAX_DOCUMENT_BYTES,
    MAX_FILE_BYTES,
    Handout,
    code_of,
    fingerprint_of,
    is_code,
    refuse_over,
)
from support.checks.uploads.items import Item, Refused, TooLarge
from support.checks.uploads.layout import Layout
from support.checks.uploads.listing import Upload
from support.checks.uploads.notebook_cells import code_in_text_cells, with_written_files
from support.checks.uploads.unpacking import unpacked

MAX_TOTAL_BYTES = 20 * 2**20
MAX_FILES = 1_000
HOLDS_TESTS = re.compile(rb"^[ \t]*def test", re.MULTILINE)
RUNS_NOTEBOOK = re.compile(r"""%run +(?:-\w+ +)*["']?(?:\S*/)?([\w -]+\.ipynb)""")


def find_files(upload: Upload, handout: Handout) -> Layout:
    layout, everything = Layout(), unpacked(upload, handout)
    handout = handout.with_builds_in(everything)
    ours = [item for item in everything if handout.is_ours(item) and item.path.suffix == ".py"]
    layout.edited = [item for item in ours[:MAX_FILES] if not handout.is_untouched(item)]
    items = [item for item in everything if not handout.is_ours(item)]
    items = with_written_files(items, handout, layout.notes)
    graded = _read_graded(items, handout, layout)
    layout.notes += code_in_text_cells(items, handout, graded)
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
    # A graded file has a limit of its own, of which its parts speak.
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
            if not is_code(item):
                refuse_over(MAX_DOCUMENT_BYTES, item)
            content = code_of(item) if is_code(item) else item.read()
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
    likely = [item for item in items if "test" in item.path.name.lower() and is_code(item)]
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
        distinct = {fingerprint_of(item): item for item in reversed(written or namesakes[:1])}
        for number, item in enumerate(i for i in namesakes if i in distinct.values()):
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
            code = name.endswith(".py")
            if not code:
                refuse_over(MAX_FILE_BYTES, item)
            content = code_of(item) if code else item.read()
        except Refused as refusal:
            layout.notes.append(f"{refusal}.")
            continue
        total += len(content)
        if len(layout.contents) >= MAX_FILES or total > MAX_TOTAL_BYTES:
            limit = f"{MAX_FILES:,} files and {MAX_TOTAL_BYTES >> 20} MB"
            layout.notes.insert(0, f"Some files were left out: the limit is {limit}.")
            return
        layout.contents[place] = content
