"""Puts the student's own functions behind the modules that their tests import."""

from __future__ import annotations

import sys
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from support.checks.parts.tests import facade
from support.checks.parts.tests.steered import Steered
from support.checks.worker import importing

REFUSALS = ("refuses-with-same-board", "refuses-with-illegal-state", "refuses-with-marked-board")
STEPS_PER_BOARD = 3  # a step is about the work of putting one state in a frontier


class StudentImplementation:
    """Their code uses the freedoms in `uses`. While that is None, searches are not steered."""

    def __init__(self, correct: Collection[str]) -> None:
        self.correct = correct  # the parts that pass their checks; no other is steered
        self.uses: Collection[str] | None = None
        self.called: set[str] = set()  # parts
        self.steps = 0

    def install(self) -> None:
        for name in facade.MODULES:
            module = ModuleType(name)
            with suppress(ImportError):
                module = import_module(name)
            sys.modules[f"your {name}"] = module
        self._board: Any = facade.create({})
        names = (*facade.PUZZLE_FUNCTIONS, *facade.METHODS)
        facade.Current.functions = {name: partial(self._puzzle, name) for name in names}
        facade.Current.functions |= {name: partial(self._search, name) for name in facade.SEARCHES}
        facade.Current.functions |= {name: partial(self._variant, name) for name in facade.VARIANTS}

    def _variant(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        self.called.add("variants")
        return importing.need("your more_search", name)(*arguments, **keywords)

    def _search(self, name: str, problem: Any) -> Any:
        self.called.add(name)
        search = importing.need("your search", name)
        if self.uses is None or name not in self.correct:
            return search(problem)
        steered = Steered(problem, name, self.uses)
        try:
            return steered.answer(search)
        finally:
            self.steps += len(steered.entries)

    def _puzzle(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        self.steps += STEPS_PER_BOARD
        if name == "__init__":
            arguments[0].tiles = list(arguments[1] if arguments[1:] else keywords["tiles"])
            return None
        self.called.add("puzzle")
        board: Any = next(iter(arguments), None)
        uses = self.uses or ()
        if name in ("applyOperators", "operatorNames"):
            return self._operators(board, uses)[name == "operatorNames"]
        if name == "illegal" and "never-illegal" in uses:
            return False
        if name == "illegal" and "refuses-with-marked-board" in uses:
            return getattr(board, "off_the_edge", False)
        if name == "illegal" and sorted(board.tiles) != list(range(9)):
            return True
        if name in ("__str__", "dictkey") and "other-drawing" in uses:
            letters = [chr(ord("a") + tile) for tile in board.tiles]
            return "".join(letters) if name == "__str__" else tuple(letters)
        home = self._their("EightPuzzle") if name in facade.METHODS else None
        function = getattr(home, name) if home else self._their(name)
        return self._call(function, *arguments, **keywords)

    def _their(self, name: str) -> Any:
        return importing.need("your eight_puzzle", name)

    def _call(self, function: Any, *arguments: Any, **keywords: Any) -> Any:
        """Call `function` on boards of the student's class, and copy back what it did to them."""
        given = [*arguments, *keywords.values()]
        theirs = [
            self._their("EightPuzzle")(list(each.tiles)) if isinstance(each, self._board) else each
            for each in given
        ]
        named = dict(zip(keywords, theirs[len(arguments) :], strict=True))
        result = function(*theirs[: len(arguments)], **named)
        for ours, own in zip(given, theirs, strict=True):
            if ours is not own and list(own.tiles) != list(ours.tiles):
                ours.tiles[:] = own.tiles
        return result

    def _operators(self, board: Any, uses: Collection[str]) -> tuple[list[Any], list[str]]:
        """Return the results and their names, with impossible moves refused as `uses` says."""
        before = list(board.tiles)
        results, names = self._call(lambda b: ([*b.applyOperators()], [*b.operatorNames()]), board)
        real = [not each.illegal() and list(each.tiles) != before for each in results]
        made = [self._board(each.tiles) for each, kept in zip(results, real, strict=True) if kept]
        if len(names) == len(results):
            names = [name for name, kept in zip(names, real, strict=True) if kept]
        if "other-operators" in uses:
            made.reverse()
            names = [f"{before[each.tiles.index(0)]} to {before.index(0)}" for each in made]
        for number in range(4 - len(made)) if set(REFUSALS) & set(uses) else ():
            made.insert(0, self._refusal(board, uses, number))
            names.insert(0, f"off the edge {number}")
        return made, names

    def _refusal(self, board: Any, uses: Collection[str], number: int) -> Any:
        if "refuses-with-same-board" in uses:
            return self._board(board.tiles) if number else board
        if "refuses-with-illegal-state" in uses:
            return self._board([-1] * 9)
        marked = self._board(board.tiles[::-1])
        marked.off_the_edge = True
        return marked
