"""The one call of a search that is being watched, which may have to follow some earlier ones."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from support.checks.student import Outcome, StudentCode
from support.checks.task import Task, TaskFunction, function_named
from support.checks.worker import errors
from support.checks.worker.channel import Sink


@dataclass(frozen=True)
class Call:
    student: StudentCode
    task: Task
    input: dict[str, Any]
    scale: float  # its time, in multiples of a small case's
    earlier: Sequence[Any] = ()  # inputs whose calls may leave something behind for this one
    untraced: Sequence[str] = ()  # the student's files that are the problem, and not the search

    def outcome(self) -> Outcome:
        """Make the call just as a check would."""
        return self.through(Task(untraced, self.task.shape), self.scale)

    def through(self, wrapper: Task, scale: float, **more: Any) -> Outcome:
        """Have `wrapper` make the call, in a process that has made no others."""
        given = {"task": self.task.name, "input": self.input, "earlier": self.earlier} | more
        self.student.clock.restart(float("inf"))
        [outcome] = self.student.run(wrapper, [given], scale=scale, apart=True)
        return outcome


def warmed_up(given: dict[str, Any]) -> TaskFunction:
    """Runs in the worker: make the earlier calls, and return the function for the next."""
    function = function_named(given["task"])
    for earlier in given["earlier"]:
        with suppress(Exception, errors.Stop):
            function(earlier, {})
    Sink.take()
    return function


def untraced(given: dict[str, Any], seen: dict[str, Any]) -> None:
    warmed_up(given)(given["input"], seen)
