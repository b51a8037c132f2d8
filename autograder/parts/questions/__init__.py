"""The questions, with the key to those that do not check themselves."""

from dataclasses import replace

from autograder import ROOT
from autograder.parts.questions import key
from autograder.parts.questions.pool import draw_pool
from support.checks import Context, Sample, Settings, Verdict
from support.checks.parts import questions
from support.checks.parts.questions import grading
from support.checks.parts.questions.grading import FILE
from support.checks.parts.questions.variant import variant_of


def grade(context: Context) -> list[Verdict | None]:
    """A round without the seed may be shown early, so it judges no more than the local check."""
    return grading.judge(context, None if context.seed is None else key.judge)


def samples(settings: Settings) -> list[Sample]:
    solution = (ROOT / "solution" / FILE).read_text(encoding="utf-8")
    ours, another = (
        solution + key.as_code(key.right_answers(variant_of(student, settings.drawn)))
        for student in ("student@example.edu", "another@example.edu")
    )
    all_true = ours + "true_or_false = [True] * 10\n"
    return [
        *[Sample("questions: this term's answers", (), {FILE: ours})] * bool(settings.drawn),
        Sample("questions: another variant", ("questions",), {FILE: another}),
        Sample(
            "questions: everything true",
            ("questions",),
            {FILE: all_true},
            faulty=True,
            diagnosis="statement-wrong",
        ),
    ]


PART = replace(questions.PART, grade=grade, draw=draw_pool, samples=samples, uses_submitters=True)
