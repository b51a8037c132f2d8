"""Hashes all that a round's verdicts depend on, which is never points, prices or late policy."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from autograder import ROOT
from autograder.batch.common.rows import digest
from autograder.course import Course
from autograder.course.files import read_folder
from autograder.grading.rounds import rounds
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


def round_fingerprints(
    by_round: Mapping[str, RoundInputs],
    submission: Submission,
    hashes: Mapping[str, str],
    submitters: Sequence[str],
) -> dict[str, str]:
    """Hash each round's inputs with the student's files, whose dates and .git do not count."""
    files = digest(sorted(hashes.items()))
    return {
        name: digest(
            step.hash,
            files,
            submission.files.get(step.file),
            submission.absent.get(step.file),
            sorted(submitters) if step.uses_submitters else None,
        )
        for name, step in by_round.items()
    }


def round_inputs(config: Course) -> dict[str, RoundInputs]:
    code, by_round = _code_by_part(config), {}
    common = digest(code[ENGINE], config.limits, installed())
    for step in rounds(config, config.enabled):
        part, used = step.part, _parts_used(step.name, code, config)
        inputs = digest(
            common,
            [code[name] for name in sorted(used)],
            step.seed if part.uses_seed else None,
            replace(step.settings, points=0, weights={}, prices={}, waive=()),
            None if part.file else (sorted(config.enabled), sorted(config.stencil.starter.items())),
        )
        is_own = bool(config.parts[step.name].own_folder)  # which may use them without saying so
        by_round[step.key] = RoundInputs(inputs, part.file or "", part.uses_submitters or is_own)
    return by_round


def marking_fingerprint(config: Course, by_round: Mapping[str, RoundInputs]) -> str:
    """Hash all that a score depends on, apart from the submission."""
    prices = [
        (step.key, step.points, step.settings.weights, step.settings.prices, step.settings.waive)
        for step in rounds(config, config.enabled)
    ]
    return digest(by_round, prices, config.slip_policy)


def _code_by_part(config: Course) -> dict[str, dict[str, bytes]]:
    code: dict[str, dict[str, bytes]] = defaultdict(dict)
    for folder in ("autograder", "solution", "support"):
        for name, data in sorted(read_folder(ROOT / folder).items()):
            if not (path := f"{folder}/{name}").startswith(NOT_USED_IN_GRADING):
                code[part[1] if (part := IN_A_PART.match(path)) else ENGINE][path] = data
    for name in config.parts:
        if own := config.parts[name].own_folder:
            code[name] |= sorted(read_folder(own).items())
    return code


def _parts_used(name: str, code: dict[str, dict[str, bytes]], config: Course) -> set[str]:
    """Return the part, those that it needs or imports, those that they do, and so on."""
    used = [name, *config.staff_part(name).needs]
    for each in used:
        for text in code.get(each, {}).values():
            mentions = b" ".join(b" ".join(groups) for groups in NAMES_A_PART.findall(text))
            words = re.findall(r"\w+", mentions.decode(errors="replace"))
            used += code.keys() & set(words) - set(used)
    return set(used)
