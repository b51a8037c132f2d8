"""The one reader of folders, zips and tar files."""

import io
import pickle
import tarfile
from contextlib import closing
from pathlib import PurePosixPath

import pytest

from support.checks.uploads.listing import Bounds, Refused, Upload
from toolkit import write, zipped

FILES = {"ada/work.py": b"1", "ada/data/é.txt": b"22", "bo/work.py": b"333"}
CLUTTER = {"ada/.git/HEAD": b"", "bo/pyvenv.cfg": b"", "bo/bin/activate": b""}


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def unflagged(files):
    """A zip as macOS makes it: the names are UTF-8, and nothing says so."""
    return zipped({k.replace("é", "@@@"): v for k, v in files.items()}).replace(
        b"@@@", "e\u0301".encode()
    )


def contents(upload):
    return {str(item.path): item.read() for item in upload.items}


@pytest.mark.parametrize(
    ("name", "pack"), [("a.zip", zipped), ("a.ZIP", unflagged), ("a.tar.gz", tarred), ("a", None)]
)
def test_every_kind_lists_alike_and_splits(name, pack, tmp_path):
    files = FILES | CLUTTER
    write(tmp_path, {name: pack(files)}) if pack else write(tmp_path / name, files)
    with closing(Upload.inside(tmp_path / name)) as upload:
        assert (contents(upload), upload.notes) == (FILES, [])
        shares = upload.split(lambda path: (path.parts[0], PurePosixPath(*path.parts[1:])))
        assert contents(pickle.loads(pickle.dumps(shares["bo"]))) == {"work.py": b"333"}


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("a.zip", zipped(FILES)[:-30], "not a readable zip"),
        ("a.tgz", tarred(FILES)[:60], "not a readable tar"),
        ("a.rar", b"Rar!", "only .zip and .tar.gz"),
        ("a.zip", zipped({f"{n}": "" for n in range(11)}), "more than 10 files"),
        ("a.tgz", tarred({"zeros": bytes(2**21)}), "over 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_listed_is_named(name, content, why, tmp_path):
    write(tmp_path, {name: content})
    with pytest.raises(Refused, match=why):
        Upload.inside(tmp_path / name, Bounds(entries=10, depth=5, archive_bytes=2**20))
