"""The mistakes in the puzzle that we can name, and the lines that each is traced to."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from support.checks import Mistake, Outcome, Task
from support.checks.parts.puzzle.task import EQUALITY
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine, Tracing

Facts = dict[str, Any]  # one board's entry in answers.json


class Reply(NamedTuple):
    """What the student's code did with one board."""

    facts: Facts
    task: Task
    given: dict[str, Any]
    outcome: Outcome

    def located(self, locate: Locator, tracing: Tracing) -> Sequence[Place]:
        return locate(Traced(self, tracing))


class Traced(NamedTuple):
    """What a Locator is given: the reply on which a failure showed, and the means to trace it."""

    reply: Reply
    tracing: Tracing

    def lines(self, task: Task | None = None) -> list[TracedLine]:
        given = self.reply.given
        if "goals" in given:  # one is enough
            given = given | {"goals": given["goals"][:1]}
        return self.tracing.run(task or self.reply.task, [given])


Locator = Callable[[Traced], Sequence[Place]]


def returns(*methods: str, task: Task | None = None) -> Locator:
    """Name the line at which the first of these methods that is called returns."""

    def locate(traced: Traced) -> list[Place]:
        for method in methods:
            for line in traced.lines(task):
                if line.function != method or line.returned is None:
                    continue
                if isinstance(line.statement, ast.Return):
                    return [line.place(f"{method} returns here")]
                end = line.statement.end_lineno or 0
                return [Place(line.file, end, role=f"{method} ends with no return")]
        return []

    return locate


def computes(traced: Traced, in_helpers: bool = True) -> list[Place]:
    """Name the line that adds up the function's answer, or else the one that returns it."""
    lines, function = traced.lines(), traced.reply.given["function"]
    in_helpers &= function != "heuristic"  # whose helpers have checks of their own
    calls = [line for line in lines if line.function == function and not line.caller]
    if not calls:
        return []
    own = [line for line in lines if [*line.outwards()][-1].call == calls[0].call]
    last = [line for line in own if line.call == calls[0].call][-1]
    adding = [line for line in own if _adds_up(line) and (in_helpers or line.function == function)]
    line = adding[-1] if adding else last.source_of(getattr(last.statement, "value", None))
    return [line.place(f"{function} is computed here")]


def _adds_up(line: TracedLine) -> bool:
    match line.statement:
        case ast.AugAssign(value=ast.Constant()) if isinstance(
            line.after and line.after.statement, ast.While
        ):
            return False  # the step of a loop
        case ast.AugAssign():
            return True
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.BinOp(left=left)):
            return name in {getattr(node, "id", "") for node in ast.walk(left)}
    return any(getattr(node, "id", "") == "sum" for node in line.nodes())


def divides(traced: Traced) -> list[Place]:
    lines = [line for line in traced.lines() if line.has(ast.Div)]
    return [lines[0].place("this divides with /")] if lines else computes(traced)


def allows_wrap(traced: Traced) -> list[Place]:
    """Name the last test of a number that was passed before the wrong board was made."""
    facts, _, _, outcome = traced.reply
    wrong = next(board for board in outcome.seen["moved"] if board in facts["wraps"])
    lines = [line for line in traced.lines() if [*line.outwards()][-1].function == "applyOperators"]
    test = None
    for line in lines:
        test = line if line.has(ast.Compare) and line.has(ast.Constant) else test
        if test and any("".join(values).endswith(wrong) for _, values in line.calls):
            return [test.place("this test allows the move")]
    bounds = [line for line in lines if line.has(ast.Lt, ast.LtE, ast.Gt, ast.GtE)]
    return [line.place("a move's square is tested here") for line in bounds[-1:]]


def changes_tiles(traced: Traced) -> list[Place]:
    """Name the line that gives the board's own list a second name, or else changes it."""
    lines = [line for line in traced.lines() if line.function != "__init__"]
    for index, line in enumerate(lines):
        for changed in filter(None, map(_changed_by, line.nodes())):
            if getattr(changed, "attr", "") == "tiles" or ast.unparse(changed).startswith("self."):
                return [line.place("the board's own list is changed here")]
            naming = [ln for ln in lines[:index] if _assigns(ln, getattr(changed, "id", "?"))]
            if naming and isinstance(getattr(naming[-1].statement, "value", None), ast.Attribute):
                return [naming[-1].place("this is the board's own list, not a copy")]
    return []


