"""Wrong work is marked in proportion, and is told nothing untrue."""

import math
import runpy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fault_toolkit
from autograder import ROOT
from fault_toolkit import about, ids, located, named
from support.checks.findings import Finding, Judgement, Loss
from support.checks.grading.loop import Round
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import Report
from support.checks.grading.wording import fault_list, in_short
from support.checks.part import Check, Part, Settings, Verdict
from support.checks.parts.searches.part import search_part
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


def said(report):
    tests = (fault.finding.test for fault in report.faults)
    return " ".join(" ".join([fault_list(report), *tests]).split())


def share(report):
    return report.score / report.max_score


@pytest.mark.slow_except("dfs", "astar")
@pytest.mark.parametrize(
    ("part", "edits", "due"),
    [
        ("dfs", [(DFS, "return bfs(problem)")], 0),
        ("dfs", [(DFS, "return astar(problem)")], 0),
        ("bfs", [(BFS, "return dfs(problem)")], 0),
        ("astar", [(ASTAR, "return bfs(problem)")], 0),
        ("astar", [(F, "0")], 0.5),
        ("astar", [(F, "g")], 0.65),
        ("astar", [(F, "problem.heuristic(state)")], 0.65),
        ("bfs", [(MARK, "if True:\n                parents.setdefault(child, state)")], 0.65),
        *(
            (part, [(PATH, wrong)], 0.9)
            for part in ("bfs", "dfs", "astar")
            for wrong in ("return path", "return path[-2::-1]", "return path[:0:-1]")
        ),
        ("astar", [CLOSED, NEVER_REOPENS, TIES], 0.9 * 0.95),
        ("bfs", [("child not in parents", "child not in list(parents)")], 0.95),
    ],
)  # fmt: skip
def test_the_share_of_a_part_before_any_credit_for_a_slip(part, edits, due, tmp_path):
    report = graded(tmp_path, part, *edits)
    assert report.score == about(report.max_score * due)


def test_a_part_with_no_prices_is_marked_by_its_checks(tmp_path):
    loose = (
        "self.tiles == other.tiles",
        "bool({*enumerate(self.tiles)} & {*enumerate(other.tiles)})",
    )
    report = graded(tmp_path, "puzzle", loose)
    assert [entry.check for entry in failed(report)] == ["equality"] and report.score == 20 - 5


@pytest.mark.slow_except("return None")
@pytest.mark.parametrize("ending", ["return None", "return [goal]", "raise KeyError(goal)"])
def test_a_spoilt_path_does_not_hide_that_the_order_was_right(ending, tmp_path):
    entries = graded(tmp_path, "dfs", (PATH, ending)).entries
    passed = {entry.check for entry in entries if entry.passed}
    assert passed >= {"order", "stops", "cycles", "no-path", "afresh"}
    assert not passed & {"path", "deep-path"}


def test_a_backwards_path_hides_no_other_fault(tmp_path):
    no_path = "append(child)\n    return result(None,", "append(child)\n    return result([],"
    made = graded(tmp_path, "bfs", (PATH, "return path"), no_path)
    assert [entry.check for entry in failed(made)] == ["path", "no-path"]
    assert set(made.diagnoses) == {"path-backwards", "no-path-placeholder"}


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
    ("part", "edits", "diagnoses", "fact", "never"),
    [
        ("bfs", [(PATH, "return [goal]")], {"no-right-path"}, "begins at G", "not states"),
        ("bfs", [("frontier.append(child)", "pass")], {"nothing-added"}, "You reached A, B, C, but stopped without going on from there", "frontier at the end"),
        ("bfs", [("problem.is_goal_state", "problem.is_goal")], {"no-such-method"}, "is_goal", "many goals"),
        ("astar", [UNIT_COSTS], {"ignores-costs"}, "every move cost 1", "Waiting"),
        ("astar", [UNIT_COSTS, TIES], {"ignores-costs", "compares-states"}, "", "whole list"),
        ("astar", [("priority(new_g, child), next", "child, next")], {"orders-by-state", "compares-states"}, "their names", "forever"),
        ("bfs", [(SUCCESSORS, f"{SUCCESSORS}\n            child = child[0] if type(child) is tuple else child")], {"takes-states-apart"}, "tuples", "treats as false"),
        ("astar", [("best = {start: 0.0}", "best, done = {start: 0.0}, []"), ("new_g = g + cost", "new_g = g + cost + 0 * (child in done)\n            done.append(state)")], {"linear-scan"}, "compared", "cheap"),
        ("bfs", [("frontier = deque([start])", "frontier = KEPT\n    frontier.append(start)"), ("def path_to", "KEPT = deque()\ndef path_to")], {"kept-state"}, "an earlier call", "cycles"),
    ],
)  # fmt: skip
def test_a_hint_is_true_or_left_out(part, edits, diagnoses, fact, never, tmp_path):
    made = graded(tmp_path, part, *edits)
    assert set(made.diagnoses) == diagnoses
    assert fact in said(made) and never not in said(made)


