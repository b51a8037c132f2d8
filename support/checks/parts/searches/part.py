"""A part in which students write searches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from support.checks.part import Part
from support.checks.parts.searches import own_cases
from support.checks.parts.searches.grading import LOCAL_NOTE, SearchCheck, grade_search
from support.checks.parts.searches.mistakes import Mistake
from support.checks.parts.searches.rivals import ANOTHER_ALGORITHM
from support.checks.parts.searches.run import Algorithm


@dataclass(frozen=True, kw_only=True)
class SearchPart(Part):
    algorithms: Sequence[Algorithm]  # for `lab.py watch`


def search_part(
    name: str, algorithm: Algorithm, checks: Sequence[SearchCheck], mistakes: Sequence[Mistake]
) -> SearchPart:
    """Declare the part `name`, which grades one search."""
    return SearchPart(
        file=algorithm.file,
        checks=checks,
        grade=partial(
            grade_search, part=name, algorithm=algorithm, checks=checks, mistakes=mistakes
        ),
        local_note=LOCAL_NOTE,
        mistakes=in_words(mistakes),
        validate_case=own_cases.read,
        algorithms=(algorithm,),
    )


def in_words(mistakes: Sequence[Mistake]) -> dict[str, str]:
    another = {ANOTHER_ALGORITHM: "Your function is wholly another search than the one asked for."}
    return {mistake.id: mistake.hint for mistake in mistakes} | another
