"""Input that is unclear, too large or empty is read if it can be, and else the cause is named."""

from contextlib import closing

import pytest

from autograder import StaffError
from autograder.course.loading import load_config
from support.checks.parts.table.reading import COLUMNS, read_table
from support.checks.uploads.choosing import Handout
from support.checks.uploads.finding import find_files
from support.checks.uploads.listing import Upload
from toolkit import config_text, write


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("H,20,60,070,3,853,215", (20, 60070, 3853, 215)),
        ("# H 20,41,500,2,900,110", (20, 41500, 2900, 110)),
        ("H,745603812,20,41,500,2900,110,,", (20, 41500, 2900, 110)),
        ("F,13,2,100,140,35", (13, 2100, 140, 35)),
        ("C,8,150,120,12", (8, 150, 120, 12)),
        ("H,20,,2,900,110", (20, None, 2900, 110)),
        ("G,15,6,500,300,", (15, 6500, 300, None)),
        ("board,a*(dist),a*(tiles),bfs,steps\nH,110,2,900,41,500,20", (20, 41500, 2900, 110)),
    ],
)
def test_commas_between_cells_and_thousands(text, numbers):
    cells = {column: number for (_, column), number in read_table(text).cells.items()}
    assert tuple(map(cells.get, COLUMNS)) == numbers


@pytest.mark.parametrize(
    "text", ["G,15,6,500,300", "H,20,60,070,215", "C,8,150,18,12,ok", "H,20,150,500,40,100,200"]
)
def test_commas_that_leave_a_doubt(text):
    table = read_table(text)
    assert not table.cells and "line 1 is not clearly four numbers" in table.doubts[text[0], "BFS"]


def test_a_large_document_is_told_of_its_own_limit_alone(tmp_path):
    with closing(Upload(write(tmp_path, {"written.pdf": bytes(26 * 2**20)}))) as upload:
        layout = find_files(upload, Handout({"written.md": [".pdf"]}))
    assert "25 MB at most" in layout.absent["written.md"] and "2 MB" not in str(layout.notes)


@pytest.mark.parametrize(("part", "key"), [("bfs", "cases"), ("tests", "mutants")])
def test_an_empty_file_of_cases_or_mutants_is_refused(part, key, tmp_path):
    config = config_text((f"[parts.{part}]", f'[parts.{part}]\n{key} = "ours.toml"'))
    write(tmp_path, {"assignment.toml": config, "ours.toml": "# later\n"})
    with pytest.raises(StaffError, match=f"ours.toml: it holds no {key[:-1]}"):
        load_config(tmp_path / "assignment.toml")
