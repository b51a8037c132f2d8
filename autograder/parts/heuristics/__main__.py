"""Rewrites the stored boards and mazes. It takes a few minutes."""

import json

from autograder.parts.heuristics import SECRET_BOARDS
from autograder.parts.heuristics.mazes import public_mazes
from autograder.parts.heuristics.scrambles import stored_boards
from support.checks.files import write_atomically
from support.checks.parts.heuristics import dots, puzzle

if __name__ == "__main__":
    public, secret = stored_boards()
    stored = {puzzle.BOARDS: public, SECRET_BOARDS: secret, dots.MAZES: public_mazes()}
    for file, answers in stored.items():
        write_atomically(file, json.dumps(answers, separators=(",", ":")) + "\n")
