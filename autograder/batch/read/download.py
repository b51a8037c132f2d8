"""A download as a tree, in which an archive is entered like a folder, and what is found in it."""

from __future__ import annotations

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from autograder.batch.folders import is_full_disk
from autograder.batch.rows import Key, Record
from support.checks.uploads.choosing import Handout
from support.checks.uploads.listing import (
    MAX_ZIP_NESTING,
    Bounds,
    Item,
    Refused,
    Upload,
    is_archive,
)
from support.checks.uploads.names import name_as_test

CODE = (".py", ".ipynb")
CLASS_BOUNDS = Bounds(entries=2_000_000, depth=30, archive_bytes=10 * 2**30)


@dataclass(eq=False)
class TreeNode:
    """A folder with all that is under it, or a file, which is the one item of its `files`."""

    path: PurePosixPath  # within the class
    is_folder: bool
    files: Upload
    folders: set[PurePosixPath] = field(default_factory=set)  # under it, even if they are empty

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and is_archive(self.name)

    @property
    def could_be_submission(self) -> bool:
        return self.is_folder or self.is_archive or self.name.lower().endswith(CODE)

    def has_own_work(self, graded: Collection[str]) -> bool:
        """Say whether a graded file lies directly in this folder."""
        files = (item.path.name for item in self.files.items if len(item.path.parts) == 1)
        return any(name.lower().endswith(CODE) and graded_file(name, graded) for name in files)

    @cached_property
    def children(self) -> list[TreeNode]:
        def owner(path: PurePosixPath) -> tuple[tuple[str, bool], PurePosixPath]:
            name, *rest = path.parts
            return (name, bool(rest)), PurePosixPath(*rest or [name])

        shares = self.files.split(owner) if self.is_folder else {}
        nodes = {key: TreeNode(self.path / key[0], key[1], share) for key, share in shares.items()}
        for name, *rest in (folder.parts for folder in self.folders if folder.parts):
            if (name, True) not in nodes:
                nodes[name, True] = TreeNode(self.path / name, True, Upload())
            nodes[name, True].folders.add(PurePosixPath(*rest))
        return [nodes[key] for key in sorted(nodes)]


def open_folder(
    source: Path, at: PurePosixPath, cleanup: ExitStack, bounds: Bounds | None = CLASS_BOUNDS
) -> TreeNode:
    """List the folder or archive `source`, or raise Refused. `cleanup` closes it."""
    upload = Upload.inside(source, bounds)
    cleanup.callback(upload.close)
    return TreeNode(at, True, upload, upload.folders)


def open_archive(
    node: TreeNode, cleanup: ExitStack, nesting: int, bounds: Bounds | None = CLASS_BOUNDS
) -> TreeNode:
    """List an archive among a class's files. With `bounds` None, a submission's limits apply."""
    items = node.files.items
    if nesting >= MAX_ZIP_NESTING or not items or items[0].size > CLASS_BOUNDS.archive_bytes:
        raise Refused(f"{node.path} cannot be opened")
    scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="searchlab-"))
    copy = Path(scratch, node.name)
    try:
        with items[0].opener() as stream, copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
    except Exception as error:  # a damaged archive fails in a dozen ways
        if is_full_disk(error):
            raise
        raise Refused(f"{node.path} cannot be read") from None
    return open_folder(copy, node.path, cleanup, bounds)


def graded_file(name: str, graded: Collection[str]) -> str | None:
    """Return the graded file that `name` may be a copy of."""
    return next((f for f in graded if name.lower().startswith(PurePosixPath(f).stem)), None)


@dataclass(frozen=True)
class StudentWork:
    """One submission."""

    name: str
    path: PurePosixPath  # within the class
    files: Upload | None  # None if it is only listed
    record: Record = field(default_factory=Record)
    remarks: tuple[str, ...] = ()  # for the staff
    feedback_name: str = ""  # in feedback.zip
    attachments: dict[str, int] = field(default_factory=dict)  # each file's upload number

    def upload(self) -> Upload:
        """Return a copy of the files, since intake changes and closes the upload that it gets."""
        assert self.files
        copy = Upload()
        copy.items, copy.notes = list(self.files.items), list(self.files.notes)
        return copy

    def latest_upload(self, handout: Handout) -> Upload:
        """Return a copy without the files that a later upload replaces, loose or zipped."""
        if len(self.attachments) < 2:
            return self.upload()
        opened = unpacked(self.upload())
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


def unpacked(upload: Upload) -> Upload:
    """Replace every archive in `upload` by its contents."""
    while upload.open_zips():
        pass
    return upload


@dataclass
class Download:
    """The first fields say what to look for. The lists are filled as the download is read."""

    graded: set[str]  # the names of the graded files
    cleanup: ExitStack  # the submissions' files can be read until this is closed
    roster_ids: Collection[Key] = ()
    with_history: bool = False  # whether each student's other uploads are needed
    submissions: list[StudentWork] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def signs_of_work(self) -> set[str]:
        """The names of files that show a folder to be one student's."""
        return {*self.graded, "lab.py", "test_.py"}

    def may_be_work(self, node: TreeNode) -> bool:
        """Say whether an entry of a class's folder may be a submission, or hold several."""
        return node.could_be_submission and node.name not in self.signs_of_work
