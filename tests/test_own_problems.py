"""A course's own problem to formulate, and `watch` on a student's formulation."""

import csv
import json
import shutil
import sys

import networkx
import pytest

from autograder import ROOT, StaffError
from autograder.course.files import files_under
from autograder.grading import grade
from autograder.release import contents
from autograder.release.building import HANDOUT_ZIP, STAFF_ZIP
from courses import course, run, searchlab, through_run_autograder, unzipped
from toolkit import failed, scores, solution, told, write

EXAMPLE = ROOT / "docs/examples/sokoban"
FILES = {name: (EXAMPLE / name).read_text() for name in files_under(EXAMPLE)}
CONFIG = FILES.pop("assignment.toml")
CHECKS, UNSEEN, SOLUTION = (f"sokoban/{n}.py" for n in ("checks", "unseen", "solution/sokoban"))

#: Its states cannot be ordered, it lists moves that change nothing, and a dead end is infinite.
STUDENT = """\
import math
from dataclasses import dataclass

from support import SearchProblem


@dataclass(frozen=True)
class Scene:
    me: complex
    crates: frozenset


class Sokoban(SearchProblem):
    def __init__(self, level):
        rows = level.split("\\n")
        self.marks = {x + y * 1j: m for y, row in enumerate(rows) for x, m in enumerate(row)}

    def find(self, mark):
        return [at for at in self.marks if self.marks[at] == mark]

    def is_wall(self, at):
        return self.marks.get(at, "#") == "#"

    def get_start_state(self):
        return Scene(self.find("@")[0], frozenset(self.find("$")))

    def is_goal_state(self, state):
        return all(self.marks[at] == "G" for at in state.crates)

    def moved(self, state, way):
        to = state.me + way
        if self.is_wall(to):
            return state
        if to not in state.crates:
            return Scene(to, state.crates)
        if self.is_wall(to + way) or to + way in state.crates:
            return state
        return Scene(to, state.crates - {to} | {to + way})

    def get_successors(self, state):
        return {self.moved(state, way): 1 for way in (1, 1j, -1, -1j)}

    def is_cornered(self, at):
        return all(self.is_wall(at + way) or self.is_wall(at - way) for way in (1, 1j))

    def heuristic(self, state):
        astray = [at for at in state.crates if self.marks[at] != "G"]
        return math.inf if any(map(self.is_cornered, astray)) else len(astray)
"""


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


def sokoban(folder, file=CHECKS, old="", new="", config=CONFIG):
    return course(folder, config, FILES | {file: changed(FILES[file], old, new)})


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return sokoban(tmp_path_factory.mktemp("course"))


def graded(folder, config, text):
    return grade(write(folder / "upload", {"sokoban.py": text}), config)


def lab(folder, *argv):
    return run(folder, sys.executable, "lab.py", *argv)


def test_the_census_is_the_solutions_and_only_the_public_one_is_handed_out(config):
    cases = {case["name"]: case["census"] for case in config.settings("sokoban").cases}
    assert [*cases] == ["corridor", "corner", "two-boxes", "pillar", "stuck"]
    # In the corridor, the box is on square 1 to 4, and the player anywhere to its left.
    corridor = networkx.DiGraph()
    for box in range(1, 5):
        networkx.add_path(corridor, [(me, box) for me in (*range(box), *range(box - 2, -1, -1))])
        corridor.add_edges_from([((box - 1, box), (box, box + 1))] * (box < 4))
    depths = networkx.shortest_path_length(corridor, (0, 1))
    expected = [[d, corridor.out_degree(state), d, state[1] == 4] for state, d in depths.items()]
    assert sorted(row[:-1] for row in cases["corridor"] for _ in range(row[-1])) == sorted(expected)

    handout = contents.handout(config)
    shipped = json.loads(handout["support/course.json"])["settings"]["sokoban"]["cases"]
    assert {case["name"]: case["census"] for case in shipped} == dict([*cases.items()][:3])
    for secret in (b'"stuck": "$', b".$@.", b"beyond not in boxes"):
        assert not [name for name, data in handout.items() if secret in data]


def test_another_representation_gets_full_marks(config, tmp_path):
    assert graded(tmp_path, config, STUDENT).score == 12


