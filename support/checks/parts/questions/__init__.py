"""Questions to reason about, in a variant of each student's own.

STUDENT -> variant -> sheet, worded in sheet.md, for the student to read
answers.py -> task -> reading -> traces, counterexamples, or a key that only the grader has
"""

from support.checks import Check, Part
from support.checks.parts.questions.grading import FILE, QUESTIONS, judge
from support.checks.parts.questions.sheet import COMMAND

FORM = Check("the other answers can be read (not marked here)", 0, id="form")
MISTAKES = {
    "student-missing": "STUDENT is not filled in.",
    "student-mismatch": "STUDENT is not the address of a submitter.",
    "answer-unreadable": "An answer is not in a form that can be read.",
    "trace-out-of-turn": "A trace takes a state while another should go first.",
    "trace-not-waiting": "A trace takes a state that is not on the frontier.",
    "trace-repeat": "A trace expands a state twice.",
    "trace-past-goal": "A trace goes on after the goal.",
    "trace-unfinished": "A trace stops before the goal's turn.",
    "trace-figures": "A trace of A* has the right order, but a wrong or missing g, h or f.",
    "graph-too-large": "A counterexample has more than six states.",
    "graph-not-admissible": "A counterexample's heuristic should be admissible, and is not.",
    "graph-not-consistent": "A counterexample's heuristic should be consistent, and is not.",
    "graph-no-path": "A counterexample has no path to a goal.",
    "graph-does-not-mislead": "The strategy finds a cheapest path on the counterexample.",
    "graph-needs-a-tie": "A counterexample works only if ties are broken one way.",
    "belief-wrong": "A belief state does not follow from the one before.",
    "claim-wrong": "A heuristic is wrongly said to be admissible, consistent or dominant, or not.",
    "witness-wrong": "A right no has a witness that shows nothing, or has none.",
    "formula-wrong": "A formula gives a wrong number.",
    "statement-wrong": "A true statement is called false, or a false one true.",
    "experiment-wrong": "A cost or a count of expansions fits no correct weighted A*.",
    "weights-wrong": "The wrong weights are said to give UCS, or a cheapest path.",
    "answer-incomplete": "An answer is right as far as it goes, but has places left open.",
}

PART = Part(
    file=FILE,
    checks=(*(question.check for question in QUESTIONS), FORM),
    grade=judge,
    local_note="In questions, only the traces of searches and the counterexamples are checked and "
    "counted here. The grader marks the other answers too, and requires STUDENT to be the address "
    "of a submitter.",
    commands=(COMMAND,),
    mistakes=MISTAKES,
    repairable=False,
)
