"""Gathers what a course says about one part."""

from __future__ import annotations

from autograder.course.cases import cases_of, with_files_read
from autograder.course.config import Config, PartPolicy
from autograder.course.mutants import mutants_of
from autograder.course.solution_cases import cases_from_solution
from autograder.course.stencil import masters
from autograder.course.terms import drawn_for
from support.checks import Settings
from support.checks.source import source_text


def settings_of(config: Config, name: str, secret_cases: bool = True) -> Settings:
    """Return a part's settings, with the files that they name read."""
    policy, part = config.parts.get(name, PartPolicy()), config.public_part(name)
    cases = [with_files_read(config, name, case) for case in cases_of(config, name)]
    cases += cases_from_solution(config, name)
    return Settings(
        policy.points,
        policy.weights,
        cases=[case for case in cases if secret_cases or case.get("public", True)],
        mutants=mutants_of(config, name),
        starter=_cut_at_answers(config, part.file) if part.marked_by_staff and part.file else [],
        written=[other for other in part.needs_one_of if other in config.enabled],
        drawn=drawn_for(config, name),
        prices=policy.prices,
        waive=list(policy.waive),
    )


def _cut_at_answers(config: Config, file: str) -> list[str]:
    """Return each question of `file` as students get it, and then whatever follows the last."""
    marked, unmarked = masters(config, with_given=False)
    if file not in marked:
        return [source_text(unmarked.get(file, b""), file)]
    pieces, answered = [""], False
    for line in marked[file]:
        if answered and line.kind == "both" and line.text.strip():
            pieces, answered = [*pieces, ""], False
        answered = answered or line.kind == "solution"
        if not line.secret:
            pieces[-1] += f"{line.text}\n"
    return [*pieces, ""] if answered else pieces
