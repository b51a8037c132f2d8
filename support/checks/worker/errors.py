"""Describes what went wrong in the student's code, showing their frames and none of ours."""

import linecache
import os
import traceback
from collections.abc import Iterable
from types import FrameType

from support.checks.worker.channel import Sink

Report = dict[str, str]

FOLDER = os.getcwd() + os.sep
NOT_THEIRS = ("support" + os.sep, ".")
_spare_memory = [bytes(4_000_000)]  # let go after a MemoryError, to have room to report it


class Stop(BaseException):
    """Stop(kind, detail) ends a task. It is no Exception, so `except Exception` lets it pass."""


def describe(error: BaseException) -> Report:
    if isinstance(error, MemoryError):
        _spare_memory.clear()
        traceback.clear_frames(error.__traceback__)
    where = _frames(traceback.walk_tb(error.__traceback__))
    if isinstance(error, Stop):
        return {"kind": error.args[0], "detail": error.args[1], "where": where}
    if isinstance(error, SyntaxError):
        name = os.path.basename(error.filename or "")
        where = f"{name}, line {error.lineno}\n    {(error.text or '').strip()[:160]}"
        return {"kind": "syntax", "detail": str(error.msg), "where": where}
    try:
        detail = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        detail = type(error).__name__
    return {"kind": "error", "detail": detail[:400].replace(FOLDER, ""), "where": where}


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
