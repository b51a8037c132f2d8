"""`python lab.py debug last` for a search, whose run can be judged afterwards."""

from __future__ import annotations

import json
from argparse import Namespace

from support.checks import Context
from support.checks.grading import last_failure
from support.checks.grading.assignment import Assignment
from support.checks.parts.searches.run import read_run, read_saved
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.viewer import problems, terminal
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.student import Outcome
from support.checks.worker.in_process import run_here


def debug(context: Context, options: Namespace) -> int | None:
    """Return 1 if the search still breaks a rule, or None if it was no search that failed."""
    failure = last_failure.load(context.submission.folder)
    if not (failure and failure.example):
        return None
    label, case = read_saved(failure.example)
    course = Assignment.load()
    if not (algorithm := problems.algorithms(course).get(label)):
        raise ValueError(f"there is nothing to run: this handout has no {label}")
    inputs = [*failure.inputs[:-1], algorithm.call | {"case": case.to_json()}]
    print(f'Running the case on which "{failure.name}" failed.')
    seen = run_here(context.submission, algorithm.file, SEARCH.name, json.loads(json.dumps(inputs)))
    if seen is None:
        return 1
    run = read_run(algorithm, case, Outcome(dict.fromkeys(SEARCH.shape) | seen))
    playback = Playback(algorithm.label, run, problems.charges(context, course, run))
    print(f"\n{terminal.summary(playback)}")
    if not playback.complaints:
        print("Run python lab.py check to see whether it passes now.")
    return int(bool(playback.complaints))
