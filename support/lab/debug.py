"""The command `python lab.py debug last`: the failing case, with no worker in between."""

import textwrap
from argparse import Namespace

from support.checks.grading import last_failure
from support.checks.grading.assignment import Assignment
from support.checks.part import Command, Context
from support.checks.worker.in_process import run_here


def debug(context: Context, options: Namespace) -> int:
    """Return 1 if the code raises."""
    failure, files = last_failure.load(context.submission.folder), Assignment.load().files
    if not (failure and failure.task and failure.part in files):
        why = f'"{failure.name}" failed on no one case' if failure else "no failure is on record"
        raise ValueError(f"there is nothing to run: {why}. Run python lab.py check")
    print(f'Running the case on which "{failure.name}" failed.')
    if failure.text:
        print(f"Your last check said:\n\n{textwrap.indent(failure.text, '  ')}\n")
    if run_here(context.submission, files[failure.part], failure.task, failure.inputs) is None:
        return 1
    print("Your code raised no error. Run python lab.py check to see whether it passes now.")
    return 0


COMMAND = Command(
    "debug",
    "run the last failing case in this process, for breakpoint() or a debugger",
    debug,
    lambda parser: parser.add_argument("which", choices=["last"]),
)
