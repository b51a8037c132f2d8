"""Without --all, `searchlab verify` still catches each thing that a course can break."""

from dataclasses import replace

import pytest

from autograder.parts import tests as tests_part
from autograder.release.verifying import affected_samples
from courses import LEAP, course, searchlab
from support.checks import Sample
from toolkit import CONFIG, solution

BFS = "parts.bfs.points = 1\n"
OWN = 'parts.leap = { points = 5, folder = "leap" }\n'
CASE = '[[case]]\nname = "a"\nedges = [["Gym", "G", 1]]\nstart = "Gym"\ngoals = ["G"]\n'
SHY_OF_THE_GYM = """
def bfs(problem, search=bfs):
    return (None, {}) if "Gym" in str(problem.get_start_state()) else search(problem)
"""
MUTANT = """
[bfs-harmless]
parts = ["bfs"]
about = "Adds a constant."
hint = "None."
edits = [["def bfs(", "UNUSED = 1\\n\\n\\ndef bfs("]]
"""
WITH_MUTANTS = BFS + 'parts.tests = { points = 1, mutants = "m.toml", enabled = false }'
WRONG_SEARCH = solution("search.py", ("take=deque.popleft", "take=deque.pop"))
WRONG_LEAP = LEAP["leap/solution/leap.py"].replace("400", "401")
ROTTEN = "SAMPLES.append(replace(SAMPLES[0], name='rotten', {}))"


def with_sample(changes):
    return LEAP | {"leap/unseen.py": LEAP["leap/unseen.py"] + ROTTEN.format(changes)}


@pytest.mark.slow_except("its solution")
@pytest.mark.parametrize(
    ("text", "files", "failure"),
    [
        (OWN, LEAP | {"leap/solution/leap.py": WRONG_LEAP}, "the solution gets full marks"),
        (BFS + 'handout.files = ["search.py"]', {"search.py": WRONG_SEARCH}, "the local check passes"),
        (BFS + 'parts.leap = { given = true, folder = "leap" }', LEAP | {"leap/solution/leap.py": WRONG_LEAP}, "the given leap"),
        (OWN, with_sample("diagnosis='other'"), "rotten loses points"),
        (OWN, with_sample("faulty=False, diagnosis=None"), "rotten gets full marks"),
        (WITH_MUTANTS, {"m.toml": MUTANT}, "bfs-harmless loses points"),
    ],
    ids=["its solution", "a file in place of ours", "a given part", "a diagnosis", "a correct sample", "a mutant"],
)  # fmt: skip
def test_the_default_catches(tmp_path, text, files, failure):
    course(tmp_path, text, files)
    done = searchlab(tmp_path, "verify")
    assert done.returncode == 1 and f"FAIL {failure}" in done.stdout, done.stdout + done.stderr


def graded(some):
    return {(each.name, part) for each in some for part in each.parts}


def test_none_of_our_samples_is_graded_for_a_course_that_cannot_affect_them(tmp_path):
    marking = 'parts.bfs.prices = { linear-scan = 0 }\nparts.bfs.waive = ["deep-path"]\n'
    limits = "limits = { case_seconds = 5, test_seconds = 1 }"
    assert not graded(affected_samples(CONFIG))
    assert not graded(affected_samples(course(tmp_path, BFS + marking + limits)))


def test_only_a_correct_sample_that_fails_a_courses_case_is_graded(tmp_path, monkeypatch):
    """The first two fail only on the case, which only bfs has."""
    shy = solution("search.py") + SHY_OF_THE_GYM
    ours = [
        Sample("shy", ("bfs", "dfs"), {"search.py": shy}),
        Sample("faulty", ("bfs",), {"search.py": shy}, faulty=True),
        Sample("sound", ("bfs",), {"search.py": solution("search.py")}),
    ]
    monkeypatch.setattr(tests_part, "PART", replace(tests_part.PART, samples=lambda _: ours))
    text = BFS + 'parts.bfs.cases = "c.toml"\nparts.dfs.points = 1'
    config = course(tmp_path, text, {"c.toml": CASE})
    assert graded(affected_samples(config)) == {("shy", "bfs")}


def test_an_ordinary_case_fails_none_of_our_correct_samples(tmp_path):
    config = course(tmp_path, BFS + 'parts.bfs.cases = "c.toml"', {"c.toml": CASE})
    assert not graded(affected_samples(config))


@pytest.mark.parametrize("limit", ["case_seconds = 0.5", "import_seconds = 1", "memory_mb = 250", "deadline_seconds = 9"])  # fmt: skip
def test_a_correct_sample_of_each_part_is_graded_under_lower_limits(tmp_path, limit):
    config = course(tmp_path, f"{BFS}limits.{limit}")
    correct = graded(each for each in config.samples() if not each.faulty)
    chosen = graded(affected_samples(config))
    assert chosen <= correct
    assert sorted(part for _, part in chosen) == sorted({part for _, part in correct})


@pytest.mark.slow
def test_a_course_that_waives_a_check_builds_and_verifies(tmp_path):
    course(tmp_path, 'parts.bfs = { points = 100, waive = ["deep-path"] }')
    done = searchlab(tmp_path, "verify")
    assert done.returncode == 0 and "the stencil gets 0: 0 / 100" in done.stdout, done.stderr


@pytest.mark.slow
def test_only_names_the_parts_to_check(tmp_path):
    course(tmp_path, BFS + OWN, LEAP | {"leap/solution/leap.py": WRONG_LEAP})
    done = searchlab(tmp_path, "verify", "--only", "bfs")
    assert done.returncode == 0 and "full marks: 1 / 1" in done.stdout and "leap" not in done.stdout
    assert searchlab(tmp_path, "verify", "--only", "leap").returncode == 1


@pytest.mark.parametrize(("name", "message"), [("bsf", "did you mean bfs?"), ("dfs", "switched off")])  # fmt: skip
def test_only_refuses_a_part_that_is_not_in_the_release(tmp_path, name, message):
    course(tmp_path, BFS + "parts.dfs = { points = 1, enabled = false }")
    done = searchlab(tmp_path, "verify", "--only", name)
    assert done.returncode == 2 and message in done.stderr
