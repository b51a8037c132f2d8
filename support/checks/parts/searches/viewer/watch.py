"""The commands `python lab.py watch`, and `python lab.py debug last` for a search."""

from __future__ import annotations

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from support.boards import BOARDS
from support.checks import Context, Outcome
from support.checks.files import refuse_to_replace, write_atomically
from support.checks.grading import last_failure
from support.checks.parts.searches.own_cases import maze_case
from support.checks.parts.searches.run import read_run, read_saved
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.viewer import page, problems, program, terminal
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.parts.searches.viewer.problems import Subject
from support.checks.parts.searches.viewer.review import Reviewer
from support.checks.text import counted
from support.checks.worker.in_process import run_here

MOST_SEARCHES = 6


def add_options(parser: ArgumentParser) -> None:
    known, names = problems.algorithms(), [*problems.formulated(), *problems.named_cases()]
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
    if not problems.algorithms():
        raise ValueError("watch plays a search, and this assignment has none")
    last = _last(context.submission.folder) if options.problem == "last" else None
    labels = [label for word in options.searches for label in word.lower().split(",") if label]
    labels = labels or ([last.search] if last else [])
    if not 1 <= len(labels) <= MOST_SEARCHES:
        raise ValueError(f"name 1 to {MOST_SEARCHES} searches and then a problem: see watch --help")
    if not options.text:
        if options.out.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"--out {options.out} must end in .html")
        refuse_to_replace(options.out, page.SIGNATURE, "watch", options.force)
    reviewer, playbacks = Reviewer(context), []
    subject = last or _named(options.problem, labels[0].partition(":")[0], reviewer)
    for label in labels:
        subject.choose(label)  # refuses a wrong one before anything is run
    for label in labels:
        playback, call = subject.run(context, label)
        playback.faults = reviewer.notes(playback)
        playback.program = program.record(call, playback.run, _windows(playback))
        playbacks.append(playback)
    if options.text:
        print("\n\n".join(map(terminal.show, playbacks)))
        if subject.name in problems.named_cases():
            print(f"\nAfter another check you can still run this case: watch SEARCH {subject.name}")
    else:
        write_atomically(options.out, page.render(playbacks))
        for index, playback in enumerate(playbacks):
            is_new = all(playback.faults != earlier.faults for earlier in playbacks[:index])
            print(terminal.summary(playback, with_faults=is_new))
        print(f"Wrote {options.out}. Open it in a browser.")
    if last and not any(playback.complaints for playback in playbacks):
        print("This run of your code breaks no rule on that case.")
    return 0


def _windows(playback: Playback) -> list[int]:
    """Choose the calls after which every line is recorded: before a marked step, and the last."""
    made = playback.calls_made
    return [*(made[max(0, min(step - 2, len(made) - 1))] for step in playback.marked), made[-1]]


def _named(name: str, search: str, reviewer: Reviewer) -> Subject:
    """Find the problem that the student has named."""
    for path in (Path(name), reviewer.context.submission.folder / name):
        if path.is_file():
            return Subject(maze_case(str(path)))
    if fault := re.fullmatch(r"fault([0-9]{1,3})", name):
        return _fault(int(fault[1]), search, reviewer)
    if explore := problems.formulated().get(name.lower()):
        case, flaw = explore(reviewer.context)
        return Subject(case, heuristic_flaw=flaw)
    if name.upper() in BOARDS:
        return Subject(board=name.upper())
    cases = problems.named_cases()
    in_any_case = {key.lower(): case for key, case in cases.items()} | cases
    if found := in_any_case.get(name) or in_any_case.get(name.lower()):
        return Subject(found, may_be_long=False)
    names = ", ".join([*problems.formulated(), *cases])
    raise ValueError(f"{name!r} is not a maze file, a board A to H, or a named case: {names}")


def _last(folder: Path) -> Subject:
    if not (failure := last_failure.load(folder)):
        why = "no failed search is on record. "
        why += "Run python lab.py check, which keeps its first failure"
    elif not failure.example:
        why = f'your last check failed "{failure.name}", which is not a run of a search'
        why += ". Try python lab.py debug last" if failure.task else ""
    else:
        return _saved(failure.example, failure.inputs, "the case that last failed")
    raise ValueError(f"there is nothing to show: {why}")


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
    return Subject(shown, may_be_long=False, search=search, earlier=earlier, name=case.name)


def debug(context: Context, options: Namespace) -> int | None:
    """Return 1 if the search still breaks a rule, or None if it was no search that failed."""
    failure = last_failure.load(context.submission.folder)
    if not (failure and failure.example):
        return None
    label, case = read_saved(failure.example)
    if not (algorithm := problems.algorithms().get(label)):
        raise ValueError(f"there is nothing to run: this handout has no {label}")
    inputs = [*failure.inputs[:-1], algorithm.input_for(case)]
    print(f'Running the case on which "{failure.name}" failed.')
    seen = run_here(context.submission, algorithm.file, SEARCH.name, json.loads(json.dumps(inputs)))
    if seen is None:
        return 1
    run = read_run(algorithm, case, Outcome(dict.fromkeys(SEARCH.shape) | seen))
    playback = Playback(algorithm.label, run, problems.charges(context, run))
    print(f"\n{terminal.summary(playback)}")
    if not playback.complaints:
        print("Run python lab.py check to see whether it passes now.")
    return int(bool(playback.complaints))
