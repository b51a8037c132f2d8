"""Checks a release by unpacking its zips and using them as Gradescope and a student would."""

from __future__ import annotations

import io
import json
import shlex
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from autograder.course import Course, unconfined
from autograder.course.config import FILE_NAME, read_toml
from autograder.course.files import Files, write_files
from autograder.course.parts import homework, part_names
from autograder.grading import cores
from autograder.grading.metadata import diagnoses
from autograder.release import building
from support.checks.grading.loop import OUR_FAULT
from support.checks.part import Sample, Settings
from support.checks.student import Limits

UNWAIVED = "unwaived.toml"  # for wrong code, which a waived check would let earn points
# The other limits are on a student's tests, which only the solution has.
LIMITS_ON_CODE = ("case_seconds", "import_seconds", "memory_mb", "deadline_seconds")

Outcome = tuple[bool, str]  # whether a claim held, and what was seen
Proof = Callable[[], Outcome]


class Graded(NamedTuple):
    score: float | None  # None if the grader failed
    passed: bool
    diagnoses: set[str]
    summary: str


def verify(course: Course, only: Sequence[str] = (), everything: bool = False) -> bool:
    """Check the parts in `only`, or all. Without `everything`, grade only affected samples."""
    known = list(course.samples() if everything else affected_samples(course))
    files, held = building.release(course), 0
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        proofs = Release(course, files, folder).proofs(only, known)
        pool = ThreadPoolExecutor(cores())
        cleanup.callback(pool.shutdown, cancel_futures=True)
        for claim, (true, seen) in zip(proofs, pool.map(_prove, proofs.values()), strict=True):
            print(f"{'ok  ' if true else 'FAIL'} {claim}: {seen}", flush=True)
            held += true
    print(f"{held} of {len(proofs)} claims hold.")
    if not everything:
        print("Add --all to grade all of searchlab's own samples too.")
    return held == len(proofs)


def affected_samples(course: Course) -> Iterator[Sample]:
    """Yield the course's own samples, and our correct ones that its cases or limits may fail.

    Stricter grading cannot let a faulty sample pass, so ours are left out.
    """
    parts = (part for part in map(course.part, part_names()) if not part.own_folder)
    ours = [(each.name, each.files) for part in parts for each in part.staff.samples(Settings())]
    samples = list(course.samples())
    correct = [each for each in samples if not each.faulty and (each.name, each.files) in ours]
    lower_limits = any(getattr(course.limits, key) < getattr(Limits, key) for key in LIMITS_ON_CODE)
    # The samples of one part need about the same time and memory, so the last stands for all.
    last = {name: each for each in correct for name in each.parts} if lower_limits else {}
    for sample in samples:
        if (sample.name, sample.files) not in ours:
            yield sample
        elif sample in correct:
            doubtful = _failing_own_cases(sample, course)
            if names := [n for n in sample.parts if n in doubtful or last.get(n) is sample]:
                yield replace(sample, parts=tuple(names))


def _failing_own_cases(sample: Sample, course: Course) -> list[str]:
    """Name the parts in which it goes wrong on the course's cases. That is quicker than a grade."""
    parts = [course.parts[name] for name in sample.parts if name in course.enabled]
    files = course.stencil.solved | _files(sample)
    with closing(unconfined(files, course.worker_limits)) as context:
        return [
            part.name
            for part in parts
            if part.own_cases and homework().breaks_a_rule(context, part.staff, part.own_cases)
        ]


