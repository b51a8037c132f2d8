"""The classes that students import."""

import doctest
import math
import pkgutil
import random
import tracemalloc
from importlib import import_module

import networkx
import numpy as np
import pytest

import support
from solution.search import astar, bfs
from support import DirectedGraph, Maze, ProblemState, StateProblem, audit_heuristic, grids, romania
from support.audit import Inconsistency, Overestimate
from support.checks.parts.searches.own_cases import maze_case
from support.distances import all_edges


def cost(problem, path):
    return sum(problem.get_successors(a)[b] for a, b in networkx.utils.pairwise(path))


def test_the_examples_in_docstrings_run():
    modules = [import_module(m.name) for m in pkgutil.walk_packages(support.__path__, "support.")]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) >= 5
    assert not any(result.failed for result in results)


@pytest.mark.parametrize(
    "matrix",
    [
        [[None, 0], [2.5, None]],
        np.array([[None, 0], [2.5, None]]),
        np.array([[np.inf, 0], [2.5, np.nan]]),
    ],
)
def test_a_matrix_has_an_edge_wherever_it_has_a_cost(matrix):
    graph = DirectedGraph(matrix, np.array([1]), heuristic=np.array([3, 0]))
    assert all_edges(graph, 9) == {0: {1: 0}, 1: {0: 2.5}}
    assert (graph.is_goal_state(1), graph.heuristic(0)) == (True, 3)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: DirectedGraph([[None, 1], [None]], [1]), "ragged.*row 1"),
        (lambda: DirectedGraph([[None, -1], [None, None]], [1]), "0 -> 1 is negative"),
        (lambda: DirectedGraph([["1"]], []), "not a number"),
        (lambda: DirectedGraph([[math.nan]], []), "not a number"),
        (lambda: DirectedGraph([], []), "no start"),
        (lambda: DirectedGraph([[1]], [0], start_state=3), "start state 3"),
        (lambda: DirectedGraph([[1]], [7]), "goal 7"),
        (lambda: DirectedGraph([[1]], 0), "list or set"),
        (lambda: DirectedGraph([[1]], [], heuristic=[1, 2]), "2 values for 1"),
        (lambda: DirectedGraph.from_edges([("S", "A")], "S", []), "source, target, cost"),
        (lambda: DirectedGraph.from_edges([("S", "A", 1), ("S", "A", 2)], "S", []), "twice"),
        (lambda: DirectedGraph.from_edges([("S", "A", 1)], None, []), "None.*start"),
        (lambda: DirectedGraph.from_edges([("S", "A", 1)], "S", [], {"a": 1}), "key 'a'"),
        (lambda: Maze.from_text("..G"), "no start"),
        (lambda: Maze.from_text("S.S"), "more than one start"),
        (lambda: Maze.from_text("S..\n.G"), "ragged: line 2"),
        (lambda: Maze.from_text("\nS.\nxG"), "line 3.*'x'"),
        (lambda: Maze([[1, -1]], (0, 0), []), "negative"),
        (lambda: Maze([[1, 1], [1]], (0, 0), []), "ragged"),
        (lambda: Maze([[1, 0]], (0, 0), [(0, 1)]), "is a wall"),
        (lambda: Maze.generate(10**6, 10**6), "at most"),
        (lambda: Maze.generate(5, 5, loops=3), "share"),
    ],
)
def test_bad_input_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


CLEAN = "S.3\n.#.\n..G"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"\n\n{CLEAN}\n  \n",
        CLEAN.replace("\n", "  \t\n"),
        "    " + CLEAN.replace("\n", "\n    "),
        CLEAN.replace(".", " "),
    ],
)
def test_a_maze_file_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "m.txt").write_bytes(text.encode())
    assert str(Maze.load(tmp_path / "m.txt")) == CLEAN


def test_a_maze_file_in_another_encoding_says_so(tmp_path):
    (tmp_path / "m.txt").write_text(CLEAN, encoding="utf-16")
    with pytest.raises(ValueError, match=r"m\.txt is not UTF-8"):
        Maze.load(tmp_path / "m.txt")


def test_diagonal_moves_cut_no_corner():
    maze = Maze.from_text("..#\n.S.\n2.G", diagonal=True)
    diagonals = {cell: c for cell, c in maze.get_successors((1, 1)).items() if 1 not in cell}
    assert diagonals == {(0, 0): 2**0.5, (2, 0): 2 * 2**0.5, (2, 2): 2**0.5}
    assert Maze.from_text("S#\n.G", diagonal=True).get_successors((0, 0)) == {(1, 0): 1}
    assert maze.heuristic((0, 1)) == pytest.approx(1 + 2**0.5)


