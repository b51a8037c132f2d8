"""Uploads as they really come, through the real run_autograder."""

import json
import zipfile
from functools import partial

import pytest

from autograder import ROOT, intake
from support.checks.files import fingerprint
from support.checks.uploads import listing as upload
from support.checks.uploads.choosing import Handout
from support.checks.uploads.finding import find_files
from toolkit import (
    CONFIG,
    all_text,
    gradescope,
    run_autograder,
    scores,
    solution,
    switch_off,
    write,
    zipped,
)

SEARCH, PUZZLE = solution("search.py"), solution("eight_puzzle.py")
BOTH = {"search.py": SEARCH, "eight_puzzle.py": PUZZLE}
OTHER = "def bfs(problem): return None, {}\n"
STENCIL = (ROOT / "stencil/search.py").read_text()
QUICK = switch_off("dfs", "astar", "table", "tests")
FULL, NO_BFS = {"bfs": 15, "puzzle": 20}, {"bfs": 0, "puzzle": 20}


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def named(name, text=SEARCH):
    return {name: text, "eight_puzzle.py": PUZZLE}


REPOSITORY = BOTH | {
    ".git/search.py": OTHER,
    "env/pyvenv.cfg": "",
    "env/lib/pip/search.py": OTHER,
    "__MACOSX/._search.py": b"\0\5",
    "._search.py": b"\0\5",
}
BOMB = zipped({f"{n}.zip": zipped({"zeros.py": bytes(10**7)}) for n in range(20)})

