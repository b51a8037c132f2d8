"""Compares a student's space with the right figures, and says what the difference means."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from support.checks import Verdict
from support.checks.parts.formulations.space import Instance, Space, explore, failure, with_probe
from support.checks.student import StudentCode
from support.checks.text import counted, paragraph
from support.checks.verdict import ONE_FAULT
from support.distances import distances_to

MOST_LISTED = 8  # states
FEWEST_TO_TELL = 6  # states, below which anything is of about the right size


def judge(student: StudentCode, answers: Sequence[Instance]) -> Verdict:
    wrong, is_near = [], False
    for answer, space in explore(student, answers, "views"):
        if isinstance(space, Verdict):
            return with_probe(space, answer, None, is_right)
        is_near |= _is_near(answer, space)
        if not is_right(answer, space):
            wrong.append((answer, space))
    wrong.sort(key=lambda pair: pair[0].kinds.total())
    for explain in EXPLANATIONS:
        for answer, space in wrong:
            if verdict := explain(answer, space):
                has_credit = is_near or explain is holds_too_much  # which proves the rest right
                verdict = replace(verdict, credit=ONE_FAULT * has_credit)
                return with_probe(verdict, answer, None, is_right)
    return Verdict()


def _is_near(answer: Instance, space: Space) -> bool:
    """Say whether a space is the real problem but for a rule: of about its size, with a goal."""
    yours, right = len(space.names), answer.kinds.total()
    is_solved = bool(space.goals) and 0 not in space.goals
    return is_solved and right >= FEWEST_TO_TELL and right / 2 <= yours <= right * 2


def is_right(answer: Instance, space: Space) -> bool:
    if space.horizon < math.inf:
        return False
    if not answer.is_our("PickupDelivery"):
        return space.kinds == answer.kinds
    # Picking up may be a free move of its own, or be noted on leaving the cell.
    cells = sum(mark not in "#\n" for mark in answer.arguments[0])
    return (
        len(space.edges) <= 2 * cells
        and space.kinds.optimum[0] == answer.kinds.optimum[0]
        and all(kind.moves for kind in space.kinds)
        and len(distances_to(space.edges, space.goals)) == len(space.edges)
        and space.goals.isdisjoint(distances_to(space.edges, [0]))  # the parcel is never dropped
    )


def _sizes(answer: Instance, space: Space) -> str:
    yours = f"{'more than ' * (space.horizon < math.inf)}{len(space.names):,}"
    return f"You have {yours} reachable states, but there should be {answer.kinds.total():,}."


def _tallies(answer: Instance, space: Space, horizon: float, fields: int) -> list[Counter[Any]]:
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
        yours, right = _tallies(answer, merged, horizon, fields=4)
        if yours == right:
            what, _, index = view.partition(" ")
            item = "a state"
            if index.isdecimal():
                item = f"item {index[:2]} of a state (counting from 0)"
            question = {
                "identity": "They contain the same values. Does your class define == and a hash?",
                "order": f"Does the order of the things in {item} matter?",
            }.get(what, f"Does {item} make any difference to later moves?")
            shown = space.witness(same[twin]), space.witness(twin), _sizes(answer, space)
            return failure(answer, "state-holds-too-much", *shown, question=question)
    return None


def holds_too_little(answer: Instance, space: Space) -> Verdict | None:
    (cost, steps), right = space.kinds.optimum, answer.kinds.optimum
    if (cost, steps) >= right or len(space.edges) >= answer.kinds.total():
        return None
    first = min(space.goals & space.kind.keys(), key=lambda goal: space.kind[goal].cost)
    best = f"The best real solution has {_price(*right)}."
    best = best if right[0] < math.inf else "The real problem has no solution."
    shown = paragraph(f"This path has {_price(cost, steps)}. {best} {_sizes(answer, space)}")
    return failure(answer, "state-holds-too-little", space.witness(first, "cost"), shown)


def _price(cost: float, steps: float) -> str:
    return f"{counted(steps, 'move')} and costs {cost:g}"


def wrong_moves(answer: Instance, space: Space) -> Verdict | None:
    """Look at the first depth where the states, or their numbers of moves, are not right."""
    yours, right = _tallies(answer, space, space.horizon, fields=2)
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
    onward = [state for state in space.edges[suspects[0]] if state != suspects[0]]
    shown = _listing("The successors of the last one:", space, onward)
    said = f"That is {counted(moves, 'other state')}, but there should be {wanted}."
    if right[depth, moves]:  # so it may be any of the suspects that is wrong
        said = (
            f"After {counted(depth, 'move')}, only {counted(right[depth, moves], 'state')} should "
            f"have {counted(moves, 'successor')}. All of these do:"
        )
        said = _listing(paragraph(said), space, suspects)
    said += "\nOr else the start is wrong." * (depth == 0)
    diagnosis = "illegal-move" if more else "missing-move"
    return failure(answer, diagnosis, space.witness(suspects[0]), shown, said)


def _wrong_count(answer: Instance, space: Space, depth: int, surplus: int) -> Verdict:
    level = [state for state, kind in space.kind.items() if kind.depth == depth]
    away = f"{counted(depth, 'move')} from the start"
    text = f"That is {counted(len(level), 'state')}, but there should be {len(level) - surplus}."
    shown = _listing(f"All states {away}:", space, level)
    diagnosis = "too-many-states" if surplus > 0 else "too-few-states"
    path = space.witness((level or [*space.kind])[-1])
    return failure(answer, diagnosis, path, shown, text, _sizes(answer, space))


def wrong_costs(answer: Instance, space: Space) -> Verdict | None:
    """Show the last move to the nearest state that costs what no right state of its kind does."""
    yours, right = _tallies(answer, space, space.horizon, fields=3)
    odd = [s for s, kind in space.kind.items() if yours[kind[:3]] > right[kind[:3]]]
    if not odd:
        return None
    first = min(odd, key=lambda s: (space.kind[s].depth, right[space.kind[s][:3]]))
    depth, moves, cost, _ = space.kind[first]
    # If some right state is just like it, then any of those that are alike may be the wrong one.
    alike = [s for s in odd if space.kind[s][:3] == (depth, moves, cost)]
    suspects = alike if right[depth, moves, cost] else [first]
    lines = ["One of these moves has the wrong cost:" if suspects[1:] else "The move:"]
    for *_, before, after in (space.path_to(state, "cost") for state in suspects[:5]):
        lines += [f"  from {space.show(before)}", f"  to   {space.show(after)}"]
        lines += [f"       at a cost of {space.edges[before][after]:g}"]
    wanted = sorted({kind[2] for kind in right - yours if kind[:2] == (depth, moves)})
    said = f"The cheapest way from the start to there then costs {cost:g}, but it should cost "
    said += f"{' or '.join(f'{each:g}' for each in wanted)}."
    return failure(answer, "wrong-cost", "\n".join(lines), paragraph(said))


def wrong_goals(answer: Instance, space: Space) -> Verdict:
    yours, right = (sum(k.goal for k in some.elements()) for some in (space.kinds, answer.kinds))
    odd = [state for state, kind in space.kind.items() if space.kinds[kind] > answer.kinds[kind]]
    if not odd:  # the limit came before the first difference
        return failure(answer, "too-many-states", _sizes(answer, space))
    goals = [state for state in odd if state in space.goals]
    does = "accepts a state that is not a goal" if goals else "rejects a state that is a goal"
    shown = _listing(f"Your is_goal_state {does}, among these:", space, goals or odd)
    shown += f"\nYou have {counted(yours, 'goal')}, but there should be {right}." * (yours != right)
    return failure(answer, "wrong-goal", space.witness((goals or odd)[0]), shown)


def _listing(heading: str, space: Space, states: list[int]) -> str:
    lines = [space.show(state) for state in states[:MOST_LISTED]] or ["(none)"]
    if len(states) > MOST_LISTED:
        lines.append(f"and {len(states) - MOST_LISTED} more")
    return "\n  ".join([heading, *lines])


# The more telling come first. The last one always has something to say.
EXPLANATIONS = (holds_too_much, holds_too_little, wrong_moves, wrong_costs, wrong_goals)
