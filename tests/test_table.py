"""The part `table`."""

import re
from argparse import Namespace
from contextlib import closing

import pytest

from autograder.parts.puzzle import manhattan, misplaced
from autograder.parts.table import true_range
from autograder.parts.tests.implementations import CORRECT
from solution.eight_puzzle import EightPuzzle, manhattan_distance, tiles_out_of_place
from support import StateProblem
from support.boards import BOARDS, GOAL, as_board
from support.checks.parts.table import PART, PUBLIC, print_table
from support.checks.parts.table.reading import COLUMNS, read_table
from table_oracle import astar_range, steps_and_bfs_range
from toolkit import by_check, context_for, failed, grade_part, solution


@pytest.mark.parametrize("board", BOARDS)
def test_the_stored_ranges_are_the_oracles(board):
    start, goal = as_board(BOARDS[board]), as_board(GOAL)
    steps, bfs = steps_and_bfs_range(start, goal)
    astar = [astar_range(start, goal, h) for h in (misplaced, manhattan)]
    assert [true_range(board, column) for column in COLUMNS] == [(steps, steps), bfs, *astar]
    for column, spans in PUBLIC.items():
        assert board not in spans or spans[board] == true_range(board, column)


@pytest.mark.parametrize(
    "text",
    [
        "# H  20  50312  3000  100",
        "#h\t20\t50,312\t3,000\t100\r\n",
        '"""\n| H | 20 | 50,312 | 3000 | 100 |\n"""',
        "| **H** | 20 | 50 312 | 3 000 | 100 |",
        "# Board H: 20, 50312, 3000, 100",
        "# H, 20, 50,312, 3,000, 100",
        "H,20,50312,3000,100",
        '"H","20","50,312","3000","100"',
        'H,20,"50,312","3,000",100',
        "H;20;50312;3000;100",
        '"""H 20 50_312 3000 100"""',
        "# H)\u00a020\u00a050312\u00a03000\u00a0100",
        "# H 745603812 20 steps 50312 (1.2 s) 3000 100",
        "# problem bfs steps a*(manhattan) a*(tiles)\n# H 50312 20 100 3000",
        "# H: bfs=50,312, steps=20, A*(tiles)=3000, A*(dist)=100",
        "# H ? ? ? ?\n# H 20 50312 3000 100\nh = [7, 4, 5, 6]\n# a 3 by 3 board",
    ],
)
def test_the_table_is_read_as_people_type_it(text):
    expected = {("H", c): n for c, n in zip(COLUMNS, (20, 50312, 3000, 100), strict=True)}
    assert read_table(text).cells == expected


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("H 20 50 312 3000 100", "line 1 has 5 numbers"),
        ("H 20 50.312 3000 100", "'50.312' on line 1"),
        ("H 20 50312 3000 100\nH 20 9 3000 100", "lines 1 and 2 disagree"),
    ],
)
def test_an_ambiguous_cell_is_not_guessed(text, doubt):
    table = read_table(text)
    assert ("H", "BFS") not in table.cells
    assert doubt in table.doubts["H", "BFS"]


def test_an_empty_field_costs_only_its_own_cell():
    assert read_table("H,20,,3000,100").cells == read_table("H 20 ? 3000 100").cells != {}


def test_a_second_table_under_another_heading_is_not_ours():
    ours = solution("eight_puzzle.py")
    timings = "# Problem DFS BFS UCS Greedy\n" + "".join(f"# {b} 0 1 0 0\n" for b in BOARDS)
    assert len(read_table(ours).cells) == 32
    assert read_table(ours + timings) == read_table(ours)


ROW = "# H        20     60070  3853       215"
RANDOM_TIES = ("next(ticket), new_g", "__import__('random').random(), new_g")


@pytest.mark.slow_except("32487")
@pytest.mark.parametrize(
    ("row", "search_edits", "credits"),
    [
        (ROW, [], [8, 8, 8, 8]),
        ("# H 20 32488 3854 214", [], [8, 8, 8, 8]),
        ("# H 21 32487 3000 213", [], [7, 7, 7, 7]),
        ("# H 20 69638 n/a 215", [], [8, 8, 7, 8]),
        ("# H 20 69700 3853 215", [], [8, 7, 8, 8]),
        ("# H 20 60070 2400 90", [RANDOM_TIES], [8, 8, 8, 8]),
        ("# H 20 60070 2300 300", [RANDOM_TIES], [8, 8, 7, 7]),
        (ROW, [("def astar", "def a_star")], [8, 8, 0, 0]),
        (
            ROW,
            [("return best_first(", "return [problem.start, problem.goal], {}, (")],
            [8, 8, 0, 0],
        ),
    ],
)
def test_each_cell_earns_its_share(row, search_edits, credits, tmp_path):
    files = {
        "eight_puzzle.py": solution("eight_puzzle.py", (ROW, row)),
        "search.py": solution("search.py", *search_edits),
    }
    assert cells_earned(grade_part(tmp_path, "table", files)) == credits


def cells_earned(report):
    return [entry.verdict.credit * 8 for entry in report.entries]


PUZZLE = solution("eight_puzzle.py")
BARE = re.sub(r"(?m)^# (STENCIL: # )?[A-H] .*\n", "", PUZZLE)
CELLS = read_table(PUZZLE).cells
REPORT = '"states_expanded": expanded'


def with_table(cells):
    rows = (" ".join(["#", b, *(str(cells[b, column]) for column in COLUMNS)]) for b in BOARDS)
    return "\n".join([*rows, BARE])


