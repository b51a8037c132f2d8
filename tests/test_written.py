"""The written part: what counts as handed in, and what as blank."""

import subprocess
import sys
import textwrap
import zipfile

import pytest

from autograder.course.files import write_files
from autograder.course.loading import load_config
from autograder.grading import grade
from autograder.release import contents
from support.checks.part import Context, Settings
from support.checks.parts import written
from support.checks.student import Clock, Limits, Submission
from toolkit import write

COURSE = "[parts.bfs]\npoints = 10\n[parts.written]\npoints = 15\n[unseen]\nseed = 918273645546\n"
OWN_QUESTIONS = """\
Name: ______

1. Is the café's "shortest" route unique?
<!-- BEGIN SOLUTION -->
Only when no two routes tie.
<!-- END SOLUTION -->

2. Consider a ring of five states.
<!-- BEGIN SOLUTION -->
Depth-first search goes round it once.
<!-- END SOLUTION -->

---
Good luck!
"""
PLACEHOLDER = "Your answer here."
PDF = b"%PDF-1.7\n%%EOF\n"

SAVED_AS = {
    "as it came": lambda text: text.encode(),
    "with a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "in UTF-16": lambda text: text.encode("utf-16"),
    "in a Windows code page": lambda text: text.encode("cp1252"),
    "with smart quotes and tabs": lambda text: text.replace("'", "\u2019").expandtabs().encode(),
    "wrapped anew": lambda text: "\n".join(textwrap.fill(x, 60) for x in text.split("\n")).encode(),
}


def course(folder, questions=None):
    own = '[handout]\nfiles = ["written.md"]\n' if questions else ""
    write(folder, {"assignment.toml": COURSE + own, "written.md": questions or ""})
    return load_config(folder / "assignment.toml")


def verdict_on(folder, config, data, name="written.md"):
    submission = Submission(write(folder / "upload", {name: data}), {"written.md": name})
    settings = Settings(starter=config.settings("written").starter)
    return written.grade(Context(submission, None, Limits(), Clock(0), settings=settings))[0]


def handed_out(config):
    return config.stencil.starter["written.md"].decode()


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("questions", [None, OWN_QUESTIONS], ids=["ours", "a course's"])
def test_only_writing_makes_a_file_not_blank_however_it_is_saved(tmp_path, questions, save):
    config = course(tmp_path, questions)
    assert verdict_on(tmp_path, config, save(handed_out(config))).diagnosis == "written-blank"
    solved = config.stencil.solved["written.md"].decode()
    assert verdict_on(tmp_path, config, save(solved)).credit == 1


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_the_blank_questions_are_named(tmp_path, save):
    config = course(tmp_path)
    first, second, third, _ = handed_out(config).split(PLACEHOLDER)
    text = f"{first}{second}{PLACEHOLDER} It is 100.{third}{PLACEHOLDER}"
    verdict = verdict_on(tmp_path, config, save(text))
    assert verdict.diagnosis == "written-partly-blank"
    assert verdict.outcome.endswith(': "1. When to test for the goal", "3. Combining heuristics".')
    assert verdict.text.split() == verdict.outcome.split()


@pytest.mark.parametrize("answer", ["No.", "不是", "![a proof](proof.png)"])
def test_a_courses_own_questions_need_no_headings(tmp_path, answer):
    config = course(tmp_path, OWN_QUESTIONS)
    text = (
        handed_out(config).replace("______", "Student One").replace("states.", f"states. {answer}")
    )
    said = verdict_on(tmp_path, config, text).outcome
    assert said.endswith(""": "1. Is the café's "shortest" route unique?".""")


def test_no_question_is_called_blank_when_the_questions_were_removed(tmp_path):
    assert verdict_on(tmp_path, course(tmp_path), "1) Depth. 2) Sets. 3) The maximum.").credit == 1


def test_questions_without_model_answers_are_judged_as_a_whole(tmp_path):
    config = course(tmp_path, "Why search?\n")
    assert verdict_on(tmp_path, config, "Why search?\r\n").diagnosis == "written-blank"
    assert verdict_on(tmp_path, config, "Why search?\nTo find.").credit == 1


@pytest.mark.parametrize(
    ("name", "data", "diagnosis"),
    [
        ("written.md", b"", "written-blank"),
        ("written.md", b"{\\rtf1 Some words}", "written-unreadable"),
        ("written.md", b"PK\x03\x04\x14\x00\x06\x00word/document.xml", "written-unreadable"),
        ("written.pdf", b"Some words", "written-unreadable"),
        ("Written.PDF", PDF, None),
    ],
)
def test_a_file_must_be_what_its_name_says(tmp_path, name, data, diagnosis):
    assert verdict_on(tmp_path, course(tmp_path), data, name).diagnosis == diagnosis


@pytest.mark.parametrize(
    ("upload", "diagnosis"),
    [
        ({"written.pdf": PDF}, None),
        ({"HW1 answers.pdf": PDF}, None),
        ({"notes.txt": "Words"}, "no-file"),
    ],
)
def test_the_grader_confirms_arrival_and_gives_no_points(tmp_path, upload, diagnosis):
    config = course(tmp_path)
    [report] = grade(write(tmp_path / "upload", upload), config, only=["written"]).reports
    assert (report.data.get("diagnosis"), report.max_score, config.total_points) == (
        diagnosis,
        0,
        10,
    )


def test_a_student_is_told_that_it_is_blank_and_the_zip_holds_the_answer(tmp_path):
    folder = tmp_path / "handout"
    write_files(folder, contents.handout(course(tmp_path, OWN_QUESTIONS)))

    def lab(*arguments):
        command = [sys.executable, "lab.py", *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)

    assert "routes tie" not in (folder / "written.md").read_text(encoding="utf-8")
    assert "not written yet" in lab("check", "written").stdout
    assert "still blank" in lab("zip").stdout
    write(folder, {"written.pdf": PDF})
    assert lab("check", "written").returncode == lab("zip").returncode == 0
    with zipfile.ZipFile(folder / "submission.zip") as archive:
        assert archive.read("written.pdf") == PDF
