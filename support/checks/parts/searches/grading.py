"""Grades one search: runs the cases, charges each violation to its checks, and gives verdicts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from support.checks import Context, Mistake, Verdict
from support.checks.parts.searches import own_cases, places
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.causes import Causes, Failure, probe_of
from support.checks.parts.searches.charging import Charges
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.mistakes import HANDS_OVER
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Algorithm, Run
from support.checks.parts.searches.scheduling import run_checks
from support.checks.parts.searches.traced import Study
from support.checks.text import paragraph
from support.checks.trouble import Place, Trouble

LOCAL_NOTE = "The grader also runs random cases that you have not seen."
SEARCHES = {"bfs", "dfs", "astar", "ucs", "greedy", "ida_star"}


def grade_search(
    context: Context,
    algorithm: Algorithm,
    checks: Sequence[SearchCheck],
    mistakes: Sequence[Mistake],
) -> list[Verdict]:
    """Return a verdict for each check. `mistakes` are those that may be named, likeliest first."""
    student = context.student(algorithm.file)
    student.start()
    results = run_checks(student, algorithm, _cases(context, checks))
    if isinstance(results, Trouble):
        plainest = Run(algorithm, checks[0].cases([])[0])
        probe = probe_of(plainest, lambda run: "answer" not in judge(run))
        return [replace(Verdict.troubled(results), probes=(probe,))] * len(checks)

    charges = Charges(checks, results[checks[0]])
    charged: dict[SearchCheck, list[Failure]] = {check: [] for check in checks}
    for home, judged in results.items():
        for run, violations in judged.items():
            for violation in charges.judge(run, violations).values():
                for check in charges.against(run, violation, home):
                    charged[check].append(Failure(run, violation, home))
    if not any(charged.values()):
        return [Verdict()] * len(checks)

    meant = {}
    for run, violations in (pair for runs in results.values() for pair in runs.items()):
        if not run.after:
            same = charges.as_meant(run)
            meant[same] = violations if same is run else judge(same)
    evidence = Evidence(meant, charges.form)
    if other := _handed_to(algorithm, evidence):
        text = f"Your {algorithm.name} only calls your {other}, which is a different algorithm."
        verdict = replace(Verdict.of(HANDS_OVER, paragraph(text)), locate=_calls(algorithm, other))
        return [verdict] * len(checks)
    causes = Causes(student, mistakes, evidence, charges)
    return [causes.verdict(check, charged[check]) for check in checks]


def _handed_to(algorithm: Algorithm, evidence: Evidence) -> str | None:
    """Name the other search of the homework that does this one's job, in its own order."""
    wrong = (run for run in evidence.breaking("order", "repeat") if run in evidence.on_trees)
    others = (name for run in wrong for name in run.through if name in SEARCHES)
    return next((name for name in others if name != algorithm.name), None)


def _calls(algorithm: Algorithm, other: str) -> Callable[[Any], list[Place]]:
    def locate(tracing: Any) -> list[Place]:
        calling = Study(tracing, Run(algorithm, places.LINE)).trace().calling(other)
        return places.at(next(iter(calling), None), f"{other} is called here")

    return locate


def _cases(context: Context, checks: Sequence[SearchCheck]) -> dict[SearchCheck, list[Case]]:
    seeds = [str(seed) for seed in ("public", context.seed) if seed is not None]
    cases = {check: check.cases(seeds) for check in checks}
    by_id = {check.id: check for check in checks}
    for case in map(own_cases.read, context.settings.cases):
        cases[by_id.get(own_cases.check_for(case), checks[0])] += [case, case.mirrored()]
    return cases
