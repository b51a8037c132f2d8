"""Grades one submission of a class, unless its stored result still holds."""

from __future__ import annotations

import hashlib
import json
import os
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from autograder import ROOT
from autograder.batch.marks import Mark
from autograder.batch.sources import Source
from autograder.course.config import Config
from autograder.grading import grade
from autograder.grading.results import to_gradescope, write_json
from autograder.intake.upload import MAX_ZIP_BYTES, Upload
from autograder.release.contents import read_folder


def run(source: Source, out: Path, config: Config, grader: str) -> Mark:
    # The pool ends a job with SIGTERM. Unwinding first removes the sandbox and its processes.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with source.on_disk() as path:
            return _mark(source, path, out, config, f"{grader} {_fingerprint(path)}")
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, before)


def _mark(source: Source, path: Path, out: Path, config: Config, fingerprint: str) -> Mark:
    file = out / "results" / f"{source.name}.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(file.read_bytes())
        mark = Mark.of(source.name, stored)
        if stored["extra_data"]["fingerprint"] == fingerprint and not mark.error:
            return replace(mark, reused=True)
    result = grade(path, config, secrets=[source.path, out])
    data = to_gradescope(result)
    data["extra_data"]["fingerprint"] = fingerprint
    write_json(file, data)
    return replace(Mark.of(source.name, data), missing_protections=result.missing_protections)


def _fingerprint(path: Path) -> str:
    """Hash what intake could use: no dates, .git or caches."""
    digest, room = hashlib.sha256(), 2 * MAX_ZIP_BYTES
    for item in sorted(Upload(path).items, key=lambda i: (i.path.suffix != ".py", i.size, i.path)):
        digest.update(ascii((item.path, item.size)).encode())
        if (room := room - item.size) >= 0:
            digest.update(item.read())
    return digest.hexdigest()[:32]


def grader_fingerprint(config: Config) -> str:
    """Hash what else a grade depends on: the settings, our files and the Python version."""
    files = [read_folder(ROOT / name) for name in ("autograder", "solution", "support")]
    settings = config.parts, config.unseen, config.limits, sys.version_info[:2]
    return hashlib.sha256(msgspec.msgpack.encode([settings, files])).hexdigest()[:32]
