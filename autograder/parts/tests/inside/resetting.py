"""Makes every run of a suite begin alike: with the same random numbers, and the same files."""

import itertools
import os
import random
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from support.checks.source import read_source

_seed_with = random.Random.seed
_fresh = itertools.count()  # the seeds of generators that are made without one


def reseed() -> None:
    global _fresh
    _fresh = itertools.count(1)
    _seed_with(random._inst, 0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)


def replace_entropy() -> None:
    """Cover generators that are made without a seed, too."""

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_with(self, next(_fresh) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random._inst.seed
    # numpy.random makes each fork slower, so it is left out if no file can be using it.
    if any("random" in read_source(path) for path in Path().rglob("*.py") if path.is_file()):
        from numpy.random import bit_generator

        bit_generator.randbits = lambda bits: next(_fresh)  # type: ignore[attr-defined]


class Snapshot:
    """Puts a folder back as it was, so that no run finds another's files."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._listing = self._list()
        self._contents = {
            path: None if os.path.isdir(path) else Path(path).read_bytes() for path in self._listing
        }

    def restore(self) -> None:
        now = self._list()
        if now == self._listing:
            return
        for path in now.keys() - self._listing.keys():
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                os.unlink(path)
        for path, content in self._contents.items():
            with suppress(OSError):
                if content is None:
                    os.makedirs(path, exist_ok=True)
                elif now.get(path) != self._listing[path]:
                    Path(path).write_bytes(content)
        self._listing = {
            path: mark for path, mark in self._list().items() if path in self._contents
        }

    def _list(self) -> dict[str, int]:
        return {
            (path := os.path.join(here, name)): os.lstat(path).st_ctime_ns
            for here, folders, files in os.walk(self._folder)
            for name in (*folders, *files)
        }
