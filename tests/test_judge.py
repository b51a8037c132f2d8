"""The judge and its oracle, held against networkx."""

from dataclasses import replace
from random import Random

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.audit import flaws
from support.checks.parts import astar, bfs, dfs
from support.checks.parts.searches.case import Case, sketch
from support.checks.parts.searches.generated import inconsistent
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import STATISTICS, Run

NODES = st.integers(0, 6)
EDGES = st.dictionaries(
    st.tuples(NODES, NODES), st.sampled_from([0, 0.1, 0.5, 1, 2, 7]), max_size=20
)


def both(edges, goal):
    graph = nx.DiGraph()
    graph.add_nodes_from(range(7))
    graph.add_weighted_edges_from((a, b, cost) for (a, b), cost in edges.items())
    table = {a: {b: graph[a][b]["weight"] for b in graph[a]} for a in graph}
    return graph, Case("drawn", table, 0, frozenset({goal}))


def broken(algorithm, case, asked, path=None, found=None):
    run = Run(algorithm, case, list(asked), found or {}, path and list(path))
    return judge(run).keys() - set(STATISTICS)


def until(goal, order):
    order = list(order)
    return order[: order.index(goal)] if goal in order else order


@given(EDGES, NODES)
def test_the_oracle_agrees_with_networkx(edges, goal):
    graph, case = both(edges, goal)
    assert case.cost_to == pytest.approx(nx.single_source_dijkstra_path_length(graph, 0))
    assert case.steps_to == nx.single_source_shortest_path_length(graph, 0)
    if case.solvable:
        best = nx.path_weight(graph, case.best_path("cost"), "weight")
        assert best == pytest.approx(nx.dijkstra_path_length(graph, 0, goal))


@given(EDGES, NODES)
def test_the_searches_of_networkx_are_accepted(edges, goal):
    graph, case = both(edges, goal)
    by_cost, cheapest = nx.single_source_dijkstra(graph, 0)
    for algorithm, order, paths in (
        (bfs.BFS, nx.bfs_tree(graph, 0), nx.shortest_path(graph, 0)),
        (dfs.DFS, nx.dfs_preorder_nodes(graph, 0), nx.shortest_path(nx.dfs_tree(graph, 0), 0)),
        (astar.ASTAR, by_cost, cheapest),
    ):
        assert not broken(algorithm, case, until(goal, order), paths.get(goal))


@given(EDGES, st.randoms(use_true_random=False))
def test_an_order_is_breadth_first_exactly_when_networkx_depths_never_fall(edges, rng):
    graph, case = both(edges, goal=9)
    depth = nx.single_source_shortest_path_length(graph, 0)
    order = sorted(depth, key=lambda state: depth[state] + rng.uniform(0, 1.3))
    depths = [depth[state] for state in order]
    assert bool(broken(bfs.BFS, case, order)) == (depths != sorted(depths))


@given(EDGES, st.integers(1, 6))
def test_a_path_is_best_exactly_when_networkx_finds_none_cheaper(edges, goal):
    graph, case = both(edges, goal)
    for path in nx.all_simple_paths(graph, 0, goal):
        dear = (
            nx.path_weight(graph, path, "weight") > nx.dijkstra_path_length(graph, 0, goal) + 1e-9
        )
        assert ("best" in broken(astar.ASTAR, case, path[:-1], path)) == dear


FORK = sketch("fork", "S A, S B, A B, A C, B G")


@pytest.mark.parametrize(
    ("algorithm", "asked", "found_after", "rules"),
    [
        (bfs.BFS, "SSSAAB", 6, set()),  # asking again at once
        (bfs.BFS, "SABSBG", 3, set()),  # pricing the path
        (bfs.BFS, "SABG", 4, set()),  # asking about the goal before testing it
        (bfs.BFS, "SASB", 4, {"repeat"}),
        (bfs.BFS, "SACB", 4, {"order"}),
        (bfs.BFS, "SBAGC", 3, {"stop"}),
        (bfs.BFS, "SBAC", 3, {"stop"}),  # the goal had its turn
        (dfs.DFS, "SACB", 4, set()),
        (dfs.DFS, "SACAB", 5, set()),  # resuming A
        (dfs.DFS, "SACSB", 5, set()),  # B belongs to S, by first discovery
        (dfs.DFS, "SASB", 4, {"repeat"}),  # A still had C to try
        (dfs.DFS, "SBA", 2, {"stop"}),
    ],
)
def test_records(algorithm, asked, found_after, rules):
    assert broken(algorithm, FORK, asked, "SBG", {"G": found_after}) == rules


def test_dfs_must_keep_to_one_reading():
    case = sketch("", "S A, S B, A B, A C, B D, B E, B F, D E", goals="none")
    assert not broken(dfs.DFS, case, "SABDEFC")  # B belongs to A, by latest discovery
    assert not broken(dfs.DFS, case, "SACBDFE")  # E belongs to B, by first discovery
    assert broken(dfs.DFS, case, "SABDFEC") == {"order"}  # each reading for half of the run


@pytest.mark.parametrize("part", [bfs, dfs, astar])
def test_each_difficulty_stays_in_its_own_check(part):
    cases = [(check, case) for check in part.CHECKS for case in check.cases(["a", "b"])]
    for holds in (
        lambda case: not case.solvable,
        lambda case: case.start in case.goals,
        lambda case: case.has_falsy_state,
        lambda case: case.state_type == "unorderable",
        lambda case: case.state_type == "counted",
        lambda case: max(case.steps_to.values()) > 100,
    ):
        assert len({check.title for check, case in cases if holds(case)}) == 1
    assert len({check.title for check, case in cases if not case.consistent}) == (part is astar)
    assert sum(count for check in part.CHECKS for _, count in check.random) >= 100


@pytest.mark.parametrize("part", [bfs, dfs, astar])
def test_rewording_a_title_changes_no_case(part):
    def drawn(check, **change):
        cases = replace(check, **change).cases(["a"])
        return [(case.edges, case.start, case.goals, case.h) for case in cases]

    for check in part.CHECKS:
        assert drawn(check, title="in other words") == drawn(check)
        assert (drawn(check, id="another") != drawn(check)) == bool(check.random)


def test_every_heuristic_that_we_hand_out_is_admissible():
    cases = [case for check in astar.CHECKS for case in check.cases(list("abcde"))]
    for case in [*cases, inconsistent(Random(0))]:
        found = flaws(case.edges, case.goals, {s: case.h.get(s, 0) for s in case.edges})
        assert not any(hasattr(flaw, "true_cost") for flaw in found), case
