"""Proves a release by unpacking its zips and using them as Gradescope and a student would."""

from __future__ import annotations

import io
import json
import shlex
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from autograder.course.config import Config
from autograder.grading import cores
from autograder.parts.tests.implementations import CORRECT, FAULTY, FILES, Implementation
from autograder.release import Files, building
from autograder.release.building import write_files
from support.checks.engine import OUR_FAULT

#: Takes an empty folder, and returns whether the claim held and what was seen.
Proof = Callable[[Path], tuple[bool, str]]


def verify(config: Config, config_file: Path) -> bool:
    release = building.release(config, config_file)
    handout, staff = (_unzip(release[name]) for name in (building.HANDOUT_ZIP, building.STAFF_ZIP))
    solved = {name: staff.get(f"solution/{name}", data) for name, data in handout.items()}
    total = round(config.total_points, 2)
    proofs: dict[str, Proof] = {
        "the solution gets full marks": partial(_on_gradescope, staff, solved, total),
        "the stencil gets 0": partial(_on_gradescope, staff, handout, 0),
        "the local check passes the solution": partial(_local_check, solved, 0),
        "the local check fails the stencil": partial(_local_check, handout, 1),
    }
    for each in (*CORRECT, *FAULTY):
        if parts := [part for part in each.parts if part in config.enabled]:
            claim = "loses points" if each in FAULTY else "gets full marks"
            proofs[f"{each.name} {claim}"] = partial(_variant, staff, solved, each, parts)
    held = 0
    with ThreadPoolExecutor(cores()) as pool:
        for claim, (true, seen) in zip(proofs, pool.map(_prove, proofs.values()), strict=True):
            print(f"{'ok  ' if true else 'FAIL'} {claim}: {seen}", flush=True)
            held += true
    print(f"{held} of {len(proofs)} claims hold.")
    return held == len(proofs)


def _prove(proof: Proof) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            return proof(Path(folder))
        except subprocess.CalledProcessError as error:
            return False, error.stderr.decode(errors="replace")


def _unzip(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _on_gradescope(staff: Files, upload: Files, expected: float, root: Path) -> tuple[bool, str]:
    write_files(root / "source", staff)
    write_files(root / "submission", upload)
    # In place of setup.sh, which would download the libraries that this Python already has.
    shim = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'
    write_files(root, {"venv/bin/python": shim.encode(), "run_autograder": staff["run_autograder"]})
    (root / "venv/bin/python").chmod(0o755)
    subprocess.run(["bash", "run_autograder"], cwd=root, capture_output=True, check=True)
    score, _, seen = _read(root / "results" / "results.json")
    return score == expected, seen


def _variant(
    staff: Files, solved: Files, each: Implementation, parts: Sequence[str], root: Path
) -> tuple[bool, str]:
    write_files(root / "source", staff)
    write_files(root / "upload", solved | {FILES[parts[0]]: each.source(parts[0]).encode()})
    command = [sys.executable, "-m", "autograder.cli", "grade", "../upload", "--json", "../r.json"]
    command += ["--only", ",".join(parts)]
    subprocess.run(command, cwd=root / "source", capture_output=True, check=True)
    score, passed, seen = _read(root / "r.json")
    return score is not None and passed == (each not in FAULTY), seen


def _read(path: Path) -> tuple[float | None, bool, str]:
    """Return the score (None if the grader failed), whether all passed, and a summary."""
    result: dict[str, Any] = json.loads(path.read_bytes())
    failed = [test for test in result["tests"] if test["status"] != "passed"]
    causes = dict.fromkeys(filter(None, (test["extra_data"].get("diagnosis") for test in failed)))
    seen = f"{result['score']:g} / {sum(test['max_score'] for test in result['tests']):g}"
    seen += f" ({', '.join(causes) or failed[0]['name']})" if failed else ""
    survivors = [name for test in failed for name in test["extra_data"].get("survived", ())]
    if survivors and not causes:
        seen += f"; no test catches {', '.join(survivors)}"
    return None if OUR_FAULT in causes else result["score"], not failed, seen


def _local_check(files: Files, expected: int, folder: Path) -> tuple[bool, str]:
    write_files(folder, files)
    command = [sys.executable, "lab.py", "check"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    totals = [line for line in done.stdout.splitlines() if line.startswith("Public checks")]
    return bool(totals) and done.returncode == expected, "".join(totals) or done.stderr
