"""The searchlab command."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from autograder import StaffError, __version__
from autograder.course import Course
from autograder.course import manual as pages
from autograder.course.config import DEFAULT, FILE_NAME, VISIBILITIES
from autograder.course.loading import load_config
from autograder.course.parts import no_such_part
from autograder.course.rubric import rubric_text
from autograder.course.starting import start_course, with_secret_seed


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if options.run not in (init, manual):
            require_unix()
        course = [read_course(options)] if "config" in options else []
        status = int(options.run(options, *course))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `searchlab verify | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (StaffError, OSError) as error:
        print(f"searchlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("searchlab: interrupted", file=sys.stderr)
        return 130


def script() -> int:
    """The installed command, which also cleans up when it is told to terminate."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.setswitchinterval(0.0005)  # so that judging in one thread does not stall another's worker
    return main()


def require_unix() -> None:
    try:
        for module in ("fcntl", "pwd", "resource"):
            import_module(module)
    except ImportError:
        raise StaffError(
            "this command needs Linux or macOS, so on Windows install and run searchlab in WSL"
        ) from None


def read_course(options: argparse.Namespace) -> Course:
    """Load the file that --config names, or else the current folder's, or else the stock one."""
    here, note = Path(FILE_NAME).absolute(), ""
    if options.config is None and not here.exists():
        note = f", the stock one: this folder has no {FILE_NAME} (searchlab init writes one)"
    elif options.config is None and "path" in options and _lies_in(here, options.path):
        why = f"{here} lies in what is being graded, so it is used only if --config names it"
        if options.run is batch:  # the stock config would give a whole class the wrong marks
            raise StaffError(why)
        note = f", the stock one: {why}"
    written = load_config(options.config or (DEFAULT if note else here))
    print(f"Using {written.file}{note}", file=sys.stderr)
    releasing = options.run is verify or (options.run is build and not options.check)
    course = with_secret_seed(written, draw=releasing)
    if course is not written:
        print(f"Using the secret seed in {course.seed_file}: keep that file", file=sys.stderr)
    return course


def named_parts(only: str | None, known: list[str]) -> list[str]:
    """Read the value of --only."""
    if only is None:
        return []
    names = [name.strip().lower() for name in only.split(",") if name.strip()]
    for name in names or [""]:
        if name not in known:
            raise StaffError(f"--only: {no_such_part(name, known)}")
    return list(dict.fromkeys(names))


def _lies_in(file: Path, folder: Path) -> bool:
    above = (*file.parents, *file.resolve().parents)
    return folder.exists() and any(map(folder.samefile, above))


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="searchlab",
        description="Grade and ship the assignment.",
        epilog="New here? Read `searchlab manual new-term`.",
    )
    top.add_argument("--version", action="version", version=f"searchlab {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    parsers = {}
    for run in (init, build, verify, grade, batch, rubric, manual):
        name = run.__name__
        parsers[name] = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        parsers[name].set_defaults(run=run)
        if run not in (init, manual):
            parsers[name].add_argument(
                "--config", type=Path, metavar="FILE", help=f"default: this folder's {FILE_NAME}"
            )
    parsers["init"].add_argument("folder", type=Path, nargs="?", default=Path(), metavar="DIR")
    parsers["manual"].add_argument("page", nargs="?", metavar="PAGE", help="default: list them")
    add = parsers["grade"].add_argument
    add("path", type=Path, metavar="PATH", help="a folder or zip")
    add("--only", metavar="a,b", help="grade these parts, even if they are off")
    add("--json", type=Path, metavar="FILE", help="also write Gradescope's results.json here")
    add("--force", action="store_true", help="let --json replace a file that is not a result")
    add = parsers["build"].add_argument
    add("--force", action="store_true", help="replace files that were edited, or are not ours")
    add("--out", type=Path, default=Path("dist"), metavar="DIR", help="default: dist")
    add("--check", action="store_true", help="write nothing; exit 1 if stencil/ is out of date")
    add = parsers["verify"].add_argument
    add("--all", action="store_true", help="also grade the samples that this course cannot affect")
    add("--only", metavar="a,b", help="check only these parts")
    add = parsers["batch"].add_argument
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
    for name in ("grade", "batch"):
        parsers[name].add_argument(
            "--unconfined", action="store_true", help="grade even if the sandbox does not hold here"
        )
    return top


# Each command imports its own libraries, so that the others start quickly.


def init(options: argparse.Namespace) -> int:
    """Start a course's folder."""
    for path in start_course(options.folder):
        print(f"Wrote {path}")
    print("Edit them, then run `searchlab build` and `searchlab verify` in that folder.")
    print("`searchlab manual new-term` takes you through it.")
    return 0


def manual(options: argparse.Namespace) -> int:
    """List the manual's pages, or print one."""
    print(pages.page(options.page) if options.page else pages.contents())
    return 0


def grade(options: argparse.Namespace, course: Course) -> int:
    """Grade one submission."""
    from autograder import grading
    from autograder.course.build_id import other_versions
    from autograder.grading import results
    from autograder.grading.rounds import Result
    from autograder.intake import is_staff_code
    from autograder.sandbox import missing_notice
    from autograder.sandbox.self_test import require_confinement
    from support.checks.files import refuse_to_replace
    from support.checks.grading import wording

    only = named_parts(options.only, list(course.parts))
    if not options.path.exists():
        raise StaffError(f"{options.path} does not exist")
    if not (options.unconfined or is_staff_code(options.path, course, only)):
        require_confinement()
    if options.json:
        refuse_to_replace(options.json, results.SIGNATURE, "searchlab", options.force)
        options.json.parent.mkdir(parents=True, exist_ok=True)

    def save(result: Result) -> None:
        if options.json:
            results.write_json(options.json, results.to_gradescope(result))

    result = grading.grade(options.path, course, only, save, spare_core=grading.cores() > 1)
    blocks = pairwise(["", *map(wording.in_short, result.reports)])
    parts = "\n".join(wording.gap(above, block) + block for above, block in blocks)
    print(*result.notes, parts, wording.show_total(result.reports), sep="\n\n")
    if any(report.round.visibility != "visible" for report in result.reports):
        print(f"Students see: {results.summary(result).splitlines()[0]}")
    notices = other_versions(course), missing_notice(result.missing_protections)
    for notice in filter(None, notices):
        print(notice, file=sys.stderr)
    return 0


def batch(options: argparse.Namespace, course: Course) -> int:
    """Grade a whole class."""
    from autograder.batch.class_run import grade_class

    return grade_class(options, course)


def rubric(options: argparse.Namespace, course: Course) -> int:
    """List each part's faults and checks, with their ids and prices."""
    print(rubric_text(course))
    return 0


def build(options: argparse.Namespace, course: Course) -> int:
    """Write the handout and the two zips."""
    from autograder.release import building

    if options.check:
        drift = building.stencil_drift()
        print("\n".join(drift) or "stencil/ is up to date.")
        return int(bool(drift))
    for path in building.build(course, options.out, options.force):
        print(f"Wrote {path}")
    return 0


def verify(options: argparse.Namespace, course: Course) -> int:
    """Build a release in a temporary folder, and check it."""
    from autograder.release import verifying

    only = named_parts(options.only, list(course.parts))
    if off := [name for name in only if name not in course.on]:
        raise StaffError(f"--only: {off[0]} is switched off, so it is not in the release")
    return int(not verifying.verify(course, only, options.all))


if __name__ == "__main__":
    sys.exit(script())
