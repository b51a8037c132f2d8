"""Compares a student's space with the right figures, and says what the difference means."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from support.checks import Verdict
from support.checks.parts.formulations.space import (
    Instance,
    Kind,
    Space,
    explore,
    failure,
    optimum,
    with_probe,
)
from support.checks.student import StudentCode
from support.checks.text import counted, paragraph
from support.distances import distances_to


def judge(student: StudentCode, answers: Sequence[Instance]) -> Verdict:
    wrong = []
    for answer, space in explore(student, answers, "views"):
        if isinstance(space, Verdict):
            return with_probe(space, answer, None, is_right)
        if not is_right(answer, space):
            wrong.append((answer, space))
    wrong.sort(key=lambda pair: pair[0].kinds.total())
    for explain in EXPLANATIONS:
        for answer, space in wrong:
            if verdict := explain(answer, space):
                return with_probe(verdict, answer, None, is_right)
    return Verdict()


def is_right(answer: Instance, space: Space) -> bool:
    if space.horizon < math.inf:
        return False
    if not answer.is_our("PickupDelivery"):
        return space.kinds == answer.kinds
    # Picking up may be a free move of its own, or be noted on leaving the cell.
    cells = sum(mark not in "#\n" for mark in answer.arguments[0])
    return (
        len(space.edges) <= 2 * cells
        and optimum(space.kinds)[0] == optimum(answer.kinds)[0]
        and all(kind.moves for kind in space.kinds)
        and len(distances_to(space.edges, space.goals)) == len(space.edges)
        and space.goals.isdisjoint(distances_to(space.edges, [0]))  # the parcel is never dropped
    )


def _sizes(answer: Instance, space: Space) -> str:
    yours = f"{'more than ' * (space.horizon < math.inf)}{len(space.names):,}"
    return f"You have {yours} reachable states, but there should be {answer.kinds.total():,}."


def _tallies(answer: Instance, space: Space, fields: int, horizon: float) -> list[Counter[Any]]:
    """Count the student's states and the right ones, by the first `fields` of their kinds."""
    return [
        Counter(kind[:fields] for kind in kinds.elements() if kind.depth < horizon)
        for kinds in (space.kinds, answer.kinds)
    ]


def holds_too_much(answer: Instance, space: Space) -> Verdict | None:
    """Prove it, by finding something to forget that leaves the right space."""
    for view, same in space.views.items():
        twin = next((state for state, first in enumerate(same) if first != state), None)
        merged = space.merged(view)
        horizon = min(space.horizon, merged.horizon) - 1
        if twin is None or space.steps_to[twin] >= horizon:
            continue
        yours, right = _tallies(answer, merged, len(Kind._fields), horizon)
        if yours == right:
            what, _, index = view.partition(" ")
            item = (
                f"item {index[:2]} of a state (counting from 0)" if index.isdecimal() else "a state"
            )
            question = {
                "identity": "They contain the same values. Does your class define == and a hash?",
                "order": f"Does the order of the things in {item} matter?",
            }.get(what, f"Does {item} make any difference to later moves?")
            text = f"Two paths end in the same situation, but in unequal states. {question}"
            paths = space.witness(same[twin]), space.witness(twin)
            return failure(answer, "state-holds-too-much", text, *paths, _sizes(answer, space))
    return None


def holds_too_little(answer: Instance, space: Space) -> Verdict | None:
    (cost, steps), right = optimum(space.kinds), optimum(answer.kinds)
    if (cost, steps) >= right or len(space.edges) >= answer.kinds.total():
        return None
    first = min(space.goals & space.kind.keys(), key=lambda goal: space.kind[goal].cost)
    best = f"The best real solution has {_price(*right)}."
    best = best if right[0] < math.inf else "The real problem has no solution."
    shown = paragraph(f"This path has {_price(cost, steps)}. {best} {_sizes(answer, space)}")
    text = (
        "You reach a goal more easily than the rules allow. Is each move legal? If so, what is "
        "still not done, and does your state remember that?"
    )
    return failure(answer, "state-holds-too-little", text, space.witness(first, "cost"), shown)


def _price(cost: float, steps: float) -> str:
    return f"{counted(steps, 'move')} and costs {cost:g}"


