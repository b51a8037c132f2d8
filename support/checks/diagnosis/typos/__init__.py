"""Mends what stops the code from running, however often it occurs.

Each mend is chosen by spelling. Runs settle only what reading cannot: which kind of value lacks a
method, and which of two readings that are equally close was meant.

    syntax.py     lines that Python cannot read
    names.py      misspelt names, attributes and keys, missing imports, and another type's methods
    spelling.py   how close two words are
    words.py      the words that a file has, and those that Python offers
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from support.checks.diagnosis.edits import LARGEST_FILE
from support.checks.diagnosis.edits.scope import File, Observed, bound_in, names_in
from support.checks.diagnosis.experiments import Line, Version
from support.checks.diagnosis.typos import names, syntax
from support.checks.diagnosis.typos.spelling import Typo
from support.checks.diagnosis.workshop import Graded, Workshop
from support.checks.parsing import parse
from support.checks.trouble import Place, Trouble

MOST_ON_A_LINE = 4  # mends of one kind, so that two cannot undo each other for ever
Finder = Callable[[File, Sequence[File]], Iterator[Typo]]  # is given a file, and all the files
Choices = Mapping[Hashable, int]  # the reading of each typo that does not get its first


class Mend(NamedTuple):
    """A typo, with the reading that it got. Its lines are numbered as in the student's file."""

    typo: Typo
    key: Hashable
    file: str
    lines: list[int]
    change: str  # as a diff

    @property
    def places(self) -> list[Place]:
        return [Place(self.file, line, role=self.typo.what) for line in self.lines]


class Mended(NamedTuple):
    graded: Graded
    typos: Sequence[Mend]  # those that matter to this part
    unclear: Mapping[Hashable, Mend] = {}  # failures that another reading of a typo would not have


def mend_typos(workshop: Workshop) -> Mended:
    choices: dict[Hashable, int] = {}
    best, unclear = _mended(workshop, choices), dict[Hashable, Mend]()
    settled = set[Hashable]()
    while waiting := [mend for mend in best.typos if mend.key not in settled]:
        mend = max(waiting, key=partial(_raises, best.graded))
        settled.add(mend.key)
        for choice in _other_readings(best.graded, mend):
            leaves_it = choice == len(mend.typo.readings)
            # An error on a mended line may be ours, so that mend is always tried without.
            if workshop.budget.is_spent and not (leaves_it and _raises(best.graded, mend)):
                continue
            other = _mended(workshop, choices | {mend.key: choice})
            gain = other.graded.score - best.graded.score
            if mend.typo.decides_order:
                worse, better = (other, best) if gain < 0 else (best, other)
                unclear |= dict.fromkeys(worse.graded.causes.keys() - better.graded.causes, mend)
                gain = -gain
            runs_on = _raises(best.graded, mend) and not _raises(other.graded, mend)
            if gain > 0 or (gain == 0 and (leaves_it or runs_on)):
                best, choices[mend.key] = other, choice
                if runs_on and not mend.typo.decides_order:
                    break
    return Mended(best.graded, best.typos, unclear) if best.typos else Mended(workshop.original, [])


def _other_readings(graded: Graded, mend: Mend) -> Iterator[int]:
    """The number after the last reading stands for leaving the code as it is."""
    typo = mend.typo
    if graded.causes or typo.decides_order:
        yield from range(1, len(typo.readings))
    if typo.doubtful or _raises(graded, mend):
        yield len(typo.readings)


def _raises(graded: Graded, mend: Mend) -> bool:
    raising = (frame for trouble in _troubles(graded) for frame in trouble.frames[-1:])
    return any(frame.file == mend.file and frame.line in mend.lines for frame in raising)


def _mended(workshop: Workshop, choices: Choices) -> Mended:
    """Mend all that reading finds, then grade, and go on while an error shows another typo."""
    mender = Mender(workshop, choices)
    probes = (probe for verdict, _ in workshop.original.causes.values() for probe in verdict.probes)
    by_reading = Observed(words=[word for probe in probes for word in probe.words])
    troubles = _troubles(workshop.original)
    while True:
        while mender.mend_one(by_reading, syntax.typos, names.typos):
            pass
        if mender.version.changed:
            troubles = _troubles(workshop.grade(mender.version))
        errors = [mender.version.with_error(Observed(), trouble) for trouble in troubles]
        if not any(mender.mend_one(error, names.typos_by_error) for error in errors):
            graded = workshop.grade(mender.version)
            made = (mend for mend in mender.mends if mend.change)
            needed = [m for m in made if _raises(workshop.original, m) or _matters(m, graded)]
            return Mended(graded, needed)


def _troubles(graded: Graded) -> list[Trouble]:
    return [cause.verdict.trouble for cause in graded.causes.values() if cause.verdict.trouble]


class Mender:
    def __init__(self, workshop: Workshop, choices: Choices) -> None:
        self.workshop, self.choices = workshop, choices
        self.version: Version = workshop.original.version
        self.mends: list[Mend] = []
        self._times = Counter[Hashable]()

    def mend_one(self, observed: Observed, *finders: Finder) -> bool:
        """Return whether there was a typo to mend."""
        self.workshop.code.check_time()
        texts = self.version.files.items()
        files = [File(n, text + "\n", observed) for n, text in texts if len(text) < LARGEST_FILE]
        found = ((file, typo) for file in files for find in finders for typo in find(file, files))
        return any(self._mend(file, typo) for file, typo in found)

    def _mend(self, file: File, typo: Typo) -> bool:
        lines = sorted({self.version.origin(file.name, line) for line in typo.lines})
        place = file.name, typo.kind, lines[0]
        key = *place, self._times[place]
        if self._times[place] >= MOST_ON_A_LINE:
            return False
        if (choice := self.choices.get(key, 0)) >= len(typo.readings):
            self._times[place] = MOST_ON_A_LINE  # so that it stays as it is
            return False
        edit = typo.readings[choice]
        self._times[place] += 1
        self.mends.append(Mend(typo, key, file.name, lines, edit.as_diff(file.text)))
        self.version = self.version.edited(edit)
        return True


def _matters(mend: Mend, graded: Graded) -> bool:
    """Say whether the part needs the mended code: a file may hold several parts' functions."""
    version = graded.version
    file = File(mend.file, version.text(mend.file) + "\n")
    lines = {version.number(mend.file, line) for line in mend.lines}
    ran = {version.number(name, line) for name, line in graded.ran if name == mend.file}
    spans = {statement: _span(statement) for statement in file.tree.body}
    used = set(_words_on(graded.ran, version))
    for statement in (each for each in spans if spans[each] & ran):
        heads = (*getattr(statement, "decorator_list", ()), *getattr(statement, "bases", ()))
        used |= {name for head in heads for name in names_in(head)}
    for statement, span in spans.items():
        if span & lines:
            names = set(bound_in(ast.Module([statement], [])))
            if span & ran or names & used:
                return not mend.typo.only_if_run or bool(lines & ran) or not span & ran
    # It is in code that Python still cannot read.
    raising = {f.line for each in _troubles(graded) for f in each.frames if f.file == mend.file}
    broken = (range(b.line, b.line + b.text.count("\n") + 1) for b in parse(file.text).broken)
    return any(lines & {*span} and raising & {*span} for span in broken)


def _span(statement: ast.stmt) -> set[int]:
    first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
    return set(range(first, (statement.end_lineno or first) + 1))


def _words_on(lines: set[Line], version: Version) -> Iterator[str]:
    for file, text in version.files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if (file, version.origin(file, number)) in lines:
                yield from re.findall(r"\w+", line)