def changed(change, *columns):
    return with_table({key: change(n) if key[1] in columns else n for key, n in CELLS.items()})


def grade_table(folder, puzzle, *search_edits):
    files = {"eight_puzzle.py": puzzle, "search.py": solution("search.py", *search_edits)}
    return grade_part(folder, "table", files)


@pytest.mark.slow
@pytest.mark.parametrize("claim", ["1", "expanded * 3", "expanded // 2"])
def test_a_count_that_astar_only_claims_earns_nothing(claim, tmp_path):
    puzzle = changed(lambda n: eval(claim, {"expanded": n}), *COLUMNS[2:])
    report = grade_table(tmp_path, puzzle, (REPORT, f'"states_expanded": {claim}'))
    assert cells_earned(report) == [8, 8, 0, 0]
    assert by_check(report)["astar-tiles"].diagnoses == ["table-miscounted"]


def test_the_printed_table_holds_the_calls_and_not_the_claim(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("support.checks.parts.table.solving.BOARDS", {"C": BOARDS["C"]})
    search = solution("search.py", (REPORT, '"states_expanded": 1'))
    with closing(context_for(tmp_path, {"eight_puzzle.py": BARE, "search.py": search})) as context:
        assert print_table(context, Namespace()) == 0
    printed = capsys.readouterr().out.split("Paste")[1]
    assert read_table(printed).cells == {key: n for key, n in CELLS.items() if key[0] == "C"}


PUSHES_AGAIN = ("new_g < best[child]", "new_g <= best[child] and (child, state) not in pushed")
REMEMBERS = [
    ("    best = {start: 0.0}", "    best, pushed, closed = {start: 0.0}, set(), set()"),
    ("best[child], parents[child] =", "pushed.add((child, state)); best[child], parents[child] ="),
]
ASKS_TWICE = (
    "in problem.get_successors(state).items():",
    "in (problem.get_successors(state) and problem.get_successors(state)).items():",
)
CONVENTIONS = {
    "asks twice": [ASKS_TWICE],
    "asks twice, and counts both": [ASKS_TWICE, (REPORT, f"{REPORT} * 2")],
    "expands again, and counts each state once": [
        *(PUSHES_AGAIN, *REMEMBERS),
        (
            "expanded += 1\n        for child, cost",
            "closed.add(state); expanded = len(closed)\n        for child, cost",
        ),
    ],
    "counts the stale entries that it skips": [
        ("continue  # a stale", "expanded += 1; continue  # a stale"),
    ],
}

SEARCHES = {name: solution("search.py", *edits) for name, edits in CONVENTIONS.items()} | {
    each.name: each.source("astar") for each in CORRECT if "astar" in each.parts
}


@pytest.mark.slow_except("asks twice")
@pytest.mark.parametrize("name", SEARCHES)
def test_a_table_of_a_correct_searchs_own_figures_gets_full_marks(name, tmp_path):
    """The first release's `lab.py table` printed states_expanded."""
    code = {}
    exec(SEARCHES[name], code)
    cells = dict(CELLS)
    for column, h in zip(COLUMNS[2:], (tiles_out_of_place, manhattan_distance), strict=True):
        for board, tiles in BOARDS.items():
            problem = StateProblem(EightPuzzle(tiles), EightPuzzle(GOAL), h)
            cells[board, column] = code["astar"](problem)[1]["states_expanded"]
    files = {"eight_puzzle.py": with_table(cells), "search.py": SEARCHES[name]}
    assert not failed(grade_part(tmp_path, "table", files))


@pytest.mark.slow_except("steps-count-boards", "table-incomplete")
@pytest.mark.parametrize(
    ("puzzle", "diagnosis"),
    [
        (changed(lambda n: n + 1, "Steps"), "steps-count-boards"),
        (changed(lambda n: 777, "Steps"), "steps-not-fewest"),
        (changed(lambda n: 777_777, "BFS"), "table-impossible-count"),
        (changed(lambda n: 777_777, *COLUMNS[2:]), "table-out-of-date"),
        (changed(lambda n: "?", "BFS"), "table-incomplete"),
        (changed(lambda n: "disagree777", "BFS"), "table-unreadable"),
        (changed(lambda n: 777, *COLUMNS).replace(BARE, PUZZLE), "tables-disagree"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_mistake_is_named_without_the_right_number(puzzle, diagnosis, tmp_path):
    report = grade_table(tmp_path, puzzle)
    assert by_check(report)[failed(report)[0].check].diagnoses == [diagnosis]
    assert diagnosis in PART.mistakes
    words = " ".join(f"{f.example} {f.hint} {f.question}" for f, *_ in report.faults)
    said = re.sub(r"lines? \d+( and \d+)?|,|'.*?'", "", words)
    assert set(map(int, re.findall(r"\d+", said))) <= set(read_table(puzzle).cells.values())


def test_a_board_that_astar_fails_on_costs_only_its_own_cell(tmp_path):
    gives_up = ("new_g = g + cost", "new_g = g + cost; assert expanded < 1000")
    report = grade_table(tmp_path, PUZZLE, gives_up)
    assert cells_earned(report) == [8, 8, 7, 8]
    assert report.diagnoses == ["board-unsolved"]


@pytest.mark.slow_except("utf-16")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_table_is_found_however_the_file_was_saved(encoding, tmp_path):
    saved = f"# caf\u00e9\n{PUZZLE}".replace("\n", "\r\n").encode(encoding)
    assert not failed(grade_table(tmp_path, saved))
