"""The commands of lab.py. A part may add its own, as the searches add `watch`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from support.checks.grading.assignment import SETTINGS, Assignment
from support.checks.part import Command, Context
from support.course import GRADING_PACKAGES
from support.lab import check
from support.lab.own_folder import local_context


def main(folder: Path, argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # Whatever the console's encoding, a student's own text must not crash the report.
    if isinstance(sys.stdout, io.TextIOWrapper):  # which a notebook's is not
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    if not SETTINGS.exists():
        sys.exit("support/course.json is missing. Run lab.py in a complete copy of the handout.")
    if missing := [name for name in GRADING_PACKAGES if not find_spec(name)]:
        print(_how_to_get(missing, folder), file=sys.stderr)
        if argv[:1] != ["zip"]:  # nothing may keep a student from handing in
            return 2
    atexit.register(gc.freeze)  # so that Python ends without a last search for garbage
    course = Assignment.load()
    parser = argparse.ArgumentParser(prog="python lab.py", description="Tools for this assignment.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    # `check` should not spend time on loading parts that it was not asked for.
    for name, namesakes in _commands(course, only_check=argv[:1] == ["check"]).items():
        subparser = subparsers.add_parser(name, help=namesakes[0].help)
        subparser.set_defaults(commands=namesakes)
        for command in namesakes:
            command.add_options(subparser)
    options = parser.parse_args(argv or ["--help"])
    try:
        with closing(local_context(folder, course)) as context:
            return _run_one_of(options.commands, context, options)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        parser.exit(2, f"lab.py: {error}\n")
    except KeyboardInterrupt:
        return 130


def _how_to_get(packages: list[str], folder: Path) -> str:
    install = "python -m pip install -r requirements.txt"
    advice = f"Run: {install}"
    if sys.prefix == sys.base_prefix:
        activate = "source .venv/bin/activate"
        if os.name == "nt":
            activate = "Set-ExecutionPolicy -Scope Process RemoteSigned\n  .venv\\Scripts\\activate"
        create = [] if (folder / ".venv").is_dir() else ["python -m venv .venv"]
        heading = f"No virtual environment is active. In {folder}, run:"
        advice = "\n  ".join([heading, *create, activate, install])
    return f"lab.py needs {' and '.join(packages)}, which this Python does not have.\n{advice}"


def _commands(course: Assignment, only_check: bool) -> dict[str, list[Command]]:
    if only_check:
        return {"check": [check.COMMAND]}
    from support.lab import debug, packing

    by_name: dict[str, list[Command]] = {}
    of_parts = (command for part in course.parts() for command in part.commands)
    for command in dict.fromkeys((check.COMMAND, debug.COMMAND, *of_parts, packing.COMMAND)):
        by_name.setdefault(command.name, []).append(command)
    return by_name


def _run_one_of(namesakes: list[Command], context: Context, options: argparse.Namespace) -> int:
    for command in reversed(namesakes):
        if (status := command.run(context, options)) is not None:
            return status
    raise ValueError(f"say more of what you want: see python lab.py {command.name} --help")
