"""Courses and programs that follow the manual of commit 715b055 keep working.

A failure here is a broken promise: mend the code, and not the test or the parts in promised/.
"""

import sys
from importlib import import_module

import pytest

from autograder.grading import grade
from autograder.parts.tests.implementations import BASE
from autograder.release import contents
from courses import PROMISED, course, run, searchlab
from support.checks.files import fingerprint
from support.checks.part import Check, Part, Sample, Verdict
from support.checks.task import Task
from support.checks.verdict import Probe
from toolkit import solution, told, write

NAMES = {
    "support.checks.part": "Check Part Sample Verdict",
    "support.checks.task": "Task",
    "support.checks.verdict": "Probe",
    "support.checks.worker.importing": "need",
    "support.course": "GRADING_PYTHON",
    # "Adding a search", and its example.
    "support.checks.parts.searches.case": "Case",
    "support.checks.parts.searches.checks": "CYCLES EDGE_CASES PATH STOP",
    "support.checks.parts.searches.generated": "tree",
    "support.checks.parts.searches.mistakes": "LENGTH_IN_STEPS Mistake NO_PATH RETURNING",
    "support.checks.parts.searches.part": "search_part",
    "support.checks.parts.searches.replay": "DepthFirst LeastFirst Replay breadth_first",
    "support.checks.parts.searches.run": "Algorithm",
    "support.checks.parts.variants.deepening": "Deepening",
    "support.checks.parts.variants.priorities": "checks",
    # The handout and the stencil.
    "support": "DirectedGraph InformedProblemState Maze ProblemState SearchProblem SearchResult "
    "State StateProblem audit_heuristic romania",
    "support.boards": "BOARDS GOAL",
    "support.checks.parts.questions.experiment": "weighted_maze",
    "support.grids": "Cell",
    "support.lab": "main",
}
EVERY_FOURTH = "def is_leap(year):\n    return year % 4 == 0\n"


@pytest.mark.parametrize("module", NAMES)
def test_the_names_can_be_imported(module):
    assert [
        name for name in NAMES[module].split() if not hasattr(import_module(module), name)
    ] == []


def test_a_part_takes_every_field():
    fields = {
        "checks": [Check("a title", 1, id="an-id")],
        "grade": lambda context: [Verdict()],
        "file": "work.py",
        "other_suffixes": [".pdf"],
        "extra_files": ["extra.py"],
        "complete_files": ["complete.py"],
        "needs": ["bfs"],
        "needs_one_of": ["dfs"],
        "local_note": "A note.",
        "scored_locally": False,
        "marked_by_staff": True,
        "uses_seed": False,
        "commands": [object()],
        "text_values": {"most": 3},
        "mistakes": {"an-id": "The mistake in words."},
        "validate_case": lambda table: None,
        "validate_mutant": lambda name, table: None,
        "samples": lambda settings: [],
    }
    part = Part(**fields)
    assert {name: getattr(part, name) for name in fields} == fields


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (Sample, "name parts files faulty diagnosis telltales"),
        (Verdict, "credit text diagnosis data example printed probes"),
        (Probe, "task inputs passes steps"),
        (Task, "function shape"),
    ],
)
def test_the_fields_keep_their_order(kind, fields):
    made = kind(*fields.split())
    assert [getattr(made, name) for name in fields.split()] == fields.split()


def test_the_base_that_courses_quote_has_not_changed():
    texts = [(BASE / name).read_text() for name in ("search.py", "eight_puzzle.py")]
    assert fingerprint("".join(texts).encode()) == "a8258404"


def lab(folder, *argv):
    done = run(folder, sys.executable, "lab.py", *argv)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, " ".join(done.stdout.split())


@pytest.mark.parametrize(("folder", "diagnosis"), [("leap", "wrong-year"), ("plain", None)])
def test_leap_is_built_checked_and_graded(folder, diagnosis, tmp_path):
    text = f'slips.keep = 0\nparts.leap = {{ points = 5, folder = "{folder}" }}'
    config = course(tmp_path / "course", text, PROMISED)
    work = write(tmp_path / "work", contents.handout(config))
    assert (work / "support/checks/parts/own/leap.py").read_text() == PROMISED[
        f"{folder}/checks.py"
    ]
    assert grade(work, config).reports[0].diagnoses == ["not-written"]

    write(work, {"leap.py": EVERY_FOURTH})
    [report] = grade(work, config).reports
    assert (report.score, report.data.get("diagnosis")) == (0, diagnosis)
    assert "is_leap(1900) is wrong." in told(report)

    write(work, config.stencil.solved)
    assert lab(work, "check")[0] == 0 and grade(work, config).score == 5


@pytest.mark.slow
def test_leaps_unseen_cases_follow_the_seed_and_its_sample_verifies(tmp_path):
    config = course(tmp_path, 'parts.leap = { points = 5, folder = "leap" }', PROMISED)
    by_heart = {"leap.py": "def is_leap(year):\n    return year in (2000, 2024)\n"}
    work = write(tmp_path / "work", contents.handout(config) | by_heart)
    assert lab(work, "check")[0] == 0
    assert grade(work, config).reports[0].diagnoses == ["wrong-year"]
    verified = searchlab(tmp_path, "verify")
    assert verified.returncode == 0 and "leap-every-fourth loses points" in verified.stdout


@pytest.mark.slow
def test_deepening_is_built_checked_watched_and_graded(tmp_path):
    text = 'parts.bfs.given = true\nparts.iddfs = { points = 10, folder = "iddfs" }'
    config = course(tmp_path / "course", f"slips = {{ keep = 0, show_line = false }}\n{text}", PROMISED)  # fmt: skip
    work = write(tmp_path / "work", contents.handout(config) | config.stencil.solved)
    assert lab(work, "check")[0] == 0 and grade(work, config).score == 10
    assert lab(work, "watch", "bfs", "iddfs", "mazes/small.txt")[1].count("a path of 16 moves") == 2

    write(work, {"deepening.py": solution("search.py", ("def bfs(", "def iddfs("))})
    [report] = grade(work, config).reports
    assert report.diagnoses[0] == "keeps-a-frontier" and "needs a frontier" in told(report)
