"""Keeps what slow work found on a student's machine, for as long as the code stays the same."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from support.checks import versions
from support.checks.files import write_atomically
from support.checks.findings import Judgement
from support.checks.grading.assignment import SETTINGS
from support.checks.grading.loop import OUR_FAULT, Round
from support.checks.student import Submission

FOLDER = ".searchlab/found"


class Stored:
    """One round's entry. A folder that cannot be written, or a damaged entry, only costs time."""

    def __init__(self, submission: Submission, round: Round) -> None:
        import hashlib  # which a check that passes has no use for

        self.path = submission.folder / FOLDER / f"{round.name}.json"
        files = submission.contents
        if round.part.file and not round.part.needs:
            files = _used_by(submission.staged.get(round.part.file, round.part.file), files)
        setting = (
            SETTINGS.read_bytes(),
            versions.installed(),
            round.part.quick_grade is round.part.grade,
        )
        self.key = hashlib.sha256(ascii((setting, sorted(files.items()))).encode()).hexdigest()

    def load(self) -> Judgement | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return Judgement.from_json(json.loads(self.path.read_bytes())[self.key])
        return None

    def save(self, judgement: Judgement) -> None:
        if all(finding.diagnosis not in (OUR_FAULT, "deadline") for finding in judgement.findings):
            with suppress(OSError):
                entry = {self.key: judgement.to_json(with_replays=True)}
                write_atomically(self.path, json.dumps(entry))


def _used_by(first: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Follow a file to those whose name or folder its code mentions, and so on."""
    used = [first] if first in files else []
    for name in used:
        code = files[name] if name.endswith(".py") else b""
        words = set(re.findall(r"\w+", code.decode(errors="replace")))
        used += [
            other for other in files if other not in used and not words.isdisjoint(_names(other))
        ]
    return {name: files[name] for name in used}


def _names(file: str) -> list[str]:
    return re.findall(r"\w+", str(PurePosixPath(file).with_suffix("")))
