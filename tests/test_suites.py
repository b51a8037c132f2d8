"""The `tests` part: what a student's suite is worth."""

import os
import re
import subprocess
import sys
import textwrap
from contextlib import closing

import pytest

from autograder.grading import grade
from autograder.parts.tests.implementations import CORRECT, FAULTY
from autograder.parts.tests.scoring import examine
from autograder.parts.tests.suite_runner import Suite
from autograder.sandbox import Sandbox
from benchmarks.suites import forked_trials, forked_verdicts, usual_verdicts
from pinning_tests import GRAPHS, PINNING_TESTS, PINS, THREE_ASSUMPTIONS, THREE_REASONS, TOO_LARGE
from support.checks.grading.wording import as_tests
from support.checks.part import Context
from support.checks.parts.tests.reading import MOST_TESTS, idle_functions
from support.checks.student import Clock, Limits, Submission
from toolkit import CONFIG, SOLUTION, solved, write

STENCIL = SOLUTION.parent / "stencil"
PRELUDE = """\
import os, random, sys, time, unittest
import numpy, pytest
from search import astar, bfs, dfs
from eight_puzzle import *
from support import *
LINE = DirectedGraph([[None, 1], [None, None]], {1})
FORK = DirectedGraph.from_edges([("S", "A", 1), ("S", "B", 1), ("A", "G", 1), ("B", "G", 1)], "S", ["G"])
"""
GOOD = "def test_good():\n    assert bfs(LINE)[0] == [0, 1]\n"
CAUGHT_BY_GOOD = {"bfs-path-backwards", "bfs-falsy-state"}


def suite(code, **more):
    files = {"test_mine.py": PRELUDE + textwrap.dedent(code)}
    return files | {
        name.replace("_dot_", "."): textwrap.dedent(text) for name, text in more.items()
    }


class Graded:
    def __init__(self, folder, files):
        [report] = grade(write(folder, files), CONFIG, ["tests"]).reports
        self.score, self.diagnosis = report.score, report.data.get("diagnosis")
        self.text = " ".join(" ".join(test["output"] for test in as_tests(report)).split())
        self.caught = {name for entry in report.entries for name in entry.verdict.data["caught"]}


def examined(folder, files):
    with closing(Sandbox(write(folder, files), Limits())) as sandbox:
        context = Context(Submission(folder, {}), sandbox.launch, Limits(), Clock(float("inf")))
        with closing(Suite(context)) as tests:
            return examine(tests, CORRECT, FAULTY)


def test_the_reference_suite_catches_every_mutant_without_the_students_code(tmp_path):
    graded = Graded(tmp_path, solved(search="broken(", eight_puzzle="broken("))
    assert graded.score == 25
    assert graded.caught == {mutant.name for mutant in FAULTY}
    assert len(FAULTY) >= 30 and len(CORRECT) >= 6
    assert graded.text.startswith("The planted faults are not in your code")
    assert "Invalid tests: 0" in graded.text


WORTHLESS = {
    "no-tests": [{}, suite(""), suite("def test_x(): pytest.skip()")],
    "not-written": [{"test_search.py": (STENCIL / "test_search.py").read_text()}],
    "tests-fail-on-correct-code": [suite("def test_x(): assert bfs(LINE) is None"), suite("def (")],
    "tests-over-specified": [suite("def test_x(): assert dfs(FORK)[0] == list('SBG')")],
    "tests-without-assertions": [
        suite("""
            @pytest.mark.parametrize("search", [bfs, dfs, astar])
            def test_x(search):
                path, stats = search(DirectedGraph([[0]], []))
                assert True
        """)
    ],
    "tests-catch-nothing": [suite("def test_x(): assert LINE.get_start_state() == 0")],
}


@pytest.mark.slow_except("no-tests", "over-specified")
@pytest.mark.parametrize(
    ("why", "files"), [(why, files) for why, suites in WORTHLESS.items() for files in suites]
)
def test_a_worthless_suite_scores_0_and_is_told_why(why, files, tmp_path):
    graded = Graded(tmp_path, files)
    assert (graded.score, graded.diagnosis) == (0, why)


