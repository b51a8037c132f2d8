"""Iterative deepening, which is IDA* with every step costing 1 and no heuristic."""

from dataclasses import replace

from support.checks import Mistake
from support.checks.parts.searches import generated, mistakes
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.part import search_part
from support.checks.parts.searches.replay import breadth_first
from support.checks.parts.searches.run import Algorithm
from support.checks.parts.variants.deepening import Deepening
from support.checks.parts.variants.priorities import checks


def by_depth(case: Case) -> Deepening:
    """Return the replay, which says at each step what a correct search may expand."""
    steps = {state: dict.fromkeys(successors, 1) for state, successors in case.edges.items()}
    replay = Deepening(replace(case, edges=steps, h={}))
    replay.rule = "Iterative deepening goes on from its current path, one level further each round."
    return replay


IDDFS = Algorithm("iddfs", "deepening.py", by_depth, measure="steps", stack=True, patience=50)

CHECKS = checks("iddfs", "the fewest steps", "deepens round by round", [generated.tree])

MISTAKES = (
    *mistakes.RETURNING,
    Mistake(
        "keeps-a-frontier",
        "Your expansions are exactly those of BFS, which needs a frontier.",
        ("order",),
        proven_by=lambda evidence: evidence.steps_like(breadth_first),
        question="How does iterative deepening get to another branch without remembering one?",
        price=0.5,
    ),
    *mistakes.NO_PATH,
    mistakes.LENGTH_IN_STEPS,
)

PART = search_part("iddfs", IDDFS, CHECKS, MISTAKES)
