"""Reading a roster, matching it and filling it in. Nothing is graded here."""

import csv
import io

import pytest

from autograder import StaffError
from autograder.batch.marks import Student
from autograder.batch.match.by_roster import match_rows, unmatch_doubles
from autograder.batch.read.sheet import read_time
from autograder.batch.read.sources import read_names, read_roster
from autograder.batch.rows import Person, Record, Row, keys
from autograder.batch.write.spreadsheets import MarksFile
from toolkit import CONFIG

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "State-space search (7)"],
    ["    Points Possible", "", "", "", "", "100"],
    ["Un, Élève", "101", "102", "a@example.edu", "A", ""],
    ["Two, Student", "102", "101", "b@example.edu", "A", ""],
]
MOODLE = [
    ["Identifier", "Full name", "Email address", "Group", "Grade", "Maximum Grade"],
    ["Participant 101", "Élève Un", "a@example.edu", "Team A", "", "100"],
    ["Participant 102", "Student Two", "b@example.edu", "Team A", "", "100"],
]
GERMAN = [
    ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"],
    ["Teilnehmer/in101", "Élève Un", "a@example.edu", "Abgegeben", "", "100"],
    ["Teilnehmer/in102", "Student Two", "b@example.edu", "Abgegeben", "", "100"],
]
PLAIN = [
    ["Name", "Student ID", "GitHub", "Mark"],
    ["Un, Élève", "007", "ann-x", ""],
    ["Two", "8", "x", ""],
]


def source(name, **ids):
    piece = read_names([name], []).get(name)
    people = [piece.person] if piece else [Person(keys=keys(**ids))] * bool(ids)
    return name, Record(tuple(people))


