"""The second question: what does this variable of yours hold after that step?"""

from __future__ import annotations

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from autograder.oral_check import Question
from autograder.parts.homework.oral.trials import Trial, may_use_heap
from support.checks import Context
from support.checks.parts.searches.explain import listed
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.viewer.program import Call, Moment, Program, record
from support.checks.trouble import Place

ORDINALS = {1: "first", 2: "second", 3: "third"}
LONGEST = 400  # characters of a value that can be asked for
UNORDERED = ("set", "frozenset", "dict", "defaultdict")


class Value(NamedTuple):
    step: int
    moment: Moment
    name: str
    kind: str  # such as "list of 2"; empty unless it is a container
    items: list[str]


def question(context: Context, trial: Trial, rng: Random) -> Question:
    if not trial.runs:
        return Question(why_not="No search runs far enough to look at its variables.")
    run, deadline = trial.run, context.clock.deadline
    given = run.algorithm.call | {"case": run.case.to_json()}
    program = record(Call(context.student(run.algorithm.file), SEARCH, given, 3), run, [1])
    context.clock.restart(deadline)
    values = [value for value in _values(program, run) if _states_in(value, run)]
    if not values:
        return Question(why_not="We found no variable that holds states and is short enough.")
    value = max(values, key=lambda value: (_interest(value, run), rng.random()))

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


def _interest(value: Value, run: Run) -> tuple[bool, ...]:
    """Prefer the frontier, after the first step and with several states in it."""
    waiting = run.replayed(value.step).waiting.keys()
    is_frontier = _states_in(value, run) >= waiting and not _is_unordered(value)
    is_successors = _states_in(value, run) == run.case.edges[run.expansions[value.step - 1]].keys()
    return bool(value.kind), value.step > 1, is_frontier, len(value.items) > 1, not is_successors


def _states_in(value: Value, run: Run) -> set[str]:
    return set(re.findall(r"\w+", " ".join(value.items))) & run.case.edges.keys()


def _is_unordered(value: Value) -> bool:
    return value.kind.partition(" ")[0] in UNORDERED
