"""Grades a class. Its libraries load on first use, since every command imports this package."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "grade_class":
        raise AttributeError(name)
    from autograder.batch.class_run import grade_class

    return grade_class
