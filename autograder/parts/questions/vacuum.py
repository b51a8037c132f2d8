"""Judges a trace of the sensorless vacuum cleaner's belief state."""

from collections.abc import Sequence

from support.checks import Verdict
from support.checks.parts.questions.variant import Variant, World
from support.checks.text import paragraph


def _after(world: World, move: str) -> World:
    if move != "Suck":
        return world._replace(room=move.lower())
    here_left = world.room == "left"
    return World(world.room, world.left_dirty and not here_left, world.right_dirty and here_left)


def beliefs(variant: Variant) -> list[set[int]]:
    """Return the numbers of the worlds that are possible after each move."""
    number = {world: number for number, world in variant.worlds.items()}
    possible, found = set(number), []
    for move in variant.moves:
        possible = {_after(world, move) for world in possible}
        found.append({number[world] for world in possible})
    return found


def judge(variant: Variant, given: Sequence[set[int]]) -> Verdict:
    """Name the first wrong step, and credit every right one."""
    right = beliefs(variant)
    wrong = [step for step, belief in enumerate(right) if given[step] != belief]
    if not wrong:
        return Verdict()
    step = wrong[0]
    if extra := given[step] - right[step]:
        why = f"From the worlds before it, that move cannot lead to world {min(extra)}."
    else:
        why = "That move can also lead to a world that you left out."
    text = f"Your belief state is first wrong after move {step + 1}, {variant.moves[step]}. {why}"
    credit = 1 - len(wrong) / len(right) if len(set(map(frozenset, given))) > 1 else 0
    return Verdict(credit, paragraph(text), "belief-wrong")
