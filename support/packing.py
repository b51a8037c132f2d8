"""Makes the zip that a student uploads."""

import os
import zipfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from support.checks.part import Context
from support.course import Course

NAME = "submission.zip"
SUFFIXES = {".py", ".txt", ".map", ".csv", ".json", ".npy"}
NOT_THEIRS = {"support", "lab.py", "requirements.txt", "__pycache__", "__MACOSX"}


def add_command(commands: Any) -> None:
    commands.add_parser("zip", help="make the file to submit").set_defaults(run=make_zip)


def make_zip(course: Course, context: Context, options: Namespace) -> int:
    """Pack the student's code, tests and data files. Return 1 if a graded file is missing."""
    folder = context.submission.folder
    with zipfile.ZipFile(folder / NAME, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as pack:
        for path in their_files(folder):
            name = path.relative_to(folder).as_posix()
            pack.write(path, name)
            print(f"  {name}")
    print(f"Wrote {NAME}. Upload it to {course.submit_to}.")
    for why in context.submission.absent.values():
        print(f"Warning: {why}")
    return int(bool(context.submission.absent))


def their_files(folder: Path) -> list[Path]:
    found = []
    for here, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if _theirs(name)
            and not any(Path(here, name, x).exists() for x in ("pyvenv.cfg", "conda-meta"))
        ]
        found += [Path(here, name) for name in files if _theirs(name)]
    return sorted(path for path in found if path.suffix.lower() in SUFFIXES)


def _theirs(name: str) -> bool:
    return name not in NOT_THEIRS and not name.startswith(".")
