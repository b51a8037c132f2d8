"""A course's prices and waivers, and the faults that the rubric leaves to the staff."""

import json
import re
import sys

import pytest

from autograder.cli import main
from autograder.course.parts import part_names
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.release import contents
from batch_toolkit import SEARCH, UNWRITTEN, batch, clones
from courses import LEAP, course, run
from fault_toolkit import configured
from toolkit import write

LEAP_PART = 'parts.leap = {{ points = 5, folder = "leap", {} }}\n'
PRICED_LEAP = LEAP | {
    "leap/checks.py": LEAP["leap/checks.py"].replace("shown_by=", "price=0.3, shown_by=")
}
REVIEW = "You can ask the staff to review the mark."


def test_the_rubric_lists_the_ids_and_prices_of_every_part(tmp_path, capsys):
    text = "".join(f"parts.{name}.points = 10\n" for name in part_names())
    text += 'parts.bfs.prices = { linear-scan = 0.25 }\nparts.bfs.waive = ["deep-path"]\n'
    config = course(tmp_path, text + LEAP_PART.format("enabled = true"), PRICED_LEAP)
    assert main(["rubric", "--config", str(config.file)]) == 0
    _, *blocks = re.split(r"(?m)^(\w+): \d+ points.*", capsys.readouterr().out)
    rows = {
        name: re.findall(r"(?m)^  (\S+) +(\S+)", block)
        for name, block in zip(blocks[::2], blocks[1::2], strict=True)
    }
    assert list(rows) == [name for name in config.enabled if name != "written"]
    for name in rows:
        part, ids = config.staff_part(name), {id for id, _ in rows[name]}
        assert {check.id for check in part.checks} | part.prices.keys() <= ids
    assert {("linear-scan", "25%"), ("deep-path", "waived")} <= {*rows["bfs"]}
    assert ("linear-scan", "5%") in rows["dfs"] and ("moves-wrap", "checks") in rows["puzzle"]
    assert {("wrong-year", "30%"), ("typo", "20%"), ("knows-the-leap-years", "5")} <= {
        *rows["leap"]
    }
    assert ("fault", "price") not in rows["tests"]


# Its path is backwards, and it cannot follow a long one.
TWO_FAULTS = SEARCH.replace("return path[::-1]", "return path").replace(
    "    path = [goal]\n    while (parent := parents[path[-1]]) is not None:\n"
    "        path.append(parent)\n",
    "    path = [goal] + ([] if parents[goal] is None else path_to(parents[goal], parents))\n",
)
BFS = 'parts.bfs = { points = 10, prices = { path-backwards = 0.4 }, waive = ["deep-path"] }'
EVERY_FOURTH = {"leap.py": "def is_leap(year):\n    return year % 4 == 0\n"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "work", "score", "diagnoses"),
    [
        (BFS, {"search.py": TWO_FAULTS}, 6, ["path-backwards"]),
        (LEAP_PART.format("enabled = true"), EVERY_FOURTH, 3.5, ["wrong-year"]),
        (LEAP_PART.format("prices = { wrong-year = 0 }"), EVERY_FOURTH, 5, ["wrong-year"]),
        (LEAP_PART.format('waive = ["knows-the-leap-years"]'), EVERY_FOURTH, 5, []),
    ],
    ids=["a search", "the part's price", "the course's price", "waived"],
)
def test_the_local_check_and_the_grader_agree(text, work, score, diagnoses, tmp_path):
    config = course(tmp_path / "course", text, PRICED_LEAP)
    folder = write(tmp_path / "work", contents.handout(config) | work)
    checked = run(folder, sys.executable, "lab.py", "check", "--json", "local.json")
    assert checked.returncode == bool(diagnoses)
    graded = to_gradescope(grade(folder, config))
    for result in (json.loads((folder / "local.json").read_text()), graded):
        found = [each["diagnosis"] for each in result["tests"][0]["extra_data"]["findings"]]
        assert (result["score"], list(dict.fromkeys(found))) == (score, diagnoses)
    assert "out of date" not in graded["output"]


@pytest.mark.slow
def test_a_costly_fault_with_no_known_cause_is_offered_for_review(tmp_path):
    lost = SEARCH.replace("return path[::-1]", "return sorted(path * 2, key=repr)[1::3]")
    backwards = SEARCH.replace("return path[::-1]", "return path")
    wrong_end = SEARCH.replace("take=deque.popleft", "take=deque.pop")
    clones(tmp_path, lost=lost, backwards=backwards, wrong_end=wrong_end, blank=UNWRITTEN)
    marked = batch(tmp_path, "clones")
    looks = dict(marked.column("submission", "look"))
    assert [name for name in looks if "unexplained" in looks[name]] == ["lost"]
    assert [name for name in looks if REVIEW in marked.page(name)] == ["lost"]
    assert "no cause for a fault that costs half or more of bfs" in marked.section("look")

    config = course(tmp_path / "course", "parts.bfs.points = 15")
    folder = write(tmp_path / "work", contents.handout(config) | {"search.py": lost})
    assert REVIEW in " ".join(run(folder, sys.executable, "lab.py", "check").stdout.split())


def test_work_that_is_not_begun_earns_no_waived_check(tmp_path):
    config = configured(tmp_path, "", ("[parts.bfs]", '[parts.bfs]\nwaive = ["deep-path"]'))
    write(tmp_path / "work", {"search.py": "def bfs(problem):\n    raise NotImplementedError\n"})
    assert grade(tmp_path / "work", config, ["bfs"]).score == 0
