"""A part in which students write searches: it runs each check's cases, and gives the verdicts."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from weakref import WeakSet

from support.checks import Command, Context, Mistake, Part, Verdict
from support.checks.parts.searches import own_cases, places
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.fallbacks import OWN_BOUND, with_fallbacks
from support.checks.parts.searches.rules import Judged, Violation, judge
from support.checks.parts.searches.run import Algorithm, Run, perform, performing
from support.checks.parts.searches.task import CORRIDORS, EXHAUST, STATES
from support.checks.parts.searches.traced import locating
from support.checks.parts.searches.viewer import COMMANDS
from support.checks.student import StudentCode
from support.checks.text import paragraph
from support.checks.trouble import NOT_RUNNABLE, Trouble

#: The workers whose files hold no large number. Asking again for each search would be slow.
_NO_BOUND: WeakSet[StudentCode] = WeakSet()


@dataclass(frozen=True, kw_only=True)
class SearchPart(Part):
    algorithms: Sequence[Algorithm]  # for `lab.py watch`
    commands: Sequence[Command] = COMMANDS
    local_note: str = "The grader also runs random cases that you have not seen."


def search_part(
    name: str, algorithm: Algorithm, checks: Sequence[SearchCheck], mistakes: Sequence[Mistake]
) -> SearchPart:
    """Declare a part that grades one search. `name` is the one that it has in assignment.toml."""
    return SearchPart(
        file=algorithm.file,
        checks=checks,
        grade=partial(grade_search, algorithm=algorithm, checks=checks, mistakes=mistakes),
        mistakes=with_fallbacks(mistakes),
        case_keys=own_cases.OwnCase,
        case_files=("maze",),
        validate_case=own_cases.validate,
        algorithms=(algorithm,),
    )


def grade_search(
    context: Context,
    algorithm: Algorithm,
    checks: Sequence[SearchCheck],
    mistakes: Sequence[Mistake],
) -> list[Verdict]:
    """Return a verdict for each check. `mistakes` are those that may be named, likeliest first."""
    student, mistakes = context.student(algorithm.file), with_fallbacks(mistakes)
    student.start()
    results = _run_checks(student, algorithm, _cases(context, checks, mistakes))
    plainest = Run(algorithm, checks[0].cases([])[0])
    verdicts = [Verdict()] * len(checks)
    if isinstance(results, Trouble) or any(any(each.values()) for each in results.values()):
        from support.checks.parts.searches import causes  # which passing code never loads

        if isinstance(results, Trouble):
            return [causes.cannot_run(results, plainest)] * len(checks)
        found = causes.Causes(student, algorithm, mistakes, results)
        verdicts = found.verdicts()
        if found.is_slow_or_stops_early():  # so that the large problem would tell nothing
            return verdicts
    for position, check in enumerate(checks):
        if "bound" in check.rules and not (verdicts[position].failed or student in _NO_BOUND):
            verdicts[position] = _on_a_large_problem(student, plainest) or verdicts[position]
    return verdicts


def _on_a_large_problem(student: StudentCode, plainest: Run) -> Verdict | None:
    """Return a failure if the search stops by itself too soon. Being slow here is no fault."""
    [outcome] = student.run(EXHAUST, [plainest.algorithm.call], scale=1)
    if outcome.seen["spared"]:
        _NO_BOUND.add(student)
    stopped_itself = not outcome.trouble or outcome.trouble.kind in ("error", "exit")
    if not (stopped_itself and CORRIDORS < (expanded := outcome.seen["expanded"] or 0) < STATES):
        return None
    text = (
        f"A problem has {STATES + 1:,} states, and a path to a goal. Your search stopped after "
        f"{expanded:,} expansions, with states still waiting."
    )
    locate = locating(places.sets_a_bound, plainest)
    return replace(Verdict.of(OWN_BOUND, paragraph(text)), locate=locate, repairable=False)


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


def _run_checks(
    student: StudentCode, algorithm: Algorithm, cases: dict[SearchCheck, list[Case]]
) -> dict[SearchCheck, Judged] | Trouble:
    """Return the judged runs of each check, or the trouble that keeps the search from running.

    State kept between calls would spoil every other check. So that check goes first, and if it
    fails, each later case gets a process of its own.
    """
    ordered = sorted(cases, key=lambda check: "afresh" not in check.rules)
    together = _run_together(student, algorithm, [cases[check] for check in ordered])
    results, apart = {}, False
    for check in ordered:
        if together and not apart:
            judged = together.pop(0)
        else:
            # A process for each case is slow, so half of the random ones are left out.
            own = [c for n, c in enumerate(cases[check]) if not (apart and c.is_random and n % 2)]
            judged = {run: judge(run) for run in performing(student, algorithm, own, apart)}
        trouble, on_import = next(iter(judged)).trouble, student.import_failures.values()
        if trouble and (trouble.kind in NOT_RUNNABLE or trouble in on_import):
            return trouble  # which has nothing to do with any one case
        if "afresh" in check.rules:
            judged = _blaming_earlier_calls(student, judged)
            apart = any("afresh" in violations for violations in judged.values())
        results[check] = judged
    return {check: results[check] for check in cases}


def _run_together(
    student: StudentCode, algorithm: Algorithm, groups: list[list[Case]]
) -> list[Judged]:
    """Run every check's cases in one process, which is much faster than a process for each.

    Return the judged runs of the checks up to the first in which the code was stopped. That may
    have left its global variables half changed, so each later check has to run alone.
    """
    runs = performing(student, algorithm, [case for group in groups for case in group])
    finished: list[Judged] = []
    for group in groups:
        if judged := {run: judge(run) for run in islice(runs, len(group))}:
            finished.append(judged)
        if len(judged) < len(group) or any(run.trouble for run in judged):
            break
    deque(runs, maxlen=0)  # read the remaining replies, so that the worker's pipe is clear
    return finished


def _blaming_earlier_calls(student: StudentCode, judged: Judged) -> Judged:
    """Charge to the rule "afresh" each fault that the same call does not have in a new process."""
    blamed: Judged = {}
    for run, violations in judged.items():
        if blamed and violations:
            [alone] = perform(student, run.algorithm, [run.case], apart=True)
            known = {(each.rule, each.kind) for each in judge(alone).values()}
            if new := next((v for v in violations.values() if (v.rule, v.kind) not in known), None):
                run = replace(run, after=tuple(earlier.case for earlier in blamed))
                text = f"On a later call: {new.text}"
                violations = {"afresh": Violation("afresh", text, new.step)}
        blamed[run] = violations
    return blamed
