"""Remembers what each of a student's uploads earned, so that a late one lowers no score."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.batch.fingerprints import digest
from autograder.batch.marks import ALL_FILES, Mark
from autograder.batch.people import Record


@dataclass(frozen=True)
class GradedUpload:
    shares: dict[str, float]  # of each part's points, which may change later
    submitted: datetime | None
    date_only: bool
    all_files: str  # a hash, which may also change with the handout
    graded_files: str  # a hash, with the attachment or commit in which they came

    @classmethod
    def of(cls, record: Record, mark: Mark, points: Mapping[str, float]) -> GradedUpload:
        """`points` has the parts that count, and what each was out of."""
        shares = {name: got / points[name] for name, got in mark.parts.items() if points.get(name)}
        committed = record.committed and record.committed.timestamp()
        graded = digest(sorted(mark.written.items()), record.attachment, committed)
        return cls(shares, record.submitted, record.date_only, mark.work[ALL_FILES], graded)

    def has_the_work_of(self, later: GradedUpload) -> bool:
        same_time = self.submitted in (None, later.submitted)
        return self.all_files == later.all_files or (
            same_time and self.graded_files == later.graded_files
        )


def with_latest(uploads: Sequence[GradedUpload], latest: GradedUpload) -> list[GradedUpload]:
    """Add `latest` at the end. If it was graded before, its new score replaces the old one."""
    earlier = []
    for upload in uploads:
        if not upload.has_the_work_of(latest):
            earlier.append(upload)
        elif upload.submitted not in (None, latest.submitted):  # it was handed in twice
            earlier.append(replace(upload, shares=latest.shares))
    return [*(each for at, each in enumerate(earlier) if each not in earlier[:at]), latest]
