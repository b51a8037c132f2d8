"""Puts one student's files together, under the names that they gave them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autograder import ROOT
from autograder.batch.downloads import Piece, first_name_of
from autograder.batch.folders import TreeNode
from autograder.batch.people import Record
from autograder.batch.wrappers import could_be_submission, graded_file
from support.checks.uploads.choosing import Handout
from support.checks.uploads.items import Item, Refused
from support.checks.uploads.listing import Upload
from support.checks.uploads.names import name_as_test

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
    attachments: dict[str, int] = field(default_factory=dict)  # Canvas's ids, by name in `files`

    def upload(self) -> Upload:
        """Return a copy of the files, since intake uses an upload up."""
        assert self.files
        copy = Upload()
        copy.items, copy.notes = list(self.files.items), list(self.files.notes)
        return copy

    def latest_upload(self, handout: Handout) -> Upload:
        """Likewise, less each file of which a later attachment has a version, loose or zipped."""
        if len(self.attachments) < 2:
            return self.upload()
        opened = self.upload()
        while opened.open_zips():
            pass
        tests = {name: () for item in opened.items if (name := name_as_test(item.path.name))}
        handout = replace(handout, graded={**tests, **handout.graded})
        uploads: dict[int, list[Item]] = defaultdict(list)
        for item in opened.items:
            uploads[self.attachments[item.path.parts[0]]].append(item)
        older = set[Item]()
        for name in handout.graded:
            latest = max((id for id in uploads if handout.written(uploads[id], name)), default=0)
            earlier = (item for id in uploads if id < latest for item in uploads[id])
            older.update(handout.candidates(earlier, name))
        if not older:
            opened.close()
            return self.upload()
        opened.items = [item for item in opened.items if item not in older]
        opened.notes += sorted(f"{item.path} was left out for a later upload." for item in older)
        return opened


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
    files, remarks, taken, attachments = Upload(), [], set[str](), dict[str, int]()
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
            attachments = dict.fromkeys(names, piece.attachment) | attachments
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
    late = any(each.late for each, _ in pieces)
    record = Record((piece.person,), attachment=piece.attachment, flagged_late=late)
    name = f"{piece.name}_{piece.id}" if piece.id else piece.name
    path = node.path.parent / name
    return StudentWork(name, path, files, record, tuple(remarks), piece.feedback, attachments)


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
