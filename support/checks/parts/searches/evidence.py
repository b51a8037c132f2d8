"""Questions about a whole set of runs, and about the code, from which a mistake can be told.

One failing run fits many diagnoses. A diagnosis counts only when every run fits it.
"""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from support.audit import TOLERANCE
from support.checks.parsing import statements, word
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.replay import LeastFirst, Replay
from support.checks.parts.searches.rules import Violations, judge
from support.checks.parts.searches.run import Run

ENOUGH_RUNS = 8
Definition = ast.FunctionDef | ast.ClassDef


class Node(NamedTuple):
    """A waiting state, with everything that a mistaken priority might be made of."""

    g: float
    h: float
    edges: tuple[float, ...] = ()  # the costs along its path
    hs: tuple[float, ...] = ()  # the estimates of its ancestors
    name: Any = None  # the state itself


Priority = Callable[[Node], float]


class Evidence:
    """In `judged`, a path that is only backwards or lacks an end has been corrected."""

    def __init__(self, judged: dict[Run, Violations], code: Code, form: Any = None) -> None:
        self.judged, self.code = judged, code
        self.form = form  # a causes.Form, if every wrong path has that one

    def breaking(self, *rules: str) -> list[Run]:
        return [run for run, violations in self.judged.items() if violations.keys() & set(rules)]

    def only_when(self, holds: Callable[[Case], Any], *rules: str) -> bool:
        """Say whether those rules are broken only on cases of one kind."""
        return all(holds(run.case) for run in self.breaking(*rules))

    @cached_property
    def _small(self) -> list[Run]:
        return [run for run in self.judged if not (run.case.is_edge_case or run.case.is_large)]

    @cached_property
    def ordinary(self) -> list[Run]:
        """The runs on small cases that are not edge cases, and that did not crash on a tie."""
        return [run for run in self._small if not compares_nodes(run)]

    @cached_property
    def on_trees(self) -> list[Run]:
        return [run for run in self.ordinary if run.case.is_tree]

    @cached_property
    def solved(self) -> list[Run]:
        return [run for run in self.ordinary if run.path and "answer" not in self.judged[run]]

    @cached_property
    def wrong_answers(self) -> list[Run]:
        """The ordinary runs that had a path to find, and did not return one."""
        return [run for run in self.ordinary if run.case.solvable and "answer" in self.judged[run]]

    @cached_property
    def solvable(self) -> list[Run]:
        return [run for run in self._small if run.case.solvable]

    @cached_property
    def is_attempt(self) -> bool:
        """Whether there is a search to find fault with, and not only a sketch or a constant."""
        goes_far = any(len(set(run.asked)) > 3 and run.tested for run in self.judged)
        return goes_far or self.code.has_outline

    @cached_property
    def searches(self) -> bool:
        """Whether its runs get far enough. A run that stops early matches every diagnosis."""
        plain = [run for run in self.on_trees if run.case.solvable]
        return len(plain) >= ENOUGH_RUNS and sum(run.finished for run in plain) > 0.8 * len(plain)

    def usually_keeps(self, *rules: str) -> bool:
        """Say whether those rules hold on the plainest cases: trees with a goal to reach."""
        plain = [run for run in self.on_trees if run.case.solvable]
        return bool(plain) and not set(plain) & set(self.breaking(*rules))

    def steps_like(self, replay: Callable[[Case], Replay]) -> bool:
        """Say whether the expansions on trees are always those of another algorithm."""
        for run in self.on_trees:
            other = replace(run.algorithm, replay=replay)
            if "order" in judge(Run(other, run.case, run.expansions, trouble=run.trouble)):
                return False
        return self.searches

    @cached_property
    def tree_choices(self) -> list[tuple[Node, Node]]:
        """Each (chosen, passed over) pair. Trees are used, as no state is reached twice."""
        return [pair for run in self.on_trees for pair in choices(run)]

    def explained_by(self, *priorities: Priority) -> bool:
        """Say whether the order on trees follows one of `priorities`."""
        return any(
            all(key(chosen) <= key(other) + TOLERANCE for chosen, other in self.tree_choices)
            for key in priorities
        )

    def ordered_by(self, *priorities: Priority) -> bool:
        """Say whether it follows one of them, and not the right one."""
        return self.misorders and self.explained_by(*priorities)

    @cached_property
    def priority(self) -> Priority:
        """The right priority, for a search that has one."""
        run = next(iter(self.judged))
        replay = run.algorithm.replay(run.case)
        assert isinstance(replay, LeastFirst)
        return lambda node: replay.priority(node.g, node.h)

    @cached_property
    def misorders(self) -> bool:
        return self.searches and not self.explained_by(self.priority)

    @cached_property
    def in_wrong_order(self) -> bool:
        """Whether it gets through trees, and yet takes some state too soon."""
        return self.searches and any("order" in self.judged[run] for run in self.on_trees)

    @property
    def fits_some_weight(self) -> bool:
        """Whether there is a w for which g + w * h explains the order on trees."""
        low, high = -math.inf, math.inf
        for chosen, other in self.tree_choices:
            more_h, less_g = chosen.h - other.h, other.g - chosen.g + TOLERANCE
            if more_h > 0:
                high = min(high, less_g / more_h)
            elif more_h < 0:
                low = max(low, less_g / more_h)
            elif less_g < 0:
                return False
        return low <= high

    def statistic_is(self, key: str, *guesses: Callable[[Run], float], within: float = 0) -> bool:
        """Say whether a statistic always equals one of the `guesses`."""
        runs = [run for run in self.solved if run.case.is_tree or key != "max_frontier_size"]
        if len(runs) < ENOUGH_RUNS or len({run.stats.get(key) for run in runs}) < 3:
            return False

        def fits(guess: Callable[[Run], float], run: Run) -> bool:
            value = run.stats.get(key)
            return isinstance(value, float | int) and abs(value - guess(run)) <= within

        return any(all(fits(guess, run) for run in runs) for guess in guesses)


