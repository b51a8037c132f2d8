"""Which Python grades, and what the staff zip's setup.sh does to get it."""

import json
import re
import sys

import pytest

from autograder import ROOT
from batch_toolkit import LATE_RULE
from courses import run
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
    *"< (3, 10)"*) [ "${{version#3.}}" -ge 10 ] ;;
    *install_python.py*) echo "asked for $3"; [ -n "{installs}" ] && copy "$4" "{installs}" ;;
    "-m venv"*) copy "$3" "$version" ;;
esac
"""


def set_up_image(root, has, installs):
    files = {f"source/{n}": (ROOT / n).read_bytes() for n in ("setup.sh", "support/course.py")}
    files |= {"bin/python3": FAKE_PYTHON.format(installs=installs), "bin/python3.version": has}
    write(root, files | {"source/run_autograder": ""})
    (root / "bin/python3").chmod(0o755)
    return run(root, "bash", "source/setup.sh", env={"PATH": f"{root}/bin:/usr/bin:/bin"})


def test_an_old_image_is_told_which_to_choose_before_anything_is_installed(tmp_path):
    done = set_up_image(tmp_path, "3.8", GRADING)
    assert done.returncode == 1 and not done.stdout
    assert "has Python 3.8" in done.stderr and "Ubuntu 22.04" in done.stderr


WITHOUT_UNIX = """
import sys
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
from autograder.cli import script
sys.exit(script())
"""


def test_without_the_unix_modules_a_command_works_or_names_wsl(tmp_path):
    for command in ("init", "manual"):
        assert run(tmp_path, sys.executable, "-c", WITHOUT_UNIX, command).returncode == 0
    for command in ("build", "verify", "grade work", "batch class --out marks"):
        done = run(tmp_path, sys.executable, "-c", WITHOUT_UNIX, *command.split())
        assert done.returncode == 2 and "WSL" in done.stderr and done.stderr.count("\n") == 1


def test_the_manuals_trial_needs_no_dates(tmp_path):
    others = switch_off("dfs", "astar", "puzzle", "table", "tests")
    gradescope(tmp_path, {"search.py": solution("search.py")}, LATE_RULE, *others)
    (tmp_path / "submission_metadata.json").unlink()
    done = run(tmp_path, "bash", "source/run_autograder")
    assert "no late or daily rule" in done.stderr and "Traceback" not in done.stderr
    assert json.loads((tmp_path / "results/results.json").read_text())["score"] == 15


@pytest.mark.parametrize(("installs", "runs"), [(GRADING, GRADING), ("3.12", "3.12"), ("", "3.10")])
def test_setup_warns_if_and_only_if_it_settles_for_an_older_python(installs, runs, tmp_path):
    done = set_up_image(tmp_path, "3.10", installs)
    assert done.returncode == 0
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


def test_the_handouts_workflow_uses_no_node_20_action():
    text = (ROOT / "autograder/handout/files/workflow.yml").read_text()
    first_on_node_24 = {"actions/checkout": 5, "actions/setup-python": 6}
    used = dict(re.findall(r"uses: (\S+)@v(\d+)", text))
    assert used and all(int(used[name]) >= first_on_node_24[name] for name in used)