def _changed_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Subscript(value, ctx=ast.Store() | ast.Del()):
            return value
        case ast.Call(ast.Attribute(value, "remove" | "pop" | "sort")):
            return value
    return None


def _assigns(line: TracedLine, name: str) -> bool:
    targets = getattr(line.statement, "targets", ())
    return any(getattr(target, "id", "") == name for target in targets)


MISTAKES = (
    Mistake(
        "changes-original",
        "Your code changes an existing board, which a search may still need.",
        question="Do you work on a copy of its list, or on another name for the same list?",
        located_by=changes_tiles,
    ),
    Mistake(
        "moves-wrap",
        "The blank leaves the board at one edge and comes back at another. Squares that are next "
        "to each other in the list may be in different rows, and a negative index counts from the "
        "end.",
        question="Which row and column is the blank in?",
        located_by=allows_wrap,
    ),
    Mistake(
        "missing-move",
        "A legal move is missing from applyOperators().",
        question="From each square, does your blank go in every direction where there is a tile?",
    ),
    Mistake(
        "names-mismatch",
        "Your operatorNames() and applyOperators() return lists of different lengths.",
        question="When you leave a move out, do you leave out its name too?",
    ),
    Mistake(
        "names-out-of-order",
        "A name in operatorNames() does not match the move at the same index in applyOperators().",
        question="Do the two lists have the moves in the same order?",
    ),
    Mistake(
        "equals-ignores-other",
        "A board's equals() gives the same answer whichever board it is compared with.",
        question="Where does it look at `other`?",
    ),
    Mistake(
        "equals-gives-array",
        "Your equals() gives an array with an answer for each square, and not True or False.",
        question="How can you ask numpy whether all of them are true?",
    ),
    Mistake(
        "unhashable-state",
        "Your boards have no hash, so they cannot go in a set. A class that defines __eq__ loses "
        "its hash, and the base class already gives you both.",
        question="Do you need your own __eq__?",
        located_by=returns("__eq__", task=EQUALITY),
    ),
    Mistake(
        "key-disagrees",
        "Your dictkey(), which is str(board) unless you wrote your own, does not agree with "
        "equals().",
        question="Do two boards have the same key exactly when they are equal?",
    ),
    Mistake(
        "hash-disagrees",
        "Two equal boards have different hashes, so a set treats them as different.",
        question="What does your __hash__ depend on, and do you need your own?",
        located_by=returns("__hash__"),
    ),
    Mistake(
        "blank-counted",
        "Your function counts the blank as if it were a tile.",
        question="Where should it skip the blank?",
    ),
    Mistake(
        "blank-subtracted",
        "Your function always takes one off for the blank, even if the blank is in its place.",
        question="How can you leave the blank out of the count to begin with?",
    ),
    Mistake(
        "skips-wrong-tile",
        "Your function counts the blank, and skips the tile whose number is the blank's position.",
        question="Is the number that you test a position in the list, or a tile?",
    ),
    Mistake(
        "flat-indices",
        "Your function works from how far apart two squares are in the list, and not from the row "
        "and column of each.",
        question="Positions 2 and 3 differ by one, but how many moves apart are those squares?",
    ),
    Mistake(
        "true-division",
        "Your answer is not a whole number, but it should count moves or tiles.",
        question="What does / give for two whole numbers, and how do you get the row of a "
        "position?",
        located_by=divides,
    ),
    Mistake(
        "goal-ignored",
        "Your function gives the same answer for every goal.",
        question="Where does it use the argument `goal`?",
        located_by=partial(computes, in_helpers=False),
    ),
    Mistake(
        "heuristic-unfinished",
        "Your function gives the same answer for every board.",
        question="Is it finished, and does it return what it computes?",
        located_by=partial(computes, in_helpers=False),
        symptom=True,
    ),
)
BY_ID = {mistake.id: mistake for mistake in MISTAKES}
