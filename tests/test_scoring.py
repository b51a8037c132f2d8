"""Wrong work is marked in proportion, and is told nothing untrue."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.checks.findings import Cost, Finding, Judgement
from support.checks.grading.loop import Round
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import entries, show_entries
from support.checks.part import Check, Part, Verdict
from support.checks.points import total
from toolkit import failed, grade_part, solution

BFS = "return graph_search(problem, take=deque.popleft)"
DFS = "return graph_search(problem, take=deque.pop)"
F = "g + problem.heuristic(state)"
ASTAR = f"return best_first(problem, priority=lambda g, state: {F})"
PATH = "return path[::-1]"
MARK = "if child not in parents:\n                parents[child] = state"
SUCCESSORS = "for child in problem.get_successors(state):"
CLOSED = "best = {start: 0.0}", "best, closed = {start: 0.0}, set()"
NEVER_REOPENS = (
    "if child not in best or new_g < best[child]:",
    "closed.add(state)\n            if child not in closed and new_g < best.get(child, 1e99):",
)
TIES = "itertools.count()", "itertools.repeat(0)"


def graded(folder, part, *edits):
    file = "eight_puzzle.py" if part == "puzzle" else "search.py"
    return grade_part(folder, part, {file: solution(file, *edits)})


def share(made):
    return total(e.score for e in made) / total(e.max_score for e in made)


def said(made):
    return " ".join(" ".join(entry.output for entry in made).split())


def diagnoses(made):
    return {e.diagnosis for e in made} - {None}


@pytest.mark.slow_except("dfs", "astar", "puzzle")
@pytest.mark.parametrize(
    ("part", "edits", "least", "most"),
    [
        ("dfs", [(DFS, "return bfs(problem)")], 0, 0.25),
        ("dfs", [(DFS, "return astar(problem)")], 0, 0.25),
        ("bfs", [(BFS, "return dfs(problem)")], 0, 0.25),
        ("astar", [(ASTAR, "return bfs(problem)")], 0, 0.25),
        ("astar", [(F, "0")], 0.35, 0.5),
        ("astar", [(F, "g")], 0.5, 0.7),
        ("astar", [(F, "problem.heuristic(state)")], 0.5, 0.7),
        ("bfs", [(MARK, "if True:\n                parents.setdefault(child, state)")], 0.6, 0.8),
        ("puzzle", [("self.tiles == other.tiles", "bool({*enumerate(self.tiles)} & {*enumerate(other.tiles)})")], 0.5, 0.75),
        *(
            (part, [(PATH, wrong)], 0.7, 0.95)
            for part in ("bfs", "dfs", "astar")
            for wrong in ("return path", "return path[-2::-1]", "return path[:0:-1]")
        ),
        ("astar", [CLOSED, NEVER_REOPENS, TIES], 0.85, 0.99),
        ("bfs", [("child not in parents", "child not in list(parents)")], 0.85, 0.99),
    ],
)  # fmt: skip
def test_the_share_of_a_part_before_any_credit_for_a_slip(part, edits, least, most, tmp_path):
    assert least <= share(graded(tmp_path, part, *edits)) <= most


@pytest.mark.slow_except("return None")
@pytest.mark.parametrize("ending", ["return None", "return [goal]", "raise KeyError(goal)"])
def test_a_spoilt_path_does_not_hide_that_the_order_was_right(ending, tmp_path):
    passed = {entry.check for entry in graded(tmp_path, "dfs", (PATH, ending)) if entry.passed}
    assert passed >= {"order", "stops", "cycles", "no-path", "afresh"}
    assert not passed & {"path", "deep-path"}


def test_a_backwards_path_hides_no_other_fault(tmp_path):
    no_path = "append(child)\n    return result(None,", "append(child)\n    return result([],"
    made = graded(tmp_path, "bfs", (PATH, "return path"), no_path)
    assert [entry.check for entry in failed(made)] == ["path", "no-path"]
    assert diagnoses(made) == {"path-backwards", "no-path-placeholder"}


def test_a_puzzle_of_constants_earns_nothing(tmp_path):
    source = """from support import InformedProblemState
class EightPuzzle(InformedProblemState):
    def __init__(self, tiles): self.tiles = list(tiles)
    def __str__(self): return ""
    def equals(self, other): return True
    def illegal(self): return False
    def operatorNames(self): return ["up"]
    def applyOperators(self): return [self]
    def heuristic(self, goal): return 0
