"""A course's folder: init, the keys of assignment.toml, and what ships because of them."""

import json
import os
import re
import subprocess
import sys

import pytest

from autograder import ROOT, StaffError, __version__
from autograder.cli import main
from autograder.course.build_id import describe_build
from autograder.course.config import STOCK_SEED
from autograder.course.loading import load_config
from autograder.course.parts import part_names
from autograder.release import contents
from autograder.release.building import check_needs
from courses import LEAP, course, run, searchlab
from toolkit import SOLUTION, failed, grade_part, write

CASE = '[[case]]\nname = "a"\nedges = [["S", "G", 1]]\nstart = "S"\ngoals = ["G"]\n'
WITH_CASES = 'parts.astar = { points = 1, cases = "c.toml" }'
WITH_MUTANTS = 'parts.tests = { points = 1, mutants = "c.toml" }'
OWN = 'parts.leap = { points = 1, folder = "leap" }\n'
BFS = "parts.bfs.points = 1\n"


def test_init_writes_the_whole_homework_with_a_fresh_seed_and_overwrites_nothing(tmp_path, capsys):
    write(tmp_path, {"b/intro.md": "mine"})
    assert main(["init", str(tmp_path / "a")]) == main(["init", str(tmp_path / "b")]) == 0
    assert "searchlab manual" in capsys.readouterr().out
    a, b = (load_config(tmp_path / name / "assignment.toml") for name in "ab")
    assert len({a.unseen.seed, b.unseen.seed, STOCK_SEED}) == 3 and a.unseen.seed >= 10**11
    assert a.total_points == 100 and sorted(a.parts) == sorted(part_names())
    assert main(["init", str(tmp_path / "a")]) == 2
    assert load_config(a.file) == a and (tmp_path / "b/intro.md").read_text() == "mine"


def test_a_command_uses_the_current_folders_file_and_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["grade", str(SOLUTION), "--only", "dfs"]) == 0
    assert f"Using {ROOT / 'assignment.toml'}, the stock one" in capsys.readouterr().err
    course(tmp_path, "parts.dfs.points = 7")
    assert main(["grade", str(SOLUTION)]) == 0
    said = capsys.readouterr()
    assert "Total: 7 / 7" in said.out and f"Using {tmp_path / 'assignment.toml'}\n" in said.err


def test_a_submission_cannot_bring_a_part_of_its_own(tmp_path, monkeypatch, capsys):
    write(tmp_path, {"assignment.toml": OWN, "leap/checks.py": "open('ran', 'w')"})
    monkeypatch.chdir(tmp_path)
    assert main(["grade", ".", "--only", "bfs"]) == 0
    assert "--config" in capsys.readouterr().err and not (tmp_path / "ran").exists()


