"""Starts a course's folder."""

from __future__ import annotations

from datetime import date
from pathlib import Path

from autograder import StaffError
from autograder.course.config import FILE_NAME
from autograder.course.seed import new_seed
from support.checks.files import write_atomically

TEMPLATES = Path(__file__).with_name("new")
INTRO = "intro.md"


def start_course(folder: Path) -> list[Path]:
    """Write an assignment.toml with a fresh seed, and an intro.md unless there is one."""
    if folder.exists() and not folder.is_dir():
        raise StaffError(f"{folder} is in the way, and is not a folder")
    taken = [n for n in (INTRO, FILE_NAME) if (folder / n).exists() or (folder / n).is_symlink()]
    if FILE_NAME in taken:
        raise StaffError(f"{folder / FILE_NAME} exists already, and init overwrites nothing")
    names = [name for name in (INTRO, FILE_NAME) if name not in taken]
    for name in names:
        text = (TEMPLATES / name).read_text(encoding="utf-8")
        text = text.replace("seed = 0", f"seed = {new_seed()}")
        write_atomically(folder / name, text.replace('term = ""', f'term = "{date.today():%Y-%m}"'))
    return [folder / name for name in names]
