"""A class's files as a tree, in which an archive can be entered like a folder."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from autograder.batch.common.disk import is_full
from support.checks.uploads.listing import Bounds, Refused, Upload, is_archive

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
    node: TreeNode, cleanup: ExitStack, bounds: Bounds | None = CLASS_BOUNDS
) -> TreeNode:
    """List an archive among a class's files. With `bounds` None, a submission's limits apply."""
    if not node.files.items or node.files.items[0].size > CLASS_BOUNDS.archive_bytes:
        raise Refused(f"{node.path} cannot be opened")
    scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="searchlab-"))
    copy = Path(scratch, node.name)
    try:
        with node.files.items[0].opener() as stream, copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
    except Exception as error:  # a damaged archive fails in a dozen ways
        if is_full(error):
            raise
        raise Refused(f"{node.path} cannot be read") from None
    return open_folder(copy, node.path, cleanup, bounds)


def graded_file(name: str, graded: Collection[str]) -> str | None:
    """Return the graded file that `name` may be a copy of."""
    return next((f for f in graded if name.lower().startswith(PurePosixPath(f).stem)), None)
