"""What the puzzle's checks share: asking about each board, and wording a failure."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from support.boards import draw_boards
from support.checks import Outcome, Probe, Task, Verdict
from support.checks.parts.puzzle.mistakes import BY_ID, Facts, Locator, Reply
from support.checks.student import StudentCode
from support.checks.text import paragraph, printable
from support.checks.verdict import ONE_FAULT

Failures = Iterator[Verdict]  # only the first is ever taken
Test = Callable[[Facts, Any], Failures]  # takes what was seen on one board

STEPS = 25_000  # for the student's code on one board


def ask(
    student: StudentCode, task: Task, answers: list[Facts], keys: Sequence[str] = (), **given: str
) -> list[Reply]:
    """Run a task on each board. It is told only the board and `keys`, never an answer."""
    inputs = [given | {key: facts[key] for key in ("board", *keys)} for facts in answers]
    return list(map(Reply, answers, repeat(task), inputs, student.run(task, inputs)))


def first_failure(replies: list[Reply], test: Test, locate: Locator | None = None) -> Verdict:
    """Return the first failure, with probes for it and for the last, or else a pass.

    `locate` finds its line, except for an error with a traceback and a mistake with `located_by`.
    """
    failing = [r for r in replies if r.outcome.trouble or any(test(r.facts, r.outcome.seen))]
    if not failing:
        return Verdict()
    facts, task, given, outcome = failing[0]
    if trouble := outcome.trouble:
        about_board = trouble.kind in ("error", "timeout", "recursion")
        verdict = Verdict.troubled(trouble, draw(("board", facts["board"])) * about_board)
        if not verdict.repairable:
            return verdict
    else:
        verdict = next(test(facts, outcome.seen))
        # The same mistake in another function is another fault.
        cause = task, given.get("function"), verdict.diagnosis, getattr(test, "__name__", "")
        verdict = replace(verdict, cause=cause)
    if locate and not (trouble and trouble.frames):
        own = verdict.mistake and verdict.mistake.located_by
        verdict = replace(verdict, locate=partial(failing[0].located, own or locate))
    probes = tuple(_probe(each, test) for each in (failing[0], *failing[1:][-1:]))
    return replace(verdict, printed=outcome.printed, probes=probes)


def as_one_fault(verdict: Verdict) -> Verdict:
    """Give a failure the credit of a check that is right but for this."""
    return replace(verdict, credit=ONE_FAULT) if verdict.failed else verdict


def _probe(reply: Reply, test: Test) -> Probe:
    def passes(outcomes: list[Outcome]) -> bool:
        return not any(test(reply.facts, outcomes[0].seen))

    def progress(outcomes: list[Outcome]) -> tuple[float, ...]:
        return (0, 0) if outcomes[0].trouble else (1, passes(outcomes))

    return Probe(reply.task, [reply.given], passes, STEPS, progress=progress)


@lru_cache(maxsize=256)  # most edits that are screened fail just as the code did
def failure(text: str, diagnosis: str | None, *boards: tuple[str, str], table: str = "") -> Verdict:
    outcome = printable(text, 400)
    blocks = filter(None, [draw(*boards), paragraph(outcome), table])
    return replace(Verdict.of(BY_ID.get(diagnosis or ""), "\n\n".join(blocks)), outcome=outcome)


def draw(*boards: tuple[str, str]) -> str:
    """Draw boards that are nine digits, and quote anything else."""
    proper, odd = [], []
    for label, board in boards:
        if len(board) == 9 and board.isdecimal():
            proper.append((label, [int(tile) for tile in board]))
        else:
            odd.append(f"{label}: {printable(board, 80)}")
    return "\n".join([draw_boards(*proper), *odd])
