"""Judges the answers that do not check themselves, and writes right ones for any student."""

from collections.abc import Iterator
from typing import Any

from autograder.parts.questions import claims, formulas, statements, vacuum, weights
from support.checks import Verdict
from support.checks.parts.questions import traces
from support.checks.parts.questions.questions import QUESTIONS, Question
from support.checks.parts.questions.variant import WEIGHTS, Variant
from support.checks.parts.searches.case import Case


def judge(question: Question, variant: Variant, answer: Any) -> Verdict:
    name = question.name
    if name in formulas.FORMULAS:
        return formulas.judge(name, answer)
    if name in weights.CHOICES:
        return weights.judge_choice(name, answer)
    if name == "weight_results":
        return weights.judge_results(weights.as_case(variant.maze), answer)
    if name == "vacuum_trace":
        return vacuum.judge(variant, answer)
    if name == "true_or_false":
        return statements.judge(variant.statements, answer)
    return claims.judge(name, variant, answer)


def legal_orders(search: traces.Search, case: Case, so_far: str = "") -> Iterator[str]:
    """Yield each order in which a search can take the states, none of them twice."""
    if so_far[-1:] in case.goals:
        yield so_far
        return
    replay = search.replay(case).after(so_far)
    for state in [x for x in replay.waiting if x not in so_far and search.allows(replay, x)]:
        yield from legal_orders(search, case, so_far + state)


def right_answers(variant: Variant) -> dict[str, Any]:
    """Return one right answer to each question that depends on the variant."""
    graph = variant.graph
    found: dict[str, Any] = {"STUDENT": variant.student}
    for name, search in traces.SEARCHES.items():
        order = max(legal_orders(search, graph), key=len)
        replay = search.replay(graph).after(order)
        figures = [(x, *replay.scores(x).values()) for x in order]
        found[name] = figures if search.asked else " ".join(order)
    found["vacuum_trace"] = [sorted(belief) for belief in vacuum.beliefs(variant)]
    for question in QUESTIONS:
        if question.name.endswith(("_admissible", "_consistent", "_dominates")):
            tried = claims.trials_of(question.name, variant)
            found[question.name] = {
                subject: claims.right_claim(tried[subject]) for subject in tried
            }
    found["true_or_false"] = {n: x in statements.TRUE for n, x in enumerate(variant.statements, 1)}
    maze = weights.as_case(variant.maze)
    found["weight_results"] = {w: (*min(weights.endings(maze, w)),) for w in WEIGHTS}
    return found


def as_code(answers: dict[str, Any]) -> str:
    return "".join(f"{name} = {answer!r}\n" for name, answer in answers.items())
