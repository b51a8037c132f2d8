"""A course's own mutants, with the code that they edit where that is the course's too."""

from __future__ import annotations

from autograder.course.config import Config
from autograder.course.parts import part_names
from autograder.course.stencil import solved_files, starter_files
from support.checks.part import Table


def mutants_of(config: Config, part: str) -> dict[str, Table]:
    """Return each by its name. One that edits an own part gains the key `own`."""
    file = config.parts[part].mutants if part in config.parts else ""
    mutants, own = config.tables[file] if file else {}, config.own_parts_tested_by(part)
    solved, handed_out = (solved_files(config), starter_files(config)) if own else ({}, {})
    added, found = sorted(config.parts.keys() - part_names()), {}
    for name, table in mutants.items():
        parts = table.get("parts") if isinstance(table, dict) else None
        edited = [each for each in added if isinstance(parts, list) and each in parts]
        if not edited:
            found[name] = table
        elif edited[0] in own:  # or else that part is off
            code = config.public_part(edited[0]).file or ""
            texts = {
                "solution": solved.get(code, b"").decode(),
                "stencil": handed_out.get(code, b"").decode(),
            }
            found[name] = table | {"own": {"part": edited[0], "file": code, **texts}}
    return found
