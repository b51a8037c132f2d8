"""The implementations that students' tests are run on, and a course's own mutants."""

from contextlib import closing
from dataclasses import replace

import msgspec
import pytest

from autograder import ROOT, StaffError
from autograder.parts.tests import PART
from autograder.parts.tests.implementations import CORRECT, FAULTY, Implementation
from autograder.parts.tests.mutants import planted
from autograder.sandbox import Sandbox
from support.checks.part import Context, Settings
from support.checks.parts.tests import freedoms
from support.checks.student import Clock, Limits, Submission
from toolkit import solved, write

MANUAL = (ROOT / "docs/test-grading.md").read_text(encoding="utf-8")
EXAMPLE = msgspec.toml.decode(MANUAL.partition("# mutants.toml")[2].partition("```")[0])
GIVES_UP = {key: value for key, value in EXAMPLE["astar-gives-up"].items() if key != "test"}


def survivors(folder, files, settings, parts):
    with closing(Sandbox(write(folder, files), Limits())) as sandbox:
        context = Context(Submission(folder, {}), sandbox.launch, Limits(), Clock(float("inf")))
        verdicts = PART.grade(replace(context, settings=replace(settings, written=parts)))
    return [name for verdict in verdicts if verdict for name in verdict.data["survived"]]


def the_solutions_tests():
    return {name: text for name, text in solved().items() if name.startswith("test_")}


def test_every_mutant_states_a_diagnosis_and_offers_it_to_verify():
    faulty = [sample for sample in PART.samples(Settings()) if sample.faulty]
    assert [(each.name, each.diagnosis) for each in faulty] == [
        (e.name, e.diagnosis) for e in FAULTY
    ]
    assert all(each.diagnosis and each.name in each.telltales for each in faulty)


@pytest.mark.slow
def test_the_manuals_mutant_is_planted_and_its_test_completes_the_solution(tmp_path):
    settings = Settings(mutants=EXAMPLE)
    files = the_solutions_tests()
    assert survivors(tmp_path, files, settings, ("astar",)) == ["astar-gives-up"]
    [addition] = [sample for sample in PART.samples(settings) if not sample.parts]
    assert survivors(tmp_path, files | addition.files, settings, ("astar",)) == []


@pytest.mark.slow_except("bfs")
@pytest.mark.parametrize("part", ["bfs", "dfs"])
def test_the_solution_catches_all_when_students_write_one_search(part, tmp_path):
    assert survivors(tmp_path, the_solutions_tests(), Settings(), (part,)) == []


def test_a_part_that_students_do_not_write_gets_no_fault():
    faulty = planted(Settings(), ("astar", "tests"))
    assert {each.group for each in faulty} == {"astar", "statistics"}
    assert all(each.source("bfs") == CORRECT[0].source("bfs") for each in faulty)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("gives-up", {}, "start with one of bfs-"),
        ("astar-greedy", {}, "has this name"),
        ("astar-x", {"hint": ""}, "needs a hint"),
        ("astar-x", {"hints": "x"}, "unknown field `hints`"),
        ("astar-x", {"parts": ["ucs"]}, "ucs"),
        ("astar-x", {"parts": ["astar", "puzzle"]}, "puzzle alone"),
        ("astar-x", {"edits": []}, "change nothing"),
        ("astar-x", {"edits": [["gone()", ""]]}, r"base.search.py has 'gone\(\)' 0 times"),
        ("astar-x", {"edits": [["new_g = g + cost", "new_g = g +"]]}, "edited code is not Python"),
        ("astar-x", {"test": "def test_x(:"}, "its test is not Python"),
    ],
)
def test_an_unfit_mutant_is_refused_with_the_cause(name, change, cause):
    with pytest.raises(ValueError, match=cause):
        PART.validate_mutant(name, GIVES_UP | change)


def test_an_edit_that_does_not_apply_is_an_error():
    with pytest.raises(StaffError, match="stale no longer applies"):
        Implementation("stale", ("bfs",), "", (("gone()", ""),)).bytecode()


def test_the_local_guide_knows_the_same_freedoms():
    singles = {each.name: each.about for each in CORRECT if each.edits}
    assert [*singles.items()] == [*(freedoms.OF_SEARCHES | freedoms.OF_THE_PUZZLE).items()]
    combined = [each.about for each in CORRECT[1:] if not each.edits]
    assert combined == [text for uses, text in freedoms.SEARCH_VARIATIONS.items() if uses[1:]]