def test_running_on_past_the_goal_is_said_first(tmp_path):
    edits = (
        ("            return result(path_to(state, parents), expanded, largest)\n        expanded += 1\n        for child in", "            pass\n        expanded += 1\n        for child in"),
        ("append(child)\n    return result(None,", "append(child)\n    return result(path_to(state, parents),"),
    )  # fmt: skip
    made = graded(tmp_path, "dfs", *edits)
    assert made.diagnoses[0] == "goes-on-after-goal"
    assert next(entry for entry in made.entries if entry.check == "order").passed


SHARES = st.sampled_from([0, 0.05, 0.35, 0.5, 0.999, 1])
PRICED = ("first", "second", "third")


@st.composite
def made_up(draw):
    """Return a round, some findings in it and a policy."""
    rows = st.tuples(st.integers(0, 9), st.sampled_from("fg"), st.booleans())
    rows = draw(st.lists(rows, min_size=1, max_size=5).filter(lambda rows: rows[0][0]))
    checks = [Check(f"c{n}", w, function=f, ordinary=o) for n, (w, f, o) in enumerate(rows)]
    part = Part(checks=checks, grade=list, prices={id: draw(SHARES) for id in PRICED})
    findings = []
    for id in draw(st.lists(st.sampled_from([*PRICED, "typo", "slip", "unknown"]), max_size=5)):
        lost = draw(st.dictionaries(st.integers(0, len(rows) - 1), SHARES.filter(bool), min_size=1))
        slips = draw(st.integers(1, 6)) if id == "typo" else int(id == "slip")
        losses = [Loss(*pair) for pair in lost.items()]
        findings.append(Finding(id, losses, "", slips=slips, unexplained=id == "unknown"))
    waive = draw(st.lists(st.sampled_from([check.id for check in checks]), max_size=1))
    points = draw(st.sampled_from([0, 0.5, 7.77, 20, 200]))
    policy = SlipPolicy(keep=draw(SHARES), cap=draw(SHARES))
    return Round("part", part, points, Settings(waive=waive)), findings, policy


def report_on(round, findings, policy, **settings):
    lost = [
        [s for f in findings for check, s in f.losses if check == n]
        for n in range(len(round.part.checks))
    ]
    judgement = Judgement([Verdict(1 - max(shares, default=0)) for shares in lost], findings)
    return Report.of(
        replace(round, settings=replace(round.settings, **settings)), judgement, policy
    )


def counts(round, position):
    check = round.part.checks[position]
    return check.weight and check.id not in round.settings.waive


@given(made_up())
def test_the_deductions_add_up_to_the_loss_with_the_costliest_first(case):
    report = report_on(*case)
    points = [fault.points for fault in report.faults]
    assert 0 <= report.score <= report.max_score == total([report.score, *points])
    assert points == sorted(points, reverse=True) and min(points, default=0) >= 0


@given(made_up())
def test_the_mark_is_that_of_the_formula_in_each_function(case):
    round, findings, policy = case
    findings, checks = [each for each in findings if not each.slips], round.part.checks
    earned = 0
    for function in "fg":
        own = [n for n, check in enumerate(checks) if check.function == function]
        lost = [
            (f.id, {n: s for n, s in f.losses if n in own and counts(round, n)}) for f in findings
        ]
        unpriced = [shares for id, shares in lost if id not in PRICED]
        passing = sum(checks[n].weight * math.prod(1 - s.get(n, 0) for s in unpriced) for n in own)
        prices = (round.part.prices[id] for id, shares in lost if shares and id in PRICED)
        earned += passing * math.prod(1 - price for price in prices)
    share = earned / sum(check.weight for check in checks)
    score = report_on(round, findings, policy).score
    assert score == pytest.approx(round.points * share, abs=0.0101)
    assert (score == round.points) == (share == 1) or not round.points  # whatever the rounding


