"""A program with several faults: each gets its line, and the mark follows the faults."""

import pytest

from autograder.grading import grade
from test_searches import CORRECT
from test_slips import BFS, UNCALLED, configured, line_of, located
from toolkit import CONFIG, failed, solution, write

ASTAR = """\
import heapq
import itertools


def astar(problem):
    start, tick = problem.get_start_state(), itertools.count()
    heap, best, parents = [(0, next(tick), 0, start)], {start: 0}, {start: None}
    closed = set()
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            path = []
            while state is not None:
                path.append(state)
                state = parents[state]
            return path[::-1], stats | {"path_length": len(path)}
        closed.add(state)
        stats["states_expanded"] += 1
        for child, cost in problem.get_successors(state).items():
            if False:
                continue
            through = g + cost
            if child not in best or through < best[child]:
                best[child] = through
                parents[child] = state
                f = through + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), through, child))
        stats["max_frontier_size"] = max(stats["max_frontier_size"], len(heap))
    return None, stats
"""
DFS = BFS.replace("def bfs", "def dfs").replace("popleft", "pop")
SOURCES = {"bfs": BFS, "dfs": DFS, "astar": ASTAR}

# Each fault is (old, new, its id, a text on its line).
UNIT_COSTS = "g + cost", "g + 1", "ignores-costs", "g + 1"
NEVER_IMPROVES = " or through < best[child]:", ":", "never-improves", "not in best:"
NEVER_REOPENS = "if False", "if child in closed", "never-reopens", "in closed"
PARENTS_H = "heuristic(child)", "heuristic(state)", "parents-heuristic", "heuristic(state)"
BARE_NONE = "return None, stats", "return None", "no-path-bare-none", "return None"
BACKWARDS = "path.reverse()", "path.reverse", "path-backwards", "path.reverse"
TYPO = "frontier.append(child)", "fronteir.append(child)", "slip", "fronteir"
NO_COLON = "while frontier:", "while frontier", "slip", "while frontier"
NO_PREFIX = "heapq.heappop", "heappop", "slip", "heappop"
BAD_METHOD = "is_goal_state", "isGoalState", "no-such-method", "isGoalState"
WRONG_END = "frontier.pop()", "frontier.popleft()", "wrong-end-of-frontier", "popleft"


def draft(part, *faults):
    source = SOURCES[part]
    for old, new, *_ in faults:
        assert source.count(old) == 1
        source = source.replace(old, new)
    return source


def marked(folder, part, source):
    """Return the share of the part, and each named line with its finding's id."""
    made = located(folder, part, {"search.py": source})
    findings = failed(made)[0].extra_data["findings"]
    points = [each["points"] for each in findings]
    assert points == sorted(points, reverse=True)
    return round(sum(e.score for e in made) / 20, 4), {(f["id"], f["line"]) for f in findings}


@pytest.mark.parametrize(
    ("part", "faults", "share"),
    [
        ("bfs", [TYPO], 0.8),
        ("bfs", [TYPO, BACKWARDS], 0.755),
        ("bfs", [NO_COLON, TYPO, BAD_METHOD], 0.4),
        ("bfs", [("from collections import deque", "", "slip", "deque([")], 0.8),
        ("bfs", [("expanded, largest, path = 0, 1,", "largest, path = 1,", "slip", "expanded += 1")], 0.8),
        ("dfs", [WRONG_END], 0.5),
        ("dfs", [WRONG_END, TYPO], 0.3),
        ("astar", [UNIT_COSTS, NEVER_IMPROVES], 0.5),
        ("astar", [PARENTS_H, NEVER_REOPENS, BARE_NONE], 0.4),
        ("astar", [NO_PREFIX, NEVER_REOPENS], 0.71),
        ("astar", [("heap, (f, next(tick), through, child))", "heap, (f, 0, through, child))", "compares-states", "(f, 0")], 0.9875),
    ],
    ids=lambda value: "+".join(fault[2] for fault in value) if isinstance(value, list) else None,
)  # fmt: skip
def test_each_fault_gets_its_line_and_its_price(part, faults, share, tmp_path):
    source = draft(part, *faults)
    expected = {(id, line_of(text, source)) for _, _, id, text in faults}
    assert marked(tmp_path, part, source) == (pytest.approx(share, abs=0.002), expected)


