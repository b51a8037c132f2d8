"""Gives a course a secret seed, if its config has none."""

from __future__ import annotations

import secrets
from pathlib import Path

from msgspec.structs import replace

from autograder import StaffError
from autograder.course.config import STOCK_SEED, Config
from support.checks.files import write_atomically


def new_seed() -> int:
    return 10**11 + secrets.randbelow(9 * 10**11)


def seed_file(config: Config) -> Path:
    return config.file.with_suffix(".seed")


def with_secret_seed(config: Config, draw: bool) -> Config:
    """Replace the published seed with the one kept beside the config. `draw` one if none is."""
    file = seed_file(config)
    if config.unseen.seed != STOCK_SEED or not (draw or file.exists()):
        return config
    if not file.exists():
        write_atomically(file, f"{new_seed()}\n")
    try:
        seed = int(file.read_text(encoding="utf-8-sig"))
    except ValueError:
        seed = STOCK_SEED
    if seed == STOCK_SEED:
        raise StaffError(f"{file} holds no secret seed: restore it, or delete it and build again")
    return replace(config, unseen=replace(config.unseen, seed=seed))