def as_csv(rows, separator=",", encoding="utf-8", **options):
    csv.writer(stream := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return stream.getvalue().encode(encoding)


def filled(tmp_path, data, *sources, column=None):
    """Give the first submission 1.5, the second 2.5 and so on. Return marks.csv and the rows."""
    (path := tmp_path / "roster.csv").write_bytes(data)
    rows = [Row(name, record, folder=name) for name, record in sources]
    roster = read_roster(path, [person for row in rows for person in row.people])
    match_rows([], rows, roster)
    unmatch_doubles(rows)
    file = MarksFile(roster, roster.marks_column(CONFIG.title, column))
    for index, row in enumerate(rows):
        for person in row.people:
            file.add(Student(row, person, final=index + 1.5), [])
    return file.content(), rows


def marks(data, column=-1):
    return [row[column] for row in csv.reader(io.StringIO(data.decode()))][-2:]


SAVED_AGAIN = {
    "as it came": as_csv,
    "semicolons": lambda rows: as_csv(rows, ";"),
    "tabs in UTF-16": lambda rows: as_csv(rows, "\t", "utf-16"),
    "Windows": lambda rows: as_csv(rows, ";", "cp1252"),
    "byte order mark": lambda rows: as_csv(rows, encoding="utf-8-sig", lineterminator="\n"),
    "empty rows": lambda rows: as_csv([[], rows[0], [""] * 4, *rows[1:], [], [""] * 6]),
    "a title": lambda rows: as_csv([["Marks, by id; spring"], ["ID"], [], *rows], ";"),
    "a column in front": lambda rows: as_csv([["", *row] for row in rows]),
    "padding": lambda rows: as_csv([[cell and f" {cell} " for cell in row] for row in rows]),
}


@pytest.mark.parametrize("saved", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
@pytest.mark.parametrize(
    ("rows", "name", "column"),
    [
        (CANVAS, "x_101_5_search.py", 5),
        (MOODLE, "Élève Un_101_assignsubmission_file_search.py", 4),
        (GERMAN, "Élève Un_101_assignsubmission_file_search.py", 4),
        (PLAIN, "hw1-ann-x", 3),
    ],
)
def test_a_roster_saved_again_gets_the_same_mark_and_nothing_else(
    rows, name, column, saved, tmp_path
):
    expected = [list(row) for row in rows]
    expected[-2][column] = "1.5"
    data, _ = filled(tmp_path, saved(rows), source(name))
    assert data == saved(expected).replace(b" 1.5 ", b"1.5")


@pytest.mark.parametrize(
    ("rows", "sources", "expected"),
    [
        (CANVAS, [source("s", sid="101")], ["", "1.5"]),  # not Canvas's own id
        (CANVAS, [source("s", email="A@example.edu")], ["1.5", ""]),
        (PLAIN, [source("s", sid="7")], ["1.5", ""]),
        (PLAIN, [source("hw-ann-x"), source("hw-x.tar.gz")], ["1.5", "2.5"]),
        (PLAIN, [source("hw-ann-x"), source("hw-bo-x")], ["1.5", ""]),
        (PLAIN, [source("X"), source("007.zip")], ["2.5", "1.5"]),
        (
            [["id"], ["1,234"], ["56.0"]],
            [source("s", sid="1234"), source("t", sid="56")],
            ["1.5", "2.5"],
        ),
        ([["id"], ["07"], ["7"]], [source("s", sid="7")], ["", "1.5"]),
        ([["name", "account"], ["A", "team"], ["B", "team"]], [source("hw-team")], ["1.5", "1.5"]),
    ],
)
def test_a_submission_is_matched_by_id(rows, sources, expected, tmp_path):
    assert marks(filled(tmp_path, as_csv(rows), *sources)[0]) == expected


def test_a_moodle_group_that_is_downloaded_once_marks_all_its_members(tmp_path):
    data, _ = filled(tmp_path, as_csv(MOODLE), source("Team A_5_assignsubmission_file_search.py"))
    assert marks(data, 4) == ["1.5", "1.5"]


@pytest.mark.parametrize(
    ("rows", "sources", "why"),
    [
        (CANVAS, [source("twostudent_103_5_search.py")], "matches no id"),
        (CANVAS, [source("s", sid="101", email="a@example.edu")], "has the ids of"),
        (GERMAN, [source("Team B_101_assignsubmission_file_search.py")], "matches no id"),
        (PLAIN, [source("Two")], "matches no id"),
        (PLAIN, [source("x"), source("x.zip")], "another submission"),
    ],
)
def test_a_doubtful_match_gets_no_mark_and_a_look(rows, sources, why, tmp_path):
    data, listed = filled(tmp_path, as_csv(rows), *sources)
    assert (
        "1.5" not in data.decode() and "2.5" not in data.decode() and why in listed[0].flags[0].why
    )


def test_a_mark_has_the_rosters_decimal_comma(tmp_path):
    data, _ = filled(tmp_path, b"id;quiz\n7;9,50\n8\n", source("7"))
    assert data == b"id;quiz;score\n7;9,50;1,5\n8;;\n"


@pytest.mark.parametrize("column", ["Quiz (8)", "quiz", "8"])
def test_a_column_is_named_by_heading_title_or_id(column, tmp_path):
    rows = [[*CANVAS[0], "Quiz (8)"], *CANVAS[1:]]
    data, _ = filled(tmp_path, as_csv(rows), source("x_102_5_search.py"), column=column)
    assert data.endswith(b"A,1.5\r\n")


@pytest.mark.parametrize(
    ("data", "column", "cause"),
    [
        (b"name\nOnly Names\n", None, "no row of headings with an id"),
        (b"", None, "no row of headings"),
        (b"id,name\n", None, "lists nobody"),
        (b"PK\x03\x04", None, "save it as CSV"),
        (b"id,mark,grade\n1,,\n", None, 'more than one column. Name one with --column: "mark"'),
        (as_csv(CANVAS).replace(b"State-space search", b"Quiz"), None, r'--column: "Quiz \(7\)"'),
        (as_csv(CANVAS), "Essay", 'no column "Essay"'),
        (b'id,name\n1,"unclosed\n2,Two\n', None, "cannot be read as CSV"),
    ],
)
def test_an_unfit_roster_is_refused_with_the_cause(data, column, cause, tmp_path):
    with pytest.raises(StaffError, match=cause):
        filled(tmp_path, data, source("a"), column=column)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-16T23:59",
        "Monday, 16 March 2026, 11:59 PM",
        "3/16/2026 23:59",
        "16.03.2026 23:59:00",
    ],
)
def test_a_time_is_read_as_people_write_it(text):
    assert read_time(text).isoformat() == "2026-03-16T23:59:00"


@pytest.mark.parametrize("text", ["3/6/2026 23:59", "Friday", "2026-03-06 23:59 EST"])
def test_a_time_with_no_single_reading_is_refused(text):
    with pytest.raises(ValueError, match="write it like"):
        read_time(text)
