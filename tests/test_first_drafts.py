"""First drafts of the other parts are sent to their faulty lines, and to no others."""

import pytest

from fault_toolkit import ids, line_of, located, named
from toolkit import grade_part, solution, told

EDGES = "if 0 <= row + down < 3 and 0 <= column + right < 3"
KNOWS_CLEAN = "not any(any(dirty) for _, dirty in state)"


def graded(folder, part, file, *edits):
    source = solution(file, *edits)
    return located(folder, part, {file: source}), source


def grade_formulations(folder, *edits):
    files = {"formulations.py": solution("formulations.py", *edits)}
    return grade_part(folder, "formulations", files)


@pytest.mark.slow
def test_an_untested_edge_is_one_fault_although_it_also_raises(tmp_path):
    report, source = graded(
        tmp_path, "puzzle", "eight_puzzle.py", (EDGES, "if 0 <= row + down < 3")
    )
    assert named(report) == {"moves-wrap": {line_of("    return {", source)}}
    assert report.score == 87.5


@pytest.mark.slow
def test_moves_that_only_run_off_the_list_earn_no_less_than_with_a_wrap_too(tmp_path):
    edit = EDGES, "if 0 <= row + down and 0 <= column + right < 3"
    report, _ = graded(tmp_path, "puzzle", "eight_puzzle.py", edit)
    assert len(report.faults) == 1 and report.score >= 87.5


@pytest.mark.slow
def test_a_field_of_the_maze_is_not_a_misspelling_of_the_students_own(tmp_path):
    stores = "self.maze, self.pickup = maze, pickup"
    report, source = graded(
        tmp_path,
        "formulations",
        "formulations.py",
        (stores, f"{stores}; self.goal = min(maze.goals)"),
        ("carrying and self.maze.is_goal_state(cell)", "carrying and cell == self.goal"),
        (KNOWS_CLEAN, "not all(any(dirty) for _, dirty in state)"),
    )
    assert named(report) == {ids(report)[0]: {line_of("not all(any(dirty)", source)}}
    assert "goals` looks misspelt" not in told(report)


def test_a_large_state_is_shown_whole(tmp_path):
    edit = KNOWS_CLEAN, "True and len(state) > 1"
    report = grade_formulations(tmp_path, edit)
    example = report.faults[0].finding.example
    assert "..." not in example and example.count("(") == example.count(")")


def test_successors_in_a_list_are_given_a_line(tmp_path):
    source = (
        "class RiverCrossing:\n"
        "    def get_start_state(self):\n"
        "        return 0\n"
        "    def get_successors(self, state):\n"
        "        return [1, 2]\n"
    )
    report = located(tmp_path, "formulations", {"formulations.py": source})
    assert {5} in named(report).values()


def test_a_right_heuristic_is_not_blamed_for_a_wrong_goal(tmp_path):
    report = grade_formulations(tmp_path, ("carrying and self.maze.is_goal", "self.maze.is_goal"))
    assert [fault.finding.diagnosis for fault in report.faults] == ["wrong-goal"]


def test_a_heuristic_that_fails_only_without_dots_keeps_half(tmp_path):
    def marked(ending):
        source = (
            "def dots_heuristic(maze, position, dots):\n"
            "    r, c = position\n"
            f"    return max([abs(r - y) + abs(c - x) for y, x in dots]{ending})\n"
        )
        return located(tmp_path, "heuristics", {"heuristics.py": source})

    draft, mended = marked(""), marked(", default=0")
    assert named(draft)["fails-without-dots"] == {3}
    assert draft.score == mended.score / 2 > 0


@pytest.mark.slow
def test_a_cycle_in_ida_star_is_placed_at_the_successors(tmp_path):
    source = solution("more_search.py", ("if child not in path:", "if True:"))
    files = {"more_search.py": source, "search.py": solution("search.py")}
    report = located(tmp_path, "variants", files)
    assert named(report) == {"no-cycle-check": {line_of("get_successors(", source)}}
