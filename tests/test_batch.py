"""A whole class, through `searchlab batch`."""

import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from autograder import ROOT
from autograder.batch.grade import fingerprints
from autograder.course.loading import load_config
from batch_toolkit import (
    BREAKS_US,
    LATE_RULE,
    ONLY_BFS,
    RAISES,
    SEARCH,
    UNWRITTEN,
    batch,
    clones,
    fail_on_marked_submissions,
    own,
    tarred,
)
from support.checks.grading import loop
from support.checks.student import Submission
from toolkit import CONFIG, config_text, solved, switch_off, write, zipped

really_batch = partial(batch, for_real=True)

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
    "assignment_5_export/submission_3/work.zip": zipped({"search.py": RAISES}),
    "__MACOSX/._assignment_5_export": "",
}


def test_an_export_gives_a_row_for_each_person_and_one_page(tmp_path):
    run = batch(write(tmp_path, {"export.zip": zipped(EXPORT)}), "export.zip")
    assert run.status == 0 and "3 graded, 0 unchanged, 0 failed" in run.output
    assert run.column("name", "sid", "score", "export_score") == [
        ("'=HYPERLINK(1)", "007", "15", "12"),
        ("<script>alert(1)</script> \xe9", "0123", "15", "12"),
        ("Student 2", "", "0", "0"),
        ("", "", "0", ""),
        ("", "", "", "1"),
    ]
    assert "names are missing: submission_3" in run.output
    assert "not there: submission_9" in run.output
    for page in map(run.text, ("report.html", "feedback/submission_1.html")):
        assert "<script>alert" not in page and "&lt;script&gt;alert" in page
    assert "3 of 4 differ" in run.section("changes")
    assert json.loads(run.text("results/submission_1.json"))["score"] == 15


@pytest.mark.slow
def test_the_report_says_who_needs_a_look_and_why(tmp_path):
    files = {
        "asleep/search.py": "import time\ndef bfs(problem):\n    time.sleep(99)",
        "blank/search.py": UNWRITTEN,
        "bob.py": own(SEARCH, "bob"),
        "dave.tar.gz": tarred({"hw/search.py": SEARCH}),
        "erin.rar": "Rar!",
        "notes.txt": "",
    }
    write(tmp_path / "clones", files)
    run = batch(tmp_path, "clones", edits=[("case_seconds = 1", "case_seconds = 0.2")])
    assert run.column("submission", "score", "look") == [
        ("asleep", "0", "hanging"),
        ("blank", "0", "empty"),
        ("bob.py", "15", "note"),
        ("dave.tar.gz", "15", ""),
        ("erin.rar", "", "unreadable"),
    ]
    look = run.section("look")
    assert "erin.rar was not opened" in look and "1 file belongs to no student: notes.txt" in look


@pytest.fixture
def rounds_run(tmp_path, monkeypatch):
    """Returns the names of the rounds that were run since it was last called."""
    judge, log = loop.judge, tmp_path / "rounds.log"

    def logged(round, context, seconds):
        with log.open("a") as file:
            file.write(f"{round.name}\n")
        return judge(round, context, seconds)

    def since():
        names = log.read_text().splitlines()
        log.write_text("")
        return sorted(names)

    log.touch()
    monkeypatch.setattr(loop, "judge", logged)
    return since


def test_only_a_submission_that_changed_is_graded_again(tmp_path):
    folder = clones(tmp_path, a=SEARCH, b=SEARCH, c=UNWRITTEN, d=UNWRITTEN)
    assert "4 graded" in batch(tmp_path, "clones").output
    write(folder, {"a/.git/HEAD": "moved", "b/search.py": RAISES})
    write(tmp_path, {"out/results/c.json": '{"cut off'})
    shutil.rmtree(folder / "d")
    run = batch(tmp_path, "clones", "--remove=d")
    assert "2 graded, 1 unchanged" in run.output and run.column("score") == ["15", "0", "0"]
    changes = run.section("changes")
    assert "b 15 0 -15 bfs: 15 → 0" in changes and "d 0 removed" in changes
    assert not list(run.out.glob("*/d.*"))


def test_a_change_of_policy_runs_no_code_and_a_change_of_one_part_runs_only_that(
    rounds_run, tmp_path
):
    clones(tmp_path, a=SEARCH)
    really_batch(tmp_path, "clones")
    assert rounds_run() == ["bfs"]

    check = CONFIG.public_part("bfs").checks[0].id
    policy = [("points = 15", f"points = 16\nweights = {{ {check} = 50 }}"), LATE_RULE]
    write(tmp_path, {"roster.csv": "account,email\na,a@example.edu\n"})
    run = really_batch(tmp_path, "clones", f"--roster={tmp_path}/roster.csv", edits=policy)
    assert rounds_run() == [] and run.column("score") == ["16"]
    assert json.loads(run.text("results/a.json"))["tests"][0]["max_score"] == 16

    off = ["astar", "table", "tests"]
    assert really_batch(tmp_path, "clones", off=off).column("score") == ["30"]
    assert rounds_run() == ["dfs", "puzzle"] and run.column("score", name="marks.csv") == ["30"]

    case = '[[case]]\nname = "x"\nedges = [["A", "B", 1]]\nstart = "A"\ngoals = ["B"]\n'
    write(tmp_path, {"cases.toml": case})
    really_batch(
        tmp_path, "clones", off=off, edits=[("[parts.dfs]", '[parts.dfs]\ncases = "cases.toml"')]
    )
    assert rounds_run() == ["dfs"]


