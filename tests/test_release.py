"""searchlab build and verify, and the stencil's markers."""

import re
import shutil
import sys
import zipfile

import pytest

from autograder import ROOT, StaffError
from autograder.cli import main
from autograder.course import markers
from autograder.course.loading import load_config
from autograder.release import contents
from autograder.release.building import HANDOUT_ZIP, STAFF_ZIP
from autograder.release.leaks import find_leaks
from courses import HELPER, listings, run, searchlab
from toolkit import CONFIG, config_text, solution, switch_off, write

MARKED = """\
import a
import b  # SOLUTION
# BEGIN PART bfs
def f():
    # BEGIN SOLUTION
    return 1
    # END SOLUTION
# END PART
# BEGIN HIDDEN
secret = 2
# END HIDDEN
# STENCIL: todo = None
# The solution begins at the start.
"""


def strip(text, on=("bfs",)):
    return markers.strip(text, "f.py", on, ["bfs"])


def test_markers():
    kept = "import a\n{}todo = None\n# The solution begins at the start.\n"
    assert strip(MARKED) == kept.format("def f():\n    raise NotImplementedError\n")
    assert strip(MARKED.replace("\n", " \r\n"), on=()) == kept.format("")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("BEGIN SOLUTION", "BEGIN SOLUTON", "line 5.*misspelt"),
        ("BEGIN SOLUTION", "begin solution", "line 5.*misspelt"),
        ("# BEGIN SOLUTION", "#BEGIN SOLUTION", "line 5.*misspelt"),
        ("# BEGIN SOLUTION", "### BEGIN_SOLUTION", "line 5.*misspelt"),
        ("BEGIN SOLUTION", "SOLUTION BEGIN", "line 5.*misspelt"),
        ("END SOLUTION", "EDN SOLUTION", "line 7.*misspelt"),
        ("# SOLUTION", "# solution", "line 2.*misspelt"),
        ("# STENCIL:", "# STENCL:", "line 12.*misspelt"),
        ("    return 1", "    # BEGIN SOLUTION", "line 6.*nested.*line 5"),
        ("    # BEGIN SOLUTION\n", "", "line 6.*no BEGIN SOLUTION"),
        ("# END HIDDEN\n", "", "line 9.*never closed"),
        ("PART bfs", "PART bsf", "line 3.*no part 'bsf'"),
    ],
)
def test_a_doubtful_marker_stops_the_build(old, new, message):
    with pytest.raises(StaffError, match=f"f.py, {message}"):
        strip(MARKED.replace(old, new))


def build(out, *edits):
    write(out.parent, {"a.toml": config_text(*edits)})
    return main(["build", "--out", str(out), "--config", str(out.parent / "a.toml")])


def test_two_builds_give_the_same_bytes_and_what_gradescope_needs(tmp_path, monkeypatch):
    assert build(tmp_path / "a") == 0
    for search in ("find_leaks", "find_answers"):  # which are slow, and have just found nothing
        monkeypatch.setattr(f"autograder.release.building.{search}", lambda *_: [])
    assert build(tmp_path / "b") == 0
    for name in (HANDOUT_ZIP, STAFF_ZIP):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    with zipfile.ZipFile(tmp_path / "a" / STAFF_ZIP) as staff:
        for script in ("setup.sh", "run_autograder"):
            assert staff.getinfo(script).external_attr >> 16 & 0o111
            assert b"\r" not in staff.read(script)
    with zipfile.ZipFile(tmp_path / "a" / HANDOUT_ZIP) as handout:
        assert {".gitignore", ".github/workflows/check.yml", "assignment.html"} < {
            *handout.namelist()
        }


@pytest.mark.slow
def test_a_rebuild_removes_only_its_own_files(tmp_path, capsys):
    out = tmp_path / "out"
    theirs = {"handout/notes.txt": "mine", "handout/.git/HEAD": "ref", "other.txt": "mine"}
    assert build(out) == 0
    write(out, theirs | {"handout/test_eight_puzzle.py": "edited"})
    assert build(out, *switch_off("tests")) == 0
    assert not (out / "handout/test_search.py").exists()
    assert (out / "handout/test_eight_puzzle.py").read_text() == "edited"
    assert all((out / name).read_text() == text for name, text in theirs.items())
    assert build(out) == 2
    assert "test_eight_puzzle.py is in the way" in capsys.readouterr().err
    assert main(["build", "--out", str(out), "--config", str(tmp_path / "a.toml"), "--force"]) == 0
    assert (out / "handout/test_eight_puzzle.py").read_text() != "edited"


def test_a_leak_lying_in_the_handout_folder_stops_the_build(tmp_path, capsys):
    write(tmp_path / "out", {"handout/search.py.bak": solution("search.py")})
    assert build(tmp_path / "out") == 2
    assert "search.py.bak holds" in capsys.readouterr().err
    assert not (tmp_path / "out" / HANDOUT_ZIP).exists()


BEST_FIRST = solution("search.py").partition("def best_first")[2].partition("def path_to")[0]


@pytest.mark.parametrize(
    ("text", "leak"),
    [
        (BEST_FIRST, "solution"),
        (
            re.sub(r"\b(frontier|state|child|best|g|parents|problem)\b", r"my_\1", BEST_FIRST),
            "hides",
        ),
        (f"x = {CONFIG.unseen.seed}", "the seed"),
        ("see astar-never-reopens", "mutant"),
        (
            "# G 15 7694 374 52\n# H 20 60070 3853 215\n# A".replace(
                "# G", "# F 12 2125 97 17\n# G"
            ),
            "hides",
        ),
    ],
)
def test_the_scan_finds(text, leak):
    assert leak in " ".join(find_leaks({"x.txt": text.encode()}, CONFIG))