def compares_nodes(run: Run) -> bool:
    """Say whether it was stopped by a tie between two objects of the student's own."""
    pattern = r"TypeError: '[<>]=?' not supported .* of '(?!None|Unorderable)(\w+)' and '\1'"
    return run.trouble is not None and bool(re.match(pattern, run.trouble.detail))


def choices(run: Run) -> Iterator[tuple[Node, Node]]:
    """Pair each first expansion on a tree with each state that it was preferred to."""
    case = run.case
    waiting = {case.start: Node(0, case.h.get(case.start, 0), name=case.start)}
    for state in dict.fromkeys(run.expansions):
        if state not in waiting or state in case.goals:
            return
        node = waiting.pop(state)
        yield from ((node, other) for other in waiting.values())
        for child, cost in case.edges[state].items():
            g, h = node.g + cost, case.h.get(child, 0)
            waiting[child] = Node(g, h, (*node.edges, cost), (*node.hs, node.h), child)


class Code:
    """A search's function, with the functions and classes of its file that it leads to."""

    def __init__(self, source: str, function: str) -> None:
        defined = {each.name: each for each in statements(source) if isinstance(each, Definition)}
        self.nodes: list[ast.AST] = []
        self.functions: list[ast.FunctionDef] = []
        reached = [function] if function in defined else []
        for name in reached:
            nodes = [node for each in _reachable(defined[name]) for node in ast.walk(each)]
            self.functions += [n for n in ast.walk(defined[name]) if isinstance(n, ast.FunctionDef)]
            self.nodes += nodes
            reached += sorted({word(node) for node in nodes} & defined.keys() - {*reached})

    @cached_property
    def words(self) -> set[str]:
        return set(map(word, self.nodes))

    @property
    def has_outline(self) -> bool:
        """Whether it goes through successors, inside a loop or a recursion."""
        loops = [node for node in self.nodes if isinstance(node, ast.For | ast.comprehension)]
        recurses = any(f.name in map(word, ast.walk(f)) for f in self.functions)
        repeats = recurses or len(loops) > 1 or any(isinstance(n, ast.While) for n in self.nodes)
        return bool(loops) and repeats and "get_successors" in self.words

    @cached_property
    def heaps(self) -> set[str]:
        """The lists that go to heapq, unless they are put in order again."""
        calls = (n for n in self.nodes if isinstance(n, ast.Call) and n.args)
        heaps = {word(n.args[0]) for n in calls if word(n.func) in ("heappush", "heappop")}
        return set() if {"heapify", "sort"} & self.words else heaps

    @cached_property
    def disturbs_heap(self) -> list[int]:
        """The lines that add to a heap, or take from it, without heapq."""
        lines = []
        for node in self.nodes:
            match node:
                case ast.Call(ast.Attribute(heap, "pop" | "remove" | "append" | "insert")):
                    lines += [node.lineno] * (word(heap) in self.heaps)
                case ast.Subscript(heap, ctx=ast.Del()):
                    lines += [node.lineno] * (word(heap) in self.heaps)
        return sorted(lines)

    @cached_property
    def changes_entry(self) -> list[int]:
        """The lines that may change an entry of a heap where it lies."""
        lines = []
        for node in self.nodes if self.heaps else ():
            match node:
                case ast.Subscript(whole, key, ast.Store()):
                    is_item = isinstance(key, ast.Constant) and key.value == 0
                    lines += [node.lineno] * (word(whole) in self.heaps or is_item)
                case ast.Attribute(owner, field, ast.Store()) if word(owner) != "self":
                    lines += [node.lineno] * (field in self._compared)
        return sorted(lines)

    @cached_property
    def _compared(self) -> set[str]:
        """The attributes by which the student's own objects are put in order."""
        methods = (each for each in self.functions if each.name == "__lt__")
        fields = (node.target for node in self.nodes if isinstance(node, ast.AnnAssign))
        return {*(word(n) for each in methods for n in ast.walk(each)), *map(word, fields)}


def _reachable(definition: Definition) -> list[ast.AST]:
    """Leave out whatever stands below a `return` or `raise` at the top of a function."""
    body = definition.body
    ends = (n for n, each in enumerate(body, 1) if isinstance(each, ast.Return | ast.Raise))
    defaults = [definition.args] if isinstance(definition, ast.FunctionDef) else []
    return [*defaults, *body[: next(ends, None)]]
