"""The staff's own marks, in adjustments.csv."""

import os
import zipfile

import pytest

from autograder import ROOT, StaffError
from autograder.batch.class_run import scheme_of
from autograder.batch.marks.adjustments import TOTAL, AdjustmentsFile
from autograder.batch.rows import Person, Record, Row, keys
from batch_toolkit import LATE_RULE, RAISES, SEARCH, WRITTEN, batch, clones, words
from toolkit import CONFIG, solution, write, zipped

HEADINGS = "student,part,mark,change,comment\n"
ROSTER = "name,id,account,score,comment\nAnn,0012,a,,\nBob,0047,b,,\nCat,0050,c,,\nDan,0051,d,,\n"


def person(name, sid):
    email = f"{name}@example.edu"
    return Person(name, sid, email, keys(sid=sid, email=email))


CLASS = [
    Row("hw-ann", Record((person("ann", "0012"),))),
    Row("team", Record((person("bob", "47"), person("cat", "047")))),
]


def read(tmp_path, content):
    path = write(tmp_path, {"adjustments.csv": content}) / "adjustments.csv"
    points = scheme_of(CONFIG).points
    file = AdjustmentsFile(path, {TOTAL: 100, **points}, {}, {}, {}, False)
    return {
        member.person.name: [(a.part, a.mark, a.change, a.comment) for a in rows]
        for member, rows in file.read(CLASS, CLASS).items()
    }


