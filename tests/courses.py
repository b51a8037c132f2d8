"""What the tests of courses share: a course's folder, and the commands that an instructor runs."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from autograder import ROOT
from autograder.course.files import files_under
from autograder.course.loading import load_config
from toolkit import write

SEED = "unseen.seed = 918273645546\n"
#: A whole BFS, which shares no text with ours.
HELPER = """\
def explore(puzzle):
    trails, met = [[puzzle.get_start_state()]], set()
    for trail in trails:
        if puzzle.is_goal_state(trail[-1]):
            return trail
        fresh = [x for x in puzzle.get_successors(trail[-1]) if x not in met]
        met.update(fresh)
        trails += [trail + [x] for x in fresh]
"""


def listings(page):
    """Return the files that a page of the manual prints."""
    return dict(re.findall(r"```\w+\n# (\S+\.\w+)\n(.*?)```", page, re.DOTALL))


LEAP = listings((ROOT / "docs/own-parts.md").read_text(encoding="utf-8"))
PROMISED = {
    name: (ROOT / "tests/promised" / name).read_text(encoding="utf-8")
    for name in files_under(ROOT / "tests/promised")
}


def course(folder, text, files=None):
    """Write a course whose assignment.toml is `text` and a seed, and load it."""
    write(folder, {"assignment.toml": SEED + text} | (files or {}))
    return load_config(folder / "assignment.toml")


def run(folder, *command, **options):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"env": os.environ | {"PATH": path}, "capture_output": True} | options
    return subprocess.run(command, cwd=folder, text=True, **options)


def searchlab(folder, *argv):
    return run(folder, sys.executable, "-m", "autograder.cli", *map(str, argv))


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def through_run_autograder(root, staff_zip, submission):
    """Do as the manual's "Try it as Gradescope will" says."""
    write(root / "source", unzipped(staff_zip.read_bytes()))
    write(root / "submission", submission)
    run(root, "bash", "source/run_autograder", check=True)
    return json.loads((root / "results/results.json").read_bytes())
