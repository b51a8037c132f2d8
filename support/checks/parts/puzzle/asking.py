"""What the puzzle's checks share: asking about each board, and wording a failure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import repeat
from typing import Any, NamedTuple

from support.boards import draw_boards
from support.checks import Mistake, Probe, Task, Verdict
from support.checks.student import Outcome, StudentCode
from support.checks.text import paragraph, printable
from support.checks.trouble import Place
from support.checks.verdict import ONE_FAULT

Facts = dict[str, Any]  # one board's entry in answers.json
Test = Callable[[Facts, Any], Verdict | None]  # takes what was seen, and returns a failure

STEPS = 25_000  # for the student's code on one board


class Reply(NamedTuple):
    facts: Facts
    task: Task
    given: dict[str, Any]
    outcome: Outcome


#: Takes a failure, the reply on which it showed and a Tracing, and returns the places of the fault.
Locator = Callable[[Verdict, Reply, Any], list[Place]]


MISTAKES = (
    Mistake(
        "changes-original",
        "Your code changes an existing board, which a search may still need.",
        question="Do you work on a copy of its list, or on another name for the same list?",
    ),
    Mistake(
        "moves-wrap",
        "The blank leaves the board at one edge and comes back at another. Squares that are next "
        "to each other in the list may be in different rows, and a negative index counts from the "
        "end.",
        question="Which row and column is the blank in?",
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
    ),
    Mistake(
        "goal-ignored",
        "Your function gives the same answer for every goal.",
        question="Where does it use the argument `goal`?",
    ),
    Mistake(
        "heuristic-unfinished",
        "Your function gives the same answer for every board.",
        question="Is it finished, and does it return what it computes?",
        symptom=True,
    ),
)
BY_ID = {mistake.id: mistake for mistake in MISTAKES}


def ask(
    student: StudentCode, task: Task, answers: list[Facts], keys: Sequence[str] = (), **given: str
) -> list[Reply]:
    """Run a task on each board. It is told only the board and `keys`, never an answer."""
    inputs = [given | {key: facts[key] for key in ("board", *keys)} for facts in answers]
    return list(map(Reply, answers, repeat(task), inputs, student.run(task, inputs)))


def first_failure(answered: list[Reply], test: Test, locate: Locator | None = None) -> Verdict:
    """Return the first failure, with probes for it and for the last, or else a pass."""
    failing = [each for each in answered if each.outcome.trouble or test(*_seen(each))]
    if not failing:
        return Verdict()
    facts, _, _, outcome = failing[0]
    if trouble := outcome.trouble:
        about_board = trouble.kind in ("error", "timeout", "recursion")
        verdict = Verdict.troubled(trouble, draw(("board", facts["board"])) * about_board)
        if not verdict.repairable:
            return verdict
    else:
        verdict = test(facts, outcome.seen) or Verdict(0)
    probes = tuple(_probe(each, test) for each in (failing[0], *failing[1:][-1:]))
    # The same mistake in another function is another fault. The same error is not.
    cause = trouble or (
        failing[0].task.name,
        failing[0].given.get("function"),
        verdict.diagnosis,
        getattr(test, "__name__", ""),
    )
    located = (
        partial(locate, verdict, failing[0])
        if locate and not (trouble and trouble.frames)
        else None
    )
    return replace(verdict, printed=outcome.printed, probes=probes, locate=located, cause=cause)


def as_one_fault(verdict: Verdict) -> Verdict:
    """Give a failure the credit of a check that is right but for this."""
    return replace(verdict, credit=ONE_FAULT) if verdict.failed else verdict


def _seen(answer: Reply) -> tuple[Facts, Any]:
    return answer.facts, answer.outcome.seen


def _probe(answer: Reply, test: Test) -> Probe:
    def passes(outcomes: list[Outcome]) -> bool:
        return not test(answer.facts, outcomes[0].seen)

    def progress(outcomes: list[Outcome]) -> tuple[float, ...]:
        return (0, 0) if outcomes[0].trouble else (1, passes(outcomes))

    return Probe(answer.task, [answer.given], passes, STEPS, progress=progress)


@lru_cache(maxsize=256)  # most edits that are screened fail just as the code did
def failure(text: str, diagnosis: str | None, *boards: tuple[str, str], facts: str = "") -> Verdict:
    outcome = printable(text, 400)
    blocks = filter(None, [draw(*boards), paragraph(outcome), facts])
    return replace(Verdict.of(BY_ID.get(diagnosis or ""), "\n\n".join(blocks)), outcome=outcome)


def draw(*boards: tuple[str, str]) -> str:
    """Draw boards that are nine digits, and quote anything else."""
    proper = [(label, board) for label, board in boards if len(board) == 9 and board.isdecimal()]
    drawn = draw_boards(*((label, [int(tile) for tile in board]) for label, board in proper))
    odd = [
        f"{label}: {printable(board, 80)}"
        for label, board in boards
        if (label, board) not in proper
    ]
    return "\n".join([drawn, *odd])
