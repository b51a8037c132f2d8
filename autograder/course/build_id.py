"""Names the build that gave a result, so that two results can be told apart or compared."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterable
from functools import cache

import msgspec

from autograder import ROOT
from autograder.course.config import Config
from autograder.course.named import files_under, named_files
from autograder.version import __version__
from support.checks import versions
from support.course import GRADING_PACKAGES

# A wheel or a staff zip keeps these somewhere else than a checkout does.
NOT_CODE = ("autograder/manual/", "autograder/run_autograder", "autograder/setup.sh")


def describe_build(config: Config | None) -> dict[str, str]:
    """Return a result's extra_data.build. It is the same in a course's folder and its staff zip."""
    course = _course(config) if config else []
    return {
        "version": __version__,
        "build": _digest([_our_digest().encode(), *course]),
        "python": sys.version.split()[0],
        **{name: versions.installed()[name] for name in GRADING_PACKAGES},
        "other_versions": other_versions(config),
        "seed_hash": _seed_hash(config.unseen.seed) if config else "",
    }


def other_versions(config: Config | None) -> str:
    """Say how this installation differs from the one on Gradescope, for a course that uses it."""
    if config and not config.on_gradescope:
        return ""
    return versions.compared(names) if (names := versions.differing()) else ""


def our_files() -> list[str]:
    """List the files of searchlab that grading needs."""
    folders = ("autograder", "solution", "support")
    names = (f"{folder}/{name}" for folder in folders for name in files_under(ROOT / folder))
    return [name for name in names if not name.startswith(NOT_CODE)]


def _course(config: Config) -> list[bytes]:
    settings = msgspec.json.encode(msgspec.structs.replace(config, read_from=""))
    return [settings, *(config.path(name).read_bytes() for name in named_files(config))]


@cache
def _our_digest() -> str:
    return _digest((ROOT / name).read_bytes() for name in our_files())


@cache
def _seed_hash(seed: int) -> str:
    """The hash is a slow one, because a plain one of twelve digits can be reversed by trying."""
    return hashlib.pbkdf2_hmac("sha256", str(seed).encode(), b"searchlab", 5_000, 4).hex()


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents).replace(b"\r\n", b"\n")).hexdigest()[:12]