@pytest.mark.parametrize(
    "content",
    [
        HEADINGS + '0012,bfs,13.5,,"Near, café"\n',
        HEADINGS + "ANN@example.edu,BFS,13.50,,Near, café\n,,,,\nteam,bfs,,,\n",
        "\ufeffStudent;Part;Mark;Change;Comment\r\n12;bfs;13,5;;Near, café\r\n",
        "comment\tmark\tpart\tstudent\tmarker\nNear, café\t13.5\tbfs\thw-ann\tTA\n".encode(
            "utf-16"
        ),
    ],
    ids=["clean", "typed", "European Excel", "rearranged"],
)
def test_the_file_is_read_as_it_is_saved(content, tmp_path):
    assert read(tmp_path, content) == {"ann": [("bfs", 13.5, None, "Near, café")]}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0099,bfs,1,,", 'no student has .* "0099"'),
        (",bfs,1,,", "no student has"),
        ("47,bfs,1,,", "could be bob .* or cat"),
        ("0012,essay,1,,", 'no part "essay"'),
        ("0012,bfs,16,,", "from 0 to 15"),
        ("0012,,,-101,", "from -100 to 100"),
        ("0012,bfs,13/15,,", "not a number"),
        ("0012,bfs,13,5,,", "more cells"),
        ("hw-ann,dfs,2,,", "row 2 gives another mark"),
        ("0012,,,,caf\udce9", "CSV UTF-8"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(row, cause, tmp_path):
    content = f"{HEADINGS}0012,dfs,1,,\n{row}\n".encode(errors="surrogateescape")
    with pytest.raises(StaffError, match=f"row 3: .*{cause}"):
        read(tmp_path, content)


def test_a_misspelt_heading_is_not_passed_over(tmp_path):
    with pytest.raises(StaffError, match='heading "marks"'):
        read(tmp_path, "student,part,marks\n0012,bfs,3\n")


def test_written_work_from_the_first_run_to_the_final_marks(tmp_path):
    def run_again(*options):
        return batch(tmp_path, "clones", *options, edits=[WRITTEN])

    folder = clones(tmp_path, a=SEARCH, b=SEARCH, c=SEARCH)
    write(folder, {"a/written.md": "My answer.", "b/Written.pdf": "%PDF-1.4", "c/written.md": ""})
    run = run_again(f"--roster={write(tmp_path, {'r.csv': ROSTER})}/r.csv")
    assert run.text("adjustments.csv").split() == [HEADINGS.strip(), "a,written,,,", "b,written,,,"]
    assert run.column("final_score", "look")[:3] == [("", "unmarked"), ("", "unmarked"), ("15", "")]
    assert run.column("score", name="marks.csv") == ["", "", "15", ""]
    assert run.section("everyone").count("to mark") == 2
    assert run.text("to-mark/written/b.pdf") == "%PDF-1.4"
    assert "still to mark written, for 15 more points" in run.page("a")

    rows = (
        "a,written,13,,=Say <b>why</b>.\n47,written,15,,\n47,bfs,10,,\n47,,,-5,\nd,,20,,By mail.\n"
    )
    write(run.out, {"adjustments.csv": HEADINGS + rows, "to-mark/written/a.md": "My answer. Good."})
    for run in (run_again(), run_again("--force")):
        assert run.status == 0 and run.text("adjustments.csv") == HEADINGS + rows
        assert run.column("score", name="marks.csv") == ["28", "20", "15", "20"]
        assert run.text("to-mark/written/a.md") == "My answer. Good."
    columns = run.column("bfs", "written", "score", "adjustment", "final_score", "look")
    assert columns[:2] == [("15", "13", "28", "", "28", ""), ("10", "15", "25", "-5", "20", "")]
    comment = "written: =Say <b>why</b>."
    assert run.column("comment")[0] == run.column("comment", name="marks.csv")[0] == comment
    assert "Final mark: 28 / 30" in run.page("a") and "=Say <b>why</b>. 13 / 15" in run.page("a")
    assert "=Say <b>why</b>." in run.section("adjustments") and "why" not in run.page("c")[:300]

    write(folder, {"a/written.md": "A new answer."})
    for run in (run_again(), run_again()):
        assert run.column("final_score", "look")[0] == ("28", "changed work")
    copies = sorted(path.read_text() for path in run.out.glob("to-mark/written/a*"))
    assert copies == ["A new answer.", "My answer. Good."]
    write(run.out, {"adjustments.csv": HEADINGS + rows.replace("13", "14")})
    assert run_again().column("final_score", "look")[0] == ("29", "")

    book = run.text("gradebook.csv")
    write(run.out, {"adjustments.csv": HEADINGS + "a,written,16,,\n"})
    refused = run_again()
    assert refused.status == 2 and "row 2" in refused.output and run.text("gradebook.csv") == book


def test_a_members_adjustment_reaches_that_member_alone(tmp_path):
    clones(tmp_path, team=SEARCH)
    rows = "team,bfs,,-1,For both.\n2,,,-4,Only for Bob.\n1,,,3,\n"
    roster = "name,id,account\nAnn,1,team\nBob,2,team\n"
    write(tmp_path, {"r.csv": roster, "out/adjustments.csv": HEADINGS + rows})
    run = batch(tmp_path, "clones", f"--roster={tmp_path}/r.csv")
    assert run.column("final_score", "look") == [("15", "out of range"), ("10", "")]
    assert "For both." in run.page("team") and "Only for Bob" not in run.page("team")
    assert "Final mark: 10 / 15" in run.page("team/Bob_2")


def test_the_late_rule_spares_the_staffs_points_and_a_hidden_part_stays_hidden(tmp_path):
    write(clones(tmp_path, a=RAISES), {"a/written.md": solution("written.md")})
    rows = "a,written,10,,\na,bfs,12.25,,Nearly.\n"
    write(
        tmp_path,
        {"r.csv": "account,submitted\na,2026-03-07\n", "out/adjustments.csv": HEADINGS + rows},
    )
    hidden = ("[parts.bfs]", '[parts.bfs]\nvisibility = "hidden"')
    options = f"--roster={tmp_path}/r.csv", "--due=2026-03-05 23:59"
    run = batch(tmp_path, "clones", *options, edits=[WRITTEN, LATE_RULE, hidden])
    assert run.column("late_penalty", "final_score") == [("2.45", "19.8")]
    secrets, full = ("12.25", "19.8", "Nearly"), words(run.text("staff/a.html"))
    assert all(secret in full and secret not in run.page("a") for secret in secrets)
    assert 'href="staff/a.html"' in run.text("report.html")


def test_answers_under_any_name_wait_for_the_staffs_mark(tmp_path):
    blank = (ROOT / "stencil/written.md").read_text()
    files = {
        "a/HW1 answers.pdf": "%PDF-1.4" + "a" * 3 * 2**20,
        "a/written.md": blank,
        "b/work.zip": zipped({"q1.pdf": "%PDF-1.4 one", "q2.pdf": "%PDF-1.4 two"}),
        "c/hw1.docx": "PK",
        "d/written.md": blank,
        "d/README.md": "About my code.",
    }
    write(tmp_path / "clones", files)
    run = batch(tmp_path, "clones", edits=[WRITTEN])
    assert run.column("written") == ["", "", "", "0"]
    assert sorted(path.name for path in run.out.glob("to-mark/*/*")) == ["a.pdf", "b.zip", "c.docx"]
    assert run.text("to-mark/written/a.pdf") == files["a/HW1 answers.pdf"]
    assert zipfile.ZipFile(run.out / "to-mark/written/b.zip").read("work.zip/q2.pdf")[-3:] == b"two"


def marked(tmp_path, rows, bfs=15, written=15, headings=HEADINGS, saved_last=False):
    """Run with these rows and points, on an upload that has no code to grade."""
    write(tmp_path, {"clones/a/written.md": "Mine.", "out/adjustments.csv": headings + rows})
    os.utime(tmp_path / "out/adjustments.csv", (2**32 - 1,) * 2 if saved_last else (0, 0))
    edits = [
        ("[parts.bfs]\npoints = 15", f"[parts.bfs]\npoints = {bfs}"),
        ("[unseen]", f"[parts.written]\npoints = {written}\n\n[unseen]"),
    ]
    return batch(tmp_path, "clones", edits=edits)


def test_a_mark_is_scaled_when_its_parts_points_change(tmp_path):
    rows = "a,bfs,14,,\na,written,12,-3,\na,,,-5,\n"
    assert marked(tmp_path, rows, bfs=20).column("final_score") == ["18"]
    for text in (rows, rows.replace("14,,", "14,,A new comment.")):
        run = marked(tmp_path, text, bfs=30, written=10, saved_last=True)
        assert run.column("bfs", "written", "final_score") == [("21", "6", "22")]
        assert "bfs: 14 → 21 written: 9 → 6" in run.section("changes")
        assert "21 / 30" in run.page("a") and "row 2: scaled from 20 to the 30" in run.output
    assert marked(tmp_path, rows, bfs=20).column("bfs", "written") == [("14", "9")]


def test_a_number_typed_after_the_change_is_out_of_the_new_points(tmp_path):
    marked(tmp_path, "a,bfs,14,,\n", bfs=20)
    marked(tmp_path, "a,bfs,14,,\n", bfs=30)
    for mark in ("16", "14"):
        assert marked(tmp_path, f"a,bfs,{mark},,\n", bfs=30).column("bfs") == [mark]


@pytest.mark.parametrize(
    ("typed", "saved_last", "mark"),
    [
        ("14,", False, "21"),
        ("14,", True, "14"),
        ("25,", False, "25"),
        ("14,30", False, "14"),
        ("7,10", True, "21"),
    ],
)
def test_a_mark_and_the_points_change_between_the_same_runs(typed, saved_last, mark, tmp_path):
    marked(tmp_path, "", bfs=20)
    headings = "student,part,mark,Out of\n"
    run = marked(tmp_path, f"a,bfs,{typed}\n", 30, headings=headings, saved_last=saved_last)
    assert run.column("bfs") == [mark]
