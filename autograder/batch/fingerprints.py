"""Hashes all that a round's verdicts depend on, which is never points, prices or late policy."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder import ROOT
from autograder.course import Course
from autograder.course.files import read_folder
from autograder.grading.rounds import rounds
from support.checks.student import Submission
from support.checks.versions import installed

NOT_USED_IN_GRADING = ("autograder/batch/", "autograder/handout/", "autograder/manual/")
IN_A_PART = re.compile(r"(?:autograder|support/checks)/parts/(?!__init__)(\w+)")
NAMES_A_PART = re.compile(rb"\bparts[./](\w+)|\bparts import (\([^)]*\)|.*)")
ENGINE = ""  # in place of a part's name, for the code that all of them use


@dataclass(frozen=True)
class RoundPrint:
    """The grader's side of one round."""

    inputs: str
    file: str
    uses_submitters: bool


def fingerprints(
    prints: Mapping[str, RoundPrint],
    submission: Submission,
    hashes: Mapping[str, str],
    submitters: Sequence[str],
) -> dict[str, str]:
    """Add to each round what intake made of an upload, which has no dates, .git or caches."""
    files = digest(sorted(hashes.items()))
    return {
        name: digest(
            step.inputs,
            files,
            submission.files.get(step.file),
            submission.absent.get(step.file),
            sorted(submitters) if step.uses_submitters else None,
        )
        for name, step in prints.items()
    }


def round_prints(config: Course) -> dict[str, RoundPrint]:
    code, prints = _code_by_part(config), {}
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
        uses_submitters = any(b"submitters" in text for n in used for text in code[n].values())
        prints[step.key] = RoundPrint(inputs, part.file or "", uses_submitters)
    return prints


def marking_print(config: Course, prints: Mapping[str, RoundPrint]) -> str:
    """Hash all that a score depends on, apart from the submission."""
    prices = [
        (step.key, step.points, step.settings.weights, step.settings.prices, step.settings.waive)
        for step in rounds(config, config.enabled)
    ]
    return digest(prints, prices, config.slip_policy)


def supplied_files(config: Course) -> set[str]:
    """Hash the files that intake adds to a submission, or that came back as they were."""
    graded = {config.public_part(name).file for name in config.enabled}
    return {_hash(data) for name, data in config.stencil.starter.items() if name not in graded}


def own_files(folder: Path, handout: Collection[str]) -> dict[str, str]:
    """Return the hash of each file in `folder` that is not one of those."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    hashes = {path.relative_to(folder).as_posix(): _hash(path.read_bytes()) for path in paths}
    return {name: each for name, each in hashes.items() if each not in handout}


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
    """Follow a part to those that it needs or its code names, and so on."""
    used = [name, *config.staff_part(name).needs]
    for each in used:
        for text in code.get(each, {}).values():
            mentions = b" ".join(b" ".join(groups) for groups in NAMES_A_PART.findall(text))
            words = re.findall(r"\w+", mentions.decode(errors="replace"))
            used += code.keys() & set(words) - set(used)
    return set(used)


def digest(*values: object) -> str:
    return _hash(ascii(values).encode())


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
