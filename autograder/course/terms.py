"""Has a part draw its material for a term, and keeps that beside the config."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from autograder import StaffError
from autograder.course.config import Config
from autograder.course.parts import OWN_FOLDER
from support.checks.files import write_atomically
from support.checks.part import Table


def term_files(config: Config) -> dict[str, str]:
    """Name the file of each part that is on and has a term, as `config.path` takes it."""
    terms = {part: config.parts[part].term for part in config.on}
    return {part: f"{part}-{term}.json" for part, term in terms.items() if term}


def for_support(config: Config) -> dict[str, Path]:
    """Return those files by the names that they have in a handout, and for a worker."""
    return {
        f"{OWN_FOLDER}/{part}.json": config.path(name) for part, name in term_files(config).items()
    }


def draw_what_is_missing(config: Config) -> None:
    for part, name in term_files(config).items():
        draw, term, path = config.staff_part(part).draw, config.parts[part].term, config.path(name)
        if draw and not path.exists():
            print(f"Drawing the {part} of {term} into {path}: keep that file", file=sys.stderr)
            write_atomically(path, json.dumps(draw(term)) + "\n")


def drawn_for(config: Config, part: str) -> Table:
    if not (name := term_files(config).get(part)):
        return {}
    try:
        return dict(json.loads(config.path(name).read_bytes()))
    except (ValueError, TypeError):
        raise StaffError(f"{config.path(name)} is damaged: restore it, or delete it") from None
