"""Runs a task in this very process, so that breakpoint() and a debugger can stop in it."""

import os
import random
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from support.checks.student import Submission
from support.checks.task import function_named
from support.checks.trouble import Trouble
from support.checks.worker import errors, importing


def run_here(
    submission: Submission, file: str, task: str, inputs: Sequence[Any]
) -> dict[str, Any] | None:
    """Return what the task noted on the last input, or None after showing what stopped it."""
    print("To stop in your code, put breakpoint() there, or start this from a debugger.")
    if os.environ.get("PYTHONHASHSEED") != "0":
        print("If it depends on the order of a set, set PYTHONHASHSEED=0, as check does.")
    print()
    function = function_named(task)
    folder, files = submission.folder, submission.files
    if file not in files:
        raise ValueError(submission.absent.get(file, f"there is no {file}"))
    importing.install([str(folder)], {name: str(folder / path) for name, path in files.items()})
    try:
        importing.load(file)
        for given in inputs:
            random.seed(0)
            function(given, seen := dict[str, Any]())
    except errors.Stop as stop:
        print(Trouble.reported(errors.describe(stop)))
    except BaseException as error:  # Ctrl+C too, which shows where an endless loop is
        _print_from_their_code(error, folder)
    else:
        return seen
    return None


def _print_from_their_code(error: BaseException, folder: Path) -> None:
    """Print the traceback without our own frames at its top."""
    entry, ours = error.__traceback__, (str(folder / "support") + os.sep, "<frozen")
    while entry and entry.tb_frame.f_code.co_filename.startswith(ours):
        entry = entry.tb_next
    traceback.print_exception(type(error), error, entry)
