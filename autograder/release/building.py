"""Writes the stencil, the handout and the two zips."""

from __future__ import annotations

import hashlib
import io
import json
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from autograder import ROOT, StaffError
from autograder.course.config import Config, part_names
from autograder.grading import grade
from autograder.parts.tests import GROUPS
from autograder.parts.tests.implementations import CORRECT, FAULTY
from autograder.release import Files, contents
from autograder.release.leaks import find_leaks

STENCIL = ROOT / "stencil"
HANDOUT, HANDOUT_ZIP, STAFF_ZIP = "handout", "handout-for-students.zip", "autograder-staff-only.zip"
MANIFEST = ".searchlab-build.json"  # each file that build wrote here, with its hash
EXECUTABLE = ("run_autograder", "setup.sh")


def stencil_drift() -> list[str]:
    """Say how stencil/ differs from what the solution gives. It holds every part, on or off."""
    _check_implementations()
    wanted, found = contents.stencil(part_names()), contents.read_folder(STENCIL)
    stale = [name for name in wanted if wanted[name] != found.get(name)]
    return [f"stencil/{name} is out of date: run searchlab build" for name in stale] + [
        f"stencil/{name} has no source in solution/: delete it"
        for name in sorted(found.keys() - wanted)
    ]


def build(config: Config, config_file: Path, out: Path) -> list[Path]:
    """Write everything, or nothing if there is a leak or a file in the way."""
    if any(
        out.resolve().is_relative_to(ROOT / x)
        for x in ("autograder", "solution", "stencil", "support")
    ):
        raise StaffError(f"--out {out} is inside the sources: choose another folder")
    _write_owned(out, release(config, config_file, _strangers(out)))
    write_files(STENCIL, contents.stencil(part_names()))
    return [out / name for name in (HANDOUT, HANDOUT_ZIP, STAFF_ZIP)]


def release(config: Config, config_file: Path, strangers: Files | None = None) -> Files:
    """Return the release. `strangers` are other people's files that lie in the handout folder."""
    _check_implementations()
    handout = contents.handout(config)
    leaks = find_leaks((strangers or {}) | handout, config)
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), handout)
        earned = [entry.name for entry in grade(Path(folder), config).entries if entry.score]
    leaks += [f"the untouched handout earns points for {name}" for name in earned[:3]]
    if leaks:
        raise StaffError("refusing to ship a leak:\n  " + "\n  ".join(leaks))
    files = {f"{HANDOUT}/{name}": data for name, data in handout.items()}
    return files | {
        HANDOUT_ZIP: _zip(handout),
        STAFF_ZIP: _zip(contents.staff(config, config_file)),
    }


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != data:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def _check_implementations() -> None:
    for implementation in (*CORRECT, *FAULTY):
        try:
            implementation.bytecode()
        except SyntaxError as error:
            raise StaffError(f"the implementation {implementation.name}: {error}") from None
    for mutant in FAULTY:
        if mutant.group not in GROUPS or not mutant.hint:
            raise StaffError(
                f"{mutant.name} needs a hint, and a name that starts with one of {[*GROUPS]}"
            )


def _zip(files: Files) -> bytes:
    """Pack with fixed dates, order and modes, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, so that the modes are honoured
            entry.external_attr = (0o100755 if name in EXECUTABLE else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _manifest(out: Path) -> dict[str, str]:
    try:
        return dict(json.loads((out / MANIFEST).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise StaffError(f"{out / MANIFEST} is damaged: build into an empty folder") from None


def _strangers(out: Path) -> Files:
    """Read what lies in the handout folder and is not as build left it."""
    written = _manifest(out)
    found = contents.read_folder(out / HANDOUT)
    return {
        name: data
        for name, data in found.items()
        if written.get(f"{HANDOUT}/{name}") != _hash(data)
    }


def _write_owned(out: Path, files: Files) -> None:
    written = _manifest(out)
    for name, data in files.items():
        path = out / name
        if path.is_symlink() or (
            name not in written and path.exists() and path.read_bytes() != data
        ):
            raise StaffError(f"{path} is in the way, and build did not write it: move it")
    for name in written.keys() - files.keys():
        path = out / name
        ours = path.resolve().is_relative_to(out.resolve()) and path.is_file()
        if ours and _hash(path.read_bytes()) == written[name]:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()
    hashes = {name: _hash(data) for name, data in sorted(files.items())}
    write_files(out, {MANIFEST: json.dumps(hashes, indent=1).encode()} | files)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
