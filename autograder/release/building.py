"""Writes the stencil, the handout and the two zips."""

from __future__ import annotations

import os
from pathlib import Path

from autograder import ROOT, StaffError
from autograder.course import Course
from autograder.course.config import DEFAULT, about, about_file
from autograder.course.files import Files, read_folder
from autograder.course.parts import SOLUTION, part_names
from autograder.course.stencil import Source, stencil, unnamed_files
from autograder.outputs import OutputFolder
from autograder.release import contents
from autograder.release.leaks import IN_HISTORY, find_answers, find_leaks, past_files
from support.checks.files import write_atomically, zipped

STENCIL = ROOT / "stencil"
HANDOUT, HANDOUT_ZIP, STAFF_ZIP = "handout", "handout-for-students.zip", "autograder-staff-only.zip"
EXECUTABLE = ("run_autograder", "setup.sh")
NOT_READ = (".git", "__pycache__", ".pytest_cache")  # folders that the search for leaks skips


def stencil_drift() -> list[str]:
    """Say how stencil/ differs from what the solution gives. It holds every part, on or off."""
    wanted, found = stencil(part_names()), read_folder(STENCIL)
    stale = [name for name in wanted if wanted[name] != found.get(name)]
    return [f"stencil/{name} is out of date: run searchlab build" for name in stale] + [
        f"stencil/{name} has no source in solution/: delete it"
        for name in sorted(found.keys() - wanted)
    ]


def build(course: Course, out: Path, force: bool = False) -> list[Path]:
    """Write everything, or nothing if there is a leak, a file in the way or no room."""
    sources = [ROOT / name for name in ("autograder", "solution", "stencil", "support")]
    sources += [part.own_folder / SOLUTION for part in course.parts.values() if part.own_folder]
    sources += filter(Path.is_dir, map(course.path, course.handout.files))
    if any(out.resolve().is_relative_to(source.resolve()) for source in sources):
        raise StaffError(f"--out {out} is inside the sources: choose another folder")
    folder = OutputFolder(out, "build", force)
    folder.replace_all(release(course, _foreign_files(folder)))
    is_checkout = (ROOT / "setup.sh").exists()  # a wheel keeps it inside the package
    if is_checkout and course.file.resolve() == DEFAULT:
        found = read_folder(STENCIL)
        for name, data in stencil(part_names()).items():
            if found.get(name) != data:
                write_atomically(STENCIL / name, data)
    return [out / name for name in (HANDOUT, HANDOUT_ZIP, STAFF_ZIP)]


def release(course: Course, foreign: Files | None = None) -> Files:
    """Return the release. `foreign` are files in the handout folder that we did not write."""
    check_needs(course)
    _refuse_unnamed_files(course)
    handout = contents.handout(course)
    shipped = set(handout.values())
    everything = {n: data for n, data in (foreign or {}).items() if data not in shipped} | handout
    if leaks := find_leaks(everything, course) or find_answers(everything, course):
        if any(IN_HISTORY in leak for leak in leaks):
            leaks.append("A clone has all of git's history: move .git away, and start a new one.")
        raise StaffError("refusing to ship a leak:\n  " + "\n  ".join(leaks))
    files = {f"{HANDOUT}/{name}": data for name, data in handout.items()}
    return files | {
        HANDOUT_ZIP: zipped(handout),
        STAFF_ZIP: zipped(contents.staff(course), EXECUTABLE),
    }


def check_needs(course: Course) -> None:
    """Refuse a homework that no student could finish. Grading alone does not ask for this."""
    for name in course.on:
        part = course.public_part(name)
        with about_file(course.file), about(f"parts.{name}"):
            if lacking := [other for other in part.needs if other not in course.on]:
                tables = " and ".join(f"[parts.{other}]" for other in lacking)
                raise ValueError(
                    f"this part needs {' and '.join(lacking)}. Switch {tables} on: with points, "
                    "for students to write, or with `given = true`, to hand it out complete"
                )
            written = set(course.enabled if name in course.enabled else course.on)
            if part.needs_one_of and not written & {*part.needs_one_of}:
                raise ValueError(
                    f"this part needs students to write one of {', '.join(part.needs_one_of)}. "
                    f"Switch one on, without `given = true`, or switch {name} off"
                )


def _refuse_unnamed_files(course: Course) -> None:
    """Stop at a file in a solution folder that nothing names, which may be the staff's notes."""
    added = {path.resolve() for _, path in course.added}
    for path in unnamed_files(course.parts):
        if path.resolve() not in added:
            entry = Path(os.path.relpath(path, course.file.parent)).as_posix()
            raise StaffError(
                f"no part names {Source(path).label}. Move it out of {SOLUTION}/, or give it to "
                f'students with handout.files: under [handout], files = ["{entry}"]'
            )


def _foreign_files(out: OutputFolder) -> Files:
    """Read the handout folder's files that are not as build left them, and git's history."""
    found: Files = {}
    for here, folders, files in os.walk(out.folder / HANDOUT):
        if ".git" in (*folders, *files):
            found |= past_files(Path(here, ".git"))
        folders[:] = [
            name
            for name in folders
            if name not in NOT_READ and not Path(here, name, "pyvenv.cfg").exists()
        ]
        for path in (Path(here, name) for name in files):
            name = path.relative_to(out.folder / HANDOUT).as_posix()
            if path.is_file() and not out.is_ours(f"{HANDOUT}/{name}"):
                found[name] = path.read_bytes()
    return found
