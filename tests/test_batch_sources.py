"""Finding the submissions and reading the export's metadata. Nothing is graded here."""

import io
import re
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath

import pytest

from autograder import ROOT, StaffError
from autograder.batch.read import read_download
from autograder.batch.read.download import Download
from autograder.batch.read.sources.gradescope import read_metadata
from batch_toolkit import SEARCH, batch, tarred
from support.checks.uploads.listing import Item
from toolkit import write, zipped

PAIR = {"a/search.py": "", "b/search.py": ""}
EXPORT = {
    "assignment_1_export/submission_metadata.yml": "submission_1:\n  :score: 1\n",
    "assignment_1_export/submission_1/old/search.py": "",
    "assignment_1_export/submission_1/new/search.py": "",
}


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


@contextmanager
def opened(path, *ours):
    with ExitStack() as cleanup:
        read_download(path, download := Download({"search.py", "eight_puzzle.py"}, cleanup), ours)
        yield download


def found(tmp_path, files, form="folder"):
    """Return each submission's files by its name, and the unplaced files."""
    path = tmp_path / f"class.{form}"
    if form == "folder":
        write(path, files)
    else:
        path.write_bytes((zipped if form == "zip" else tarred)(files))
    with opened(path) as each:
        shares = {
            s.name: s.files and sorted(str(i.path) for i in s.files.items) for s in each.submissions
        }
        return shares, each.unplaced


@pytest.mark.parametrize("form", ["folder", "zip", "tar.gz"])
@pytest.mark.parametrize(
    ("files", "names"),
    [
        (PAIR, "a b"),
        (under("submissions", {"a/search.py": ""}), "a"),
        (under("x/y", PAIR), "a b"),
        (under("x", {"a/search.py": "", "b.py": ""}), "a b.py"),
        (under("x", PAIR) | {"notes.txt": ""}, "a b"),
        ({"export.zip": zipped(EXPORT)}, "submission_1"),
        ({"x/y.tar.gz": tarred(PAIR)}, "a b"),
        ({"mon/e.zip": zipped(PAIR), "tue/e.zip": zipped(EXPORT)}, "a b submission_1"),
        (under("mon", PAIR) | under("tue", {"c.zip": "", "d/hw/search.py": ""}), "a b c.zip d"),
        (under("section-1", PAIR) | {"section-2/c/search.py": ""}, "a b c"),
        (under("mon", PAIR) | under("tue", PAIR), "mon_a mon_b tue_a tue_b"),
        (
            {"a/search.py": "", "c.tar.gz": tarred({"search.py": ""}), "d.rar": ""},
            "a c.tar.gz d.rar",
        ),
        (under("submissions", PAIR | {"search.py": ""}), "a b"),
        # None of these is a wrapper.
        ({"X_1_assignsubmission_file_/hw/search.py": ""}, "X_1"),
        ({"submission_1/hw/search.py": ""}, "submission_1"),
        (under("c", PAIR) | {"d/hw/search.py": ""}, "c d"),
        ({"a/src/search.py": "", "a/tests/test_search.py": "", "b/search.py": ""}, "a b"),
        ({"a/w.zip": zipped({"search.py": ""}), "b/w.zip": zipped({"search.py": ""})}, "a b"),
        ({"a.zip": zipped({"hw/search.py": ""})}, "a.zip"),
        ({"a/search.py": "", "a/old/search.py": "", "a/older/search.py": ""}, "a"),
        ({"hw_2026_3_a.zip": "", "hw_2026_3_b.zip": ""}, "hw_2026_3_a.zip hw_2026_3_b.zip"),
        # Canvas, anonymous too.
        ({"x_1_5_search.py": "", "x_1_6_a.zip": "", "x_2_link.html": ""}, "x_1 x_2"),
        (
            {"anon_aB3dE_5_search.py": "", "anon_LATE_zZ9zZ_6_search.py": ""},
            "anon_aB3dE anon_zZ9zZ",
        ),
    ],
)
def test_each_student_is_found_once(files, names, form, tmp_path):
    assert list(found(tmp_path, files, form)[0]) == names.split()


def test_every_file_is_somebodys_or_unplaced(tmp_path):
    files = PAIR | {"bob.py": SEARCH, "essay.pdf": "", "search.py": "", ".DS_Store": ""}
    shares, unplaced = found(tmp_path, files)
    assert shares == {"a": ["search.py"], "b": ["search.py"], "bob.py": ["search.py"]}
    assert unplaced == ["essay.pdf", "search.py"]


def test_canvas_files_get_their_own_names_back(tmp_path):
    names = ["5_search.py", "9_search-2.py", "7_my_queue-1.py", "3_maze-1.txt", "4_maze-2.txt"]
    write(folder := tmp_path / "class", {f"x_LATE_1_{name}": name for name in names})
    with opened(folder) as each:
        files = {str(item.path): item.read().decode() for item in each.submissions[0].files.items}
    assert files["search.py"] == "9_search-2.py" and files["maze-1.txt"] == "3_maze-1.txt"
    assert sorted(files) == ["maze-1.txt", "maze-2.txt", "maze.txt", "my_queue.py", "search.py"]


