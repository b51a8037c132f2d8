"""A notebook that runs in IPython earns what its code would, locally and on the grader."""

import json

import pytest

from autograder.grading import grade
from support.checks.notebooks import read_notebook
from test_agreement import MAZE_TEST, graded, handout, lab, notebook
from toolkit import CONFIG, solution, write

SEARCH = solution("search.py")
INDENTED = "\n" + "".join(f"  {line}" for line in SEARCH.splitlines(True))
SHOWING = "_bfs = bfs\ndef bfs(problem):\n    display(problem, raw=False)\n    return _bfs(problem)"
PRIVATE = f"{SEARCH}\n_mine = bfs\ndel bfs"
SLIP = SEARCH.replace("deque.popleft", "deque.popleftt")

NOTEBOOKS = {
    "indented": {"search.ipynb": notebook(INDENTED)},
    "an indented demo": {"search.ipynb": notebook(SEARCH, "def bfs2(): pass", " # try\n print(1)")},
    "display": {"search.ipynb": notebook(SEARCH, SHOWING)},
    "run": {"search.ipynb": notebook("%run -i lib/my-a.py\nbfs = _mine"), "lib/my-a.py": PRIVATE},
    "run a notebook": {"search.ipynb": notebook("%run ./a.ipynb"), "a.ipynb": notebook(SEARCH)},
    "writefile": {"HW1.ipynb": notebook(f"%%writefile search.py\n{SEARCH}", "bfs = None")},
    "a written helper": {"search.ipynb": notebook(f"%%file a.py\n{SEARCH}", "from a import bfs")},
    "the file is newer": {"a.ipynb": notebook("%%writefile search.py\nx = 1"), "search.py": SEARCH},
    "any name": {"HW1.ipynb": notebook(SEARCH), "notes.ipynb": notebook("def other(): pass")},
}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_right_code_keeps_its_marks(name, tmp_path):
    folder = write(tmp_path, handout() | NOTEBOOKS[name])
    status, output = lab(folder, "check", "bfs")
    assert status == 0 and "did not finish" not in output, output
    assert graded(folder, "bfs")[0] == 15


def test_one_notebook_can_be_the_whole_homework(tmp_path):
    cells = SEARCH, solution("eight_puzzle.py"), f"%%writefile test_search.py\n{MAZE_TEST}"
    result = grade(write(tmp_path, {"HW1.ipynb": notebook(*cells)}), CONFIG, ["puzzle", "bfs"])
    assert result.score == 35
    assert "Took test_search.py from the %%writefile cell of HW1.ipynb." in result.notes


@pytest.mark.parametrize("name", ["search.ipynb", "HW1.ipynb"])
def test_code_in_a_markdown_cell_is_pointed_out(name, tmp_path):
    cells = [{"cell_type": "code", "source": "x = 1"}, {"cell_type": "markdown", "source": SEARCH}]
    write(tmp_path, handout() | {name: json.dumps({"cells": cells})})
    note = f"Cell 2 of {name} is a Markdown or raw cell, so its code (bfs, dfs, astar) is not run."
    assert note in lab(tmp_path, "check", "bfs")[1]
    assert any(note in each for each in grade(tmp_path, CONFIG, ["bfs"]).notes)


def test_an_example_in_a_markdown_cell_beside_finished_code_gets_no_note(tmp_path):
    result = grade(write(tmp_path, {"search.ipynb": notebook(SEARCH)}), CONFIG, ["bfs"])
    assert result.score == 15 and not any("Markdown" in note for note in result.notes)


def test_two_notebooks_are_not_chosen_between(tmp_path):
    write(tmp_path, {"a.ipynb": notebook(SEARCH), "b.ipynb": notebook(SLIP)})
    score, said = graded(tmp_path, "bfs")
    assert score == 0 and "could be your search.py: a.ipynb, b.ipynb" in said


def test_a_slip_in_a_written_file_is_located_locally(tmp_path):
    write(tmp_path, handout() | {"HW1.ipynb": notebook(f"%%writefile search.py\n{SLIP}")})
    in_notebook = lab(tmp_path, "check", "bfs")[1]
    in_file = lab(write(tmp_path, {"search.py": SLIP}), "check", "bfs")[1]
    scores = [said.partition("Public checks")[2].split()[:4] for said in (in_notebook, in_file)]
    assert scores[0] == scores[1] != [] and "popleftt" in in_notebook


def test_files_are_written_as_ipython_does_but_never_outside_the_folder():
    cells = ["%%writefile a.py\nold", "\n%%writefile 'a.py'\nx", "%%writefile -a a.py\n y\n"]
    cells += ["%%writefile /content/b.py\nb", "%%writefile ..\\c.py\nc", "%%file d\\e.txt\ne"]
    files = read_notebook(notebook(*cells)).files
    assert files == {"a.py": "x\n y\n", "b.py": "b\n", "c.py": "c\n", "d/e.txt": "e\n"}
