"""The manual's courses work as they are printed."""

import shutil
import sys

import pytest

from autograder import ROOT
from autograder.release.building import HANDOUT_ZIP, STAFF_ZIP
from courses import LEAP, listings, run, searchlab, through_run_autograder, unzipped
from toolkit import SOLUTION, scores, write


def solve(folder, out, answers):
    """Unzip the handout, write the answers, check them, and return what lab.py zip packs."""
    write(folder, unzipped((out / HANDOUT_ZIP).read_bytes()))
    assert run(folder, sys.executable, "lab.py", "check").returncode == 1
    for answer in answers:
        if (folder / answer.name).exists():
            shutil.copy(answer, folder)
    for command in ("check", "zip"):
        done = run(folder, sys.executable, "lab.py", command)
        assert done.returncode == 0, done.stdout + done.stderr
    return unzipped((folder / "submission.zip").read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("blind", {"bfs": 35, "dfs": 35, "tests": 30}),
        ("informed", {"astar": 30, "puzzle": 30, "table": 10, "tests": 25, "leap": 5}),
    ],
)
def test_two_homeworks_from_one_folder(tmp_path, name, marks):
    assert searchlab(tmp_path, "init", "course").returncode == 0
    folder = tmp_path / "course"
    write(folder, listings(searchlab(folder, "manual", "new-term").stdout) | LEAP)
    before = set(folder.rglob("*"))
    built = searchlab(folder, "build", "--config", f"{name}.toml", "--out", tmp_path / "out")
    assert built.returncode == 0 and "secret seed" in built.stderr
    assert set(folder.rglob("*")) == before | {folder / f"{name}.seed"}

    fill_in = (
        "from pathlib import Path; from autograder.course.loading import load_config;"
        "from autograder.course import stencil; from autograder.course.named import write_files;"
        f"write_files(Path('../solved'), stencil.solved_files(load_config(Path('{name}.toml'))))"
    )
    run(folder, sys.executable, "-c", fill_in, check=True)
    upload = solve(tmp_path / "work", tmp_path / "out", (tmp_path / "solved").glob("*.py"))
    if name == "informed":
        upload["test_more.py"] = (folder / "mutants.toml").read_text().split("'''")[1]
    result = through_run_autograder(tmp_path / "root", tmp_path / "out" / STAFF_ZIP, upload)
    assert scores(result) == marks


def test_a_part_of_your_own_verifies_and_a_wrong_diagnosis_does_not(tmp_path):
    config = 'unseen.seed = 918273645546\nparts.leap = { points = 5, folder = "leap" }'
    rotten = "SAMPLES.append(replace(SAMPLES[0], name='leap-rotten', diagnosis='other'))"
    write(tmp_path, LEAP | {"assignment.toml": config, "leap/unseen.py": LEAP["leap/unseen.py"] + rotten})  # fmt: skip
    done = searchlab(tmp_path, "verify")
    assert done.returncode == 1 and "5 of 6 claims hold" in done.stdout
    assert "FAIL leap-rotten loses points: 0 / 5 (wrong-year), but its diagnosis" in done.stdout


@pytest.mark.slow
def test_adding_a_search(tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples/deepening", tmp_path / "course")
    assert searchlab(folder, "verify").returncode == searchlab(folder, "build").returncode == 0
    work = tmp_path / "work"
    solve(work, folder / "dist", [folder / "iddfs/solution/deepening.py"])
    watched = run(work, sys.executable, "lab.py", "watch", "bfs", "iddfs", "mazes/small.txt")
    assert watched.stdout.count("a path of 16 moves") == 2

    searches = (SOLUTION / "search.py").read_text()
    write(work, {"deepening.py": searches.replace("def bfs(", "def iddfs(")})
    checked = run(work, sys.executable, "lab.py", "check")
    assert checked.returncode == 1 and "needs a frontier" in " ".join(checked.stdout.split())
