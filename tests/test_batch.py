"""A whole class, through `searchlab batch`."""

import csv
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from autograder.batch import job
from autograder.cli import main
from toolkit import config_text, solution, solved, switch_off, write, zipped

SEARCH = solution("search.py")
BACKWARDS = solution("search.py", ("return path[::-1]", "return path"))
METADATA = """---
submission_1:
  :submitters:
  - :name: "=HYPERLINK(1)"
    :sid: '007'
    :email: one@example.edu
  - :name: "<script>alert(1)</script> \\u00e9"
    :sid: 0123
  :created_at: 2026-10-01 12:00:00.123456789 Z
  :score: 12.0
  :results:
    output: "a raw \x1b and an unclosed quote
  :history:
  - :score: 3.0
submission_2:
  :submitters:
  - :name: Student 2
    :sid:
  :score: 0.0
submission_3:
  :submitters: [unclosed
submission_9:
  :score: 1
"""
EXPORT = {
    "assignment_5_export/submission_metadata.yml": METADATA,
    "assignment_5_export/submission_1/search.py": SEARCH,
    "assignment_5_export/submission_2/hw/Search.py": "def bfs(problem):\n    import os; os._exit(3)",
    "assignment_5_export/submission_3/work.zip": zipped({"search.py": BACKWARDS}),
    "__MACOSX/._assignment_5_export": "",
}


@pytest.fixture
def batch(tmp_path, capfd):
    """Grades only bfs, and returns (status, output, the gradebook's rows)."""

    def run(path, *edits, off=("dfs", "astar", "puzzle", "table", "tests")):
        write(tmp_path, {"a.toml": config_text(*switch_off(*off), *edits)})
        status = main(["batch", str(path), f"--out={tmp_path}/out", f"--config={tmp_path}/a.toml"])
        book = tmp_path / "out/gradebook.csv"
        lines = book.read_text("utf-8-sig").splitlines() if book.exists() else []
        return status, "".join(capfd.readouterr()), list(csv.DictReader(lines))

    return run


@pytest.mark.parametrize("form", ["zip", "folder", "inner folder"])
def test_an_export_gives_a_row_for_each_person_and_one_page(form, batch, tmp_path):
    write(tmp_path, {"export.zip": zipped(EXPORT)})
    write(tmp_path / "export", EXPORT)
    path = {"zip": "export.zip", "folder": "export"}.get(form, "export/assignment_5_export")
    status, output, rows = batch(tmp_path / path)
    assert status == 0 and "3 graded, 0 unchanged, 0 failed" in output
    assert [(r["name"], r["sid"], r["score"], r["export_score"]) for r in rows] == [
        ("'=HYPERLINK(1)", "007", "15", "12"),
        ("<script>alert(1)</script> \xe9", "0123", "15", "12"),
        ("Student 2", "", "0", "0"),
        ("", "", "0", ""),
    ]
    assert "names are missing: submission_3" in output and "not there: submission_9" in output
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page
    assert "path-backwards" in page and "1 of 2 differ" in page and "<td>+3</td>" in page
    assert json.loads((tmp_path / "out/results/submission_1.json").read_text())["score"] == 15


def test_only_what_changed_is_graded_again(batch, tmp_path):
    clones = write(tmp_path / "clones", {f"{name}/search.py": SEARCH for name in "abc"})
    assert "3 graded" in batch(clones)[1]
    write(clones, {"a/.git/HEAD": "moved", "b/search.py": BACKWARDS})
    write(tmp_path, {"out/results/c.json": '{"cut off'})
    _, output, rows = batch(clones)
    assert "2 graded, 1 unchanged" in output and [r["score"] for r in rows] == ["15", "0", "15"]
    _, output, rows = batch(clones, ("points = 15", "points = 16"))
    assert "3 graded" in output and rows[0]["score"] == "16"


