from support.checks.part import Check, Verdict
from support.checks.worker.importing import need

FILE = "leap.py"
CHECKS = (Check("knows the leap years", 1),)
YEARS = {1900: False, 2000: True, 2023: False, 2024: True}


def task(year, seen):  # runs in the worker, and only notes what happens
    seen["leap"] = bool(need("leap", "is_leap")(year))


def grade(context):  # runs in the parent, and judges
    outcomes = context.student(FILE).run(f"{__name__}:task", list(YEARS), {"leap": bool})
    for year, outcome in zip(YEARS, outcomes):
        if outcome.trouble:
            return [Verdict.troubled(outcome.trouble)]
        if outcome.seen["leap"] != YEARS[year]:
            return [Verdict(0, f"is_leap({year}) is wrong.")]
    return [Verdict()]
