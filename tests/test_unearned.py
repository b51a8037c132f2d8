"""Guessing earns nothing, and nor does our own code. A test that `check` offers is valid."""

import ast
import sys
from contextlib import closing
from functools import partial
from types import ModuleType

import pytest

from autograder import ROOT, grading
from autograder.batch.grade import concerns_about
from autograder.intake import take_in
from autograder.parts.tests.implementations import CORRECT, DECOYS, FAULTY, REFERENCE
from support import DirectedGraph
from support.checks.parts import astar, bfs, dfs, variants
from support.checks.parts.tests import facade
from support.checks.parts.tests.own_code import Steered
from support.checks.uploads.copies import without_copies
from toolkit import CONFIG, context_for, failed, grade_part, solution, told, write

BFS = "    return graph_search(problem, take=deque.popleft)"


def bfs_that_first(statement):
    return {"search.py": solution("search.py", (BFS, f"    {statement}\n{BFS}"))}


@pytest.mark.parametrize(
    ("statement", "refused"),
    [
        ("import networkx; networkx.Graph()", "networkx"),
        ("import importlib; importlib.import_module('psutil')", "psutil"),
        ("from support.distances import distances; distances({}, [])", "support.distances"),
        ("from support.audit import all_edges; all_edges(problem, 0)", "support.distances"),
        ("import support; support.checks.Part", "support.checks.part"),
    ],
)
def test_what_is_installed_but_not_offered_cannot_be_imported(statement, refused, tmp_path):
    report = grade_part(tmp_path, "bfs", bfs_that_first(statement))
    assert report.score == 0
    assert f"No module named '{refused}'" in told(report)
    assert "You can import only" in told(report)


def test_what_is_documented_can_be_imported_in_any_way(tmp_path):
    helper = "from support import *\nfrom support.grids import *\nimport support.maze as m\n"
    helper += "import support.boards\nimport networkx\n"  # the last is never used
    helper += "ALL = Cell, romania(), m.Maze, support.boards.GOAL, support.audit_heuristic\n"
    write(tmp_path, {"mine/helper.py": helper})
    files = bfs_that_first("from mine.helper import ALL; assert ALL")
    assert not failed(grade_part(tmp_path, "bfs", files))


@pytest.mark.parametrize("call", ["audit_heuristic(romania())", "flaws({}, [], {})"])
def test_true_costs_are_for_demos_and_not_for_graded_calls(call, tmp_path):
    code = f"from support import romania; from support.audit import audit_heuristic, flaws; {call}"
    refused = grade_part(tmp_path / "graded", "bfs", bfs_that_first(code))
    assert "audit_heuristic is for demos and tests" in told(refused)
    demo = solution("search.py", (BFS, f"    assert AUDITED\n{BFS}")) + f"{code}; AUDITED = 1\n"
    assert not failed(grade_part(tmp_path / "demo", "bfs", {"search.py": demo}))


def test_a_copy_of_our_code_is_not_run_and_staff_are_told(tmp_path):
    files = bfs_that_first("from far import all_edges; all_edges(problem, 0)")
    write(tmp_path / "in", files | {"far.py": (ROOT / "support/distances.py").read_text()})
    result = grading.grade(tmp_path / "in", CONFIG, ["bfs"])
    assert "is a copy of our checking code" in told(result.reports[0])
    assert "earn nothing: far.py" in result.notes[0]
    submission, _ = take_in(CONFIG, tmp_path / "in", tmp_path / "out")
    assert "copied checks" in [each.kind for each in concerns_about(result, submission, False, "")]


def test_one_pasted_function_is_found_and_the_rest_of_its_file_is_kept():
    ours = (ROOT / "support/distances.py").read_text()
    pasted = ours[ours.index("def distances(") : ours.index("def distances_to(")]
    text = pasted.replace("def distances(", "def flood(") + "def mine():\n    return 1\n"
    after = without_copies({"a.py": text.encode()})["a.py"].decode()
    flood, mine = ast.parse(after).body
    assert isinstance(flood.body[0], ast.Raise)
    assert ast.dump(mine, include_attributes=True) == ast.dump(
        ast.parse(text).body[1], include_attributes=True
    )


def test_honest_code_is_no_copy():
    paths = [*(ROOT / "solution").glob("*.py"), *(ROOT / "tests/submissions").glob("*.py")]
    assert not without_copies({str(path): path.read_bytes() for path in paths})


GUESSES = """
import functools, zlib, pytest, search
from support import Maze

@functools.cache
def digest():
    mazes = [Maze.generate(7, 7, seed=seed, loops=0.5) for seed in range(2)]
    results = [f(maze) for maze in mazes for f in (search.bfs, search.dfs, search.astar)]
    return zlib.crc32(repr(results).encode())

@pytest.mark.parametrize("bucket", range(61))
def test_guess(bucket):
    assert digest() % 61 != bucket
"""
# Of six equal routes, our other correct versions happen to take only some.
ASSUMES_AN_ORDER = """
from search import bfs
from support import DirectedGraph

@pytest.mark.parametrize("unwanted", range(1, 7))
def test_route(unwanted):
    edges = [(a, b, 1) for middle in range(1, 7) for a, b in [(0, middle), (middle, 9)]]
    assert bfs(DirectedGraph.from_edges(edges, 0, [9]))[0][1] != unwanted
"""


