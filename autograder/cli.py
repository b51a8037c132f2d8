"""The searchlab command."""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder import StaffError
from autograder.batch.command import add_options as add_batch_options
from autograder.batch.command import batch
from autograder.course.config import DEFAULT, Config, load_config, no_such_part


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(options.run(options, load_config(options.config)))
    except (StaffError, OSError) as error:
        print(f"searchlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("searchlab: interrupted", file=sys.stderr)
        return 130


def script() -> int:
    """The installed command, which also cleans up when it is told to terminate."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.setswitchinterval(0.0005)  # or a thread that judges holds up one that feeds a worker
    return main()


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="searchlab", description="Grade and ship the assignment.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    parsers = {}
    for run in (grade, build, verify, batch):
        parsers[run] = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        parsers[run].set_defaults(run=run)
        parsers[run].add_argument(
            "--config", type=Path, default=DEFAULT, metavar="FILE", help="another assignment.toml"
        )
    add = parsers[grade].add_argument
    add("path", type=Path, metavar="PATH", help="a folder or zip")
    add("--only", metavar="a,b", help="grade these parts, even if they are off")
    add("--json", type=Path, metavar="FILE", help="also write Gradescope's results.json here")
    add = parsers[build].add_argument
    add("--out", type=Path, default=Path("dist"), metavar="DIR", help="default: dist")
    add("--check", action="store_true", help="write nothing; exit 1 if stencil/ is out of date")
    add_batch_options(parsers[batch])
    return top


# Each command imports its own libraries, so that none pays for the others'.


def grade(options: argparse.Namespace, config: Config) -> int:
    """Grade one submission."""
    from autograder import grading
    from autograder.grading import results
    from autograder.sandbox import missing_notice
    from support.checks.report import show_entries, show_total

    names = (name.strip().lower() for name in (options.only or "").split(","))
    only = list(dict.fromkeys(filter(None, names)))
    for name in only if only or options.only is None else [""]:
        if name not in config.parts:
            raise StaffError(f"--only: {no_such_part(name, list(config.parts))}")
    if not options.path.exists():
        raise StaffError(f"{options.path} does not exist")
    if options.json:
        options.json.parent.mkdir(parents=True, exist_ok=True)

    def save(result: grading.Result) -> None:
        if options.json:
            results.write_json(options.json, results.to_gradescope(result))

    result = grading.grade(options.path, config, only, save, [options.config], grading.cores() > 1)
    print(*result.notes, show_entries(result.entries), show_total(result.entries), sep="\n\n")
    if any(entry.visibility != "visible" for entry in result.entries):
        print(f"Students see: {results.summary(result).splitlines()[0]}")
    if notice := missing_notice(result.missing_protections):
        print(notice, file=sys.stderr)
    return 0


def build(options: argparse.Namespace, config: Config) -> int:
    """Regenerate stencil/, and write the handout and the two zips."""
    from autograder.release import building

    if options.check:
        drift = building.stencil_drift()
        print("\n".join(drift) or "stencil/ is up to date.")
        return int(bool(drift))
    for path in building.build(config, options.config, options.out):
        print(f"Wrote {path}")
    return 0


def verify(options: argparse.Namespace, config: Config) -> int:
    """Build a release in a temporary folder and prove it."""
    from autograder.release import verifying

    return int(not verifying.verify(config, options.config))


if __name__ == "__main__":
    sys.exit(script())
