"""A student hears that their handout is out of date if, and only if, a public check has changed."""

import json
import shutil
import sys

import pytest

from autograder import ROOT
from autograder.course import public_checks
from autograder.course.public_checks import check_prints
from autograder.intake import take_in
from autograder.release import contents
from courses import LEAP, course, run, searchlab, unzipped
from support.checks.grading.assignment import CHECKS_FILE
from toolkit import write

CONFIG = 'parts.leap = { points = 5, folder = "leap" }\n'
CHECKS = LEAP["leap/checks.py"] + '\nWORDS = [("to be", "be to")]\n'
ANSWER = "def is_leap(year):\n    return year % 4 == 0 and year != 1900\n"
NEW_CASE = ("1900: False", "1900: False, 2100: False")


def leap(folder, old="", new="", config=CONFIG):
    assert old in CHECKS
    files = {name: text for name, text in LEAP.items() if name != "leap/unseen.py"}
    return course(folder, config, files | {"leap/checks.py": CHECKS.replace(old, new, 1)})


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        (*NEW_CASE, True),
        ("2000: True", "2000: False", True),
        ('"be to"', '"to be"', True),
        ("years.items()", "list(years.items())[:2]", True),
        ('"knows the leap years", 1', '"Calendar", 3', False),
        ("What is special about such a year?", "Centuries", False),
        ("shown_by=", "price=0.1, shown_by=", False),
        ("grade=grade,", 'grade=grade, prices={"wrong-year": 0.1},', False),
        ("grade=grade,", 'grade=grade, local_note="Later years are unseen.",', False),
        ("years=YEARS):\n", 'years=YEARS):  # one check\n    """Grade it."""\n', False),
    ],
)
def test_what_changes_a_part_of_ones_own(tmp_path, old, new, changed):
    before, after = check_prints(leap(tmp_path / "a")), check_prints(leap(tmp_path / "b", old, new))
    assert (before != after) == changed


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("searches/named.py", '"S A, A B, B G"', '"S A, A C, C G"', {"bfs"}),
        ("bfs.py", 'rules=("best",)', "rules=()", {"bfs"}),
        ("bfs.py", '"finds the fewest steps", 2', '"is short", 5', set()),
        ("searches/rules.py", "You returned no path, but there is one.", "A path exists.", set()),
        ("searches/fallbacks.py", "price=", "price=0.5 * ", set()),
        ("searches/fallbacks.py", 'question="', 'question="think: ', set()),
        ("searches/viewer/page.py", "\ndef ", "\nWIDE = 1\ndef ", set()),
    ],
)
def test_what_changes_one_of_our_parts(tmp_path, monkeypatch, file, old, new, changed):
    config = leap(tmp_path / "course", config=CONFIG + "parts.bfs.points = 5")
    before = check_prints(config)
    path = shutil.copytree(ROOT / "support", tmp_path / "support") / "checks/parts" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    monkeypatch.setattr(public_checks, "ROOT", tmp_path)
    assert {name for name, mark in check_prints(config).items() if mark != before[name]} == changed


def test_of_a_courses_settings_only_the_public_cases_count(tmp_path):
    case = '[[case]]\nname = "{}"\nedges = [["A", "B", {}]]\nstart = "A"\ngoals = ["B"]\n'

    def prints(cases, keys="points = 5"):
        config = f'parts.astar = {{ {keys}, cases = "cases.toml" }}'
        return check_prints(course(tmp_path, config, {"cases.toml": cases}))

    first = prints(case.format("a", 1))
    marking = 'points = 9, prices = { linear-scan = 0 }, waive = ["deep-path"]'
    assert prints(case.format("renamed", 1), marking) == first
    assert prints(case.format("a", 1) + case.format("b", 2) + "public = false") == first
    assert prints(case.format("a", 2)) != first


@pytest.mark.slow
def test_the_result_says_how_to_update_and_batch_flags_it_until_they_do(tmp_path):
    work = write(tmp_path / "work", contents.handout(leap(tmp_path / "old")) | {"leap.py": ANSWER})
    corrected = leap(tmp_path / "new", *NEW_CASE)
    downloads = tmp_path / "class"

    def hand_in(name):
        assert run(work, sys.executable, "lab.py", "zip").returncode == 0
        write(downloads / name, unzipped((work / "submission.zip").read_bytes()))

    hand_in("stale")
    shutil.copytree(work, downloads / "clone")
    write(downloads / "loose", {"leap.py": ANSWER})
    shutil.rmtree(work / "support")
    write(work, {n: d for n, d in contents.handout(corrected).items() if n.startswith("support/")})
    write(work, unzipped((work / "submission.zip").read_bytes()))  # the old one does no harm
    hand_in("updated")

    done = searchlab(tmp_path / "new", "batch", downloads, "--out", "out", "--unconfined")
    assert done.returncode == 0, done.stderr
    for name, is_old in {"stale": True, "clone": True, "loose": False, "updated": False}.items():
        result = json.loads((tmp_path / f"new/out/results/{name}.json").read_text())
        assert ("out of date: the public checks of leap" in result["output"]) == is_old
        assert ("old handout" in dict(result["extra_data"]["mark"]["concerns"])) == is_old


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b'{"shipped": {}}', b"\xff", b'{"a":' + b"[" * 50_000], ids=len
)
def test_a_damaged_record_of_the_handout_costs_nothing(tmp_path, content):
    upload = write(tmp_path / "upload", {"leap.py": ANSWER, CHECKS_FILE: content})
    submission, notes = take_in(leap(tmp_path / "course"), upload, tmp_path / "clean")
    assert submission.files == {"leap.py": "leap.py"} and not notes
