"""A program that calls each function of a handout on a small problem, to see if one solves it.

It reads {file: text} as JSON, and prints a list of [file, function, kind of search].
"""

from __future__ import annotations

import ast
import builtins
import inspect
import io
import json
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from itertools import islice, pairwise, permutations
from types import ModuleType
from typing import Any

from support.checks.worker.guard import forbid_side_effects
from support.checks.worker.tracer import Tracer
from support.graph import DirectedGraph

START, GOAL = "start", "goal"
#: Four ways to the goal, as (the search that takes it, its states, the cost of each step).
ROUTES = [
    (kind, [START, *(f"{kind} {steps}.{step}" for step in range(1, steps)), GOAL], cost)
    for kind, steps, cost in (("dfs", 9, 5), ("bfs", 5, 9), ("astar", 7, 1), ("dfs", 8, 5))
]
MOST_STEPS = 30_000  # in one call
MOST_ARGUMENTS = 4
DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign


def main() -> None:
    code: dict[str, str] = json.load(sys.stdin)
    forbid_side_effects()
    found = []
    with redirect_stdout(io.StringIO()):
        for file, text in code.items():
            for name, function in _callables(file, text):
                found += [(file, name, kind) for kind in sorted(_kinds(function))]
    print(json.dumps(found))


def _problem() -> tuple[DirectedGraph, dict[str, dict[str, int]]]:
    """Put dead ends beside each step, so that only a real search reaches the goal."""
    edges: dict[str, dict[str, int]] = {GOAL: {}}
    for _, path, cost in ROUTES:
        for state, after in pairwise(path):
            left, right = f"left of {after}", f"right of {after}"
            edges.setdefault(state, {}).update({left: cost, after: cost, right: cost})
            edges |= {left: {}, right: {}}
    listed = [(state, after, cost) for state in edges for after, cost in edges[state].items()]
    return DirectedGraph.from_edges(listed, START, [GOAL]), edges


def _callables(file: str, text: str) -> Iterator[tuple[str, Callable[..., Any]]]:
    """Yield the functions of a text, and the methods of classes that can hold the problem."""
    library = file.startswith("support/")  # slow to load, so try only what expands states
    body = ast.parse(text).body if ".get_successors(" in text or not library else []
    named = [node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    named = [node for node in named if not library or ".get_successors(" in ast.unparse(node)]
    module = sys.modules["tried"] = ModuleType("tried")
    # Stub out each unknown name, so that a search which calls a hidden helper is still found.
    names = {each.id for node in named for each in ast.walk(node) if isinstance(each, ast.Name)}
    vars(module).update(dict.fromkeys(names - {*vars(builtins)}, lambda *given, **_: given))
    for node in body if named else ():
        if isinstance(node, DEFINITIONS):
            compiled = compile(ast.Module([node], []), file, "exec")
            _attempt(partial(exec, compiled, vars(module)), counted=False)
    for node in named:
        value = vars(module).get(node.name)
        if isinstance(value, type):
            for arguments in ([], [_problem()[0]]):
                if (instance := _attempt(partial(value, *arguments))) is not None:
                    for name in vars(value):
                        if name[:2] != "__" and callable(getattr(value, name, None)):
                            yield f"{node.name}.{name}", getattr(instance, name)
        elif callable(value) and not node.name.startswith("test"):
            yield node.name, value


def _kinds(function: Callable[..., Any]) -> set[str]:
    """Call it with whatever a search might ask for, and see which routes come back."""
    parameters = _attempt(lambda: inspect.signature(function).parameters.values()) or ()
    needed = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    problem, edges = _problem()
    graphs = [problem, problem.get_successors, edges]
    pool: list[Any] = [*graphs, START, GOAL, problem.is_goal_state, list, set, lambda *_: 0]
    if len(needed) < MOST_ARGUMENTS:
        pool += [deque, deque.pop, deque.popleft, lambda g, *_: g, 0, -1, 99]

    def routes(values: tuple[Any, ...]) -> set[str]:
        random.seed(0)
        fresh = (value() if isinstance(value, type) else value for value in values)
        return set(_routes_in(function(**dict(zip(needed, fresh, strict=True)))))

    kinds: set[str] = set()
    for values in permutations(pool, len(needed)) if len(needed) <= MOST_ARGUMENTS else ():
        if not values or any(value is graph for value in values for graph in graphs):
            kinds |= _attempt(partial(routes, values)) or set()
    return kinds


def _routes_in(value: Any, depth: int = 4) -> Iterator[str]:
    if isinstance(value, dict):
        back = [GOAL]  # if these are each state's parent
        while len(back) <= len(value) and isinstance(parent := value.get(back[-1]), str):
            back.append(parent)
        value = [back, *value.values()]
    if depth and isinstance(value, list | tuple | deque | Iterator):
        items = list(islice(value, 100))
        states = [item for item in items if isinstance(item, str) and item not in (START, GOAL)]
        yield from (kind for kind, path, _ in ROUTES if states in (path[1:-1], path[-2:0:-1]))
        for item in items:
            yield from _routes_in(item, depth - 1)


def _attempt(call: Callable[[], Any], counted: bool = True) -> Any:
    """Return what the call returns, or None if it fails or does not end."""
    try:
        with Tracer(lambda path: counted, MOST_STEPS):
            return call()
    except BaseException:
        return None
