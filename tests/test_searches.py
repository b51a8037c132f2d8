"""Whole searches, right and wrong, through the parts bfs, dfs and astar."""

import re
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import pytest

from autograder.parts.tests.implementations import CORRECT as IMPLEMENTATIONS
from support.checks.points import total
from toolkit import CONFIG, failed, grade_part, solution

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
# function pattern: (diagnosis, the first check to fail, whether it is the only one)
MISTAKES = {
    "never_improves": ("never-improves", CHEAPEST, False),
    "overwrites_parent": ("overwrites-parent", CHEAPEST, False),
    "first_parent|forgets_parent": ("parent-not-updated", CHEAPEST, False),
    "unit_costs": ("ignores-costs", CHEAPEST, False),
    "truncates|rounds": ("rounds-costs", CHEAPEST, False),
    "last_edge": ("last-edge-left-out", CHEAPEST, False),
    "parent_heuristic": ("parents-heuristic", CHEAPEST, False),
    "early_goal_test": ("goal-test-at-generation", CHEAPEST, False),
    "greedy": ("greedy", CHEAPEST, False),
    "no_heuristic|breaks_ties": ("ignores-heuristic", "expands the least", False),
    "times_1_1|doubled": ("scales-heuristic", CHEAPEST, False),
    "never_reopens": ("never-reopens", "finds the cheapest path when", True),
    "ties_compare": ("compares-states", "handles states that cannot be ordered", True),
    "zero_cycle": ("zero-cost-cycle", "handles cycles", True),
    "bfs_wrong_end": ("wrong-end-of-frontier", "finds the fewest", False),
    "dfs_wrong_end": ("wrong-end-of-frontier", "goes deeper", False),
    "no_visited": ("no-visited-set", "handles cycles", False),
    "visited_list": ("linear-scan", "looks states up", True),
    "start_never_marked": ("start-not-marked", "handles cycles", True),
    "kept_between": ("kept-state", "keeps nothing", True),
    "recursion": ("recursion-too-deep", "finds a path of 1,500", True),
    "goes_on": ("goes-on-after-goal", "stops at the goal", False),
    "backwards": ("path-backwards", PATH, False),
    "without_start": ("path-without-start", PATH, False),
    "without_goal": ("path-without-goal", PATH, False),
    "visit_order": ("path-is-visit-order", PATH, False),
    "falsy": ("falsy-state", "handles states such as 0", True),
    "start_is_goal": ("start-is-goal", "handles a start", True),
    "first_goal": ("looks-inside-problem", PATH, False),
    "made_up": ("no-path-invented", "says when", True),
    "empty_list|start_only": ("no-path-placeholder", "says when", True),
    "bare_none": ("no-path-bare-none", "says when", True),
    "empty_heap|raises": ("no-path-raises", "says when", True),
    "blocks": ("no-path-blocks", "says when", True),
    "in_steps": ("length-in-steps", "reports its statistics", True),
    "counts_generated": ("counts-generated", "reports its statistics", True),
    "last_frontier": ("last-frontier-size", "reports its statistics", True),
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
    [(diagnosis, check, alone)] = [v for k, v in MISTAKES.items() if re.search(k, function)]
    first, *others = failed(grade(tmp_path, FAULTY, function))
    assert (first.diagnosis, first.title[: len(check)]) == (diagnosis, check)
    assert not (alone and others)
    implied = {"never-reopens"} if diagnosis == "never-improves" else set()
    assert {entry.diagnosis for entry in others} <= {None, *implied}
    if not re.search(NO_SHORT_TEST, function):
        assert_the_tests_fail_only_for_that_code(function, [first, *others], monkeypatch)
    assert all(text in first.output for text in SHOWN.get(function, ()))


@pytest.mark.parametrize("part", ["bfs", "dfs", "astar"])
@pytest.mark.parametrize(
    "body",
    [
        "None, dict.fromkeys(['path_length', 'states_expanded', 'max_frontier_size'], 0)",
        "[problem.get_start_state()], {}",
    ],
)
def test_doing_nothing_passes_no_check(part, body, tmp_path):
    entries = grade_part(tmp_path, part, {"search.py": f"def {part}(problem): return {body}"})
    assert failed(entries) == entries
    assert total(entry.max_score for entry in entries) == CONFIG.parts[part].points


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
    entry, order = failed(grade_part(tmp_path, "bfs", {"search.py": ODD}))
    assert entry.diagnosis is None and not entry.verdict.data
    assert "too early" in order.output and "you took this" in entry.output
    assert len(entry.verdict.example.case.edges) <= 8


def pasted_test(text):
    return textwrap.dedent(text.partition("To try it in a test:\n")[2].partition("\n\n")[0])


def run_pasted(test, source, monkeypatch):
    """Run a report's test on `source`, in an empty test file."""
    module, names = ModuleType("search"), {}
    monkeypatch.setitem(sys.modules, "search", module)
    exec(source, vars(module))
    exec(test, names)
    [function] = (value for name, value in names.items() if name.startswith("test_"))
    function()


NO_SHORT_TEST = "ties_compare|visited_list|recursion|first_goal|blocks"


def assert_the_tests_fail_only_for_that_code(function, entries, monkeypatch):
    part = function.partition("_")[0]
    tests = [pasted_test(entry.output) for entry in entries]
    assert tests[0]
    for test in filter(None, tests):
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
    assert [e.output for e in reports[0]] == [e.output for e in reports[1]]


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
    assert failed(grade(tmp_path, FRESH, function))[0].diagnosis == diagnosis


def test_a_circle_of_parents_is_named_and_not_just_the_loop_that_follows_it(tmp_path):
    edit = (
        "                parents[child] = state\n                frontier.append(child)",
        "                frontier.append(child)\n            parents[child] = state",
    )
    entries = grade_part(tmp_path, "dfs", {"search.py": solution("search.py", edit)})
    assert failed(entries)[0].diagnosis == "parents-form-a-circle"
