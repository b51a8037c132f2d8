"""Finds where answers go in a file that staff mark, from the markers round the model answers."""

from __future__ import annotations

from autograder.course.config import Config
from autograder.release.stencil import masters
from support.checks.source import source_text


def cut_at_answers(config: Config, file: str) -> list[str]:
    """Return each question of `file` as students get it, and then whatever follows the last."""
    marked, unmarked = masters(config, with_given=False)
    if file not in marked:
        return [source_text(unmarked.get(file, b""), file)]
    pieces, answered = [""], False
    for line in marked[file]:
        if answered and line.kind == "both" and line.text.strip():
            pieces, answered = [*pieces, ""], False
        answered = answered or line.kind == "solution"
        if not line.secret:
            pieces[-1] += f"{line.text}\n"
    return [*pieces, ""] if answered else pieces
