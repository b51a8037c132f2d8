"""Hashes all that a round's verdicts depend on, which is never points, prices or late policy."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder import ROOT
from autograder.batch.rows import digest
from autograder.course import Course
from autograder.course.files import read_folder
from autograder.course.parts import Parts
from support.checks.grading.loop import Round
from support.checks.grading.marks import SlipPolicy
from support.checks.student import Submission
from support.checks.versions import installed

NOT_USED_IN_GRADING = ("autograder/batch/", "autograder/handout/", "autograder/manual/")
IN_A_PART = re.compile(r"(?:autograder|support/checks)/parts/(?!__init__)(\w+)")
NAMES_A_PART = re.compile(rb"\bparts[./](\w+)|\bparts import (\([^)]*\)|.*)")
ENGINE = ""  # the key, among parts' names, of the code that they all use


@dataclass(frozen=True)
class RoundInputs:
    """What one round depends on, apart from the submission."""

    hash: str  # of our code, its settings and the seed
    file: str
    uses_submitters: bool

    def fingerprint(self, submission: Submission, files: str, submitters: Sequence[str]) -> str:
        """`files` is a hash of the student's files, whose dates and .git do not count."""
        found = submission.files.get(self.file), submission.absent.get(self.file)
        return digest(
            self.hash, files, *found, sorted(submitters) if self.uses_submitters else None
        )


def round_inputs(course: Course) -> dict[str, RoundInputs]:
    code, by_round = _code_by_part(course.parts), {}
    common = digest(code[ENGINE], course.limits, installed())
    for step in course.rounds():
        part, used = step.part, _parts_used([step.name, *step.part.needs], code)
        inputs = digest(
            common,
            [code[name] for name in sorted(used)],
            step.seed if part.uses_seed else None,
            replace(step.settings, points=0, weights={}, prices={}, waive=()),
            None if part.file else (sorted(course.enabled), sorted(course.stencil.starter.items())),
        )
        is_own = bool(course.parts[step.name].own_folder)  # which may use them without saying so
        by_round[step.key] = RoundInputs(inputs, part.file or "", part.uses_submitters or is_own)
    return by_round


def marking_fingerprint(
    plan: list[Round], inputs: dict[str, RoundInputs], slips: SlipPolicy
) -> str:
    """Hash all that a score depends on, apart from the submission."""
    prices = [
        (r.key, r.points, r.settings.weights, r.settings.prices, r.settings.waive) for r in plan
    ]
    return digest(inputs, prices, slips)


def _code_by_part(parts: Parts) -> dict[str, dict[str, bytes]]:
    code: dict[str, dict[str, bytes]] = defaultdict(dict)
    for folder in ("autograder", "solution", "support"):
        for name, data in sorted(read_folder(ROOT / folder).items()):
            if not (path := f"{folder}/{name}").startswith(NOT_USED_IN_GRADING):
                code[part[1] if (part := IN_A_PART.match(path)) else ENGINE][path] = data
    for name in parts:
        if own := parts[name].own_folder:
            code[name] |= sorted(read_folder(own).items())
    return code


def _parts_used(used: list[str], code: dict[str, dict[str, bytes]]) -> set[str]:
    """Add the parts that these import, those that they import, and so on."""
    for each in used:
        for text in code.get(each, {}).values():
            mentions = b" ".join(b" ".join(groups) for groups in NAMES_A_PART.findall(text))
            words = re.findall(r"\w+", mentions.decode(errors="replace"))
            used += code.keys() & set(words) - set(used)
    return set(used)
