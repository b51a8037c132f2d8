"""The folder that a run writes: its names, and which of its files may be replaced."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from autograder.batch import version_1_0
from autograder.outputs import OutputFolder

GRADEBOOK, REPORT, MARKS, FEEDBACK_ZIP = "gradebook.csv", "report.html", "marks.csv", "feedback.zip"
UNFINISHED = "UNFINISHED.txt"
UNFINISHED_TEXT = f"""\
A run of searchlab batch began here and has not finished. The files in results/ and feedback/ may be
newer than {GRADEBOOK}, {MARKS}, {FEEDBACK_ZIP} and {REPORT}, so hand none of them out.
Run the command again. It goes on where it stopped, and removes this file.
"""


def result_name(submission: str) -> str:
    return f"results/{submission}.json"


def feedback_name(submission: str) -> str:
    return f"feedback/{submission}.html"


def begin(folder: Path, names: Collection[str], force: bool) -> OutputFolder:
    """Refuse if any of `names` is not ours to replace. Otherwise mark the folder as unfinished."""
    out = OutputFolder(folder, "batch", force, partial(version_1_0.wrote, folder))
    damaged = [name for name in names if name in out.hashes and _is_damaged_result(folder, name)]
    out.check({*names, UNFINISHED} - {*damaged})
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    out.write(UNFINISHED, UNFINISHED_TEXT)
    for name in ("results", "feedback"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    for name in damaged:
        (folder / name).unlink()
    # Files from before there was a manifest go into it now, while they still agree.
    for name in (GRADEBOOK, REPORT, *_listed(folder, "results")):
        if name not in out.hashes and out.is_ours(name):
            out.write(name, (folder / name).read_bytes())
    return out


def left_behind(out: OutputFolder, keep: Collection[str]) -> list[str]:
    """Name the files of earlier runs that will stay although they are stale: they were edited."""
    stale = (name for name in out.hashes.keys() - keep if (out.folder / name).is_file())
    return sorted(name for name in stale if name != UNFINISHED and not out.is_ours(name))


def _listed(folder: Path, inner: str) -> Iterable[str]:
    return (f"{inner}/{path.name}" for path in (folder / inner).iterdir())


def _is_damaged_result(folder: Path, name: str) -> bool:
    if name.startswith("results/") and (folder / name).is_file():
        try:
            json.loads((folder / name).read_bytes())
        except ValueError:
            return True
    return False
