"""No later run into a class's folder loses a mark."""

import errno
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from autograder.batch import folders
from batch_toolkit import LATE_RULE, RAISES, SEARCH, WRITTEN, batch, clones, own
from toolkit import write, zipped

GRADES = """\
Student,ID,SIS Login ID,Section,Quiz (70),Search (71)
Ann,101,ann,A,9,{}
Bob,102,bob,A,8,{}
Cat,103,cat,A,7,{}
"""
FIRST = {"ann_101_9001_search.py": SEARCH, "bob_102_9002_search.py": RAISES}
LATER = {"bob_LATE_102_9010_search-1.py": own(SEARCH, "bob"), "cat_LATE_103_9011_search.py": RAISES}


def marks(run):
    return run.column("Search (71)", name="marks.csv")


@pytest.fixture
def first_run(tmp_path):
    files = {"first.zip": zipped(FIRST), "later.zip": zipped(LATER)}
    write(tmp_path, files | {"grades.csv": GRADES.format("", "", "")})
    return batch(tmp_path, "first.zip", f"--roster={tmp_path}/grades.csv", "--column=Search")


def test_late_students_join_and_the_old_download_undoes_nothing(first_run, tmp_path):
    assert marks(first_run) == ["15", "0", ""]
    page = first_run.text("feedback/ann_101.html")
    run = batch(tmp_path, "later.zip")
    assert run.status == 0 and marks(run) == ["15", "15", "0"]
    assert run.text("feedback/ann_101.html") == page and run.column("look") == ["", "", ""]
    assert len(zipfile.ZipFile(run.out / "feedback.zip").namelist()) == 3

    run = batch(tmp_path, "first.zip", "--publish=hidden")
    assert marks(run) == ["15", "15", "0"] and "an earlier upload" in run.section("look")
    assert "Bob (102) 0 15 +15 bfs: 0 → 15" in run.section("changes")

    run = batch(tmp_path, "first.zip", "--remove=cat", "--remove=102")
    assert marks(run) == ["15", "0", ""] and not list(run.out.glob("*/cat*"))
    assert "Cat (103) 0 no score" in run.section("changes")
    assert "no student has" in batch(tmp_path, "first.zip", "--remove=dan").output


def test_a_mark_in_the_roster_is_kept_unless_we_wrote_it(first_run, tmp_path):
    write(tmp_path, {"grades.csv": GRADES.format("12.00", "0.00", "excused")})
    run = batch(tmp_path, "later.zip", f"--roster={tmp_path}/grades.csv")
    assert marks(run) == ["12.00", "15", "excused"] and run.column("look") == ["kept", "", "kept"]


def test_a_mark_from_another_config_is_called_old(first_run, tmp_path):
    run = batch(tmp_path, "later.zip", edits=[("points = 15", "points = 16")])
    assert run.column("final_score", "look")[:2] == [("15", "old"), ("16", "")]


@pytest.mark.parametrize(
    "change", [{"edits": [("State-space search", "Games")]}, {"off": ["bfs", "tests"]}]
)
def test_another_homework_is_refused(change, first_run, tmp_path):
    before = {path: path.read_bytes() for path in first_run.out.rglob("*.*")}
    run = batch(tmp_path, "later.zip", **change)
    assert run.status == 2 and "another homework" in run.output
    assert {path: path.read_bytes() for path in run.out.rglob("*.*")} == before


def test_a_second_run_at_the_same_time_is_refused(tmp_path):
    clones(tmp_path, a=RAISES)
    with folders.locked(tmp_path / "out"):
        run = batch(tmp_path, "clones")
    assert run.status == 2 and "another run" in run.output
    assert batch(tmp_path, "clones").status == 0


