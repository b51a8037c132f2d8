"""Applies the late policy to the submissions whose time is known."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta, timezone, tzinfo

from autograder import StaffError
from autograder.batch.common.people import OtherUpload, Record
from autograder.batch.common.rows import Concern, Lateness, Row, with_marks
from autograder.batch.marks.scheme import Scheme
from autograder.grading.policy import after_penalty, days_late, penalty_at, show_time
from support.checks.points import total
from support.checks.text import counted

LAST_ZONE = timezone(timedelta(hours=-12))  # in which a day ends last


def judge_lateness(rows: Sequence[Row], scheme: Scheme) -> list[str]:
    """Set each row's lateness, flag the doubtful ones, and return warnings."""
    for row in rows:
        row.lateness = lateness(row.record, scheme)
        if scheme.late.enabled and row.lateness.late and not row.lateness.judged:
            why = "It is marked as late, but lost nothing: its time or deadline is unknown."
            row.flags.append(Concern("late", why))
        if row.lateness.committed_late and row.record.committed:
            why = (
                f"Its last commit is dated {show_time(row.record.committed, scheme.zone)}, "
                "after the deadline. Students set such dates, so no penalty was taken."
            )
            row.flags.append(Concern("late commit", why))
    unjudged = [row for row in with_marks(rows) if not row.lateness.judged]
    if scheme.late.enabled and unjudged:
        timed = any(row.record.submitted for row in unjudged)
        cause = "give the deadline with --due" if timed else "no time of submission is known"
        amount = counted(len(unjudged), "submission")
        return [f"The late rule was not applied to {amount}: {cause}."]
    if not scheme.late.enabled and any(row.record.given_due for row in rows):
        return ["Late work is flagged, but loses nothing: [late] is not enabled."]
    return []


def is_under_late_rule(row: Row, scheme: Scheme) -> bool:
    """Say whether the handout's promise applies, that a late upload lowers no score."""
    return scheme.late.enabled and (row.lateness.late or row.lateness.committed_late)


def lateness(record: Record, scheme: Scheme) -> Lateness:
    """The latest deadline of anyone in the group counts."""
    if record.late_share is not None:  # the times are lost, but their outcome is known
        earlier = tuple(upload.score for upload in record.history)
        return Lateness(record.flagged_late, True, record.late_share, earlier=earlier)
    deadlines, policy, zone = _deadlines(record), scheme.late, _zone(record, scheme)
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
    return Lateness(late, True, kept, why, extension, earlier, total(scheme.graded_points.values()))


def last_deadline(records: Iterable[Record], scheme: Scheme) -> datetime | None:
    """Return the moment after which nobody's work is on time, if the class's deadline is known."""
    printed, times, known = scheme.printed_due, [], False
    for record in records:
        known = known or bool(printed or record.given_due or record.due)
        zone = _zone(record, scheme) or LAST_ZONE
        times += [_in_zone(time, zone) for time in (printed, *_deadlines(record)) if time]
    return max(times) + timedelta(minutes=scheme.late.grace_minutes) if known else None


def _deadlines(record: Record) -> list[datetime]:
    own = (due for person in record.people for due in (person.due, *person.extensions))
    return [time for time in (record.given_due, record.due, *own) if time]


def _zone(record: Record, scheme: Scheme) -> tzinfo | None:
    """Return the zone for times with no offset. A download's own offsets are only its server's."""
    return scheme.zone or (record.given_due.tzinfo if record.given_due else None)


def _in_zone(time: datetime, zone: tzinfo | None) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=zone)


def _refuse_mixed_times(times: list[datetime], zone: tzinfo | None) -> None:
    plain = [time for time in times if not time.tzinfo]
    if not zone and 0 < len(plain) < len(times):
        raise StaffError(
            f"the time {show_time(plain[0])} could be in any zone: write its offset after it, as "
            'in -05:00, or set time_zone in the config, as in time_zone = "America/New_York"'
        )
