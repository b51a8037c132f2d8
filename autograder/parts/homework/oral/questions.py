"""The three questions of an oral check: on a search's order, on a variable, and on a fault."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

from autograder.oral_check import Noted, Question
from autograder.parts.homework.oral.trials import (
    MOST_EXPANSIONS,
    Trial,
    may_use_heap,
    place_of_repeats,
    steps,
)
from support.checks import Context, Part, Probe
from support.checks.diagnosis.edits import LIKELY, edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import EditableContext, EditedCode
from support.checks.findings import Finding
from support.checks.parts.searches.explain import explain, listed, number
from support.checks.parts.searches.rules import Violation, judge
from support.checks.parts.searches.run import Run, perform, read_run
from support.checks.parts.searches.shrink import shrink
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.viewer.program import Call, Moment, Program, record
from support.checks.parts.tests.faults import Fault
from support.checks.text import columns, printable
from support.checks.trouble import Place

MOST_ORDERS = 6
OF_THE_SEARCH = ("answer", "order", "repeat", "stop", "best")  # the rules, less the statistics
ORDINALS = {1: "first", 2: "second", 3: "third"}
LONGEST = 400  # characters of a value that can be asked for
UNORDERED = ("set", "frozenset", "dict", "defaultdict")
MOST_EDITS, MOST_CONFIRMED, GRAPHS = 70, 3, 6
STEPS_PER_GRAPH = 2_000


def about_order(trial: Trial) -> Question:
    """Ask: in which order does your search expand the states of this graph?"""
    run, name = trial.run, f"`{trial.algorithm.name}`"
    if not trial.runs:
        orders = sorted({listed(each) for each in _correct_orders(run, [])})
        why = "does not run here" if trial.is_written else "is not written"
        return Question(
            f"Your {name} {why}. In which order could a correct one expand this graph's states?",
            _table(run),
            "\n".join(orders[:MOST_ORDERS] + ["..."] * (len(orders) > MOST_ORDERS)),
            ["Our rules allow each of these. They do not come from the student's code."],
        )
    if trial.other:
        return Question(
            f"The order of your {name} changes from run to run. Which line causes that? Give one "
            "order in which it could expand the states of this graph.",
            _table(run),
            f"{listed(run.expansions)}\n{listed(trial.other.expansions)}",
            ["Two runs gave these orders, and there may be more."],
        )
    return Question(
        f"In which order does your {name} expand the states of this graph? To expand a state is "
        "to ask for its successors.",
        _table(run),
        listed(run.expansions),
        list(_remarks_on_order(run)),
    )


def _table(run: Run) -> str:
    case, with_costs = run.case, not run.algorithm.replay(run.case).unit
    rows = [["state", *["h"] * with_costs, "successors" + " (cost)" * with_costs]]
    for state, out in case.edges.items():
        moves = (to + f" ({number(cost)})" * with_costs for to, cost in out.items())
        rows.append([state, *[number(case.h[state])] * with_costs, ", ".join(moves) or "none"])
    return f"{columns(rows)}\n\nStart S, goal G.\nSuccessors come in this order."


def _remarks_on_order(run: Run) -> Iterator[str]:
    if run.path:
        yield f"It returns the path {listed(run.path)}."
    for step in steps(run):
        if step.ties:
            yield f"It takes {step.state} where {' or '.join(step.ties)} could go next."
        for state in step.met_again:
            way = "a cheaper way" if state in step.improved else "another way"
            yield f"{step.state} is {way} to {state}, which was reached before."
    if may_use_heap(run) and any(step.ties for step in steps(run)):
        yield (
            "A heap settles a tie by its inner layout, so accept either choice and what follows "
            "from it, here and in question 2, unless their code breaks the tie, as a counter does."
        )
    if place := place_of_repeats(run):
        yield f"In this order, a waiting state that is reached again {place}."
    if wrong := [each.text for rule, each in judge(run).items() if rule in OF_THE_SEARCH]:
        yield f"It goes wrong here: “{' '.join(wrong[0].split())}”"


def _correct_orders(run: Run, so_far: list[Any]) -> Iterator[list[Any]]:
    """Yield each order, with the goal in brackets, since it need not be expanded."""
    for state in replace(run, asked=so_far, path=None).replayed().legal():
        if state in run.case.goals or len(so_far) == MOST_EXPANSIONS:
            yield [*so_far, f"({state})"]
        else:
            yield from _correct_orders(run, [*so_far, state])


class Value(NamedTuple):
    step: int
    moment: Moment
    name: str
    kind: str  # such as "list of 2"; empty unless it is a container
    items: list[str]


def about_variable(context: Context, trial: Trial, rng: Random) -> Question:
    """Ask: what does this variable of yours hold after that step?"""
    if not trial.runs:
        return Question(why_not="No search runs far enough to look at its variables.")
    run, deadline = trial.run, context.clock.deadline
    given = run.algorithm.input_for(run.case)
    program = record(Call(context.student(run.algorithm.file), SEARCH, given, 3), run, [1])
    context.clock.restart(deadline)
    values = [value for value in _values(program, run) if _states_in(value, run)]
    if not values:
        return Question(why_not="We found no variable that holds states and is short enough.")
    value = max(values, key=lambda value: (_value_interest(value, run), rng.random()))

    file, line = value.moment.place
    when = f"Your `{run.algorithm.name}` has just expanded its {ORDINALS[value.step]} state."
    remarks = [f"`{value.name}` is a {value.kind or 'single value'}."]
    if trial.other:
        when = f"Suppose that it has just expanded {listed(run.expansions[: value.step])}."
        remarks.append("This is one run, and others may differ.")
    else:
        remarks.append(f"By then it has expanded {listed(run.expansions[: value.step])}.")
    if len(value.items) > 1 and (trial.other or may_use_heap(run) or _is_unordered(value)):
        remarks.append("Accept the items in any order.")
    return Question(
        f"{when} What does `{value.name}` hold when it next gets to line {line}?",
        answer=("\n" if len("".join(value.items)) > 30 else ", ").join(value.items),
        remarks=remarks,
        places=[Place(file, line, program.sources[file][line - 1].strip())],
    )


def _values(program: Program, run: Run) -> Iterator[Value]:
    """Yield each variable at the end of each of the first steps."""
    ends = [0, *run.calls[1:], len(run.asked)]
    for step, index in zip(ORDINALS, program.moments_at(ends)[1:-1], strict=False):
        if index is None or (end := program.moments[index]).event not in ("line", "loop"):
            continue
        # It may pass that line again before the next expansion, and we ask about the first time.
        moment = next(m for m in program.moments if (m.calls, m.place) == (end.calls, end.place))
        rows = (program.rows[row] for frame in moment.frames for row in frame.rows)
        for name, kind, *items in {row[0]: row for row in rows}.values():
            if len("".join(items)) <= LONGEST and name != "return value":
                yield Value(step, moment, name, kind, items)


def _value_interest(value: Value, run: Run) -> tuple[bool, ...]:
    """Prefer the frontier, after the first step and with several states in it."""
    waiting = run.replayed(value.step).waiting.keys()
    is_frontier = _states_in(value, run) >= waiting and not _is_unordered(value)
    is_successors = _states_in(value, run) == run.case.edges[run.expansions[value.step - 1]].keys()
    return bool(value.kind), value.step > 1, is_frontier, len(value.items) > 1, not is_successors


def _states_in(value: Value, run: Run) -> set[str]:
    return set(re.findall(r"\w+", " ".join(value.items))) & run.case.edges.keys()


def _is_unordered(value: Value) -> bool:
    return value.kind.partition(" ")[0] in UNORDERED


def costliest(found: Sequence[Noted], part: Part) -> Noted | None:
    def cost(noted: Noted) -> float:
        weight = sum(share * part.checks[check].weight for check, share in noted.finding.losses)
        return part.prices.get(noted.finding.id, weight / sum(c.weight for c in part.checks))

    return max((each for each in found if not each.finding.hidden), key=cost, default=None)


def about_fault(context: Context, trial: Trial, fault: Noted | None, rng: Random) -> Question:
    """Ask: what goes wrong with a fault of yours, or with one that we put in?"""
    if not trial.is_written:
        return Question(why_not="No search is written.")
    if fault:
        return _about_finding(trial, *fault)
    with closing(context.as_a(EditableContext)) as editable:
        student = editable.edited(trial.algorithm.file)
        original = student.original
        for edit in _wrong_edits(student, trial, rng)[:MOST_CONFIRMED]:
            editable.version = original.edited(edit)
            runs = perform(student, trial.algorithm, trial.cases[-GRAPHS:])
            if run := max(filter(_violation, runs), key=_failure_interest, default=None):
                changed = Fault(trial.name, edit.file, original.text(edit.file), edit, "")
                return _about_edit(changed, shrink(student, run, partial(_fails_alike, run)))
    return Question(why_not="We found no change of one line that fails on a small graph.")


def _about_finding(trial: Trial, finding: Finding, edit: str) -> Question:
    places = finding.places[:2]
    lines = " and ".join(dict.fromkeys(f"line {place.line}" for place in places))
    return Question(
        f"Your code for `{trial.name}` has a fault.{lines and f' Look at {lines}.'} What goes "
        "wrong, and on which graph? How would you mend it?",
        answer=finding.example,
        remarks=[f"{finding.hint} {finding.question}".strip()] if finding.hint else [],
        repair=edit,
        places=places,
    )


def _about_edit(fault: Fault, run: Run) -> Question:
    violation, line = _violation(run), fault.source.count("\n", 0, fault.edit.start)
    assert violation
    old, new = (
        printable(text.split("\n")[line].strip(), 200) for text in (fault.source, fault.edited())
    )
    return Question(
        f"If line {line + 1} were changed to this, what would go wrong in "
        f"`{run.algorithm.name}`, and on which graph?",
        new,
        explain(run, violation, None),
        ["This is a run of the changed code. Accept any graph that shows a fault."],
        places=[Place(fault.edit.file, line + 1, old)],
    )


def _wrong_edits(student: EditedCode, trial: Trial, rng: Random) -> list[Edit]:
    """Return edits of one line that break a rule, with the best to ask about first."""
    algorithm, cases = trial.algorithm, trial.cases[-GRAPHS:]
    inputs = [algorithm.input_for(case) for case in cases]
    probe = Probe(SEARCH, inputs, bool, STEPS_PER_GRAPH * len(inputs))
    observed, edits = student.observe(probe), []
    for file in student.original.files:
        source = student.original.text(file)
        edits += [edit for edit in edits_of(file, source, observed) if _is_natural(edit, source)]
    edits = sorted(edits, key=lambda edit: edit.cost + 2 * rng.random())[:MOST_EDITS]
    interest = {}
    for edit, attempt in zip(edits, student.screen(edits, probe, MOST_EDITS), strict=True):
        runs = list(map(partial(read_run, algorithm), cases, attempt.outcomes))
        failing = [run for run in runs if _violation(run)]
        if failing and not any(run.not_a_pair or run.not_a_path for run in runs):
            sometimes_right = len(failing) < len(runs)
            interest[edit] = *max(map(_failure_interest, failing)), sometimes_right, -edit.cost
    return sorted(interest, key=interest.__getitem__, reverse=True)


def _is_natural(edit: Edit, source: str) -> bool:
    """Say whether a student might make this slip. An edit that adds words looks artificial."""
    old, new = source[edit.start : edit.end], edit.text
    adds_words = len(re.findall(r"\w+", new)) > len(re.findall(r"\w+", old))
    return edit.cost <= LIKELY and not adds_words and "\n" not in old + new


def _violation(run: Run) -> Violation | None:
    violations = judge(run)
    return next((violations[rule] for rule in OF_THE_SEARCH if rule in violations), None)


def _kind(run: Run) -> tuple[object, ...] | None:
    if not (violation := _violation(run)):
        return None
    return violation.rule, violation.kind, run.trouble and run.trouble.kind


def _fails_alike(one: Run, other: Run) -> bool:
    return _kind(one) == _kind(other)


def _failure_interest(run: Run) -> tuple[bool, bool]:
    """Prefer a wrong order or a worse path to a malformed answer, and that to a crash."""
    return not run.trouble, "answer" not in judge(run)
