"""Runs in the worker: turns what answers.py holds into plain data. It judges nothing.

Each task is given the name of an answer, and the arguments on which to try it if it is a function.
"""

import reprlib
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from support.checks import Task
from support.checks.worker import errors, importing
from support.graph import DirectedGraph

MOST_STATES = 6
MOST_CHARACTERS = 2000
COLLECTIONS = (list, tuple, set, frozenset, range)


def _answer(name: str) -> Any:
    value = importing.need("answers", name)
    if value is None or value is ... or (isinstance(value, str) and not value.strip()):
        raise errors.Stop("not-written", "")
    return value


def typed(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Note the text of each item of the answer, so that a list reads like a string."""
    name, value = given["name"], _answer(given["name"])
    items = _texts(value)
    if sum(len(item) + 1 for item in items) > MOST_CHARACTERS:
        raise errors.Stop("wrong-type", f"{name} is over {MOST_CHARACTERS:,} characters long")
    seen.update(items=items, ordered=not isinstance(value, set | frozenset))


def _texts(value: Any) -> list[str]:
    value = value.tolist() if hasattr(value, "tolist") else value  # from numpy
    if not isinstance(value, (Mapping, *COLLECTIONS)):
        return [str(value)]
    items = value.items() if isinstance(value, Mapping) else value
    return [" ".join(_texts(item)) for item in items]


def graph(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Note a graph with its states numbered. Numbers go as text, since one may be infinite."""
    name, problem = given["name"], _answer(given["name"])
    if not isinstance(problem, DirectedGraph):
        raise errors.Stop("wrong-type", f"{name} is {reprlib.repr(problem)}, not a DirectedGraph")
    states = problem.all_states()
    seen.update(size=len(states))
    if len(states) <= MOST_STATES:
        seen["start"] = states.index(problem.get_start_state())
        seen["states"] = [
            {
                "name": str(state)[:20],
                "goal": bool(problem.is_goal_state(state)),
                "h": str(float(problem.heuristic(state))),
                "costs": [str(float(problem.get_successors(state).get(t, "inf"))) for t in states],
            }
            for state in states
        ]


def function(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Note what a formula gives for each list of arguments."""
    name, formula = given["name"], _answer(given["name"])
    if not callable(formula):
        raise errors.Stop("wrong-type", f"{name} is {reprlib.repr(formula)}, not a function")
    seen["values"] = []
    for arguments in given["arguments"]:
        value = formula(*arguments)
        if not isinstance(value, Real):
            call = f"{name}({', '.join(map(str, arguments))})"
            raise errors.Stop("wrong-type", f"{call} is {reprlib.repr(value)}, not a number")
        too_long = isinstance(value, Integral) and int(value).bit_length() > 1000
        seen["values"].append("inf" if too_long else str(float(value)))


STATE = {"name": str, "goal": bool, "h": str, "costs": [str]}
TYPED = Task(typed, {"items": [str], "ordered": bool})
GRAPH = Task(graph, {"size": int, "start": (int, None), "states": ([STATE], None)})
FUNCTION = Task(function, {"values": [str]})
