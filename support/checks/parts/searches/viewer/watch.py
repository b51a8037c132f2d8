"""The command `python lab.py watch`."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from support.boards import BOARDS
from support.checks import Context
from support.checks.files import refuse_to_replace, write_atomically
from support.checks.grading import last_failure
from support.checks.grading.assignment import Assignment
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.own_cases import maze_case
from support.checks.parts.searches.run import Algorithm, read_run, read_saved
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.viewer import page, problems, program, puzzle, terminal
from support.checks.parts.searches.viewer.call import Call
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.parts.searches.viewer.review import Reviewer
from support.checks.text import counted

MOST_SEARCHES = 6


@dataclass(frozen=True)
class Subject:
    """The problem to watch: a case, or else a board."""

    case: Case | None = None
    board: str = ""
    may_be_long: bool = False  # for all but the checks' own cases, which are known to be small
    heuristic_flaw: str = ""  # in a problem that the student formulates
    # For a case that `check` found:
    search: str = ""
    earlier: Sequence[Any] = ()
    name: str = ""


def add_options(parser: ArgumentParser) -> None:
    course = Assignment.load()
    known = problems.algorithms(course)
    names = [*problems.formulated(course), *problems.named_cases(course)]
    parser.epilog = f"Named cases: {', '.join(names)}.".replace("%", "%%")
    add = parser.add_argument
    add(
        "searches",
        nargs="*",
        metavar="SEARCH",
        help=f"one or more of {', '.join(known)}; add :h0 to switch the heuristic off, or "
        ":tiles to count the tiles out of place on a board",
    )
    add(
        "problem",
        metavar="PROBLEM",
        help="a maze file, a board A to H, a named case, last (the case that failed in your last "
        "check), or fault1, fault2 and so on (the case of that fault in your search)",
    )
    add("--text", action="store_true", help="print the steps instead of writing a page")
    add("--out", type=Path, default=Path("watch.html"), metavar="FILE", help="default: watch.html")
    add("--force", action="store_true", help="overwrite a file that watch did not write")


def watch(context: Context, options: Namespace) -> int:
    course = Assignment.load()
    if not problems.algorithms(course):
        raise ValueError("watch plays a search, and this assignment has none")
    is_last, folder = options.problem == "last", context.submission.folder
    subject = _last(folder) if is_last else None
    labels = [label for word in options.searches for label in word.lower().split(",") if label]
    labels = labels or ([subject.search] if subject else [])
    if not 1 <= len(labels) <= MOST_SEARCHES:
        raise ValueError(f"name 1 to {MOST_SEARCHES} searches and then a problem: see watch --help")
    if not options.text:
        _refuse_to_overwrite(options.out, options.force)
    reviewer = Reviewer(course, context)
    subject = subject or _named(options.problem, context, course, reviewer, labels[0])
    chosen = [_choose(label, problems.algorithms(course), bool(subject.board)) for label in labels]
    playbacks = []
    for label, (algorithm, heuristic) in zip(labels, chosen, strict=True):
        playback, call = _playback(context, subject, label, algorithm, heuristic)
        playback.faults = reviewer.notes(playback)
        playback.program = program.record(call, playback.run, _windows(playback))
        playbacks.append(playback)
    if options.text:
        print("\n\n".join(map(terminal.show, playbacks)))
    else:
        write_atomically(options.out, page.render(playbacks))
        for index, playback in enumerate(playbacks):
            is_new = all(playback.faults != earlier.faults for earlier in playbacks[:index])
            print(terminal.summary(playback, with_faults=is_new))
        print(f"Wrote {options.out}. Open it in a browser.")
    if options.text and subject.name in problems.named_cases(course):
        print(f"\nAfter another check you can still run this case: watch SEARCH {subject.name}")
    if is_last and not any(playback.complaints for playback in playbacks):
        print("This run of your code breaks no rule on that case.")
    return 0


def _last(folder: Path) -> Subject:
    failure = last_failure.load(folder)
    if not (failure and failure.example):
        raise ValueError(f"there is nothing to show: {_why_no_search(failure)}")
    return _saved(failure.example, failure.inputs, "the case that last failed")


def _fault(number: int, search: str, reviewer: Reviewer) -> Subject:
    if not (fault := reviewer.faults(search).get(number)):
        raise ValueError(f"{search} has no fault {number} now. Run python lab.py check")
    rerun = fault.finding.rerun
    if fault.finding.hidden:
        raise ValueError(f"fault {number} cannot be played yet. {reviewer.fix_first(search)}")
    if not rerun.example:
        raise ValueError(f"fault {number} has no one case to play. Run python lab.py check")
    return _saved(rerun.example, rerun.inputs, f"the case of fault {number}")


def _saved(example: str, inputs: Sequence[Any], title: str) -> Subject:
    (search, case), earlier = read_saved(example), inputs[:-1]
    # The name of a case says which mistake it was made for, which may not be the student's.
    after = f", after {counted(len(earlier), 'earlier call')}" * bool(earlier)
    shown = replace(case, name=title + after)
    return Subject(shown, search=search, earlier=earlier, name=case.name)


def _why_no_search(failed: last_failure.LastFailure | None) -> str:
    if not failed:
        return (
            "no failed search is on record. Run python lab.py check, which keeps its first failure"
        )
    why = f'your last check failed "{failed.name}", which is not a run of a search'
    return why + ". Try python lab.py debug last" if failed.task else why


def _named(
    name: str, context: Context, course: Assignment, reviewer: Reviewer, label: str
) -> Subject:
    if path := problems.maze_file(name, context.submission.folder):
        return Subject(maze_case(str(path)), may_be_long=True)
    if fault := re.fullmatch(r"fault([0-9]{1,3})", name):
        return _fault(int(fault[1]), label.partition(":")[0], reviewer)
    if explore := problems.formulated(course).get(name.lower()):
        case, flaw = explore(context)
        return Subject(case, may_be_long=True, heuristic_flaw=flaw)
    if name.upper() in BOARDS:
        return Subject(board=name.upper(), may_be_long=True)
    return Subject(problems.find(name, course))


def _refuse_to_overwrite(out: Path, force: bool) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--out {out} must end in .html")
    refuse_to_replace(out, page.SIGNATURE, "watch", force)


def _choose(label: str, known: dict[str, Algorithm], on_board: bool) -> tuple[Algorithm, str]:
    """Split a label such as astar:h0 into the search and the heuristic to give it."""
    name, _, heuristic = label.rpartition(":")
    if heuristic not in puzzle.HEURISTICS:
        name, heuristic = label, ""
    if name not in known:
        raise ValueError(f"there is no search {label!r}: choose from {', '.join(known)}")
    if heuristic == "tiles" and not on_board:
        raise ValueError(f"{label} needs a board from A to H")
    return known[name], heuristic


def _playback(
    context: Context, subject: Subject, label: str, algorithm: Algorithm, heuristic: str
) -> tuple[Playback, Call]:
    """Run the search and judge it. The call can be made again, to see the program at work."""
    if subject.case is None:
        call = puzzle.call(context, algorithm, subject.board, heuristic)
        run = puzzle.run(algorithm, subject.board, call)
    else:
        case = replace(subject.case, h={}) if heuristic == "h0" else subject.case
        call = Call(
            context.student(algorithm.file),
            SEARCH,
            algorithm.call | {"case": case.to_json()},
            scale=15 if case.is_large else 3,
            earlier=subject.earlier if algorithm.label == subject.search else (),
        )
        run = read_run(algorithm, case, call.outcome())
    course = Assignment.load()
    playback = Playback(label, run, problems.charges(context, course, run), subject.may_be_long)
    if subject.board:
        playback.remarks, playback.hides_best = [*puzzle.faults(run)], "table" in course.points
    elif subject.heuristic_flaw and heuristic != "h0" and "h" in playback.start:
        playback.remarks = [subject.heuristic_flaw]
    return playback, call


def _windows(playback: Playback) -> list[int]:
    """Choose the calls after which every line is recorded: before a marked step, and the last."""
    made = playback.calls_made
    return [*(made[max(0, min(step - 2, len(made) - 1))] for step in playback.marked), made[-1]]
