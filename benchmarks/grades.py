"""Grades one file as `searchlab grade` does, for the benchmarks on wrong programs."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder import ROOT
from autograder.parts.tests.implementations import FILES


@dataclass(frozen=True)
class Graded:
    share: float
    findings: list[dict[str, Any]]  # as in results.json, the costliest first
    text: str  # the list of faults
    seconds: float  # of CPU, for the whole command and its workers

    @property
    def ids(self) -> list[str]:
        return list({each["fault"]: each["id"] for each in self.findings}.values())

    @property
    def named(self) -> list[tuple[str, int]]:
        return [(each["id"], each["line"]) for each in self.findings if "line" in each]


def graded(part: str, source: str) -> Graded:
    """Call this in a process that runs nothing else, since it counts the time of all children."""
    with tempfile.TemporaryDirectory() as scratch:
        upload, out = Path(scratch, "upload"), Path(scratch, "results.json")
        upload.mkdir()
        (upload / FILES[part]).write_text(source, encoding="utf-8")
        command = [sys.executable, "-m", "autograder.cli", "grade", str(upload), "--only", part]
        began = sum(os.times()[2:4])
        command += ["--json", str(out), "--unconfined"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        seconds = sum(os.times()[2:4]) - began
        if done.returncode or "Traceback" in done.stderr:
            raise RuntimeError(f"the grader failed on:\n{source}\n{done.stderr}")
        test = json.loads(out.read_bytes())["tests"][0]
    share = test["score"] / test["max_score"]
    return Graded(share, test["extra_data"]["findings"], test["output"], seconds)
