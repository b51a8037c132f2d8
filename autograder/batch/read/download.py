"""What is found in a download, whichever source it came from."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autograder.batch.common.people import Key, Record
from autograder.batch.read.tree import TreeNode
from support.checks.uploads.choosing import Handout
from support.checks.uploads.listing import Item, Upload
from support.checks.uploads.names import name_as_test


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
