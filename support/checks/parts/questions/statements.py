"""The true-or-false statements, by id. A variant has one from each topic."""

TOPICS = {
    "what a state holds": {
        "moves-in-state": "If a maze's state also holds the number of moves made so far, a search "
        "that marks states still expands each cell at most once.",
        "dots-as-count": "For eating all the dots in a maze, the position and the number of dots "
        "left are enough for a state.",
    },
    "goals": {
        "many-goals": "A problem can have several goal states, or none that can be reached.",
        "goal-test": "A search needs only a test for goals, and not a list of them.",
    },
    "states and paths": {
        "endless-paths": "A problem with finitely many states can have infinitely many paths.",
        "many-paths": "A problem without cycles can have more paths from the start than states.",
    },
    "changing the costs": {
        "add-constant": "Adding 1 to the cost of every move never changes which paths are "
        "cheapest.",
        "square-costs": "Squaring the cost of every move never changes which paths are cheapest.",
    },
    "breadth first": {
        "bfs-equal-costs": "If every move costs 7, BFS returns a cheapest path.",
        "bfs-infinite": "If each state has finitely many successors and a goal can be reached, "
        "BFS finds one, even among infinitely many states.",
    },
    "depth first": {
        "dfs-equal-costs": "If every move costs 1, DFS returns a cheapest path.",
        "dfs-infinite": "If each state has finitely many successors and a goal can be reached, "
        "DFS finds one, even among infinitely many states.",
    },
    "uniform cost": {
        "ucs-zero-costs": "In a finite graph, UCS returns a cheapest path even if some moves "
        "cost 0.",
        "ucs-order": "UCS never expands a state whose g is above the cost of a cheapest path to "
        "a goal.",
    },
    "greedy": {
        "greedy-admissible": "With an admissible heuristic, greedy search returns a cheapest path.",
        "greedy-perfect": "If h is the true cost to a goal at every state, greedy search returns "
        "a cheapest path.",
    },
    "A*": {
        "astar-overestimate": "If h overestimates at some state, A* cannot return a cheapest path.",
        "astar-fewest-moves": "With a consistent heuristic, A* returns a path with the fewest "
        "moves.",
    },
    "combining heuristics": {
        "larger-of-two": "The larger of two admissible heuristics, state by state, is admissible.",
        "mean-of-two": "The mean of two consistent heuristics, state by state, is consistent.",
    },
}
STATEMENTS = {name: text for topic in TOPICS.values() for name, text in topic.items()}