FAULTY = {
    "state-holds-too-much": (
        "    crates: frozenset\n",
        "    crates: frozenset\n    __eq__, __hash__ = object.__eq__, object.__hash__\n",
    ),
    "illegal-move": (" or to + way in state.crates", ""),
    "missing-move": ("(1, 1j, -1, -1j)", "(1, 1j, -1)"),
    "wrong-cost": ("way): 1 for", "way): 2 for"),
    "wrong-goal": ("return all(self.marks", "return any(self.marks"),
    "unhashable-state": ('frozenset(self.find("$"))', 'set(self.find("$"))'),
    "not-admissible": ("return all(self.is_wall", "return any(self.is_wall"),
    "not-consistent": ("else len(astray)", "else len(astray) * (state.me == 0) * 2"),
    "weak-heuristic": ("return math.inf if", "return 0\n        return math.inf if"),
}


@pytest.mark.slow
@pytest.mark.parametrize("diagnosis", FAULTY)
def test_a_mistake_gets_its_diagnosis(diagnosis, tmp_path):
    config = sokoban(tmp_path, config="slips = { keep = 0, show_line = false }\n" + CONFIG)
    [report] = graded(tmp_path, config, changed(STUDENT, *FAULTY[diagnosis])).reports
    first = min(report.faults, key=lambda fault: fault.position)
    assert first.finding.diagnosis == diagnosis and "Sokoban(" in first.finding.example
    assert ("heuristic" in first.entries[0].title) == (diagnosis in [*FAULTY][-3:])
    assert "dot" not in told(report) and "1e+15" not in told(report)


@pytest.mark.slow
def test_a_slip_is_located_and_keeps_credit(config, tmp_path):
    text = changed(STUDENT, "if to not in state.crates", "if to in state.crates")
    line = text.splitlines().index("        if to in state.crates:") + 1
    result = graded(tmp_path, config, text)
    assert f"sokoban.py, line {line}" in told(result.reports[0])
    assert 9 <= result.score < 12


@pytest.mark.slow
def test_unseen_instances_count_only_in_their_own_round(tmp_path):
    config = sokoban(tmp_path, config='unseen.visibility = "hidden"\n' + CONFIG)
    text = changed(STUDENT, 'Scene(self.find("@")[0],', "Scene(0j,")  # as in each public level
    reports = graded(tmp_path, config, text).reports
    assert {report.round.visibility for report in reports if failed(report)} == {"hidden"}


REFUSED = {
    "large": (CHECKS, "@$..G", "@.......\\n.$.$.$..\\n.....GGG\\n........", "'corridor' has over"),
    "raises": (SOLUTION, "return self.start", "return 1 / 0", "(?s)ZeroDivision.*line 32"),
    "hangs": (SOLUTION, "return self.start", "while True: pass", "(?s)'corridor'.*line 32"),
    "import": (SOLUTION, "def squares", "1 / 0\ndef squares", "(?s)imported.*ZeroDivision"),
    "unsound": (SOLUTION, "return sum(", "return 2 * sum(", "not admissible"),
    "no heuristic": (SOLUTION, "def heuristic", "def other", "give problem_part heuristic=False"),
    "unaudited": (CHECKS, "LEVELS)", "LEVELS, heuristic=False)", "take out heuristic=False"),
    "no class": (CHECKS, '"Sokoban"', '"Soko"', "has no Soko,"),
    "not plain": (CHECKS, '"@$..G"', "range(3)", "arguments of 'corridor'"),
    "bad name": (CHECKS, '"corridor"', '"last"', "cannot name an instance"),
    "unseen raises": (UNSEEN, "$.@", "$..", "(?s)'stuck'.*ValueError"),
    "unseen name": (UNSEEN, "stuck", "corner", "also called 'corner'"),
}


@pytest.mark.slow_except("unsound")
@pytest.mark.parametrize("name", REFUSED)
def test_an_unfit_problem_is_refused_with_the_cause(name, tmp_path):
    *edit, cause = REFUSED[name]
    with pytest.raises(StaffError, match=cause):
        contents.handout(sokoban(tmp_path, *edit))


HOPS = """\
from support import SearchProblem

class PickupDelivery(SearchProblem):
    def __init__(self, roads, ends, start):
        assert (roads, ends, start) == ({1: [2, 3], 2: [], 3: []}, {3}, ("1",))
        self.roads, self.ends = roads, ends
    def get_start_state(self): return 1
    def is_goal_state(self, state): return state in self.ends
    def get_successors(self, state):
        # BEGIN SOLUTION
        return dict.fromkeys(self.roads[state], 0.5)
        # END SOLUTION
"""
HOPS_CHECKS = """\
from support.checks.parts.formulations import problem_part
FORK = {1: [2, 3], 2: [], 3: []}, {3}, ("1",)
PART = problem_part("hops.py", "PickupDelivery", {"fork": FORK}, heuristic=False)
"""


