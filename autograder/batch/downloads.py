"""How Canvas and Moodle name the files of a download, and the feedback that they take back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.batch.people import Person, keys

FEEDBACK = "feedback.html"
CANVAS = re.compile(
    r"(?P<name>[\w-]*?)(?P<late>_LATE|_late)?_"
    r"(?P<id>\d+|(?:(?<=^anon_)|(?<=^anon_LATE_))[A-Za-z0-9]{5})_"
    r"(?:(?:\d+_)?(?:text|link)\.html|(?P<attachment>\d+)_(?P<file>.+))"
)
MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+))(?:_(?P<file>.*))?"
)


@dataclass(frozen=True)
class Piece:
    """What the name of one file or folder in a download says."""

    system: str
    id: str
    name: str
    file: str | None  # the student's name for it; "" for their folder, None for a typed answer
    late: bool = False
    attachment: int = 0  # a later upload has a higher one
    feedback: str = ""  # the name under which the system takes a page of feedback for it

    @property
    def person(self) -> Person:
        # A group's download bears the name of the group.
        group = self.name if self.system == "moodle" else ""
        return Person(self.name, self.id, keys=keys(**{self.system: self.id}, group=group))


def read_names(files: Collection[str], folders: Collection[str]) -> dict[str, Piece]:
    """Read those names in one folder that are Canvas's or Moodle's."""
    pieces = {name: piece for name in files if (piece := _canvas(name))}
    # Two students never share an id, so hw_2026_3_a.zip and hw_2026_3_b.zip are not Canvas's.
    uses = Counter((piece.id, piece.attachment) for piece in pieces.values() if piece.attachment)
    pieces = {name: p for name, p in pieces.items() if uses[p.id, p.attachment] <= 1}
    for name in (*files, *folders):
        if piece := _moodle(name, name in folders):
            pieces[name] = piece
    return pieces


def _canvas(name: str) -> Piece | None:
    if not (match := CANVAS.fullmatch(name)):
        return None
    feedback = name[: match.start("file")] + FEEDBACK if match["file"] else ""
    late, attachment = bool(match["late"]), int(match["attachment"] or 0)
    return Piece("canvas", match["id"], match["name"], match["file"], late, attachment, feedback)


def _moodle(name: str, is_folder: bool) -> Piece | None:
    if not (match := MOODLE.fullmatch(name)):
        return None
    file = match["file"] or ""
    feedback = f"{name}/{FEEDBACK}" if is_folder and not file else f"{match['prefix']}_{FEEDBACK}"
    typed = match["plugin"] != "file"
    return Piece("moodle", match["id"], match["name"], None if typed else file, feedback=feedback)


def first_name_of(file: str) -> str:
    """Undo the -1 or -2 that Canvas adds when a name is uploaded again."""
    path = PurePosixPath(file)
    return re.sub(r"(?<=.)-\d+(?=(\.tar)?$)", "", path.stem) + path.suffix
