"""Rewrites the stored boards and mazes. It takes a few minutes."""

import json
from collections.abc import Mapping
from pathlib import Path

from autograder.parts.heuristics import SECRET_BOARDS
from autograder.parts.heuristics.mazes import public_mazes
from autograder.parts.heuristics.scrambles import stored_boards
from support.checks.files import write_atomically
from support.checks.parts.heuristics import dots, puzzle


def store(file: Path, answers: Mapping[str, object]) -> None:
    write_atomically(file, json.dumps(answers, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    public, secret = stored_boards()
    store(puzzle.BOARDS, public)
    store(SECRET_BOARDS, secret)
    store(dots.MAZES, public_mazes())
