"""`python lab.py watch` shows a search step by step, and `debug` reruns the last failure.

watch.py                    the command, from which all else is reached
problems.py, puzzle.py      what to run on; last_failure.py keeps that for `last`
call.py, long_runs.py       the call in the worker, and whether it was stopped only for its length
trace.py                    a judged run, with its steps from steps.py or rounds.py
review.py                   what `lab.py check` says of the code
program.py                  the student's lines and variables, from tracer.py and values.py
terminal.py, page.py, web/  the two ways of showing all that
"""

from typing import Any

from support.course import Course


def add_commands(commands: Any, course: Course) -> None:
    from support.viewer import debug, watch

    watch.add_command(commands, course)
    debug.add_command(commands)