UPLOADS = {
    "subfolder": (under("hw/src", BOTH), FULL, ""),
    "two subfolders": ({"a/search.py": SEARCH, "b/eight_puzzle.py": PUZZLE}, FULL, ""),
    "zip": ({"hw.zip": zipped(under("hw", BOTH))}, FULL, ""),
    "zip in a zip": ({"a.zip": zipped({"b.zip": zipped(BOTH)}), "notes.txt": ""}, FULL, ""),
    "zip from Windows": ({"a.zip": zipped({f"hw\\{k}": v for k, v in BOTH.items()})}, FULL, ""),
    "old zip beside the files": (BOTH | {"old.zip": zipped({"search.py": OTHER})}, FULL, ""),
    "whole repository": (under("repo", REPOSITORY), FULL, ""),
    "whole repository zipped": ({"r.zip": zipped(under("repo", REPOSITORY))}, FULL, ""),
    "letter case": (named("Search.PY"), FULL, "Graded Search.PY as search.py"),
    "second download": (named("search (1).py"), FULL, "Graded search (1).py as search.py"),
    "camel case": ({"search.py": SEARCH, "EightPuzzle.py": PUZZLE}, FULL, "EightPuzzle.py"),
    "saved by Notepad": (named("search.py.txt"), FULL, "search.py.txt"),
    "bom and crlf": (named("search.py", "\ufeff" + SEARCH.replace("\n", "\r\n")), FULL, ""),
    "beside the stencil": (named("search copy.py") | {"search.py": STENCIL}, FULL, "search copy"),
    "identical copies": (BOTH | {"search (1).py": SEARCH}, FULL, ""),
    "backup below": (BOTH | {"old/search.py": OTHER}, FULL, "not old/search.py"),
    "helper modules": (
        under("hw", named("search.py", "from lib.core import *") | {"lib/core.py": SEARCH}),
        FULL,
        "",
    ),
    "helper named like the library": (
        named("search.py", "from queue import bfs") | {"queue.py": SEARCH},
        FULL,
        "",
    ),
    "edited support": (BOTH | {"support/__init__.py": "1 / 0"}, FULL, "support/__init__.py"),
    "edited informed_search": (BOTH | {"informed_search.py": "1 / 0"}, FULL, "Our own support"),
    "two candidates": (BOTH | {"search (1).py": OTHER}, NO_BFS, "search.py, search (1).py"),
    "two folders": (named("a/search.py") | {"b/search.py": OTHER}, NO_BFS, "a/search.py, b/search"),
    "no candidate": (named("homework.py"), NO_BFS, "Found: eight_puzzle.py, homework.py"),
    "nothing": ({}, {"bfs": 0, "puzzle": 0}, "Found: nothing"),
    "damaged zip": (named("hw.zip", b"PK junk"), NO_BFS, "not a readable zip"),
    "zip bomb": (named("bomb.zip", BOMB), NO_BFS, "2 MB at most"),
    "zips all the way down": (
        named("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(BOTH)})})})),
        NO_BFS,
        "nest only 3 deep",
    ),
    "dots in a zip": (
        named("a.zip", zipped({"../../search.py": SEARCH})),
        NO_BFS,
        "outside the zip",
    ),
    "large video": (
        BOTH | {"demo.mp4": bytes(3 * 2**20)},
        FULL,
        "demo.mp4 was left out as too large",
    ),
    "many files": (BOTH | {f"data/{n}.txt": "" for n in range(1100)}, FULL, "1,000 files"),
    "deep folders": (named("a/" * 25 + "search.py"), NO_BFS, "nested more than 20"),
}


@pytest.mark.slow_except("whole repository zipped", "two candidates", "dots in a zip")
@pytest.mark.parametrize("name", UPLOADS)
def test_upload(name, tmp_path):
    files, expected, cause = UPLOADS[name]
    result = run_autograder(gradescope(tmp_path, files, *QUICK))
    assert scores(result) == expected
    assert cause in all_text(result)


@pytest.mark.slow_except("search.py")
@pytest.mark.parametrize(
    ("link", "target"), [("search.py", "source/solution/search.py"), ("hw", "source/solution")]
)
def test_a_link_does_not_lead_to_the_solution(link, target, tmp_path):
    gradescope(tmp_path, {"eight_puzzle.py": PUZZLE}, *QUICK)
    (tmp_path / "submission" / link).symlink_to(tmp_path / target)
    result = run_autograder(tmp_path)
    assert scores(result) == NO_BFS
    assert f"{link} is a link" in result["output"]


def take_in(tmp_path, source):
    (tmp_path / "clean").mkdir()
    return intake.take_in(CONFIG, source, tmp_path / "clean")


def test_a_link_in_a_zip_is_left_out(tmp_path):
    link = zipfile.ZipInfo("search.py")
    link.external_attr = 0o120777 << 16
    write(tmp_path, {"a.zip": zipped({link: "/etc/passwd"})})
    submission, notes = take_in(tmp_path, tmp_path / "a.zip")
    assert not submission.files
    assert "is a link" in notes[0]


def test_a_zip_of_too_many_names_is_not_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(upload, "Bounds", partial(upload.Bounds, entries=50))
    write(tmp_path, {"a.zip": zipped({f"{n}.txt": "" for n in range(60)})})
    assert "more than 50 files" in take_in(tmp_path, tmp_path / "a.zip")[1][0]


def test_an_untouched_support_folder_is_not_remarked_on(tmp_path):
    ours = (ROOT / "support/problem.py").read_text().replace("\n", "\r\n")
    source = write(tmp_path / "in", BOTH | {"support/problem.py": ours})
    assert take_in(tmp_path, source)[1] == []


def test_an_older_builds_files_are_not_called_edited(tmp_path):
    older = "# as it was last term\n"
    settings = json.dumps({"shipped": {"support/graph.py": fingerprint(older.encode())}})
    files = BOTH | {"support/graph.py": older, "support/course.json": settings}
    assert take_in(tmp_path, write(tmp_path / "in", files))[1] == []


def test_the_first_releases_files_are_not_called_edited(tmp_path):
    old = (ROOT / "tests/first-release-packing.txt").read_text()
    files = BOTH | {"support/packing.py": old, "copy/support/packing.py": old + "x = 1"}
    [note] = take_in(tmp_path, write(tmp_path / "in", files))[1]
    assert note.endswith("edited copy: copy/support/packing.py.")


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"written.md": "mine", "notes.md": "", "written.py": ""}, "written.md"),
        ({"Written (1).MD": "mine"}, "written.md"),
        ({"written.md.txt": "mine"}, "written.md"),
        ({"written.md": "blank", "Written copy.PDF": "mine" * 2**21}, "written.pdf"),
        ({"written.md": "blank", "notes.md": "other", "HW1 answers.PDF": "mine"}, "written.pdf"),
        ({"written.md": "mine", "figure.pdf": "other"}, "written.md"),
        ({"hw1.md": "mine", "README.md": "other"}, "written.md"),
        ({"q1.pdf": "mine", "q2.pdf": "mine too", "written.docx": "mine"}, None),
    ],
    ids=range(8),
)
def test_a_document_is_found_by_its_name_or_as_the_only_one(files, found, tmp_path):
    handout = Handout({"written.md": [".pdf"]}, {("written.md", fingerprint(b"blank"))})
    layout = find_files(upload.Upload(write(tmp_path, files)), handout)
    assert layout.files.get("written.md") == found
    assert layout.contents[found].startswith(b"mine") if found else "written.md" in layout.absent


def test_a_pdf_from_the_handout_is_not_taken_for_the_answers(tmp_path):
    files = {"slides.pdf": b"%PDF-1.4 \xe2\xe3\0", "hw1.pdf": b"%PDF-1.4 mine"}
    handout = Handout({"written.md": [".pdf"]}, {("slides.pdf", fingerprint(files["slides.pdf"]))})
    layout = find_files(upload.Upload(write(tmp_path, files)), handout)
    assert layout.contents["written.pdf"] == files["hw1.pdf"]
