"""Checks a release by unpacking its zips and using them as Gradescope and a student would."""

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
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from autograder.course import Course
from autograder.course.config import FILE_NAME, read_toml
from autograder.course.files import Files, write_files
from autograder.grading import cores
from autograder.grading.metadata import diagnoses
from autograder.release import building
from autograder.release.samples import affected_samples, samples
from support.checks.grading.loop import OUR_FAULT
from support.checks.part import Sample

UNWAIVED = "unwaived.toml"  # for wrong code, which a waived check would let earn points

#: Takes an empty folder, and returns whether the claim held and what was seen.
Proof = Callable[[Path], tuple[bool, str]]


class Graded(NamedTuple):
    score: float | None  # None if the grader failed
    passed: bool
    diagnoses: set[str]
    summary: str


def verify(course: Course, only: Sequence[str] = (), everything: bool = False) -> bool:
    """Check the parts in `only`, or all. Without `everything`, grade only affected samples."""
    known = list(samples(course) if everything else affected_samples(course))
    release, held = building.release(course), 0
    with ExitStack() as cleanup:
        # All of the proofs share one copy of the staff zip, so that it is compiled only once.
        source = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        write_files(source, _unzip(release[building.STAFF_ZIP]))
        write_files(source, {UNWAIVED: _without_waivers(source / FILE_NAME)})
        proofs = _proofs(course, source, _unzip(release[building.HANDOUT_ZIP]), only, known)
        pool = ThreadPoolExecutor(cores())
        cleanup.callback(pool.shutdown, cancel_futures=True)
        for claim, (true, seen) in zip(proofs, pool.map(_prove, proofs.values()), strict=True):
            print(f"{'ok  ' if true else 'FAIL'} {claim}: {seen}", flush=True)
            held += true
    print(f"{held} of {len(proofs)} claims hold.")
    if not everything:
        print("Add --all to grade all of searchlab's own samples too.")
    return held == len(proofs)


def _proofs(
    course: Course, source: Path, handout: Files, only: Sequence[str], known: Sequence[Sample]
) -> dict[str, Proof]:
    solved = handout | course.stencil.solved
    for sample in known:
        if not sample.parts:  # more of the solution, such as the tests of a course's own mutants
            solved |= _files(sample)
    proofs: dict[str, Proof] = {}
    if written := [name for name in only or course.on if name in course.enabled]:
        named, points = written if only else [], sum(map(course.graded_points, written))
        waives = any(course.parts[name].waive for name in written)
        proofs = {
            "the solution gets full marks": partial(_scores, source, solved, named, points),
            "the stencil gets 0": partial(
                _scores, source, handout, written if waives else named, 0
            ),
            "the local check passes the solution": partial(_local_check, solved, named, 0),
            "the local check fails the stencil": partial(_local_check, handout, named, 1),
        }
    for name in (name for name in only or course.on if name in course.given):
        part = course.public_part(name)
        needs_solution = {*part.needs, *part.needs_one_of} & {*course.enabled}
        upload, as_given = solved if needs_solution else handout, Sample(name, (name,), {})
        proofs[f"the given {name} passes"] = partial(_sample, source, upload, as_given, [name])
    for sample in known:
        if parts := [part for part in sample.parts if part in written]:
            claim = "loses points" if sample.faulty else "gets full marks"
            proofs[f"{sample.name} {claim}"] = partial(_sample, source, solved, sample, parts)
    return proofs


def _without_waivers(config_file: Path) -> bytes:
    tables = read_toml(config_file)
    for part in tables["parts"].values():
        part.pop("waive", None)
    return msgspec.toml.encode(tables)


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


def _scores(
    source: Path, upload: Files, parts: Sequence[str], expected: float, root: Path
) -> tuple[bool, str]:
    graded = _grade(source, upload, parts, root, FILE_NAME if expected else UNWAIVED)
    return graded.score is not None and abs(graded.score - expected) < 0.005, graded.summary


def _sample(
    source: Path, solved: Files, sample: Sample, parts: Sequence[str], root: Path
) -> tuple[bool, str]:
    config = UNWAIVED if sample.faulty else FILE_NAME
    graded = _grade(source, solved | _files(sample), parts, root, config)
    if sample.diagnosis and sample.diagnosis not in graded.diagnoses:
        return False, f"{graded.summary}, but its diagnosis should be {sample.diagnosis}"
    return graded.score is not None and graded.passed != sample.faulty, graded.summary


def _grade(source: Path, upload: Files, parts: Sequence[str], root: Path, config: str) -> Graded:
    """Grade some parts with the staff zip's command, or else all of them as Gradescope does."""
    (root / "source").symlink_to(source)
    write_files(root / "submission", upload)
    results = root / "results" / "results.json"
    if parts:
        command = [sys.executable, "-m", "autograder.cli", "grade", str(root / "submission")]
        command += ["--config", config, "--only", ",".join(parts), "--json", str(results)]
        command += ["--unconfined"]  # every sample is the staff's code
        subprocess.run(command, cwd=source, capture_output=True, check=True)
    else:
        # In place of setup.sh, which would download the libraries that this Python already has.
        shim = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'.encode()
        script = (source / "run_autograder").read_bytes()
        write_files(root, {"venv/bin/python": shim, "run_autograder": script})
        (root / "venv/bin/python").chmod(0o755)
        subprocess.run(["bash", "run_autograder"], cwd=root, capture_output=True, check=True)
    return _read(results)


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


def _local_check(
    files: Files, parts: Sequence[str], expected: int, folder: Path
) -> tuple[bool, str]:
    write_files(folder, files)
    command = [sys.executable, "lab.py", "check", *parts]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    totals = [line for line in done.stdout.splitlines() if line.startswith("Public checks")]
    if done.returncode == expected and "Traceback" not in done.stderr:
        return True, "".join(totals) or f"exit status {expected}"
    return False, f"exit status {done.returncode}\n{done.stdout}{done.stderr}"
