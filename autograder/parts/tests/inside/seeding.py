"""Makes every run of a suite draw the same random numbers, so that luck earns nothing."""

import itertools
import random
from typing import Any

import numpy.random
from numpy.random import bit_generator

_seed_with = random.Random.seed
_fresh = itertools.count()


def reseed() -> None:
    global _fresh
    _fresh = itertools.count(1)
    _seed_with(random._inst, 0)
    numpy.random.seed(0)


def replace_entropy() -> None:
    """Cover generators that are made without a seed, too."""

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_with(self, next(_fresh) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random._inst.seed
    bit_generator.randbits = lambda bits: next(_fresh)  # type: ignore[attr-defined]
