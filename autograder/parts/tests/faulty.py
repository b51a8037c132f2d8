"""Faulty implementations. Each is one small mistake, with a hint at the untested behaviour."""

from autograder.parts.tests.implementations import SEARCHES, Edit, Implementation


def mutant(name: str, about: str, hint: str, *edits: Edit) -> Implementation:
    """The name's first word is the group: a search, "statistics" or "puzzle"."""
    group = name.split("-")[0]
    return Implementation(
        name, SEARCHES if group == "statistics" else (group,), edits, about, hint, group
    )


NO_VISITED_SET = (
    "if child not in parents:\n                parents[child] = state",
    "if True:\n                parents.setdefault(child, state)",
)
FALSY_PARENT = ("(parent := parents[path[-1]]) is not None:", "(parent := parents[path[-1]]):")
UNINFORMED_FAILURE = "frontier.append(child)\n    return result(None, expanded, largest)"
UNINFORMED_GOAL = "state = take(frontier)\n        if problem.is_goal_state(state):"
IMPROVEMENT = "if child not in best or new_g < best[child]:"
PRIORITY = "g + problem.heuristic(state)"
PUSH = "heapq.heappush(frontier, (priority(new_g, child), next(ticket), new_g, child))"

ENDS = "What must be true of the first and last state of every path?"
CYCLES = "Can a search in your problems ever come back to a state?"
NO_PATH = "Does every problem have a solution, and what exactly is returned then?"
ODD_STATES = "The contract promises very little about what a state is. What kinds have you tried?"
SECOND_WAY = "What if a state can be reached in two ways that are not equally good?"
TRUE_VALUES = "Do you compare it with values worked out by hand, on varied boards?"

