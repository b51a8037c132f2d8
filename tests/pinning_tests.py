"""Claims that each pin one freedom, for the grader and the local guide to name alike."""

GRAPHS = """
from search import astar, bfs, dfs
from eight_puzzle import *
from support import DirectedGraph
def graph(text, goals="G", **h):
    edges = [(edge[0], edge[1], int(edge[2:] or 1)) for edge in text.split()]
    return DirectedGraph.from_edges(edges, "S", list(goals), h)
def expanded(search, *text, **h): return search(graph(*text, **h))[1]["states_expanded"]
def frontier(search, *text, **h): return search(graph(*text, **h))[1]["max_frontier_size"]
def calls(search):
    problem, asked = graph("SA AG"), []
    successors = problem.get_successors
    problem.get_successors = lambda state: asked.append(state) or successors(state)
    search(problem)
    return asked
CORNER = [0, 1, 2, 3, 4, 5, 6, 7, 8]
def moved(): return EightPuzzle(CORNER).applyOperators()
"""
PINS = {
    "expanded(astar, 'SG') == 1": "counts-the-goal",
    "expanded(bfs, 'SA', 'S') > 0": "counts-the-goal",
    "frontier(bfs, 'GS') >= 1": "frontier-after-pop",
    "frontier(dfs, 'GS') <= 1": "frontier-before-pop",
    "len(bfs(graph('SG'))[1]) == 3": "more-statistics",
    "bfs(graph('SA SB AG BG'))[0] == list('SAG')": "reversed-successors",
    "bfs(graph('SA SB SC AG BG CG'))[0] != list('SBG')": "middle-successor-first",
    "astar(graph('SA SG2 AH', 'GH'))[0] == list('SG')": "newest-wins-ties",
    "expanded(bfs, 'SA SB AG BG') >= 3": "early-goal-test",
    "frontier(bfs, 'SA AS AA AB GS') <= 2": "pushes-every-successor",
    "frontier(astar, 'SA SB9 SC9 SD9 AB AC AD GS') >= 5": "one-entry-for-each-state",
    "expanded(astar, 'SA SB9 AB GS') == 3": "stale-entries-expanded",
    "expanded(astar, 'SA SB3 AB GS', A=4) >= 4": "counts-each-state-once",
    "frontier(dfs, 'SA SB SC SD SE GS') >= 4": "backtracking",
    "calls(astar) == list('SA')": "asks-again",
    "expanded(bfs, 'SA SB AG BC') <= 4": "most-reversed",
    "len(moved()) == 2": "refuses-with-same-board",
    "all(e is not b for b in [EightPuzzle([1, 2, 3, 0, 4, 5, 6, 7, 8])] for e in b.applyOperators())": "refuses-with-same-board",
    "not any(each.illegal() for each in moved())": "refuses-with-illegal-state",
    "EightPuzzle([1] * 9).illegal()": "never-illegal",
    "sum(sorted(e.tiles) == CORNER != e.tiles for e in moved()) == 2": "refuses-with-marked-board",
    "'down' in EightPuzzle(CORNER).operatorNames()": "other-operators",
    "'8' in str(EightPuzzle(CORNER))": "other-drawing",
}
PINNING_TESTS = "".join(f"def test_{n}(): assert {claim}\n" for n, claim in enumerate(PINS))

THREE_ASSUMPTIONS = """
def test_three():
    path, stats = bfs(graph("SA SB AG BG"))
    assert path == list("SAG")
    assert stats["states_expanded"] == 3
    assert len(stats) == 3
"""
THREE_REASONS = (
    r"assert path == .*the order of successors.*states_expanded.*whether the goal counts"
    r".*whether the goal is tested.*assert len.*extra keys"
)

# It ends, but only after many times the allowance of a test, on any machine.
TOO_LARGE = """
def test_unsolvable():
    from eight_puzzle import EightPuzzle
    from support import StateProblem
    goal = EightPuzzle(range(9))
    for _ in range(100):
        assert bfs(StateProblem(EightPuzzle([0, 2, 1, 3, 4, 5, 6, 7, 8]), goal))[0] is None
"""
