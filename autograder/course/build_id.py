"""Names the build that gave a result, so that two results can be told apart or compared."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterable
from functools import cache

import msgspec

from autograder import ROOT, __version__
from autograder.course import Course
from autograder.course.files import files_under
from support.checks import versions
from support.course import GRADING_PACKAGES

# A wheel or a staff zip keeps these somewhere else than a checkout does.
NOT_CODE = ("autograder/manual/", "autograder/run_autograder", "autograder/setup.sh")


def describe_build(course: Course | None) -> dict[str, str]:
    """Return a result's extra_data.build. It is the same in a course's folder and its staff zip."""
    return {
        "version": __version__,
        "build": _digest([_our_digest().encode(), *(_contents(course) if course else ())]),
        "python": sys.version.split()[0],
        **{name: versions.installed()[name] for name in GRADING_PACKAGES},
        "other_versions": other_versions(course),
        "seed_hash": _seed_hash(course.unseen.seed) if course else "",
    }


def other_versions(course: Course | None) -> str:
    """Say how this installation differs from the one on Gradescope, for a course that uses it."""
    if course and not course.on_gradescope:
        return ""
    return versions.compared(names) if (names := versions.differing()) else ""


def our_files() -> list[str]:
    """List the files of searchlab that grading needs."""
    folders = ("autograder", "solution", "support")
    names = (f"{folder}/{name}" for folder in folders for name in files_under(ROOT / folder))
    return [name for name in names if not name.startswith(NOT_CODE)]


def _contents(course: Course) -> list[bytes]:
    """Paths are left out, because they differ between a course's folder and its staff zip."""
    keys = msgspec.json.encode(course, enc_hook=lambda path: None)
    return [keys, *(path.read_bytes() for path in course.named.values())]


@cache
def _our_digest() -> str:
    return _digest((ROOT / name).read_bytes() for name in our_files())


@cache
def _seed_hash(seed: int) -> str:
    """Use a slow hash, because a fast one would let someone try every seed of twelve digits."""
    return hashlib.pbkdf2_hmac("sha256", str(seed).encode(), b"searchlab", 5_000, 4).hex()


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents).replace(b"\r\n", b"\n")).hexdigest()[:12]
