"""The checks behind `python lab.py check`. The grader runs the same ones, on more cases.

Students do not need to read this package. The author of a part imports what they need from here:

    Part, Check      what a part is made of
    check_function   runs a function on cases and returns a Verdict; most parts need no more
    Mistake          a mistake that the part can name, with its hint
    Task, need       to run any other code of the student's, through `context.student(file).run`
    Sample           a submission whose verdict is known, for `searchlab verify`
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from support.checks.functions import Call, check_function
    from support.checks.mistake import Mistake
    from support.checks.part import Check, Command, Context, Part, Sample, Settings
    from support.checks.student import Outcome
    from support.checks.task import Task
    from support.checks.verdict import Probe, Verdict
    from support.checks.worker.importing import need

__all__ = [
    "Call",
    "Check",
    "Command",
    "Context",
    "Mistake",
    "Outcome",
    "Part",
    "Probe",
    "Sample",
    "Settings",
    "Task",
    "Verdict",
    "check_function",
    "need",
]

# Each name is imported on first use, so that a worker starts without the code that judges it.
_HOMES = ("task", "worker.importing", "verdict", "part", "functions")


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
