"""The part `puzzle`."""

import re
import sys

import pytest

from autograder.parts import puzzle as staff_puzzle
from autograder.parts.table import true_range
from autograder.parts.tests.implementations import CORRECT
from solution import eight_puzzle, search
from solution.informed_search import InformedSearch
from support.boards import BOARDS, GOAL, as_board
from support.checks.parts import puzzle
from table_oracle import layers
from toolkit import failed, grade_part, solution, told


def test_half_of_all_boards_are_reachable_and_they_are_the_solvable_ones():
    goal = as_board(GOAL)
    reachable = set().union(*layers(goal))
    assert len(reachable) == 181_440
    for board in sorted(reachable)[::500]:
        assert staff_puzzle.solvable(board, goal)
        assert not staff_puzzle.solvable(staff_puzzle.swapped(board, "1", "2"), goal)


@pytest.mark.parametrize("board", BOARDS)
def test_informed_search_prints_a_shortest_solution(board, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "search", search)
    solved = InformedSearch(*map(eight_puzzle.EightPuzzle, (BOARDS[board], GOAL)))
    steps, node = true_range(board, "Steps")[0], solved.execute()
    assert node.depth == node.priority() == steps
    printed = capsys.readouterr().out
    assert len(re.findall("up|down|left|right", printed)) == steps
    assert f"Expanded {solved.expansions} nodes" in printed


def test_the_public_answers_are_up_to_date():
    assert puzzle.public_answers() == staff_puzzle.public_answers()


NAMES = "list(blank_moves(self.tiles))"
BY_TILE = "[f'slide {self.tiles[to]}' for to in blank_moves(self.tiles).values()]"
SKIPS_BY_POSITION = "goal.tiles.index(tile)) for square, tile in squares if state.tiles[tile]"


def grade_puzzle(folder, *edits):
    files = {"eight_puzzle.py": solution("eight_puzzle.py", *edits), "search.py": "broken("}
    return grade_part(folder, "puzzle", files)


@pytest.mark.slow_except("edits0")
@pytest.mark.parametrize(
    "edits",
    [
        [(NAMES, BY_TILE)],
        [(NAMES, f"[f'move {{n}}' for n, _ in enumerate({NAMES}, 1)]")],
        [(NAMES, f"['slide' for _ in {NAMES}]")],
        [
            (
                NAMES,
                f"[dict(up='tileDown', down='tileUp', left='tileRight', right='tileLeft')[n] for n in {NAMES}]",
            )
        ],
        [(NAMES, f"[dict(up='w', down='s', left='a', right='d')[n] for n in {NAMES}]")],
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
    assert not failed(grade_puzzle(tmp_path, *edits))


APART = "abs(one // 3 - other // 3) + abs(one % 3 - other % 3)"
EDGE = "0 <= row + down < 3 and 0 <= column + right < 3"
HEURISTIC = "return manhattan_distance(self, goal)"


@pytest.mark.slow_except("blank-counted", "moves-wrap", "names-out-of-order", "hash-disagrees")
@pytest.mark.parametrize(
    ("edits", "diagnosis", "checks"),
    [
        ([("pairs if tile != 0", "pairs")], "blank-counted", ["tiles_out_of_place"]),
        ([("squares if tile != 0", "squares")], "blank-counted", ["manhattan_distance"]),
        ([("first > second > 0", "first > second")], "blank-counted", ["is_solvable"]),
        ([(APART, "abs(one - other)")], "flat-indices", ["manhattan_distance"]),
        ([(APART, "sum(divmod(abs(one - other), 3))")], "flat-indices", ["manhattan_distance"]),
        ([(HEURISTIC, "return len(goal.tiles)")], "heuristic-unfinished", ["heuristic"]),
        ([(HEURISTIC, "return 0")], "not-written", ["heuristic"]),
        ([(HEURISTIC, "pass")], "not-written", ["heuristic"]),
        ([(HEURISTIC, "raise NotImplementedError")], "not-written", ["heuristic"]),
        ([("goal.tiles.index", f"{GOAL}.index")], "goal-ignored", ["manhattan_distance"]),
        ([("inversions(goal.tiles) % 2", "1")], "goal-ignored", ["is_solvable"]),
        ([(EDGE, "0 <= 3 * (row + down) + column + right < 9")], "moves-wrap", ["makes"]),
        ([("0 <= row + down", "row + down")], "moves-wrap", ["makes"]),
        ([(', "right": (0, 1)', "")], "missing-move", ["makes"]),
        ([("moved = list(tiles)", "moved = tiles")], "changes-original", ["makes", "leaves"]),
        ([(NAMES, "list(DIRECTIONS)")], "names-mismatch", ["names"]),
        ([(NAMES, f"{NAMES}[::-1]")], "names-out-of-order", ["names"]),
        ([(NAMES, f"sorted({NAMES})")], "names-out-of-order", ["names"]),
        ([(NAMES, f"sorted(name[0] for name in {NAMES})")], "names-out-of-order", ["names"]),
        ([(NAMES, f"sorted({BY_TILE})")], "names-out-of-order", ["names"]),
        ([("other.tiles", f"list({GOAL})")], "equals-ignores-other", ["compares"]),
        ([("self.tiles == other.tiles", "True")], "not-written", ["compares"]),
        (
            [
                (
                    "goal.tiles.index(tile)) for square, tile in squares if tile != 0",
                    SKIPS_BY_POSITION,
                )
            ],
            "skips-wrong-tile",
            ["manhattan_distance"],
        ),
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
            ["makes"],
        ),
    ],
)
def test_a_puzzle_mistake_is_named_in_the_check_it_belongs_to(edits, diagnosis, checks, tmp_path):
    report = grade_puzzle(tmp_path, *edits)
    assert min(report.faults, key=lambda fault: fault.position).finding.diagnosis == diagnosis
    assert [re.match(r"\w+", entry.title)[0] for entry in failed(report)] == checks


@pytest.mark.parametrize("each", [e for e in CORRECT if "puzzle" in e.parts], ids=lambda e: e.name)
def test_each_freedom_keeps_full_marks(each, tmp_path):
    assert not failed(grade_part(tmp_path, "puzzle", {"eight_puzzle.py": each.source("puzzle")}))


def test_a_wrong_value_is_set_beside_the_right_one_tile_by_tile(tmp_path):
    report = grade_puzzle(tmp_path, (APART, f"2 * ({APART})"))
    assert len(failed(report)) == 1 and not report.diagnoses
    assert "should be 2, but yours is 4" in told(report)
    assert "its share  0  1  1  0  0  0  0  0" in report.faults[0].finding.example


def test_a_fixed_goal_is_shown_on_another_goal_than_that(tmp_path):
    edits = ("goal.tiles.index", f"{GOAL}.index"), (APART, "abs(one - other)")
    report = grade_puzzle(tmp_path, *edits)
    assert len(failed(report)) == 1 and report.diagnoses == ["goal-ignored", "flat-indices"]
    assert "should be 0" in told(report)
