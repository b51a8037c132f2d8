"""What a source has to provide."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import ClassVar

from autograder.batch.read.download import Download, StudentWork, TreeNode, graded_file
from autograder.batch.read.roster import Roster
from autograder.batch.rows import Concern, Key, Person, Record
from support.checks.uploads.listing import Upload


@dataclass
class Source(ABC):
    """Knows how one system lays out a download. An instance reads one folder of it."""

    folder: TreeNode
    download: Download

    roster: ClassVar[type[Roster]] = Roster
    id_kinds: ClassVar[Sequence[str]] = ()  # its own kinds of Key, the student's id first
    id_headings: ClassVar[Sequence[Sequence[str]]] = ()  # where a plain roster may have that id

    def is_download(self) -> bool:
        """Say whether the folder is a download from this system."""
        return False

    def claims(self, node: TreeNode) -> bool:
        """Say whether an entry is surely this system's, and so no section or stray file."""
        return False

    @abstractmethod
    def take(self, nodes: list[TreeNode]) -> list[TreeNode]:
        """Add the submissions among `nodes` to the download, and return the other entries."""

    @staticmethod
    def is_test_student(person: Person) -> bool:
        return False

    @staticmethod
    def doubts_about_group(submitter: Person) -> list[Concern]:
        """Return any reason to doubt that a submission is the work of all whom it matches."""
        return []


@dataclass(frozen=True)
class Piece:
    """What the name of one file or folder in a download says."""

    person: Person
    file: str | None  # the student's name for it; "" for their folder, None for a typed answer
    feedback: str  # the name under which the system takes a page of feedback for it
    late: bool = False
    attachment: int = 0  # a later upload has a higher one
    original: str = ""  # `file` without what the system may have added to a repeated name

    @property
    def submission(self) -> str:
        return f"{self.person.name}_{self.person.sid}" if self.person.sid else self.person.name


class NamedPieces(Source):
    """A source whose download has each student's name and id in the names of their files."""

    @staticmethod
    @abstractmethod
    def read_names(
        files: Collection[str], folders: Collection[str], roster_ids: Collection[Key]
    ) -> dict[str, Piece]:
        """Read those names in one folder that are this system's."""

    @cached_property
    def pieces(self) -> dict[str, Piece]:
        files = {node.name for node in self.folder.children if not node.is_folder}
        folders = {node.name for node in self.folder.children if node.is_folder}
        return self.read_names(files, folders, self.download.roster_ids)

    def is_download(self) -> bool:
        return bool(self.pieces)

    def claims(self, node: TreeNode) -> bool:
        return node.name in self.pieces

    def take(self, nodes: list[TreeNode]) -> list[TreeNode]:
        by_owner = defaultdict(list)
        for node in filter(self.claims, nodes):
            piece = self.pieces[node.name]
            # A group and a person may have the same id.
            by_owner[piece.person.sid, piece.person.key("folder")].append((piece, node))
        self.download.submissions += [
            _assembled(each, self.download.graded) for each in by_owner.values()
        ]
        return [node for node in nodes if not self.claims(node)]


def _assembled(pieces: Sequence[tuple[Piece, TreeNode]], graded: Collection[str]) -> StudentWork:
    """Put one student's files together, under the names that they gave them."""
    newest_first = sorted(pieces, key=lambda pair: (pair[0].file is None, -pair[0].attachment))
    files, remarks, taken, attachments = Upload(), [], set[str](), dict[str, int]()
    for piece, node in newest_first:
        if piece.file is None:
            remarks.append(f"A typed or linked answer was not graded: {node.path}.")
            continue
        names = [piece.file]
        if first := piece.original:
            names = [] if first in taken else [first]
            taken.add(first)
            if not (node.could_be_submission or graded_file(first, graded)):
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
    name, path = piece.submission, node.path.parent / piece.submission
    return StudentWork(name, path, files, record, tuple(remarks), piece.feedback, attachments)
