"""Beyond the searches: each named mistake is reported with its line, and keeps half its check."""

import pytest

from fault_toolkit import line_of, located, named
from support.checks.grading import wording
from support.checks.text import shortened
from toolkit import solution, told

PUZZLE = """\
from support import InformedProblemState


class EightPuzzle(InformedProblemState):
    def __init__(self, tiles):
        self.tiles = list(tiles)
        self.rows = [self.tiles[i : i + 3] for i in (0, 3, 6)]

    def __str__(self):
        return str(self.tiles)

    def equals(self, other):
        return self.tiles == other.tiles

    def illegal(self):
        return False

    def operatorNames(self):
        return ["move"] * len(self.applyOperators())

    def applyOperators(self):
        r, c = divmod(self.tiles.index(0), 3)
        boards = []
        for i, j in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if 0 <= i < 3 and 0 <= j < 3:
                rows = [row[:] for row in self.rows]
                rows[r][c], rows[i][j] = rows[i][j], rows[r][c]
                boards.append(EightPuzzle(sum(rows, [])))
        return boards

    def heuristic(self, goal):
        return manhattan_distance(self, goal)


def tiles_out_of_place(state, goal):
    return sum(a != b and a != 0 for a, b in zip(state.tiles, goal.tiles))


def manhattan_distance(state, goal):
    total = 0
    for tile in range(1, 9):
        a, b = state.tiles.index(tile), goal.tiles.index(tile)
        total += abs(a // 3 - b // 3) + abs(a % 3 - b % 3)
    return total


def is_solvable(state, goal):
    return parity(state.tiles) == parity(goal.tiles)


def parity(tiles):
    return sum(a > b > 0 for i, a in enumerate(tiles) for b in tiles[i:]) % 2
"""
WITH_BLANK = ("range(1, 9)", "range(9)")
FLAT = ("abs(a // 3 - b // 3) + abs(a % 3 - b % 3)", "abs(a - b)")
FIXED_GOAL = ("goal.tiles.index(tile)", "[1, 2, 3, 4, 5, 6, 7, 8, 0].index(tile)")
WRAPS = ("0 <= i < 3 and 0 <= j < 3", "i < 3 and j < 3")


def changed(source, *changes):
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return source


def puzzle(folder, *changes):
    return located(folder, "puzzle", {"eight_puzzle.py": changed(PUZZLE, *changes)})


@pytest.mark.slow_except("two in", "subtracted")
@pytest.mark.parametrize(
    ("changes", "ids", "mark"),
    [
        pytest.param([], set(), 100, id="right"),
        pytest.param([WITH_BLANK], {"blank-counted"}, 92.5, id="one"),
        pytest.param([WITH_BLANK, FLAT], {"blank-counted", "flat-indices"}, 88.75, id="two in one"),
        pytest.param([FIXED_GOAL, ("// 3", "/ 3")], {"goal-ignored", "true-division"}, 88.75, id="goal"),
        pytest.param([(" and a != 0", ""), ("goal.tiles))", "goal.tiles)) - 1")], {"blank-subtracted"}, 95, id="subtracted"),
        pytest.param([WRAPS], {"moves-wrap"}, 87.5, id="negative index"),
        pytest.param([WRAPS, ("j < 3", "j < 2 + c // 2")], {"moves-wrap", "missing-move"}, 81.25, id="moves"),
        pytest.param([("self.tiles == other.tiles", "__import__('numpy').equal(self.tiles, other.tiles)")], {"equals-gives-array"}, 87.5, id="array"),
    ],
)  # fmt: skip
def test_each_named_mistake_of_the_puzzle_halves_its_check(changes, ids, mark, tmp_path):
    report = puzzle(tmp_path, *changes)
    assert (set(named(report)), report.score) == (ids, mark)


def test_a_board_that_changes_in_a_field_of_its_own_is_not_unchanged(tmp_path):
    report = puzzle(tmp_path, ("[row[:] for row in self.rows]", "self.rows"))
    assert "unchanged" in [entry.check for entry in report.entries if not entry.passed]
    assert named(report) == {"changes-original": {line_of("rows = [row", PUZZLE)}}


