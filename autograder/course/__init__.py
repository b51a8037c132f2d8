"""A course: its assignment.toml, its parts, and the files that its students start from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from autograder.course.config import VISIBILITIES, Config, about, about_file, is_later
from autograder.course.files import OURS, Files, files_under, locate, write_files
from autograder.course.parts import (
    OWN_FOLDER,
    PUBLIC_FILE,
    SOLUTION,
    CoursePart,
    Parts,
    homework,
    part_names,
)
from autograder.course.stencil import Added, Source, Stencil, find_sources
from support.checks.grading.loop import Round
from support.checks.part import Context, Part, Sample, Settings, Table
from support.checks.points import total
from support.checks.process import OnCopy
from support.checks.student import Clock, Limits, Submission

UNSEEN = " (unseen cases)"  # after the titles of a part's second round


class Course(Config, frozen=True, dict=True, kw_only=True):
    """What `load_config` makes of a file. Whatever is costly is worked out once, on first use."""

    parts: Parts
    file: Path
    #: Each file that the course names, by that name. No other file of its folder is ever read.
    named: Mapping[str, Path]
    added: Added

    def path(self, name: str) -> Path:
        return locate(self.file, name)

    @property
    def seed_file(self) -> Path:
        return self.file.with_suffix(".seed")

    def part(self, name: str) -> CoursePart:
        """One of ours that the file does not list is off."""
        return self.parts.get(name) or CoursePart(name=name, enabled=False)

    def public_part(self, name: str) -> Part:
        return self.part(name).public

    def staff_part(self, name: str) -> Part:
        return self.part(name).staff

    def own_parts_tested_by(self, name: str) -> list[str]:
        """For the handout's text, which a course may have copied."""
        return self.part(name).tested

    @property
    def marked_by_staff(self) -> list[str]:
        """The parts that students write, and to which the grader gives no points."""
        return [name for name in self.enabled if self.public_part(name).marked_by_staff]

    @property
    def searches(self) -> list[str]:
        """The parts in which students write a search."""
        return [name for name in self.enabled if homework().is_search(self.public_part(name))]

    def graded_points(self, name: str) -> float:
        """The points of a part that are the grader's to give."""
        return 0 if self.public_part(name).marked_by_staff else self.parts[name].points

    @property
    def total_points(self) -> float:
        return total(map(self.graded_points, self.enabled))

    @property
    def whole_points(self) -> float:
        """The grader's points and the staff's together."""
        return total(self.parts[name].points for name in self.enabled)

    @cached_property
    def sources(self) -> dict[str, Source]:
        with about_file(self.file):
            return find_sources(self.parts, self.added)

    @property
    def every_source(self) -> list[Source]:
        """Those of parts that are off as well, whose answers are no less secret."""
        folders = [OURS, *(p.own_folder / SOLUTION for p in self.parts.values() if p.own_folder)]
        inside = (Source(folder / name) for folder in folders for name in files_under(folder))
        return list(dict.fromkeys([*inside, *self.sources.values()]))

    @cached_property
    def stencil(self) -> Stencil:
        return Stencil.of(self.sources, self.parts)

    @property
    def own_files(self) -> dict[str, Path]:
        """What the course adds to `support`, by its path in a handout and for a worker."""
        files = {}
        for name, part in self.parts.items():
            if part.own_folder:
                files[f"{OWN_FOLDER}/{name}.py"] = part.own_folder / PUBLIC_FILE
            if part.term_file:
                files[f"{OWN_FOLDER}/{name}.json"] = part.term_file
        return files

    def settings(self, name: str, secret_cases: bool = True) -> Settings:
        part = self.part(name)
        public, cases = part.public, list(part.own_cases)
        if part.enabled and (work_out := part.staff.cases_from_solution):
            with about_file(self.file), about(f"parts.{name}"):
                cases += _cases_from_solution(work_out, self._solution, self.worker_limits)
        to_mark = public.file if public.marked_by_staff else None
        return Settings(
            part.points,
            part.weights,
            cases=[case for case in cases if secret_cases or case.get("public", True)],
            mutants=self.mutants(name),
            starter=self.stencil.cut_at_answers(to_mark) if to_mark else [],
            written=[other for other in public.needs_one_of if other in self.enabled],
            drawn=part.drawn,
            prices=part.prices,
            waive=list(part.waive),
        )

    def rounds(self, only: Sequence[str] = ()) -> list[Round]:
        """Plan a grade of the parts in `only`, or else of all that students write."""
        planned, unseen = [], self.unseen
        for name in only or self.enabled:
            part, points = self.parts[name], self.graded_points(name)
            settings = self.settings(name)
            whole = Round(name, part.staff, points, settings, unseen.seed, part.visibility)
            if part.staff.uses_seed and is_later(unseen.visibility, part.visibility):
                held = round(points * unseen.share, 2)
                public = self.settings(name, secret_cases=False)
                planned += [
                    replace(whole, points=total((points, -held)), settings=public, seed=None),
                    replace(whole, points=held, visibility=unseen.visibility, suffix=UNSEEN),
                ]
            else:
                planned.append(whole)
        # What is hidden runs last, so that it cannot affect any visible result.
        return sorted(planned, key=lambda step: VISIBILITIES.index(step.visibility))

    def samples(self) -> Iterator[Sample]:
        """Yield the submissions whose verdicts are known: mutants, and other correct programs."""
        # Our samples do not apply to a course's own part that has the name of one of ours.
        replaced = [name for name in part_names() if self.part(name).own_folder]
        # Ask every part, even if it is off: the tests part holds the samples of the searches.
        for part in map(self.part, dict.fromkeys([*part_names(), *self.parts])):
            for sample in part.staff.samples(self.settings(part.name)):
                parts = [name for name in sample.parts if part.own_folder or name not in replaced]
                if parts or not sample.parts:
                    yield replace(sample, parts=tuple(parts))

    def mutants(self, name: str) -> dict[str, Table]:
        """Return a part's own mutants. One that edits a course's own part gains the key `own`."""
        mutants = dict(self.part(name).own_mutants)
        for mutant, edited in self.part(name).mutated.items():
            file = self.public_part(edited).file or ""
            code = {
                "part": edited,
                "file": file,
                "solution": self.stencil.solved.get(file, b"").decode(),
                "stencil": self.stencil.starter.get(file, b"").decode(),
            }
            mutants[mutant] = mutants[mutant] | {"own": code}
        return mutants

    @cached_property
    def _solution(self) -> tuple[tuple[str, bytes], ...]:
        """The markers stay in, so that an error names the line that the author sees."""
        return tuple((name, source.path.read_bytes()) for name, source in self.sources.items())


@cache  # each job of a batch gets its own copy of the course
def _cases_from_solution(
    work_out: Callable[[Context], Sequence[Table]],
    files: tuple[tuple[str, bytes], ...],
    limits: Limits,
) -> Sequence[Table]:
    with closing(unconfined(dict(files), limits)) as context:
        return work_out(context)


def unconfined(files: Files, limits: Limits) -> Context:
    """Return a context that runs the staff's own code, with no sandbox and no deadline."""
    submission = Submission(Path(), {file: file for file in files if file.endswith(".py")})
    launch = partial(OnCopy, lambda folder: write_files(folder, files))
    return Context(submission, launch, limits, Clock(float("inf")))
