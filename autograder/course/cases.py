"""A course's own cases for a part, with the files that they name."""

from __future__ import annotations

import posixpath

from autograder.course.config import Config, plain_path
from support.checks.part import Table

MOST_BYTES = 2**20  # of a file that a case names


def cases_of(config: Config, part: str) -> list[Table]:
    """Return the cases as they are written."""
    file = config.parts[part].cases if part in config.parts else ""
    return list(config.tables[file].get("case", [])) if file else []


def files_of_case(config: Config, part: str, case: Table) -> dict[str, str]:
    """Return each file by its key, as `config.path` takes it. It lies beside the file of cases."""
    folder = posixpath.dirname(plain_path(config.parts[part].cases))
    keys = (key for key in config.public_part(part).case_files if key in case)
    return {key: posixpath.join(folder, plain_path(case[key])) for key in keys}


def with_files_read(config: Config, part: str, case: Table) -> Table:
    """Add the text of each file, such as `maze_text` for `maze`, or raise ValueError."""
    texts = {}
    for key, name in files_of_case(config, part, case).items():
        if not (path := config.path(name)).is_file():
            raise ValueError(f"{key}: there is no file {path}")
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"{key}: {path} is over {MOST_BYTES >> 20} MB")
        try:
            texts[f"{key}_text"] = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(f"{key}: {path} is not UTF-8 text: save it again as UTF-8") from None
    return case | texts
