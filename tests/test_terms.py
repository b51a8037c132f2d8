"""New questions for each term."""

import json
import sys

import pytest

from autograder import StaffError
from autograder.course.files import write_files
from autograder.grading import grade
from autograder.parts.questions import key, pool
from autograder.release import contents
from courses import course, run, searchlab
from support.checks.parts.questions.variant import variant_of
from toolkit import solution, write

STUDENT = "student@example.edu"
EXPERIMENT = """
from support.checks.parts.questions.experiment import weighted_maze
from mine import astar

def measured(weight):
    maze = weighted_maze(STUDENT, weight)
    path, stats = astar(maze)
    return sum(maze.grid[cell] for cell in path[1:]).item(), stats["states_expanded"]

weight_results = {weight: measured(weight) for weight in (0, 1, 1.5, 3)}
"""


def with_term(term):
    return f'parts.questions = {{ points = 30, term = "{term}" }}'


@pytest.fixture
def draws(monkeypatch):
    """Makes the pools small, and lists the terms that are drawn."""
    drawn, fit_entries = [], pool.fit_entries
    monkeypatch.setattr(
        pool, "fit_entries", lambda kind, term: drawn.append(term) or fit_entries(kind, term, 2)
    )
    return drawn


@pytest.mark.parametrize("term", ["", "2027-spring"])
def test_the_handout_the_worker_and_the_key_agree(term, draws, tmp_path):
    config = course(tmp_path, with_term(term))
    answers = run(tmp_path, sys.executable, "-m", "autograder.parts.questions", STUDENT).stdout
    files = {
        "answers.py": solution("answers.py") + answers + EXPERIMENT,
        "mine.py": solution("search.py"),
    }
    write_files(tmp_path / "work", contents.handout(config))
    work = write(tmp_path / "work", files)
    assert run(work, sys.executable, "lab.py", "check").returncode == 0
    assert grade(work, config).score == 30
    assert (answers == key.as_code(key.right_answers(variant_of(STUDENT)))) == (not term)


def test_a_term_is_drawn_once_and_is_unlike_the_last(draws, tmp_path):
    for term in ("spring", "autumn", "spring"):
        config = course(tmp_path, with_term(term))
    assert draws == [term for term in ("spring", "autumn") for _ in pool.KINDS]
    spring, autumn = (
        json.loads((tmp_path / f"questions-{t}.json").read_text()) for t in ("spring", "autumn")
    )
    assert not [kind for kind in pool.KINDS if spring[kind] == autumn[kind]]
    assert variant_of(STUDENT, spring).statements != variant_of(STUDENT, autumn).statements
    assert "course-files/questions-spring.json" in contents.staff(config)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_term("../up"), "it names a file"),
        ('parts.bfs = { points = 1, term = "a" }', "draws nothing"),
    ],
)
def test_an_unfit_term_is_refused(text, cause, tmp_path):
    with pytest.raises(StaffError, match=cause):
        course(tmp_path, text)


@pytest.mark.slow
def test_a_course_with_a_term_verifies(tmp_path):
    write(tmp_path, {"assignment.toml": with_term("2027-spring")})
    done = searchlab(tmp_path, "verify")
    assert done.returncode == 0 and "Drawing the questions" in done.stderr, done.stdout