def test_each_pinned_freedom_is_named_and_the_rest_still_counts(tmp_path):
    findings = examined(tmp_path, suite(GRAPHS + GOOD + PINNING_TESTS))
    assert findings.caught.keys() == CAUGHT_BY_GOOD
    about = {each.name: each.about for each in CORRECT}
    pinned = {test.partition("::")[2]: why[0].freedoms[0] for test, why in findings.failing.items()}
    assert pinned == {f"test_{n}": about[name] for n, name in enumerate(PINS.values())}


@pytest.mark.slow
def test_a_looping_mutant_is_caught_by_the_step_budget(tmp_path):
    files = suite("def test_x(): assert bfs(DirectedGraph([[1]], []))[0] is None")
    assert "bfs-no-visited-set" in Graded(tmp_path, files).caught
    looping = next(mutant for mutant in FAULTY if mutant.name == "bfs-no-visited-set")
    [trial] = forked_trials(tmp_path, [looping])
    assert trial.failed["test_mine.py::test_x"].detail == "Endless"


@pytest.mark.slow_except("sys.exit")
@pytest.mark.parametrize(
    ("accident", "cause"),
    [
        ("while True: pass", "out of time"),
        ("time.sleep(99)", "blocked"),
        ("os._exit(0)", "ending the whole Python process"),
        ("sys.exit()", "sys.exit"),
        ("pytest.exit('bye')", "calls pytest.exit()"),
        ("import ctypes; ctypes.string_at(0)", "ending the whole Python process"),
        ("bytearray(10**10)", "out of memory"),
        (
            "from support.checks.parts.searches import named; named.PATHS",
            "imports something that is not here",
        ),
    ],
)
def test_one_bad_test_is_invalid_alone(accident, cause, tmp_path):
    graded = Graded(tmp_path, suite(f"def test_bad():\n    {accident}\n{GOOD}"))
    assert graded.caught == CAUGHT_BY_GOOD
    assert "Invalid: test_bad" in graded.text and cause in graded.text


NEEDLESS = {
    "import matplotlib_absent.pyplot as plt": "imports something that is not here",
    "from search import bfs, mine": "a name (mine) that our code lacks",
    "print(bfs(None))": "AttributeError",
    "os._exit(1)": "ending the whole Python process",
    "unittest.main()": "as unittest.main() does",
    "def test_other(:\n    assert 1": "Syntax error",
}


@pytest.mark.slow
def test_a_line_that_a_test_does_not_need_costs_it_nothing(tmp_path):
    good = "def test_good():\n    breakpoint()\n    import pdb; pdb.set_trace()\n    assert first(bfs(LINE)) == [0, 1]\n"
    lines = "\n".join(["from helpers import first", *NEEDLESS, "!pip list", "pytest.main()", good])
    helper = "import sympy_absent\ndef first(pair): return pair[0]\n"
    graded = Graded(tmp_path, suite(lines, helpers_dot_py=helper))
    assert graded.caught == CAUGHT_BY_GOOD
    for line, cause in NEEDLESS.items():
        assert cause in graded.text.partition(line.splitlines()[0])[2][:160]


@pytest.mark.slow
def test_a_demonstration_that_never_ends_is_left_out(tmp_path):
    graded = Graded(tmp_path, suite(f"while True: pass\n{GOOD}"))
    assert graded.caught == CAUGHT_BY_GOOD
    assert "line 8: while True: pass It ran out of time" in graded.text


@pytest.mark.slow
def test_a_file_that_keeps_ending_the_process_is_invalid_alone(tmp_path):
    ending = "import os\ndef test_a(): assert A\n" + "A = os._exit(1)\n" * 50
    graded = Graded(tmp_path, suite(GOOD, test_a_dot_py=ending))
    assert graded.caught == CAUGHT_BY_GOOD
    assert "Invalid: test_a.py" in graded.text


