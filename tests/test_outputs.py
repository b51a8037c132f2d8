"""No command destroys what it did not write."""

import hashlib
import json

import pytest

from autograder import StaffError
from autograder.outputs import OutputFolder


def publish(folder, files, **options):
    OutputFolder(folder, "build", **options).replace_all(files)


def test_our_own_files_are_replaced_and_removed_without_a_flag(tmp_path):
    publish(tmp_path, {"a": b"1", "deep/er/b": b"1", "c": b"1"})
    (tmp_path / "c").write_text("edited")
    publish(tmp_path, {"a": b"2"})
    assert sorted(path.name for path in tmp_path.iterdir()) == [".searchlab-build.json", "a", "c"]
    assert (tmp_path / "a").read_text() == "2"


@pytest.mark.parametrize(("name", "why"), [("a", "was edited"), ("b", "did not write it")])
def test_a_foreign_or_edited_file_is_named_and_nothing_is_written(tmp_path, name, why):
    publish(tmp_path, {"first": b"1", "a": b"1"})
    (tmp_path / name).write_text("mine")
    files = {"first": b"2", "a": b"2", "b": b"2"}
    with pytest.raises(StaffError, match=f"{name} is in the way, .*{why}.*--force"):
        publish(tmp_path, files)
    assert (tmp_path / name).read_text() == "mine" and (tmp_path / "first").read_text() == "1"
    publish(tmp_path, files, force=True)
    assert (tmp_path / name).read_text() == "2"


def test_a_link_is_never_written_through(tmp_path):
    (tmp_path / "precious").write_text("mine")
    (tmp_path / "a").symlink_to(tmp_path / "precious")
    with pytest.raises(StaffError, match="in the way"):
        publish(tmp_path, {"a": b"1"})
    publish(tmp_path, {"a": b"1"}, force=True)
    assert (tmp_path / "precious").read_text() == "mine"


def test_folders_of_the_first_release_need_no_flag(tmp_path):
    (tmp_path / "a").write_text("old")
    manifest = tmp_path / ".searchlab-build.json"
    manifest.write_text(json.dumps({"a": hashlib.sha256(b"old").hexdigest()}))
    publish(tmp_path, {"a": b"new"})
    manifest.write_text("")  # as a full disk used to leave it
    publish(tmp_path, {"a": b"new", "b": b"new"})
    manifest.unlink()
    publish(tmp_path, {"a": b"newer"}, recognise=lambda name, content: content == b"new")
    assert (tmp_path / "a").read_text() == "newer"
