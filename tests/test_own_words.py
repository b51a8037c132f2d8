"""A course in its own words, with its own mazes, and its class's code for a comparing tool."""

import json
import re
import sys

import pytest

from autograder import ROOT, StaffError
from autograder.course.files import write_files
from autograder.grading import grade
from autograder.release import contents
from batch_toolkit import RAISES, SEARCH, batch
from courses import course, run
from toolkit import CONFIG, write

CASES = 'parts.bfs = { points = 10, cases = "more/cases.toml" }\n'
MAZE = "S..#....\n.#.#.##.\n.#...#.G\n"
GIVES_UP = (
    SEARCH
    + """
right = bfs
def bfs(problem):
    path, stats = right(problem)
    return (None, stats) if path and path[-1] == (2, 7) and len(path) == 14 else (path, stats)
"""
)


def maze_course(folder, keys="", config="", maze=MAZE):
    case = f'[[case]]\nname = "campus"\nmaze = "campus.txt"\n{keys}'
    return course(folder, CASES + config, {"more/cases.toml": case, "more/campus.txt": maze})


def test_our_text_gives_way_to_the_courses(tmp_path):
    text = 'parts.bfs = { points = 7, text = "bfs.md" }\nparts.dfs.points = 3\n'
    text += 'handout = { background = "notes.md", workflow = false }'
    files = {"bfs.md": "## Ripples, for {{ points }}\n", "notes.md": "\ufeff## Our {{ notes }}\r\n"}
    config = course(tmp_path, text, files)
    handout = contents.handout(config)
    readme = handout["README.md"].decode()
    assert "## Ripples, for 7" in readme and "## Our {{ notes }}" in readme
    assert "## Depth-first" in readme and "## What every search returns" in readme
    assert not re.search("Breadth-first search|How a search works|problem above", readme)
    assert not [name for name in handout if name.startswith(".github")]
    assert {"course-files/bfs.md", "course-files/notes.md"} < contents.staff(config).keys()


def test_a_course_may_have_no_lesson_but_no_missing_text(tmp_path):
    config = course(tmp_path, 'parts.bfs.points = 1\nhandout.background = ""')
    assert b"Search problems" not in contents.handout(config)["README.md"]
    with pytest.raises(StaffError, match=r"parts.bfs.text: there is no file"):
        course(tmp_path, 'parts.bfs = { points = 1, text = "none.md" }')


@pytest.mark.parametrize("public", [True, False])
def test_a_maze_is_a_graded_case(public, tmp_path):
    config = maze_course(
        tmp_path, f"public = {json.dumps(public)}", maze=MAZE.replace("\n", "\r\n")
    )
    right, wrong = (
        grade(write(tmp_path / "work", {"search.py": code}), config) for code in (SEARCH, GIVES_UP)
    )
    assert right.score == 10 > wrong.score
    assert any(MAZE in fault.finding.example for fault in wrong.reports[0].faults)
    handout = contents.handout(config)
    assert any(b".#.#.##." in data for data in handout.values()) == public
    assert "course-files/more/campus.txt" in contents.staff(config)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"maze": "...\n"}, "no start"),
        ({"maze": "S" + "." * 3000}, "at most 2,500 cells"),
        ({"keys": 'start = "A"'}, "start: a case with a maze"),
        ({"keys": "public = false", "config": 'handout.files = ["more/campus.txt"]'}, "secrets"),
    ],
)
def test_an_unfit_maze_case_is_refused(given, cause, tmp_path):
    with pytest.raises(StaffError, match=cause):
        maze_course(tmp_path, **given)


def a_class(folder):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": SEARCH}], "nbformat": 4})
    files = {"a/hw/Search (1).py": SEARCH, "b/search.ipynb": notebook, "c/search.py": RAISES}
    return batch(write(folder, {f"clones/{name}": text for name, text in files.items()}), "clones")


def test_graded_code_is_copied_out_under_its_proper_name(tmp_path):
    code = a_class(tmp_path).out / "code"
    assert sorted(str(path.relative_to(code)) for path in code.rglob("*.*")) == [
        f"{name}/search.py" for name in "abc"
    ]
    assert SEARCH.strip() in (code / "b/search.py").read_text()


@pytest.mark.slow
def test_the_manuals_command_for_compare50(tmp_path):
    a_class(tmp_path).out.rename(tmp_path / "class")
    write(tmp_path, {"past/2026/code/old/search.py": SEARCH.replace("frontier", "waiting")})
    write_files(tmp_path / "dist/handout", contents.handout(CONFIG))
    run(tmp_path, sys.executable, "-m", "venv", "tool", check=True)
    run(tmp_path, "tool/bin/pip", "install", "compare50==1.2.15", check=True)
    [command] = re.findall(r"(?m)^compare50 .*", (ROOT / "docs/batch.md").read_text())
    done = run(tmp_path, "bash", "-c", f"source tool/bin/activate; {command}")
    assert done.returncode == 0, done.stdout + done.stderr
    matched = set(re.findall(r"code/(\w+)", (tmp_path / "similarity/index.html").read_text()))
    assert matched == {"a", "b", "old"}
