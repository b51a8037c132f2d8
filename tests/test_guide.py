"""The local guide to a student's tests."""

import os
import re
import textwrap
from contextlib import closing

import pytest

from autograder.parts.tests.implementations import CORRECT, FAULTY
from autograder.release import contents
from pinning_tests import GRAPHS, PINNING_TESTS, PINS, THREE_ASSUMPTIONS, THREE_REASONS, TOO_LARGE
from support.checks.parts.tests import PART, guide
from support.lab.own_folder import local_context
from toolkit import CONFIG, write

IMPLEMENTATIONS = {each.name: each for each in (*CORRECT, *FAULTY)}
PARTS = ("bfs", "dfs", "astar", "puzzle")
GOOD = "def test_good(): assert bfs(graph('SA AG'))[0] == list('SAG')\n"


def guided(folder, tests, passing=PARTS, thorough=False, search=None, puzzle=None):
    """The verdicts on the other parts are taken as known, which saves grading them."""
    files = {
        "search.py": search or CORRECT[0].source("bfs"),
        "eight_puzzle.py": puzzle or CORRECT[0].source("puzzle"),
        "test_mine.py": GRAPHS + textwrap.dedent(tests),
    }
    context = local_context(write(folder, files), contents.assignment(CONFIG))
    context.settings = CONFIG.settings("tests")
    with closing(context), pytest.MonkeyPatch.context() as patch:
        if passing is not None:
            known = {name: CONFIG.public_part(name) for name in passing}
            patch.setattr(guide, "_correct_parts", lambda context: known)
        return (PART.grade if thorough else PART.quick_grade)(context)


def said(verdict):
    return " ".join(verdict.text.split())


def pins(verdict):
    return {test.partition("::")[2]: about for test, about in verdict.data["invalid"].items()}


def test_each_pinned_freedom_is_named_as_the_grader_names_it(tmp_path):
    _, freedoms, faults = guided(tmp_path, GOOD + PINNING_TESTS)
    expected = {f"test_{n}": IMPLEMENTATIONS[name].about for n, name in enumerate(PINS.values())}
    assert pins(freedoms) == expected
    assert freedoms.credit == 0 and all(name in freedoms.text for name in expected)
    assert "python lab.py check tests" in faults.text


@pytest.mark.parametrize("name", ["most-depth-or-level", "fewest-reversed", "asks-again"])
def test_the_students_own_choices_hide_no_pin(name, tmp_path):
    search = IMPLEMENTATIONS[name].source("dfs")
    found = pins(guided(tmp_path, GOOD + PINNING_TESTS, search=search)[1])
    assert found.keys() == {f"test_{n}" for n in range(len(PINS))}


def test_a_test_is_not_blamed_for_code_that_fails_its_checks(tmp_path):
    tests = GOOD + "def test_wrong(): assert dfs(graph('SG'))[0] is None\n"
    search = IMPLEMENTATIONS["bfs-empty-path"].source("bfs")
    own, freedoms, _ = guided(tmp_path, tests, passing=None, search=search)
    assert pins(freedoms) == {} and "Tests of bfs, dfs can be tried once" in said(freedoms)
    assert own.credit == 0 and "test_wrong" in own.text
    assert pins(guided(tmp_path, tests)[1]) == {"test_wrong": ""}


def test_what_only_the_students_code_has_is_flagged(tmp_path):
    tests = """
        from search import path_to
        def test_helper(): assert path_to(1, {1: None}) == [1]
        def test_idle(): bfs(graph("SG"))
    """
    own, freedoms, _ = guided(tmp_path, tests)
    assert pins(freedoms) == {"test_helper": ""} and "files that you were given" in said(freedoms)
    assert "so they catch nothing: test_idle." in said(own)


def test_a_test_that_pytest_passes_is_not_said_to_fail(tmp_path):
    puzzle = IMPLEMENTATIONS["refuses-with-same-board"].source("puzzle")
    puzzle += "\nEightPuzzle.size = 3\n"
    tests = """
        def test_four(): assert len(moved()) == 4
        def test_size(): assert EightPuzzle(CORNER).size == 3
        def test_later(): raise NotImplementedError
    """
    own, freedoms, _ = guided(tmp_path, tests, puzzle=puzzle)
    assert not own.failed and said(own).startswith("2 passed. These, or the code")
    assert pins(freedoms).keys() == {"test_four", "test_size"}


