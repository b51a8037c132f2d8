"""The command `searchlab batch`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder.course.config import Config


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help="a Gradescope export or a folder of clones")
    add("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    add("--jobs", type=int, metavar="N", help="submissions at once; default: one for each core")


def batch(options: Namespace, config: Config) -> int:
    """Grade a whole class."""
    from autograder.batch.class_run import grade_class

    grade_class(options.path, options.out, config, options.jobs)
    return 0
