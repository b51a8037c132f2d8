"""The folder that a run writes: the names of its files, and its lock."""

import fcntl
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder import StaffError
from autograder.outputs import OutputFolder

GRADEBOOK, REPORT, MARKS, FEEDBACK_ZIP = "gradebook.csv", "report.html", "marks.csv", "feedback.zip"
ADJUSTMENTS, ALL_ORAL = "adjustments.csv", "oral.html"
SUMMARIES = (GRADEBOOK, REPORT, MARKS, FEEDBACK_ZIP, ALL_ORAL)  # the files about the whole class
UNFINISHED, LOCK = "UNFINISHED.txt", ".searchlab-batch.lock"
UNFINISHED_TEXT = f"""\
A run of searchlab batch began here and has not finished. The files in results/ and feedback/ may be
newer than {GRADEBOOK}, {MARKS}, {FEEDBACK_ZIP} and {REPORT}, so hand none of them out.
Run the command again. It goes on where it stopped, and removes this file.
"""


def result_name(submission: str) -> str:
    return f"results/{submission}.json"


def feedback_name(submission: str) -> str:
    return f"feedback/{submission}.html"


def stored_result(out: OutputFolder, submission: str) -> dict[str, Any]:
    name = result_name(submission)
    return dict(json.loads((out.folder / name).read_bytes())) if out.is_ours(name) else {}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out. A folder that is made for this, and stays empty, is removed again."""
    is_new, lock = not folder.exists(), folder / LOCK
    if folder.is_file():
        raise StaffError(f"{folder} is in the way, and is not a folder: move it")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with lock.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A run that was just ending may have deleted the file that we opened.
            is_ours = os.path.samestat(os.fstat(file.fileno()), lock.stat())
        except (BlockingIOError, FileNotFoundError):
            is_ours = False
        if not is_ours:
            raise StaffError(f"another run is writing to {folder}: try again when it has ended")
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)
            if is_new and not any(folder.iterdir()):
                folder.rmdir()


def begin_writing(out: OutputFolder, names: Collection[str]) -> None:
    """Refuse if any of `names` is not ours to replace. Otherwise mark the folder as unfinished."""
    folder = out.folder
    damaged = [name for name in names if name in out.hashes and _is_damaged_result(folder, name)]
    out.check({*names, UNFINISHED} - {*damaged})
    out.write(UNFINISHED, UNFINISHED_TEXT)
    for name in ("results", "feedback"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    for name in damaged:
        (folder / name).unlink()


def edited_leftovers(out: OutputFolder, current: Collection[str]) -> list[str]:
    """Name the files of earlier runs that are not `current`, but were edited and so will stay."""
    stale = (name for name in out.hashes.keys() - current if (out.folder / name).is_file())
    unwanted = (name for name in stale if name != UNFINISHED and not name.startswith("to-mark/"))
    return sorted(name for name in unwanted if not out.is_ours(name))


def _is_damaged_result(folder: Path, name: str) -> bool:
    if name.startswith("results/") and (folder / name).is_file():
        try:
            json.loads((folder / name).read_bytes())
        except ValueError:
            return True
    return False
