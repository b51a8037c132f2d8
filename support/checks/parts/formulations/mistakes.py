"""The mistakes in a formulation that we can name, and the lines that each is traced to."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from support.checks import Mistake
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine

    Lines = Sequence[TracedLine]  # of a run that lists the first few states

MOST_PLACES = 3


def _within(method: str, lines: Lines) -> list[TracedLine]:
    """Return each line once that is run by `method`, or by a helper that it calls."""
    own = (line for line in lines if [*line.outwards()][-1].function == method)
    return list({line.at: line for line in own}.values())


def returns(method: str, role: str) -> Callable[[Lines], list[Place]]:
    def locate(lines: Lines) -> list[Place]:
        own = _within(method, [line for line in lines if not line.caller])
        return [line.place(role) for line in own if isinstance(line.statement, ast.Return)][-1:]

    return locate


def tests_moves(lines: Lines) -> list[Place]:
    """Name the tests on a move. A helper's come first, since a rule is often kept in one."""

    def is_test(line: TracedLine) -> bool:
        decides = isinstance(line.statement, ast.If | ast.Return | ast.Assign)
        return decides and any(isinstance(node, ast.Compare) for node in line.nodes())

    tests = sorted(filter(is_test, _within("get_successors", lines)), key=lambda ln: ln.at)
    tests = [line for line in tests if line.caller] or tests
    tests = [ln for ln in tests if not isinstance(ln.statement, ast.Assign)] or tests
    places = [line.place("moves are allowed or refused here") for line in tests[-MOST_PLACES:]]
    return places or returns_moves(lines)


def gives_costs(lines: Lines) -> list[Place]:
    def stores(node: ast.AST) -> bool:
        is_item = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        return is_item or isinstance(node, ast.DictComp) or bool(getattr(node, "keys", None))

    storing = (ln for ln in _within("get_successors", lines) if any(map(stores, ln.nodes())))
    return [line.place("moves get their costs here") for line in storing][:MOST_PLACES]


defines_states = returns("get_start_state", "this shows what a state holds")
returns_moves = returns("get_successors", "look at how these moves are made")
estimates = returns("heuristic", "the estimate is returned here")

MISTAKES = (
    Mistake(
        "state-holds-too-much",
        "Two paths end in the same situation, but in unequal states.",
        located_by=defines_states,
    ),
    Mistake(
        "state-holds-too-little",
        "You reach a goal more easily than the rules allow.",
        question="Is each move legal? If so, what is still not done, and does your state remember "
        "that?",
        located_by=defines_states,
    ),
    Mistake(
        "too-many-states",
        "You have too many states at some distance from the start.",
        question="Is a move wrong, or are two of these the same situation?",
        located_by=tests_moves,
    ),
    Mistake(
        "too-few-states",
        "You have too few states at some distance from the start.",
        question="Is a move wrong, or do two different situations share one state?",
        located_by=tests_moves,
    ),
    Mistake(
        "illegal-move",
        "One of your states has more successors than the rules allow.",
        question="Which move breaks the rules?",
        located_by=tests_moves,
    ),
    Mistake(
        "missing-move",
        "One of your states has fewer successors than the rules allow.",
        question="Which legal move is missing?",
        located_by=tests_moves,
    ),
    Mistake(
        "wrong-cost",
        "One of your moves has the wrong cost.",
        question="What should that move cost in this problem?",
        located_by=gives_costs,
    ),
    Mistake(
        "wrong-goal",
        "Your is_goal_state is wrong about some state.",
        question="What exactly must be true in a goal?",
        located_by=returns("is_goal_state", "a goal is decided here"),
    ),
    Mistake(
        "unhashable-state",
        "Your states are not hashable, so they cannot go in a set or be keys of a dict.",
        question="Which types can replace a list, a set or a dict?",
    ),
    Mistake(
        "not-admissible",
        "Your heuristic is not admissible: it overestimates.",
        question="Do you count a move twice, or work that is already done?",
        located_by=estimates,
    ),
    Mistake(
        "not-consistent",
        "Your heuristic is not consistent: it falls by more than a move costs.",
        question="Is it the exact cost of some easier (relaxed) problem?",
        located_by=estimates,
    ),
    Mistake(
        "weak-heuristic",
        "Your heuristic is weaker than the assignment asks for.",
        located_by=estimates,
    ),
)
BY_ID = {mistake.id: mistake for mistake in MISTAKES}
