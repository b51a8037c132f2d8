"""Your answers to the questions that `python lab.py questions` shows.

Fill in STUDENT first: it picks your questions. Then replace each None with your answer. The
examples show only the form, and you may use a list in place of a string.
"""

from support import DirectedGraph

# The email address that you submit with. Any other address gives you the wrong questions.
STUDENT = ""

# 1. Traces, such as "S A B G". For A*, each state has its g, h and f: "S 0 4 4, A 1 3 4".
bfs_trace = None
dfs_trace = None
ucs_trace = None
greedy_trace = None
astar_trace = None

# 2. The possible worlds after each of the five moves, such as "1 2 3; 2 3; 4 7; 7; 8".
vacuum_trace = None

# 3. Graphs, each with its edges, start, goals and h, which is 0 where you leave it out:
#    DirectedGraph.from_edges([("S", "A", 1), ("A", "G", 2)], "S", ["G"], {"S": 3, "A": 2})
greedy_misled = None
overestimate_misleads = None
early_goal_test_fails = None
reopening_needed = None

# 4. "yes", or "no" and a witness: a state, as in "no A", or for consistency an edge, "no A B".
table_admissible = {"h1": None, "h2": None, "h3": None}
table_consistent = {"h1": None, "h2": None, "h3": None}
table_dominates = {"h1 >= h2": None, "h2 >= h3": None, "h3 >= h1": None}

# 5. The same, where a state is a cell and the parcels held: "no B1", or "no S0 A0" for an edge.
delivery_admissible = {"h1": None, "h2": None, "h3": None}
delivery_consistent = {"h1": None, "h2": None, "h3": None}
delivery_dominates = {"h1 >= h2": None, "h2 >= h3": None, "h3 >= h1": None}


# 6. Formulas. In Python, a power is written a ** b. You may import math.
def hanoi_states(discs: int, pegs: int) -> float:
    raise NotImplementedError


def delivery_states(cells: int, parcels: int) -> float:
    raise NotImplementedError


def dots_states(cells: int, dots: int) -> float:
    raise NotImplementedError


def sliding_boards(rows: int, columns: int) -> float:
    raise NotImplementedError


# 7. True or False for each statement, by its number.
true_or_false = {
    1: None,
    2: None,
    3: None,
    4: None,
    5: None,
    6: None,
    7: None,
    8: None,
    9: None,
    10: None,
}

# 8. For each weight, (cost, states expanded). Then one weight, a list of weights, and a formula.
weight_results = {0: None, 1: None, 1.5: None, 3: None}
ucs_weight = None
optimal_weights = None


def cost_bound(weight: float, cheapest: float) -> float:
    raise NotImplementedError
