"""The `tests` part: what a student's suite is worth."""

import textwrap

import pytest

from autograder import StaffError
from autograder.grading import grade
from autograder.parts.tests.implementations import CORRECT, FAULTY, Implementation
from benchmarks.suites import forked_trials, forked_verdicts, usual_verdicts
from toolkit import CONFIG, SOLUTION, solution, solved, write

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
        result = grade(write(folder, files), CONFIG, ["tests"])
        self.score, self.diagnosis = result.score, result.entries[0].verdict.diagnosis
        self.text = " ".join(" ".join(entry.verdict.text for entry in result.entries).split())
        self.caught = {name for entry in result.entries for name in entry.verdict.data["caught"]}


def test_the_reference_suite_catches_every_mutant_without_the_students_code(tmp_path):
    graded = Graded(tmp_path, solved(search="broken(", eight_puzzle="broken("))
    assert graded.score == 25
    assert graded.caught == {mutant.name for mutant in FAULTY}
    assert len(FAULTY) >= 30 and len(CORRECT) >= 6
    assert graded.text.startswith("These faults are not in your code")
    assert "Invalid tests: 0" in graded.text


WORTHLESS = {
    "no-tests": [{}, suite(""), suite("def test_x(): pytest.skip()")],
    "not-written": [{"test_search.py": (SOLUTION.parent / "stencil/test_search.py").read_text()}],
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


@pytest.mark.parametrize(
    ("why", "files"), [(why, files) for why, suites in WORTHLESS.items() for files in suites]
)
def test_a_worthless_suite_scores_0_and_is_told_why(why, files, tmp_path):
    graded = Graded(tmp_path, files)
    assert (graded.score, graded.diagnosis) == (0, why)


def test_each_pinned_freedom_is_named_and_the_rest_still_counts(tmp_path):
    pins = {
        "bfs(FORK)[0] == list('SAG')": "the order of successors",
        "astar(LINE)[1]['states_expanded'] == 1": "whether the goal counts",
        "len(EightPuzzle(range(9)).applyOperators()) == 2": "an impossible move is refused",
        "'down' in EightPuzzle(range(9)).operatorNames()": "the names and the order of operators",
        "bfs(FORK)[1]['states_expanded'] >= 3": "whether the goal is tested",
    }
    tests = "".join(f"def test_{n}():\n    assert {claim}\n" for n, claim in enumerate(pins))
    graded = Graded(tmp_path, suite(GOOD + tests))
    assert graded.caught == CAUGHT_BY_GOOD
    for number, (claim, freedom) in enumerate(pins.items()):
        expected = f"test_{number} test_mine.py, line {11 + 2 * number}: assert {claim} It fails on"
        assert freedom in graded.text.partition(expected)[2][:130]


def test_a_looping_mutant_is_caught_by_the_step_budget(tmp_path):
    files = suite("def test_x(): assert bfs(DirectedGraph([[1]], []))[0] is None")
    assert "bfs-no-visited-set" in Graded(tmp_path, files).caught
    looping = next(mutant for mutant in FAULTY if mutant.name == "bfs-no-visited-set")
    [trial] = forked_trials(tmp_path, [looping])
    assert trial.failed["test_mine.py::test_x"].detail == "Endless"


@pytest.mark.parametrize(
    ("accident", "cause"),
    [
        ("while True: pass", "out of time"),
        ("time.sleep(99)", "blocked"),
        ("os._exit(0)", "ending the whole Python process"),
        ("sys.exit()", "sys.exit"),
        ("pytest.exit('bye')", "fails on correct code"),
        ("import ctypes; ctypes.string_at(0)", "ending the whole Python process"),
        ("bytearray(10**10)", "out of memory"),
        ("import support.checks.parts.searches.named", "imports something that is not here"),
    ],
)
def test_one_bad_test_is_invalid_alone(accident, cause, tmp_path):
    graded = Graded(tmp_path, suite(f"def test_bad():\n    {accident}\n{GOOD}"))
    assert graded.caught == CAUGHT_BY_GOOD
    assert "Invalid: test_mine.py::test_bad" in graded.text and cause in graded.text


@pytest.mark.parametrize(
    "accident", ["while True: pass", "import os; os._exit(1)", "exit()", "from search import mine"]
)
def test_one_bad_file_is_invalid_alone(accident, tmp_path):
    graded = Graded(tmp_path, suite(GOOD, test_a_dot_py=accident))
    assert graded.caught == CAUGHT_BY_GOOD
    assert "Invalid: test_a.py" in graded.text


EACH = "@pytest.mark.parametrize('n', range(60))\ndef test_x(n):\n    "
CHEATS = {
    "random": suite(EACH + "assert random.random() + n / 60 > 0.3"),
    "unseeded generators": suite(
        EACH + "assert numpy.random.default_rng().random() > random.Random().random() / 4"
    ),
    "real entropy": suite(EACH + "assert os.urandom(1)[0] > 20"),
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


@pytest.mark.parametrize("name", CHEATS)
def test_only_behaviour_tells_implementations_apart(name, tmp_path):
    assert Graded(tmp_path, CHEATS[name]).score == 0


def test_feedback_repeats_nothing_that_a_test_found_out(tmp_path):
    code = """
        import inspect
        SPILL = str(vars(sys.modules["inside.facade"].Current)).upper()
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
    """),
    "calls at import": suite("""
        PATH, BOARD = bfs(LINE)[0], EightPuzzle([1, 2, 0, 3, 4, 5, 6, 7, 8])
        def test_path(): assert PATH == [0, 1]
        @pytest.mark.parametrize("after", BOARD.applyOperators())
        def test_moves(after): assert after.illegal() or after.tiles.index(0) in (1, 2, 5)
    """),
    "assertion at import": suite("assert bfs(LINE)[0] == [0, 1]\n" + GOOD),
}
SAMPLE = (
    "reference",
    "refuses-with-illegal-state",
    "bfs-path-backwards",
    "dfs-falsy-state",
    "puzzle-moves-wrap",
)


@pytest.mark.parametrize("style", STYLES)
def test_every_style_gets_the_verdicts_of_a_fresh_pytest(style, tmp_path):
    assert "bfs-path-backwards" in Graded(tmp_path, STYLES[style]).caught
    some = [each for each in (*CORRECT, *FAULTY) if each.name in SAMPLE]
    verdicts = forked_verdicts(tmp_path, some)
    assert verdicts == usual_verdicts(tmp_path, some)
    assert "failed" not in verdicts[0].values() and "failed" in verdicts[2].values()


def test_a_parameter_that_only_a_mutant_has_can_catch_it(tmp_path):
    assert "puzzle-moves-wrap" in Graded(tmp_path, STYLES["calls at import"]).caught


def test_a_mutation_that_no_longer_applies_is_an_error():
    assert "gone()" not in solution("search.py")
    with pytest.raises(StaffError, match="stale no longer applies"):
        Implementation("stale", ("bfs",), "", (("gone()", ""),)).bytecode()
