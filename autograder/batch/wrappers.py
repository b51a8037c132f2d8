"""Tells a folder or archive that holds many students' work from one that holds one student's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from enum import Enum, auto
from pathlib import PurePosixPath

from autograder.batch.downloads import Piece, read_names
from autograder.batch.folders import CLASS_BOUNDS, TreeNode, open_archive
from autograder.batch.metadata import METADATA
from autograder.batch.other_systems import other_system
from support.checks.uploads.archives import is_archive
from support.checks.uploads.items import Refused
from support.checks.uploads.listing import MAX_ZIP_BYTES, MAX_ZIP_NESTING

WRAPPER_NAME = re.compile(r"(.*[\W_])?(submissions|export)(\..*)?|sec(tion)?([\W_].*|\d+)", re.I)
CODE = (".py", ".ipynb")


class Holds(Enum):
    ONE = auto()  # a graded file lies in it, or its graded files are all different
    UNCLEAR = auto()
    SEVERAL = auto()  # things that could be submissions
    COPIES = auto()  # of one graded file, each in its own folder or archive
    DOWNLOAD = auto()  # by the names in it


def find_wrappers(nodes: Sequence[TreeNode], graded: Collection[str]) -> list[TreeNode]:
    """Pick the wrappers among the entries of one folder.

    One student may keep two copies of their work, so copies make a wrapper only if most of the
    entries have them, as sections do.
    """
    containers = [node for node in nodes if node.is_folder or node.is_archive]
    alone = len(containers) == 1
    holds = {node: _holds(node, graded, alone) for node in containers}
    enough = {Holds.DOWNLOAD, Holds.COPIES, Holds.SEVERAL} if alone else {Holds.DOWNLOAD}
    if 2 * sum(each in (Holds.COPIES, Holds.DOWNLOAD) for each in holds.values()) > len(holds):
        enough.add(Holds.COPIES)
    named = {
        node
        for node in containers
        if WRAPPER_NAME.fullmatch(node.name)
        # A stray graded file may lie among its students.
        and (
            holds[node] is not Holds.ONE
            or sum(has_own_work(n, graded) for n in node.children if n.is_folder) > 1
        )
    }
    return [node for node in containers if holds[node] in enough or node in named]


def pieces_in(nodes: Sequence[TreeNode], canvas_ids: Collection[str] = ()) -> dict[str, Piece]:
    files, folders = ({n.name for n in nodes if n.is_folder is kind} for kind in (False, True))
    return read_names(files, folders, canvas_ids)


def could_be_submission(node: TreeNode) -> bool:
    return node.is_folder or node.is_archive or node.name.lower().endswith(CODE)


def graded_file(name: str, graded: Collection[str]) -> str | None:
    """Return the graded file that `name` may be a copy of."""
    return next((f for f in graded if name.lower().startswith(PurePosixPath(f).stem)), None)


def has_own_work(folder: TreeNode, graded: Collection[str]) -> bool:
    files = (item.path.name for item in folder.files.items if len(item.path.parts) == 1)
    return any(name.lower().endswith(CODE) and graded_file(name, graded) for name in files)


def _holds(node: TreeNode, graded: Collection[str], alone: bool, nesting: int = 0) -> Holds:
    if node.is_archive:
        large = any(item.size > MAX_ZIP_BYTES for item in node.files.items)
        with suppress(Refused), ExitStack() as cleanup:
            if nesting < MAX_ZIP_NESTING:
                inside = open_archive(node, cleanup, CLASS_BOUNDS if alone or large else None)
                return _holds(inside, graded, alone, nesting + 1)
        return Holds.UNCLEAR
    if any(item.path == PurePosixPath(METADATA) for item in node.files.items):
        return Holds.DOWNLOAD
    if other_system([child.name for child in node.children], least_students=2):
        return Holds.DOWNLOAD
    if has_own_work(node, graded) and not pieces_in(node.children):
        return Holds.ONE
    if pieces_in(node.children):
        return Holds.DOWNLOAD
    entries = list(filter(could_be_submission, node.children))
    if len(entries) == 1 and (entries[0].is_folder or entries[0].is_archive):
        inner = _holds(entries[0], graded, alone, nesting)
        return Holds.UNCLEAR if inner is Holds.ONE else inner
    copies = Counter(file for entry in entries for file in _graded_files(entry, graded))
    if max(copies.values(), default=0) > 1:
        return Holds.COPIES
    if sum(bool(_graded_files(entry, graded)) for entry in entries) > 1:
        return Holds.ONE
    return Holds.SEVERAL if len(entries) > 1 else Holds.UNCLEAR


def _graded_files(node: TreeNode, graded: Collection[str]) -> set[str]:
    """An archive may hold any of them."""
    names = [item.path.name for item in node.files.items if "support" not in item.path.parts]
    if any(map(is_archive, names)):
        return set(graded)
    return {file for name in names if (file := graded_file(name, graded))}
