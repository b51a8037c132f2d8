"""The part `variants`."""

from pathlib import Path

import pytest

from fault_toolkit import about, ids
from support import DirectedGraph, romania
from toolkit import failed, grade_part, solution

OTHER = (Path(__file__).parent / "submissions/correct_variants.py").read_text()
SEARCH = solution("search.py")


def grade(folder, *edits, text=None, search=SEARCH, seed=1):
    files = {"more_search.py": text or solution("more_search.py", *edits), "search.py": search}
    return grade_part(folder, "variants", files, seed)


def test_the_textbook_figures(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "solution")
    from solution import more_search as model

    edges = [("S", "A", 1), ("A", "G", 100), ("S", "B", 10), ("B", "G", 10)]
    trap = DirectedGraph.from_edges(edges, "S", ["G"], {"A": 1, "B": 10})

    def costs(search):
        paths = [(problem, search(problem)[0]) for problem in (trap, romania())]
        return [sum(p.get_successors(a)[b] for a, b in zip(x, x[1:])) for p, x in paths]  # noqa: B905, RUF007

    assert costs(model.greedy) == [101, 450]
    assert costs(model.ucs) == costs(model.ida_star) == [20, 418]
    assert model.weighted_astar(romania(), 0) == model.ucs(romania())


CORRECT = {
    "the solution": {},
    "no reopening and no recursion": {"text": OTHER},
    "stale entries expanded": {"search": SEARCH.replace("g > best[state]", "False")},
    "random ties": {
        "search": "import random\n" + SEARCH.replace("next(ticket)", "random.random()")
    },
    "goal tested before the bound": {
        "text": solution(
            "more_search.py",
            ("        if (f :=", "        problem.is_goal_state(path[-1])\n        if (f :="),
        )
    },
    "successors asked for again after each child": {
        "text": solution(
            "more_search.py", ("path.pop()", "path.pop(); problem.get_successors(path[-1])")
        )
    },
}


@pytest.mark.slow_except("no reopening")
@pytest.mark.parametrize("name", CORRECT)
def test_correct_variants_get_full_marks(name, tmp_path):
    for seed in range(4):
        assert not failed(grade(tmp_path, seed=seed, **CORRECT[name]))


H, WEIGHTED = "problem.heuristic(state)", "g + weight * problem.heuristic(state)"
FAULTY = [
    ("ucs", "uses-heuristic", ("state: g)", f"state: g + {H})")),
    ("greedy", "uses-path-cost", (f"state: {H}", f"state: g + {H}")),
    ("greedy", "ignores-heuristic", (f"state: {H}", "state: g")),
    ("weighted_astar", "ignores-weight", (WEIGHTED, f"weight * (g + {H})")),
    ("weighted_astar", "ignores-weight", (WEIGHTED, f"g + (weight or 1) * {H}")),
    ("weighted_astar", "weights-path-cost", (WEIGHTED, f"weight * g + {H}")),
    ("weighted_astar", "scales-heuristic", (WEIGHTED, f"g + (weight + 0.2) * {H}")),
    (
        "ida_star",
        "keeps-a-frontier",
        ("    path = [problem", "    return weighted_astar(problem, 1)\n    path = [problem"),
    ),
    (
        "ida_star",
        "ignores-heuristic",
        ("problem.heuristic(path[-1])", "0"),
        ("problem.heuristic(path[0])", "0"),
    ),
    (
        "ida_star",
        "goal-beyond-bound",
        ("> bound:", "> bound and not problem.is_goal_state(path[-1]):"),
    ),
    ("ida_star", "bound-jumps", ("bound = next_bound", "bound += 1")),
    ("ida_star", "no-cycle-check", ("child not in path", "True")),
    ("ida_star", "no-cycle-check", ("child not in path", "child not in path[-2:]")),
    ("ida_star", "wrong-max-frontier-size", ("max(deepest, len(path))", "len(path)")),
    ("ida_star", "rounds-never-end", ("next_bound == math.inf", "False")),
    ("ida_star", "counts-one-round", ("bound = next_bound", "bound, expanded = next_bound, 0")),
    (
        "ida_star",
        "prunes-visited",
        (
            "child not in path:",
            "child not in path and child not in seen:\n                seen.add(child)",
        ),
        ("bound = next_bound", "bound = next_bound; seen.clear()"),
        ("deepest = 0", "deepest = 0; seen = set()"),
    ),
    (
        "ida_star",
        "keeps-every-state",
        ("path.append(child)", "path.append(child); seen.add(child)"),
        ("deepest = 0", "deepest = 0; seen = set()"),
    ),
]


# In percent of the function, where it is not 35.
PRICES = {
    **dict.fromkeys(("uses-heuristic", "uses-path-cost", "keeps-a-frontier"), 50),
    **{"scales-heuristic": 25, "bound-jumps": 20, "rounds-never-end": 10},
    **dict.fromkeys(("wrong-max-frontier-size", "counts-one-round"), 5),
}
POINTS = {"ucs": 4.5, "greedy": 4.5, "weighted_astar": 4.5, "ida_star": 6.5}


@pytest.mark.slow_except("uses-heuristic", "bound-jumps")
@pytest.mark.parametrize("row", FAULTY, ids=lambda row: row[1])
def test_a_mistake_is_named_and_costs_only_its_own_search(row, tmp_path):
    search, diagnosis, *edits = row
    entries = failed(report := grade(tmp_path, *edits))
    assert ids(report) == [diagnosis]
    assert report.score == about(20 - POINTS[search] * PRICES.get(diagnosis, 35) / 100)
    assert {entry.title.split()[0] for entry in entries} == {search}
    if diagnosis == "keeps-a-frontier":
        assert "memory" in entries[-1].title
