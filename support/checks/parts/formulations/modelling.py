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
    if answer.name != "PickupDelivery":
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
    return f"You have {yours} reachable states, and the problem has {answer.kinds.total():,}."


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
            item = f"item {index[:2]} of a state (counting from 0)" if index.isdecimal() else "it"
            question = {
                "identity": "They hold the same values. Does your class define == and a hash?",
                "order": f"Does the order of the things in {item} matter?",
            }.get(what, f"Does {item} make any difference to the moves ahead?")
            text = (
                f"{_sizes(answer, space)} Your states hold too much: these two paths end in the "
                f"same situation, but in states that are not equal. {question}"
            )
            paths = space.witness(same[twin]), space.witness(twin)
            return failure(answer, "state-holds-too-much", text, *paths)
    return None


def holds_too_little(answer: Instance, space: Space) -> Verdict | None:
    (cost, steps), right = optimum(space.kinds), optimum(answer.kinds)
    if (cost, steps) >= right or len(space.edges) >= answer.kinds.total():
        return None
    first = min(space.goals & space.kind.keys(), key=lambda goal: space.kind[goal].cost)
    text = (
        f"{_sizes(answer, space)} You reach a goal too cheaply: {_price(cost, steps)}, where the "
        f"best is {_price(*right)}. Follow this path by hand. If each move is legal, your states "
        "hold too little: what is still undone at its end, and what would remember that?"
    )
    return failure(answer, "state-holds-too-little", text, space.witness(first, "cost"))


def _price(cost: float, steps: float) -> str:
    return f"cost {cost:g} in {steps:g} moves" if cost < math.inf else "that none can be reached"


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
    text = (
        f"From {space.show(suspects[0])} you can move to {moves} other state{'s' * (moves != 1)}. "
    )
    if right[depth, moves]:
        text += (
            f"Only {right[depth, moves]} at depth {depth} should have that number of moves, but "
            f"these do: {_some(space, suspects)}. "
        )
    else:
        text += f"No state at depth {depth} should have that number of moves: we expect {wanted}. "
    text += (
        "Check each move against the rules: which is illegal?"
        if more
        else "List the moves that the rules allow there: which is missing?"
    )
    text += " Or is this not the right start?" * (depth == 0)
    shown = "\n  ".join(["Its successors:", *(onward[:10] or ["(none)"])])
    diagnosis = "illegal-move" if more else "missing-move"
    return failure(answer, diagnosis, text, space.witness(suspects[0]), shown)


def _wrong_count(answer: Instance, space: Space, depth: int, surplus: int) -> Verdict:
    level = [state for state, kind in space.kind.items() if kind.depth == depth]
    text = (
        f"{_sizes(answer, space)} The first difference is at depth {depth}, where you have "
        f"{len(level)} in place of {len(level) - surplus}. "
    )
    text += (
        "Your space is larger than needed. Does each move lead exactly where the rules say? If "
        "so, a state holds too much: which two of these are the same situation?"
        if surplus > 0
        else "Does each move lead exactly where the rules say? If so, a state holds too little: "
        "which different situations share one?"
    )
    shown = "\n  ".join([f"At depth {depth}:", *(list(map(space.show, level[:10])) or ["(none)"])])
    diagnosis = "too-many-states" if surplus > 0 else "too-few-states"
    return failure(answer, diagnosis, text, space.witness((level or [*space.kind])[-1]), shown)


def wrong_costs(answer: Instance, space: Space) -> Verdict | None:
    yours, right = _tallies(answer, space, 3, space.horizon)
    state = next((s for s, kind in space.kind.items() if yours[kind[:3]] > right[kind[:3]]), None)
    if state is None:
        return None
    depth, _, cost, _ = space.kind[state]
    wanted = min(kind[2] for kind in right - yours if kind[0] == depth)
    text = (
        f"Your moves are right in number, but not in cost. You reach the last state for "
        f"{cost:g}, but you lack a state at that depth that costs {wanted:g}. What does the "
        "problem charge for a move?"
    )
    return failure(answer, "wrong-cost", text, space.witness(state, "cost"))


def wrong_goals(answer: Instance, space: Space) -> Verdict:
    yours, right = (sum(k.goal for k in some.elements()) for some in (space.kinds, answer.kinds))
    odd = [state for state, kind in space.kind.items() if space.kinds[kind] > answer.kinds[kind]]
    if not odd:  # the limit came before the first difference
        return failure(answer, "too-many-states", _sizes(answer, space))
    goals = [state for state in odd if state in space.goals]
    text = "Your moves are right in number, but your goals are not. "
    text += f"You have {yours}, and the problem has {right}. " * (yours != right)
    text += (
        f"At least one of these is no goal: {_some(space, goals)}. "
        if goals
        else f"At least one of these is a goal: {_some(space, odd)}. "
    )
    text += "What exactly must hold in a goal?"
    return failure(answer, "wrong-goal", text, space.witness((goals or odd)[0]))


def _some(space: Space, states: list[int]) -> str:
    return "; ".join(map(space.show, states[:5])) + "; ..." * (len(states) > 5)


# The more telling come first. The last one always has something to say.
EXPLANATIONS = (holds_too_much, holds_too_little, wrong_moves, wrong_costs, wrong_goals)
