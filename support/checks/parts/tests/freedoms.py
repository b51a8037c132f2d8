"""The choices that the assignment leaves free, and that a test must not depend on."""

Uses = tuple[str, ...]  # the names of the freedoms that some code uses

ORDER = "the order of successors"
TIES = "how A* breaks ties"
MOMENT = "when the frontier is measured, which can make its size 1"
ENTRIES = "whether a state may wait in the frontier more than once"
REFUSAL = "how an impossible move is refused"

# Each text completes "It depends on ...".
OF_SEARCHES = {
    "counts-the-goal": "whether the goal counts as expanded",
    "frontier-after-pop": f"{MOMENT} smaller",
    "frontier-before-pop": f"{MOMENT} larger",
    "more-statistics": "whether stats has extra keys",
    "reversed-successors": ORDER,
    "middle-successor-first": ORDER,
    "another-order-each-time": ORDER,
    "newest-wins-ties": TIES,
    "nearest-wins-ties": TIES,
    "farthest-wins-ties": TIES,
    "early-goal-test": "whether the goal is tested when generated or when it leaves the frontier",
    "marks-at-pop": "whether states are marked when pushed or when popped",
    "pushes-every-successor": ENTRIES,
    "one-entry-for-each-state": ENTRIES,
    "stale-entries-expanded": "whether A* skips outdated heap entries or expands them",
    "counts-each-state-once": "whether a state that A* expands again is counted again",
    "backtracking": "whether DFS pushes all successors or tries one at a time, which changes its "
    "path and frontier",
    "level-by-level": "whether BFS keeps one queue or goes level by level, which changes its order "
    "and frontier",
    "asks-again": "how often a search asks the problem about a state",
}
OF_THE_PUZZLE = {
    "refuses-with-same-board": f"{REFUSAL} (it may give the unchanged board)",
    "refuses-with-illegal-state": f"{REFUSAL} (it may give an illegal state)",
    "never-illegal": "what illegal() says of a board that is not a real one",
    "refuses-with-marked-board": f"{REFUSAL} (an illegal state may have any tiles)",
    "other-operators": "the names and the order of operators",
    "other-drawing": "how a board is drawn, or what its dictkey() is",
}

# Together, these reach the ends of the range that a count may have.
FEWEST = (
    *("early-goal-test", "nearest-wins-ties", "one-entry-for-each-state"),
    *("counts-each-state-once", "frontier-after-pop"),
)
MOST = (
    *("farthest-wins-ties", "pushes-every-successor", "stale-entries-expanded"),
    *("counts-the-goal", "frontier-before-pop"),
)
DEPTH_OR_LEVEL = ("backtracking", "level-by-level")
COMBINATIONS = {
    FEWEST: "a count that is lower in some correct searches",
    MOST: "a count that is higher in some correct searches",
    (*DEPTH_OR_LEVEL, "frontier-after-pop"): "a frontier that is smaller if it is taken as the "
    "depth in DFS, or as one level in BFS",
    (*DEPTH_OR_LEVEL, "counts-the-goal", "frontier-before-pop"): "a count that is higher if DFS "
    "tries one successor at a time, or BFS goes level by level",
}

#: The sets of freedoms to try, with what a test depends on if they change its verdict.
SEARCH_VARIATIONS = {(name,): about for name, about in OF_SEARCHES.items()} | {
    (*names, *order): about
    for names, about in COMBINATIONS.items()
    for order in ((), ("reversed-successors",))
}
PUZZLE_VARIATIONS: dict[Uses, str] = {(name,): about for name, about in OF_THE_PUZZLE.items()}
