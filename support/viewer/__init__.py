"""`python lab.py watch`: shows a search step by step."""

from typing import Any

from support.course import Course


def add_commands(commands: Any, course: Course) -> None:
    from support.viewer import watch

    watch.add_command(commands, course)
