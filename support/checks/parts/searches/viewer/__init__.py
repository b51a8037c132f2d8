"""`python lab.py watch` shows a search step by step, and `debug` reruns the last one that failed.

watch.py                    the command, from which all else is reached
problems.py, puzzle.py      what to run on
call.py                     the call in the worker
playback.py                 a judged run, with its steps from steps.py or iterations.py
missteps.py                 the steps at which it goes wrong
review.py                   the faults that `lab.py check` finds, and the step of each
program.py                  the student's lines and variables, from recorder.py and values.py
terminal.py, page.py, web/  the two ways of showing all that
labels.py                   short names for long states
"""

from argparse import ArgumentParser, Namespace

from support.checks import Command, Context

# Each function imports what it needs, so that `lab.py check` does not load the viewer.


def _add_watch_options(parser: ArgumentParser) -> None:
    from support.checks.parts.searches.viewer.watch import add_options

    add_options(parser)


def _watch(context: Context, options: Namespace) -> int:
    from support.checks.parts.searches.viewer.watch import watch

    return watch(context, options)


def _debug(context: Context, options: Namespace) -> int | None:
    from support.checks.parts.searches.viewer.debug import debug

    return debug(context, options)


WATCH = Command("watch", "play one of your searches step by step", _watch, _add_watch_options)
COMMANDS = (WATCH, Command("debug", "run the last failing search in this process", _debug))
