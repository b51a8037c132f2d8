"""Without --all, `searchlab verify` still catches each thing that a course can break."""

import pytest

from autograder.release.samples import affected_samples, samples
from courses import LEAP, course, searchlab
from toolkit import CONFIG, solution

BFS = "parts.bfs.points = 1\n"
OWN = 'parts.leap = { points = 5, folder = "leap" }\n'
CASE = '[[case]]\nname = "a"\nedges = [["S", "G", 1]]\nstart = "S"\ngoals = ["G"]\n'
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


def test_our_correct_samples_are_graded_on_a_courses_cases(tmp_path):
    config = course(tmp_path, BFS + 'parts.bfs.cases = "c.toml"', {"c.toml": CASE})
    correct = graded(each for each in samples(config) if not each.faulty)
    assert (
        graded(affected_samples(config)) == {each for each in correct if each[1] == "bfs"} != set()
    )


@pytest.mark.parametrize("limit", ["case_seconds = 0.5", "import_seconds = 1", "memory_mb = 250", "deadline_seconds = 9"])  # fmt: skip
def test_our_correct_samples_are_graded_under_lower_limits(tmp_path, limit):
    config = course(tmp_path, f"{BFS}limits.{limit}")
    assert list(affected_samples(config)) == [each for each in samples(config) if not each.faulty]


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
