"""Finds the table in a file, however it was typed."""

import re
from dataclasses import dataclass, field
from itertools import combinations, pairwise

COLUMNS: tuple[str, ...] = ("Steps", "BFS", "A*(tiles)", "A*(dist)")
HEADINGS = (r"steps|moves", r"bfs", r"tile|misplaced", r"dist|manh")

_LEAD = r"[\s#|*>\"'\u2502-]*"
ROW = re.compile(
    rf"(?i){_LEAD}(?:(?:board|problem|puzzle)\s*)?\(?([a-h])\b[*]*[).:]?(?=[\s|,;&])(.*)"
)
# Such as "Problem  DFS  UCS  Greedy": words without digits or the punctuation of a sentence.
ANY_HEADING = re.compile(rf"(?i){_LEAD}(?:problem|board)(?:[\s|]+[^\s\d|.,:]+){{4}}[\s|]*$")
LABEL = re.compile(r"(?i)\b(?:[a-z]{2,}|a\*)[\w*]*(?:\(\w+\))?\s*[=:]")
# A number may have separators between its thousands. A word or a dash holds an empty cell's place.
CELL = re.compile(r"\d{1,3}(?:[,_'\u202f\u2009]\d{3})+(?!\d)|[^\s|,;&\u2502]+")
NUMBER = re.compile(r"~?\**(\d[\d,_'\u202f\u2009]{0,12})(?:\.0)?\**")
QUOTED = re.compile(r'"(\d[\d,]*|[A-Ha-h])"')  # as a spreadsheet saves a cell
# Where commas alone part the cells, one like this may also stand between the thousands of a number.
DOUBTFUL_COMMA = re.compile(r"(?<!\d)\d{1,3},\d{3}(?!\d)")
ONE_CELL = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+|(?!0\d\d)[^,]*")
MOST_FIELDS = 12
REACHABLE_BOARDS = 181_440
BLANK = re.compile(r"(?i)[\W_]+|n/?a|tbd|todo|x+|timeout|none")


@dataclass
class TypedTable:
    cells: dict[tuple[str, str], int] = field(default_factory=dict)  # by (board, column)
    doubts: dict[tuple[str, str], str] = field(default_factory=dict)  # why a cell is unreadable
    disputed: set[tuple[str, str]] = field(default_factory=set)  # doubted, as two rows differ


def read_table(text: str) -> TypedTable:
    table, order, lines = TypedTable(), COLUMNS, dict[tuple[str, str], int]()
    for number, line in _own_lines(text):
        line = QUOTED.sub(lambda cell: cell[1].replace(",", ""), line)
        if header := _header(line):  # which may be a row that labels each of its numbers
            order, line = header, LABEL.sub(" ", line)
        if not (row := ROW.fullmatch(line.rstrip("\"' \t\\"))):
            continue
        board, cells = row[1].upper(), _cells(row[2], order)
        if cells is None:
            why = f"line {number} is not clearly four numbers, since a comma may mark thousands"
            table.doubts = {(board, column): why for column in order} | table.doubts
            continue
        words = [cell for cell in cells if not re.search(r"\d", cell) and not BLANK.fullmatch(cell)]
        if len(words) > 1:
            continue  # prose or code
        for index, column in enumerate(order):
            key, cell = (board, column), "".join(cells[index : index + 1])
            if len(cells) != len(order):
                if len(cells) > 2 and all(map(NUMBER.fullmatch, cells)):
                    why = f"line {number} has {len(cells)} numbers, not {len(order)}"
                    table.doubts.setdefault(key, why)
            elif found := NUMBER.fullmatch(cell):
                value = int(re.sub(r"\D", "", found[1]))
                if table.cells.setdefault(key, value) != value:
                    table.doubts[key] = f"lines {lines[key]} and {number} disagree"
                    table.disputed.add(key)
                lines.setdefault(key, number)
            elif any(character.isdigit() for character in cell):
                table.doubts.setdefault(key, f"{cell!a} on line {number} is not a whole number")
    for key in table.disputed:
        del table.cells[key]
    return table


def _own_lines(text: str) -> list[tuple[int, str]]:
    """Number the lines. If our table is whole, leave out those under another heading."""
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if len(line) <= 300]
    own, other = list[tuple[int, str]](), list[tuple[int, str]]()
    under = own
    for number, line in lines:
        under = own if _header(line) else other if ANY_HEADING.match(line) else under
        under.append((number, line))
    filled = {row[1].upper() for _, line in own if (row := ROW.match(line)) and "?" not in line}
    return own if len(filled) == 8 else lines


def _header(line: str) -> tuple[str, ...] | None:
    """Return the columns in the order of this line, if it is the table's heading."""
    found = [re.search(heading, line, re.IGNORECASE) for heading in HEADINGS]
    if not all(found) or len(re.findall(r"[A-Za-z]{2,}", line)) > 10:
        return None
    places = [match.start() for match in found if match]
    return tuple(column for _, column in sorted(zip(places, COLUMNS, strict=True)))


def _cells(text: str, order: tuple[str, ...]) -> list[str] | None:
    """Split a row, or return None if there is no telling which of its commas part the cells."""
    text = re.sub(r"\([^)]*\)|#.*|\bsteps\b", " ", text)  # remarks, such as "(0.3 s)"
    if text.count("|") >= 3:  # ruled columns, where a cell may be empty or hold spaces
        ruled = [re.sub(r"\s", "", cell) or "?" for cell in text.strip().strip("|").split("|")]
        if len(ruled) == len(COLUMNS):
            return ruled
    if not re.search(r"\d\s+\d|\d[,;]\s|;", text.strip()):  # commas alone part the cells
        fields = [cell.strip() for cell in text.split(",")]
        fields = [cell for cell in fields if not re.fullmatch(r"[0-8]{9}", cell)]
        for kept in (list(filter(None, fields)), fields[not fields[0] :] if fields else []):
            if len(readings := _readings(kept, order)) == 1:
                return readings[0]
        if DOUBTFUL_COMMA.search(text) and sum(map(str.isdecimal, fields)) > 2:
            return None
    cells = CELL.findall(text)
    return cells[1:] if cells and re.fullmatch(r"[0-8]{9}", cells[0]) else cells


def _readings(fields: list[str], order: tuple[str, ...]) -> list[list[str]]:
    """List the ways to join what stands between the commas into a whole row that makes sense."""
    if not DOUBTFUL_COMMA.search(",".join(fields)) or len(fields) > MOST_FIELDS:
        return [fields] if len(fields) == len(order) else []
    rows = (
        [",".join(fields[start:end]) for start, end in pairwise((0, *cuts, len(fields)))]
        for cuts in combinations(range(1, len(fields)), len(order) - 1)
    )
    return [row for row in rows if all(map(ONE_CELL.fullmatch, row)) and _makes_sense(row, order)]


def _makes_sense(row: list[str], order: tuple[str, ...]) -> bool:
    """No solution has thousands of steps, and no number in a row is above that of BFS."""
    cells = zip(order, (cell.replace(",", "") for cell in row), strict=True)
    numbers = {column: int(cell) for column, cell in cells if cell.isdecimal()}
    most = min(numbers.get("BFS", REACHABLE_BOARDS), REACHABLE_BOARDS)
    return numbers.get("Steps", 0) < 1000 and all(number <= most for number in numbers.values())
