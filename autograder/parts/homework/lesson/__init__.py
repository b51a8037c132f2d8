"""The lesson's worked examples. Each picture, caption and table is made from the data here.

The prose in handout/homework/ quotes some of the numbers, which tests/test_lesson.py checks.
"""

from __future__ import annotations

from dataclasses import replace
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

from autograder.parts.homework.lesson import drawing
from autograder.parts.homework.lesson.drawing import Step
from support.checks.parts.questions.traces import SEARCHES
from support.checks.parts.searches.case import Case, sketch
from support.checks.parts.searches.own_cases import maze_case

EXAMPLE = sketch("example", "S A, A C, C G 6, S B 2, B D 2, D G", S=5, A=4, C=5, B=3, D=1, G=0)
TOWN = sketch("town", "S A 1, A G 100, S B 10, B G 10", S=3, A=2, B=8)
OVERESTIMATE = replace(TOWN, name="overestimate", h=TOWN.h | {"B": 95})
REOPENING = sketch("reopening", "S X 1, S Y 3, X Y 1, Y G 4", X=5)
GRAPHS = {case.name: case for case in (EXAMPLE, TOWN, OVERESTIMATE, REOPENING)}
MAZE = Path(__file__).with_name("maze.txt")
NAMES = {
    "bfs": "BFS",
    "dfs": "DFS",
    "ucs": "Uniform-cost search",
    "greedy": "Greedy search",
    "astar": "A*",
}


class Lesson:
    """What the templates call `lesson`. Its methods return Markdown, and keep what it shows."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.figures: dict[str, str] = {}  # SVG, by its path in the handout

    def graph(self, name: str) -> str:
        case = GRAPHS[name]
        description = _in_words(case)
        shapes = drawing.graph(case, Step(None, [], {}, [], frozenset()), _estimates(case))
        return self._show(name, description, drawing.svg(drawing.GRAPH_HEIGHT, description, shapes))

    def code(self, name: str) -> str:
        """Return the lines of Python that make a graph."""
        case = GRAPHS[name]
        arguments = f"edges, {case.start!r}, {sorted(case.goals)}, {case.h}"
        lines = f"edges = {case.triples()}\nproblem = DirectedGraph.from_edges({arguments})"
        return lines.replace("'", '"')

    def trace(self, search: str, name: str) -> str:
        """Return a picture and a table. The picture holds every step, and shows the last."""
        case = GRAPHS[name]
        steps = run(search, case)
        captions = [f"Only the start, {case.start}, is waiting."]
        captions += [_caption(case, before, step) for before, step in pairwise(steps)]
        frames = "".join(
            f'<g class="step" data-caption="{escape(caption)}">'
            f"{drawing.graph(case, step, _notes(search, case, step))}</g>"
            for step, caption in zip(steps, captions, strict=True)
        )
        description = f"{NAMES[search]} finds {_outcome(case, steps[-1])}."
        if self._path(name) not in self.figures:
            description = f"{_in_words(case)} {description}"
        svg = drawing.svg(drawing.GRAPH_HEIGHT, description, frames)
        picture = self._show(f"{name}-{search}", description, svg)
        rows = [f"|{step.taken}|{_frontier(search, case, step)}|" for step in steps[1:]]
        return "\n".join([picture, "", "|Takes|Frontier afterwards|", "|-|-|", *rows])

    def maze(self, search: str) -> str:
        case = maze_case(str(MAZE))
        last = run(search, case)[-1]
        heading = f"{NAMES[search]}: {len(last.expanded)} expanded, cost {case.cost(last.path)}"
        return self._show(f"maze-{search}", heading, drawing.maze(case, last, heading))

    def _path(self, name: str) -> str:
        return f"{self.folder}/{name}.svg"

    def _show(self, name: str, description: str, svg: str) -> str:
        self.figures[self._path(name)] = svg
        return f"![{description}]({self._path(name)})"


def run(search: str, case: Case) -> list[Step]:
    """Return the steps up to a goal, as made by the replay that judges a student's traces."""
    replay = SEARCHES[f"{search}_trace"].replay(case)
    paths = {case.start: [case.start]}
    steps = [Step(None, [], dict(replay.g), [case.start], frozenset())]
    while steps[-1].taken not in case.goals:
        state = steps[-1].waiting[0]
        if state not in case.goals:
            paths |= {child: [*paths[state], child] for child in replay.expand(state)}
        waiting = [each for each in replay.waiting if each != state]
        if search == "dfs":
            waiting.reverse()
        else:  # of two states that tie, the one that has waited longer goes first
            waiting.sort(key=lambda each: list(replay.scores(each).values())[-1])
        steps.append(Step(state, paths[state], dict(replay.g), waiting, frozenset(replay.expanded)))
    return steps


def _priority(search: str, case: Case, step: Step, state: Any) -> str:
    """Return what the search writes on a state that it has reached. BFS and DFS write nothing."""
    g, h = step.g[state], case.h.get(state, 0)
    return {"ucs": f"{g}", "greedy": f"{h}", "astar": f"{g}+{h}={g + h}"}.get(search, "")


def _in_words(case: Case) -> str:
    edges = ", ".join(f"{source}→{target} {cost}" for source, target, cost in case.triples())
    estimates = ", ".join(f"{state} {h}" for state, h in case.h.items())
    return f"Costs: {edges}. Values of h: {estimates}, otherwise 0."


def _estimates(case: Case) -> dict[Any, str]:
    return {state: f"h = {case.h.get(state, 0)}" for state in case.states}


def _notes(search: str, case: Case, step: Step) -> dict[Any, str]:
    """A state shows its priority once it is reached, and until then its h, if that matters."""
    unreached = _estimates(case) if search in ("greedy", "astar") else {}
    name = {"ucs": "g = ", "greedy": "h = "}.get(search, "")
    return unreached | {state: name + _priority(search, case, step, state) for state in step.g}


def _frontier(search: str, case: Case, step: Step) -> str:
    if step.taken in case.goals:
        return f"done: {_outcome(case, step)}"
    numbers = {state: _priority(search, case, step, state) for state in step.waiting}
    return ", ".join(f"{state} ({n})" if n else state for state, n in numbers.items())


def _caption(case: Case, before: Step, step: Step) -> str:
    if step.taken in case.goals:
        return f"Take {step.taken}. It is a goal, so the path is {_outcome(case, step)}."
    news = [_news(child, before, step) for child in case.edges[step.taken]]
    return " ".join([f"Take {step.taken}, and expand it.", *news])


def _news(child: Any, before: Step, step: Step) -> str:
    if child not in before.g:
        return f"{child} joins the frontier."
    if step.g[child] == before.g[child]:
        return f"{child} has been seen, and is not added again."
    change = "improves" if child in before.waiting else "is reopened"
    return f"{child} {change}: its g falls from {before.g[child]} to {step.g[child]}."


def _outcome(case: Case, last: Step) -> str:
    return f"{' '.join(last.path)}, at cost {case.cost(last.path)}"
