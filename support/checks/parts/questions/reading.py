"""Reads answers however they were typed. Each reader takes the text of an answer's items."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from support.checks.parts.questions.variant import WEIGHTS
from support.checks.text import printable

NUMBER = r"\d{1,9}(?:\.\d+)?"
TOKEN = re.compile(rf"[^\W\d_]+|{NUMBER}")
YES, NO = ("yes", "y", "true", "t"), ("no", "n", "false", "f")
BLANK = ("none", "ellipsis")  # None and ..., as the worker writes them
FILLERS = {"and", "then", "at", "to", "from", "state", "edge", "witness", *BLANK}


class Unreadable(Exception):
    """The answer is not in a form that we can read. The message says why."""


class Unanswered(Exception):
    """The answer holds nothing but places that were left open."""


class TraceStep(NamedTuple):
    state: str
    figures: list[float]


class Claim(NamedTuple):
    holds: bool
    witness: tuple[str, ...] = ()  # a state, or the two ends of an edge


def _tokens(text: str, ignored: Collection[str] = ()) -> list[str]:
    if negative := re.search(r"(?<![\w-])-\d+(?![\d-])", text):
        raise Unreadable(f"no number here can be negative, as {negative[0]} is")
    return [word for word in TOKEN.findall(text.lower()) if word not in {*FILLERS, *ignored}]


def _quoted(word: str) -> str:
    return f'"{printable(word, 30)}"'


def _only_numbers(tokens: Sequence[str]) -> list[float]:
    for token in tokens:
        if not re.fullmatch(NUMBER, token):
            raise Unreadable(f"{_quoted(token)} is not a number")
    return [float(token) for token in tokens]


def trace(items: Sequence[str], states: Collection[str]) -> list[TraceStep]:
    """Read states in order, each followed by any numbers that go with it."""
    text = re.sub(r"(?im)^\W*(state\W+)?g\W+h\W+f\b|^\s*\d+[.)]\s", "", "\n".join(items))
    labelled = rf"\b([ghf])[\s=:]*({NUMBER})\W*" * 3
    steps: list[TraceStep] = []
    for token in _tokens(re.sub(labelled, _in_order, text, flags=re.IGNORECASE)):
        if re.fullmatch(NUMBER, token) and steps:
            steps[-1].figures.append(float(token))
        elif set(token.upper()) <= set(states):
            steps += [TraceStep(state, []) for state in token.upper()]
        else:
            raise Unreadable(
                f"{_quoted(token.upper())} is not a state of your graph, which has "
                f"{' '.join(states)}. Each STUDENT has a graph with other letters"
            )
    if not steps:
        raise Unanswered
    return steps


def _in_order(labelled: re.Match[str]) -> str:
    """Rewrite "f=5 g=0 h=5" as "0 5 5"."""
    found = labelled.groups()
    figures = dict(zip(map(str.lower, found[::2]), found[1::2], strict=True))
    return f" {' '.join(figures[x] for x in 'ghf')} " if len(figures) == 3 else labelled[0]


def beliefs(items: Sequence[str], moves: int) -> list[set[int]]:
    """Read the set of worlds after each move. The start, with all eight, may come first."""
    text = ";".join(items)
    if len(items) == 1 and not re.search(r"[;|/>\n)}\]\u2192]", text.strip()):
        text = text.replace(",", ";") if re.search(r"\d ?\d", text) else text
    groups = [
        "".join(_tokens(group, ("suck", "left", "right")))
        for group in re.split(r"[;|/>\n)}\]\u2192]", text)
    ]
    if stray := re.search(r"[^1-8]+", "".join(groups)):
        raise Unreadable(f"{_quoted(stray[0])} is not the number of a world, from 1 to 8")
    sets = [set(map(int, group)) for group in groups if group]
    if not sets:
        raise Unanswered
    sets = sets[1:] if len(sets) > moves and len(sets[0]) == 8 else sets
    if len(sets) != moves:
        raise Unreadable(f"it needs {moves} sets of worlds, one for each move, not {len(sets)}")
    return sets


def claims(
    items: Sequence[str], subjects: Sequence[str], states: Collection[str], ends: int
) -> dict[str, Claim]:
    """Read a yes, or a no with its witness, for each subject that has been answered.

    A subject is "h1" or "h1 >= h2". Without their names, the answers are taken in order.
    """
    text = "\n".join(items).lower()
    _, *named = pieces = re.split(r"\b(h[1-3](?:(?:[ >=\u2265]|dominates)+h[1-3])?)\b", text)
    if named and not _tokens(pieces[0]):
        names = [" >= ".join(re.findall(r"h\d", name)) for name in named[::2]]
        answers = named[1::2]
    else:
        names = list(subjects)
        answers = re.split(rf"\b(?=(?:{'|'.join(YES + NO)})\b)", text)[1:]
        answers = list(items) if len(items) == len(subjects) else answers
    if len(answers) != len(names) or len(set(names)) < len(names) or set(names) - set(subjects):
        raise Unreadable(f"it needs one yes or no for each of {', '.join(subjects)}")
    read = {name: _claim(name, x, states, ends) for name, x in zip(names, answers, strict=True)}
    if not any(read.values()):
        raise Unanswered
    return {name: claim for name, claim in read.items() if claim}


def _claim(subject: str, text: str, states: Collection[str], ends: int) -> Claim | None:
    words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in FILLERS]
    if not words:
        return None
    if words[0] in YES:
        if len(words) > 1:
            raise Unreadable(f"the yes for {subject} needs nothing after it")
        return Claim(True)
    named = "".join(words[words[0] in NO :]).upper()
    witness = re.findall("|".join(states), named)
    if "".join(witness) != named:
        raise Unreadable(
            f"{_quoted(text.strip())} for {subject} is neither a yes nor a no with a witness: "
            f"{_quoted(re.sub('|'.join(states), '', named))} is not a state. "
            f"The states are {' '.join(states)}"
        )
    if witness and len(witness) != ends:
        wanted = "one state" if ends == 1 else "the two ends of an edge"
        raise Unreadable(f"the witness for {subject} must be {wanted}")
    return Claim(False, tuple(witness))


def truths(items: Sequence[str], count: int) -> dict[int, bool]:
    """Read true or false for each statement that has been answered, by its number."""
    words = TOKEN.findall(" ".join(item.strip() or "none" for item in items).replace("?", " none "))
    words = [word.lower() for word in words]
    words = [x for word in words for x in (word if re.fullmatch("[tf]+", word) else [word])]
    if set(words) <= {"0", "1"}:
        words = ["t" if word == "1" else "f" for word in words]
    if stray := [word for word in words if word not in YES + NO + BLANK and not word.isdecimal()]:
        raise Unreadable(f"{_quoted(stray[0])} is neither true nor false")
    if not set(words) & {*YES, *NO}:
        raise Unanswered
    if not any(map(str.isdecimal, words)):
        if len(words) != count:
            raise Unreadable(f"it has {len(words)} answers for {count} statements")
        words = [x for number, word in enumerate(words, 1) for x in (str(number), word)]
    read: dict[int, bool] = {}
    for before, word in zip(["", *words], words, strict=False):
        if word in YES + NO:
            if not before.isdecimal() or not 1 <= int(before) <= count or int(before) in read:
                raise Unreadable(f"each answer needs a number of its own, from 1 to {count}")
            read[int(before)] = word in YES
    return read


def weights(items: Sequence[str]) -> set[float]:
    found = _only_numbers(_tokens(" ".join(items), ("w", "weight")))
    if not found:
        raise Unanswered
    if strays := set(found) - set(WEIGHTS):
        raise Unreadable(f"{min(strays):g} is not one of the weights 0, 1, 1.5 and 3")
    return set(found)


def results(items: Sequence[str]) -> dict[float, tuple[float, float]]:
    """Read (cost, expansions) for each weight that has them. Unnamed, all four come in order."""
    labels = ("w", "weight", "cost", "expanded", "expansions", "states")
    rows = [_only_numbers(_tokens(_cost_first(item.lower()), labels)) for item in items]
    if all(len(row) <= 1 and set(row) <= set(WEIGHTS) for row in rows):
        raise Unanswered
    if all(len(row) == 3 or (len(row) == 1 and row[0] in WEIGHTS) for row in rows):
        rows = [row for row in rows if len(row) == 3]
    else:
        flat = [number for row in rows for number in row]
        pairs = [[w, *flat[2 * i : 2 * i + 2]] for i, w in enumerate(WEIGHTS)]
        triples = [flat[i : i + 3] for i in range(0, len(flat), 3)]
        rows = pairs if len(flat) == 2 * len(WEIGHTS) else triples
    read = {row[0]: (row[1], row[2]) for row in rows if len(row) == 3 and row[0] in WEIGHTS}
    if len(read) != len(rows):
        raise Unreadable("it needs a cost and a count for each of the weights 0, 1, 1.5 and 3")
    return read


def _cost_first(text: str) -> str:
    """Rewrite "expanded 30, cost 9" as "cost 9 expanded 30"."""
    if 0 <= text.find("expan") < text.find("cost"):
        return re.sub(rf"(expan\w+\W*{NUMBER})\W*(cost\W*{NUMBER})", r"\2 \1", text)
    return text