def test_the_version_and_the_manual(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"searchlab {__version__}\n"
    assert main(["manual"]) == 0 and "own-parts" in capsys.readouterr().out
    assert main(["manual", "new-term.md"]) == 0 and "# Running a" in capsys.readouterr().out
    assert main(["manual", "../pyproject"]) == 2 and "choose from" in capsys.readouterr().err


def test_a_closed_pipe_gives_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    command = sys.executable, "-m", "autograder.cli", "manual"
    done = run(ROOT, *command, capture_output=False, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize(
    ("text", "file", "message"),
    [
        ("parts.astar = { points = 1, weights = { cheap = 1 } }", "", "weights.*no check 'cheap'.*cheapest-path"),
        ("parts.astar = { points = 1, weights = { path = nan } }", "", "weights"),
        (BFS + "parts.bfs.prices = { backwards = 0 }", "", "prices.*no mistake 'backwards'.*path-backwards"),
        (BFS + "parts.bfs.prices = { never-reopens = 0 }", "", "no mistake 'never-reopens'"),
        (BFS + "parts.bfs.prices = { linear-scan = 5 }", "", "prices.*<= 1"),
        (BFS + "parts.bfs.prices = { linear-scan = -0.1 }", "", "prices.*>= 0"),
        (BFS + "parts.bfs.prices = { linear-scan = nan }", "", "prices"),
        (BFS + 'parts.bfs.waive = ["deep"]', "", "waive.*no check 'deep'.*deep-path"),
        ("parts.tests = { points = 1, prices = { no-tests = 0 } }", "", "prices.*this part has none"),
        (OWN, "from support.checks import Mistake\nMistake('a', price=10)", "line 2.*share from 0 to 1"),
        ("parts.bfs.given = true", "", "no part is enabled"),
        ("parts.bfs.enabled = true", "", "bfs.points.*required"),
        (BFS + "due = 2027-03-06", "", "due.*in quotes"),
        (BFS + 'handout.intro = "gone.md"', "", "handout.intro: there is no file"),
        (BFS + 'handout.files = ["gone.md"]', "", "handout.files: there is no file"),
        (BFS + 'handout.files = ["."]', "", "assignment.toml holds secrets"),
        (WITH_CASES + '\nhandout.files = ["c.toml"]', CASE, "c.toml holds secrets"),
        (WITH_CASES.replace("c.toml", "gone"), "", "astar.cases: there is no file"),
        (WITH_CASES.replace("astar", "puzzle"), CASE, "takes no cases"),
        (WITH_CASES, CASE * 2, "c.toml: case 'a'.*same name"),
        (WITH_CASES, CASE + 'public = "false"', "case 'a': public: Expected `bool`"),
        (WITH_CASES, CASE + "heuristic = { S = 9 }", "case 'a': the heuristic is"),
        (WITH_CASES, CASE.replace("1]]", '"1"]]'), "case 'a'"),
        (WITH_CASES, CASE.replace("[[case]]", "[case]"), "double brackets"),
        (WITH_CASES, CASE.replace("[[case]]", "[[cases]]"), "cases: there is no such key"),
        (WITH_CASES, CASE.replace('name = "a"', ""), "case 1: name: this key is required"),
        (WITH_MUTANTS, '[bfs-x]\nparts = ["bfs"]\nabout = "x"\nhint = "x"\nedits = [["?", ""]]', "c.toml: bfs-x"),
        (WITH_MUTANTS.replace("tests", "bfs"), "", "takes no mutants"),
        (OWN.replace('"leap"', '"gone"'), "", "leap.folder: there is no file .*checks.py"),
        (OWN.replace("parts.leap", "parts.Leap"), "", "a part's name"),
        (OWN, "x = 1\ny = z", "checks.py, line 2: NameError"),
        (OWN, "x = 1", "must define PART"),
    ],
)  # fmt: skip
def test_a_bad_key_is_named(tmp_path, text, file, message):
    with pytest.raises(StaffError, match=message):
        course(tmp_path, text, {"c.toml": file, "leap/checks.py": file})


def test_what_a_part_needs_stops_a_build_but_not_a_grade(tmp_path):
    three = "parts.astar.points = 1\nparts.puzzle.points = 1\nparts.table.points = 1\n"
    course(tmp_path, three)
    refused = searchlab(tmp_path, "build")
    assert refused.returncode == 2 and re.search("needs bfs.*given = true", refused.stderr)
    assert "Total: 1 / 1" in searchlab(tmp_path, "grade", SOLUTION, "--only", "astar").stdout
    check_needs(course(tmp_path, three + "parts.bfs.given = true"))
    with pytest.raises(StaffError, match="students to write one of"):
        check_needs(course(tmp_path, "parts.tests.points = 1\nparts.bfs.given = true"))


@pytest.mark.parametrize("given", ["bfs", "dfs", "astar"])
def test_a_given_search_is_complete_and_answers_no_other(tmp_path, given):
    others = [name for name in ("bfs", "dfs", "astar") if name != given]
    text = "".join(f"parts.{name}.points = 1\n" for name in (*others, "tests"))
    files = course(tmp_path, f"{text}parts.{given}.given = true").stencil.starter
    code = files["search.py"].decode()
    assert set(re.findall(r"def (\w+)", code)) <= {"bfs", "dfs", "astar", "path_to", "result"}
    assert code.count("raise NotImplementedError") == 2
    assert b"assert path" not in files["test_search.py"]
    assert not failed(grade_part(tmp_path / "work", given, {"search.py": code}))


def test_a_given_part_brings_helpers_from_another_file(tmp_path):
    files = course(tmp_path, BFS + "parts.variants.given = true").stencil.starter
    assert b"def graph_search" not in files["search.py"]
    code = {name: files[name] for name in ("search.py", "more_search.py")}
    context = run(write(tmp_path, code), sys.executable, "-c", "import more_search, support; print(more_search.ucs(support.romania())[1]['path_length'])", env=os.environ | {"PYTHONPATH": str(ROOT)})  # fmt: skip
    assert context.stdout == "5\n"


def test_a_given_puzzle_leaves_the_table_blank(tmp_path):
    text = "parts.astar.points = 1\nparts.table.points = 1\n"
    text += "parts.bfs.given = true\nparts.puzzle.given = true"
    files = course(tmp_path, text).stencil.starter
    assert b"60070" not in files["eight_puzzle.py"] and b"# H        ?" in files["eight_puzzle.py"]
    assert not failed(grade_part(tmp_path, "puzzle", {"eight_puzzle.py": files["eight_puzzle.py"]}))


def test_only_what_the_handout_leaves_blank_is_filled_in(tmp_path):
    code = course(tmp_path, "parts.astar.points = 1").stencil.solved["search.py"]
    assert b"def bfs" not in code and b"raise NotImplementedError" not in code


def test_only_named_files_ship_and_secret_cases_stay_with_the_staff(tmp_path):
    text = 'parts.astar = { points = 1, cases = "../shared/c.toml" }\n'
    text += "handout.files = ['../shared/policy.md', '.\\mazes', 'logo.png', 'requirements.txt']"
    files = {
        "../shared/c.toml": CASE + CASE.replace('"a"', '"unheard"') + "public = false",
        "../shared/policy.md": "Rules.\n<!-- BEGIN HIDDEN -->\nBe kind.\n<!-- END HIDDEN -->\n",
        "mazes/mine.txt": "S.G \r\n",
        "logo.png": b"\x89PNG\r\n\xff",
        "requirements.txt": "scipy\n",
        "private.txt": "unnamed",
    }
    config = course(tmp_path / "hw", text, files)
    handout, staff = contents.handout(config), contents.staff(config)
    assert handout["policy.md"] == b"Rules.\n" and handout["requirements.txt"] == b"scipy\n"
    assert (handout["mazes/mine.txt"], handout["logo.png"]) == (b"S.G \r\n", files["logo.png"])
    [public] = json.loads(handout["support/course.json"])["settings"]["astar"]["cases"]
    assert public["name"] == "a" and "unheard" not in str(handout)
    assert not [name for name in (*handout, *staff) if "private" in name or ".." in name]

    argv = "grade", SOLUTION, "--json", tmp_path / "r.json"
    write(tmp_path / "unzipped/source", staff)
    assert searchlab(tmp_path / "unzipped/source", *argv).returncode == 0
    build = json.loads((tmp_path / "r.json").read_bytes())["extra_data"]["build"]
    assert build == describe_build(config) and build["version"] == __version__
    assert str(config.unseen.seed) not in str(build)
    write(tmp_path / "hw", {"logo.png": "another"})
    assert describe_build(config)["build"] != build["build"]


def test_a_courses_file_takes_the_place_of_a_parts_but_not_of_the_text(tmp_path):
    mine = {"hw/search.py": "def bfs(p):\n    # BEGIN SOLUTION\n    pass\n    # END SOLUTION\n"}
    config = course(tmp_path, BFS + 'handout.files = ["hw/search.py"]', mine)
    assert config.stencil.starter["search.py"] == b"def bfs(p):\n    raise NotImplementedError\n"
    with pytest.raises(StaffError, match=r"README\.md is ours"):
        contents.handout(course(tmp_path, BFS + 'handout.files = ["README.md"]', {"README.md": ""}))


def test_a_course_with_only_its_own_part_says_nothing_of_search(tmp_path):
    handout = contents.handout(course(tmp_path, 'title = "Dates"\n' + OWN, LEAP))
    text = handout["README.md"].decode()
    assert "## Leap years (1 point)" in text
    assert not re.findall("(?i)search|puzzle|maze|heuristic", text)
    assert {name for name in handout if name.endswith(".py") and "/" not in name} == {"lab.py", "leap.py"}  # fmt: skip
    assert not [name for name in handout if "mazes/" in name or "unseen" in name]


def test_grade_replaces_only_its_own_json(tmp_path, capsys):
    config = course(tmp_path, BFS, {"search.py": "mine", "other.json": '{"tests": []}'})

    def grade(name, *more):
        return main(["grade", str(tmp_path), "--config", str(config.file), "--json", str(tmp_path / name), *more])  # fmt: skip

    assert grade("search.py") == grade("other.json") == 2
    assert "search.py is in the way" in capsys.readouterr().err
    assert (tmp_path / "search.py").read_text() == "mine"
    assert grade("other.json", "--force") == grade("other.json") == 0
