"""The manual's courses and recipes work as they are printed, and its prices are the code's."""

import re
import shutil
import sys

import pytest

from autograder import ROOT
from autograder.course.parts import part_names, staff_part
from autograder.release import contents
from autograder.release.building import HANDOUT_ZIP, STAFF_ZIP
from autograder.release.text import REFERENCE
from courses import LEAP, listings, run, searchlab, through_run_autograder, unzipped
from fault_toolkit import configured, draft, line_of, located, named
from support.checks.parts import bfs
from support.checks.parts.searches.part import search_part
from toolkit import CONFIG, SOLUTION, scores, told, write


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
        "from autograder.course.files import write_files;"
        f"write_files(Path('../solved'), load_config(Path('{name}.toml')).stencil.solved)"
    )
    run(folder, sys.executable, "-c", fill_in, check=True)
    upload = solve(tmp_path / "work", tmp_path / "out", (tmp_path / "solved").glob("*.py"))
    if name == "informed":
        upload["test_more.py"] = (folder / "mutants.toml").read_text().split("'''")[1]
    result = through_run_autograder(tmp_path / "root", tmp_path / "out" / STAFF_ZIP, upload)
    assert scores(result) == marks


@pytest.mark.slow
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


def test_the_table_of_prices_is_the_codes():
    page = (ROOT / "docs/slips.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (\d+)% \| (.*) \|$", page)
    printed = [(id, int(price) / 100) for price, ids in rows for id in re.findall(r"`(.*?)`", ids)]
    charged = {pair for name in part_names() for pair in staff_part(name).prices.items()}
    assert sorted(printed) == sorted(charged)
    assert len(dict(charged)) == len(charged), "a fault has the same price in every search"


def test_the_recipe_for_a_mistake(tmp_path):
    page, names = (ROOT / "docs/internals/mistakes.md").read_text(encoding="utf-8"), {}
    [listing] = re.findall(r"(?s)```python\n(.*?)```", page)
    exec(listing, names)
    mistake = names["SKIPS_FREE_MOVES"]
    part = search_part("bfs", bfs.BFS, bfs.CHECKS, (*bfs.MISTAKES, mistake))
    source = draft(
        "bfs",
        ("child in problem.get_successors(state)", "child, cost in problem.get_successors(state).items()"),
        ("if child not in", "if cost and child not in"),
    )  # fmt: skip
    report = located(tmp_path / "faulty", "bfs", source, part)
    assert named(report) == {"skips-free-moves": {line_of("frontier.append", source)}}
    assert report.score == 90 and mistake.hint in told(report) and mistake.question in told(report)
    assert located(tmp_path / "correct", "bfs", draft("bfs"), part).score == 100


def scoring(config):
    """Return the prose of the handout's section on marks, and the last column of its table."""
    text = contents.handout(config)[REFERENCE].decode()
    lines = text.partition("## How your work is scored\n")[2].partition("\n#")[0].splitlines()
    rows = [line for line in lines if line.startswith("|")]
    prose = " ".join(line for line in lines if line not in rows)
    return prose, {
        cells[1].strip(): cells[2].strip() for row in rows[2:] if (cells := row.split("|"))
    }


def test_the_handout_explains_marks_briefly_and_gives_no_hint_away():
    prose, table = scoring(CONFIG)
    assert 70 <= len(prose.split()) <= 130 and "20%" in prose and "35%" in prose
    assert list(table.values()) == ["100%", "50%", "20% to 35%", "10% to 15%", "5%"]
    said = " ".join([prose, *table])
    mistakes = [pair for name in CONFIG.enabled for pair in staff_part(name).summaries.items()]
    assert len(mistakes) > 100
    assert [id for id, hint in mistakes if id in said or (hint and hint in said)] == []


def test_the_handout_follows_a_courses_prices(tmp_path):
    prices = "[parts.astar]", "[parts.astar]\nprices = { never-reopens = 0.25, linear-scan = 0 }"
    prose, table = scoring(configured(tmp_path, "\n[slips]\ncap = 0.1\n", prices))
    assert list(table.values()) == ["100%", "50%", "20% to 35%", "10% to 25%", "0% to 5%"]
    assert "10%" in prose and "20%" not in prose
