"""Whole searches, right and wrong, through the parts bfs, dfs and astar."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from autograder.course.parts import staff_part
from autograder.parts.tests.implementations import CORRECT as IMPLEMENTATIONS
from fault_toolkit import about, ids
from support.checks.parts.searches.run import HOMEWORK
from toolkit import CONFIG, failed, grade_part, solution, told

SUBMISSIONS = Path(__file__).parent / "submissions"
CORRECT = (SUBMISSIONS / "correct_searches.py").read_text()
FAULTY = (SUBMISSIONS / "faulty_searches.py").read_text()


def functions(text):
    return re.findall(r"^def ((?:bfs|dfs|astar)_\w+)", text, re.MULTILINE)


def grade(folder, text, function, seed=1):
    part = function.partition("_")[0]
    return grade_part(folder, part, {"search.py": f"{text}\n{part} = {function}\n"}, seed)


@pytest.mark.slow_except("bfs_", "dfs_", "astar_")
@pytest.mark.parametrize("function", functions(CORRECT))
def test_a_correct_search_gets_full_marks_under_every_seed(function, tmp_path):
    for seed in range(5):
        assert not failed(grade(tmp_path, CORRECT, function, seed))


PATH, CHEAPEST = "returns a path", "finds the cheapest"
# function pattern: (diagnosis, its price in percent, the first check to fail, whether it is the only one)
MISTAKES = {
    "never_improves": ("never-improves", 35, CHEAPEST, False),
    "overwrites_parent": ("overwrites-parent", 35, CHEAPEST, False),
    "first_parent|forgets_parent": ("parent-not-updated", 35, CHEAPEST, False),
    "unit_costs": ("ignores-costs", 35, CHEAPEST, False),
    "truncates|rounds": ("rounds-costs", 20, CHEAPEST, False),
    "last_edge": ("last-edge-left-out", 35, CHEAPEST, False),
    "parent_heuristic": ("parents-heuristic", 25, CHEAPEST, False),
    "early_goal_test": ("goal-test-at-generation", 35, CHEAPEST, False),
    "greedy": ("greedy", 35, CHEAPEST, False),
    "no_heuristic|breaks_ties": ("ignores-heuristic", 35, "expands the least", False),
    "times_1_1|doubled": ("scales-heuristic", 25, CHEAPEST, False),
    "never_reopens": ("never-reopens", 10, "finds the cheapest path when", True),
    "ties_compare": ("compares-states", 5, "handles states that cannot be ordered", True),
    "zero_cycle": ("zero-cost-cycle", 10, "handles cycles", True),
    "bfs_wrong_end": ("wrong-end-of-frontier", 50, "finds the fewest", False),
    "dfs_wrong_end": ("wrong-end-of-frontier", 50, "goes deeper", False),
    "no_visited": ("no-visited-set", 35, "handles cycles", False),
    "visited_list": ("linear-scan", 5, "looks states up", True),
    "start_never_marked": ("start-not-marked", 10, "handles cycles", True),
    "kept_between": ("kept-state", 10, "keeps nothing", True),
    "recursion": ("recursion-too-deep", 5, "finds a path of 1,500", True),
    "goes_on": ("goes-on-after-goal", 10, "stops at the goal", False),
    "backwards": ("path-backwards", 10, PATH, False),
    "without_start": ("path-without-start", 10, PATH, False),
    "without_goal": ("path-without-goal", 10, PATH, False),
    "visit_order": ("path-is-visit-order", 35, PATH, False),
    "falsy": ("falsy-state", 10, "handles states such as 0", True),
    "start_is_goal": ("start-is-goal", 5, "handles a start", True),
    "first_goal": ("looks-inside-problem", 10, PATH, False),
    "made_up": ("no-path-invented", 10, "says when", True),
    "empty_list|start_only": ("no-path-placeholder", 10, "says when", True),
    "bare_none": ("no-path-bare-none", 10, "says when", True),
    "empty_heap|raises": ("no-path-raises", 10, "says when", True),
    "blocks": ("no-path-blocks", 10, "says when", True),
    "in_steps": ("length-in-steps", 5, "reports its statistics", True),
    "counts_generated": ("counts-generated", 5, "reports its statistics", True),
    "last_frontier": ("last-frontier-size", 5, "reports its statistics", True),
}
# Their path stands beside the best.
SHOWN = {"astar_early_goal_test_heap": ("S A G   cost 101", "S B G   cost 20")}
assert SHOWN.keys() <= {*functions(FAULTY)}


@pytest.mark.slow_except(
    "bfs_wrong_end",
    "no_visited",
    "backwards",
    "recursion",
    "never_improves",
    "astar_early_goal_test_heap",
    "never_reopens",
    "in_steps",
)
@pytest.mark.parametrize("function", functions(FAULTY))
def test_a_mistake_is_named_once_in_its_check_with_a_test_to_paste(function, tmp_path, monkeypatch):
    [(diagnosis, price, check, alone)] = [v for k, v in MISTAKES.items() if re.search(k, function)]
    report = grade(tmp_path, FAULTY, function)
    first, *others = failed(report)
    assert (ids(report), first.title[: len(check)]) == ([diagnosis], check)
    assert report.score == about(report.max_score * (1 - price / 100))
    assert not (alone and others)
    [finding] = (fault.finding for fault in report.faults)
    if not re.search(NO_SHORT_TEST, function):
        assert_the_test_fails_only_for_that_code(function, finding.test, monkeypatch)
        assert " ".join(finding.test.split()) in told(report)
    assert all(text in finding.example for text in SHOWN.get(function, ()))


@pytest.mark.parametrize("part", ["bfs", "dfs", "astar"])
@pytest.mark.parametrize(
    "body",
    [
        "None, dict.fromkeys(['path_length', 'states_expanded', 'max_frontier_size'], 0)",
        "[problem.get_start_state()], {}",
    ],
)
def test_doing_nothing_passes_no_check(part, body, tmp_path):
    report = grade_part(tmp_path, part, {"search.py": f"def {part}(problem): return {body}"})
    assert failed(report) == report.entries and ids(report) == ["unfinished"]
    assert (report.score, report.max_score) == (0, CONFIG.parts[part].points)


# Goes wrong only at a state with four or more successors, and then in no way that has a name.
ODD = solution(
    "search.py",
    (
        "        expanded += 1\n        for child in",
        "        expanded += 1\n        odd = len(problem.get_successors(state)) == 4\n        for child in",
    ),
    ("frontier.append(child)", "(frontier.appendleft if odd else frontier.append)(child)"),
)


def test_an_unknown_mistake_gets_the_broken_rule_a_small_case_and_no_guess(tmp_path):
    report = grade_part(tmp_path, "bfs", {"search.py": ODD})
    [fault], (entry, order) = report.faults, failed(report)
    assert (entry.check, order.check) == ("fewest-steps", "order")
    assert not (report.diagnoses or fault.finding.hint or entry.verdict.data)
    assert "you took this" in fault.finding.example
    assert len(entry.verdict.example.case.edges) <= 8
    assert report.score == about(15 * (1 - (2 + 8) / 20))  # it costs its checks


def run_pasted(test, source, monkeypatch):
    """Run a report's test on `source`, in an empty test file."""
    module, names = ModuleType("search"), {}
    monkeypatch.setitem(sys.modules, "search", module)
    exec(source, vars(module))
    exec(test, names)
    [function] = (value for name, value in names.items() if name.startswith("test_"))
    function()