@given(made_up(), SHARES)
def test_a_lower_price_a_waiver_or_a_fault_less_lowers_no_mark(case, factor):
    round, findings, policy = case
    kinder = [report_on(*case, prices={id: round.part.prices[id] * factor}) for id in PRICED]
    kinder += [report_on(*case, waive=[*round.settings.waive, c.id]) for c in round.part.checks]
    kinder += [
        report_on(round, findings[:n] + findings[n + 1 :], policy) for n in range(len(findings))
    ]
    kinder += [report_on(round, findings, replace(policy, cap=policy.cap * factor))]
    assert min(report.score for report in kinder) >= report_on(*case).score


@given(made_up())
def test_credit_for_a_slip_in_an_edge_case_lowers_no_mark(case):
    round, findings, policy = case
    findings = [each for each in findings if each.slips][:1]
    strict = report_on(round, findings, replace(policy, keep=0))
    in_edge_cases = not any(round.part.checks[n].ordinary for f in findings for n in f.checks)
    assert report_on(round, findings, policy).score >= strict.score or not in_edge_cases


@settings(max_examples=50)
@given(made_up(), st.data())
def test_a_fault_is_free_if_each_of_its_checks_is_waived_or_has_no_weight(case, data):
    round, findings, policy = case
    own = [round.part.checks[n].id for finding in findings[:1] for n in finding.checks]
    weightless = {id: 0 for id in own if id != "c0" and data.draw(st.booleans())}
    free = {"weights": weightless, "waive": [id for id in own if id not in weightless]}
    assert report_on(*case, **free).score == report_on(round, findings[1:], policy, **free).score
    assert report_on(round, findings[:1], policy, **free).score == round.points


@pytest.mark.parametrize(
    ("kinds", "check", "policy", "mark"),
    [
        *((kinds, 0, {}, mark) for kinds, mark in enumerate([80, 76, 72, 68, 65, 65], 1)),
        (1, 1, {}, 95),  # half of a check that is a tenth of the part
        (1, 1, {"keep": 0.9}, 99),
        (1, 2, {}, 80),  # half of this one would be more than the cap
        (1, 0, {"cap": 0.1}, 90),
        (9, 0, {"cap": 0.5}, 50),
        (1, 0, {"keep": 0}, 70),
    ],
)
def test_the_price_of_typos(kinds, check, policy, mark):
    checks = [Check("ordinary", 3, ordinary=True), Check("rare", 1), Check("heavy", 6)]
    round, typo = (
        Round("part", Part(checks=checks, grade=list), 100),
        Finding("typo", [Loss(check, 1)], "", slips=kinds),
    )
    assert report_on(round, [typo], SlipPolicy(**policy)).score == mark


@pytest.mark.slow_except("0.3")
@pytest.mark.parametrize(("price", "mark"), [(0.3, 70 * 0.8), (0, 80)])
def test_a_courses_own_search_is_marked_by_its_own_prices(price, mark, tmp_path):
    own = runpy.run_path(str(ROOT / "docs/examples/deepening/iddfs/checks.py"))
    mistakes = [
        replace(m, price=price) if m.id == "keeps-a-frontier" else m for m in own["MISTAKES"]
    ]
    part = search_part("iddfs", own["IDDFS"], own["CHECKS"], mistakes)
    source = fault_toolkit.draft("bfs", ("def bfs", "def iddfs"), fault_toolkit.APEND)
    report = located(tmp_path, "iddfs", {"deepening.py": source}, part)
    assert (report.score, set(ids(report))) == (about(mark), {"keeps-a-frontier", "typo"})
    assert named(report)["typo"] == {17}


def test_a_part_with_full_marks_takes_one_line(tmp_path):
    assert in_short(graded(tmp_path, "bfs")).split() == ["bfs", "15", "/", "15", "passes"]
