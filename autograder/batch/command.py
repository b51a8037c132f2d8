"""The command `searchlab batch`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import StaffError
from autograder.course import Course
from autograder.course.config import VISIBILITIES


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "path",
        type=Path,
        metavar="PATH",
        help="a download from Gradescope, Canvas or Moodle, or a folder of clones",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    add("--jobs", type=int, metavar="N", help="submissions at once; default: one for each core")
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="Canvas's gradebook, Moodle's worksheet or a plain CSV, to fill in as marks.csv",
    )
    add("--column", metavar="HEADING", help="the roster's column for the marks")
    add("--due", metavar="TIME", help="the deadline, such as '2026-03-06 23:59 -05:00'")
    add("--extensions", type=Path, metavar="FILE", help="a CSV of ids, with a column 'due'")
    add(
        "--publish",
        choices=VISIBILITIES[1:],
        help="let the feedback show the results that are hidden up to this level",
    )
    add(
        "--remove",
        action="append",
        default=[],
        metavar="STUDENT",
        help="forget an earlier run's submission, by its name or its student's id",
    )
    add("--oral", action="store_true", help="write a page of questions on each student's own code")
    add("--force", action="store_true", help="replace files that are edited or not ours")


def batch(options: Namespace, config: Course) -> int:
    """Grade a whole class."""
    from autograder.batch.class_run import grade_class
    from autograder.batch.read.times import read_time

    try:
        options.due = read_time(options.due) if options.due else None
    except ValueError as error:
        raise StaffError(f"--due: {error}") from None
    if options.jobs is not None and options.jobs < 1:
        raise StaffError(f"--jobs must be 1 or more, not {options.jobs}")
    if options.out.resolve() == options.path.resolve():
        raise StaffError("--out must be another folder than the submissions'")
    return grade_class(options, config)
