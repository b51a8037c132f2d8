"""`python lab.py watch` shows a search step by step, and `debug` reruns the last one that failed.

watch.py                    the two commands
problems.py, puzzle.py      what to run on, and the run itself
playback.py, steps.py       the judged run, step by step
review.py                   the faults that `lab.py check` finds, and the step of each
program.py                  the student's lines and variables, from recorder.py and values.py
terminal.py, page.py, web/  the two ways of showing all that
play/                       the command `play`, which reruns the searches as a maze is drawn
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from support.checks import Command


def _from(module: str, function: str) -> Callable[..., Any]:
    """Import a function only when it is called, so that `lab.py check` does not load the viewer."""
    return lambda *arguments: getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


WATCH = Command(
    "watch",
    "show one of your searches step by step",
    _from("watch", "watch"),
    _from("watch", "add_options"),
)
PLAY = Command(
    "play",
    "draw mazes in a browser, and see your searches answer at once",
    _from("play", "play"),
    lambda parser: parser.add_argument(
        "--no-browser", action="store_true", help="only print the page's address"
    ),
    invitation="Now draw a maze, and see your own code solve it: python lab.py play",
)
DEBUG = Command("debug", "run the last failing search in this process", _from("watch", "debug"))
COMMANDS = (WATCH, PLAY, DEBUG)
