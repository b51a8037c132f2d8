"""Reads a download: finds each submission in it, and lists the files that are nobody's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder import StaffError
from autograder.batch.read.download import Download, StudentWork
from autograder.batch.read.sections import find_sections
from autograder.batch.read.sources import HOW_TO_LAY_OUT, SOURCES, unsupported_system
from autograder.batch.read.tree import TreeNode, open_archive, open_folder
from support.checks.uploads.listing import MAX_ZIP_NESTING, Refused, Upload, is_clutter

MAX_NAME_BYTES = 200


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
    sections = find_sections(list(filter(download.may_be_work, unclaimed)), download)
    entered = {section for section in sections if _enter(section, download, nesting)}
    left = [node for node in folder.children if node not in entered]
    for source in sources:
        left = source.take(left)


def _enter(section: TreeNode, download: Download, nesting: int) -> bool:
    """Return False for an archive that is not opened. It gets a row that says why."""
    if section.is_archive:
        if nesting >= MAX_ZIP_NESTING:
            return False
        try:
            section, nesting = open_archive(section, download.cleanup), nesting + 1
        except Refused:
            return False
    _collect(section, download, nesting)
    return True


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
