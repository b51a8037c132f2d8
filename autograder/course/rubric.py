"""The rubric of a course, for `searchlab rubric` and the handout."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from autograder.course import Course
from support.checks.part import Part
from support.checks.text import counted

WIDTH = 100


def priceable(part: Part) -> dict[str, str]:
    """Return the words for each mistake that may be given a price, by its id.

    The tests part lists its mutants as mistakes, but a student did not make those.
    """
    return {} if part.validate_mutant or part.marked_by_staff else part.summaries


def price_range(course: Course, low: float, high: float) -> str:
    """Say what the course charges for the mistakes whose usual prices lie in this band."""
    prices = [
        course.parts[name].prices.get(id, usual)
        for name in course.enabled
        for id, usual in course.public_part(name).prices.items()
        if low <= usual <= high
    ]
    return " to ".join(map(percent, sorted({min(prices), max(prices)}))) if prices else "nothing"


def rubric_text(course: Course) -> str:
    graded = [name for name in course.enabled if name not in course.marked_by_staff]
    opening = (
        "A price is a share of the part, and each fault takes its share of what the costlier ones "
        "left. A fault with no price costs the checks that it fails. Change a price with "
        "`prices`, or that of a typo or slip with `slips.cap`. Let everyone pass a check with "
        "`waive`."
    )
    return "\n\n".join([textwrap.fill(opening, WIDTH), *(_part(course, name) for name in graded)])


def _part(course: Course, name: str) -> str:
    part, policy = course.staff_part(name), course.parts[name]
    prices, words = {**part.prices, **policy.prices}, priceable(part)
    faults = [
        (id, percent(prices[id]) if id in prices else "checks", words[id])
        for id in sorted(words, key=lambda id: -prices.get(id, -1))
    ]
    checks = [
        (check.id, "waived" if check.id in policy.waive else f"{points:g}", check.title)
        for check, points in part.shares(policy.points, policy.weights)
    ]
    heading = f"{name}: {counted(policy.points, 'point')}"
    if any(check.function for check in part.checks):
        heading += ". A price is a share of the function that has the fault."
    tables = {
        ("fault", "price", ""): faults + _slips(course, part),
        ("check", "points", ""): checks,
    }
    return "\n\n".join([heading, *(_table([top, *rows]) for top, rows in tables.items() if rows)])


def _slips(course: Course, part: Part) -> list[tuple[str, str, str]]:
    policy = course.slip_policy
    if not (policy.keep and part.grades_code):
        return []
    share = f"{percent(1 - policy.keep)} of its checks"
    less = f"Or {share}, if that is less"
    less += " and it shows only in an edge case." if any(c.ordinary for c in part.checks) else "."
    more = f"Further kinds raise it to {percent(policy.price(100))} at most."
    rows = [("typo", percent(policy.cap), f"The code does not run as written. {more} {less}")]
    if part.seeks_slips:
        rows.append(("slip", percent(policy.cap), f"One small edit mends it. {less}"))
    return rows


def percent(share: float) -> str:
    return f"{share * 100:g}%"


def _table(rows: Sequence[tuple[str, str, str]]) -> str:
    width = max(len(id) for id, _, _ in rows)
    lines = []
    for id, price, words in rows:
        start = f"  {id:<{width}}  {price:>6}  "
        first, *rest = textwrap.wrap(words, max(40, WIDTH - len(start))) or [""]
        lines += [(start + first).rstrip(), *(" " * len(start) + line for line in rest)]
    return "\n".join(lines)
