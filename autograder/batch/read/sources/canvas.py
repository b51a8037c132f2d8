"""Canvas: its download of submissions, and its gradebook."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from statistics import median_low

from autograder.batch.read.roster import SID, TITLE_AND_ID, Column, Roster, RosterLine
from autograder.batch.read.sheet import heading_key, parse_number
from autograder.batch.read.sources.interface import NamedPieces, Piece
from autograder.batch.rows import Key, Person, keys

# A student's name keeps only word characters, which for Canvas include combining marks.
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


class CanvasGradebook(Roster):
    is_plain = False

    def fits(self) -> bool:
        headings = set(map(heading_key, self.sheet.headings))
        has_signs = any(re.search(r"\(\d+\)$|^SIS ", text, re.I) for text in self.sheet.headings)
        return has_signs and "id" in headings and bool(headings & {"student", "lastname"})

    def identified(self, line: RosterLine) -> RosterLine:
        """The row "Points Possible" has no id, and so is taken for no student."""
        person, id = line.person, self.sheet.under(line.row, "id")
        ids = person.keys | keys(canvas=id, sid=self.sheet.under(line.row, "sisuserid"))
        sid = id if self.is_own_download else person.sid or id
        return replace(line, person=replace(person, sid=sid, keys=ids))

    def usual_columns(self, title: str) -> list[int]:
        return [index for index in self.columns_called(title) if index in self.assignments()]

    def assignments(self) -> list[int]:
        return [i for i, text in enumerate(self.sheet.headings) if TITLE_AND_ID.fullmatch(text)]

    def columns_to_drop(self, column: Column) -> set[int]:
        """Importing the other assignments' columns would put their old marks back."""
        section = self.sheet.column("section")
        first = min(self.assignments(), default=column.index) if section is None else section + 1
        return set(range(first, len(self.sheet.headings))) - {column.index}

    def out_of(self, column: Column) -> float | None:
        above = (row for row in self.sheet.body if row < self.lines[0].row)
        numbers = (parse_number(self.sheet.cell(row, column.index)) for row in above)
        return next(filter(None, numbers), None)


class Canvas(NamedPieces):
    roster = CanvasGradebook
    id_kinds = ("canvas",)
    id_headings = (("canvasid", "id"), SID)

    @staticmethod
    def read_names(
        files: Collection[str], folders: Collection[str], roster_ids: Collection[Key]
    ) -> dict[str, Piece]:
        readings = {name: found for name in files if (found := list(_readings(name)))}
        clear = [found[0] for found in readings.values() if len(found) == 1 and found[0].attachment]
        usual = median_low(map(_digits, clear)) if clear else None
        pieces = {name: _likeliest(found, roster_ids, usual) for name, found in readings.items()}
        # No two files have the same ids, so hw_2026_3_a.zip and hw_2026_3_b.zip are not Canvas's.
        uses = Counter((p.person.sid, p.attachment) for p in pieces.values() if p.attachment)
        return {name: p for name, p in pieces.items() if uses[p.person.sid, p.attachment] <= 1}

    @staticmethod
    def is_test_student(person: Person) -> bool:
        """Canvas adds one to a course when its staff look at it as a student would."""
        name = re.sub(r"\W", "", person.name.casefold())
        return bool(person.key("canvas")) and name in ("studenttest", "teststudent")


def _readings(name: str) -> Iterator[Piece]:
    """Yield each way to split a name. A group may end in a number, or a file begin with one."""
    for underscore in re.finditer("_", name):
        start = CANVAS_NAME.fullmatch(name, 0, underscore.start())
        if start and (rest := CANVAS_REST.fullmatch(name, underscore.start())):
            person = Person(start["name"], rest["id"], keys=keys(canvas=rest["id"]))
            late, attachment = bool(start["early"] or start["late"]), int(rest["attachment"] or 0)
            feedback = f"{name[: rest.start('file')]}feedback.html" if rest["file"] else ""
            path = PurePosixPath(rest["file"] or "")
            original = UPLOADED_AGAIN.sub("", path.stem) + path.suffix
            yield Piece(person, rest["file"], feedback, late, attachment, original)


def _likeliest(
    readings: Sequence[Piece], roster_ids: Collection[Key], usual: tuple[int, int] | None
) -> Piece:
    """Prefer an id from the roster, then ids as long as the `usual` ones, then the longest."""

    def fit(piece: Piece) -> tuple[bool, bool, float, int]:
        digits = _digits(piece)
        distance = math.dist(digits, usual or digits) if piece.attachment else 0
        return piece.late, ("canvas", piece.person.sid) in roster_ids, -distance, min(digits)

    return max(readings, key=fit)


def _digits(piece: Piece) -> tuple[int, int]:
    return len(piece.person.sid), len(str(piece.attachment or piece.person.sid))
