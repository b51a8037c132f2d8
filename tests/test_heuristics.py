"""The heuristics part: its true distances, its audit and its tiers."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import count
from random import Random

import networkx as nx
import pytest

from autograder import ROOT
from autograder.course.stencil import stencil
from autograder.parts import heuristics as staff
from autograder.parts.heuristics import mazes, scrambles
from submissions import heuristic_designs as designs
from support.checks.grading.wording import as_tests
from support.checks.parts.heuristics import auditing, dots, puzzle, task
from support.checks.student import Limits
from toolkit import by_check, context_for, run_part, solution, told

DESIGNS = (ROOT / "tests/submissions/heuristic_designs.py").read_text()
FIFTEEN = task.GOALS[16]
PUBLIC_BOARDS = puzzle.stored_cases(puzzle.BOARDS, "public")
SEEDS = (1, 740219586317)
unseen_boards, unseen_dots = cache(staff.unseen_boards), cache(staff.unseen_dots)


def graded(folder, text, seed=1, limits=None):
    with closing(context_for(folder, {"heuristics.py": text}, seed)) as context:
        context.limits = limits or Limits()
        return run_part("heuristics", staff.PART, 20, context, 300)


def worthless(folder, name, design, **options):
    """Grade a file that has only `name`_heuristic, which must earn nothing. Return its fault."""
    report = graded(folder, f"{DESIGNS}\n{name}_heuristic = {design}\n", **options)
    assert report.score == 0
    [fault] = by_check(report)[f"{name}-admissible"].faults
    return fault.finding


def on_boards(design, cases):
    return [(case, design(task.tiles_of(case.state), FIFTEEN)) for case in cases]


def on_dots(design, cases):
    def call(state):
        left = frozenset(task.cells_of(state, task.DOT))
        return design(task._maze(task.walls_of(state)), *task.cells_of(state, task.WALKER), left)

    return [(case, call(case.state)) for case in cases]


def slides(tiles):
    blank = tiles.index(0)
    for square, tile in enumerate(tiles):
        if abs(square // 4 - blank // 4) + abs(square % 4 - blank % 4) == 1:
            yield tuple(0 if t == tile else t or tile for t in tiles)


def ida_star(tiles):
    def within(here, before, moves):
        if designs.manhattan(here, FIFTEEN) > moves:
            return False
        onward = (there for there in slides(here) if there != before)
        return here == FIFTEEN or any(within(there, here, moves - 1) for there in onward)

    return next(moves for moves in count() if within(tiles, None, moves))


def test_the_stored_distances_agree_with_a_plain_ida_star():
    quick = [
        case
        for case, estimate in on_boards(designs.manhattan, PUBLIC_BOARDS + unseen_boards(1))
        if case.distance - estimate <= 4
    ]
    sample = Random(0).sample(quick, 40)
    assert max(case.distance for case in sample) > 45
    assert [ida_star(task.tiles_of(c.state)) for c in sample] == [c.distance for c in sample]


def test_the_solver_finds_a_shorter_way_than_the_walk(monkeypatch):
    monkeypatch.setattr(
        scrambles, "GROUPS", [(n, n + 1, n + 2) for n in range(1, 16, 3)]
    )  # quicker
    rng = scrambles.np.random.default_rng(0)
    boards = [scrambles._random_walk(22, rng) for _ in range(12)]
    truth = [ida_star(task.tiles_of(scrambles._text(board))) for board in boards]
    assert [scrambles.distance(board, 22) for board in boards] == truth
    assert min(truth) < max(truth) == 22


def test_every_eight_puzzle_board_and_every_near_fifteen_puzzle_board_is_tried():
    depths = Counter(case.distance for case in puzzle.eight_puzzle())
    assert (depths.total(), max(depths), depths[1], depths[30]) == (181_440, 30, 4, 148)
    depths = Counter(case.distance for case in PUBLIC_BOARDS)
    assert [depths[moves] for moves in range(9)] == [1, 2, 4, 10, 24, 54, 107, 212, 446]


@pytest.mark.parametrize("maze", [*mazes.SMALL, *list(mazes.random_mazes(Random(5)))[1:4]])
def test_the_distances_of_dots_agree_with_a_search_of_the_whole_space(maze):
    def state_of(drawing):
        return *task.cells_of(drawing, task.WALKER), frozenset(task.cells_of(drawing, task.DOT))

    grid, states = task._maze(task.walls_of(maze)), [*map(state_of, dots.states(maze))]
    backwards = nx.DiGraph(
        ((cell, left - {cell}), (here, left))
        for here, left in states
        for cell in grid.get_successors(here)
    )
    truth = nx.multi_source_dijkstra_path_length(backwards, {s for s in states if not s[1]})
    assert mazes.true_distances(maze) == [truth[state] for state in states]
    assert len(set(states)) == len(truth)


def test_the_stored_mazes_are_what_the_generator_makes():
    assert json.loads(dots.MAZES.read_text()) == mazes.public_mazes()


@pytest.mark.slow_except("manhattan")
@pytest.mark.parametrize(
    ("design", "credit"),
    {
        "zero": 0,
        "one_unless_solved": 0,
        "misplaced": 0.1,
        "manhattan": 0.4,
        "row_databases": 0.65,
        "linear_conflicts": 0.9,
        "conflicts_by_removal": 0.9,
        "one_conflict_a_line": 0.9,
        "walking_distance": 0.9,
        "walking_or_conflicts": 1,
        "block_databases": 1,
    }.items(),
)
def test_a_puzzle_heuristic_reaches_its_tier_whatever_the_seed(design, credit):
    public = on_boards(getattr(designs, design), PUBLIC_BOARDS)
    verdicts = [auditing.judge_strength(puzzle.HEURISTIC, public)]
    for seed in SEEDS:
        estimates = public + on_boards(getattr(designs, design), unseen_boards(seed))
        assert all(value <= case.distance for case, value in estimates)
        verdicts.append(auditing.judge_strength(puzzle.HEURISTIC, estimates))
    assert [verdict.credit for verdict in verdicts[0]] == [credit > 0, credit]
    assert verdicts[0] == verdicts[1] == verdicts[2]


@pytest.mark.slow_except("farthest")
@pytest.mark.parametrize(
    ("design", "credit"),
    {
        "zero": 0,
        "one_if_left": 0,
        "nearest": 0.1,
        "farthest": 0.4,
        "farthest_by_maze": 0.4,
        "tree_of_dots": 0.9,
        "tree": 0.9,
        "tree_by_maze": 0.9,
        "tree_and_nearest_by_maze": 1,
    }.items(),
)
def test_a_dots_heuristic_reaches_its_tier_whatever_the_seed(design, credit):
    public = on_dots(getattr(designs, design), dots.public_cases())
    verdicts = [auditing.judge_strength(dots.HEURISTIC, public)]
    for seed in SEEDS:
        estimates = public + on_dots(getattr(designs, design), unseen_dots(seed))
        assert all(value <= case.distance for case, value in estimates)
        verdicts.append(auditing.judge_strength(dots.HEURISTIC, estimates))
    assert [verdict.credit for verdict in verdicts[0]] == [credit > 0, credit]
    assert verdicts[0] == verdicts[1] == verdicts[2]


@pytest.mark.parametrize(
    "slightly_high",
    [
        lambda t, g: 1.01 * designs.manhattan(t, g),
        lambda t, g: designs.manhattan(t, g) + designs.misplaced(t, g) // 12,
        lambda t, g: designs.manhattan(t, g, skip=None),
        lambda t, g: (m := designs.manhattan(t, g)) + 2 * (m > 48),
        lambda t, g: (m := designs.linear_conflicts(t, g)) + 2 * (25 < m < 30),
        designs.every_conflict,
    ],
)
def test_the_public_fifteen_puzzle_boards_alone_catch_a_slight_overestimate(slightly_high):
    assert any(value > case.distance for case, value in on_boards(slightly_high, PUBLIC_BOARDS))


def test_the_solution_earns_everything_and_is_shown_its_figures(tmp_path):
    whole, *checks = as_tests(graded(tmp_path, solution("heuristics.py")))
    assert whole["score"] == 20
    tests = {test["extra_data"]["check"]: test for test in checks}
    for test in (tests["puzzle-strength"], tests["dots-strength"]):
        figure = test["extra_data"]["strength"]
        assert f"{figure}%         <- yours" in test["output"].splitlines()[1]


def test_the_stencil_earns_nothing(tmp_path):
    report = graded(tmp_path, stencil(["heuristics"])["heuristics.py"])
    assert report.score == 0 and report.is_not_begun
    assert report.faults[0].finding.example.startswith("This is not written yet")


def test_one_overestimate_on_the_eight_puzzle_costs_that_heuristic_everything(tmp_path):
    board = task.tiles_of(puzzle.eight_puzzle()[-1].state)
    design = f"lambda t, g: manhattan(t, g) if len(t) == 16 else 30.001 * (t == {board})"
    fault = worthless(tmp_path, "puzzle", design)
    assert fault.diagnosis == "not-admissible"
    assert f"puzzle_heuristic({board}" in fault.example
    assert "your estimate  30.001\n  fewest moves   30" in fault.example


@pytest.mark.slow
def test_the_nearest_board_is_shown_even_if_every_estimate_has_many_digits(tmp_path):
    fault = worthless(tmp_path, "puzzle", "lambda t, g: (t != g) * 10 / 3", seed=None)
    assert "fewest moves   1\n" in fault.example
    assert "(1, 2, 3, 8, 0, 4, 7, 6, 5))" in fault.example


@pytest.mark.slow
def test_knowing_the_public_answers_earns_no_strength(tmp_path):
    known = {task.tiles_of(case.state): case.distance for case in PUBLIC_BOARDS}
    design = f"lambda t, g, known={known}: known.get(t, 0)"
    fault = worthless(tmp_path, "puzzle", design)
    assert fault.diagnosis == "fitted-to-public-states"


def test_the_order_of_the_boards_tells_nothing():
    cases = puzzle._fifteen_puzzle(unseen_boards(1))
    halves = cases[: len(cases) // 2], cases[len(cases) // 2 :]
    first, second = (sum(case.distance for case in half) / len(half) for half in halves)
    assert abs(first - second) < 1


@pytest.mark.slow_except("sum_of_distances", "stale-table")
@pytest.mark.parametrize(
    ("design", "diagnosis", "shown"),
    [
        ("lambda *state: 1", "goal-overestimated", "frozenset([]))"),
        ("sum_of_distances", "not-admissible", "your estimate 3 fewest moves 2"),
        ("greedy_tour", "not-admissible", "This is the smallest"),
        ("table_of_the_first_maze", "stale-table", "When this state is the first call"),
        ("one_if_left", "trivial-heuristic", "<- yours"),
        ("lambda maze, position, dots: 1 / 0", "error", "frozenset([]))"),
        ("lambda *state: None", "wrong-type", "None, not a finite number"),
        ("lambda *state: float('nan')", "wrong-type", "nan, not a finite number"),
    ],
)
def test_a_wrong_dots_heuristic_earns_nothing_and_is_told_why(tmp_path, design, diagnosis, shown):
    fault = worthless(tmp_path, "dots", design, seed=None)
    assert fault.diagnosis == diagnosis
    assert shown in " ".join(fault.example.split())


@pytest.mark.slow
def test_a_table_may_be_built_in_any_call_but_not_for_ever(tmp_path):
    slow = f"""{DESIGNS}
import time
@lru_cache(None)
def build():
    until = time.process_time() + SECONDS
    while time.process_time() < until:
        pass
def dots_heuristic(maze, position, dots):
    if len(dots) > 3:
        build()
    return farthest(maze, position, dots)
"""
    limits = replace(Limits(), case_seconds=0.2, import_seconds=1.5)
    in_time, stopped = (
        by_check(graded(tmp_path, f"{slow}SECONDS = {seconds}", None, limits))["dots-admissible"]
        for seconds in (0.6, 99)
    )
    assert in_time.passed
    assert "ran out of time" in told(stopped)
    assert "Building tables may take 1.5 s" in told(stopped)
