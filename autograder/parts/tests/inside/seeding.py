"""Makes every run of a suite draw the same random numbers, so that luck earns nothing."""

import itertools
import random
import sys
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
