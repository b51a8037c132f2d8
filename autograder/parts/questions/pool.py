"""Makes the graphs and mazes from which variants are drawn. Each term gets a pool of them.

Each kind is drawn at random until it is fit, which means as hard as all the others. That test
says much about the answers, so students get only the entries that passed it.
"""

from collections.abc import Callable
from itertools import combinations, pairwise
from random import Random
from typing import Any

from autograder.parts.questions import claims, key
from support import grids
from support.checks.parts.questions import variant
from support.checks.parts.questions.traces import SEARCHES
from support.checks.parts.questions.variant import HEURISTICS, PLACES, WEIGHTS, HeuristicTable
from support.checks.parts.searches.case import Case
from support.distances import distances_to

Entry = Any  # as it stands in pool.json

SIZE = 100
ONE_WAY, EITHER_WAY = ("SA", "SB", "CG", "DG"), ("AC", "BD", "AB", "AD", "CD")
STEPS = {"astar_trace": {5}, "ucs_trace": {6}, "greedy_trace": {4}, "bfs_trace": {5, 6}}


def _edges(rng: Random) -> str:
    pairs = [*ONE_WAY, *(pair[:: rng.choice((1, 1, -1))] for pair in EITHER_WAY)]
    return ", ".join(f"{pair[0]} {pair[1]} {rng.randint(1, 9)}" for pair in sorted(pairs))


def _near_the_truth(rng: Random, edges: str, below: int, above: int) -> list[float]:
    true = distances_to(variant.read_graph({"edges": edges}).edges, "G")
    guess = {x: max(1, true.get(x, 0) + rng.randint(-below, above)) for x in PLACES}
    return [0 if x == "G" else guess[x] for x in PLACES]


def draw_graph(rng: Random) -> Entry:
    """True distances in a graph with lower costs are a consistent heuristic."""
    edges = _edges(rng)
    relaxed = {
        source: {target: max(1, cost - rng.randint(0, 4)) for target, cost in out.items()}
        for source, out in variant.read_graph({"edges": edges}).edges.items()
    }
    return {"edges": edges, "h": [distances_to(relaxed, "G").get(x, 0) for x in PLACES]}


def fit_graph(entry: Entry) -> bool:
    """No two searches may share an order. DFS is left out, since it may take almost any."""
    case = variant.read_graph(entry)
    if not case.consistent or len(case.steps_to) < len(PLACES):
        return False
    orders = {}
    for name, steps in STEPS.items():
        orders[name] = set(key.legal_orders(SEARCHES[name], case))
        if {len(order) for order in orders[name]} != steps:
            return False
    apart = not any(one & other for one, other in combinations(orders.values(), 2))
    return apart and all(_improves(case, order) for order in orders["astar_trace"])


def _improves(case: Case, order: str) -> bool:
    """Say whether A* takes some state by a cheaper way than the first that it found."""
    replay, first = SEARCHES["astar_trace"].replay(case), dict[str, float]()
    for state in order:
        replay.expand(state)
        first = replay.g | first
    return any(replay.g[state] < first[state] for state in order)


def draw_table(rng: Random) -> Entry:
    edges, spreads = _edges(rng), rng.sample([(2, 0), (5, 0), (2, 1)], 3)
    columns = (_near_the_truth(rng, edges, *spread) for spread in spreads)
    return {"edges": edges} | dict(zip(HEURISTICS, columns, strict=True))


def fit_table(entry: Entry) -> bool:
    return _fit_heuristics(variant.read_table(entry))


def draw_delivery(rng: Random) -> Entry:
    marks, letters = rng.sample("SPG###......", 12), iter("ABCDEJ")
    cells = "".join(next(letters) if mark == "." else mark for mark in marks)
    choices = [*claims.WITHOUT_PARCEL], [*claims.WITH_PARCEL]
    town = {"town": [cells[:4], cells[4:8], cells[8:]]}
    return town | {h: [rng.choice(formulas) for formulas in choices] for h in HEURISTICS}


def fit_delivery(entry: Entry) -> bool:
    return _fit_heuristics(claims.as_table(variant.read_delivery(entry)))


def _fit_heuristics(table: HeuristicTable) -> bool:
    """Two are admissible, one of those is consistent, and the only dominance is between them.

    A witness has to be looked for: no claim of the first two kinds fails at over a third of places.
    """
    graph = table.graph
    if not len(graph.edges) == len(graph.steps_to) == len(distances_to(graph.edges, graph.goals)):
        return False
    holding = {}
    for quality, count in (("admissible", 2), ("consistent", 1), ("dominates", 1)):
        tried = claims.trials(table, quality)
        share = {name: len(claims.witnesses(each)) / len(each) for name, each in tried.items()}
        holding[quality] = [name for name in share if not share[name]]
        is_obvious = quality != "dominates" and max(share.values()) > 1 / 3
        if is_obvious or len(holding[quality]) != count:
            return False
    return set(holding["dominates"][0].split(" >= ")) == set(holding["admissible"])


def draw_maze(rng: Random) -> Entry:
    grid = grids.carve(9, 7, rng, loops=0.5)
    muddy = [[cost * rng.choice((1, 1, 1, 1, 3, 4)) for cost in row] for row in grid]
    start, goal = (rng.choice((0, 2, 4, 6)), 0), (rng.choice((0, 2, 4, 6)), 8)
    return grids.draw(muddy, start, [goal]).split()


def fit_maze(entry: Entry) -> bool:
    """Each higher weight saves work, both above 1 pay for it, and no tie changes a cost."""
    case = key.as_case("\n".join(entry))
    least = min(case.cost_to[goal] for goal in case.goals)
    try:
        if any(min(key.endings(case, w)).cost == least for w in WEIGHTS if w > 1):
            return False
        runs = [key.endings(case, weight) for weight in WEIGHTS]
    except key.Unfit:
        return False
    costs = [{ending.cost for ending in run} for run in runs]
    counts = [sorted(ending.expanded for ending in run) for run in runs]
    return (
        all(len(cost) == 1 for cost in costs)
        and all(more[0] > fewer[-1] + 1 for more, fewer in pairwise(counts))
        and all(count[-1] - count[0] <= 4 for count in counts)
    )


KINDS: dict[str, tuple[Callable[[Random], Entry], Callable[[Entry], bool]]] = {
    "graphs": (draw_graph, fit_graph),
    "tables": (draw_table, fit_table),
    "deliveries": (draw_delivery, fit_delivery),
    "mazes": (draw_maze, fit_maze),
}


def fit_entries(kind: str, seed: int | str, count: int = SIZE) -> list[Entry]:
    (draw, fit), rng = KINDS[kind], Random(f"{seed} {kind}")
    found: list[Entry] = []
    while len(found) < count:
        if fit(entry := draw(rng)) and entry not in found:
            found.append(entry)
    return found


def draw_pool(term: str) -> variant.Pool:
    return {"term": [term]} | {kind: fit_entries(kind, term) for kind in KINDS}
