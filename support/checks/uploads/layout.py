"""The clean folder in which a submission is graded."""

from __future__ import annotations

import errno
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from support.checks.text import printable
from support.checks.uploads import names
from support.checks.uploads.copies import without_copies
from support.checks.uploads.items import Item

MOST_NOTES = 12
# What a system says of a name that it does not allow, or that another file has taken.
BAD_NAME = {errno.EEXIST, errno.EILSEQ, errno.EINVAL, errno.EISDIR, errno.ENOENT, errno.ENOTDIR}
BAD_NAME |= {errno.ENAMETOOLONG}


@dataclass
class Layout:
    contents: dict[str, bytes] = field(default_factory=dict)  # by path within the folder
    files: dict[str, str] = field(default_factory=dict)  # each graded file -> its path there
    sources: dict[str, Item] = field(default_factory=dict)  # each graded file -> what it came as
    absent: dict[str, str] = field(default_factory=dict)  # the other graded files -> why
    unusable: dict[str, str] = field(default_factory=dict)  # of those, the "empty" or "too large"
    edited: list[Item] = field(default_factory=list)  # changed copies of our code, never used
    notes: list[str] = field(default_factory=list)  # for the student

    def supply(self, files: Mapping[str, bytes]) -> None:
        """Add files of the handout, at the top and beside the work, where there is no such file."""
        tests = [path for path in self.contents if names.name_as_test(PurePosixPath(path).name)]
        beside = [".", *self.files.values(), *tests[:10]]
        for folder in {PurePosixPath(path).parent for path in beside}:
            for name, content in files.items():
                self.contents.setdefault(str(folder / name), content)

    def disable_copies(self) -> tuple[str, ...]:
        """Take our checking code out of the student's files, and return those that held some."""
        changed = without_copies(self.contents)
        self.contents |= changed
        if changed:
            shown = names.listed(list(changed))
            self.notes.insert(
                0, f"Copies of our checking code are not run, and earn nothing: {shown}."
            )
        return tuple(changed)

    def note_edits(self, edited: Sequence[Item | str]) -> None:
        if edited:
            shown = names.listed(edited)
            self.notes.append(f"Our own support code is used, not your edited copy: {shown}.")

    def write(self, folder: Path) -> None:
        for path, content in self.contents.items():
            try:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
            except (OSError, ValueError) as error:
                if isinstance(error, OSError) and error.errno not in BAD_NAME:
                    raise  # a full disk is not the student's doing
                self._leave_out(path)

    def shown_notes(self) -> list[str]:
        return [printable(note, 600) for note in list(dict.fromkeys(self.notes))[:MOST_NOTES]]

    def _leave_out(self, path: str) -> None:
        self.notes.append(why := f"{path} was left out: no file can have that path here.")
        for name in [name for name in self.files if self.files[name] == path]:
            del self.files[name]
            self.absent[name] = printable(why, 1000)
