"""Reads a download: finds each submission in it, and lists the files that are nobody's.

A section is a folder or archive that holds many students' work, and is read like the download.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path, PurePosixPath

from autograder import StaffError
from autograder.batch.read.download import (
    CLASS_BOUNDS,
    Download,
    StudentWork,
    TreeNode,
    graded_file,
    open_archive,
    open_folder,
)
from autograder.batch.read.sources import HOW_TO_LAY_OUT, SOURCES, unsupported_system
from support.checks.uploads.listing import MAX_ZIP_BYTES, Refused, Upload, is_archive, is_clutter

MAX_NAME_BYTES = 200
SECTION_NAME = re.compile(r"(.*[\W_])?(submissions|export)(\..*)?|sec(tion)?([\W_].*|\d+)", re.I)


def read_download(path: Path, download: Download, ours: Sequence[Path] = ()) -> None:
    """Fill `download` with what is in `path`. The files and folders in `ours` are left out."""
    if not path.exists():
        raise StaffError(f"{path} does not exist")
    _collect(_top_folder(path, download, ours), download)
    if all(work.files is None for work in download.submissions):
        loose = "".join(f"\n  unplaced: {name}" for name in download.unplaced[:10])
        raise StaffError(f"{path} holds no submissions: no folder, archive or code{loose}")
    download.submissions = sorted(_named_apart(download.submissions), key=lambda work: work.name)


def _top_folder(path: Path, download: Download, ours: Sequence[Path]) -> TreeNode:
    try:
        top = open_folder(path, PurePosixPath(), download.cleanup)
    except Refused as refusal:
        raise StaffError(f"{path} is neither a folder nor a readable zip: {refusal}") from None
    if path.is_dir():
        top = _without(top, path.resolve(), ours)
        # Links at the top are the staff's, to clones that lie elsewhere. Others are not read.
        for index, node in enumerate(top.children):
            link = path / node.name
            if link.is_symlink() and link.is_dir() and not is_clutter(node.name):
                top.children[index] = open_folder(link, node.path, download.cleanup)
    download.unplaced += [note for note in top.files.notes if "leads outside" in note]
    for source in (kind(top, download) for kind in SOURCES):
        if source.is_download() or any(map(source.claims, top.children)):
            return top
    if not path.is_dir() and len(top.children) == 1 and top.children[0].is_folder:
        inner = top.children[0]  # a zip of a folder, unless it is a class of one
        return top if inner.has_own_work(download.signs_of_work) else inner
    loose = {n.name.lower() for n in top.children if n.could_be_submission and not n.is_folder}
    others = [n for n in top.children if n.is_folder and n.has_own_work(download.graded)]
    if loose & download.signs_of_work and ("lab.py" in loose or len(others) < 2):
        raise StaffError(f"{path} looks like one submission: use searchlab grade")
    return top


def _collect(folder: TreeNode, download: Download, nesting: int = 0) -> None:
    """Read the sections in `folder`, and then let each source take its entries."""
    if system := unsupported_system(folder):
        raise StaffError(
            f"this is a download from {system}, which searchlab does not read. "
            f"Nothing was graded.\n{HOW_TO_LAY_OUT}"
        )
    sources = [kind(folder, download) for kind in SOURCES]
    unclaimed = [n for n in folder.children if not any(source.claims(n) for source in sources)]
    download.unplaced += [str(node.path) for node in unclaimed if not download.may_be_work(node)]
    sections = _find_sections(list(filter(download.may_be_work, unclaimed)), download)
    left = list(folder.children)
    for section in sections:
        if not section.is_archive:
            _collect(section, download, nesting)
        else:
            try:
                inside = open_archive(section, download.cleanup, nesting)
            except Refused:
                continue  # it is left as a submission, whose row will say why it cannot be opened
            _collect(inside, download, nesting + 1)
        left.remove(section)
    for source in sources:
        left = source.take(left)


def _without(top: TreeNode, folder: Path, ours: Sequence[Path]) -> TreeNode:
    inside = [p.resolve() for p in ours if p.resolve().is_relative_to(folder)]
    skipped = [PurePosixPath(path.relative_to(folder)) for path in inside]
    if not skipped:
        return top

    def kept(path: PurePosixPath) -> bool:
        return not any(path.parts[: len(each.parts)] == each.parts for each in skipped)

    files = top.files.split(lambda path: (0, path) if kept(path) else None).get(0, Upload())
    folders = {f for f in top.folders if kept(f) and not any(f in s.parents for s in skipped)}
    return TreeNode(top.path, True, files, folders)


def _named_apart(submissions: Sequence[StudentWork]) -> Iterator[StudentWork]:
    """Give each a name that no other has, even on a disk that ignores case."""
    uses = Counter(work.name.casefold() for work in submissions)
    taken: Counter[str] = Counter()
    for work in submissions:
        name = work.name
        if uses[name.casefold()] > 1:
            name = "_".join([*work.path.parent.parts[-1:], name])
        name = name.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
        while (count := taken[name.casefold()]) > 0:
            taken[name.casefold()] += 1
            name = f"{name}~{count + 1}"
        taken[name.casefold()] += 1
        yield replace(work, name=name)


class Holds(Enum):
    """What a folder or an archive seems to hold."""

    ONE = auto()  # one student's work: a graded file at its top, or no graded file twice
    UNCLEAR = auto()
    SEVERAL = auto()  # entries that could each be a submission
    COPIES = auto()  # of one graded file, each in its own folder or archive
    DOWNLOAD = auto()  # from one of the sources


def _find_sections(nodes: Sequence[TreeNode], download: Download) -> list[TreeNode]:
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
            inside = open_archive(node, cleanup, nesting, CLASS_BOUNDS if alone or large else None)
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
