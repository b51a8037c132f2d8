"""Which Python grades, and what the staff zip's setup.sh does to get it."""

import re
import subprocess
import sys

import pytest

from autograder import ROOT
from support.course import GRADING_PYTHON
from toolkit import gradescope, run_autograder, solution, switch_off, write

GRADING = "{}.{}".format(*GRADING_PYTHON)

# Stands in for an interpreter, so that nothing is downloaded. It notes each installation, and
# installs copies of itself. {installs} is the version that conda-forge has, if it can be reached.
FAKE_PYTHON = """#!/bin/bash
version=$(cat "$0.version")
copy() {{ mkdir -p "$1/bin"; cp "$0" "$1/bin/python"; echo "$2" > "$1/bin/python.version"; }}
case "$*" in
    *print*) echo "$version" ;;
    *install_python.py*) echo "asked for $3"; [ -n "{installs}" ] && copy "$4" "{installs}" ;;
    "-m venv"*) copy "$3" "$version" ;;
esac
"""


@pytest.mark.parametrize(("installs", "runs"), [(GRADING, GRADING), ("3.12", "3.12"), ("", "3.10")])
def test_setup_warns_if_and_only_if_it_settles_for_an_older_python(installs, runs, tmp_path):
    files = {f"source/{n}": (ROOT / n).read_bytes() for n in ("setup.sh", "support/course.py")}
    files |= {"bin/python3": FAKE_PYTHON.format(installs=installs), "bin/python3.version": "3.10"}
    write(tmp_path, files | {"source/run_autograder": ""})
    (tmp_path / "bin/python3").chmod(0o755)
    done = subprocess.run(
        ["bash", tmp_path / "source/setup.sh"],
        env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert f"asked for >=3.10,<3.{GRADING_PYTHON[1] + 1}" in done.stdout
    assert (tmp_path / "venv/bin/python.version").read_text().strip() == runs
    assert (f"WARNING: this grader will run Python {runs}" in done.stderr) == (runs != GRADING)


NEW_SYNTAX = """
class Node:
    def child(self, state) -> Node:
        return f"{ {"state": state}["state"] }"
"""


@pytest.mark.skipif(sys.version_info < GRADING_PYTHON, reason="needs the grader's Python")
def test_the_newest_syntax_is_graded(tmp_path):
    uses_it = ("return graph_search(", "Node().child(0); return graph_search(")
    files = {"search.py": solution("search.py", uses_it) + NEW_SYNTAX}
    others = switch_off("dfs", "astar", "puzzle", "table", "tests")
    result = run_autograder(gradescope(tmp_path, files, *others))
    assert result["score"] == 15 and "Warning" not in result["output"]


def test_the_handouts_workflow_uses_the_graders_python_and_no_node_20_action():
    text = (ROOT / "autograder/handout/files/workflow.yml").read_text()
    assert f'python-version: "{GRADING}"' in text
    first_on_node_24 = {"actions/checkout": 5, "actions/setup-python": 6}
    used = dict(re.findall(r"uses: (\S+)@v(\d+)", text))
    assert used and all(int(used[name]) >= first_on_node_24[name] for name in used)
