"""Turns an upload, as it really comes, into a clean folder with each graded file identified."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from autograder import ROOT
from autograder.course.config import Config
from support.checks.student import Submission
from support.checks.trouble import printable
from support.checks.uploads.listing import Item, Refused, Upload

MAX_FILE_BYTES = 2 * 2**20
MAX_TOTAL_BYTES = 20 * 2**20
MAX_FILES = 1_000
MOST_NOTES = 12

GIVEN = "informed_search.py"  # complete in the handout, and always ours
# What browsers, Finder and Explorer add to the name of a second copy, and a doubled extension.
COPY_MARKS = re.compile(r"^copy of |(?: ?\(\d+\)|[ _-]+copy(?: \d+)?|[ -]\d+)*(?:\.py)+(?:\.txt)?$")


def take_in_for(
    config: Config, source: Path | Upload, folder: Path, also: Iterable[str] = ()
) -> tuple[Submission, list[str]]:
    """Take in the files of the parts that are on, and `also` those of some others."""
    files = (config.staff_part(name).file for name in (*config.enabled, *also))
    return take_in(source, [file for file in dict.fromkeys(files) if file], folder)


def take_in(
    source: Path | Upload, wanted: Collection[str], folder: Path
) -> tuple[Submission, list[str]]:
    """Fill `folder` from the folder or zip `source`. Return it, and notes for the student."""
    upload = source if isinstance(source, Upload) else Upload(source)
    notes, items = upload.notes, _unpacked(upload, wanted)
    notes += _edits_to_ours(items)
    items = [item for item in items if not _ours(item.path)]
    chosen, absent = {}, {}
    for name in wanted:
        try:
            chosen[name] = _choose(items, name, notes)
        except Refused as refusal:
            absent[name] = printable(str(refusal), 1000)
    renamed = {item.path: item.path.with_name(name) for name, item in chosen.items()}
    rivals = {item.path for name in wanted for item in _candidates(items, name)} - renamed.keys()
    items = [item for item in items if item.path not in rivals]
    anchors = [*renamed, *(item.path for item in items if _is_test(item.path))]
    anchors += [item.path for item in items if item.path.name == "conftest.py"]
    base = PurePosixPath(os.path.commonpath([str(path.parent) for path in anchors] or ["."]))
    places = {}
    for item in items:
        target = renamed.get(item.path, item.path)
        if _is_test(target):
            target = target.with_name(f"test_{target.stem[5:]}.py")
        if target.is_relative_to(base) and _store(item, folder / target.relative_to(base), notes):
            places[item.path] = str(target.relative_to(base))
    files = {name: places[item.path] for name, item in chosen.items() if item.path in places}
    absent |= {name: f"{name} could not be read." for name in chosen.keys() - files.keys()}
    for place in {".", *(os.path.dirname(path) for path in files.values())}:
        (folder / place / GIVEN).write_bytes((ROOT / "solution" / GIVEN).read_bytes())
    notes = [printable(note, 600) for note in dict.fromkeys(notes)]
    upload.close()
    return Submission(folder, files, absent), notes[:MOST_NOTES]


def _unpacked(upload: Upload, wanted: Collection[str]) -> list[Item]:
    """A zip beside loose code is an old submission or the handout, unless a file is only there."""
    loose_code = any(item.path.suffix == ".py" for item in upload.items)
    lacking = [name for name in wanted if not _written(_candidates(upload.items, name), name)]
    while (lacking or not loose_code) and upload.open_zips():
        pass
    items = _within_limits(upload.items, upload.notes)
    if loose_code and not any(_written(_candidates(items, name), name) for name in lacking):
        return [item for item in items if not item.nesting]
    return items


def _candidates(items: Iterable[Item], name: str) -> list[Item]:
    def plain(path: PurePosixPath) -> str:
        stem, marks = COPY_MARKS.subn("", path.name.lower())
        return re.sub(r"[ _-]", "", stem) if marks and ".py" in path.name.lower() else ""

    stem = plain(PurePosixPath(name))
    return [item for item in items if plain(item.path) == stem and not _ours(item.path)]


def _written(candidates: list[Item], name: str) -> list[Item]:
    """Leave out untouched stencils, empty files and exact copies. The shallowest come first."""
    stencil = ROOT / "stencil" / name
    seen = {b"", _text(stencil.read_bytes()) if stencil.exists() else b""}
    written = []
    for item in sorted(
        candidates, key=lambda item: (len(item.path.parts), item.path.name != name, item.path)
    )[:50]:
        if (text := _text_of(item)) not in seen:
            seen.add(text)
            written.append(item)
    return written


def _choose(items: list[Item], name: str, notes: list[str]) -> Item:
    candidates = _candidates(items, name)
    if not candidates:
        code = [item for item in items if item.path.suffix.lower() == ".py"]
        raise Refused(f"There is no {name} in your submission. Found: {_list(code or items)}.")
    first, *others = _written(candidates, name) or candidates[:1]
    # A file above the others is the submission, and those below are backups.
    if any(first.path.parent not in other.path.parent.parents for other in others):
        raise Refused(
            f"More than one file could be your {name}: {_list([first, *others])}. "
            "Keep one of them, and submit again."
        )
    if others or first.path.name != name:
        notes.append(
            f"Graded {first.path} as {name}" + f", not {_list(others)}" * bool(others) + "."
        )
    return first


def _within_limits(items: list[Item], notes: list[str]) -> list[Item]:
    """Keep what fits, code and shallow files first, so that bulk costs no points."""
    kept, total = list[Item](), 0
    for item in sorted(items, key=lambda i: (i.path.suffix != ".py", len(i.path.parts), i.size)):
        if item.size > MAX_FILE_BYTES:
            notes.append(
                f"{item.path} was left out: a file may be {MAX_FILE_BYTES >> 20} MB at most."
            )
        elif len(kept) >= MAX_FILES or total + item.size > MAX_TOTAL_BYTES:
            limit = f"{MAX_FILES:,} files and {MAX_TOTAL_BYTES >> 20} MB"
            notes.insert(0, f"Some files were left out: the limit is {limit}.")
            break
        else:
            kept.append(item)
            total += item.size
    return kept


def _ours(path: PurePosixPath) -> bool:
    return "support" in path.parts[:-1] or path.name in ("support.py", GIVEN)


def _edits_to_ours(items: list[Item]) -> list[str]:
    edited = []
    for item in items:
        parts = item.path.parts
        if _ours(item.path) and item.path.suffix == ".py":
            inner = (
                parts[parts.index("support") :] if "support" in parts else ("solution", parts[-1])
            )
            original = ROOT.joinpath(*inner)
            if not os.path.isfile(original) or _text(original.read_bytes()) != _text_of(item):
                edited.append(item)
    note = f"Our own support code was used, not your edited copy: {_list(edited)}."
    return [note] if edited else []


def _is_test(path: PurePosixPath) -> bool:
    return path.name.lower().startswith("test_") and path.suffix.lower() == ".py"


def _store(item: Item, target: Path, notes: list[str]) -> bool:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(item.read())
    except (Refused, OSError, ValueError) as error:
        notes.append(f"{error}." if isinstance(error, Refused) else f"{item.path} was left out.")
        return False
    return True


def _text(data: bytes) -> bytes:
    return b"\n".join(data.removeprefix(b"\xef\xbb\xbf").strip().splitlines())


def _text_of(item: Item) -> bytes:
    try:
        return _text(item.read()) if item.size <= MAX_FILE_BYTES else str(item.path).encode()
    except Refused:
        return ascii(item.path).encode()


def _list(items: list[Item]) -> str:
    names = [str(item.path) for item in items[:10]]
    return ", ".join(names) + (", and more" if len(items) > 10 else "") or "nothing"
