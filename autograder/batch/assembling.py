"""Puts one student's files together, under the names that they gave them."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autograder import ROOT
from autograder.batch.downloads import Piece, first_name_of
from autograder.batch.folders import TreeNode
from autograder.batch.people import Record
from autograder.batch.wrappers import could_be_submission, graded_file
from support.checks.uploads.items import Item, Refused
from support.checks.uploads.listing import Upload

DEFINITION = re.compile(rb"^(?:def|class) (\w+)", re.MULTILINE)
MOST_BYTES_COMPARED = 2**20


@dataclass(frozen=True)
class StudentWork:
    """One submission."""

    name: str
    path: PurePosixPath  # within the class
    files: Upload | None  # None if it is only listed
    record: Record = field(default_factory=Record)
    remarks: tuple[str, ...] = ()  # for the staff
    feedback_name: str = ""  # in the zip that Canvas or Moodle takes back


def from_entry(node: TreeNode, graded: Collection[str]) -> StudentWork:
    """A folder, an archive, or a lone file of code, which is named after its student."""
    source = StudentWork(node.name, node.path, node.files)
    if node.name.endswith(".py") and not node.is_folder and node.files.items:
        [item] = node.files.items
        if file := _most_like(item, graded):
            node.files.items = [replace(item, path=PurePosixPath(file))]
            return replace(source, remarks=(f"This lone file was graded as {file}.",))
    return source


def from_pieces(pieces: Sequence[tuple[Piece, TreeNode]], graded: Collection[str]) -> StudentWork:
    """All that one student has in a download from Canvas or Moodle."""
    newest_first = sorted(pieces, key=lambda pair: (pair[0].file is None, -pair[0].attachment))
    files, remarks, taken = Upload(), [], set[str]()
    for piece, node in newest_first:
        if piece.file is None:
            remarks.append(f"A typed or linked answer was not graded: {node.path}.")
            continue
        names = [piece.file]
        if piece.system == "canvas":
            first = first_name_of(piece.file)
            names = [] if first in taken else [first]
            taken.add(first)
            if not (could_be_submission(node) or graded_file(first, graded)):
                names = list({*names, piece.file})  # maze-2.txt may be its real name
        if not names:
            remarks.append(f"{piece.file} was left out for a later upload of that name.")
        files.notes += node.files.notes
        files.items += [
            replace(item, path=name / item.path if node.is_folder else PurePosixPath(name))
            for name in names
            for item in node.files.items
            if name or node.is_folder
        ]
    piece, node = newest_first[0]
    record = Record((piece.person,), flagged_late=any(each.late for each, _ in pieces))
    name = f"{piece.name}_{piece.id}"
    return StudentWork(name, node.path.parent / name, files, record, tuple(remarks), piece.feedback)


def _most_like(item: Item, graded: Collection[str]) -> str | None:
    """Return the graded file with which `item` shares the most definitions."""
    shared = {}
    with suppress(Refused):
        code = replace(item, size=min(item.size, MOST_BYTES_COMPARED)).read()
        for file in sorted(graded):
            if (stencil := ROOT / "stencil" / file).exists():
                ours = DEFINITION.findall(stencil.read_bytes())
                shared[file] = len(set(ours).intersection(DEFINITION.findall(code)))
    return max(shared, key=shared.__getitem__) if any(shared.values()) else None