def test_a_new_price_or_waiver_runs_no_code_and_is_listed_as_a_change(rounds_run, tmp_path):
    clones(tmp_path, a=SEARCH.replace("return path[::-1]", "return path"))
    assert really_batch(tmp_path, "clones").column("score") == ["13.5"] and rounds_run() == ["bfs"]
    every_check = [check.id for check in CONFIG.public_part("bfs").checks]
    for keys, change in (
        ("prices = { path-backwards = 0.4 }", "a 13.5 9 -4.5 bfs: 13.5 → 9"),
        (f"waive = {every_check}", "a 9 15 +6 bfs: 9 → 15"),
    ):
        run = really_batch(tmp_path, "clones", edits=[("[parts.bfs]", f"[parts.bfs]\n{keys}")])
        assert rounds_run() == [] and change in run.section("changes")


@pytest.mark.parametrize(
    ("file", "changed", "unchanged"),
    [
        ("checks/parts/dfs.py", {"dfs"}, {"bfs", "astar", "puzzle"}),
        ("checks/parts/searches/rules.py", {"bfs", "dfs", "astar"}, set()),
        ("parts/tests/faulty.toml", {"tests"}, {"bfs", "dfs", "astar", "puzzle", "table"}),
        ("checks/student.py", set(CONFIG.enabled), set()),
    ],
)
def test_an_edit_of_our_code_reruns_the_parts_that_use_it(file, changed, unchanged, monkeypatch):
    before, read = fingerprints.round_inputs(CONFIG), fingerprints.read_folder

    def edited(folder):
        return {name: data + b"\n" * (name == file) for name, data in read(folder).items()}

    monkeypatch.setattr(fingerprints, "read_folder", edited)
    after = fingerprints.round_inputs(CONFIG)
    differing = {name for name in before if before[name] != after[name]}
    assert differing >= changed and not differing & unchanged


def test_the_submitters_count_only_for_a_part_that_uses_them(tmp_path):
    text = config_text(("[unseen]", "[parts.questions]\npoints = 30\n\n[unseen]"))
    inputs = fingerprints.round_inputs(load_config(write(tmp_path, {"a.toml": text}) / "a.toml"))
    one, other = (
        {name: inputs[name].fingerprint(Submission(tmp_path, {}), "", [address]) for name in inputs}
        for address in ("a@example.edu", "b@example.edu")
    )
    assert [name for name in one if one[name] != other[name]] == ["questions"]


def test_a_failure_stops_no_other_and_loses_no_earlier_mark(tmp_path, monkeypatch):
    clones(tmp_path, a=UNWRITTEN, b=SEARCH)
    batch(tmp_path, "clones")
    fail_on_marked_submissions(monkeypatch)
    clones(tmp_path, b=BREAKS_US, c=BREAKS_US)
    run = batch(tmp_path, "clones")
    assert run.status == 1 and "b was not graded" in run.output
    assert run.column("final_score", "look") == [("0", "empty"), ("15", "old"), ("", "our failure")]
    assert "Score: 15 / 15" in run.page("b")
    monkeypatch.undo()
    run = batch(tmp_path, "clones")
    assert run.status == 0 and "2 graded, 1 unchanged, 0 failed" in run.output
    assert "c no score 0" in run.section("changes") and "old" not in run.column("look")


@pytest.mark.parametrize("name", ["gradebook.csv", "marks.csv", "feedback/a.html"])
@pytest.mark.parametrize("foreign", [True, False])
def test_a_foreign_or_edited_file_needs_force(name, foreign, tmp_path):
    write(tmp_path, {"clones/a/notes.txt": "", "roster.csv": "account\na\n"})
    roster = f"--roster={tmp_path}/roster.csv"
    mine = "mine" if foreign else batch(tmp_path, "clones", roster).text(name) + "mine"
    write(tmp_path / "out", {name: mine, "results/other.json": "{}"})
    run = batch(tmp_path, "clones", roster)
    assert run.status == 2 and name in run.output and "--force" in run.output
    assert (run.out / name).read_bytes() == mine.encode()
    assert not (run.out / "UNFINISHED.txt").exists()
    run = batch(tmp_path, "clones", roster, "--force")
    assert run.status == 0 and "mine" not in run.text(name) and run.text("results/other.json")


