"""The files that students start from. Grading reads these too, so it imports no template."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from autograder import ROOT
from autograder.course.config import Config, part_names, public_part
from autograder.release import Files, markers


def starter_files(config: Config) -> Files:
    """Return the code, mazes and other files of a course's handout, as they are handed out."""
    return stencil(config.enabled)


def read_folder(folder: Path) -> Files:
    """Read a folder with Unix line ends, without what tools and editors leave in it."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        litter = any(part.startswith(".") or part == "__pycache__" for part in name.parts)
        if path.is_file() and not litter and not path.name.endswith(("~", ".orig", ".bak")):
            data = path.read_bytes()
            files[name.as_posix()] = data if b"\0" in data else data.replace(b"\r\n", b"\n")
    return files


def stencil(parts_on: Collection[str]) -> Files:
    """Strip the solution, keeping the files that those parts need or that belong to none."""
    needs = {name: _files_of(name) for name in part_names()}
    off = set().union(*needs.values()) - set().union(*(needs[name] for name in parts_on))
    files = {}
    for name, data in read_folder(ROOT / "solution").items():
        if name.endswith((".py", ".md", ".txt")):
            data = markers.strip(
                data.decode("utf-8-sig"), f"solution/{name}", parts_on, needs
            ).encode()
        if name not in off and data.strip():
            files[name] = data
    return files


def _files_of(name: str) -> set[str]:
    part = public_part(name)
    return set(filter(None, (part.file, *part.extra_files, *part.complete_files)))
