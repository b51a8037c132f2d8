"""Finds the submissions in a download or a folder of clones. No file goes unaccounted for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from autograder import StaffError
from autograder.batch import wrappers
from autograder.batch.assembling import StudentWork, from_entry, from_pieces
from autograder.batch.downloads import Piece
from autograder.batch.folders import CLASS_BOUNDS, TreeNode, open_archive, open_folder
from autograder.batch.metadata import METADATA, SUBMISSION, read_metadata
from autograder.batch.other_systems import HOW_TO_LAY_OUT, other_system
from autograder.batch.people import Record
from autograder.course import Course
from support.checks.uploads.archives import is_archive
from support.checks.uploads.items import Refused, is_clutter
from support.checks.uploads.listing import MAX_ZIP_NESTING, Upload

MAX_NAME_BYTES = 200


@dataclass
class Class:
    sources: list[StudentWork] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@contextmanager
def open_class(
    path: Path,
    out: Path,
    config: Course,
    ours: Sequence[Path] = (),
    canvas_ids: Collection[str] = (),
) -> Iterator[Class]:
    """Its files can be read until the block ends. `out` and `ours` are nobody's submission."""
    if not path.exists():
        raise StaffError(f"{path} does not exist")
    with ExitStack() as cleanup:
        finder = SubmissionFinder(config, cleanup, canvas_ids)
        finder.collect(finder.top(path, [out, *ours]))
        found = finder.found
        if all(source.files is None for source in found.sources):
            loose = "".join(f"\n  unplaced: {name}" for name in found.unplaced[:10])
            raise StaffError(f"{path} holds no submissions: no folder, archive or code{loose}")
        found.sources = sorted(_named_apart(found.sources), key=lambda source: source.name)
        yield found


class SubmissionFinder:
    def __init__(self, config: Course, cleanup: ExitStack, canvas_ids: Collection[str]) -> None:
        self.config, self.cleanup, self.found = config, cleanup, Class()
        self.canvas_ids = canvas_ids
        parts = [config.public_part(name) for name in (*config.given, *config.enabled)]
        self.graded = {part.file for part in parts if part.file}
        self.signs_of_work = {*self.graded, "lab.py", "test_.py"}

    def top(self, path: Path, ours: Sequence[Path]) -> TreeNode:
        try:
            top = open_folder(path, PurePosixPath(), self.cleanup, CLASS_BOUNDS)
        except Refused as refusal:
            raise StaffError(f"{path} is neither a folder nor a readable zip: {refusal}") from None
        if path.is_dir():
            top = self._without(top, path.resolve(), ours)
            self._follow_links(top, path)
        self.found.unplaced += [note for note in top.files.notes if "leads outside" in note]
        entries = list(filter(wrappers.could_be_submission, top.children))
        is_download = any(
            node.name == METADATA or SUBMISSION.fullmatch(node.name) for node in top.children
        ) or wrappers.pieces_in(top.children)
        if is_download:
            return top
        if not path.is_dir() and len(top.children) == 1 and top.children[0].is_folder:
            inner = top.children[0]  # a zip of a folder, unless it is a class of one
            return top if wrappers.has_own_work(inner, self.signs_of_work) else inner
        loose = {node.name.lower() for node in entries if not node.is_folder}
        others = [n for n in entries if n.is_folder and wrappers.has_own_work(n, self.graded)]
        if loose & self.signs_of_work and ("lab.py" in loose or len(others) < 2):
            raise StaffError(f"{path} looks like one submission: use searchlab grade")
        return top

    def collect(self, folder: TreeNode, nesting: int = 0) -> None:
        if system := other_system([node.name for node in folder.children]):
            raise StaffError(
                f"this is a download from {system}, which searchlab does not read. "
                f"Nothing was graded.\n{HOW_TO_LAY_OUT}"
            )
        pieces = wrappers.pieces_in(folder.children, self.canvas_ids)
        students: dict[tuple[str, ...], list[tuple[Piece, TreeNode]]] = defaultdict(list)
        records: dict[str, Record] | None = None
        entries = []
        for node in folder.children:
            if piece := pieces.get(node.name):
                students[piece.owner].append((piece, node))
            elif node.name == METADATA and not node.is_folder and node.files.items:
                records, warnings = read_metadata(node.files.items[0], self.config.late.enabled)
                self.found.warnings += warnings
            elif wrappers.could_be_submission(node) and node.name not in self.signs_of_work:
                entries.append(node)
            else:
                self.found.unplaced.append(str(node.path))
        self.found.sources += [from_pieces(each, self.graded) for each in students.values()]

        doubtful = [
            n for n in entries if not (SUBMISSION.fullmatch(n.name) or n.name in (records or ()))
        ]
        nested = wrappers.find_wrappers(doubtful, self.signs_of_work)
        entered = {node for node in nested if self._enter(node, nesting)}
        sources = [from_entry(node, self.graded) for node in entries if node not in entered]
        self.found.sources += sources if records is None else self._listed(sources, records, folder)

    def _enter(self, wrapper: TreeNode, nesting: int) -> bool:
        if wrapper.is_folder:
            self.collect(wrapper, nesting)
            return True
        try:
            inside = open_archive(wrapper, self.cleanup, CLASS_BOUNDS)
        except Refused:
            return False  # it gets a row that says why
        if nesting < MAX_ZIP_NESTING:
            self.collect(inside, nesting + 1)
        return nesting < MAX_ZIP_NESTING

    def _listed(
        self, sources: list[StudentWork], records: dict[str, Record], folder: TreeNode
    ) -> list[StudentWork]:
        """Give each submission of an export its record, and each record a submission."""
        listed, unused = [], dict(records)
        for source in sources:
            key = source.name.partition(".")[0] if is_archive(source.name) else source.name
            unused.pop(key, None)
            listed.append(replace(source, record=records.get(key, Record())))
        for problem, names in (
            (
                "has no readable entry for these, so their names are missing",
                [source.name for source in listed if not source.record.people],
            ),
            ("lists these, but their files are not there", list(unused)),
        ):
            if names:
                self.found.warnings.append(f"{METADATA} {problem}: {', '.join(sorted(names))}")
        return listed + [
            StudentWork(name, folder.path / name, None, r) for name, r in unused.items()
        ]

    @staticmethod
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

    def _follow_links(self, top: TreeNode, folder: Path) -> None:
        """Links at the top are the staff's, to clones that lie elsewhere. Others are not read."""
        for index, node in enumerate(top.children):
            link = folder / node.name
            if link.is_symlink() and link.is_dir() and not is_clutter(node.name):
                top.children[index] = open_folder(link, node.path, self.cleanup, CLASS_BOUNDS)


def _named_apart(sources: Sequence[StudentWork]) -> Iterator[StudentWork]:
    """Give each a name that no other has, even on a disk that ignores case."""
    uses = Counter(source.name.casefold() for source in sources)
    taken: Counter[str] = Counter()
    for source in sources:
        name = source.name
        if uses[name.casefold()] > 1:
            name = "_".join([*source.path.parent.parts[-1:], name])
        name = name.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
        while (count := taken[name.casefold()]) > 0:
            taken[name.casefold()] += 1
            name = f"{name}~{count + 1}"
        taken[name.casefold()] += 1
        yield replace(source, name=name)
