"""Your tests of the searches. Run them with `pytest`.

The grader runs them on our code, not yours. A test counts only if it passes on every correct
search, so assert what the docstrings in search.py promise, and nothing that they leave free.
"""

import pytest

import search
from support import DirectedGraph, Maze

ALGORITHMS = [
    # BEGIN PART bfs
    search.bfs,
    # END PART
    # BEGIN PART dfs
    search.dfs,
    # END PART
    # BEGIN PART astar
    search.astar,
    # END PART
]


# BEGIN HIDDEN
def graph(text, goals="G", **estimates):
    """Read edges such as "SA1 AG2.5". Each letter of `goals` is a goal."""
    edges = [(edge[0], edge[1], float(edge[2:])) for edge in text.split()]
    return DirectedGraph.from_edges(edges, "S", list(goals), estimates)


# END HIDDEN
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
    # BEGIN SOLUTION
    assert path == [0, 1, 2]
    assert stats["path_length"] == 3
    # END SOLUTION


# BEGIN PART astar
def test_a_graph_with_names_and_a_heuristic():
    edges = [("S", "A", 1), ("A", "G", 100), ("S", "B", 10), ("B", "G", 10)]
    problem = DirectedGraph.from_edges(edges, "S", ["G"], heuristic={"A": 1, "B": 10})
    path, stats = search.astar(problem)
    # BEGIN SOLUTION
    assert path == ["S", "B", "G"]
    assert stats["path_length"] == 3
    # END SOLUTION


# END PART
# BEGIN PART bfs
def test_a_maze():
    # States are (row, column). # is a wall, and a digit is the cost of entering that cell.
    maze = Maze.from_text("""
        .....
        .###.
        S.9.G
    """)
    path, stats = search.bfs(maze)
    # BEGIN SOLUTION
    assert path == [(2, column) for column in range(5)]
    assert stats["path_length"] == 5
    # END SOLUTION


# END PART
# BEGIN HIDDEN
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_start_that_is_a_goal_is_the_whole_path(algorithm):
    assert algorithm(graph("SA1 AS1", goals="S"))[0] == ["S"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_no_path_is_none_even_with_cycles(algorithm):
    path, stats = algorithm(graph("SA0 AS0 AB1 BA1"))
    assert path is None
    assert stats["path_length"] == 0


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_statistics_of_a_wide_start_and_a_long_tail(algorithm):
    _, stats = algorithm(graph("SA1 SB1 SC1 SD1 SE1 AF1 FH1 HI1"))
    assert 9 <= stats["states_expanded"] <= 10
    assert 3 <= stats["max_frontier_size"] <= 6


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_only_expansions_are_counted(algorithm):
    _, stats = algorithm(graph("SA1 SB1 SC1 SD1", goals="ABCD"))
    assert stats["states_expanded"] <= 2


# END HIDDEN
# BEGIN PART bfs
# BEGIN HIDDEN
def test_bfs_finds_the_nearest_goal():
    path, _ = search.bfs(graph("SA1 SB1 SC1 AD1 DH1 BG1 CE1 EH1", goals="GH"))
    assert path == ["S", "B", "G"]


# END HIDDEN
# END PART
# BEGIN PART dfs
# BEGIN HIDDEN
def test_dfs_follows_one_branch_to_its_end():
    _, stats = search.dfs(graph("SA1 AB1 BC1 CG1 SD1 DE1 EF1 FH1", goals="GH"))
    assert stats["states_expanded"] <= 5


# END HIDDEN
# END PART
# BEGIN PART astar
# BEGIN HIDDEN
def test_astar_uses_its_heuristic():
    _, stats = search.astar(graph("SA1 SB1 SC1 SD1 SG3", A=9, B=9, C=9, D=9))
    assert stats["states_expanded"] <= 2


@pytest.mark.parametrize(
    ("problem", "cheapest"),
    [
        pytest.param(graph("SA1 SB5 AB1 BG1"), "SABG", id="later-way-is-better"),
        pytest.param(graph("SA1 SB2 AB5 BG1"), "SBG", id="later-way-is-worse"),
        pytest.param(graph("SA.9 AG.9 SG1.5"), "SG", id="fractions"),
        pytest.param(graph("SA1 AG9 SG11", A=9), "SAG", id="close-rival"),
        pytest.param(graph("SA1 SB3 AB1 BG3", A=4), "SABG", id="needs-reopening"),
    ],
)
def test_astar_finds_the_cheapest_path(problem, cheapest):
    assert search.astar(problem)[0] == list(cheapest)


def test_astar_never_compares_states():
    start, left, right = object(), object(), object()
    problem = DirectedGraph.from_edges([(start, left, 1), (start, right, 1)], start, [right])
    assert search.astar(problem)[0] == [start, right]


# END HIDDEN
# END PART
if __name__ == "__main__":  # so that `python test_search.py` runs these tests too
    raise SystemExit(pytest.main([__file__]))
