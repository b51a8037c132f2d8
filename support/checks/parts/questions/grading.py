"""Lists the questions, fetches each answer from the worker, reads it, and has it judged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from support.checks import Check, Context, Task, Verdict
from support.checks.parts.questions import counterexamples, reading, task, traces
from support.checks.parts.questions.reading import Unanswered, Unreadable
from support.checks.parts.questions.variant import (
    COMPARISONS,
    HEURISTICS,
    Variant,
    plain_address,
    variant_of,
)
from support.checks.text import paragraph, printable

FILE = "answers.py"
RETURNS = "def ...: return a_number"
FOR_EACH = '{"h1": "yes", "h2": "no %s", ...}'
FOR_PAIRS = '{"h1 >= h2": "no %s", ...}'
BOUND_WEIGHTS, BOUND_COSTS = (1, 1.25, 1.5, 2, 3, 10), (0, 1, 7, 40, 418)  # to try cost_bound on


@dataclass(frozen=True)
class Question:
    name: str  # in answers.py, and the id of its check
    title: str
    weight: float
    form: str  # shows how to write the answer
    task: Task = task.TYPED  # that fetches the answer
    checks_itself: bool = False  # if not, only the grader can judge it
    varies: bool = True  # whether it depends on STUDENT
    arguments: tuple[tuple[float, ...], ...] = ()  # on which a function is tried

    @property
    def check(self) -> Check:
        return Check(f"{self.name} {self.title}", self.weight, id=self.name)


def _trace(name: str, title: str, weight: float = 1, form: str = '"S A B G"') -> Question:
    return Question(name, title, weight, form, checks_itself=True)


def _counterexample(name: str) -> Question:
    title, form = "is a counterexample", "DirectedGraph.from_edges(...)"
    return Question(name, title, 2, form, task.GRAPH, checks_itself=True, varies=False)


def _formula(name: str, title: str, weight: float, *sizes: Sequence[float]) -> Question:
    tried = tuple(product(*sizes))
    return Question(name, title, weight, RETURNS, task.FUNCTION, varies=False, arguments=tried)


SECTIONS = {
    "Traces": (
        _trace("bfs_trace", "is a legal BFS"),
        _trace("dfs_trace", "is a legal DFS"),
        _trace("ucs_trace", "is a legal UCS"),
        _trace("greedy_trace", "is a legal greedy search"),
        _trace("astar_trace", "is a legal A*, with g, h and f", 2, '"S 0 4 4, A 1 3 4, ..."'),
    ),
    "A vacuum cleaner without sensors": (
        Question("vacuum_trace", "follows the belief state", 1, '"1 2 3; 2 3; 4 7; 7; 8"'),
    ),
    "Counterexamples": tuple(map(_counterexample, counterexamples.STRATEGIES)),
    "Three heuristics on a graph": (
        Question("table_admissible", "is right, with witnesses", 1, FOR_EACH % "A"),
        Question("table_consistent", "is right, with witnesses", 1, FOR_EACH % "A B"),
        Question("table_dominates", "is right, with witnesses", 0.5, FOR_PAIRS % "A"),
    ),
    "Three heuristics for pick-up and delivery": (
        Question("delivery_admissible", "is right, with witnesses", 1, FOR_EACH % "B1"),
        Question("delivery_consistent", "is right, with witnesses", 1, FOR_EACH % "S0 A0"),
        Question("delivery_dominates", "is right, with witnesses", 0.5, FOR_PAIRS % "B1"),
    ),
    "Counting states": (
        _formula("hanoi_states", "counts the states", 1, range(1, 11), range(3, 8)),
        _formula("delivery_states", "counts the states", 1, (7, 12, 25, 48, 100), range(1, 7)),
        _formula("dots_states", "counts the states", 1, (12, 13, 25, 48, 100), range(1, 11)),
        _formula("sliding_boards", "counts the reachable boards", 1, range(2, 5), range(2, 6)),
    ),
    "True or false": (Question("true_or_false", "is right", 3, "{1: True, 2: False, ...}"),),
    "The weight experiment": (
        Question("weight_results", "fit a correct search", 1.5, "{0: (cost, expanded), 1: ...}"),
        Question("ucs_weight", "is the weight that gives UCS", 0.5, "weight", varies=False),
        Question("optimal_weights", "promise a cheapest path", 0.5, "[weight, ...]", varies=False),
        _formula(
            "cost_bound", "is the most that a weight can cost", 0.5, BOUND_WEIGHTS, BOUND_COSTS
        ),
    ),
}
QUESTIONS = tuple(question for section in SECTIONS.values() for question in section)

#: Judges an answer that does not check itself, once it has been read.
Key = Callable[[Question, Variant, Any], Verdict]

NOT_WRITTEN = Verdict(
    0,
    f"This is not written yet. Put your email address in STUDENT, in {FILE},\n"
    "and then run: python lab.py questions",
    "not-written",
)
ONLY_THE_FORM = (
    "Only the form of these answers was checked. Whether they are right is not shown here, and "
    "this earns no points."
)


def judge(context: Context, key: Key | None = None) -> list[Verdict | None]:
    """Return a verdict for each question, and then one on the form of those left unjudged."""
    student, objection = read_student(context)
    variant = variant_of(student, context.settings.drawn)
    verdicts = {
        q: objection if objection and q.varies else _judge_one(context, q, variant, key)
        for q in QUESTIONS
    }
    blank = all(v and (v is objection or v.diagnosis == "not-written") for v in verdicts.values())
    if blank and objection and objection.diagnosis == "student-missing":
        verdicts = dict.fromkeys(QUESTIONS, NOT_WRITTEN)
    if not objection:  # so that staff can tell whose questions were answered
        first = next(q for q in QUESTIONS if q.checks_itself)
        verdicts[first] = replace(verdicts[first] or Verdict(), data={"student": student})
    if key:
        return [*verdicts.values(), None]
    # A fault of form is left to the last check, so that the points here never depend on it.
    faults = {q: verdict for q, verdict in verdicts.items() if verdict and not q.checks_itself}
    return [*(verdicts[q] if q.checks_itself else None for q in QUESTIONS), _form(faults)]


def read_student(context: Context) -> tuple[str, Verdict | None]:
    """Return STUDENT, and if it is unusable, the verdict for each question that needs it."""
    [outcome] = context.student(FILE).run(task.TYPED, [{"name": "STUDENT"}])
    items = outcome.seen["items"] or []
    student = plain_address("".join(items))
    submitters = list(filter(None, map(plain_address, context.submission.submitters)))
    wanted = " or ".join(f'STUDENT = "{printable(x, 254)}"' for x in submitters)
    wanted = wanted or 'STUDENT = "you@example.edu", using the address that you submit with'
    advice = f"In {FILE}, write {wanted}. Then answer what `python lab.py questions` shows."
    if len(items) != 1 or not student:
        text = paragraph(f"STUDENT must be one email address, which picks your questions. {advice}")
        if outcome.trouble and outcome.trouble.kind not in ("not-written", "missing"):
            return student, Verdict.troubled(outcome.trouble, text)
        return student, Verdict(0, text, "student-missing")
    if submitters and student not in submitters:
        text = f'STUDENT is "{printable(student, 80)}", which is not your address. {advice}'
        return student, Verdict(0, paragraph(text), "student-mismatch")
    return student, None


def _judge_one(
    context: Context, question: Question, variant: Variant, key: Key | None
) -> Verdict | None:
    """Each answer is fetched by itself, so that a broken one takes no other with it."""
    name = question.name
    given = {"name": name, "arguments": question.arguments}
    [outcome] = context.student(FILE).run(question.task, [given])
    unanswered = Verdict(0, f"{name} is not written yet.", "not-written")
    if trouble := outcome.trouble:
        if trouble.kind == "not-written":
            return unanswered
        return replace(Verdict.troubled(trouble, f"In {name}:"), printed=outcome.printed)
    try:
        if name in counterexamples.STRATEGIES:
            case = counterexamples.read_case(outcome.seen)
            return counterexamples.judge(counterexamples.STRATEGIES[name], case)
        answer = read(question, variant, outcome.seen)
        if name in traces.SEARCHES:
            return traces.judge(traces.SEARCHES[name], variant.graph, answer)
    except Unanswered:
        return unanswered
    except Unreadable as why:
        return Verdict(0, paragraph(f"We cannot read {name}: {why}."), "answer-unreadable")
    return key(question, variant, answer) if key else _without_witness(name, answer)


def _without_witness(name: str, answer: Any) -> Verdict | None:
    """Warn of a "no" that lacks its witness, since the grader will take points off for it."""
    claims = answer.items() if isinstance(answer, dict) else ()
    bare = [subject for subject, claim in claims if claim == reading.Claim(False)]
    text = f"In {name}, your no for {' and '.join(bare)} needs a witness."
    return Verdict(0, text, "witness-wrong") if bare else None


def read(question: Question, variant: Variant, seen: dict[str, Any]) -> Any:
    """Turn what the worker noted into the answer that it stands for."""
    if question.task is task.FUNCTION:
        try:
            return dict(zip(question.arguments, map(float, seen["values"]), strict=True))
        except ValueError:
            raise Unreadable("it must return a number for each size") from None
    name, items = question.name, seen["items"]
    if name in ("ucs_weight", "optimal_weights"):
        return reading.weights(items)
    if not seen["ordered"]:
        raise Unreadable("a set in { } has no order. Use a list in [ ], a dict or a string")
    if name in traces.SEARCHES:
        return reading.trace(items, variant.graph.states)
    if name == "vacuum_trace":
        return reading.beliefs(items, len(variant.moves))
    if name == "true_or_false":
        return reading.truths(items, len(variant.statements))
    if name == "weight_results":
        return reading.results(items)
    problem, quality = name.split("_")
    states = variant.table.graph.states if problem == "table" else variant.delivery.states
    subjects = [*map(" >= ".join, COMPARISONS)] if quality == "dominates" else HEURISTICS
    return reading.claims(items, subjects, states, 2 if quality == "consistent" else 1)


def _form(faults: dict[Question, Verdict]) -> Verdict:
    if not faults:
        return Verdict(1, paragraph(ONLY_THE_FORM))
    first = next(iter(faults.values()))
    if first is NOT_WRITTEN:
        return first
    blank = [q.name for q, verdict in faults.items() if verdict.diagnosis == "not-written"]
    texts = [verdict.text for q, verdict in faults.items() if q.name not in blank]
    texts += [paragraph(f"Not written yet: {', '.join(blank)}.")] if blank else []
    return Verdict(0, "\n\n".join(dict.fromkeys(texts)), first.diagnosis)
