"""All that the stages after grading know of the course: its points, and its late rule."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo

from autograder import StaffError
from autograder.batch.rows import Concern, Lateness, OtherUpload, Record, Row, with_marks
from autograder.course.config import Late
from autograder.grading.policy import after_penalty, days_late, penalty_at, show_time
from support.checks.points import total
from support.checks.text import counted

LAST_ZONE = timezone(timedelta(hours=-12))  # in which a day ends last


@dataclass(frozen=True)
class Scheme:
    title: str
    course: str
    points: dict[str, float]  # of each part that students write
    marked_by_staff: Sequence[str]
    late: Late
    zone: tzinfo | None
    printed_due: datetime | None  # the deadline in the handout, if that is a full date
    has_daily_cap: bool
    waits_for_due_date: bool  # whether any result is shown only after the due date
    mutants: Mapping[str, str]  # each one's description, by its name

    @property
    def graded_points(self) -> dict[str, float]:
        """The points of the parts that the grader marks."""
        return {n: points for n, points in self.points.items() if n not in self.marked_by_staff}

    @property
    def whole_points(self) -> float:
        return total(self.points.values())

    def judge_lateness(self, rows: Sequence[Row]) -> list[str]:
        """Set each row's lateness, flag the doubtful ones, and return warnings."""
        for row in rows:
            row.lateness = self.lateness(row.record)
            if self.late.enabled and row.lateness.late and not row.lateness.judged:
                why = "It is marked as late, but lost nothing: its time or deadline is unknown."
                row.flags.append(Concern("late", why))
            if row.lateness.committed_late and row.record.committed:
                why = (
                    f"Its last commit is dated {show_time(row.record.committed, self.zone)}, "
                    "after the deadline. Students set such dates, so no penalty was taken."
                )
                row.flags.append(Concern("late commit", why))
        unjudged = [row for row in with_marks(rows) if not row.lateness.judged]
        if self.late.enabled and unjudged:
            timed = any(row.record.submitted for row in unjudged)
            cause = "give the deadline with --due" if timed else "no time of submission is known"
            amount = counted(len(unjudged), "submission")
            return [f"The late rule was not applied to {amount}: {cause}."]
        if not self.late.enabled and any(row.record.given_due for row in rows):
            return ["Late work is flagged, but loses nothing: [late] is not enabled."]
        return []

    def is_under_late_rule(self, row: Row) -> bool:
        """Say whether the handout's promise applies, that a late upload lowers no score."""
        return self.late.enabled and (row.lateness.late or row.lateness.committed_late)

    def lateness(self, record: Record) -> Lateness:
        """The latest deadline of anyone in the group counts."""
        if record.late_share is not None:  # the times are lost, but their outcome is known
            earlier = tuple(upload.score for upload in record.history)
            return Lateness(record.flagged_late, True, record.late_share, earlier=earlier)
        deadlines, policy, zone = _deadlines(record), self.late, self._zone(record)
        if deadlines and record.committed and not record.submitted:
            deadline = max(_in_zone(each, zone or LAST_ZONE) for each in deadlines)
            too_late = days_late(record.committed, deadline, policy) > 0
            return Lateness(late=record.flagged_late, committed_late=too_late)
        if not (deadlines and record.submitted):
            return Lateness(late=record.flagged_late)

        _refuse_mixed_times([record.submitted, *deadlines], zone)
        deadline = max(_in_zone(each, zone) for each in deadlines)
        submitted = _in_zone(record.submitted, zone)
        if record.date_only:
            on_clock = deadline.astimezone(zone) if zone else deadline
            submitted = datetime.combine(submitted.date(), on_clock.timetz())
        kept, why = penalty_at(submitted, deadline, policy, zone)

        def score_of(upload: OtherUpload) -> float:
            time, share = upload.submitted, kept
            if time and bool(time.tzinfo) == bool(deadline.tzinfo):
                share, _ = penalty_at(time, deadline, policy, zone)
            return upload.score if upload.has_penalty else after_penalty(upload.score, share)

        late = days_late(submitted, deadline, policy) > 0
        usual = record.given_due or record.due
        extension = show_time(deadline, zone) if usual and deadline > _in_zone(usual, zone) else ""
        earlier = tuple(map(score_of, record.history)) if late else ()
        most = total(self.graded_points.values())
        return Lateness(late, True, kept, why, extension, earlier, most)

    def last_deadline(self, records: Iterable[Record]) -> datetime | None:
        """Return the moment after which nobody's work is on time, if a deadline is known."""
        printed, times, known = self.printed_due, [], False
        for record in records:
            known = known or bool(printed or record.given_due or record.due)
            zone = self._zone(record) or LAST_ZONE
            times += [_in_zone(time, zone) for time in (printed, *_deadlines(record)) if time]
        return max(times) + timedelta(minutes=self.late.grace_minutes) if known else None

    def _zone(self, record: Record) -> tzinfo | None:
        """Return the zone for times with no offset. A download's offsets are only its server's."""
        return self.zone or (record.given_due.tzinfo if record.given_due else None)


def _deadlines(record: Record) -> list[datetime]:
    own = (due for person in record.people for due in (person.due, *person.extensions))
    return [time for time in (record.given_due, record.due, *own) if time]


def _in_zone(time: datetime, zone: tzinfo | None) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=zone)


def _refuse_mixed_times(times: list[datetime], zone: tzinfo | None) -> None:
    plain = [time for time in times if not time.tzinfo]
    if not zone and 0 < len(plain) < len(times):
        raise StaffError(
            f"the time {show_time(plain[0])} could be in any zone: write its offset after it, as "
            'in -05:00, or set time_zone in the config, as in time_zone = "America/New_York"'
        )
