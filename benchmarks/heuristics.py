"""Measures the time and memory that the heuristics part takes to grade."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import psutil

from autograder import ROOT
from autograder.course.files import write_files
from benchmarks.measuring import watched

COURSE = b"[parts.heuristics]\npoints = 20\n[unseen]\nseed = 1\n"
# Both work everything out anew in each call, which is as slow as a correct answer is likely to be.
PLAIN = b"\npuzzle_heuristic, dots_heuristic = conflicts_by_removal, tree_without_a_table\n"


def heuristics(folder: Path) -> str:
    uploads = {
        "the solution": (ROOT / "solution/heuristics.py").read_bytes(),
        "plain code": (ROOT / "tests/submissions/heuristic_designs.py").read_bytes() + PLAIN,
    }
    process, figures = psutil.Process(), []
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])
    try:
        for number, (name, code) in enumerate(uploads.items()):
            here = folder / str(number)
            write_files(here, {"assignment.toml": COURSE, "upload/heuristics.py": code})
            command = [sys.executable, "-m", "autograder.cli", "grade", str(here / "upload")]
            command += ["--config", str(here / "assignment.toml"), "--json", str(here / "r.json")]
            taken, peak = watched(command, every=0.2)
            score = json.loads((here / "r.json").read_bytes())["score"]
            figures.append(f"{name} gets {score:g} / 20 in {taken:.1f} s and {peak:.0f} MB")
    finally:
        process.cpu_affinity(cores)
    return f"on one core, {'; '.join(figures)}"