FAULTY = (
    mutant(
        "bfs-wrong-end",
        "searches depth-first",
        "What does BFS promise about its path when there are several routes?",
        ("take=deque.popleft", "take=deque.pop"),
    ),
    mutant("bfs-no-visited-set", "remembers no states", CYCLES, NO_VISITED_SET),
    mutant(
        "bfs-path-backwards",
        "returns its path backwards",
        ENDS,
        ("return path[::-1]", "return path"),
    ),
    mutant("bfs-falsy-state", "treats the state 0 as no state", ODD_STATES, FALSY_PARENT),
    mutant(
        "bfs-start-is-goal",
        "misses a start that is a goal",
        "What is the smallest problem that has a solution?",
        (UNINFORMED_GOAL, UNINFORMED_GOAL.replace("if ", "if expanded and ")),
    ),
    mutant(
        "bfs-empty-path",
        "returns [] when there is no path",
        NO_PATH,
        (UNINFORMED_FAILURE, UNINFORMED_FAILURE.replace("None", "[]")),
    ),
    mutant(
        "bfs-last-goal",
        "goes on after a goal and returns the last",
        "What if a problem has more than one goal?",
        (
            "    expanded = largest = 0\n    while frontier:\n        largest = max(largest, len(frontier))\n        state =",
            "    expanded, largest, found = 0, 0, None\n    while frontier:\n        largest = max(largest, len(frontier))\n        state =",
        ),
        (
            UNINFORMED_GOAL
            + "\n            return result(path_to(state, parents), expanded, largest)",
            UNINFORMED_GOAL + "\n            found = path_to(state, parents)",
        ),
        (UNINFORMED_FAILURE, UNINFORMED_FAILURE.replace("None", "found")),
    ),
    mutant(
        "dfs-wrong-end",
        "searches breadth-first",
        "DFS may return any path, but it may not work in just any order. What would show that it goes deep first?",
        ("take=deque.pop)", "take=deque.popleft)"),
    ),
    mutant("dfs-no-visited-set", "remembers no states", CYCLES, NO_VISITED_SET),
    mutant(
        "dfs-path-without-start",
        "leaves the start out of its path",
        ENDS,
        ("return path[::-1]", "return path[::-1][1:] or path"),
    ),
    mutant(
        "dfs-visit-order",
        "returns the states it met instead of a path",
        "Is every step of the returned path really a move, even when there are dead ends?",
        ("return path[::-1]", "return [*(state for state in parents if state != goal), goal]"),
    ),
    mutant(
        "dfs-made-up-path",
        "returns a path when there is none",
        NO_PATH,
        (UNINFORMED_FAILURE, UNINFORMED_FAILURE.replace("None", "path_to(state, parents)")),
    ),
    mutant("dfs-falsy-state", "treats the state 0 as no state", ODD_STATES, FALSY_PARENT),
    mutant(
        "astar-early-goal-test",
        "returns as soon as it generates a goal",
        "Is the first way that reaches a goal always the best?",
        (
            PUSH,
            f"{PUSH}\n                if problem.is_goal_state(child):\n                    return result(path_to(child, parents), expanded, largest)",
        ),
    ),
    mutant(
        "astar-never-improves",
        "ignores a cheaper way to a state it has seen",
        SECOND_WAY,
        (IMPROVEMENT, "if child not in best:"),
    ),
    mutant(
        "astar-keeps-parent",
        "improves g but keeps the old parent",
        SECOND_WAY,
        ("parents[child] = new_g, state", "parents[child] = new_g, parents.get(child, state)"),
    ),
    mutant(
        "astar-overwrites-parent",
        "replaces a parent without comparing",
        "What if the second way to a state is the worse one?",
        (
            "new_g = g + cost",
            "new_g = g + cost\n            if child in best and best[child] > g:\n                parents[child] = state",
        ),
    ),
    mutant(
        "astar-ignores-costs",
        "counts every move as 1",
        "Is the cheapest path always the one with the fewest steps?",
        ("new_g = g + cost", "new_g = g + 1"),
    ),
    mutant(
        "astar-rounds-costs",
        "drops the fraction of each cost",
        "Which numbers may a cost be?",
        ("new_g = g + cost", "new_g = g + int(cost)"),
    ),
    mutant(
        "astar-greedy",
        "orders by h alone",
        "Can a state look close to the goal and still be a bad choice?",
        (PRIORITY, "problem.heuristic(state)"),
    ),
    mutant(
        "astar-ignores-heuristic",
        "orders by g alone",
        "This one still finds the cheapest path. What else is a heuristic for?",
        (PRIORITY, "g"),
    ),
    mutant(
        "astar-doubles-heuristic",
        "orders by g + 2h",
        "What if the heuristic is accurate along the best path, and a rival costs only a little more?",
        (PRIORITY, "g + 2 * problem.heuristic(state)"),
    ),
    mutant(
        "astar-last-edge-left-out",
        "leaves the last move's cost out of f",
        "What if one move, late in a path, is very dear?",
        ("priority(new_g, child)", "priority(g, child)"),
    ),
    mutant(
        "astar-never-reopens",
        "never expands a state again",
        "The contract asks only that a heuristic be admissible. Are all of yours consistent too?",
        ("best = {start: 0.0}", "best, closed = {start: 0.0}, set()"),
        (
            IMPROVEMENT,
            "closed.add(state)\n            if child not in closed and (child not in best or new_g < best[child]):",
        ),
    ),
    mutant(
        "astar-ties-compare-states",
        "compares states when priorities tie",
        ODD_STATES,
        ("itertools.count()", "itertools.repeat(0)"),
    ),
    mutant(
        "astar-zero-cost-cycle",
        "loops on a cycle that costs nothing",
        "What is the least that a move may cost?",
        ("new_g < best[child]", "new_g <= best[child]"),
    ),
    mutant(
        "statistics-length-in-steps",
        "gives path_length in steps",
        "Which statistic does the contract fix exactly?",
        ("len(path) if path", "len(path) - 1 if path"),
    ),
    mutant(
        "statistics-length-without-path",
        "gives path_length 1 without a path",
        "Are there statistics when the search fails?",
        ("if path else 0", "if path else 1"),
    ),
    mutant(
        "statistics-counts-generated",
        "counts generated states as expanded",
        "Can you build a problem in which far more states are generated than any correct search expands?",
        (
            "        expanded += 1\n        for child in",
            "        expanded += len(problem.get_successors(state))\n        for child in",
        ),
        (
            "        expanded += 1\n        for child, cost",
            "        expanded += len(problem.get_successors(state))\n        for child, cost",
        ),
    ),
    mutant(
        "statistics-last-frontier",
        "reports the last frontier size",
        "Is the frontier always at its largest when the search ends?",
        ("max(largest, len(frontier))\n        state", "len(frontier)\n        state"),
        ("max(largest, len(frontier))\n        _", "len(frontier)\n        _"),
    ),
    mutant(
        "puzzle-tiles-counts-blank",
        "counts the blank as a tile out of place",
        f"tiles_out_of_place: {TRUE_VALUES}",
        ("in pairs if tile != 0", "in pairs"),
    ),
    mutant(
        "puzzle-distance-counts-blank",
        "adds the blank's distance",
        f"manhattan_distance: {TRUE_VALUES}",
        ("in squares if tile != 0", "in squares"),
    ),
    mutant(
        "puzzle-flat-indices",
        "takes distances along the flat list",
        "Do the tiles in your distance tests ever have to change row?",
        ("abs(one // 3 - other // 3) + abs(one % 3 - other % 3)", "abs(one - other)"),
    ),
    mutant(
        "puzzle-goal-ignored",
        "measures the distance to one fixed goal",
        "How many different goals do your tests use?",
        ("goal.tiles.index(tile)", "[1, 2, 3, 8, 0, 4, 7, 6, 5].index(tile)"),
    ),
    mutant(
        "puzzle-heuristic-zero",
        "has a heuristic() that is always 0",
        "Which methods of the class do your tests never call?",
        ("return manhattan_distance(self, goal)", "return 0"),
    ),
    mutant(
        "puzzle-moves-wrap",
        "lets the blank wrap round a row",
        "In how many different squares do your tests put the blank?",
        (
            "0 <= row + down < 3 and 0 <= column + right < 3",
            "0 <= 3 * (row + down) + column + right < 9",
        ),
    ),
    mutant(
        "puzzle-changes-original",
        "changes the board that it moves from",
        "What must still be true of a board after you have asked for its moves?",
        (
            "return [EightPuzzle(slide(self.tiles, to)) for to in blank_moves(self.tiles).values()]",
            "made = [EightPuzzle(slide(self.tiles, to)) for to in blank_moves(self.tiles).values()]\n        self.tiles[:] = made[0].tiles\n        return made",
        ),
    ),
    mutant(
        "puzzle-always-solvable",
        "calls every board solvable",
        "Can every board reach every goal?",
        ("inversions(state.tiles) % 2 == inversions(goal.tiles) % 2", "True"),
    ),
)
