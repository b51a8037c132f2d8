"""Tells a section, which holds many students' work, from a folder or archive of one student's."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from enum import Enum, auto

from autograder.batch.read.download import Download
from autograder.batch.read.sources import SOURCES, unsupported_system
from autograder.batch.read.tree import CLASS_BOUNDS, TreeNode, graded_file, open_archive
from support.checks.uploads.listing import MAX_ZIP_BYTES, MAX_ZIP_NESTING, Refused, is_archive

SECTION_NAME = re.compile(r"(.*[\W_])?(submissions|export)(\..*)?|sec(tion)?([\W_].*|\d+)", re.I)


class Holds(Enum):
    """What a folder or an archive seems to hold."""

    ONE = auto()  # one student's work: a graded file at its top, or no graded file twice
    UNCLEAR = auto()
    SEVERAL = auto()  # entries that could each be a submission
    COPIES = auto()  # of one graded file, each in its own folder or archive
    DOWNLOAD = auto()  # from one of the sources


def find_sections(nodes: Sequence[TreeNode], download: Download) -> list[TreeNode]:
    """Pick the sections among the entries of one folder.

    One student may keep two copies of their work, so copies make a section only if most of the
    entries have them.
    """
    containers = [node for node in nodes if node.is_folder or node.is_archive]
    alone = len(containers) == 1
    holds = {node: _holds(node, download, alone) for node in containers}
    enough = {Holds.DOWNLOAD, Holds.COPIES, Holds.SEVERAL} if alone else {Holds.DOWNLOAD}
    if 2 * sum(each in (Holds.COPIES, Holds.DOWNLOAD) for each in holds.values()) > len(holds):
        enough.add(Holds.COPIES)
    return [n for n in containers if holds[n] in enough or _is_named_section(n, holds[n], download)]


def _is_named_section(node: TreeNode, holds: Holds, download: Download) -> bool:
    """A stray graded file may lie among a section's students, and make it look like one's."""
    students = (n for n in node.children if n.is_folder and n.has_own_work(download.signs_of_work))
    is_one_student = holds is Holds.ONE and len([*students]) < 2
    return bool(SECTION_NAME.fullmatch(node.name)) and not is_one_student


def _holds(node: TreeNode, download: Download, alone: bool, nesting: int = 0) -> Holds:
    if node.is_archive:
        large = any(item.size > MAX_ZIP_BYTES for item in node.files.items)
        with suppress(Refused), ExitStack() as cleanup:
            if nesting < MAX_ZIP_NESTING:
                inside = open_archive(node, cleanup, CLASS_BOUNDS if alone or large else None)
                return _holds(inside, download, alone, nesting + 1)
        return Holds.UNCLEAR
    is_download = any(kind(node, download).is_download() for kind in SOURCES)
    if is_download or unsupported_system(node, least_students=2):
        return Holds.DOWNLOAD
    graded = download.signs_of_work
    if node.has_own_work(graded):
        return Holds.ONE
    entries = [child for child in node.children if child.could_be_submission]
    if len(entries) == 1 and (entries[0].is_folder or entries[0].is_archive):
        inner = _holds(entries[0], download, alone, nesting)
        return Holds.UNCLEAR if inner is Holds.ONE else inner
    copies = Counter(file for entry in entries for file in _graded_files(entry, graded))
    if max(copies.values(), default=0) > 1:
        return Holds.COPIES
    if sum(bool(_graded_files(entry, graded)) for entry in entries) > 1:
        return Holds.ONE
    return Holds.SEVERAL if len(entries) > 1 else Holds.UNCLEAR


def _graded_files(node: TreeNode, graded: Collection[str]) -> set[str]:
    """Name the graded files that it may hold. An archive may hold any of them."""
    names = [item.path.name for item in node.files.items if "support" not in item.path.parts]
    if any(map(is_archive, names)):
        return set(graded)
    return {file for name in names if (file := graded_file(name, graded))}
