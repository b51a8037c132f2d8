"""Knows the files of a batch folder that version 1.0 wrote, which kept no manifest."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from autograder.batch import gradebook
from autograder.batch.marks import Mark


def wrote(folder: Path, name: str, content: bytes) -> bool:
    """Say whether it wrote this file, judging by what the file holds."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if name == "report.html":
            return b": the class</title>" in content and b"export's</h2>" in content
        if name == "gradebook.csv":
            return _agrees_with_results(folder, content)
        return name.startswith("results/") and "fingerprint" in json.loads(content)["extra_data"]
    return False


def _agrees_with_results(folder: Path, content: bytes) -> bool:
    headings, lines = gradebook.read(content)
    if (*headings[:5], *headings[-2:]) != (*gradebook.BEFORE_PARTS, *gradebook.AFTER_PARTS[:2]):
        return False
    for line in lines:
        figures = [line["score"], *(line[part] for part in headings[5:-2])]
        expected = [""] * len(figures)
        if not line["error"]:
            name = gradebook.from_text(line["submission"])
            mark = Mark.of(name, json.loads((folder / f"results/{name}.json").read_bytes()))
            expected = [f"{x:g}" for x in (mark.score, *(mark.parts[p] for p in headings[5:-2]))]
        if figures != expected:
            return False
    return bool(lines)
