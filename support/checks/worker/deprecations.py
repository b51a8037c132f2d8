"""Notes the lines of the student's code that use what a newer Python or package may lack."""

import sys
import traceback
import warnings
from typing import Any

from support.checks.text import shortened
from support.checks.worker import errors

MOST = 20
#: Reports, by their file and line. Each reply to the parent carries them all.
NOTED: dict[tuple[str, int], errors.Report] = {}
_show_as_usual = warnings.showwarning


def listen() -> None:
    warnings.filterwarnings("default", category=DeprecationWarning)
    warnings.showwarning = _note


def _note(message: Warning | str, category: type[Warning], *more: Any, **options: Any) -> None:
    if not issubclass(category, DeprecationWarning):
        _show_as_usual(message, category, *more, **options)
    elif len(NOTED) < MOST:
        stack = reversed(list(traceback.walk_stack(sys._getframe())))
        for place in errors.their_frames(stack)[-1:]:
            report = {"kind": "error", "detail": shortened(str(message), 400), "frames": [place]}
            NOTED.setdefault((place["file"], place["line"]), report)