def wrong_moves(answer: Instance, space: Space) -> Verdict | None:
    """Look at the first depth where the states, or their numbers of moves, are not right."""
    yours, right = _tallies(answer, space, 2, space.horizon)
    if yours == right:
        return None
    depth = min(depth for depth, _ in (yours - right) + (right - yours))
    extra, lacking = (
        sorted(moves for at, moves in some.elements() if at == depth)
        for some in (yours - right, right - yours)
    )
    if len(extra) != len(lacking):
        return _wrong_count(answer, space, depth, len(extra) - len(lacking))
    more = sum(extra) > sum(lacking)
    moves, wanted = (extra[-1], lacking[-1]) if more else (extra[0], lacking[0])
    suspects = [state for state, kind in space.kind.items() if kind[:2] == (depth, moves)]
    onward = [space.show(state) for state in space.edges[suspects[0]] if state != suspects[0]]
    shown = ["\n  ".join(["The successors of the last one:", *(onward[:10] or ["(none)"])])]
    leads = f"{space.show(suspects[0])} leads to {counted(moves, 'other state')}"
    text = f"{leads}, but we expect {wanted}. "
    if right[depth, moves]:  # so it may be any of the suspects that is wrong
        text = f"One of your states has too {'many' if more else 'few'} successors. "
        alike = (
            f"After {counted(depth, 'move')}, only {counted(right[depth, moves], 'state')} should "
            f"have {counted(moves, 'successor')}. All of these do: {_some(space, suspects)}."
        )
        shown.append(paragraph(alike))
    text += "Which move breaks the rules?" if more else "Which legal move is missing?"
    text += " Or is the start wrong?" * (depth == 0)
    diagnosis = "illegal-move" if more else "missing-move"
    return failure(answer, diagnosis, text, space.witness(suspects[0]), *shown)


def _wrong_count(answer: Instance, space: Space, depth: int, surplus: int) -> Verdict:
    level = [state for state, kind in space.kind.items() if kind.depth == depth]
    away = f"{counted(depth, 'move')} from the start"
    text = (
        f"You have {counted(len(level), 'state')} {away}, but we expect {len(level) - surplus}. "
        "Is a move wrong, or "
    )
    text += (
        "are two of these the same situation?"
        if surplus > 0
        else "do two different situations share one state?"
    )
    shown = "\n  ".join([f"All states {away}:", *(list(map(space.show, level[:10])) or ["(none)"])])
    diagnosis = "too-many-states" if surplus > 0 else "too-few-states"
    path = space.witness((level or [*space.kind])[-1])
    return failure(answer, diagnosis, text, path, shown, _sizes(answer, space))


def wrong_costs(answer: Instance, space: Space) -> Verdict | None:
    yours, right = _tallies(answer, space, 3, space.horizon)
    state = next((s for s, kind in space.kind.items() if yours[kind[:3]] > right[kind[:3]]), None)
    if state is None:
        return None
    depth, _, cost, _ = space.kind[state]
    wanted = min(kind[2] for kind in right - yours if kind[0] == depth)
    text = "Some of your moves have the wrong cost. What should each move cost in this problem?"
    shown = paragraph(
        f"This path costs {cost:g}. But one of the states that are {counted(depth, 'move')} from "
        f"the start should cost {wanted:g} to reach."
    )
    return failure(answer, "wrong-cost", text, space.witness(state, "cost"), shown)


def wrong_goals(answer: Instance, space: Space) -> Verdict:
    yours, right = (sum(k.goal for k in some.elements()) for some in (space.kinds, answer.kinds))
    odd = [state for state, kind in space.kind.items() if space.kinds[kind] > answer.kinds[kind]]
    if not odd:  # the limit came before the first difference
        return failure(answer, "too-many-states", _sizes(answer, space))
    goals = [state for state in odd if state in space.goals]
    text = (
        "Your is_goal_state accepts a state that is not a goal. "
        if goals
        else "Your is_goal_state rejects a state that is a goal. "
    )
    text += "What exactly must be true in a goal?"
    shown = f"It is wrong about at least one of these: {_some(space, goals or odd)}."
    shown += f" You have {counted(yours, 'goal')}, but there should be {right}." * (yours != right)
    return failure(answer, "wrong-goal", text, space.witness((goals or odd)[0]), paragraph(shown))


def _some(space: Space, states: list[int]) -> str:
    return "; ".join(map(space.show, states[:5])) + "; ..." * (len(states) > 5)


# The more telling come first. The last one always has something to say.
EXPLANATIONS = (holds_too_much, holds_too_little, wrong_moves, wrong_costs, wrong_goals)
