"""Finds code that this Python cannot read, but a newer one could.

Python cannot tell that from an ordinary syntax error. Ruff's parser knows every version's grammar.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from support.checks.parsing import parse
from support.checks.source import source_text
from support.checks.student import Submission
from support.checks.text import printable
from support.checks.uploads.names import name_as_test
from support.course import GRADING_PYTHON

IMPORT = re.compile(r"^[ \t]*(?:from|import)\b.*", re.MULTILINE)
MOST_TRIED = 100  # pieces of code that are given to ruff


def newer_syntax(submission: Submission) -> str:
    """Say where the graded code first needs a newer Python than this one, if it does."""
    here = sys.version_info[:2]
    if here >= GRADING_PYTHON:
        return ""
    for file, code in islice(_unreadable(submission), MOST_TRIED):
        if not _syntax_errors(code, GRADING_PYTHON) and (errors := _syntax_errors(code, here)):
            (line, message), version = errors[0], "{}.{}".format(*here)
            why = f"{file}, line {line} needs a newer Python than {version}: {message}"
            return printable(why, 500)
    return ""


def _code_in_use(submission: Submission) -> dict[str, str]:
    """Read the graded files, the tests, and whatever they import."""
    folder = submission.folder
    paths = {
        p.relative_to(folder).as_posix(): p for p in sorted(folder.rglob("*.py")) if p.is_file()
    }
    used = [
        file
        for file, path in paths.items()
        if file in submission.files.values() or name_as_test(path.name) or path.stem == "conftest"
    ]
    code = {}
    for file in used:
        code[file] = source_text(paths[file].read_bytes(), file)
        names = set(re.findall(r"\w+", " ".join(IMPORT.findall(code[file]))))
        used += [n for n in paths if n not in used and names & {*Path(n).with_suffix("").parts}]
    return code


def _unreadable(submission: Submission) -> Iterator[tuple[str, str]]:
    """Yield each file that this Python refuses, and then each such statement, on its own lines.

    So an ordinary error in one function does not hide the newer syntax in another.
    """
    for file, code in _code_in_use(submission).items():
        parsed = parse(code)
        if parsed.broken:
            yield file, code
        for broken in parsed.broken:
            above = "class _:" if broken in parsed.methods else ""
            yield file, above + "\n" * (broken.line - 1) + broken.text


def _syntax_errors(code: str, version: tuple[int, int]) -> list[tuple[int, str]]:
    """Return each error's line and message. Selecting only E902 turns every style rule off."""
    from ruff import find_ruff_bin  # not installed on the newest Python

    command = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--select=E902"]
    command += ["--output-format=json", "--target-version=py{}{}".format(*version), "-"]
    done = subprocess.run(command, input=code.encode(errors="replace"), capture_output=True)
    try:
        return [(each["location"]["row"], each["message"]) for each in json.loads(done.stdout)]
    except ValueError:
        return [(1, "ruff gave up, as on code that is nested too deeply for any Python")]
