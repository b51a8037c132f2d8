"""Grades one search: runs the cases, charges each violation to its checks, and gives verdicts."""

from collections.abc import Sequence
from dataclasses import replace

from support.checks import Context, Mistake, Verdict
from support.checks.parts.searches import own_cases, places
from support.checks.parts.searches.bounds import CORRIDORS, EXHAUST, STATES
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.causes import Causes, Failure, locating, probe_of
from support.checks.parts.searches.charging import Charges
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.code import Code
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.explain import explain
from support.checks.parts.searches.fallbacks import (
    HANDS_OVER,
    OWN_BOUND,
    UNFINISHED,
    with_fallbacks,
)
from support.checks.parts.searches.mistakes import stopped_by
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Algorithm, Run
from support.checks.parts.searches.scheduling import Judged, run_checks
from support.checks.student import StudentCode
from support.checks.text import paragraph
from support.checks.trouble import HANGS, Trouble

LOCAL_NOTE = "The grader also runs random cases that you have not seen."
# What a search may hand its work to. A handout lacks the parts that are off, so we cannot ask them.
SEARCHES = {"bfs", "dfs", "astar", "ucs", "greedy", "ida_star"}


def grade_search(
    context: Context,
    algorithm: Algorithm,
    checks: Sequence[SearchCheck],
    mistakes: Sequence[Mistake],
) -> list[Verdict]:
    """Return a verdict for each check. `mistakes` are those that may be named, likeliest first."""
    student, mistakes = context.student(algorithm.file), with_fallbacks(mistakes)
    student.start()
    results = run_checks(student, algorithm, _cases(context, checks, mistakes))
    plainest = Run(algorithm, checks[0].cases([])[0])
    if isinstance(results, Trouble):
        probe = probe_of(plainest, lambda run: "answer" not in judge(run))
        return [replace(Verdict.troubled(results), probes=(probe,))] * len(checks)

    charges = Charges(checks, results[checks[0]])
    failures = [
        Failure(run, violation, home, check)
        for home, judged in results.items()
        for run, violations in judged.items()
        for violation in charges.judge(run, violations).values()
        for check in charges.against(run, violation, home)
    ]
    verdicts = [Verdict()] * len(checks)
    if failures:
        code = Code(student.source(algorithm.file), algorithm.name)
        evidence = Evidence(_as_meant(results, charges), code, charges.form)
        if whole := _no_search_of_its_own(algorithm, evidence):
            return [whole] * len(checks)
        causes = Causes(student, mistakes if evidence.is_attempt else (), evidence, charges)
        verdicts = causes.verdicts(checks, failures)
    # Skip the large problem if the search is slow, or already stops too soon on small ones.
    bounded = charges.owners.get("bound")
    if bounded and not any(f.violation.rule == "scan" or _is_cut_short(f.run) for f in failures):
        position = checks.index(bounded)
        if not verdicts[position].failed and (expanded := _gives_up_after(student, algorithm)):
            verdicts[position] = _gave_up(expanded, student, plainest)
    return verdicts


def _as_meant(results: dict[SearchCheck, Judged], charges: Charges) -> Judged:
    """Collect the runs as evidence, with the usual fault in the form of their paths corrected."""
    meant = {}
    for run, violations in (pair for runs in results.values() for pair in runs.items()):
        if not run.after:
            same = charges.as_meant(run)
            meant[same] = violations if same is run else judge(same)
    return meant


def _is_cut_short(run: Run) -> bool:
    return bool(run.after) or not run.finished or stopped_by(run, *HANGS, "memory")


def _gives_up_after(student: StudentCode, algorithm: Algorithm) -> int | None:
    """Return the expansions after which it stopped by itself, if that was too soon.

    A search that is merely slow here is not at fault.
    """
    [outcome] = student.run(EXHAUST, [algorithm.call], scale=1)
    stopped_itself = not outcome.trouble or outcome.trouble.kind in ("error", "exit")
    expanded = outcome.seen["expanded"] or 0
    return expanded if stopped_itself and CORRIDORS < expanded < STATES else None


def _gave_up(expanded: int, student: StudentCode, plainest: Run) -> Verdict:
    text = (
        f"A problem has {STATES + 1:,} states, and a path to a goal. Your search stopped after "
        f"{expanded:,} expansions, with states still waiting."
    )
    code = Code(student.source(plainest.algorithm.file), plainest.algorithm.name)
    locate = locating(places.sets_a_bound, plainest, code)
    return replace(Verdict.of(OWN_BOUND, paragraph(text)), locate=locate, repairable=False)


def _no_search_of_its_own(algorithm: Algorithm, evidence: Evidence) -> Verdict | None:
    if other := _handed_to(algorithm, evidence):
        text = f"Your {algorithm.name} only calls your {other}, which is a different algorithm."
        return replace(
            Verdict.of(HANDS_OVER, paragraph(text)),
            diagnosis="another-algorithm",
            locate=locating(places.calls(other), Run(algorithm, places.LINE), evidence.code),
            repairable=False,
        )
    if evidence.is_attempt or any(run.trouble for run in evidence.judged):
        return None
    run = evidence.breaking("answer")[0]
    text = explain(run, evidence.judged[run]["answer"], None)
    return replace(Verdict.of(UNFINISHED, text), example=run, printed=run.printed, repairable=False)


def _handed_to(algorithm: Algorithm, evidence: Evidence) -> str | None:
    """Name the other search of the homework that does this one's job, in its own order."""
    wrong = (run for run in evidence.breaking("order", "repeat") if run in evidence.on_trees)
    others = (name for run in wrong for name in run.through if name in SEARCHES)
    return next((name for name in others if name != algorithm.name), None)


def _cases(
    context: Context, checks: Sequence[SearchCheck], mistakes: Sequence[Mistake]
) -> dict[SearchCheck, list[Case]]:
    seeds = [str(seed) for seed in ("public", context.seed) if seed is not None]
    cases = {check: check.cases(seeds) for check in checks}
    by_id = {check.id: check for check in checks}
    of_mistakes = (case for mistake in mistakes for case in mistake.cases)
    for case in (*of_mistakes, *map(own_cases.read, context.settings.cases)):
        cases[by_id.get(own_cases.check_for(case), checks[0])] += [case, case.mirrored()]
    return cases
