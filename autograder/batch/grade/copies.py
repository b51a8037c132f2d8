"""Takes from a submission the answers to mark, and the code to show or compare."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath

from autograder.batch.common.rows import digest
from autograder.batch.grade.job import Job
from autograder.batch.read.download import unpacked
from autograder.batch.read.tree import CODE
from autograder.grading.rounds import Result
from autograder.outputs import OutputFolder
from support.checks.files import fingerprint, zipped
from support.checks.part import Part
from support.checks.source import read_source
from support.checks.uploads.choosing import Handout
from support.checks.uploads.listing import MAX_ZIP_BYTES, Refused, Upload
from support.checks.uploads.names import name_as_test

MOST_CHARACTERS = 300_000  # of code on one page; a file with a located line is shown regardless


def copy_answers(job: Job, parts: Mapping[str, Part], begun: Collection[str]) -> dict[str, str]:
    """Return the copy's name for each part in which the staff have something to mark."""
    copies = {}
    for name in (name for name, part in parts.items() if part.marked_by_staff):
        file, files = parts[name].file or "", {}
        if name in begun and (place := job.submission.files.get(file)):
            files = {place: (job.folder / place).read_bytes()}
        elif file and job.setup.handout.is_document(file):
            files = _possible_answers(job.upload(), job.setup.handout, file)
        if files:
            copies[name] = _copy_to_mark(job.setup.out, name, job.row.name, files)
    return copies


def _possible_answers(upload: Upload, handout: Handout, document: str) -> dict[str, bytes]:
    """Read the files that may hold the answers, where the grader found none that it could use."""
    files, room = {}, MAX_ZIP_BYTES
    with closing(unpacked(upload)):
        for item in handout.with_builds_in(upload.items).possible_answers(upload.items, document):
            with suppress(Refused):  # which is flagged as unreadable
                if item.size <= room:
                    files[str(item.path).encode(errors="replace").decode()] = item.read()
                    room -= item.size
    return files


def _copy_to_mark(out: OutputFolder, part: str, submission: str, files: dict[str, bytes]) -> str:
    """Return the copy's name. If staff typed notes into a copy, newer work goes beside it."""
    [(file, content)] = files.items() if len(files) == 1 else [("all.zip", zipped(files))]
    suffix = PurePosixPath(file).suffix
    endings = ("", f"-{fingerprint(content)}")
    names = [f"to-mark/{part}/{submission}{ending}{suffix}" for ending in endings]
    for name in names:
        if out.once_held(name, content):
            return name
    usual = names[0]
    name = usual if out.is_ours(usual) or not (out.folder / usual).exists() else names[1]
    if out.is_ours(name) or not (out.folder / name).exists():
        out.write(name, content)
    return name


def copy_code(job: Job) -> tuple[str, ...]:
    """Copy out the graded code for a tool that compares it. Intake has made notebooks Python."""
    places = {Path(place).name: place for place in _test_files(job)}
    places |= {n: at for n, at in job.submission.files.items() if n in job.setup.handout.graded}
    copies = {f"code/{job.row.name}/{n}": at for n, at in places.items() if n.endswith(".py")}
    for name, place in copies.items():
        job.setup.out.write(name, (job.folder / place).read_bytes())
    return tuple(copies)


def code_to_show(job: Job, result: Result) -> dict[str, str]:
    """Return the graded files, and then the student's other code, for their page of feedback."""
    findings = (finding for judged in result.judged.values() for finding in judged.findings)
    located = {place.file for finding in findings for place in finding.places}
    code = [name for name in job.own if name.endswith(CODE)]
    texts, room = {}, MOST_CHARACTERS
    for name in sorted(code, key=lambda name: (name not in job.submission.files.values(), name)):
        if name in located or (job.folder / name).stat().st_size <= room:
            with suppress(ValueError):  # an unreadable file is reported by the checks
                texts[name] = read_source(job.folder / name)
                room -= len(texts[name])
    return texts


def hash_written(job: Job, begun: Sequence[Part]) -> dict[str, str]:
    """Hash their code and prose, to find copies. Not a table: all correct ones are alike."""
    places = [
        job.submission.files.get(part.file, "")
        for part in begun
        if part.file and (part.marked_by_staff or part.file.endswith(CODE))
    ]
    if any(not part.file for part in begun):
        places += _test_files(job)
    hashes = {}
    for place in sorted(job.own.keys() & places):
        content, name = (job.folder / place).read_bytes(), Path(place).name
        if content.strip() and (name, fingerprint(content)) not in job.setup.handout.fingerprints:
            hashes[name] = digest(content.split())
    return hashes


def _test_files(job: Job) -> list[str]:
    return sorted(place for place in job.own if name_as_test(Path(place).name))