tiles_out_of_place = manhattan_distance = is_solvable = lambda state, goal: 0
"""
    assert share(grade_part(tmp_path, "puzzle", {"eight_puzzle.py": source})) == 0


UNIT_COSTS = "new_g = g + cost", "new_g = g + 1"


@pytest.mark.slow_except("every move cost 1")
@pytest.mark.parametrize(
    ("part", "edits", "told", "fact", "never"),
    [
        ("bfs", [(PATH, "return [goal]")], set(), "begins at G", "not states"),
        ("bfs", [("frontier.append(child)", "pass")], set(), "You reached A, B, C, but stopped without expanding them", "frontier at the end"),
        ("bfs", [("problem.is_goal_state", "problem.is_goal")], {"no-such-method"}, "is_goal", "many goals"),
        ("astar", [UNIT_COSTS], {"ignores-costs"}, "every move cost 1", "Waiting"),
        ("astar", [UNIT_COSTS, TIES], {"ignores-costs", "compares-states"}, "", "whole list"),
        ("astar", [("priority(new_g, child), next", "child, next")], {"orders-by-state", "compares-states"}, "their names", "forever"),
        ("bfs", [(SUCCESSORS, f"{SUCCESSORS}\n            child = child[0] if type(child) is tuple else child")], {"takes-states-apart"}, "tuples", "treats as false"),
        ("astar", [("best = {start: 0.0}", "best, done = {start: 0.0}, []"), ("new_g = g + cost", "new_g = g + cost + 0 * (child in done)\n            done.append(state)")], {"linear-scan"}, "compared", "cheap"),
        ("bfs", [("frontier = deque([start])", "frontier = KEPT\n    frontier.append(start)"), ("def path_to", "KEPT = deque()\ndef path_to")], {"kept-state"}, "an earlier call", "cycles"),
    ],
)  # fmt: skip
def test_a_hint_is_true_or_left_out(part, edits, told, fact, never, tmp_path):
    made = graded(tmp_path, part, *edits)
    assert diagnoses(made) == told
    assert fact in said(made) and never not in said(made)


def test_running_on_past_the_goal_is_said_first(tmp_path):
    edits = (
        ("            return result(path_to(state, parents), expanded, largest)\n        expanded += 1\n        for child in", "            pass\n        expanded += 1\n        for child in"),
        ("append(child)\n    return result(None,", "append(child)\n    return result(path_to(state, parents),"),
    )  # fmt: skip
    made = graded(tmp_path, "dfs", *edits)
    assert failed(made)[0].diagnosis == "goes-on-after-goal"
    assert next(entry for entry in made if entry.check == "order").passed


@given(
    st.floats(0, 200).map(lambda points: round(points, 3)),
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from([0, 0.35, 0.999, 1]), st.booleans()), min_size=1),
)  # fmt: skip
def test_entries_add_up_and_only_a_pass_has_full_marks(points, rows):
    checks = [Check(f"check {index}", weight) for index, (weight, _, _) in enumerate(rows)]
    mended = [index for index, (_, credit, mends) in enumerate(rows) if mends and credit < 1]
    slips = [
        Finding("slip", [Cost(n, 1 - rows[n][1], True)], "", found_by="repair") for n in mended
    ]
    rest = [Finding("unknown", [Cost(n, 1 - row[1])], "") for n, row in enumerate(rows) if row[1] < 1 and n not in mended]  # fmt: skip
    repaired = [1 if n in mended else row[1] for n, row in enumerate(rows)]
    judgement = Judgement([Verdict(credit) for _, credit, _ in rows], slips + rest, (), repaired)
    run = Round("part", Part(checks=checks, grade=lambda context: []), points)
    made = entries(run, judgement, SlipPolicy(keep=0.5))
    assert total(entry.max_score for entry in made) == points
    for entry in made:
        assert 0 <= entry.score <= entry.max_score
        assert entry.passed == (entry.score == entry.max_score) or not entry.max_score
    plain = entries(run, judgement, SlipPolicy(keep=0))
    assert all(entry.score >= other.score for entry, other in zip(made, plain, strict=True))
    regained = sum(plain[n].max_score - plain[n].score for n in mended)
    assert total(e.score for e in made) >= total(
        e.score for e in plain
    ) + regained / 2 - 0.02 * len(rows)


def test_a_part_with_full_marks_takes_one_line(tmp_path):
    assert show_entries(graded(tmp_path, "bfs")).split() == [
        "ok",
        "bfs:",
        "all",
        "13",
        "checks",
        "15",
        "/",
        "15",
    ]
