import calendar
from dataclasses import replace
from random import Random

from support.checks.part import Sample
from support.checks.parts.own import leap

EVERY_FOURTH = {"leap.py": "def is_leap(year):\n    return year % 4 == 0\n"}
SAMPLES = [Sample("leap-every-fourth", ("leap",), EVERY_FOURTH, True, "wrong-year")]


def grade(context):
    more = [] if context.seed is None else Random(context.seed).sample(range(1, 3000), 40)
    return leap.grade(context, leap.YEARS | {year: calendar.isleap(year) for year in more})


PART = replace(leap.PART, grade=grade, samples=lambda settings: SAMPLES)
