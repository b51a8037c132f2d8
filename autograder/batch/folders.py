"""The folder that a run writes, with its files' names and its lock, and the temporary folder."""

import errno
import fcntl
import json
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder import StaffError
from autograder.batch.rows import Row, with_marks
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
ROOM_BYTES = 2**20
SIGNS_OF_FULL_DISK = (
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)),
    "No usable temporary directory",
)


def result_name(submission: str) -> str:
    return f"results/{submission}.json"


def feedback_name(submission: str) -> str:
    return f"feedback/{submission}.html"


class ClassFolder(OutputFolder):
    """The folder that --out names."""

    def result(self, submission: str) -> dict[str, Any]:
        name = result_name(submission)
        return dict(json.loads((self.folder / name).read_bytes())) if self.is_ours(name) else {}

    def begin(self, to_grade: Iterable[Row], rows: Sequence[Row], has_roster: bool) -> None:
        """Refuse if a file that the run needs is not ours. Else mark the folder as unfinished."""
        results = [result_name(row.name) for row in to_grade]
        damaged = [name for name in results if name in self.hashes and self._is_damaged(name)]
        names = [UNFINISHED, GRADEBOOK, REPORT, *[MARKS] * has_roster, *results]
        names += [FEEDBACK_ZIP] * any(row.feedback_name for row in rows)
        names += [feedback_name(row.name) for row in with_marks(rows)]
        self.check({*names} - {*damaged})
        self.write(UNFINISHED, UNFINISHED_TEXT)
        for name in ("results", "feedback"):
            (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        for name in damaged:
            (self.folder / name).unlink()

    def edited_leftovers(self, current: Collection[str]) -> list[str]:
        """Name the files of earlier runs that are not `current`, but stay as they were edited."""
        stale = (name for name in self.hashes.keys() - current if not name.startswith("to-mark/"))
        unwanted = (name for name in stale if name != UNFINISHED and (self.folder / name).is_file())
        return sorted(name for name in unwanted if not self.is_ours(name))

    def caused(self, error: BaseException) -> bool:
        """Say whether an error is about a file in this folder."""
        file = getattr(error, "filename", None)
        return bool(file) and Path(str(file)).absolute().is_relative_to(self.folder.absolute())

    def _is_damaged(self, result: str) -> bool:
        if (self.folder / result).is_file():
            try:
                json.loads((self.folder / result).read_bytes())
            except ValueError:
                return True
        return False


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


def need_room() -> None:
    """Raise OSError if the temporary disk is full. Good code may fail then, so no grade is safe."""
    with tempfile.TemporaryFile() as file:
        file.write(bytes(ROOM_BYTES))
        file.flush()


def is_full_disk(error: BaseException | None) -> bool:
    """Go by the message, since the errors of copytree and tempfile have no useful errno."""
    return isinstance(error, OSError) and any(sign in str(error) for sign in SIGNS_OF_FULL_DISK)


def no_room() -> str:
    return f"the disk that holds {tempfile.tempdir or 'temporary files'} is full"
