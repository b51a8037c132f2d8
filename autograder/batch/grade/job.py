"""A job is the work on one submission. One that crashes or overruns ends only its own process."""

import multiprocessing
import os
import signal
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future, as_completed
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import pebble
from tqdm import tqdm

from autograder.batch.folders import ClassFolder
from autograder.batch.grade.fingerprints import marking_fingerprint, round_inputs
from autograder.batch.read.download import CODE, StudentWork, unpacked
from autograder.batch.rows import Row, digest, hash_bytes
from autograder.course import Course
from autograder.intake import handed_out, take_in
from support.checks.files import fingerprint, zipped
from support.checks.findings import Judgement
from support.checks.part import Part
from support.checks.source import read_source
from support.checks.uploads.listing import MAX_ZIP_BYTES, Refused, Upload
from support.checks.uploads.names import name_as_test

Outcome = TypeVar("Outcome")
MOST_CHARACTERS = 300_000  # of code on one page; a file with a located line is shown regardless


class Setup:
    """What all the jobs of a run share."""

    def __init__(self, course: Course, path: Path, out: ClassFolder, jobs: int) -> None:
        self.course, self.out, self.jobs = course, out, jobs
        self.secrets = [path, out.folder]  # closed to students' code
        self.inputs = round_inputs(course)
        self.marking = marking_fingerprint(course.rounds(), self.inputs, course.slip_policy)
        self.handout, starter, _ = handed_out(course)
        graded = {course.public_part(name).file for name in course.enabled}
        #: The hashes of the handout's files that are not graded, and so are no student's own.
        self.supplied = {hash_bytes(data) for name, data in starter.items() if name not in graded}


class Job:
    """Takes a submission into `folder`, and from there what staff mark, see or compare."""

    def __init__(self, row: Row, work: StudentWork, setup: Setup, folder: Path) -> None:
        self.row, self.work, self.setup, self.folder = row, work, setup, folder
        self.submission, self.notes = take_in(setup.course, self.upload(), folder)
        paths = (path for path in folder.rglob("*") if path.is_file())
        hashes = {p.relative_to(folder).as_posix(): hash_bytes(p.read_bytes()) for p in paths}
        #: The hash of each file that is the student's own.
        self.own = {name: each for name, each in hashes.items() if each not in setup.supplied}
        self.test_files = sorted(place for place in self.own if name_as_test(Path(place).name))

    def upload(self) -> Upload:
        return self.work.latest_upload(self.setup.handout)

    def copy_answers(self, parts: Mapping[str, Part], begun: Collection[str]) -> dict[str, str]:
        """Return the copy's name for each part in which the staff have something to mark."""
        copies = {}
        for name in (name for name, part in parts.items() if part.marked_by_staff):
            file, files = parts[name].file or "", {}
            if name in begun and (place := self.submission.files.get(file)):
                files = {place: (self.folder / place).read_bytes()}
            elif file and self.setup.handout.is_document(file):
                files = self._possible_answers(file)
            if files:
                copies[name] = self._copy_to_mark(name, files)
        return copies

    def _possible_answers(self, document: str) -> dict[str, bytes]:
        """Read the files that may hold the answers, if the grader found none that it could use."""
        files, room = {}, MAX_ZIP_BYTES
        with closing(unpacked(self.upload())) as upload:
            handout = self.setup.handout.with_builds_in(upload.items)
            for item in handout.possible_answers(upload.items, document):
                with suppress(Refused):  # which is flagged as unreadable
                    if item.size <= room:
                        files[str(item.path).encode(errors="replace").decode()] = item.read()
                        room -= item.size
        return files

    def _copy_to_mark(self, part: str, files: dict[str, bytes]) -> str:
        """Return the copy's name. If staff typed notes into a copy, newer work goes beside it."""
        [(file, content)] = files.items() if len(files) == 1 else [("all.zip", zipped(files))]
        out, stem, suffix = self.setup.out, f"to-mark/{part}/{self.row.name}", Path(file).suffix
        names = [f"{stem}{suffix}", f"{stem}-{fingerprint(content)}{suffix}"]
        for name in names:
            if out.once_held(name, content):
                return name
        for name in names:
            if out.is_ours(name) or not (out.folder / name).exists():
                out.write(name, content)
                break
        return name

    def copy_code(self) -> tuple[str, ...]:
        """Copy out the graded code for a tool that compares it. Notebooks are Python by now."""
        graded = self.setup.handout.graded
        places = {Path(place).name: place for place in self.test_files}
        places |= {name: at for name, at in self.submission.files.items() if name in graded}
        copies = {f"code/{self.row.name}/{n}": at for n, at in places.items() if n.endswith(".py")}
        for name, place in copies.items():
            self.setup.out.write(name, (self.folder / place).read_bytes())
        return tuple(copies)

    def code_to_show(self, judged: Iterable[Judgement]) -> dict[str, str]:
        """Return the graded files, and then the student's other code, for their feedback."""
        findings = (finding for judgement in judged for finding in judgement.findings)
        located = {place.file for finding in findings for place in finding.places}
        code = [name for name in self.own if name.endswith(CODE)]
        texts, room, graded = {}, MOST_CHARACTERS, self.submission.files.values()
        for name in sorted(code, key=lambda name: (name not in graded, name)):
            if name in located or (self.folder / name).stat().st_size <= room:
                with suppress(ValueError):  # an unreadable file is reported by the checks
                    texts[name] = read_source(self.folder / name)
                    room -= len(texts[name])
        return texts

    def hash_written(self, begun: Iterable[Part]) -> dict[str, str]:
        """Hash their code and prose, to find copies. Not a table: all correct ones are alike."""
        places, hashes, untouched = [], {}, self.setup.handout.fingerprints
        for part in begun:
            if not part.file:
                places += self.test_files
            elif part.marked_by_staff or part.file.endswith(CODE):
                places.append(self.submission.files.get(part.file, ""))
        for place in sorted(self.own.keys() & places):
            content, name = (self.folder / place).read_bytes(), Path(place).name
            if content.strip() and (name, fingerprint(content)) not in untouched:
                hashes[name] = digest(content.split())
        return hashes


@contextmanager
def run_for_each(
    task: Callable[[Job], Outcome],
    work: Mapping[Row, StudentWork],
    setup: Setup,
    seconds: float,
    unit: str,
) -> Iterator[Iterable[tuple[Row, Future[Outcome]]]]:
    """Run `task` on each submission, with a progress bar. Provide each row as its job ends."""
    # Forked on every Python, so that the jobs have a course's own parts as they were loaded here.
    context = multiprocessing.get_context("fork")
    pool = pebble.ProcessPool(min(setup.jobs, len(work)) or 1, context=context)
    try:
        rows: dict[Future[Outcome], Row] = {
            pool.schedule(_run, [task, row, work[row], setup], timeout=seconds): row for row in work
        }
        with tqdm(as_completed(rows), total=len(rows), unit=unit) as finished:
            yield ((rows[future], future) for future in finished)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _run(task: Callable[[Job], Outcome], row: Row, work: StudentWork, setup: Setup) -> Outcome:
    # The pool ends a job with SIGTERM. Unwinding first removes the sandbox and its processes.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
            return task(Job(row, work, setup, Path(folder)))
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, before)
