"""Makes three questions about one of a student's searches, and answers them by running it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import cast

from autograder.oral_check import Noted, OralCheck, Question
from autograder.parts.homework.oral import listing
from autograder.parts.homework.oral.questions import (
    about_fault,
    about_order,
    about_variable,
    costliest,
)
from autograder.parts.homework.oral.trials import Trial, try_searches
from support.checks import Context, Part
from support.checks.parts.searches.part import SearchPart
from support.checks.source import read_source


def oral_check(
    context: Context, parts: Mapping[str, Part], found: Mapping[str, Sequence[Noted]], seed: str
) -> OralCheck:
    # Prefer parts with one search, because a finding does not say which search it is about.
    searches = {name: cast(SearchPart, part) for name, part in parts.items()}
    searches = {name: p for name, p in searches.items() if len(p.algorithms) == 1} or searches
    trials = try_searches(context, searches, seed)
    rng = Random(seed)
    shuffled = rng.sample(trials, len(trials))

    def finding(trial: Trial) -> Noted | None:
        return costliest(found.get(trial.name, ()), trial.part)

    trial = max(shuffled, key=lambda t: (t.runs, t.is_written, bool(finding(t)), not t.other))
    faulty = next((t for t in (trial, *shuffled) if t.is_written and finding(t)), trial)
    questions = [
        _attempt(partial(about_order, trial)),
        _attempt(partial(about_variable, context, trial, rng)),
        _attempt(partial(about_fault, context, faulty, finding(faulty), rng)),
    ]
    names = [each.algorithm.name for each in (trial, faulty) if each.is_written]
    quoted = [place for question in questions for place in question.places]
    check = OralCheck(questions, [each.note for each in trials if each.note])
    if not names:
        return check
    file = context.submission.files[trial.algorithm.file]
    asked = {place.line for place in quoted if place.file == file}
    code, more_code = listing.pages(read_source(context.submission.folder / file), names, asked)
    return replace(check, file=file, code=code, more_code=more_code)


def _attempt(ask: Callable[[], Question]) -> Question:
    try:
        return ask()
    except Exception as error:  # our fault, which must not cost the other questions
        return Question(why_not=f"searchlab itself failed ({type(error).__name__}: {error}).")
