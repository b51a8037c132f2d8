"""Gives a new course its folder and its secret seed."""

from __future__ import annotations

import secrets
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from autograder import StaffError
from autograder.course import Course
from autograder.course.config import FILE_NAME, STOCK_SEED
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


def with_secret_seed(course: Course, draw: bool) -> Course:
    """Replace the published seed with the one kept beside the config. `draw` makes one."""
    file = course.seed_file
    if course.unseen.seed != STOCK_SEED or not (draw or file.exists()):
        return course
    if not file.exists():
        write_atomically(file, f"{new_seed()}\n")
    try:
        seed = int(file.read_text(encoding="utf-8-sig"))
    except ValueError:
        seed = STOCK_SEED
    if seed == STOCK_SEED:
        raise StaffError(f"{file} holds no secret seed: restore it, or delete it and build again")
    return replace(course, unseen=replace(course.unseen, seed=seed))


def new_seed() -> int:
    return 10**11 + secrets.randbelow(9 * 10**11)
