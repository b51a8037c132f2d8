"""The command `python lab.py debug last`: the failing case, with no worker in between."""

from __future__ import annotations

import json
import os
import random
import traceback
from argparse import Namespace
from pathlib import Path
from typing import Any

from support.checks.part import Context
from support.checks.parts.searches.run import read_run
from support.checks.parts.searches.task import SEARCH
from support.checks.student import Outcome, Submission
from support.checks.task import function_named
from support.checks.trouble import Trouble
from support.checks.worker import errors, importing
from support.course import Course
from support.viewer import last_failure, problems, terminal
from support.viewer.trace import Trace


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "debug", help="run the last failing case in this process, for breakpoint() or a debugger"
    )
    parser.add_argument("which", choices=["last"])
    parser.set_defaults(run=debug)


def debug(course: Course, context: Context, options: Namespace) -> int:
    """Return 1 if the code raises, or is a search that still breaks a rule."""
    folder, trace = context.submission.folder, None
    failure = last_failure.failure(folder)
    if (folder / last_failure.FILE).exists():
        label, case = last_failure.load(folder)
        if not (algorithm := problems.algorithms(course).get(label)):
            raise ValueError(f"there is nothing to run: this handout has no {label}")
        file, task, title = algorithm.file, SEARCH.name, failure.name if failure else label
        earlier = failure.inputs[:-1] if failure else ()
        inputs = json.loads(json.dumps([*earlier, algorithm.call | {"case": case.to_json()}]))
    elif failure and failure.task and failure.part in course.files:
        file, task, title = course.files[failure.part], failure.task, failure.name
        inputs, algorithm = failure.inputs, None
    else:
        why = f'"{failure.name}" failed on no one case' if failure else "no failure is on record"
        raise ValueError(f"there is nothing to run: {why}. Run python lab.py check")
    print(f'Running the case on which "{title}" failed.')
    print("To stop in your code, put breakpoint() there, or start this from a debugger.\n")
    if (seen := _run(context.submission, file, task, inputs)) is None:
        return 1
    if algorithm:
        outcome = Outcome(dict.fromkeys(SEARCH.shape) | seen)
        trace = Trace(algorithm.label, read_run(algorithm, case, outcome))
        print(f"\n{terminal.summary(trace)}")
    else:
        print(f"\nThe case: {inputs[-1]}\nWhat your code gave: {seen}")
    if not (trace and trace.complaints):
        print("Run python lab.py check to see whether it passes now.")
        if os.environ.get("PYTHONHASHSEED") != "0":
            print("If it depends on the order of a set, set PYTHONHASHSEED=0, as check does.")
    return int(bool(trace and trace.complaints))


def _run(submission: Submission, file: str, task: str, inputs: list[Any]) -> dict[str, Any] | None:
    """Return what the task noted on the last input, or None after showing what stopped it."""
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
        print(Trouble.reported(**errors.describe(stop)))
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
