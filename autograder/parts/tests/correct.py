"""Correct implementations. Each uses one freedom of the contract, which a test must not pin."""

from autograder.parts.tests.implementations import SEARCHES, Edit, Implementation

UNINFORMED = ("bfs", "dfs")
PUZZLE = ("puzzle",)


def correct(name: str, parts: tuple[str, ...], freedom: str, *edits: Edit) -> Implementation:
    return Implementation(name, parts, edits, freedom)


def reordered(how: str) -> tuple[Edit, Edit]:
    """Edits that put the list `x` of successors in another order."""
    arrange = f"(lambda x: {how})"
    return (
        ("in problem.get_successors(state):", f"in {arrange}([*problem.get_successors(state)]):"),
        (
            "in problem.get_successors(state).items():",
            f"in {arrange}([*problem.get_successors(state).items()]):",
        ),
    )


BACKTRACKING = """path, seen = [problem.get_start_state()], {problem.get_start_state()}
    pending, deepest = [], 1
    while not problem.is_goal_state(path[-1]):
        pending.append(iter(problem.get_successors(path[-1])))
        while (child := next((c for c in pending[-1] if c not in seen), None)) is None:
            del pending[-1], path[-1]
            if not path:
                return result(None, len(seen), deepest)
        seen.add(child)
        path.append(child)
        deepest = max(deepest, len(path))
    return result(path, len(seen) - 1, deepest)"""

MOVES = "[EightPuzzle(slide(self.tiles, to)) for to in blank_moves(self.tiles).values()]"


def refusing(tiles: str) -> tuple[Edit, Edit]:
    """Edits that answer an impossible move with a board of those tiles."""
    return (
        ("return list(blank_moves(self.tiles))", "return list(DIRECTIONS)"),
        (
            MOVES,
            "(lambda to: [EightPuzzle(slide(self.tiles, to[name]) if name in to else "
            f"{tiles}) for name in DIRECTIONS])(blank_moves(self.tiles))",
        ),
    )


REFERENCE = correct("reference", (), "")

CORRECT = (
    REFERENCE,
    correct("reversed-successors", SEARCHES, "the order of successors", *reordered("x[::-1]")),
    correct(
        "middle-successor-first",
        SEARCHES,
        "the order of successors",
        *reordered("x[len(x) // 2 :] + x[: len(x) // 2]"),
    ),
    correct(
        "newest-wins-ties",
        ("astar",),
        "how A* breaks ties",
        ("itertools.count()", "itertools.count(0, -1)"),
    ),
    correct(
        "stale-entries-expanded",
        ("astar",),
        "whether A* skips stale heap entries or expands them",
        ("if g > best[state]:", "if False:"),
    ),
    correct(
        "marks-at-pop",
        UNINFORMED,
        "whether states are marked when pushed or when popped",
        ("frontier = deque([start])", "frontier = deque([(start, None)])"),
        ("= {start: None}\n    expanded", "= {}\n    expanded"),
        (
            "state = take(frontier)",
            "state, parent = take(frontier)\n        if state in parents:\n"
            "            continue\n        parents[state] = parent",
        ),
        (
            "parents[child] = state\n                frontier.append(child)",
            "frontier.append((child, state))",
        ),
    ),
    correct(
        "early-goal-test",
        UNINFORMED,
        "whether the goal is tested when generated or when it leaves the frontier",
        (
            "frontier.append(child)",
            "if problem.is_goal_state(child):\n"
            "                    return result(path_to(child, parents), expanded, largest)\n"
            "                frontier.append(child)",
        ),
    ),
    correct(
        "backtracking",
        ("dfs",),
        "whether DFS pushes all successors or tries one at a time and reports its depth",
        ("return graph_search(problem, take=deque.pop)", BACKTRACKING),
    ),
    correct(
        "counts-the-goal",
        SEARCHES,
        "whether the goal counts as expanded",
        ('"states_expanded": expanded', '"states_expanded": expanded + bool(path)'),
    ),
    correct(
        "frontier-after-pop",
        SEARCHES,
        "the moment at which the frontier is measured, which changes its size by one",
        ('"max_frontier_size": largest', '"max_frontier_size": max(largest - 1, min(expanded, 1))'),
    ),
    correct(
        "refuses-with-same-board",
        PUZZLE,
        "how an impossible move is refused (it may give the unchanged board)",
        *refusing("self.tiles"),
    ),
    correct(
        "refuses-with-illegal-state",
        PUZZLE,
        "how an impossible move is refused (it may give an illegal state)",
        *refusing("[-1] * 9"),
    ),
    correct(
        "other-operators",
        PUZZLE,
        "the names and the order of operators, or how a board is drawn",
        (
            '{"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}',
            '{"east": (0, 1), "west": (0, -1), "north": (-1, 0), "south": (1, 0)}',
        ),
        ('"{} {} {}\\n{} {} {}\\n{} {} {}"', '"{}{}{}/{}{}{}/{}{}{}"'),
        ('.replace("0", "_")', ""),
    ),
)