NO_SHORT_TEST = "ties_compare|visited_list|recursion|first_goal|blocks"


def assert_the_test_fails_only_for_that_code(function, test, monkeypatch):
    part = function.partition("_")[0]
    assert test
    with pytest.raises(Exception) as raised:
        run_pasted(test, f"{FAULTY}\n{part} = {function}", monkeypatch)
    assert raised.type is not NameError
    for each in IMPLEMENTATIONS:
        run_pasted(test, each.source(part), monkeypatch)


@pytest.mark.slow
def test_the_same_code_gets_the_same_report(tmp_path):
    shuffled = ODD.replace(
        "in problem.get_successors(state):", "in set(problem.get_successors(state)):"
    )
    reports = [grade_part(tmp_path, "bfs", {"search.py": shuffled}) for _ in range(2)]
    assert failed(reports[0])
    assert told(reports[0]) == told(reports[1])


FRESH = (SUBMISSIONS / "fresh_faulty_searches.py").read_text()
# In the order of the file.
FRESH_DIAGNOSES = """
    wrong-end-of-frontier no-visited-set linear-scan start-not-marked goes-on-after-goal
    path-backwards falsy-state start-is-goal no-path-blocks no-path-placeholder counts-generated
    last-frontier-size path-without-start

    wrong-end-of-frontier expands-duplicates kept-state recursion-too-deep path-is-visit-order
    path-without-goal no-path-invented no-path-bare-none no-path-raises length-in-steps
    no-path-placeholder linear-scan

    never-improves overwrites-parent parent-not-updated ignores-costs rounds-costs
    last-edge-left-out parents-heuristic goal-test-at-generation greedy ignores-heuristic
    scales-heuristic scales-heuristic never-reopens compares-states zero-cost-cycle no-path-blocks
    counts-generated last-frontier-size
"""


@pytest.mark.slow_except("bfs_", "dfs_", "astar_")
@pytest.mark.parametrize(
    ("function", "diagnosis"), list(zip(functions(FRESH), FRESH_DIAGNOSES.split(), strict=True))
)
def test_a_search_written_blind_gets_its_true_diagnosis(function, diagnosis, tmp_path):
    assert ids(grade(tmp_path, FRESH, function)) == [diagnosis]


def test_a_circle_of_parents_is_named_and_not_just_the_loop_that_follows_it(tmp_path):
    edit = (
        "                parents[child] = state\n                frontier.append(child)",
        "                frontier.append(child)\n            parents[child] = state",
    )
    report = grade_part(tmp_path, "dfs", {"search.py": solution("search.py", edit)})
    assert report.diagnoses[0] == "parents-form-a-circle"


def test_a_search_can_be_found_to_hand_over_to_any_other_of_one_argument():
    parts = (staff_part(name) for name in ("bfs", "dfs", "astar", "variants"))
    names = {each.name for part in parts for each in part.algorithms if not each.arguments}
    assert names == {each.name for each in HOMEWORK}
