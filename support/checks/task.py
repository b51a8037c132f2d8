"""A piece of work for the worker."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

TaskFunction = Callable[[Any, dict[str, Any]], None]


@dataclass(frozen=True, eq=False)
class Task:
    """A function that runs in the worker, and the shape of what it sends back.

    `function(given, seen)` calls the student's code on the input `given`, and notes what happens
    in the dict `seen`, which comes back even if the call never ends. It must stand at the top
    level of a module that ships to students. `shapes.fits` explains `shape`.
    """

    function: TaskFunction
    shape: dict[str, Any]

    @property
    def name(self) -> str:
        """How the worker is told which function to run."""
        return f"{self.function.__module__}:{self.function.__name__}"


def function_named(name: str) -> TaskFunction:
    module, function = name.split(":")
    found: TaskFunction = getattr(import_module(module), function)
    return found