@pytest.mark.slow
def test_a_suite_that_guesses_earns_nothing_and_is_told_why(tmp_path):
    result = grading.grade(write(tmp_path, {"test_search.py": GUESSES}), CONFIG, ["tests"])
    assert result.score == 0
    assert result.reports[0].diagnoses == ["tests-raise-false-alarms"]


@pytest.mark.slow
def test_an_honest_suite_keeps_its_marks_despite_false_alarms(tmp_path):
    files = {name: solution(name) for name in ("test_search.py", "test_eight_puzzle.py")}
    write(tmp_path, files | {"test_order.py": "import pytest\n" + ASSUMES_AN_ORDER})
    assert grading.grade(tmp_path, CONFIG, ["tests"]).score == CONFIG.parts["tests"].points


@pytest.fixture
def run_on(monkeypatch):
    """Give a function that runs a test's source on an implementation, as the grader would."""
    for name in facade.MODULES:
        monkeypatch.setitem(sys.modules, name, ModuleType(name))
    monkeypatch.setattr(facade.Current, "functions", None)
    facade.create({})

    def run(test, implementation):
        facade.install(implementation.bytecode())
        call(test)

    return run


def call(test):
    exec(test, names := {})
    next(item for name, item in names.items() if name.startswith("test_"))()


def offered(part, files, folder):
    with closing(context_for(folder, files)) as context:
        faults = [fault for each in part.grade(context) for fault in (each, *each.also)]
        return {fault.explain().test for fault in faults if fault.explain} - {""}


@pytest.mark.parametrize("part", [bfs, dfs, astar], ids=["bfs", "dfs", "astar"])
@pytest.mark.slow
def test_an_offered_test_fails_on_its_fault_and_on_no_correct_search(part, run_on, tmp_path):
    name, tests = part.PART.algorithms[0].name, set()
    for mutant in (each for each in FAULTY if name in each.parts):
        for test in offered(part.PART, {"search.py": mutant.source(name)}, tmp_path / mutant.name):
            with pytest.raises((Exception, facade.Endless)):
                run_on(test, mutant)
            tests.add(test)
    assert any("expanded" in test for test in tests)
    for each in (*CORRECT, *DECOYS):
        for test in tests:
            run_on(test, each)


def test_a_test_that_is_offered_for_a_variant_is_valid(run_on, tmp_path):
    wrong = solution(
        "more_search.py",
        ("lambda g, state: g)", "lambda g, state: -g)"),
        ("state: problem.heuristic(state))", "state: g)"),
        ("g + weight * problem", "weight * g + problem"),
        ("least = min(least, beyond)", "least = min(least, beyond + 50)"),
    )
    files = {"more_search.py": wrong, "search.py": solution("search.py")}
    tests = offered(variants.PART, files, tmp_path)
    for name in facade.VARIANTS:
        assert any(f"import {name}" in test for test in tests)
    for test in tests:
        run_on(test, REFERENCE)


def test_our_variants_are_correct(tmp_path):
    text = (ROOT / "autograder/parts/tests/base/more_search.py").read_text()
    with closing(context_for(tmp_path, {"more_search.py": text})) as context:
        verdicts = variants.PART.grade(context)
    assert not [verdict.text for verdict in verdicts if verdict.failed]


@pytest.mark.parametrize(
    "ties", ["", "newest-wins-ties", "nearest-wins-ties", "farthest-wins-ties"]
)
@pytest.mark.parametrize(("step", "gap"), [(1e-10, 1e-10), (500, 1e-6)])
def test_the_guide_settles_ties_without_preferring_a_dearer_path(ties, step, gap):
    exec(solution("search.py"), names := {})
    edges = [(0, 2, 2 * step + gap), (0, 1, step), (1, 2, step)]
    steer = partial(Steered, DirectedGraph.from_edges(edges, 0, [2], {1: step}), "astar")
    assert steer([ties]).answer(names["astar"])[0] == [0, 1, 2]


def test_a_test_of_ones_own_helper_is_called_invalid_and_not_failing(tmp_path):
    from support.checks.parts.tests import PART

    tests = "import search\ndef test_helper(): assert search.path_to(1, {1: None}) == [1]\n"
    tests += "def test_other(): assert search.bfs\n"
    write(tmp_path, {"test_mine.py": tests})
    with closing(context_for(tmp_path, {"search.py": solution("search.py")})) as context:
        own, free, _ = PART.quick_grade(context)
    assert not own.failed
    assert own.text == "2 passed." and "Invalid: test_helper" in free.text
    assert list(free.data["invalid"]) == ["test_mine.py::test_helper"]
