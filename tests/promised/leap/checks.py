from support.checks.part import Check, Part, Verdict
from support.checks.task import Task
from support.checks.worker.importing import need

YEARS = {1900: False, 2000: True, 2023: False, 2024: True}


def ask(year, seen):  # runs in the worker, and only notes what happens
    seen["leap"] = bool(need("leap", "is_leap")(year))


ASK = Task(ask, {"leap": bool})


def grade(context, years=YEARS):  # runs in the parent, and judges
    outcomes = context.student("leap.py").run(ASK, list(years))
    for year, outcome in zip(years, outcomes):
        if outcome.trouble:
            return [Verdict.troubled(outcome.trouble)]
        if outcome.seen["leap"] != years[year]:
            return [Verdict(0, f"is_leap({year}) is wrong.", "wrong-year")]
    return [Verdict()]


PART = Part(file="leap.py", checks=[Check("knows the leap years", 1)], grade=grade)
