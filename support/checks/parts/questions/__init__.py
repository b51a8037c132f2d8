"""Questions to reason about, in a variant of each student's own.

STUDENT -> variant -> sheet, for the student to read
answers.py -> task -> reading -> traces, counterexamples, or a key that only the grader has
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from support.checks import Check, Command, Context, Mistake, Part, Verdict
from support.checks.parts.questions.questions import FILE, QUESTIONS

FORM = Check("the other answers can be read (not marked here)", 0, id="form")
MISTAKES = (
    Mistake("student-missing", summary="STUDENT is not filled in."),
    Mistake("student-mismatch", summary="STUDENT is not the address of a submitter."),
    Mistake("answer-unreadable", summary="An answer is not in a form that can be read."),
    Mistake("trace-out-of-turn", summary="A trace takes a state while another should go first."),
    Mistake("trace-not-waiting", summary="A trace takes a state that is not on the frontier."),
    Mistake("trace-repeat", summary="A trace expands a state twice."),
    Mistake("trace-past-goal", summary="A trace goes on after the goal."),
    Mistake("trace-unfinished", summary="A trace stops before the goal's turn."),
    Mistake(
        "trace-figures",
        summary="A trace of A* has the right order, but a wrong or missing g, h or f.",
    ),
    Mistake("graph-too-large", summary="A counterexample has more than six states."),
    Mistake(
        "graph-not-admissible",
        summary="A counterexample's heuristic should be admissible, and is not.",
    ),
    Mistake(
        "graph-not-consistent",
        summary="A counterexample's heuristic should be consistent, and is not.",
    ),
    Mistake("graph-no-path", summary="A counterexample has no path to a goal."),
    Mistake(
        "graph-does-not-mislead",
        summary="The strategy finds a cheapest path on the counterexample.",
    ),
    Mistake("graph-needs-a-tie", summary="A counterexample works only if ties are broken one way."),
    Mistake("belief-wrong", summary="A belief state does not follow from the one before."),
    Mistake(
        "claim-wrong",
        summary="A heuristic is wrongly said to be admissible, consistent or dominant, or not.",
    ),
    Mistake("witness-wrong", summary="A right no has a witness that shows nothing, or has none."),
    Mistake("formula-wrong", summary="A formula gives a wrong number."),
    Mistake("statement-wrong", summary="A true statement is called false, or a false one true."),
    Mistake(
        "experiment-wrong", summary="A cost or a count of expansions fits no correct weighted A*."
    ),
    Mistake("weights-wrong", summary="The wrong weights are said to give UCS, or a cheapest path."),
    Mistake(
        "answer-incomplete",
        summary="An answer is right as far as it goes, but has places left open.",
    ),
)


def grade(context: Context) -> list[Verdict | None]:
    from support.checks.parts.questions import grading  # a course without this part never loads it

    return grading.judge(context)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--student", metavar="EMAIL", help=f"in place of STUDENT in {FILE}")
    parser.add_argument("--force", action="store_true", help="replace a questions.html of your own")


def show(context: Context, options: Namespace) -> int:
    from support.checks.parts.questions import command

    return command.show(context, options)


PART = Part(
    file=FILE,
    checks=(*(question.check for question in QUESTIONS), FORM),
    grade=grade,
    local_note="In questions, only the traces of searches and the counterexamples are checked and "
    "counted here. The grader marks the other answers too, and requires STUDENT to be the address "
    "of a submitter.",
    commands=(Command("questions", "show your own questions", show, add_options),),
    mistakes=MISTAKES,
    repairable=False,
)