@pytest.fixture
def checkout(tmp_path):
    for name in ("autograder", "solution", "stencil", "support"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("requirements.txt", "setup.sh"):
        shutil.copy(ROOT / name, tmp_path)
    return write(tmp_path, {"assignment.toml": config_text()})


@pytest.mark.slow
def test_check_reports_drift_and_build_mends_it(checkout):
    write(checkout, {"assignment.toml": "parts.puzzle.points = 1"})  # stencil/ has every part
    write(checkout, {"solution/search.py": solution("search.py", ("Searches that", "Ones that"))})
    drift = searchlab(checkout, "build", "--check")
    assert (drift.returncode, drift.stdout[:32]) == (1, "stencil/search.py is out of date")
    assert searchlab(checkout, "build").returncode == 0
    assert searchlab(checkout, "build", "--check").returncode == 0


@pytest.mark.slow
def test_deleting_both_markers_of_a_block_is_a_leak(checkout):
    unmarked = solution("search.py", ("# BEGIN HIDDEN\n", ""), ("# END HIDDEN\n", ""))
    write(checkout, {"solution/search.py": unmarked})
    refused = searchlab(checkout, "build")
    assert refused.returncode == 2 and "search.py holds" in refused.stderr
    assert "heappush" not in (checkout / "stencil/search.py").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("file", ["solution/search.py", "support/grids.py"])
def test_a_search_in_an_unmarked_helper_is_a_leak(checkout, file):
    write(checkout, {file: (ROOT / file).read_text() + HELPER})
    refused = searchlab(checkout, "build")
    assert refused.returncode == 2 and f"{file[-8:]} holds explore" in refused.stderr


def test_parts_that_are_off_leave_no_trace():
    """The checks know the names of the other searches, since a student's tests may call them."""
    handout = contents.handout(CONFIG)
    assert b"Hanoi" not in b"".join(handout.values())
    text = str({name: name.startswith("support/checks/") or data for name, data in handout.items()})
    assert not re.findall("formulations|more_search|ida_star|weighted_astar|Hanoi|variants", text)


def test_the_text_follows_the_config(tmp_path):
    edits = (*switch_off("dfs"), ("points = 15", "points = 12.5"), ("= 400", "= 333"))
    write(tmp_path, {"a.toml": config_text(*edits, ("State-space search", "<b>Search</b>"))})
    handout = contents.handout(load_config(tmp_path / "a.toml"))
    text = (handout["README.md"] + handout["support/handout/reference.md"]).decode()
    assert "Breadth-first search (12.5 points)" in text and "| 82.5 |" in text and "333 MB" in text
    text = text.replace("maze-dfs.svg", "")  # the lesson compares four searches, whichever are set
    assert "dfs" not in text + handout["search.py"].decode() + handout["test_search.py"].decode()
    assert b"<b>" not in handout["assignment.html"]


@pytest.mark.slow
def test_verify_proves_every_part(tmp_path, capsys):
    write(tmp_path, {"a.toml": re.sub(r"(points = \d+)\nenabled = false", r"\1", config_text())})
    assert main(["verify", "--all", "--config", str(tmp_path / "a.toml")]) == 0
    assert "ok   the solution gets full marks: 147 / 147" in capsys.readouterr().out


@pytest.mark.slow
def test_the_released_recipe_for_a_part_works_unchanged(checkout):
    for name, text in listings((ROOT / "tests/leap-recipe.md").read_text()).items():
        with (checkout / name).open("a") as file:
            file.write(f"\n# {name}\n{text}")
    assert searchlab(checkout, "build").returncode == 0
    assert "NotImplementedError" in (checkout / "dist/handout/leap.py").read_text()
    assert "Total: 5 / 5" in searchlab(checkout, "grade", "solution", "--only", "leap").stdout
    shutil.copy(checkout / "solution/leap.py", checkout / "dist/handout")
    assert run(checkout / "dist/handout", sys.executable, "lab.py", "check", "leap").returncode == 0


@pytest.mark.slow_except("notes.md")
@pytest.mark.parametrize("name", ["notes.md", "mazes/notes.txt", "helpers.py"])
def test_a_file_that_nothing_names_stops_the_build_with_the_key_that_ships_it(checkout, name):
    write(checkout, {f"solution/{name}": "# For the staff", "solution/mazes/new.txt": "S.G"})
    refused = searchlab(checkout, "build")
    assert refused.returncode == 2 and f'files = ["solution/{name}"]' in refused.stderr


@pytest.mark.slow
def test_another_courses_build_leaves_the_stencil_alone(checkout):
    text = 'unseen.seed = 1\nparts.dfs.points = 1\nhandout.files = ["solution/notes.md"]'
    write(checkout, {"stencil/search.py": "stale", "solution/notes.md": "x", "a.toml": text})
    assert searchlab(checkout, "build", "--config", "a.toml").returncode == 0
    assert (checkout / "stencil/search.py").read_text() == "stale"
    assert (checkout / "dist/handout/notes.md").exists()


@pytest.mark.slow
def test_verify_fails_when_a_mutant_is_harmless(checkout):
    with (checkout / "autograder/parts/tests/faulty.toml").open("a") as faulty:
        faulty.write('[dfs-idle]\nparts = ["dfs"]\nabout = "x"\nhint = "x"\nedits = []\n')
    write(
        checkout,
        {"assignment.toml": config_text(*switch_off("bfs", "astar", "puzzle", "table", "tests"))},
    )
    done = searchlab(checkout, "verify", "--all")
    assert done.returncode == 1 and "FAIL dfs-idle loses points" in done.stdout