def test_a_better_g_that_is_not_pushed_again(tmp_path):
    push = "                heapq.heappush(heap, (f, next(tick), through, child))"
    source = draft(
        "astar",
        (push, f"                if is_new:\n    {push}"),
        ("                best[child] =", "                is_new = child not in best\n                best[child] ="),
        ("if g > best[state]:\n            continue", "g = best[state]"),
    )  # fmt: skip
    share, named = marked(tmp_path, "astar", source)
    assert share == 0.5 and ("priority-not-updated", line_of("if is_new", source)) in named


def test_a_repeat_is_named_at_both_ends(tmp_path):
    source = """\
def bfs(problem):
    paths, done, expanded, largest = [[problem.get_start_state()]], set(), 0, 1
    while paths and not problem.is_goal_state(paths[0][-1]):
        path = paths.pop(0)
        done.add(path[-1])
        expanded += 1
        paths += [path + [each] for each in problem.get_successors(path[-1]) if each not in done]
        largest = max(largest, len(paths))
    stats = {"states_expanded": expanded, "max_frontier_size": largest}
    return (paths or [None])[0], stats | {"path_length": len((paths or [[]])[0])}
"""
    lines = {line_of(text, source) for text in ("done.add", "get_successors")}
    assert marked(tmp_path, "bfs", source) == (0.875, {("expands-duplicates", n) for n in lines})


ON_A_LIST = "deque([start])", "[start]"


@pytest.mark.parametrize(
    ("part", "worse", "better"),
    [
        ("dfs", draft("dfs", WRONG_END, ON_A_LIST), draft("dfs", WRONG_END)),
        ("dfs", draft("dfs", WRONG_END, ("frontier.append(child)", "pass")), draft("dfs", WRONG_END)),
        ("astar", draft("astar", ("through + problem", "-problem")), draft("astar", ("through + problem", "problem"))),
        ("dfs", f"{BFS}\ndef dfs(problem):\n    bfs(problem)\n    return bfs(problem)", f"{BFS}\ndef dfs(problem):\n    return bfs(problem)"),
    ],
    ids=["popleft on a list", "no append", "minus h", "calls bfs twice"],
)  # fmt: skip
def test_mending_a_fault_does_not_lower_the_mark(part, worse, better, tmp_path):
    assert marked(tmp_path, part, worse)[0] <= marked(tmp_path, part, better)[0] <= 0.5


def test_a_search_that_hands_its_job_over_earns_nothing_but_a_shared_loop_does(tmp_path):
    handed = f"{BFS}\ndef dfs(problem):\n    return bfs(problem)\n"
    assert marked(tmp_path, "dfs", handed) == (
        0,
        {("another-algorithm", line_of("return bfs", handed))},
    )
    assert (
        marked(tmp_path, "dfs", solution("search.py", ("take=deque.pop)", "take=deque.popleft)")))[
            0
        ]
        == 0.5
    )


def test_the_same_cause_is_claimed_only_where_the_repair_mends_the_check(tmp_path):
    scan = "child not in parents", "child not in list(parents)"
    made = located(tmp_path, "bfs", {"search.py": draft("bfs", TYPO, scan)})
    same = {entry.check for entry in made if "Same cause" in entry.output}
    assert "order" in same and "list-scan" not in same


def test_a_missing_half_of_the_result_is_put_at_the_return_and_not_in_the_helper(tmp_path):
    source = draft("bfs", ("            path = route(parents, state)\n            break", "            return route(parents, state)"))  # fmt: skip
    assert {line for _, line in marked(tmp_path, "bfs", source)[1]} == {
        line_of("return route", source)
    }


def test_nodes_that_cannot_be_compared_cost_one_slip(tmp_path):
    node = "class Entry:\n    def __init__(self, f, g, state):\n        self.f, self.g, self.state = f, g, state\n\n\n"
    source = node + draft(
        "astar",
        ("(0, next(tick), 0, start)", "Entry(0, 0, start)"),
        ("(f, next(tick), through, child)", "Entry(f, through, child)"),
        ("_, _, g, state = heapq.heappop(heap)", "_, g, state = vars(heapq.heappop(heap)).values()"),
    )  # fmt: skip
    assert marked(tmp_path, "astar", source)[0] == 0.8