def test_our_own_files_are_nobodys_and_a_linked_clone_is_followed(tmp_path):
    folder = write(tmp_path / "class", PAIR | {"runs/1/results/a.json": "", "roster.csv": ""})
    (folder / "c").symlink_to(write(tmp_path / "elsewhere", {"search.py": ""}))
    with opened(folder, folder / "runs/1", folder / "roster.csv") as each:
        assert [(s.name, len(s.files.items)) for s in each.submissions] == [
            ("a", 1),
            ("b", 1),
            ("c", 1),
        ]
        assert not each.unplaced


def test_names_that_differ_only_in_case_get_different_files(tmp_path):
    shares, _ = found(tmp_path, {"a/search.py": "", "A/search.py": ""}, "zip")
    assert len({name.lower() for name in shares}) == 2


@pytest.mark.parametrize(
    ("files", "path", "cause"),
    [
        ({}, "nowhere", "does not exist"),
        ({"x.zip": "not a zip"}, "x.zip", "nor a readable zip"),
        ({"x.tar.gz": tarred(PAIR)[:40]}, "x.tar.gz", "not a readable tar"),
        ({"one/search.py": "", "one/support/x.py": ""}, "one", "use searchlab grade"),
        ({"empty/notes.txt": ""}, "empty", "holds no submissions"),
    ],
)
def test_a_wrong_path_is_named(files, path, cause, tmp_path):
    path = write(tmp_path, files) / path
    with pytest.raises(StaffError, match=cause), opened(path):
        pass


METADATA = """\
---
submission_1:
  :submitters:
  - &1
    :name: !binary |-
      w4lsw6h2ZQ==
    :sid: 0123
    :email: one@example.edu
  :created_at: &2 2026-03-06 12:00:00.123456789 -05:00
  :results:
    output: "a raw \x1b and an unclosed quote
Traceback:
submission_2:
  :history:
  - :submitters:
    - &3 {":name": Student 2, ":sid": ~}
  :submitters: [*1, *3]
  :created_at: *2
  :score: 12.5
submission_3:
  :submitters: [unclosed
  :score: 1
submission_4: &4
  :score: 2
submission_5: *4
"""


def records(data):
    item = Item(PurePosixPath("m.yml"), len(data), lambda: io.BytesIO(data))
    return read_metadata(item, with_history=False)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_aliases_and_binary_names_are_read_around_damage(encoding, line_end):
    read = records(METADATA.replace("\n", line_end).encode(encoding))
    assert {name: ([p.label for p in r.people], r.score) for name, r in read.items()} == {
        "submission_1": (["Élève (0123)"], None),
        "submission_2": (["Élève (0123)", "Student 2"], 12.5),
        "submission_3": ([], 1),
        "submission_4": ([], 2),
        "submission_5": ([], 2),
    }
    assert read["submission_2"].submitted.isoformat() == "2026-03-06T12:00:00-05:00"


@pytest.mark.parametrize(
    "damage",
    [
        "  :submitters: 5",
        "  :submitters: [[a], {':name': [b]}]",
        "  :score: " + "[" * 9999,
        "\0\xff",
    ],
)
def test_damage_to_one_entry_costs_no_other(damage):
    read = records(f"submission_1:\n{damage}\nsubmission_2:\n  :score: 3\n".encode("latin-1"))
    assert not read["submission_1"].people and read["submission_2"].score == 3


BLACKBOARD = {
    f"HW_1_{user}_attempt_2026-03-06-10-00-00{ending}": ""
    for user in ("1042", "bob")
    for ending in (".txt", "_search.py", "_work.zip")
}


@pytest.mark.parametrize(
    ("files", "system"),
    [
        ({"12-345 - A B - Mar 6, 2026 1159 PM/search.py": "", "index.html": ""}, "Brightspace"),
        ({"12-345 - A B-C - 6 mars 2026 2359 - search.py": ""}, "Brightspace"),
        (BLACKBOARD, "Blackboard"),
        (under("gradebook", BLACKBOARD), "Blackboard"),
        ({"one.zip": zipped(BLACKBOARD), "two.zip": zipped(BLACKBOARD)}, "Blackboard"),
        ({"HW_ann_poging_2026-03-06-10-00-00_search.py": ""}, "Blackboard"),
    ],
)
def test_another_systems_download_is_refused_with_a_layout_to_follow(files, system, tmp_path):
    with pytest.raises(StaffError, match=f"(?s)from {system}.*submissions/abc123/.*name,id"):
        found(tmp_path, files, "zip")


def test_such_a_download_is_read_once_it_is_sorted_into_folders(tmp_path):
    files = {f"{name.split('_')[2]}/{name}": "" for name in BLACKBOARD}
    assert list(found(tmp_path, files)[0]) == ["1042", "bob"]


@pytest.mark.parametrize("source", ["canvas", "moodle", "gradescope"])
def test_only_its_own_module_names_a_source(source):
    """The list of sources names them all. `to_gradescope` is a format."""
    folder, name = ROOT / "autograder/batch", re.compile(f"(?<!to_){source}", re.IGNORECASE)
    naming = [path for path in folder.rglob("*.py") if name.search(path.read_text())]
    allowed = {"read/sources/__init__.py", f"read/sources/{source}.py"}
    assert {path.relative_to(folder).as_posix() for path in naming} == allowed


def test_a_roster_that_matches_nobody_stops_the_run(tmp_path):
    write(tmp_path, under("clones", PAIR) | {"r.csv": "OrgDefinedId,Username\n#1,#a\n#2,#b\n"})
    run = batch(tmp_path, "clones", f"--roster={tmp_path}/r.csv")
    assert run.status == 2 and "no submission matches" in run.output and not run.out.exists()