@pytest.mark.slow
def test_a_problem_with_plain_arguments_no_heuristic_and_no_search(tmp_path):
    files = {"hops/checks.py": HOPS_CHECKS, "hops/solution/hops.py": HOPS}
    config = course(tmp_path, 'parts.hops = { points = 5, folder = "hops" }', files)
    work = write(tmp_path / "work", contents.handout(config) | {"hops.py": HOPS})
    assert "5 / 5" in lab(work, "check").stdout
    watched = lab(work, "watch", "astar", "fork")
    assert watched.returncode == 2 and "this assignment has none" in watched.stderr


@pytest.mark.slow
def test_the_example_builds_verifies_and_is_solved_from_its_handout(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "course")
    for command in ("verify", "build"):
        done = searchlab(folder, command)
        assert done.returncode == 0, done.stdout + done.stderr
    work = write(tmp_path / "work", unzipped((folder / "dist" / HANDOUT_ZIP).read_bytes()))
    assert "Public checks: 0 / 12" in lab(work, "check").stdout
    assert "not written yet" in lab(work, "watch", "astar", "corner").stderr

    write(work, {"sokoban.py": STUDENT})
    assert lab(work, "check").returncode == lab(work, "zip").returncode == 0
    upload = unzipped((work / "submission.zip").read_bytes())
    result = through_run_autograder(tmp_path / "root", folder / "dist" / STAFF_ZIP, upload)
    assert scores(result) == {"sokoban": 12}

    text = lab(work, "watch", "astar", "corridor", "--text").stdout
    assert "expand Scene(me=0j, crates=frozenset({(1+0j)}))" in text
    assert "a path of 3 moves" in text and "WRONG" not in text
    assert lab(work, "watch", "astar", "astar:h0", "two-boxes").stdout.count("11 moves") == 2
    assert "Scene(me=" in (work / "watch.html").read_text()
    for edit, remark in (
        (FAULTY["not-admissible"], "heuristic is not admissible"),
        (("astray = [", "raise NotImplementedError\n        astray = ["), "so h = 0 here"),
    ):
        write(work, {"sokoban.py": changed(STUDENT, *edit)})
        assert remark in lab(work, "watch", "astar", "corridor").stdout
        assert "WRONG" not in lab(work, "watch", "astar:h0", "corridor").stdout
    write(work, {"sokoban.py": changed(STUDENT, *FAULTY["state-holds-too-much"])})
    assert "too many states" in lab(work, "watch", "astar", "corridor").stderr


@pytest.mark.slow
def test_our_nine_can_be_watched(tmp_path):
    config = course(tmp_path, "parts.bfs.points = 5\nparts.formulations.points = 5")
    files = {name: solution(name) for name in ("search.py", "formulations.py")}
    work = write(tmp_path / "work", contents.handout(config) | files)
    moves = {"WaterJugs": 6, "hanoi": 3, "RiverCrossing": 7, "Queens": 8, "PickupDelivery": 6}
    for name, count in moves.items():
        watched = lab(work, "watch", "bfs", name).stdout
        assert f"a path of {count} moves" in watched and "WRONG" not in watched
    assert "eatalldots" in lab(work, "watch", "--help").stdout


@pytest.mark.slow
def test_two_problems_may_share_the_name_of_an_instance(tmp_path):
    second = {
        "again/checks.py": changed(FILES[CHECKS], "sokoban.py", "again.py"),
        "again/solution/again.py": FILES[SOLUTION],
    }
    config = course(
        tmp_path, f'{CONFIG}[parts.again]\npoints = 1\nfolder = "again"', FILES | second
    )
    work = write(tmp_path / "work", contents.handout(config) | {"again.py": STUDENT})
    assert "again:corner" in lab(work, "watch", "astar", "corner").stderr
    assert "a path of 3 moves" in lab(work, "watch", "astar", "again:corridor").stdout


@pytest.mark.slow
def test_a_batch_regrades_when_the_solution_or_an_instance_changes(tmp_path):
    def total(*edit):
        sokoban(tmp_path, *edit, config="slips.keep = 0\n" + CONFIG)
        done = searchlab(tmp_path, "batch", "clones", "--out", "out", "--unconfined")
        assert done.returncode == 0, done.stdout + done.stderr
        with (tmp_path / "out/gradebook.csv").open(encoding="utf-8-sig") as file:
            [row] = csv.DictReader(file)
        return float(row["sokoban"])

    write(tmp_path, {"clones/ann/sokoban.py": STUDENT})
    assert total() == 12
    assert total(SOLUTION, "[step, boxes] = 1", "[step, boxes] = 2") == 8
    assert total() == 12
    assert total(UNSEEN, "$.@", "$x@") == 8  # which only the student takes for floor
