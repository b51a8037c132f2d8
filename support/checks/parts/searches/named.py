"""Small cases that each force one mistake into the open.

A case has only the difficulty it is about: no cycle, no falsy state and a consistent heuristic,
unless that is the point. So a search with one mistake fails one check.
"""

from dataclasses import replace

from support.checks.parts.searches.case import Case, relabel, sketch

PATHS = (
    sketch("side-streets", "S A, S B, S C, B G"),
    sketch("line", "S A, A B, B G"),
    sketch("two-goals", "S A, A G2, B G1, B A"),
    sketch("two-goals-swapped", "S A, A G1, B G2, B A"),
    relabel(sketch("pairs", "S A, A G"), {"S": (1, 1), "A": (1, 2), "G": (2, 2)}),
)

FEWEST_STEPS = (
    sketch("long-way-round", "S A, S B, A G, B C, C G"),
    sketch("dear-but-short", "S A, S G 9, A G"),
    sketch("second-parent", "S A, S B, A B, B G"),
    sketch("nearer-goal", "S A, S B, A C, C G1, B G2"),
)

# In each of these three, one way to X is both cheaper and shorter than the other, and the states
# go in the same order whatever a search takes f to be. So a second fault hides nothing here.
BETTER_LATER = sketch(
    "better-way-later", "S A, S B 3, S R 5, A C, C X 5, B X, X G 9", B=2, X=3, R=4.5
)
WORSE_LATER = sketch("worse-way-later", "S A, S B, A C, B X 3, C X 5, X G 9", X=9, A=0.5, C=0.25)
BETTER_AFTER_EXPANDING = sketch(
    "better-way-after-expanding",
    "S A, S B 2, A C, C D, D X 4, B E, E X, X Y, Y G 30",
    B=20,
    E=20,
    Y=25,
)

CHEAPEST = (
    sketch("early-goal", "S A 1, A G 100, S B 10, B G 10", A=1, B=10),
    sketch("shortcut", "S A 1, S B 5, A B 1, B G 1"),
    sketch("shortcut-and-rival", "S A 1, S B 6, S C 3, A B 1, B G 1, C G 1"),
    sketch("worse-second-parent", "S A 1, S B 2, A B 5, B G 1"),
    sketch("cheap-but-long", "S G 9, S A, A B, B G"),
    sketch("fractions", "S A 0.75, A G1 0.75, S G2 1.25"),
    sketch("small-fractions", "S A 0.375, A G1 0.375, S G2 0.625"),
    sketch("tenths", "S A 0.1, A B 0.2, S B 0.3, B G 0.7", S=1, A=0.9, B=0.7),
    sketch("near-tie", "S A 1, A G2 100, S G1 101.015625", A=100),
    sketch("nearer-tie", "S G1 1.0009765625, S G2 1"),
    BETTER_LATER,
    WORSE_LATER,
)

WIDE_AND_DEEP = (sketch("two-branches", "S A, S B, A C, B D, C E, D G"),)

LEAST_F = (
    sketch("decoy", "S A 1, S B 2, B G 2", A=5, B=2),
    sketch("near-tie-on-h", "S A 1.015625, A G1 100, S B 101, B G2 0", A=100),
    sketch("near-tie-on-g", "S A 101.015625, S B 1, B G 100", B=100),
)

STOPPING = (
    sketch("more-beyond", "S A, S B, A G, B C, C D, G E"),
    sketch("goal-after-goal", "S G1, G1 G2"),
)

CYCLES = (
    sketch("way-back", "S A, A S, A B, B G"),
    sketch("diamond", "S A, S B, A C, B C, A D, C E, E G 3"),
    sketch("roundabout", "S A, A B, B C, C A, C D, D G 5"),
    sketch("self-loop", "S S, S A, A A, A G 3"),
    sketch("free-cycle", "S A 1, A B 0, B A 0, B G 1"),
)

NO_PATH = (
    sketch("next-door", "S G"),
    sketch("cut-off", "S A, G A"),
    sketch("no-goal", "S A, S B, A C, B C, C A"),
    sketch("round-and-round", "S A, A B, B S"),
    sketch("nowhere-to-go", "G S"),
)

START_IS_GOAL = (
    sketch("already-there", "S A, A S", goals="S"),
    sketch("alone", "", goals="S"),
    sketch("next-door", "S G"),
)

_LINE = sketch("", "S A, A G")
FALSY = tuple(
    replace(relabel(_LINE, dict(zip("SAG", labels, strict=True))), name=name)
    for name, labels in {
        "zero-start": (0, 1, 2),
        "zero-between": (1, 0, 2),
        "zero-goal": (2, 1, 0),
        "empty-start": ((), (1,), (1, 2)),
    }.items()
)

STATISTICS = (
    sketch("fan-then-tail", "S A, S B, S C, S D, S E, S F, A H 2, H I, I J, J G"),
    sketch("wide-last-step", "S A, A G, A B 2, A C 2, A D 2, A E 2"),
    sketch("long-dead-end", "S A, S H, S I, S J, S K, S G 9, A B, B C, C D, D E"),
)

# Run one after another in one process: a case that leaves states waiting, the same case twice,
# and then its states in other roles.
AFRESH = (
    sketch("leftovers", "S A 2, S B 2, S C 2, S D 2, S G, S E 2, S F 2, S H 2, S I 2"),
    *[sketch("again", "S A, A B, B G")] * 2,
    sketch("reshuffled", "S B, B A, A G"),
)

UNORDERABLE = (
    replace(
        sketch("unorderable", "S A, S B, S C, A D, B E, C F, E G", state_type="unorderable"),
        about="Comparing these states with < raises TypeError, and all moves cost the same.",
    ),
)

REOPENING = (
    sketch("reopen", "S A 1, S B 3, A B 1, B G 3", A=4),
    sketch("reopen-and-pass-on", "S A 1, S B 3, A B 1, B C 1, C G1 4, S G2 7.5", A=6),
    BETTER_AFTER_EXPANDING,
)

# Above any number that is mistaken for infinity, and still added up exactly.
HUGE_COSTS = (sketch("huge-costs", "S A 4e12, A G 4e12"),)

DEEP = (
    Case(
        "deep",
        {state: {state + 1: 1} if state < 1501 else {} for state in range(1, 1502)},
        start=1,
        goals=frozenset({1501}),
        about="The states are 1, 2, ... 1501 in one line, and the last is the goal.",
    ),
)

# Each leaf has a successor, so that states are looked up while many wait and many are finished.
_FAN: dict[int, dict[int, float]] = {1: {leaf: leaf for leaf in range(2, 202)}}
_FAN |= {leaf: {leaf + 200: 1000} for leaf in _FAN[1]}
WIDE = (
    Case(
        "wide",
        {state: _FAN.get(state, {}) for state in range(1, 402)},
        start=1,
        goals=frozenset({300}),
        state_type="counted",
        about="The start has 200 successors, each with one of its own. One of those is the goal.",
    ),
)