class Release:
    """The two zips, unpacked. All proofs share the staff's, so that it is compiled only once."""

    def __init__(self, course: Course, files: Files, source: Path) -> None:
        self.course, self.source, self.handout = course, source, _unzip(files[building.HANDOUT_ZIP])
        write_files(source, _unzip(files[building.STAFF_ZIP]))
        tables = read_toml(source / FILE_NAME)
        for part in tables["parts"].values():
            part.pop("waive", None)
        write_files(source, {UNWAIVED: msgspec.toml.encode(tables)})

    def proofs(self, only: Sequence[str], known: Sequence[Sample]) -> dict[str, Proof]:
        course, handout = self.course, self.handout
        solved = handout | course.stencil.solved
        for sample in known:
            if not sample.parts:  # more of the solution, such as the tests of a course's mutants
                solved |= _files(sample)
        proofs: dict[str, Proof] = {}
        if written := [name for name in only or course.on if name in course.enabled]:
            named, points = written if only else [], sum(map(course.graded_points, written))
            # run_autograder cannot switch waivers off, but `grade` can, given the parts' names.
            unwaived = written if any(course.parts[name].waive for name in written) else named
            proofs = {
                "the solution gets full marks": partial(self.scores, solved, named, points),
                "the stencil gets 0": partial(self.scores, handout, unwaived, 0),
                "the local check passes the solution": partial(_local_check, solved, named, 0),
                "the local check fails the stencil": partial(_local_check, handout, named, 1),
            }
        for name in (name for name in only or course.on if name in course.given):
            part = course.public_part(name)
            needs_solution = {*part.needs, *part.needs_one_of} & {*course.enabled}
            upload, as_given = solved if needs_solution else handout, Sample(name, (name,), {})
            proofs[f"the given {name} passes"] = partial(self.judges, upload, as_given, [name])
        for sample in known:
            if parts := [part for part in sample.parts if part in written]:
                claim = "loses points" if sample.faulty else "gets full marks"
                proofs[f"{sample.name} {claim}"] = partial(self.judges, solved, sample, parts)
        return proofs

    def scores(self, upload: Files, parts: Sequence[str], expected: float) -> Outcome:
        graded = self._grade(upload, parts, FILE_NAME if expected else UNWAIVED)
        return graded.score is not None and abs(graded.score - expected) < 0.005, graded.summary

    def judges(self, solved: Files, sample: Sample, parts: Sequence[str]) -> Outcome:
        config = UNWAIVED if sample.faulty else FILE_NAME
        graded = self._grade(solved | _files(sample), parts, config)
        if sample.diagnosis and sample.diagnosis not in graded.diagnoses:
            return False, f"{graded.summary}, but its diagnosis should be {sample.diagnosis}"
        return graded.score is not None and graded.passed != sample.faulty, graded.summary

    def _grade(self, upload: Files, parts: Sequence[str], config: str) -> Graded:
        """Grade some parts with the staff zip's command, or else all of them as Gradescope does."""
        with tempfile.TemporaryDirectory() as folder:
            root, results = Path(folder), Path(folder, "results/results.json")
            (root / "source").symlink_to(self.source)
            write_files(root / "submission", upload)
            if parts:
                command = [sys.executable, "-m", "autograder.cli", "grade", f"{root}/submission"]
                command += ["--config", config, "--only", ",".join(parts), "--json", str(results)]
                command += ["--unconfined"]  # every sample is the staff's code
            else:
                # In place of setup.sh, which would download the libraries that we already have.
                shim = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'.encode()
                script = (self.source / "run_autograder").read_bytes()
                write_files(root, {"venv/bin/python": shim, "run_autograder": script})
                (root / "venv/bin/python").chmod(0o755)
                command = ["bash", "run_autograder"]
            cwd = self.source if parts else root
            subprocess.run(command, cwd=cwd, capture_output=True, check=True)
            return _read(results)


def _files(sample: Sample) -> Files:
    return {name: text.encode() for name, text in sample.files.items()}


def _prove(proof: Proof) -> Outcome:
    try:
        return proof()
    except subprocess.CalledProcessError as error:
        return False, error.stderr.decode(errors="replace")


def _unzip(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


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


def _local_check(files: Files, parts: Sequence[str], expected: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        command = [sys.executable, "lab.py", "check", *parts]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    totals = [line for line in done.stdout.splitlines() if line.startswith("Public checks")]
    if done.returncode == expected and "Traceback" not in done.stderr:
        return True, "".join(totals) or f"exit status {expected}"
    return False, f"exit status {done.returncode}\n{done.stdout}{done.stderr}"