@pytest.mark.parametrize(
    ("part", "file", "edits", "ids"),
    [
        ("puzzle", "eight_puzzle.py", [("moved = list(tiles)", "moved = lst(tiles)"), ("sum(tile != wanted", "sum(tile == wanted")], 2),
        pytest.param("heuristics", "heuristics.py", [("def dots_heuristic", "def dots_heuristic(maze, at, dots):\n    return max(abs(at[0] - r) + abs(at[1] - c) for r, c in dots)\n\n\ndef unused")], 1, marks=pytest.mark.slow),
    ],
    ids=["puzzle", "heuristics"],
)  # fmt: skip
def test_the_chain_in_other_parts(part, file, edits, ids, tmp_path):
    made = located(tmp_path, part, {file: solution(file, *edits)})
    slips = [f for f, _ in failed(made)[0].priced if f.found_by == "repair"]
    assert len(slips) == ids and all(finding.repair and finding.places for finding in slips)


def test_a_new_cap_or_keep_reruns_nothing(tmp_path):
    folder = write(tmp_path / "work", {"search.py": UNCALLED.replace(*TYPO[:2])})
    first = grade(folder, configured(tmp_path, ""), ["bfs"])
    (folder / "search.py").write_text("")  # so that running it again would score 0
    for keys, score in (("cap = 0.1", 12.825), ("keep = 0.9", 13.365), ("keep = 0", 0)):
        config = configured(tmp_path, f"\n[slips]\n{keys}\n")
        again = grade(folder, config, ["bfs"], known=first.judged)
        assert again.score == pytest.approx(score, abs=0.4 if not score else 0.02)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("removes_and_heapifies", "heapq.heapify(heap)", "pass"),
        ("own_heap_decrease_key", "self.nodes[at : at + 1] =", "self.nodes[at:at] ="),
    ],
)
def test_a_heap_that_is_badly_kept_fails_on_the_public_cases(name, right, wrong, tmp_path):
    assert CORRECT.count(right) == 1
    work = write(tmp_path, {"search.py": f"{CORRECT.replace(right, wrong)}\nastar = astar_{name}"})
    config = configured(tmp_path, "\n[slips]\nkeep = 0\nshow_line = false\n")
    assert "order" in {entry.check for entry in failed(grade(work, config, ["astar"]).entries)}


def test_a_wrong_priority_does_not_hide_that_nothing_is_reopened(tmp_path):
    source = draft("astar", NEVER_REOPENS, PARENTS_H)
    assert "reopening" in {
        entry.check for entry in failed(located(tmp_path, "astar", {"search.py": source}))
    }


@pytest.mark.slow
def test_a_swap_in_the_boards_own_list_is_traced_to_its_second_name(tmp_path):
    source = """\
from support import InformedProblemState

class EightPuzzle(InformedProblemState):
    def __init__(self, tiles):
        self.tiles = list(tiles)

    def illegal(self):
        return False

    def applyOperators(self):
        blank = self.tiles.index(0)
        shared = self.tiles
        shared[blank], shared[blank - 1] = shared[blank - 1], 0
        return [EightPuzzle(shared)]
"""
    made = located(tmp_path, "puzzle", {"eight_puzzle.py": source})
    [finding] = [f for entry in made for f, _ in entry.priced if f.id == "changes-original"]
    assert [place.line for place in finding.places] == [line_of("shared = ", source)]


@pytest.mark.slow
def test_an_unknown_name_is_mended_where_it_is_read_and_not_in_the_caller(tmp_path):
    entry = "class Entry:\n    def __init__(self, g):\n        self.through = g\n\n    def f(self, h):\n        return through + h\n\n\n"
    source = entry + draft(
        "astar",
        NEVER_IMPROVES,
        ("through + problem.heuristic(child)", "Entry(through).f(problem.heuristic(child))"),
    )
    assert marked(tmp_path, "astar", source)[1] == {
        ("slip", line_of("return through", source)),
        ("never-improves", line_of("not in best:", source)),
    }


GIVES_UP_ON_A_DEAD_END = """\
def dfs(problem, here=None, seen=set(), trail=[]):
    if here is None:
        here = problem.get_start_state()
    seen.add(here)
    trail.append(here)
    stats = {"path_length": len(trail), "states_expanded": len(seen), "max_frontier_size": 1}
    if problem.is_goal_state(here):
        return trail, stats
    for child in problem.get_successors(here):
        if child not in seen:
            return dfs(problem, child, seen, trail)
    return None, stats | {"path_length": 0}
"""


def test_no_fault_is_reported_that_only_our_own_edit_made(tmp_path):
    entries = grade(write(tmp_path, {"search.py": GIVES_UP_ON_A_DEAD_END}), CONFIG, ["dfs"]).entries
    findings = [finding for entry in entries for finding, _ in entry.priced]
    assert findings[0].places[0].line == 11 and "runaway" not in [each.id for each in findings]
