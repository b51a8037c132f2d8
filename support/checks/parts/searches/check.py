"""One property of a search, with the cases that try it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Literal

from support.checks.part import Check
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.generated import Family


@dataclass(frozen=True)
class SearchCheck(Check):
    """A check answers for a valid result on its own cases, and for its `rules` on all cases.

    If a search finds its goals but spoils every answer, a check that `reads` less than the path
    can still see its property in the record.
    """

    named: tuple[Case, ...] = ()
    random: tuple[tuple[Family, int], ...] = ()
    rules: tuple[str, ...] = ()
    reads: Literal["path", "statistics", "expansions"] = "path"

    def cases(self, seeds: Sequence[str]) -> list[Case]:
        return list(_cases(self, tuple(seeds)))


@lru_cache(maxsize=64)  # other searches, and each edit that is confirmed, meet them again
def _cases(check: SearchCheck, seeds: tuple[str, ...]) -> list[Case]:
    branching = (case for case in check.named if any(len(out) > 1 for out in case.edges.values()))
    cases = [*check.named, *(case.mirrored() for case in branching)]
    for seed in seeds:
        for family, count in check.random:
            rng = Random(f"{seed} {check.id} {family.__name__}")
            cases += [replace(family(rng), is_random=True) for _ in range(count)]
    return cases
