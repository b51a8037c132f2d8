"""Keeps a graded upload in its result, since a later run on Gradescope is given no earlier files.

An upload over the daily cap gets the previous result. With this copy, a regrade can update that.
"""

import os
import tempfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from autograder.course import Course
from autograder.course.files import read_folder
from autograder.intake import take_in
from support.checks.files import zipped

KEY = "graded_work"  # in a result's extra_data
MOST_BYTES = 60_000  # of the zip
MOST_NAMES = 11  # of left-out files to store: one more than a note lists, so it can tell of more


class KeptWork(msgspec.Struct):
    zip: bytes  # in base64, in a result
    submitted: datetime
    left_out: Sequence[str] = ()  # files that did not fit
    may_need_more: bool = False  # whether one of those is code, or is named by the code

    def as_extra_data(self) -> dict[str, Any]:
        return {KEY: msgspec.to_builtins(self)}


def keep(source: Path, submitted: datetime, config: Course) -> dict[str, Any]:
    """Return what to add to the result's extra_data: nothing, if a graded file does not fit."""
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        submission, _ = take_in(config, source, Path(folder))
        files = read_folder(Path(folder))
    starter, handed_in = config.stencil.starter, set(submission.files.values())
    own = {n: data for n, data in files.items() if n in handed_in or starter.get(n) != data}
    staff_files = (config.public_part(name).file or "" for name in config.marked_by_staff)
    graded = handed_in.difference(map(submission.files.get, staff_files))
    code = b"\n".join(data for name, data in own.items() if name.endswith(".py"))
    used = {n for n in own if n.endswith(".py") or os.fsencode(Path(n).name) in code}

    sizes = {name: len(zipped({name: data})) for name, data in own.items()}
    order = sorted(
        own, key=lambda n: (n not in graded, n not in used, n not in handed_in, sizes[n])
    )
    room, left_out = MOST_BYTES, []
    for name in order:
        if sizes[name] <= room:
            room -= sizes[name]
        else:
            left_out.append(name)
            del own[name]
    if graded.intersection(left_out):
        return {}
    may_need_more = bool(used.intersection(left_out))
    return KeptWork(zipped(own), submitted, left_out[:MOST_NAMES], may_need_more).as_extra_data()


def kept_in(extra_data: dict[str, Any]) -> KeptWork | None:
    return msgspec.convert(extra_data.get(KEY), KeptWork | None)