def test_a_moving_ai_map_moves_eight_ways(tmp_path):
    (tmp_path / "a.map").write_bytes(
        b"type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\n...W\r\n"
    )
    maze = Maze.load(tmp_path / "a.map", start=(1, 0), goals=[(0, 2)])
    assert maze.grid.tolist() == [[1, 1, 1, 0], [1, 1, 1, 0]]
    assert cost(maze, astar(maze)[0]) == pytest.approx(1 + 2**0.5)


@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 2), (8, 5), (9, 9), (6, 6), (151, 151)])
def test_generated_mazes_are_seeded_and_solvable(width, height):
    maze = Maze.generate(width, height, seed=3)
    assert maze.grid.shape == (height, width)
    assert str(maze) == str(Maze.generate(width, height, seed=3))
    assert bfs(maze)[0][-1] == (height - 1, width - 1)


def test_loops_add_routes():
    def routes(**options):
        edges = all_edges(Maze.generate(15, 15, **options), 999)
        return networkx.Graph({cell: list(out) for cell, out in edges.items()})

    assert networkx.is_tree(routes(loops=0))
    assert not networkx.is_tree(routes(loops=0.3))
    assert routes(seed=1).edges != routes(seed=2).edges


class Counter(ProblemState):
    def __init__(self, value):
        self.value = value

    def __str__(self):
        return str(self.value)

    def equals(self, other):
        return self.value == other.value

    def illegal(self):
        return self.value < 0

    def applyOperators(self):
        return [Counter(self.value + step) for step in (-1, 0, 1)]


def test_a_state_problem_drops_illegal_and_idle_moves():
    problem = StateProblem(Counter(0), Counter(2), lambda state, goal: goal.value - state.value)
    assert problem.get_successors(Counter(0)) == {Counter(1): 1}
    assert problem.heuristic(Counter(0)) == 2
    assert Counter(0) != 0


def test_the_audit_lists_each_flaw():
    graph = DirectedGraph.from_edges([("S", "A", 1), ("A", "G", 4)], "S", ["G"], {"S": 6})
    assert audit_heuristic(graph) == [Overestimate("S", 6, 5), Inconsistency("S", "A", 1, 6)]
    with pytest.raises(ValueError, match="more than 50 states"):
        audit_heuristic(StateProblem(Counter(0), Counter(2)), limit=50)


def test_romania():
    assert audit_heuristic(romania()) == []
    assert len(all_edges(romania(), 99)) == 20
    assert cost(romania(), astar(romania())[0]) == 418


def test_astar_waits_for_the_cheaper_way_to_the_goal():
    edges = [("S", "A", 1), ("A", "G", 100), ("S", "B", 10), ("B", "G", 10)]
    graph = DirectedGraph.from_edges(edges, "S", ["G"], {"A": 1, "B": 10})
    assert cost(graph, astar(graph)[0]) == 20


@pytest.mark.parametrize("load", [Maze.load, maze_case])
def test_a_gigabyte_is_refused_without_being_read(load, tmp_path):
    with open(tmp_path / "huge.txt", "wb") as file:
        file.write(b"S.G\n")
        file.truncate(2**30)
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"huge.txt: the maze is too large"):
        load(str(tmp_path / "huge.txt"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("wide.txt", "?" * 100_001),
        ("tall.txt", "?\n" * 100_001),
        ("square.txt", ("?" * 400 + "\n") * 400),
        ("square.map", "type octile\nheight 400\nwidth 400\nmap\n" + ("?" * 400 + "\n") * 400),
    ],
    ids=lambda value: value[:10],
)
def test_an_oversized_maze_is_refused_before_its_cells_are_looked_at(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match="at most 100,000 cells"):
        maze_case(str(tmp_path / name))


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("count", [0, 1, 11, 14, 60])
def test_the_sweeps_find_each_cells_nearest_goal(count, diagonal):
    cells = [(row, column) for row in range(23) for column in range(31)]
    goals = random.Random(count).sample(cells, count)
    expected = {cell: grids.estimate(cell, goals, diagonal) for cell in cells}
    assert grids.estimates(23, 31, goals, diagonal) == pytest.approx(expected)
