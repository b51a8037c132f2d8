"""Describes what went wrong in the student's code, showing their frames and none of ours."""

import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType, ModuleType
from typing import Any

from support.checks.worker.channel import Sink

Report = dict[str, str]

FOLDER = os.getcwd() + os.sep
NOT_THEIRS = ("support" + os.sep, ".")
LOST = "__lost__"  # in a student's module: each name that it failed to define -> the Report of why
ANY_NAME = "*"  # among those, if there is no telling which names were lost
_spare_memory = [bytes(4_000_000)]  # let go after a MemoryError, to have room to report it


class Stop(BaseException):
    """Stop(kind, detail) ends a task. It is no Exception, so `except Exception` lets it pass.

    A third argument says where the fault is, if that is not where the student's code now stands.
    """


def describe(error: BaseException) -> Report:
    if isinstance(error, MemoryError):
        _spare_memory.clear()
        traceback.clear_frames(error.__traceback__)
    where = _frames(traceback.walk_tb(error.__traceback__))
    if isinstance(error, Stop):
        return dict(zip(("kind", "detail", "where"), (*error.args, where), strict=False))
    if cause := earlier_failure(error):
        used_at = "\n".join(where.splitlines()[-2:])
        return cause | {"where": f"{cause['where']}\nIt is needed at {used_at}"} if where else cause
    if isinstance(error, SyntaxError):
        name = os.path.basename(error.filename or "")
        if error.lineno:
            where = f"{name}, line {error.lineno}\n    {(error.text or '').strip()[:160]}"
        return {"kind": "syntax", "detail": str(error.msg), "where": where}
    try:
        detail = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        detail = type(error).__name__
    if isinstance(error, NameError) and (star := _lost_at(error).get(ANY_NAME)):
        where += f"\nPerhaps it was to come from {star['where']}\nwhich raised {star['detail']}"
    return {"kind": "error", "detail": detail[:400].replace(FOLDER, ""), "where": where}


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
    where = _frames(reversed(list(traceback.walk_stack(frame))))
    return {"kind": kind, "detail": "", "where": where}


def _frames(frames: Iterable[tuple[FrameType, int]]) -> str:
    shown: dict[str, None] = {}
    for frame, line in frames:
        path = frame.f_code.co_filename
        name = path.removeprefix(FOLDER)
        if name != path and not name.startswith(NOT_THEIRS):
            source = linecache.getline(path, line).strip()[:160]
            shown[f"{name}, line {line}, in {frame.f_code.co_name}\n    {source}"] = None
    return "\n".join(list(shown)[-4:])
