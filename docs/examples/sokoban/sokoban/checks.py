from support.checks.parts.formulations import problem_part

LEVELS = {
    "corridor": "@$..G",
    "corner": "@...\n.$#.\n...G",
    "two-boxes": "@...G\n.$$#.\n...G.",
}
PART = problem_part("sokoban.py", "Sokoban", LEVELS)