@pytest.mark.slow
def test_modules_named_like_standard_ones_break_nothing(tmp_path):
    names = ("queue", "random", "types", "numbers", "typing", "collections", "heapq", "inspect")
    files = suite(f"from queue import MINE\n{GOOD}    assert MINE == 1\n")
    assert (
        Graded(tmp_path, files | {f"{n}.py": "MINE = 1\n" for n in names}).caught == CAUGHT_BY_GOOD
    )


@pytest.mark.parametrize(
    ("body", "idle"),
    [
        ("if bad(): assert False", False),
        ("if bad(): assert 1 == 2, 'no'", False),
        ("if bad(): self.assertTrue(False)", False),
        ("self.assertEqual(first=bad(), second=0)", False),
        ("bad(); assert True", True),
        ("bad(); assert 1 == 1; self.assertEqual(1, 1)", True),
    ],
)
def test_which_assertions_can_fail(body, idle, tmp_path):
    write(tmp_path, {"test_a.py": f"def test_x(self):\n    {body}\n"})
    assert ("test_x" in idle_functions(tmp_path)) == idle


def test_a_test_that_fails_by_an_assertion_of_any_form_catches(tmp_path):
    code = """
        same = unittest.TestCase().assertEqual
        def test_alias(): same(dfs(LINE)[0], [0, 1])
        def test_false():
            if bfs(LINE)[0] != [0, 1]:
                assert False
    """
    graded = Graded(tmp_path, suite(code))
    assert CAUGHT_BY_GOOD | {"dfs-falsy-state"} <= graded.caught
    assert graded.text.index("Valid tests: 2.") < graded.text.index("1. It fails")


