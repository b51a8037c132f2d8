"""Writes the stencil, the handout and the two zips."""

from __future__ import annotations

import os
from pathlib import Path

from autograder import ROOT, StaffError
from autograder.course.config import DEFAULT, Config
from autograder.course.named import Files
from autograder.course.parts import SOLUTION, part_names
from autograder.course.sources import read_folder, refuse_strays
from autograder.course.stencil import stencil
from autograder.course.validation import check_needs
from autograder.outputs import OutputFolder
from autograder.release import contents
from autograder.release.answers import find_answers
from autograder.release.history import IN_HISTORY, past_files
from autograder.release.leaks import find_leaks
from support.checks.files import write_atomically, zipped

STENCIL = ROOT / "stencil"
HANDOUT, HANDOUT_ZIP, STAFF_ZIP = "handout", "handout-for-students.zip", "autograder-staff-only.zip"
EXECUTABLE = ("run_autograder", "setup.sh")
NOT_READ = (".git", "__pycache__", ".pytest_cache")  # as files, though they lie in the handout


def stencil_drift() -> list[str]:
    """Say how stencil/ differs from what the solution gives. It holds every part, on or off."""
    wanted, found = stencil(part_names()), read_folder(STENCIL)
    stale = [name for name in wanted if wanted[name] != found.get(name)]
    return [f"stencil/{name} is out of date: run searchlab build" for name in stale] + [
        f"stencil/{name} has no source in solution/: delete it"
        for name in sorted(found.keys() - wanted)
    ]


def build(config: Config, config_file: Path, out: Path, force: bool = False) -> list[Path]:
    """Write everything, or nothing if there is a leak, a file in the way or no room."""
    sources = [ROOT / name for name in ("autograder", "solution", "stencil", "support")]
    sources += [own / SOLUTION for name in config.parts if (own := config.own_folder(name))]
    sources += filter(Path.is_dir, map(config.path, config.handout.files))
    if any(out.resolve().is_relative_to(source.resolve()) for source in sources):
        raise StaffError(f"--out {out} is inside the sources: choose another folder")
    folder = OutputFolder(out, "build", force)
    folder.replace_all(release(config, config_file, _strangers(folder)))
    is_checkout = (ROOT / "setup.sh").exists()  # a wheel keeps it inside the package
    if is_checkout and config_file.resolve() == DEFAULT:
        found = read_folder(STENCIL)
        for name, data in stencil(part_names()).items():
            if found.get(name) != data:
                write_atomically(STENCIL / name, data)
    return [out / name for name in (HANDOUT, HANDOUT_ZIP, STAFF_ZIP)]


def release(config: Config, config_file: Path, strangers: Files | None = None) -> Files:
    """Return the release. `strangers` are other people's files that lie in the handout folder."""
    check_needs(config)
    refuse_strays(config)
    handout = contents.handout(config)
    shipped = set(handout.values())
    everything = {n: data for n, data in (strangers or {}).items() if data not in shipped} | handout
    if leaks := find_leaks(everything, config) or find_answers(everything, config):
        if any(IN_HISTORY in leak for leak in leaks):
            leaks.append("A clone has all of git's history: move .git away, and start a new one.")
        raise StaffError("refusing to ship a leak:\n  " + "\n  ".join(leaks))
    files = {f"{HANDOUT}/{name}": data for name, data in handout.items()}
    return files | {
        HANDOUT_ZIP: zipped(handout),
        STAFF_ZIP: zipped(contents.staff(config, config_file), EXECUTABLE),
    }


def _strangers(out: OutputFolder) -> Files:
    """Read what lies in the handout folder and is not as build left it, history and all."""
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