def test_stubs_earn_nothing_and_are_not_faults(tmp_path):
    source = PUZZLE[: PUZZLE.index("    def equals")] + (
        "    def equals(self, other): return False\n"
        "    def illegal(self): return False\n"
        "    def operatorNames(self): return ['up']\n"
        "    def applyOperators(self): return [self]\n"
        "    def heuristic(self, goal): return manhattan_distance(self, goal)\n"
        "def tiles_out_of_place(state, goal): return 0\n"
        "def manhattan_distance(state, goal): return 0\n"
        "def is_solvable(state, goal): return True\n"
    )
    report = located(tmp_path, "puzzle", {"eight_puzzle.py": source})
    assert report.score == 0 and report.is_not_begun and "fault" not in told(report)


def test_work_that_is_not_begun_is_not_counted_among_the_faults(tmp_path):
    unwritten = ("return parity(state.tiles) == parity(goal.tiles)", "raise NotImplementedError")
    report = puzzle(tmp_path, WITH_BLANK, unwritten)
    assert wording.heading(report).endswith("1 fault, partly written")
    assert '\nStill to do: "is_solvable' in wording.fault_list(report)


@pytest.mark.slow
def test_a_heuristic_that_could_be_stronger_is_no_fault(tmp_path):
    source = solution("heuristics.py") + (
        "\ndef puzzle_heuristic(tiles, goal):\n"
        "    n = round(len(tiles) ** 0.5)\n"
        "    pairs = ((i, goal.index(tile)) for i, tile in enumerate(tiles) if tile)\n"
        "    return sum(abs(a // n - b // n) + abs(a % n - b % n) for a, b in pairs)\n"
    )
    report = located(tmp_path, "heuristics", {"heuristics.py": source})
    assert 50 < report.score < 100 and not report.mistakes
    assert wording.heading(report).endswith("could earn more") and "fault" not in told(report)


RIVER = """
class RiverCrossing(SearchProblem):
    def get_start_state(self):
        return (False,) * 4

    def is_goal_state(self, state):
        return all(state)

    def get_successors(self, state):
        crossings = {}
        for who in range(4):
            after = tuple(side != (n in (0, who)) for n, side in enumerate(state))
            farmer, fox, goose, grain = after
            if farmer and not goose and goose in (fox, grain):
                continue
            if state[who] == state[0]:
                crossings[after] = 1
        return crossings
"""
DOTS = """
class EatAllDots(EatAllDots):
    def get_successors(self, state):
        moves = super().get_successors(state)
        return {after: cost if after[1] == state[1] else 1 for after, cost in moves.items()}
"""


def formulation(folder, more):
    source = solution("formulations.py") + more
    report = located(folder, "formulations", {"formulations.py": source})
    return report, source


@pytest.mark.slow
def test_a_river_crossing_that_checks_one_bank_is_one_fault_with_a_line(tmp_path):
    report, source = formulation(tmp_path, RIVER)
    assert line_of("if farmer and not goose", source) in named(report)["illegal-move"]
    assert report.score == round(100 - 100 / 27, 2)


@pytest.mark.slow
def test_a_formulation_that_is_nothing_like_the_problem_earns_nothing(tmp_path):
    report, _ = formulation(tmp_path, changed(RIVER, ("return crossings", "return {}")))
    assert report.score == round(100 - 200 / 27, 2)


@pytest.mark.slow
def test_a_wrong_cost_is_shown_as_the_move_on_a_public_case(tmp_path):
    report, _ = formulation(tmp_path, DOTS)
    finding = report.faults[0].finding
    assert finding.hint.startswith("In EatAllDots(maze, dots=((0, 1),))")
    assert "at a cost of 1" in finding.example and "should cost 2" in " ".join(
        finding.example.split()
    )


@pytest.mark.slow
def test_a_fault_in_a_shared_helper_is_listed_once_with_the_functions_that_it_affects(tmp_path):
    helper = solution("search.py", ("priority(new_g, child)", "priority(new_g, state)"))
    files = {"search.py": helper, "more_search.py": solution("more_search.py")}
    report = located(tmp_path, "variants", files)
    assert list(named(report)) == ["parents-heuristic"] and len(report.faults) == 1
    assert "It affects greedy and weighted_astar." in told(report)


def test_a_long_text_is_cut_between_sentences_and_says_so():
    assert shortened("It is one thing. And it is another.", 25) == "It is one thing. ..."
    assert shortened("x" * 30, 5) == "xxxxx..."


def test_a_sketch_of_a_search_is_no_fault(tmp_path):
    sketch = "def dfs(problem):\n    stack = [problem.get_start_state()]\n    while stack:\n        stack.pop()\n"
    report = located(tmp_path, "dfs", sketch)
    assert report.is_not_begun and "does not search yet" in told(report)