def test_a_job_that_kills_its_process_stops_no_other(batch, tmp_path, monkeypatch):
    grade = job.grade

    def fragile(path, *arguments, **options):
        return os._exit(9) if path.name == "b" else grade(path, *arguments, **options)

    monkeypatch.setattr(job, "grade", fragile)
    clones = write(tmp_path / "clones", {f"{name}/search.py": SEARCH for name in "abcd"})
    _, output, rows = batch(clones)
    assert "b was not graded" in output and [r["score"] for r in rows] == ["15", "", "15", "15"]
    monkeypatch.undo()
    assert "1 graded, 3 unchanged, 0 failed" in batch(clones)[1]


def test_a_submission_cannot_use_its_neighbour(batch, tmp_path):
    copier = f"exec(open({str(tmp_path / 'clones/a/search.py')!r}).read())"
    clones = write(tmp_path / "clones", {"a/search.py": SEARCH, "b/search.py": copier})
    _, output, rows = batch(clones)
    if "Landlock" in output and "separate user" in output:
        pytest.skip("this machine has neither protection, and the command says so")
    assert [row["score"] for row in rows] == ["15", "0"]


def test_a_zipped_class_cannot_write_outside_or_fill_the_disk(batch, tmp_path):
    files = {"class/a/search.py": SEARCH, "class/a/big.txt": "0" * 50_000_000, "class/b/x.py": ""}
    files[f"class/b/{'../' * 12}{tmp_path}/escaped"] = "x"
    write(tmp_path, {"class.zip": zipped(files)})
    _, output, rows = batch(tmp_path / "class.zip")
    assert [row["score"] for row in rows] == ["15", "0"] and "doubled in: b" in output
    assert "big.txt was left out" in (tmp_path / "out/results/a.json").read_text()
    assert not (tmp_path / "escaped").exists()


def test_the_page_puts_uncaught_mutants_first(batch, tmp_path):
    files = {f"a/{name}": text for name, text in solved().items() if "test_eight" not in name}
    batch(write(tmp_path / "clones", files), off=["table"])
    page = (tmp_path / "out/report.html").read_text("utf-8")
    first = page[page.index("fewest suites") :].split("<td>")[1:3]
    assert first[0].startswith("puzzle-") and first[1].startswith("0<")


@pytest.mark.parametrize(
    ("files", "path", "cause"),
    [
        ({}, "nowhere", "does not exist"),
        ({"x.zip": "not a zip"}, "x.zip", "nor a readable zip"),
        ({"one/search.py": "", "one/support/x.py": ""}, "one", "use searchlab grade"),
        ({"empty/notes.txt": ""}, "empty", "holds no submissions"),
    ],
)
def test_a_wrong_path_is_named(files, path, cause, batch, tmp_path):
    status, output, _ = batch(write(tmp_path, files) / path)
    assert status == 2 and cause in output


def test_an_interrupted_run_cleans_up_and_resumes(batch, tmp_path):
    slow = f"{SEARCH}\nimport time; time.sleep(8)"
    clones = write(tmp_path / "clones", {"a/search.py": SEARCH, "b/search.py": slow})
    write(
        tmp_path, {"a.toml": config_text(*switch_off("dfs", "astar", "puzzle", "table", "tests"))}
    )
    command = [sys.executable, "-m", "autograder.cli", "batch", clones, "--out=out", "--jobs=1"]
    process = psutil.Popen([*command, "--config=a.toml"], cwd=tmp_path, stderr=subprocess.PIPE)
    done = tmp_path / "out/results/a.json"
    while process.poll() is None and not (done.exists() and len(process.children(True)) > 1):
        time.sleep(0.05)
    started = process.children(recursive=True)
    process.send_signal(signal.SIGTERM)
    assert b"interrupted" in process.communicate()[1] and process.returncode == 130
    assert not psutil.wait_procs(started, timeout=60)[1]
    write(clones, {"b/search.py": SEARCH})
    assert "1 graded, 1 unchanged" in batch(clones)[1]
