"""A part in which students write searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from support.checks import Command, Mistake, Part
from support.checks.parts.searches import own_cases
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.fallbacks import with_fallbacks
from support.checks.parts.searches.grading import LOCAL_NOTE, grade_search
from support.checks.parts.searches.run import Algorithm
from support.checks.parts.searches.viewer import COMMANDS


@dataclass(frozen=True, kw_only=True)
class SearchPart(Part):
    algorithms: Sequence[Algorithm]  # for `lab.py watch`
    commands: Sequence[Command] = COMMANDS


def search_part(
    name: str, algorithm: Algorithm, checks: Sequence[SearchCheck], mistakes: Sequence[Mistake]
) -> SearchPart:
    """Declare a part that grades one search. `name` is the one that it has in assignment.toml."""
    return SearchPart(
        file=algorithm.file,
        checks=checks,
        grade=partial(grade_search, algorithm=algorithm, checks=checks, mistakes=mistakes),
        local_note=LOCAL_NOTE,
        mistakes=with_fallbacks(mistakes),
        case_keys=own_cases.OwnCase,
        case_files=("maze",),
        validate_case=own_cases.validate,
        algorithms=(algorithm,),
    )
