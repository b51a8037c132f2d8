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
from typing import Any, NamedTuple

from autograder.course.config import Config
from autograder.course.named import Files, write_files
from autograder.course.stencil import solved_files
from autograder.grading import cores
from autograder.grading.metadata import diagnoses
from autograder.release import building
from autograder.release.samples import samples
from support.checks.grading.loop import OUR_FAULT
from support.checks.part import Sample

#: Takes an empty folder, and returns whether the claim held and what was seen.
Proof = Callable[[Path], tuple[bool, str]]


class Graded(NamedTuple):
    score: float | None  # None if the grader failed
    passed: bool
    diagnoses: set[str]
    summary: str


def verify(config: Config, config_file: Path) -> bool:
    proofs, held = _proofs(config, building.release(config, config_file)), 0
    pool = ThreadPoolExecutor(cores())
    try:
        for claim, (true, seen) in zip(proofs, pool.map(_prove, proofs.values()), strict=True):
            print(f"{'ok  ' if true else 'FAIL'} {claim}: {seen}", flush=True)
            held += true
    finally:
        pool.shutdown(cancel_futures=True)
    print(f"{held} of {len(proofs)} claims hold.")
    return held == len(proofs)


def _proofs(config: Config, release: Files) -> dict[str, Proof]:
    handout, staff = (_unzip(release[name]) for name in (building.HANDOUT_ZIP, building.STAFF_ZIP))
    solved, known = handout | solved_files(config), samples(config)
    for sample in known:
        if not sample.parts:  # more of the solution, such as the tests of a course's own mutants
            solved |= _files(sample)
    proofs: dict[str, Proof] = {
        "the solution gets full marks": partial(_on_gradescope, staff, solved, config.total_points),
        "the stencil gets 0": partial(_on_gradescope, staff, handout, 0),
        "the local check passes the solution": partial(_local_check, solved, 0),
        "the local check fails the stencil": partial(_local_check, handout, 1),
    }
    for name in config.given:
        part = config.public_part(name)
        waits = {*part.needs, *part.needs_one_of} & {*config.enabled}  # for the student's code
        upload, as_given = solved if waits else handout, Sample(name, (name,), {})
        proofs[f"the given {name} passes"] = partial(_sample, staff, upload, as_given, [name])
    for sample in known:
        if parts := [part for part in sample.parts if part in config.enabled]:
            claim = "loses points" if sample.faulty else "gets full marks"
            proofs[f"{sample.name} {claim}"] = partial(_sample, staff, solved, sample, parts)
    return proofs


def _files(sample: Sample) -> Files:
    return {name: text.encode() for name, text in sample.files.items()}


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
    graded = _read(root / "results" / "results.json")
    return graded.score is not None and abs(graded.score - expected) < 0.005, graded.summary


def _sample(
    staff: Files, solved: Files, sample: Sample, parts: Sequence[str], root: Path
) -> tuple[bool, str]:
    write_files(root / "source", staff)
    write_files(root / "upload", solved | _files(sample))
    command = [sys.executable, "-m", "autograder.cli", "grade", "../upload", "--json", "../r.json"]
    command += ["--only", ",".join(parts), "--unconfined"]  # every sample is the staff's code
    subprocess.run(command, cwd=root / "source", capture_output=True, check=True)
    graded = _read(root / "r.json")
    if sample.diagnosis and sample.diagnosis not in graded.diagnoses:
        return False, f"{graded.summary}, but its diagnosis should be {sample.diagnosis}"
    return graded.score is not None and graded.passed != sample.faulty, graded.summary


def _read(path: Path) -> Graded:
    result: dict[str, Any] = json.loads(path.read_bytes())
    tests = result.get("tests", [])
    failed = [test for test in tests if test["status"] != "passed"]
    data = [test["extra_data"] for test in failed]
    causes = dict.fromkeys(name for test in failed for name in diagnoses(test))
    seen = f"{result['score']:g} / {sum(test.get('max_score', 0) for test in tests):g}"
    checks = [test["name"] for test in failed if "check" in test["extra_data"]]
    seen += f" ({', '.join(causes) or checks[0]})" if failed else ""
    survivors = [name for each in data for name in each.get("survived", ())]
    if survivors and not causes:
        seen += f"; no test catches {', '.join(survivors)}: give its entry a `test`"
    ids = {finding["id"] for each in data for finding in each.get("findings", ())}
    score = None if OUR_FAULT in causes or not tests else result["score"]
    return Graded(score, not failed, {*causes, *ids}, seen)


def _local_check(files: Files, expected: int, folder: Path) -> tuple[bool, str]:
    write_files(folder, files)
    command = [sys.executable, "lab.py", "check"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    totals = [line for line in done.stdout.splitlines() if line.startswith("Public checks")]
    if done.returncode == expected and "Traceback" not in done.stderr:
        return True, "".join(totals) or f"exit status {expected}"
    return False, f"exit status {done.returncode}\n{done.stdout}{done.stderr}"
