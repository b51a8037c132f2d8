"""How Canvas and Moodle name the files of a download, and the feedback that they take back."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from statistics import median_low
from unicodedata import normalize

from autograder.batch.people import Person, keys

FEEDBACK = "feedback.html"
# Canvas keeps word characters in a name, among which it counts combining marks.
CANVAS_NAME = re.compile(
    r"(?P<early>LATE_(?=anon$))?(?P<name>[\w\x80-\U0010ffff-]*?)(?P<late>_LATE|_late)?"
)
CANVAS_REST = re.compile(
    r"_(?P<id>\d+|(?:(?<=anon_)|(?<=anon_LATE_))[A-Za-z0-9]{5})_"
    r"(?:(?:\d+_)?(?:text|link)\.html|(?P<attachment>\d+)_(?P<file>.+))"
)
# What Canvas adds when a name is uploaded again: a number, and in the end a UUID.
UPLOADED_AGAIN = re.compile(
    r"(?<=.)(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+)+(?=(\.tar)?$)"
)
MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<id>\d*))?_assignsubmission_(?P<plugin>[a-z]+))"
    r"(?:_(?P<file>.*))?"
)


@dataclass(frozen=True)
class Piece:
    """What the name of one file or folder in a download says."""

    system: str
    id: str  # empty for Moodle's default group
    name: str
    file: str | None  # the student's name for it; "" for their folder, None for a typed answer
    late: bool = False
    attachment: int = 0  # a later upload has a higher one
    feedback: str = ""  # the name under which the system takes a page of feedback for it

    @property
    def owner(self) -> tuple[str, str, str]:
        """On Moodle, a group and a participant may have the same id."""
        return self.system, self.id, self.name if self.system == "moodle" else ""

    @property
    def person(self) -> Person:
        folder = as_in_folder(self.name) if self.system == "moodle" else ""
        return Person(self.name, self.id, keys=keys(**{self.system: self.id}, folder=folder))


def read_names(
    files: Collection[str], folders: Collection[str], canvas_ids: Collection[str] = ()
) -> dict[str, Piece]:
    """Read those names in one folder that are Canvas's or Moodle's."""
    readings = {name: found for name in files if (found := list(_canvas(name)))}
    clear = [found[0] for found in readings.values() if len(found) == 1 and found[0].attachment]
    usual = median_low(map(_digits, clear)) if clear else None
    pieces = {name: _likeliest(found, canvas_ids, usual) for name, found in readings.items()}
    # Two students never share an id, so hw_2026_3_a.zip and hw_2026_3_b.zip are not Canvas's.
    uses = Counter((piece.id, piece.attachment) for piece in pieces.values() if piece.attachment)
    pieces = {name: p for name, p in pieces.items() if uses[p.id, p.attachment] <= 1}
    for name in (*files, *folders):
        if piece := _moodle(name, name in folders):
            pieces[name] = piece
    return pieces


def _canvas(name: str) -> Iterator[Piece]:
    """Yield each reading. A group's name may end in a number, and a file's may begin with one."""
    for underscore in re.finditer("_", name):
        start = CANVAS_NAME.fullmatch(name, 0, underscore.start())
        if start and (rest := CANVAS_REST.fullmatch(name, underscore.start())):
            late, attachment = bool(start["early"] or start["late"]), int(rest["attachment"] or 0)
            feedback = name[: rest.start("file")] + FEEDBACK if rest["file"] else ""
            yield Piece(
                "canvas", rest["id"], start["name"], rest["file"], late, attachment, feedback
            )


def _likeliest(
    readings: Sequence[Piece], canvas_ids: Collection[str], usual: tuple[int, int] | None
) -> Piece:
    """Prefer an id from the roster, then ids as long as the `usual` ones, then the longest."""

    def fit(piece: Piece) -> tuple[bool, bool, float, int]:
        digits = _digits(piece)
        distance = math.dist(digits, usual or digits) if piece.attachment else 0
        return piece.late, piece.id in canvas_ids, -distance, min(digits)

    return max(readings, key=fit)


def _digits(piece: Piece) -> tuple[int, int]:
    return len(piece.id), len(str(piece.attachment or piece.id))


def _moodle(name: str, is_folder: bool) -> Piece | None:
    if not (match := MOODLE.fullmatch(name)):
        return None
    file = match["file"] or ""
    feedback = f"{name}/{FEEDBACK}" if is_folder and not file else f"{match['prefix']}_{FEEDBACK}"
    own_name = file if match["plugin"] == "file" else None
    return Piece("moodle", match["id"] or "", match["name"], own_name, feedback=feedback)


def as_in_folder(name: str) -> str:
    """Spell the name of a person or a group as Moodle's download does, but in lower case."""
    kept = re.sub(r"""[&<>"`|':\\/*?]""", "", normalize("NFC", name).replace("_", " "))
    return " ".join(kept.casefold().split())


def first_name_of(file: str) -> str:
    path = PurePosixPath(file)
    return UPLOADED_AGAIN.sub("", path.stem) + path.suffix
