"""A CSV file that can be written again in the form that it came in, and its numbers and times."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, lru_cache
from itertools import islice, pairwise, product
from pathlib import Path
from unicodedata import normalize

from autograder import StaffError

SEPARATORS = ",;\t|"
MAX_BYTES = 20 * 2**20
MOST_TITLE_ROWS = 30
ENCODING = "utf-8-sig"  # of our own files: the byte order mark makes Excel read the names as UTF-8
Cells = Sequence[str]
DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y", "%d.%m.%Y")
EITHER_WAY_ROUND = ("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y")
CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
TIME_PIECES = re.compile(
    r"(?:[a-z]+day )?(?P<date>.+?)"
    r"(?:[ T](?P<clock>\d\d?:\d\d(?::\d\d)?(?: [ap]m)?)(?:\.\d+)?"
    r" ?(?P<zone>Z|UTC|[+-]\d\d:?\d\d)?)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: list[list[str]]
    header: int  # the index of that row
    separator: str
    line_end: str
    encoding: str

    @cached_property
    def headings(self) -> list[str]:
        return [normalize("NFKC", readable(cell)) for cell in self.rows[self.header]]

    @property
    def body(self) -> list[int]:
        """The rows under the header, less the empty ones and repeats of the header."""
        header, below = self.rows[self.header], range(self.header + 1, len(self.rows))
        return [i for i in below if "".join(self.rows[i]).strip() and self.rows[i] != header]

    def under(self, row: int, *names: str) -> str:
        """Return a row's cell under the first of these headings that the sheet has."""
        return self.cell(row, self.column(*names))

    def column(self, *names: str) -> int | None:
        """Find the first of these headings, which are spelt as by `heading_key`."""
        headings = list(map(heading_key, self.headings))
        return next((headings.index(name) for name in names if name in headings), None)

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return readable(cells[column]) if column is not None and column < len(cells) else ""

    def with_cells(
        self, changes: dict[tuple[int, int], str], left_out: Collection[int] = ()
    ) -> bytes:
        """Return the file with some cells changed, and some columns left out."""
        rows = [list(row) for row in self.rows]
        for (row, column), text in changes.items():
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = text
        rows = [[cell for at, cell in enumerate(row) if at not in left_out] for row in rows]
        stream = io.StringIO()
        csv.writer(stream, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return stream.getvalue().encode(self.encoding, "surrogateescape")


def read_sheet(path: Path, header_rank: Callable[[Cells, Cells], int], wanted: str) -> Sheet:
    """The header is the first row with the highest `header_rank(row, next row)` above 0."""
    if path.stat().st_size > MAX_BYTES:
        raise StaffError(f"{path} is over {MAX_BYTES >> 20} MB, which is the most that we read")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise StaffError(f"{path} is a workbook: save it as CSV")
    encoding = json.detect_encoding(data)
    try:
        # Bytes of another encoding are passed through unchanged. Ids are ASCII.
        text = data.decode(encoding, "surrogateescape")
        headers = [each for s in SEPARATORS for each in _possible_headers(text, s, header_rank)]
        if not headers:
            raise StaffError(f"{path} has no row of headings with {wanted}")
        _, header, separator = min(headers, key=lambda each: (-each[0], each[1]))
        # Strict, because an unclosed quote would swallow the students after it.
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except (UnicodeError, csv.Error) as error:
        raise StaffError(f"{path} cannot be read as CSV ({error}): check its quotes") from None
    line_end = re.search(r"\r\n?|\n", text)
    return Sheet(path, rows, header, separator, line_end[0] if line_end else "\r\n", encoding)


def _possible_headers(
    text: str, separator: str, header_rank: Callable[[Cells, Cells], int]
) -> list[tuple[int, int, str]]:
    """Return the rank and index of each, and the separator."""
    top: list[tuple[int, list[str]]] = []
    with suppress(csv.Error):
        rows = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        filled = ((index, row) for index, row in rows if "".join(row).strip())
        top += islice(filled, MOST_TITLE_ROWS)
    pairs = pairwise([*top, (0, [])])
    ranks = ((header_rank(row, below), index) for (index, row), (_, below) in pairs)
    return [(rank, index, separator) for rank, index in ranks if rank]


def readable(cell: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", cell).strip()


@cache
def heading_key(heading: str) -> str:
    """`Student ID`, `student_id` and `StudentId` are one heading."""
    return re.sub(r"[\W_]", "", heading.casefold())


def parse_number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", cell) else None


def format_number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6):.10g}"


def as_text(value: str) -> str:
    """Keep a spreadsheet from running a value as a formula."""
    value = value.replace("\0", "")
    risky = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if risky else value


def from_text(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell else cell


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV file of our own."""
    csv.writer(stream := io.StringIO()).writerows(rows)
    return stream.getvalue().encode(ENCODING, "backslashreplace")


@lru_cache(maxsize=1000)
def read_time(text: str) -> datetime:
    """A date alone means the end of that day. Raise ValueError unless there is one reading."""
    readings = set()
    if pieces := TIME_PIECES.fullmatch(" ".join(text[:100].replace(",", " ").split())):
        zone = (pieces["zone"] or "").upper().replace("UTC", "Z")
        zone_info = datetime.strptime(zone, "%z").tzinfo if zone else None
        days = _readings(pieces["date"], DATES + EITHER_WAY_ROUND)
        clocks = _readings(pieces["clock"] or "23:59:59", CLOCKS)
        readings = {datetime.combine(d, c.time(), zone_info) for d, c in product(days, clocks)}
    if len(readings) != 1:
        problem = "could be either of two dates" if readings else "is not a time that we can read"
        raise ValueError(f"{text!r} {problem}: write it like 2026-03-06 23:59 -05:00")
    return readings.pop()


def time_or_none(text: object) -> datetime | None:
    with suppress(ValueError):
        return read_time(text) if isinstance(text, str) else None
    return None


def _readings(text: str, formats: tuple[str, ...]) -> list[datetime]:
    readings = []
    for format in formats:
        with suppress(ValueError):
            readings.append(datetime.strptime(text, format))
    return readings