def test_every_reason_is_given_with_its_line(tmp_path):
    assert re.search(THREE_REASONS, said(guided(tmp_path, THREE_ASSUMPTIONS)[1]))


def test_a_failed_assertion_hides_no_later_reason(tmp_path):
    tests = THREE_ASSUMPTIONS.replace('list("SAG")', 'list("SBG")')
    assert re.search(THREE_REASONS, said(guided(tmp_path, tests)[1]))


def test_state_that_tests_share_flags_none_of_them(tmp_path):
    tests = """
        PATHS, FIRST = [], bfs(graph("SA SB AG BG"))[0]
        def test_once():
            PATHS.append(dfs(graph("SG"))[0])
            assert PATHS == [["S", "G"]]
        def test_pins_at_import(): assert FIRST == list("SAG")
    """
    assert pins(guided(tmp_path, tests)[1]) == {"test_pins_at_import": "the order of successors"}


def test_fixtures_of_a_conftest_in_a_folder_last_through_every_run(tmp_path):
    fixture = "@pytest.fixture(scope='session')\ndef path(): return bfs(graph('SA SB AG BG'))[0]\n"
    tests = "def test_long(path): assert len(path) == 3\ndef test_via(path): assert 'A' in path\n"
    write(
        tmp_path, {"tests/conftest.py": f"import pytest{GRAPHS}{fixture}", "tests/test_a.py": tests}
    )
    assert pins(guided(tmp_path, "")[1]) == {"test_via": "the order of successors"}


def test_a_test_that_ends_the_run_is_named_and_the_rest_are_tried(tmp_path):
    own, freedoms, _ = guided(
        tmp_path, "def test_ends(capsys): import pytest; pytest.exit()\n" + GOOD
    )
    assert "1 passed, and 1 did not: test_mine.py::test_ends: Exit" in said(own)
    assert pins(freedoms) == {"test_ends": ""}


def test_too_many_tests_are_refused_here_too(tmp_path):
    tests = "import pytest\n@pytest.mark.parametrize('n', range(50_000))\ndef test_x(n): assert n"
    assert guided(tmp_path, tests)[0].diagnosis == "too-many-tests"


@pytest.mark.slow
def test_a_stronger_suite_catches_more_and_survivors_are_shown(tmp_path):
    weak = "def test_weak(): assert bfs(graph('SG'))[0] is not None\n"
    strong = GOOD + "def test_none(): assert bfs(graph('SA AS GS'))[1]['path_length'] == 0\n"
    strong += "def test_count(): assert 2 <= expanded(bfs, 'SA AG') <= 3\n"
    few, more = (guided(tmp_path, tests, ["bfs"], thorough=True)[2] for tests in (weak, strong))
    assert few.data["tried"] == more.data["tried"] >= 8
    assert few.data["caught"] < more.data["caught"]
    assert "no test notices this change to search.py, line" in few.text and "  + " in few.text
    assert "* says when there is no path" in few.text and not re.search(r"\d+ of \d+|%", few.text)
    assert "* says when there is no path" not in more.text


def test_it_works_without_fork_and_no_edit_touches_a_file(tmp_path, monkeypatch):
    site, kept = (
        write(tmp_path / "site", {"sitecustomize.py": "import os\ndel os.fork\n"}),
        tmp_path / "kept",
    )
    kept.touch()
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.delattr(os, "fork")
    tidy = f"if len(parents) < 0: __import__('os').remove({str(kept)!r})\n    path = [goal]"
    search = CORRECT[0].source("bfs").replace("path = [goal]", tidy)
    tests = GOOD + "def test_file(tmp_path): assert tmp_path.is_dir()\n"
    _, freedoms, faults = guided(tmp_path / "work", tests, ["bfs"], True, search)
    assert freedoms.credit == 1 and faults.data["caught"] and kept.exists()
    assert "write files: test_file." in said(faults)


def test_a_test_that_pytest_leaves_out_gets_a_word(tmp_path):
    own = guided(tmp_path, GOOD + "def bfs_again(): assert bfs(graph('SG'))\n")[0]
    assert not own.failed and "bfs_again needs test_ at the start of its name" in said(own)


@pytest.mark.slow
def test_a_test_that_searches_too_much_is_not_called_endless(tmp_path):
    own = guided(tmp_path, GOOD + TOO_LARGE)[0]
    assert own.failed and "unsolvable board" in said(own) and "endless" not in said(own)
