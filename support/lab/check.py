"""The command `python lab.py check`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from support.checks.files import refuse_to_replace, write_atomically
from support.checks.grading import last_failure, wording
from support.checks.grading.assignment import Assignment
from support.checks.grading.local import check_part
from support.checks.grading.report import UNTOUCHED, WAITING, Report
from support.checks.part import Command, Context
from support.checks.points import total
from support.checks.text import paragraph
from support.checks.uploads.names import name_as_test
from support.lab.own_folder import differences

WRITTEN_HERE = {"format": 2, "local": True}
SIGNATURE = rb'\n    "format": [12],\n    "local": true'  # marks a file that check wrote


def add_options(parser: ArgumentParser) -> None:
    add, parts = parser.add_argument, ", ".join(Assignment.load().points)
    add("parts", nargs="*", metavar="PART", help=f"{parts}; or a file")
    add("--all", action="store_true", help="list every check, with the tests to paste")
    add("--json", type=Path, metavar="FILE", help="also write the results to this file")
    add("--force", action="store_true", help="replace FILE even if check did not write it")


def check(context: Context, options: Namespace) -> int:
    """Run the public checks, and return 1 if any fails."""
    course = Assignment.load()
    names = _parts_named(options.parts, course)
    if options.json:
        refuse_to_replace(options.json, SIGNATURE, "check", options.force)
    context.student(course.files.get(names[0])).start()  # while we load the checks
    reports: list[Report] = []
    warnings: list[str] = []
    above = ""
    for name in names:
        earlier = None
        round = course.round(name, quick=not options.parts)
        for judgement, report in check_part(course, context, round):
            _save(options.json, [*reports, report])
            warnings += judgement.warnings
            if not (earlier or options.all) and _has_faults_to_list(report):
                above = _print_below(above, wording.verdict(earlier := report))
        reports.append(report)
        above = _print_below(above, _shown(report, earlier, options.all))
    print()
    for warning in dict.fromkeys((*warnings, *differences(context, course))):
        print(warning, end="\n\n")
    if any(report.max_score for report in reports):
        unscored = [name for name in names if not course.part(name).scored_locally]
        without = f", not counting {' and '.join(unscored)}" if unscored else ""
        print(wording.show_total(reports, "Public checks") + without)
    passing = (
        each.part for each in reports if not (_has_faults_to_list(each) or each.is_not_begun)
    )
    for note in filter(None, dict.fromkeys(course.part(name).local_note for name in passing)):
        print(paragraph(note))
    for line in _next_steps(reports, course, context.submission.folder, options.all):
        print(line)
    return int(not all(report.passed for report in reports))


COMMAND = Command("check", "run the public checks", check, add_options)


def _parts_named(words: Sequence[str], course: Assignment) -> list[str]:
    """A file stands for the parts that are written in it."""
    names = []
    for word in map(str.lower, words or course.points):
        file = PureWindowsPath(word).name.replace(".ipynb", ".py")
        in_file = [name for name, its_file in course.files.items() if its_file.lower() == file]
        found = [word] if word in course.points else in_file
        if not found and name_as_test(file) and file.endswith(".py"):
            found = [name for name in course.points if name not in course.files]
        if not found:
            given = word in course.modules
            why = f"{word} is given, so it has no checks" if given else f"there is no part {word!r}"
            raise ValueError(f"{why}: choose from {', '.join(course.points)}")
        names += found
    return list(dict.fromkeys(names))


def _has_faults_to_list(report: Report) -> bool:
    """A part that has no points here gives advice, which is shown check by check."""
    return bool(report.max_score and report.mistakes)


def _print_below(above: str, block: str) -> str:
    print(wording.gap(above, block) + block)
    return block


def _shown(report: Report, earlier: Report | None, every_check: bool) -> str:
    if every_check:
        return wording.every_check(report, with_prints=True)
    if earlier and report.mistakes:
        return wording.after_verdict(report, earlier)
    has_no_more_to_say = report.is_not_begun and set(report.diagnoses) <= {*UNTOUCHED, WAITING}
    return wording.heading(report) if has_no_more_to_say else wording.in_short(report)


def _next_steps(
    reports: list[Report], course: Assignment, folder: Path, every_check: bool
) -> Iterator[str]:
    """Say what to do next, and keep the failure that `watch last` and `debug last` will run."""
    faults = [fault for each in reports for fault in each.mistakes]
    # A fault that another one hides cannot be seen in a run of their code.
    runnable = (f for f in faults if any(f.finding.rerun) and not f.finding.hidden)
    fault = next(runnable, faults[0] if faults else None)
    try:
        last_failure.record(folder, fault)
    except OSError as error:
        yield f"Nothing could be kept for `watch last` or `debug last`: {error}"
    else:
        if fault and any(rerun := fault.finding.rerun):
            watch = "See it run: python lab.py watch last    " if rerun.example else ""
            yield f"{watch}Debug it: python lab.py debug last"
    if (faulty := next(filter(_has_faults_to_list, reports), None)) and not every_check:
        yield f"Every check, with tests to paste: python lab.py check {faulty.part} --all"
    waiting = [each.part for each in reports if set(each.diagnoses) & set(UNTOUCHED)]
    if waiting and not faulty:
        file = course.files.get(waiting[0], "your test_*.py files")
        yield f"Next: open {file}, do {waiting[0]}, and run: python lab.py check {waiting[0]}"


def _save(path: Path | None, reports: list[Report]) -> None:
    """Write the keys that the grader's results.json has for the same things."""
    if path is None:
        return
    tests = [test for report in reports for test in wording.as_tests(report)]
    result = {"score": total(r.score for r in reports), "tests": tests, "extra_data": WRITTEN_HERE}
    write_atomically(path, json.dumps(result, indent=2) + "\n")
