"""What goes back to students: a page for each submission, and the zip of those pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.batch.out_folder import feedback_name
from autograder.batch.pages import render
from autograder.batch.rows import Row
from autograder.batch.wrappers import CODE
from autograder.course.config import VISIBILITIES, Config
from autograder.grading.rounds import Result
from support.checks.files import zipped
from support.checks.grading.report import Entry
from support.checks.points import total
from support.checks.source import read_source
from support.checks.student import Submission

MOST_CHARACTERS = 300_000  # of code on one page; a file with a located line is shown regardless
WHEN_SHOWN = {
    "after_due_date": "will be shown after the due date",
    "after_published": "will be shown when the marks are published",
    "hidden": "will not be shown",
}


@dataclass(frozen=True)
class SourceListing:
    name: str
    lines: list[str]
    marked: set[int]


def page(
    row: Row,
    result: Result,
    submission: Submission,
    own: Collection[str],
    config: Config,
    publish: str,
) -> str:
    """The template gets only the entries up to the visibility `publish`, so it can leak nothing."""
    published = VISIBILITIES[: VISIBILITIES.index(publish) + 1]
    shown = [entry for entry in result.entries if entry.visibility in published]
    by_hand = [name for name in config.enabled if config.public_part(name).marked_by_staff]
    parts: dict[str, list[Entry]] = defaultdict(list)
    withheld: dict[str, list[float]] = defaultdict(list)
    for entry in result.entries:
        if entry.visibility in published:
            parts[entry.part].append(entry)
        else:
            withheld[WHEN_SHOWN[entry.visibility]].append(entry.max_score)
    listings = list(_listings(submission, own, shown))
    return render(
        "feedback.html",
        title=config.title,
        course=config.course,
        who=", ".join(filter(None, (person.name for person in row.record.people))) or row.name,
        score=total(entry.score for entry in shown),
        most=total(entry.max_score for entry in shown),
        final_score=None if withheld else row.lateness.applied_to(result.score),
        lateness=row.lateness,
        withheld={when: total(points) for when, points in withheld.items()},
        by_hand={name: config.parts[name].points for name in by_hand},
        notes=result.notes,
        parts=parts,
        listings=listings,
        file_numbers={listing.name: number for number, listing in enumerate(listings)},
    )


def to_zip(rows: Sequence[Row], folder: Path) -> bytes:
    """Pack each page under the name by which Canvas or Moodle finds its student."""
    pages = {
        row.source.feedback_name: (folder / feedback_name(row.name)).read_bytes()
        for row in rows
        if row.source and row.source.feedback_name and not row.mark.error
    }
    return zipped(pages)


def _listings(
    submission: Submission, own: Collection[str], shown: Sequence[Entry]
) -> Iterator[SourceListing]:
    """Yield the graded files, and then the other code among the student's `own` files."""
    marked: dict[str, set[int]] = defaultdict(set)
    for finding in (finding for entry in shown for finding in entry.findings):
        for place in finding.places:
            marked[place.file].add(place.line)
    code = [name for name in own if name.endswith(CODE)]
    room = MOST_CHARACTERS
    for name in sorted(code, key=lambda name: (name not in submission.files.values(), name)):
        if name in marked or (submission.folder / name).stat().st_size <= room:
            try:
                text = read_source(submission.folder / name)
            except ValueError:
                continue  # the checks say why it cannot be read
            room -= len(text)
            yield SourceListing(name, text.rstrip("\n").split("\n"), marked[name])
