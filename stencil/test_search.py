"""Your tests of the searches. Run them with `pytest`.

The grader runs them on our code, not yours. A test counts only if it passes on every correct
search, so assert what the docstrings in search.py promise, and nothing that they leave free.
"""

import pytest

import search
from support import DirectedGraph, Maze

ALGORITHMS = [
    search.bfs,
    search.dfs,
    search.astar,
]


@pytest.mark.parametrize("algorithm", ALGORITHMS)  # one run of this test for each
def test_a_graph_with_one_route(algorithm):
    # States are row numbers. matrix[i][j] is the cost from i to j, or None for no edge.
    matrix = [
        [None, 1, None, 4],
        [None, None, 2, None],
        [None, None, None, None],
        [None, None, None, None],
    ]
    path, stats = algorithm(DirectedGraph(matrix, goal_indices={2}, start_state=0))
    # Assert something about path and stats here.
    raise NotImplementedError


def test_a_graph_with_names_and_a_heuristic():
    edges = [("S", "A", 1), ("A", "G", 100), ("S", "B", 10), ("B", "G", 10)]
    problem = DirectedGraph.from_edges(edges, "S", ["G"], heuristic={"A": 1, "B": 10})
    path, stats = search.astar(problem)
    raise NotImplementedError


def test_a_maze():
    # States are (row, column). # is a wall, and a digit is the cost of entering that cell.
    maze = Maze.from_text("""
        .....
        .###.
        S.9.G
    """)
    path, stats = search.bfs(maze)
    raise NotImplementedError


if __name__ == "__main__":  # so that `python test_search.py` runs these tests too
    raise SystemExit(pytest.main([__file__]))
