"""Judges the answers that do not check themselves, and writes right ones for any student."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import factorial, isclose
from typing import Any, NamedTuple

from autograder.parts.questions import claims
from support.checks import Verdict
from support.checks.parts.questions import traces
from support.checks.parts.questions.grading import Question
from support.checks.parts.questions.variant import WEIGHTS, Variant, World
from support.checks.parts.searches.case import Case
from support.checks.text import paragraph
from support.grids import Cell
from support.maze_files import read_drawing

Function = Callable[..., float]
NEAR_MISS = 0.25  # the credit for a formula that has one of the known mistakes
MOST_SITUATIONS = 500  # that the ties of a weighted A* may lead to
WEIGHT_CHOICES = {
    "ucs_weight": ({0}, "UCS uses only g. For which w is g + w * h equal to g?"),
    "optimal_weights": ({0, 1}, "A cheapest path is guaranteed if w * h is admissible."),
}


class Formula(NamedTuple):
    right: Function
    hint: str
    mistakes: Mapping[str, Function]  # by what is said about each


FORMULAS = {
    "hanoi_states": Formula(
        lambda discs, pegs: pegs**discs,
        "What do you have to know about each disc, to know the whole state?",
        {
            "It has the discs and the pegs swapped.": lambda n, k: n**k,
            "It is right for three pegs only.": lambda n, k: 3**n,
        },
    ),
    "delivery_states": Formula(
        lambda cells, parcels: cells * 3**parcels,
        "The courier and each parcel vary independently of one another.",
        {
            "It gives a parcel two conditions, but there are three.": lambda c, p: c * 2**p,
            "It leaves out where the courier is.": lambda c, p: 3**p,
        },
    ),
    "dots_states": Formula(
        lambda cells, dots: cells * 2**dots,
        "The player and each dot vary independently of one another.",
        {
            "It counts how many dots are left, but not which.": lambda c, d: c * (d + 1),
            "It lets any cell hold a dot.": lambda c, d: c * 2**c,
            "It leaves out where the player is.": lambda c, d: 2**d,
        },
    ),
    "sliding_boards": Formula(
        lambda rows, columns: factorial(rows * columns) // 2,
        "Try the puzzle of 2 by 2 by hand. What share of all its boards can you reach?",
        {
            "It counts every board, but sliding cannot reach all.": lambda r, c: factorial(r * c),
            "It leaves out where the blank is.": lambda r, c: factorial(r * c - 1) // 2,
        },
    ),
    "cost_bound": Formula(
        lambda weight, cheapest: weight * cheapest,
        "How high can g + w * h be, for a waiting state on a cheapest path?",
        {},
    ),
}


def judge(question: Question, variant: Variant, answer: Any) -> Verdict:
    name = question.name
    if name in FORMULAS:
        return judge_formula(name, answer)
    if name in WEIGHT_CHOICES:
        return judge_choice(name, answer)
    if name == "weight_results":
        return judge_results(as_case(variant.maze), answer)
    if name == "vacuum_trace":
        return judge_beliefs(variant, answer)
    if name == "true_or_false":
        return claims.judge_statements(variant.statements, answer)
    return claims.judge_claims(name, variant, answer)


def right_answers(variant: Variant) -> dict[str, Any]:
    """Return one right answer to each question that depends on the variant."""
    graph = variant.graph
    found: dict[str, Any] = {"STUDENT": variant.student}
    for name, search in traces.SEARCHES.items():
        order = max(legal_orders(search, graph), key=len)
        replay = search.replay(graph).after(order)
        figures = [(x, *replay.scores(x).values()) for x in order]
        found[name] = figures if search.asked else " ".join(order)
    found["vacuum_trace"] = [sorted(belief) for belief in beliefs(variant)]
    for name, trials in claims.questions_on(variant).items():
        found[name] = {subject: claims.right_claim(tried) for subject, tried in trials.items()}
    found["true_or_false"] = {n: x in claims.TRUE for n, x in enumerate(variant.statements, 1)}
    maze = as_case(variant.maze)
    found["weight_results"] = {w: (*min(endings(maze, w)),) for w in WEIGHTS}
    return found


def as_code(answers: dict[str, Any]) -> str:
    return "".join(f"{name} = {answer!r}\n" for name, answer in answers.items())


def legal_orders(search: traces.Search, case: Case, so_far: str = "") -> Iterator[str]:
    """Yield each order in which a search can take the states, none of them twice."""
    if so_far[-1:] in case.goals:
        yield so_far
        return
    replay = search.replay(case).after(so_far)
    for state in [x for x in replay.waiting if x not in so_far and search.allows(replay, x)]:
        yield from legal_orders(search, case, so_far + state)


def judge_formula(name: str, values: Mapping[tuple[float, ...], float]) -> Verdict:
    def differences(function: Function) -> list[tuple[float, ...]]:
        return [x for x, value in values.items() if not isclose(value, function(*x), rel_tol=1e-13)]

    right, hint, mistakes = FORMULAS[name]
    if not (wrong := differences(right)):
        return Verdict()
    known = [why for why, mistaken in mistakes.items() if not differences(mistaken)]
    call = f"{name}({', '.join(map(str, wrong[0]))})"
    text = f"Your {call} is {values[wrong[0]]:,.15g}, which is wrong. {[*known, hint][0]}"
    return Verdict(NEAR_MISS if known else 0, paragraph(text), "formula-wrong")


def _after(world: World, move: str) -> World:
    if move != "Suck":
        return world._replace(room=move.lower())
    here_left = world.room == "left"
    return World(world.room, world.left_dirty and not here_left, world.right_dirty and here_left)


def beliefs(variant: Variant) -> list[set[int]]:
    """Return the numbers of the worlds in which the vacuum cleaner may be after each move."""
    number = {world: number for number, world in variant.worlds.items()}
    possible, found = set(number), []
    for move in variant.moves:
        possible = {_after(world, move) for world in possible}
        found.append({number[world] for world in possible})
    return found


def judge_beliefs(variant: Variant, given: Sequence[set[int]]) -> Verdict:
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


class Unfit(Exception):
    """On this maze, correct searches differ in more than a few ties."""


class Ending(NamedTuple):
    cost: float
    expanded: int  # without the goal


def endings(case: Case, weight: float) -> set[Ending]:
    """Return every way in which weighted A* can end.

    No g may ever improve, so reopening and stale entries make no difference to the count.
    """
    found, seen = set[Ending](), set[object]()
    situations: list[tuple[dict[Cell, float], frozenset[Cell]]] = [({case.start: 0}, frozenset())]
    while situations:
        g, expanded = situations.pop()
        f = {cell: g[cell] + weight * case.h[cell] for cell in g.keys() - expanded}
        least = min(f.values())
        for cell in (cell for cell in f if f[cell] == least):
            if cell in case.goals:
                found.add(Ending(g[cell], len(expanded)))
                continue
            offers = {near: g[cell] + cost for near, cost in case.edges[cell].items()}
            if len(seen) > MOST_SITUATIONS or any(offers[x] < g.get(x, 0) for x in offers):
                raise Unfit
            after = offers | g, expanded | {cell}
            if (key := (frozenset(after[0].items()), after[1])) not in seen:
                seen.add(key)
                situations.append(after)
    return found


def as_case(maze: str) -> Case:
    return Case.of_maze("maze", *read_drawing(maze))


def judge_results(maze: Case, results: Mapping[float, tuple[float, float]]) -> Verdict:
    """Judge the weight experiment against every way of breaking ties."""
    faults, blanks = [], [weight for weight in WEIGHTS if weight not in results]
    for weight, (cost, expanded) in results.items():
        possible = endings(maze, weight)
        if cost not in {ending.cost for ending in possible}:
            faults.append(f"With w = {weight:g}, no correct search finds a path of cost {cost:g}.")
        if not any(expanded - ending.expanded in (0, 1) for ending in possible):
            faults.append(f"With w = {weight:g}, no correct search expands {expanded:g} states.")
    credit = 1 - (len(faults) / 2 + len(blanks)) / len(WEIGHTS)
    text = "\n".join([*faults, *(f"You have not answered for w = {w:g}." for w in blanks)])
    diagnosis = "experiment-wrong" if faults else "answer-incomplete" if blanks else None
    same_throughout = len(results) > 1 and len(set(results.values())) == 1
    return Verdict(0 if same_throughout else credit, text, diagnosis)


def judge_choice(name: str, chosen: set[float]) -> Verdict:
    right, hint = WEIGHT_CHOICES[name]
    if chosen == right:
        return Verdict()
    listed = ", ".join(f"{weight:g}" for weight in sorted(chosen))
    text = f"Your {name}, {listed}, is {'incomplete' if chosen < right else 'wrong'}. {hint}"
    return Verdict(len(chosen) / len(right) * (chosen < right), paragraph(text), "weights-wrong")
