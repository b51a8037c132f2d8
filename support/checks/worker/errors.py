"""Describes what went wrong in the student's code, showing their frames and none of ours."""

import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType, ModuleType
from typing import Any

from support.checks.text import shortened
from support.checks.worker.channel import Sink

Report = dict[str, Any]  # in the shape of trouble.TROUBLE

FOLDER = os.getcwd() + os.sep
MOST_FRAMES = 4
LOST = "__lost__"  # in a student's module: each name that it failed to define -> the Report of why
ANY_NAME = "*"  # among those, if there is no telling which names were lost
_spare_memory = [bytes(4_000_000)]  # freed after a MemoryError, to have room to report it


class Stop(BaseException):
    """Stop(kind, detail) ends a task. It is no Exception, so `except Exception` lets it pass.

    A third argument gives the frames to show, if those are not where the student's code stands.
    """


def describe(error: BaseException) -> Report:
    if isinstance(error, MemoryError):
        _spare_memory.clear()
        traceback.clear_frames(error.__traceback__)
    frames = their_frames(traceback.walk_tb(error.__traceback__))
    if isinstance(error, Stop):
        return dict(zip(("kind", "detail", "frames"), (*error.args, frames), strict=False))
    if cause := earlier_failure(error):
        uses = [frame | {"role": "use"} for frame in frames[-1:]]
        return cause | {"frames": cause["frames"] + uses}
    if isinstance(error, SyntaxError):
        if error.lineno:
            frames = [place(their_name(error.filename or ""), error.lineno, error.text or "")]
        return {"kind": "syntax", "detail": str(error.msg), "frames": frames}
    try:
        detail = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        detail = type(error).__name__
    if isinstance(error, NameError) and (star := _lost_at(error).get(ANY_NAME)):
        frames += [frame | {"role": "import"} for frame in star["frames"][-1:]]
        detail += f", after an import raised {star['detail']}"
    return {"kind": "error", "detail": shortened(detail.replace(FOLDER, ""), 400), "frames": frames}


def earlier_failure(error: BaseException) -> Report | None:
    """If `error` is about a name whose definition or import had failed, return that failure."""
    if isinstance(error, NameError):
        return _lost_at(error).get(error.name or "")
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        return _lost_in(vars(error.obj)).get(error.name or "")
    if isinstance(error, ImportError) and (name := re.match(r"cannot .* name '(\w+)'", str(error))):
        lost = _lost_in(getattr(sys.modules.get(error.name or ""), "__dict__", {}))
        return lost.get(name[1]) or lost.get(ANY_NAME)
    return None


def _lost_at(error: BaseException) -> dict[str, Report]:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return _lost_in(frames[-1].f_globals) if frames else {}


def _lost_in(names: dict[str, Any]) -> dict[str, Report]:
    return dict(names.get(LOST, {}))


def stuck(frame: FrameType, waiting: bool) -> Report:
    kind = "blocked" if waiting else "printing" if Sink.printed > 200_000 else "timeout"
    frames = their_frames(reversed(list(traceback.walk_stack(frame))))
    return {"kind": kind, "detail": "", "frames": frames}


def is_theirs(path: str) -> bool:
    """Say whether a path is that of one of the student's own files."""
    folders = their_name(path).split("/")[:-1]
    hidden = folders and folders[0].startswith(".")
    return path.startswith(FOLDER) and not hidden and not {"support", "site-packages"} & {*folders}


def loaded_files() -> list[tuple[ModuleType, str]]:
    """Return each of the student's modules that has been imported, with its path."""
    paths = ((m, getattr(m, "__dict__", {}).get("__file__")) for m in list(sys.modules.values()))
    return [(module, path) for module, path in paths if isinstance(path, str) and is_theirs(path)]


def their_name(path: str) -> str:
    """Return a file's path within the submission."""
    return path.removeprefix(FOLDER).replace(os.sep, "/")


def place(file: str, line: int, source: str = "", function: str = "") -> Report:
    source = shortened(source.strip(), 160)
    return {"file": file, "line": line, "source": source, "function": function, "role": ""}


def their_frames(frames: Iterable[tuple[FrameType, int]]) -> list[Report]:
    """Return the innermost few, each once, so that a recursion does not fill the report."""
    lines = ((frame.f_code.co_filename, line or 0, frame.f_code.co_name) for frame, line in frames)
    theirs = [each for each in dict.fromkeys(lines) if is_theirs(each[0])]
    return [
        place(their_name(path), line, linecache.getline(path, line), function)
        for path, line, function in theirs[-MOST_FRAMES:]
    ]