def test_a_folder_from_the_first_release_needs_no_flag_unless_it_was_edited(tmp_path):
    clones(tmp_path, a=UNWRITTEN)
    out = shutil.copytree(Path(__file__).parent / "batch-format-1", tmp_path / "out")
    book = (out / "gradebook.csv").read_bytes()
    write(out, {"gradebook.csv": book.replace(b",15,15,", b",14,15,")})
    assert "gradebook.csv is in the way" in batch(tmp_path, "clones").output
    write(out, {"gradebook.csv": book})
    run = batch(tmp_path, "clones")
    assert run.status == 0 and "a 15 0 -15 bfs: 15 → 0" in run.section("changes")
    assert run.column("submission", "final_score")[1] == ("gone", "0")
    assert "search.py has no bfs" in run.page("gone")


@pytest.mark.slow_except("gradebook")
@pytest.mark.parametrize("where", ["results", "gradebook"])
def test_a_full_output_disk_keeps_the_gradebook_and_is_an_error(where, tmp_path, monkeypatch):
    clones(tmp_path, a=UNWRITTEN)
    book = batch(tmp_path, "clones").text("gradebook.csv")
    clones(tmp_path, a=RAISES, b=RAISES)
    write_bytes = Path.write_bytes

    def full(path, data):
        if where in path.name or path.parent.name.startswith(where):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", full)
    run = batch(tmp_path, "clones")
    assert run.status == 2 and "No space left" in run.output
    assert run.text("gradebook.csv") == book and "not finished" in run.text("UNFINISHED.txt")
    monkeypatch.undo()
    assert batch(tmp_path, "clones").status == 0 and not (run.out / "UNFINISHED.txt").exists()


def test_a_submission_cannot_use_its_neighbour(tmp_path):
    clones(tmp_path, a=SEARCH, b=f"exec(open({str(tmp_path / 'clones/a/search.py')!r}).read())")
    run = really_batch(tmp_path, "clones")
    if "Landlock" in run.output and "separate user" in run.output:
        pytest.skip("this machine has neither protection, and the command says so")
    assert run.column("score") == ["15", "0"]


def test_a_zipped_class_cannot_write_outside_or_fill_the_disk(tmp_path):
    files = {"class/a/search.py": SEARCH, "class/a/big.txt": "0" * 50_000_000, "class/b/x.py": ""}
    files[f"class/b/{'../' * 12}{tmp_path}/escaped"] = "x"
    run = batch(write(tmp_path, {"class.zip": zipped(files)}), "class.zip")
    assert run.column("score")[0] == "15" and "escaped" in run.section("look")
    assert "big.txt was left out" in run.text("results/a.json")
    assert not (tmp_path / "escaped").exists()


def test_mistakes_unexplained_faults_and_unwritten_work_add_up_to_the_loss(tmp_path):
    files = {name: text for name, text in solved().items() if "test_eight" not in name}
    write(tmp_path / "clones/a", files)
    clones(tmp_path, b=RAISES, c=RAISES)
    run = batch(tmp_path, "clones", off=["dfs", "astar", "table"])
    named, unnamed, unwritten = map(run.section, ("mistakes", "unnamed", "other-losses"))
    assert named.count("let some of our faulty programs pass") == 1
    assert unnamed.count("bfs 15 Your code raised ZeroDivisionError") == 2 and "raised" not in named
    assert "no-file" in unwritten and "no-file" not in named + unnamed
    ranked = r'<td class="number">([\d.]+)</td>\s+<td class="number">\d+</td>\s+</tr>'
    lost = sum(map(float, re.findall(ranked, run.text("report.html")))) + 2 * 15
    assert lost == pytest.approx(3 * 60 - sum(map(float, run.column("score"))), abs=0.1)
    assert "version that puzzle-" in run.section("mutants")


def test_an_interrupted_run_cleans_up_is_marked_and_resumes(tmp_path):
    clones(tmp_path, a=SEARCH, b=f"{SEARCH}\nimport time; time.sleep(8)")
    write(tmp_path, {"a.toml": config_text(*switch_off(*ONLY_BFS))})
    command = [sys.executable, "-m", "autograder.cli", "batch", "clones", "--out=out", "--jobs=1"]
    process = psutil.Popen(
        [*command, "--config=a.toml"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    done = tmp_path / "out/results/a.json"
    while process.poll() is None and not (done.exists() and len(process.children(True)) > 1):
        time.sleep(0.05)
    started = process.children(recursive=True)
    process.send_signal(signal.SIGTERM)
    assert b"interrupted" in process.communicate()[1] and process.returncode == 130
    assert not psutil.wait_procs(started, timeout=60)[1]
    assert (tmp_path / "out/UNFINISHED.txt").exists()
    clones(tmp_path, b=SEARCH)
    assert "1 graded, 1 unchanged" in batch(tmp_path, "clones").output


def test_an_empty_or_large_file_is_called_what_it_is(tmp_path):
    texts = {"a": "", "b": "\ufeff \r\n", "c": SEARCH + "#" * 3 * 2**20, "d": "#" * 26 * 2**20}
    write(tmp_path / "clones", {f"{name}/search.py": text for name, text in texts.items()})
    run = batch(tmp_path, "clones")
    assert run.column("look") == ["empty", "empty", "too large", "too large"]
    assert "search.py is empty" in run.page("a") and "missing" not in run.output
    assert all("too large: a file may be 2 MB at most" in run.page(name) for name in "cd")
