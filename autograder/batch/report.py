"""The page for the staff: who needs a look, everyone's marks, the mistakes, and what changed."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from autograder.batch.changes import Comparison
from autograder.batch.mistakes import mistakes, mutants
from autograder.batch.out_folder import feedback_name
from autograder.batch.pages import render
from autograder.batch.rows import Row
from autograder.course.config import Config

BINS = 10
# The kinds of concern, with those that leave a student without a mark first.
URGENCY = ("our failure", "unreadable", "missing", "unmatched", "empty", "missing file", "hanging")


def page(
    rows: Sequence[Row],
    config: Config,
    unplaced: Sequence[str],
    warnings: Sequence[str],
    comparisons: Mapping[str, Comparison | None],
) -> str:
    graded = [row for row in rows if row.score is not None]
    scores, total = [row.mark.score for row in graded], config.total_points
    bins = Counter(min(int(BINS * score / (total or 1)), BINS - 1) for score in scores)
    by_hand = [name for name in config.enabled if config.public_part(name).marked_by_staff]
    return render(
        "report.html",
        config=config,
        total=total,
        rows=rows,
        graded=graded,
        links={row.name: feedback_name(row.name) for row in graded},
        parts=[name for name in config.enabled if name not in by_hand],
        by_hand=by_hand,
        to_look_at=sorted((row for row in rows if row.concerns), key=_urgency),
        absent=[row for row in rows if not row.name],
        unplaced=unplaced,
        warnings=warnings,
        any_late=any(row.lateness.late or row.lateness.extension for row in rows),
        median=statistics.median(scores or [0]),
        bins=[(round(total * index / BINS, 1), bins[index]) for index in range(BINS)],
        mistakes=mistakes(graded, config),
        suites=sum(bool(row.mark.caught) for row in graded),
        mutants=mutants(graded, config),
        comparisons={name: each for name, each in comparisons.items() if each},
    )


def _urgency(row: Row) -> int:
    kinds = {concern.kind for concern in row.concerns}
    return next((index for index, kind in enumerate(URGENCY) if kind in kinds), len(URGENCY))
