"""The parts `puzzle` and `table`."""

import re
import sys

import pytest

from autograder.parts import puzzle as staff_puzzle
from autograder.parts.puzzle import oracle
from autograder.parts.table import true_range
from autograder.parts.tests.implementations import CORRECT
from solution import eight_puzzle, search
from solution.informed_search import InformedSearch
from support.boards import BOARDS, GOAL, as_board
from support.checks.parts import puzzle
from support.checks.parts.table.reading import COLUMNS, read_table
from toolkit import failed, grade_part, solution

RANGES = {
    "A": [(2, 2), (2, 7), (2, 3), (2, 3)],
    "B": [(6, 6), (32, 90), (6, 8), (6, 7)],
    "C": [(8, 8), (91, 268), (8, 18), (8, 9)],
    "D": [(10, 10), (338, 913), (20, 39), (10, 23)],
    "E": [(10, 10), (338, 913), (20, 39), (10, 23)],
    "F": [(12, 12), (914, 2389), (47, 98), (12, 18)],
    "G": [(15, 15), (3370, 8456), (220, 375), (15, 53)],
    "H": [(20, 20), (32488, 63307), (2393, 3854), (82, 216)],
}


def test_the_derived_ranges():
    assert {board: [true_range(board, column) for column in COLUMNS] for board in BOARDS} == RANGES


def test_half_of_all_boards_are_reachable_and_they_are_the_solvable_ones():
    goal = as_board(GOAL)
    reachable = set().union(*oracle.layers(goal))
    assert len(reachable) == 181_440
    for board in sorted(reachable)[::500]:
        assert oracle.solvable(board, goal)
        assert not oracle.solvable(oracle.swapped(board, "1", "2"), goal)


@pytest.mark.parametrize("board", BOARDS)
def test_informed_search_prints_a_shortest_solution(board, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "search", search)
    solved = InformedSearch(*map(eight_puzzle.EightPuzzle, (BOARDS[board], GOAL)))
    steps, node = RANGES[board][0][0], solved.execute()
    assert node.depth == node.priority() == steps
    printed = capsys.readouterr().out
    assert len(re.findall("up|down|left|right", printed)) == steps
    assert f"Expanded {solved.expansions} nodes" in printed


def test_the_public_answers_are_up_to_date():
    assert puzzle.public_answers() == staff_puzzle.public_answers()


def grade_puzzle(folder, *edits):
    files = {"eight_puzzle.py": solution("eight_puzzle.py", *edits), "search.py": "broken("}
    return failed(grade_part(folder, "puzzle", files))


@pytest.mark.parametrize(
    "edits",
    [
        *(each.edits for each in CORRECT if "puzzle" in each.parts),
        [("list(tiles)\n\n    def", "tuple(tiles)\n\n    def")],
        [
            ("list(tiles)\n\n    def", "__import__('numpy').array(tiles)\n\n    def"),
            ("self.tiles == other.tiles", "(self.tiles == other.tiles).all()"),
            ("blank_moves(self.tiles)", "blank_moves(list(self.tiles))"),
            ("slide(self.tiles", "slide(list(self.tiles)"),
            ("goal.tiles.index", "list(goal.tiles).index"),
        ],
    ],
)
def test_a_correct_puzzle_gets_full_marks_beside_a_broken_search(edits, tmp_path):
    assert not grade_puzzle(tmp_path, *edits)


APART = "abs(one // 3 - other // 3) + abs(one % 3 - other % 3)"
EDGE = "0 <= row + down < 3 and 0 <= column + right < 3"
HEURISTIC = "return manhattan_distance(self, goal)"


@pytest.mark.parametrize(
    ("edits", "diagnosis", "checks"),
    [
        ([("pairs if tile != 0", "pairs")], "blank-counted", ["tiles_out_of_place"]),
        ([("squares if tile != 0", "squares")], "blank-counted", ["manhattan_distance"]),
        ([("first > second > 0", "first > second")], "blank-counted", ["is_solvable"]),
        ([(APART, "abs(one - other)")], "flat-indices", ["manhattan_distance"]),
        ([(APART, "sum(divmod(abs(one - other), 3))")], "flat-indices", ["manhattan_distance"]),
        ([(HEURISTIC, "return 0")], "heuristic-unfinished", ["heuristic"]),
        ([(HEURISTIC, "pass")], "heuristic-unfinished", ["heuristic"]),
        ([(HEURISTIC, "raise NotImplementedError")], "not-written", ["heuristic"]),
        ([("goal.tiles.index", f"{GOAL}.index")], "goal-ignored", ["manhattan_distance"]),
        ([("inversions(goal.tiles) % 2", "1")], "goal-ignored", ["is_solvable"]),
        ([(EDGE, "0 <= 3 * (row + down) + column + right < 9")], "moves-wrap", ["makes"]),
        ([("0 <= row + down", "row + down")], "moves-wrap", ["makes"]),
        ([(', "right": (0, 1)', "")], "missing-move", ["makes"]),
        ([("moved = list(tiles)", "moved = tiles")], "changes-original", ["makes", "leaves"]),
        ([("list(blank_moves(self.tiles))", "list(DIRECTIONS)")], "names-mismatch", ["names"]),
        (
            [("    def illegal", "    __eq__ = equals\n\n    def illegal")],
            "unhashable-state",
            ["compares"],
        ),
        (
            [("    def illegal", "    __hash__ = object.__hash__\n\n    def illegal")],
            "hash-disagrees",
            ["compares"],
        ),
        ([('.replace("0", "_")', "[:11]")], "key-disagrees", ["compares"]),
        (
            [("return sorted(self.tiles) !=", "return sorted(self.tiles) ==")],
            None,
            ["makes", "leaves"],
        ),
    ],
)
def test_a_puzzle_mistake_is_named_in_the_check_it_belongs_to(edits, diagnosis, checks, tmp_path):
    entries = grade_puzzle(tmp_path, *edits)
    assert entries[0].verdict.diagnosis == diagnosis
    assert [re.match(r"\w+", entry.title)[0] for entry in entries] == checks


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


def test_a_second_table_under_another_heading_is_not_ours():
    ours = solution("eight_puzzle.py")
    timings = "# Problem DFS BFS UCS Greedy\n" + "".join(f"# {b} 0 1 0 0\n" for b in BOARDS)
    assert len(read_table(ours).cells) == 32
    assert read_table(ours + timings) == read_table(ours)


ROW = "# H        20     60070  3853       215"
RANDOM_TIES = ("next(ticket), new_g", "__import__('random').random(), new_g")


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
    assert [entry.verdict.credit * 8 for entry in grade_part(tmp_path, "table", files)] == credits
