"""From each system's download to the files that it takes back."""

import csv
import io
import zipfile

import pytest

from autograder import ROOT
from batch_toolkit import (
    BREAKS_US,
    LATE_RULE,
    ONLY_BFS,
    RAISES,
    SEARCH,
    batch,
    fail_on_marked_submissions,
    own,
    words,
)
from toolkit import solution, write, zipped

DUE = "--due=2026-03-06 23:59 -05:00"


@pytest.fixture(autouse=True)
def fragile(monkeypatch):
    fail_on_marked_submissions(monkeypatch)


def marks_in(run, roster, heading):
    """Return the filled column, having checked that every other cell is the roster's."""
    before, after = (list(csv.reader(io.StringIO(t))) for t in (roster, run.text("marks.csv")))
    index = before[0].index(heading)
    if "Section" in before[0]:  # Canvas is to import no other column of marks
        before = [[*row[:5], row[index]] for row in before]
        index = 5
    marks = [row.pop(index) for row in after]
    assert after == [row[:index] + row[index + 1 :] for row in before]
    return marks[1:]


def feedback_zip(run):
    with zipfile.ZipFile(run.out / "feedback.zip") as archive:
        return {name: words(archive.read(name).decode()) for name in archive.namelist()}


def entry(number, people, time="2026-03-06 12:00:00.123456789 -05:00", score="15.0", more=""):
    submitters = "".join(
        f"  - :name: {name}\n    :sid: '{sid}'\n    :email: s{sid}@example.edu\n"
        for name, sid in people
    )
    head = f"submission_{number}:\n  :submitters:\n{submitters}"
    return f"{head}  :created_at: {time}\n  :score: {score}\n{more}"


def test_gradescope(tmp_path):
    two_days_late = "2026-03-08 15:00:00.000000000 Z"
    old_parts = "  :results:\n    tests:\n    - {name: 'bfs: all', score: 12.0, tags: [bfs]}\n"
    earlier = "  :history:\n  - :score: 14.0\n    :created_at: 2026-03-06 12:00:00 Z\n"
    metadata = [
        entry(1, [("Élève Un", "001"), ("学生二", "002")], score="12.0", more=old_parts),
        entry(2, [("Same Name", "003")], score=""),
        entry(3, [("Same Name", "004")], score="0.0"),
        entry(4, [("Late Student", "005")], two_days_late, "12.0"),
        entry(5, [("Extended Student", "006")], two_days_late),
        entry(6, [("Empty Student", "007")], score="0.0"),
        entry(7, [("Unlucky Student", "008")]),
        entry(8, [("Folderless Student", "009")]),
        entry(9, [("Twice Student", "011")], two_days_late, "14.0", earlier),
    ]
    work = {1: SEARCH, 2: SEARCH, 3: RAISES, 4: SEARCH, 5: SEARCH, 7: BREAKS_US, 9: RAISES}
    files = {f"submission_{number}/search.py": own(text, number) for number, text in work.items()}
    files |= {"submission_6/": "", "submission_metadata.yml": "---\n" + "".join(metadata)}
    roster = "name,id,score,section\n" + "".join(f",{sid:03},,A\n" for sid in range(1, 12))
    export = zipped({f"assignment_5_export/{name}": text for name, text in files.items()})
    extensions = "email,due\nS006@example.edu,2026-03-09\n"
    write(tmp_path, {"export.zip": export, "roster.csv": roster, "extensions.csv": extensions})
    options = f"--roster={tmp_path}/roster.csv", f"--extensions={tmp_path}/extensions.csv", DUE
    run = batch(tmp_path, "export.zip", *options, edits=[LATE_RULE])

    assert run.status == 0 and "7 graded, 0 unchanged, 1 failed" in run.output
    marks = marks_in(run, roster, "score")
    assert marks == ["15", "15", "15", "0", "12", "15", "0", "", "", "", "14"]
    assert run.column("sid", "score", "late", "late_penalty", "final_score", "look")[4:] == [
        ("005", "15", "LATE", "3", "12", ""),
        ("006", "15", "", "0", "15", ""),
        ("007", "0", "", "0", "0", "empty"),
        ("008", "", "", "", "", "our failure"),
        ("009", "", "", "", "", "missing"),
        ("011", "0", "LATE", "0", "14", "late"),
        ("010", "", "", "", "", ""),
    ]
    assert run.column("extension")[5] == "2026-03-09 23:59:59 -0500"
    assert "Élève Un, 学生二 Score: 15 / 15" in words(run.text("feedback/submission_1.html"))
    late_page = words(run.text("feedback/submission_4.html"))
    assert "2 days late" in late_page and "Final mark: 12 / 15" in late_page
    changes = run.section("changes")
    assert "Élève Un (001), 学生二 (002) 12 15 +3 bfs: 12 → 15" in changes
    assert "Same Name (003) no score 15" in changes and "(004)" not in changes
    assert "Late Student" not in changes
    assert not (run.out / "results/submission_7.json").exists()


