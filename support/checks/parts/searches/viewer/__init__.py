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
play/                       the command `play`, which reruns the searches as a maze is drawn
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


def _add_play_options(parser: ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def _play(context: Context, options: Namespace) -> int:
    from support.checks.parts.searches.viewer.play.command import play

    return play(context, options)


PLAY = Command(
    "play",
    "draw mazes in a browser, and see your searches answer at once",
    _play,
    _add_play_options,
    invitation="Now draw a maze, and see your own code solve it: python lab.py play",
)
WATCH = Command("watch", "show one of your searches step by step", _watch, _add_watch_options)
COMMANDS = (WATCH, PLAY, Command("debug", "run the last failing search in this process", _debug))