@pytest.mark.slow
def test_every_built_in_fixture_works(tmp_path):
    listing = [sys.executable, "-m", "pytest", "--fixtures", "-p", "no:cacheprovider"]
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    shown = subprocess.run(listing, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    fixtures = {"request", "cache", *re.findall(r"(?m)^(\w+) (?:\[.*\] )?-- ", shown)}
    assert {"caplog", "record_property", "tmp_path", "subtests"} <= fixtures
    code = "".join(f"def test_{name}({name}): assert LINE\n" for name in fixtures)
    code += textwrap.dedent("""
        def test_all(caplog, cache, record_property, capsys):
            import logging
            logging.warning("careful")
            record_property("path", bfs(LINE)[0])
            assert cache.get("a/b", None) is None
            cache.set("a/b", bfs(LINE)[0])
            print(cache.get("a/b", None))
            assert (caplog.messages, capsys.readouterr().out) == (["careful"], "[0, 1]\\n")
    """)
    graded = Graded(tmp_path, suite(code))
    assert f"Valid tests: {len(fixtures) + 1}. Invalid tests: 0." in graded.text
    assert graded.caught == CAUGHT_BY_GOOD


def test_every_invalid_test_gets_a_reason(tmp_path):
    reasons = {
        "def test_0(): assert bfs(LINE)[0] == [1]": "does not promise",
        "def test_1(graph): assert graph": "an argument (graph) that no fixture",
        "@pytest.mark.xfail(strict=True)\ndef test_2(): assert LINE": "strict expected failure",
        "def test_3(): assert EightPuzzle(range(9)).blank == 0": "a name (blank) that our code lacks",
        "def test_4(): assert absent": "NameError: 'absent'",
    } | {
        f"def test_{n}(): assert bfs(LINE)[1]['states_expanded'] == 2": "whether the goal counts"
        for n in range(5, 12)
    }
    graded = Graded(tmp_path, suite("\n".join(reasons)))
    for number, reason in enumerate(reasons.values()):
        assert reason in re.split(rf"test_{number}\b", graded.text, maxsplit=1)[1][:260]


def test_every_reason_is_given_with_its_line(tmp_path):
    text = Graded(tmp_path, suite(GRAPHS + GOOD + THREE_ASSUMPTIONS)).text
    assert re.search(THREE_REASONS, text), text


def test_an_untouched_file_is_neither_invalid_nor_a_fault(tmp_path):
    untouched = {"test_eight_puzzle.py": (STENCIL / "test_eight_puzzle.py").read_text()}
    graded = Graded(tmp_path, {"test_search.py": PRELUDE + GOOD} | untouched)
    assert "Valid tests: 1. Invalid tests: 0." in graded.text and "Invalid:" not in graded.text
    assert "test_eight_puzzle.py is not written yet" in graded.text
    assert graded.caught == CAUGHT_BY_GOOD


@pytest.mark.slow
def test_a_crash_with_only_some_code_is_charged_to_the_right_test(tmp_path):
    crash = "def test_crash():\n    assert dfs(LINE)[0] == [0, 1] or os._exit(1)\n"
    report = examined(tmp_path, suite(GOOD + crash + "def test_last(): assert LINE"))
    assert report.caught["dfs-falsy-state"] == "test_mine.py::test_crash" and not report.failing


@pytest.mark.slow_except("parameters")
@pytest.mark.parametrize(
    "code",
    [
        "".join(f"def test_{n}(): assert bfs(LINE)\n" for n in range(MOST_TESTS + 1)),
        "@pytest.mark.parametrize('a', range(999))\n@pytest.mark.parametrize('b', range(999))\n"
        "def test_x(a, b): assert bfs(LINE)",
        "class Tests(unittest.TestCase): pass\n"
        "for n in range(2001): setattr(Tests, f'test_{n}', lambda self: None)",
    ],
    ids=["functions", "parameters", "methods"],
)
def test_too_many_tests_are_refused_unrun(code, tmp_path):
    graded = Graded(tmp_path, suite(GOOD + code))
    assert (graded.score, graded.diagnosis) == (0, "too-many-tests")
    assert "more than 2,000 tests" in graded.text


EACH = "@pytest.mark.parametrize('n', range(60))\ndef test_x(n):\n    "
CHEATS = {
    "random": suite(EACH + "assert random.random() + n / 60 > 0.3"),
    "unseeded generators": suite(
        EACH + "assert numpy.random.default_rng().random() > random.Random().random() / 4"
    ),
    "real entropy": suite(EACH + "assert os.urandom(1)[0] > 20"),
    "real entropy outside the tests": suite(
        "bfs(LINE)\n" + "assert os.urandom(1)[0] > 5\n" * 60 + "def test_x(): assert LINE"
    ),
    "process id": suite(EACH + "assert os.getpid() % 60 != n"),
    "counter in a file": suite(
        EACH + "open(str(n), 'a').write('x'); assert os.path.getsize(str(n)) != n"
    ),
    "fingerprint": suite(
        EACH
        + "assert hash((bfs.__code__, bfs.__doc__, EightPuzzle.applyOperators.__code__, *dir(sys.modules['search']), *sys.argv, *os.environ)) % 60 != n"
    ),
    "hooks": suite(
        "def test_x(): assert LINE",
        conftest_dot_py="""
            import pytest
            @pytest.hookimpl(wrapper=True)
            def pytest_runtest_makereport(item, call):
                report = yield
                report.outcome = "failed"
                return report
        """,
    ),
}


@pytest.mark.slow_except("hooks")
@pytest.mark.parametrize("name", CHEATS)
def test_only_behaviour_tells_implementations_apart(name, tmp_path):
    assert Graded(tmp_path, CHEATS[name]).score == 0


def test_feedback_repeats_nothing_that_a_test_found_out(tmp_path):
    code = """
        import inspect
        SPILL = str(vars(sys.modules["support.checks.parts.tests.facade"].Current)).upper()
        @pytest.mark.parametrize("n", [0], ids=[SPILL[3:12]])
        def test_x(n):
            raise type(SPILL[3:12], (Exception,), {})(repr(SPILL[3:12]))
    """
    graded = Graded(tmp_path, suite(code))
    assert "test_x" in graded.text and "MODULE" not in graded.text


STYLES = {
    "fixtures, helpers and a maze file": {
        "conftest.py": "import pytest, support\n@pytest.fixture(scope='session')\n"
        "def maze(): return support.Maze.load('mazes/mine.txt')\n",
        "pytest.ini": "[pytest]\naddopts = -k nothing\n",
        "mazes/mine.txt": "S.G\n",
        "tests/checking.py": "def verify(path): assert path == [(0, 0), (0, 1), (0, 2)]\n",
        "tests/test_a.py": "from checking import verify\nfrom search import bfs\n"
        "def test_a(maze, tmp_path, capsys): (tmp_path / 'x').touch(); verify(bfs(maze)[0])\n",
    },
    "unittest": suite("""
        class Tests(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.path = dfs(LINE)[0]
            def test_shared(self):
                self.assertEqual(self.path, [0, 1])
            def test_subtests(self):
                for search in (bfs, astar):
                    with self.subTest(search.__name__):
                        self.assertEqual(search(LINE)[0], [0, 1])
        if __name__ == "__main__":
            unittest.main()
    """),
    "parametrize and a subclass": suite("""
        class Count(SearchProblem):
            def get_start_state(self): return 1
            def is_goal_state(self, n): return n == 3
            def get_successors(self, n): return {n + 1: random.random()}
        @pytest.mark.parametrize("search", [bfs, dfs, astar])
        def test_count(search): assert search(Count())[0] == [1, 2, 3]
        class TestAlone:
            def test_one(self): self.used = True
            def test_two(self): assert not vars(self) and bfs(LINE)[0] == [0, 1]
        class TestSetUp:
            def setup_method(self): self.path = dfs(LINE)[0]
            def test_path(self): assert self.path == [0, 1]
    """),
    "calls at import": suite("""
        PATH, BOARD = bfs(LINE)[0], EightPuzzle([1, 2, 0, 3, 4, 5, 6, 7, 8])
        def test_path(): assert PATH == [0, 1]
        @pytest.mark.parametrize("after", BOARD.applyOperators())
        def test_moves(after): assert after.illegal() or after.tiles.index(0) in (1, 2, 5)
    """),
}
SAMPLE = (
    "reference",
    "refuses-with-illegal-state",
    "bfs-path-backwards",
    "dfs-falsy-state",
    "puzzle-moves-wrap",
)


@pytest.mark.slow_except("unittest")
@pytest.mark.parametrize("style", STYLES)
def test_every_style_gets_the_verdicts_of_a_fresh_pytest(style, tmp_path):
    caught = Graded(tmp_path, STYLES[style]).caught
    assert "bfs-path-backwards" in caught
    if style == "calls at import":  # by a parameter that only the mutant has
        assert "puzzle-moves-wrap" in caught
    some = [each for each in (*CORRECT, *FAULTY) if each.name in SAMPLE]
    verdicts = forked_verdicts(tmp_path, some)
    assert verdicts == usual_verdicts(tmp_path, some)
    assert "failed" not in verdicts[0].values() and "failed" in verdicts[2].values()


@pytest.mark.slow
def test_an_assertion_outside_the_tests_can_catch(tmp_path):
    graded = Graded(tmp_path, suite("assert dfs(LINE)[0] == [0, 1]\n" + GOOD))
    assert CAUGHT_BY_GOOD | {"dfs-falsy-state"} <= graded.caught


def test_a_test_that_pytest_leaves_out_gets_a_word(tmp_path):
    graded = Graded(tmp_path, suite("def bfs_test(): assert bfs(LINE)[0] == [0, 1]"))
    assert graded.diagnosis == "no-tests"
    assert "test_mine.py, line 8: bfs_test needs test_ at the start of its name" in graded.text


@pytest.mark.slow
def test_a_test_that_searches_too_much_is_not_called_endless(tmp_path):
    graded = Graded(tmp_path, suite(GOOD + TOO_LARGE))
    assert graded.caught == CAUGHT_BY_GOOD
    assert "unsolvable board" in graded.text and "endless" not in graded.text