CANVAS_GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Search (71),Current Score
    Points Possible,,,,,10.00,15.00,(read only)
"Name, Same",101,0001,a@example.edu,A,9.50,,95.00
"Name, Same",102,0002,b@example.edu,A,=1+1,,
"Un, Élève",103,0003,c@example.edu,A,,,
"One, Member",104,0004,d@example.edu,B,,,
"Two, Member",105,0005,e@example.edu,B,,,
"Student, Empty",106,0006,f@example.edu,B,,,
"Student, Unlucky",107,0007,g@example.edu,B,,,
"Student, Excused",108,0008,h@example.edu,B,,EX,
"Student, Broken",109,0009,i@example.edu,B,,,
"""


def test_canvas(tmp_path):
    download = {
        "namesame_101_9001_search.py": RAISES,
        "namesame_101_9007_search-1.py": SEARCH,
        "namesame_101_9008_notes.pdf": "%PDF",
        "namesame_102_9002_search-2.py": RAISES,
        "unélève_LATE_103_9003_work.zip": zipped({"hw/search.py": SEARCH}),
        "team1_104_9004_search.py": SEARCH,
        "studentempty_106_text.html": "<p>Sorry</p>",
        "studentunlucky_107_9005_search.py": BREAKS_US,
        "studentexcused_108_9006_search.py": RAISES,
        "studentbroken_109_9009_work.zip": "PK cut short",
        "studentdropped_999_9010_search.py": RAISES,
        "instructions.txt": "",
    }
    write(tmp_path, {"submissions.zip": zipped(download), "grades.csv": CANVAS_GRADEBOOK})
    roster = f"--roster={tmp_path}/grades.csv"
    run = batch(tmp_path, "submissions.zip", roster)
    assert run.status == 2 and '--column: "Quiz (70)", "Search (71)"' in run.output
    assert not run.out.exists()

    run = batch(tmp_path, "submissions.zip", roster, "--column=Search")
    marks = marks_in(run, CANVAS_GRADEBOOK, "Search (71)")
    assert marks == ["15.00", "15", "0", "15", "15", "", "0", "", "EX", ""]
    rows = {row["sid"]: row for row in run.table()}
    assert (rows["103"]["name"], rows["103"]["late"]) == ("Un, Élève", "LATE")
    assert "not a readable zip" in rows["109"]["error"] and rows["109"]["score"] == ""
    assert rows["105"]["error"] == "no submission" and len(rows) == 10
    look = run.section("look")
    assert look.index("Unlucky") < look.index("Broken") < look.index("Empty")
    assert "leave out Student, Excused (108), who is excused" in words(run.text("report.html"))
    assert "studentdropped (999) matches no id" in look and "instructions.txt" in look
    pages = feedback_zip(run)
    assert sorted(pages) == [
        "namesame_101_9008_feedback.html",
        "namesame_102_9002_feedback.html",
        "studentdropped_999_9010_feedback.html",
        "studentexcused_108_9006_feedback.html",
        "team1_104_9004_feedback.html",
        "unélève_LATE_103_9003_feedback.html",
    ]
    assert "Score: 0 / 15" in pages["namesame_102_9002_feedback.html"]


def worksheet():
    on_time, late = '"Friday, 6 March 2026, 9:05 PM"', '"Saturday, 7 March 2026, 9:05 AM"'
    extended = "Submitted for grading - Extension granted until: Monday, 9 March 2026, 11:59 PM"
    people = [
        (11, "Same Name", "", "Submitted for grading", on_time),
        (12, "Same Name", "", "Submitted for grading", on_time),
        (13, "Ученик Три", "", "Submitted for grading - 9 hours 6 mins late", late),
        (14, "Member One", "Team A", "Submitted for grading", on_time),
        (15, "Member Two", "Team A", "Submitted for grading", on_time),
        (16, "Empty Student", "", "Submitted for grading", on_time),
        (17, "Unlucky Student", "", "Submitted for grading", on_time),
        (18, "Absent Student", "", "No submission", "-"),
        (19, "Extended Student", "", extended, late),
    ]
    return (
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
    ) + "".join(
        f'Participant {id},{name},p{id}@example.edu,"{status}",{group},,15.00,{time},-,\n'
        for id, name, group, status, time in people
    )


@pytest.mark.slow_except("_/")
@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle(joint, tmp_path):
    download = {
        f"{prefix}_assignsubmission_{plugin}{joint}{file}": text
        for prefix, plugin, file, text in [
            ("Same Name_11", "file", "search.py", SEARCH),
            ("Same Name_11", "onlinetext", "onlinetext.html", "<p>Done</p>"),
            ("Same Name_12", "file", "search.py", RAISES),
            ("Ученик Три_13", "file", "work.zip", zipped({"search.py": SEARCH})),
            ("Team A-Member One_14", "file", "search.py", SEARCH),
            ("Team A-Member Two_15", "file", "search.py", SEARCH),
            ("Empty Student_16", "file", "work.zip", zipped({})),
            ("Unlucky Student_17", "file", "search.py", BREAKS_US),
            ("Extended Student_19", "file", "search.py", SEARCH),
        ]
    }
    write(tmp_path, {"download.zip": zipped(download), "grades.csv": "\ufeff" + worksheet()})
    run = batch(tmp_path, "download.zip", f"--roster={tmp_path}/grades.csv", DUE, edits=[LATE_RULE])

    assert marks_in(run, worksheet(), "Grade") == ["15", "0", "13.5", "15", "15", "0", "", "", "15"]
    assert sorted(run.column("sid")) == [str(id) for id in range(11, 20)]
    assert ("Ученик Три", "15", "LATE") in run.column("name", "score", "late")
    pages = feedback_zip(run)
    assert len(pages) == 7
    assert "13.5 / 15" in pages[f"Ученик Три_13_assignsubmission_file{joint}feedback.html"]
    assert "Score: 0 / 15" in pages[f"Same Name_12_assignsubmission_file{joint}feedback.html"]


def test_canvas_names_that_are_hard_to_split(tmp_path):
    uuid = "3f2b8c1e-9d4a-4b7e-8a10-6c5d2e7f9a31"
    download = {
        "a_101_9001_search.py": RAISES,
        f"a_101_9050_search-{uuid}.py": SEARCH,
        "शर्मानीति_102_9002_search.py": SEARCH,
        "Team_1_103_9003_search.py": SEARCH,
        "LATE_anon_104_9004_search.py": SEARCH,
        "e_105_9005_search.py": RAISES,
        "e_105_9006_work.zip": zipped({"hw/search.py": SEARCH}),
        "f_106_9007_work.zip": zipped({"search.py": RAISES}),
        "f_106_9008_search.py": SEARCH,
        "studenttest_107_9009_search.py": RAISES,
    }
    names = [*"ABCDEF", '"Student, Test"']
    roster = "Student,ID,SIS Login ID,Section,State-space search (71)\n"
    roster += "".join(f"{name},{id},,A,\n" for id, name in enumerate(names, 101))
    write(tmp_path, {"submissions.zip": zipped(download), "grades.csv": roster})
    run = batch(tmp_path, "submissions.zip", f"--roster={tmp_path}/grades.csv")
    assert run.column("State-space search (71)", name="marks.csv") == [*["15"] * 6, "0"]
    assert ("104", "LATE") in run.column("sid", "late")
    assert "LATE_anon_104_9004_feedback.html" in feedback_zip(run)
    assert "6 submissions graded. The median of 6 final marks" in words(run.text("report.html"))


MOODLE_WORDS = {
    "English": (
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade",
        ["Participant ", "Submitted for grading", "Draft (not submitted)", "Default group"],
    ),
    "German": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung",
        ["Teilnehmer/in", "Zur Bewertung abgegeben", "Entwurf (nicht abgegeben)", "Standardgruppe"],
    ),
}


@pytest.mark.parametrize("language", MOODLE_WORDS)
def test_a_moodle_groups_id_is_never_taken_for_a_participants(language, tmp_path):
    headings, (participant, submitted, draft, default) = MOODLE_WORDS[language]
    groups = ["Team_A", "Team_A", "Team_B", "Team_B", default, default, "Team_C", "Team_D"]
    sheet = f"{headings}\n" + "".join(
        f"{participant}{id},Student No{id},p{id}@example.edu,{draft if id == 7 else submitted},"
        f"{group},,15.00\n"
        for id, group in enumerate(groups, 1)
    )
    work = {"Team A_3": SEARCH, "Team B_1": RAISES, default: SEARCH, "Team C_2": SEARCH}
    work["Renamed team_8"] = SEARCH
    download = {f"{n}_assignsubmission_file/search.py": own(text, n) for n, text in work.items()}
    write(tmp_path, {"download.zip": zipped(download), "grades.csv": sheet})
    run = batch(tmp_path, "download.zip", f"--roster={tmp_path}/grades.csv")
    marks = marks_in(run, sheet, headings.split(",")[5])
    assert marks == ["15", "15", "0", "0", "15", "15", "15", ""]
    look = {row["name"]: row["look"] for row in run.table()}
    flags = [look[name] for name in ("Student No1", "Student No5", "Student No7", "Renamed team")]
    assert flags == ["", "default group", "draft", "unmatched"]
    assert f"{default}_assignsubmission_file/feedback.html" in feedback_zip(run)
    assert "5 submissions graded" in words(run.text("report.html"))


def test_identical_work_is_flagged_unless_it_is_the_stencil_or_one_groups(tmp_path):
    stencil = (ROOT / "stencil/search.py").read_text()
    work = {"a": SEARCH, "b": SEARCH.replace("\n", "\r\n"), "c": stencil, "d": stencil}
    work |= {"e": RAISES, "f": RAISES}
    roster = "account,team\na,\nb,\nc,\nd,\ne,red\nf,red\n"
    write(tmp_path, {f"clones/{n}/search.py": text for n, text in work.items()} | {"r.csv": roster})
    run = batch(tmp_path, "clones", f"--roster={tmp_path}/r.csv")
    assert run.column("look") == ["identical", "identical", "empty", "empty", "", ""]
    assert "It has the same search.py as b." in run.section("look")
    assert run.column("final_score")[:2] == ["15", "15"]


def test_questions_are_those_that_the_file_names_unless_they_are_anothers(tmp_path):
    answers = solution("answers.py")
    roster = "identifier,github_username,github_id,name\n"
    roster += "login@example.edu,ann,1,Ann\nS2,bob,2,Bob\nstudent@example.edu,cat,3,Cat\n"
    questions = [("[unseen]", "[parts.questions]\npoints = 30\n\n[unseen]")]

    def run_with(roster, *accounts):
        files = {f"clones/hw1-{name}/answers.py": own(answers, name) for name in accounts}
        write(tmp_path, files | {"r.csv": roster})
        option = f"--roster={tmp_path}/r.csv"
        return batch(tmp_path, "clones", option, edits=questions, off=["bfs", *ONLY_BFS])

    without_cat = roster.partition("student@")[0]
    assert run_with(without_cat, "ann").column("final_score", "look")[0] == ("30", "")
    run = run_with(roster, "ann")
    assert run.column("score", name="marks.csv") == ["", "", ""]
    assert "questions of student@example.edu, who is Cat" in run.section("look")
    assert "still to decide" in run.page("hw1-ann") and "30" not in run.page("hw1-ann")
    assert run_with(without_cat, "bob").column("final_score") == ["", ""]
    write(run.out, {"adjustments.csv": "student,part,change\nann,questions,0\n"})
    run = run_with(roster, "cat")
    assert run.column("score", name="marks.csv") == ["30", "", "30"]
    assert all("questions" in look for look in run.column("look"))