@pytest.mark.parametrize("when", ["at the start", "in intake", "in a part"])
def test_a_full_temporary_disk_leaves_the_earlier_marks(when, first_run, tmp_path, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    targets = {
        "at the start": "autograder.batch.class_run.need_room",
        "in intake": "support.checks.uploads.finding.Layout.write",
        "in a part": "support.checks.grading.loop.import_warnings",
    }
    monkeypatch.setattr(targets[when], full)
    run = batch(tmp_path, "later.zip", for_real=True)
    assert run.status == 1 and run.output.count(folders.no_room()) == 1
    assert marks(run) == ["15", "0", ""] and run.column("look") == ["", "old", "full disk"]
    monkeypatch.undo()
    run = batch(tmp_path, "later.zip")
    assert marks(run) == ["15", "15", "0"] and run.column("look") == ["", "", ""]


def test_a_new_upload_to_gradescope_takes_the_place_of_its_own_students_only(tmp_path):
    def export(number, text, *emails):
        people = "".join(f"  - :email: {email}@example.edu\n" for email in emails)
        metadata = f"submission_{number}:\n  :submitters:\n{people}"
        files = {"submission_metadata.yml": metadata, f"submission_{number}/search.py": text}
        return batch(write(tmp_path, {"export.zip": zipped(files)}), "export.zip")

    export(1, RAISES, "a", "b")
    write(tmp_path, {"out/adjustments.csv": "student,change\nsubmission_1,2\n"})
    assert export(2, SEARCH, "b").column("email", "score") == [
        ("a@example.edu", "0"),
        ("b@example.edu", "15"),
    ]
    run = export(3, own(RAISES, "a"), "a")
    assert run.column("submission", "score") == [("submission_2", "15"), ("submission_3", "0")]
    assert run.column("final_score", "look")[1] == ("2", "changed work")
    # Another student's folder may have a name that is taken.
    assert export(3, own(SEARCH, "c"), "c").column("submission")[2] == "submission_3~2"


def test_a_folder_from_version_1_1_keeps_its_class(tmp_path):
    shutil.copytree(Path(__file__).parent / "batch-1.1", tmp_path / "out")
    page = (tmp_path / "out/feedback/ann_101.html").read_bytes()
    write(tmp_path, {"later.zip": zipped(LATER)})
    run = batch(tmp_path, "later.zip", edits=[LATE_RULE])
    assert run.status == 0
    assert run.column("State-space search (71)", name="marks.csv") == ["13.5", "15", "0"]
    assert "Bob (102) 0 15" in run.section("changes")
    assert zipfile.ZipFile(run.out / "feedback.zip").read("ann_101_9001_feedback.html") == page


def test_changed_marks_need_a_worksheet_from_after_the_last_import(tmp_path):
    def warned(in_worksheet, mark):
        worksheet = "Identifier,Full name,Status,Grade,Last modified (grade)\n"
        worksheet += f"Participant 1,Ann,,{in_worksheet},-\nParticipant 2,Bob,,,-\n"
        files = {f"in/{who}_assignsubmission_file/notes.txt": "" for who in ("Ann_1", "Bob_2")}
        files |= {"w.csv": worksheet, "out/adjustments.csv": f"student,mark\n1,{mark}\n"}
        run = batch(write(tmp_path, files), "in", f"--roster={tmp_path}/w.csv")
        assert run.column("Grade", name="marks.csv") == [str(mark), "0"]
        return "1 mark has changed" in run.output and "fresh worksheet" in run.section("look")

    assert not warned("", 10) and not warned("", 10)
    assert warned("", 12) and warned("", 12)
    assert not warned("10.00", 12) and not warned("12.00", 12)
    assert not warned("12.00", 13)
    assert warned("12.00", 12)  # Moodle may have 13 by now


def hand_in(tmp_path, text, day, points=15):
    """Grade an upload of that day in March. The deadline is the 6th."""
    clones(tmp_path, a=text)
    write(tmp_path, {"r.csv": f"account,submitted\na,{f'2026-03-{day:02}' if day else ''}\n"})
    options = f"--roster={tmp_path}/r.csv", "--due=2026-03-06 23:59"
    edits = [LATE_RULE, ("points = 15", f"points = {points}")]
    return batch(tmp_path, "clones", *options, edits=edits)


def test_a_late_upload_never_lowers_the_score(tmp_path):
    hand_in(tmp_path, SEARCH, 7)
    for text, day in ((SEARCH, 9), (RAISES, 10), (RAISES, 10)):
        run = hand_in(tmp_path, text, day)
        assert run.column("final_score", "look") == [("13.5", "late")]
    assert "earlier submission earned 13.5" in run.page("a")
    assert hand_in(tmp_path, RAISES, 10, points=10).column("final_score") == ["9"]
    assert batch(tmp_path, "clones", "--remove=a", edits=[LATE_RULE]).column("final_score") == ["0"]


def test_an_upload_is_not_its_own_earlier_one_when_its_time_becomes_known(tmp_path):
    hand_in(tmp_path, SEARCH, None)
    assert hand_in(tmp_path, SEARCH, 9).column("final_score", "look") == [("10.5", "")]


def test_an_upload_that_is_on_time_replaces_a_better_one(tmp_path):
    hand_in(tmp_path, SEARCH, 5)
    assert hand_in(tmp_path, RAISES, 6).column("final_score", "look") == [("0", "")]


def test_the_earlier_score_stands_with_the_staffs_change(tmp_path):
    write(tmp_path, {"out/adjustments.csv": "student,part,change\na,bfs,10\n"})
    hand_in(tmp_path, RAISES, 5)
    assert hand_in(tmp_path, RAISES + "# again", 9).column("final_score") == ["10"]


def test_a_late_upload_to_canvas_lowers_nothing_either(first_run, tmp_path):
    write(tmp_path, {"late.zip": zipped({"ann_LATE_101_9020_search.py": RAISES})})
    assert marks(batch(tmp_path, "late.zip", edits=[LATE_RULE])) == ["15", "0", ""]


def test_written_answers_stay_to_be_marked_after_a_late_upload_without_them(tmp_path):
    write(tmp_path, {"1/a_1_5_written.md": "Mine.", "2/a_LATE_1_6_notes.txt": ""})
    for download in "122":
        run = batch(tmp_path, download, edits=[LATE_RULE, WRITTEN])
        assert run.column("written") == [""] and run.text("to-mark/written/a_1.md") == "Mine."


@pytest.fixture
def older(tmp_path):
    """A folder whose state and results have format 1.

    Of 15 for bfs, its student got 0 and then, on the 5th, 12.68. The staff gave 12 of 15 for
    written, and took 1 off the total.
    """
    return shutil.copytree(Path(__file__).parent / "batch-state-1", tmp_path / "out")


def test_a_folder_of_format_1_opens_whole_without_its_download_and_with_it(older, tmp_path):
    def is_whole(run, final):
        assert run.status == 0 and run.column("written", "final_score")[0] == ("12", final)
        assert "a no score 23.68 bfs: 0 → 12.68" in run.section("changes")
        assert "Well argued." in run.section("adjustments") and "Well argued." in run.page("a")
        assert f"Final mark: {final} / 30" in run.page("a") and "NameError" in run.page("a")
        assert '"located" id="search.py-L5"' in run.text("feedback/a.html")
        assert "+ return path," in run.section("faults")

    work = {"search.py": "code/a/search.py", "written.md": "to-mark/written/a.md"}
    write(tmp_path / "again/a", {name: (older / at).read_bytes() for name, at in work.items()})
    clones(tmp_path, b=SEARCH)
    (older / "feedback/a.html").unlink()  # so that it has to be drawn from the result
    run = batch(tmp_path, "clones", edits=[WRITTEN])
    is_whole(run, "23.68")
    assert "failed finds the fewest steps 0.75 / 1.5" in run.page("a")
    assert "old" in run.column("look")[0]

    run = batch(tmp_path, "again", edits=[WRITTEN])
    now = json.loads(run.text("results/a.json"))
    is_whole(run, f"{now['score'] + 11:g}")
    assert now["extra_data"]["format"] == 2 and "old" not in run.column("look")[0]
    assert f"bfs: 12.68 → {now['score']:g}" in run.section("changes")


def test_a_folder_with_state_of_format_1_knows_what_its_marks_were_out_of(older, tmp_path):
    clones(tmp_path, a=RAISES)
    write(tmp_path, {"r.csv": "account,submitted\na,2026-03-09\n"})
    edits = [
        LATE_RULE,
        ("points = 15", "points = 20"),
        (WRITTEN[0], WRITTEN[1].replace("15", "10")),
    ]
    run = batch(tmp_path, "clones", f"--roster={tmp_path}/r.csv", edits=edits)
    [(written, final)] = run.column("written", "final_score")
    assert (written, float(final)) == ("8", pytest.approx(12.68 * 20 / 15 + 8 - 1, abs=0.005))
