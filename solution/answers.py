"""Your answers to the questions that `python lab.py questions` shows.

Fill in STUDENT first: it picks your questions. Then replace each None with your answer. The
examples show only the form, and you may use a list in place of a string.
"""

# BEGIN HIDDEN
import math

# END HIDDEN
from support import DirectedGraph

# The email address that you submit with. Any other address gives you the wrong questions.
# STENCIL: STUDENT = ""
STUDENT = "student@example.edu"  # SOLUTION

# 1. Traces, such as "S A B G". For A*, each state has its g, h and f: "S 0 4 4, A 1 3 4".
# STENCIL: bfs_trace = None
# STENCIL: dfs_trace = None
# STENCIL: ucs_trace = None
# STENCIL: greedy_trace = None
# STENCIL: astar_trace = None
# BEGIN HIDDEN
bfs_trace = "S W R D Q G"
dfs_trace = "S W R Q G"
ucs_trace = "S W D Q R G"
greedy_trace = "S W Q G"
astar_trace = "S 0 7 7, W 2 6 8, D 3 5 8, Q 5 4 9, G 10 0 10"
# END HIDDEN

# 2. The possible worlds after each of the five moves, such as "1 2 3; 2 3; 4 7; 7; 8".
# STENCIL: vacuum_trace = None
vacuum_trace = "1 3 4 6; 1 3 5; 1 3; 6 8; 6"  # SOLUTION

# 3. Graphs, each with its edges, start, goals and h, which is 0 where you leave it out:
#    DirectedGraph.from_edges([("S", "A", 1), ("A", "G", 2)], "S", ["G"], {"S": 3, "A": 2})
# STENCIL: greedy_misled = None
# STENCIL: overestimate_misleads = None
# STENCIL: early_goal_test_fails = None
# STENCIL: reopening_needed = None
# BEGIN HIDDEN
dear_shortcut = [("S", "G", 9), ("S", "M", 2), ("M", "G", 3)]
greedy_misled = DirectedGraph.from_edges(dear_shortcut, "S", ["G"], {"M": 1})
overestimate_misleads = DirectedGraph.from_edges(dear_shortcut, "S", ["G"], {"M": 8})
early_goal_test_fails = DirectedGraph.from_edges(dear_shortcut, "S", ["G"])
late_bargain = [("S", "N", 4), ("S", "M", 1), ("M", "N", 1), ("N", "G", 5)]
reopening_needed = DirectedGraph.from_edges(late_bargain, "S", ["G"], {"M": 6})
# END HIDDEN

# 4. "yes", or "no" and a witness: a state, as in "no A", or for consistency an edge, "no A B".
# STENCIL: table_admissible = {"h1": None, "h2": None, "h3": None}
# STENCIL: table_consistent = {"h1": None, "h2": None, "h3": None}
# STENCIL: table_dominates = {"h1 >= h2": None, "h2 >= h3": None, "h3 >= h1": None}
# BEGIN HIDDEN
table_admissible = "h1 yes, h2 no M, h3 yes"
table_consistent = "h1 no Z M, h2 no M G, h3 yes"
table_dominates = "h1 >= h2 no S, h2 >= h3 no S, h3 >= h1 yes"
# END HIDDEN

# 5. The same, where a state is a cell and the parcels held: "no B1", or "no S0 A0" for an edge.
# STENCIL: delivery_admissible = {"h1": None, "h2": None, "h3": None}
# STENCIL: delivery_consistent = {"h1": None, "h2": None, "h3": None}
# STENCIL: delivery_dominates = {"h1 >= h2": None, "h2 >= h3": None, "h3 >= h1": None}
# BEGIN HIDDEN
delivery_admissible = "h1 no A0, h2 yes, h3 yes"
delivery_consistent = "h1 no A0 P1, h2 yes, h3 no A0 P1"
delivery_dominates = "h1 >= h2 no A1, h2 >= h3 yes, h3 >= h1 no A0"
# END HIDDEN


# 6. Formulas. In Python, a power is written a ** b. You may import math.
def hanoi_states(discs: int, pegs: int) -> float:
    # BEGIN SOLUTION
    return int(pegs**discs)  # each disc picks a peg, and the order on a peg is forced
    # END SOLUTION


def delivery_states(cells: int, parcels: int) -> float:
    # BEGIN SOLUTION
    return int(cells * 3**parcels)
    # END SOLUTION


def dots_states(cells: int, dots: int) -> float:
    # BEGIN SOLUTION
    return int(cells * 2**dots)
    # END SOLUTION


def sliding_boards(rows: int, columns: int) -> float:
    # BEGIN SOLUTION
    return math.factorial(rows * columns) // 2  # no move changes a board's parity
    # END SOLUTION


# 7. True or False for each statement, by its number.
# STENCIL: true_or_false = {
# STENCIL:     1: None,
# STENCIL:     2: None,
# STENCIL:     3: None,
# STENCIL:     4: None,
# STENCIL:     5: None,
# STENCIL:     6: None,
# STENCIL:     7: None,
# STENCIL:     8: None,
# STENCIL:     9: None,
# STENCIL:     10: None,
# STENCIL: }
true_or_false = "F T F F T T F T T F"  # SOLUTION

# 8. For each weight, (cost, states expanded). Then one weight, a list of weights, and a formula.
# STENCIL: weight_results = {0: None, 1: None, 1.5: None, 3: None}
# STENCIL: ucs_weight = None
# STENCIL: optimal_weights = None
# BEGIN HIDDEN
weight_results = {0: (14, 40), 1: (14, 21), 1.5: (15, 12), 3: (15, 10)}
ucs_weight = 0
optimal_weights = [0, 1]
# END HIDDEN


def cost_bound(weight: float, cheapest: float) -> float:
    # BEGIN SOLUTION
    return weight * cheapest
    # END SOLUTION
