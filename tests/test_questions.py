"""The questions part: variants, typed answers, marking, secrecy and the student's command."""

import hashlib
import heapq
import random
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise, permutations, product

import networkx as nx
import pytest
from playwright.sync_api import sync_playwright

from autograder.course.loading import load_config
from autograder.course.parts import staff_part
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.parts.questions import claims, key, pool
from autograder.release import contents
from autograder.release.leaks import find_leaks
from solution import formulations
from solution.search import best_first
from support import DirectedGraph
from support.checks.parts.questions import (
    MISTAKES,
    blocks,
    counterexamples,
    grading,
    reading,
    traces,
    variant,
)
from support.checks.parts.questions.experiment import weighted_maze
from support.checks.parts.questions.grading import QUESTIONS
from support.checks.parts.questions.reading import Claim, Unreadable
from support.checks.parts.questions.sheet import sheet
from support.checks.parts.questions.task import TYPED
from support.checks.parts.questions.variant import TOPICS, WEIGHTS, variant_of
from support.checks.parts.searches.case import Case, sketch
from support.distances import all_edges
from support.maze import Maze
from toolkit import by_check, context_for, failed, run_part, solution, told, write

STUDENT = "student@example.edu"
CLASS = [f"learner{number}@example.edu" for number in range(1000)]
VARYING = {question.name for question in QUESTIONS if question.varies}
COURSE = """format = 1
title = "Questions alone"
[parts.questions]
points = 30
[unseen]
seed = 123456789012
"""


def graded(folder, more="", seed=1, submitters=(), text=None):
    """Grade the solution with `more` appended."""
    files = {"answers.py": solution("answers.py") + more if text is None else text}
    with closing(context_for(folder, files, seed)) as context:
        context.submission = replace(context.submission, submitters=submitters)
        return run_part("questions", staff_part("questions"), 30, context, 300)


def lost(report):
    return {entry.check for entry in failed(report)}


def about(report, check):
    """Return one answer's diagnosis, its share earned and its text on one line."""
    own = by_check(report)[check]
    return own.data.get("diagnosis"), round(own.entries[0].verdict.credit, 3), told(own)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("course"), {"assignment.toml": COURSE})
    config = load_config(folder / "assignment.toml")
    files = contents.handout(config)
    assert find_leaks(files, config) == []
    return files


# Variants


@pytest.mark.slow
def test_a_thousand_students_get_different_variants_of_equal_difficulty():
    for kind, (_, fit) in pool.KINDS.items():
        assert len(variant.pool()[kind]) == pool.SIZE
        assert all(map(fit, variant.pool()[kind]))
    variants = [variant_of(student) for student in CLASS]
    profiles, traced = Counter(), set()
    for each in variants:
        orders = {x: set(key.legal_orders(traces.SEARCHES[x], each.graph)) for x in pool.STEPS}
        holding = [
            sum(not claims.witnesses(tried) for tried in claims.trials(table, quality).values())
            for table in (each.table, claims.as_table(each.delivery))
            for quality in ("admissible", "consistent", "dominates")
        ]
        assert len(set().union(*orders.values())) == sum(map(len, orders.values()))
        assert each.maze.split() in variant.pool()["mazes"]
        profiles[
            tuple(max(map(len, legal)) for legal in orders.values()),
            sum(map(len, each.graph.edges.values())),
            tuple(holding),
            tuple(map(len, key.beliefs(each))),
            sum(name in claims.TRUE for name in each.statements),
        ] += 1
        traced.add(min(orders["ucs_trace"]))
    assert profiles == {((5, 6, 4, 6), 9, (2, 1, 1, 2, 1, 1), (4, 3, 2, 2, 1), 5): 1000}
    assert len(traced) > 950
    assert len({(x.maze, str(x.delivery), str(x.table.h)) for x in variants}) == 1000


def test_the_pool_refuses_degenerate_entries():
    flat = variant.pool()["tables"][0] | dict.fromkeys(("h", "h1", "h2", "h3"), [0] * 6)
    assert not pool.fit_graph(flat)
    assert not pool.fit_table(flat)
    assert not pool.fit_maze(["S...G"])
    assert pool.fit_entries("tables", seed=1, count=2) == variant.pool()["tables"][:2]


def test_a_variant_is_the_same_on_every_python_however_the_address_is_typed():
    def drawn(student):
        each = variant_of(student)
        return repr((each.graph.edges, each.worlds, each.table.h, each.statements, each.maze))

    assert drawn(" Student @Example.EDU\n") == drawn(STUDENT)
    digest = hashlib.sha256("".join(map(drawn, CLASS[:20])).encode()).hexdigest()
    assert digest[:12] == "d9d416e80723"


def test_each_topic_has_one_answer_and_the_sheet_names_every_question():
    assert {x for topic in TOPICS.values() for x in topic} == {*claims.TRUE, *claims.FALSE}
    assert all(len({x in claims.TRUE for x in topic}) == 1 for topic in TOPICS.values())
    points = {question.name: question.weight for question in QUESTIONS}
    text = "\n".join(block.text for block in sheet(variant_of(STUDENT), points))
    assert all(f"`{question.name}" in text for question in QUESTIONS)
    assert text.isascii()


def test_a_graph_is_drawn_with_its_arrows():
    edges = "S A 1, S B 2, C A 3, A B 4, D A 5, D C 6, B D 7, C G 8, D G 9"
    assert blocks.graph(variant.read_graph({"edges": edges})).text.splitlines()[:7] == [
        "    S --1-> A <-3-- C",
        "    |     / ^     ^ |",
        "    |    /  |    /  |",
        "    2   4   5   6   8",
        "    |  /    |  /    |",
        "    v v     | /     v",
        "    B --7-> D --9-> G",
    ]


# The key, against other ways of getting the answers


def searched(problem, priority, rng, reopens=True, early=False):
    """Search with ties broken at random. Return the cost, and the states in the order taken."""
    start = problem.get_start_state()
    heap, best, taken = [(0, 0, 0, start)], {start: 0}, []
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        taken.append(state)
        if problem.is_goal_state(state):
            return g, taken
        successors = list(problem.get_successors(state).items())
        for child, cost in rng.sample(successors, len(successors)):
            if early and problem.is_goal_state(child):
                return g + cost, taken
            if g + cost < best.get(child, 1e9) and (reopens or child not in taken):
                best[child] = g + cost
                rank = priority(g + cost, problem.heuristic(child))
                heapq.heappush(heap, (rank, rng.random(), g + cost, child))
    return None, taken


def as_problem(case):
    edges = [(s, t, cost) for s, out in case.edges.items() for t, cost in out.items()]
    return DirectedGraph.from_edges(edges, case.start, case.goals, case.h.get)


def test_any_tie_break_of_a_real_search_is_accepted_in_traces_and_the_experiment():
    rng = random.Random(1)
    priorities = {"ucs_trace": lambda g, h: g, "greedy_trace": lambda g, h: h}
    for student in CLASS[:40]:
        each, results = variant_of(student), {}
        for name, priority in priorities.items():
            _, taken = searched(as_problem(each.graph), priority, rng)
            steps = reading.trace(taken, each.graph.states)
            assert traces.judge(traces.SEARCHES[name], each.graph, steps).credit == 1
        for weight in WEIGHTS:
            maze = weighted_maze(student, weight)
            cost, taken = searched(maze, lambda g, h: g + h, rng, reopens=rng.random() < 0.5)
            results[weight] = cost, len(taken) - rng.randint(0, 1)
        assert key.judge_results(key.as_case(each.maze), results).credit == 1


def test_the_deliveries_agree_with_the_formulation_and_networkx():
    for entry in variant.pool()["deliveries"]:
        rows, table = entry["town"], claims.as_table(variant.read_delivery(entry))
        maze = Maze.from_text("\n".join("".join(x if x in "#SG" else "." for x in r) for r in rows))
        problem = formulations.PickupDelivery(maze, divmod("".join(rows).index("P"), 4))
        edges = all_edges(problem, 100)
        name = {state: f"{rows[state[0][0]][state[0][1]]}{state[1]:d}" for state in edges}
        graph = nx.DiGraph((name[s], name[t]) for s in edges for t in edges[s])
        assert set(graph.edges) == {(s, t) for s, out in table.graph.edges.items() for t in out}
        true = nx.shortest_path_length(graph, target="G1")
        for h, tried in claims.trials(table, "admissible").items():
            assert set(claims.witnesses(tried)) == {(x,) for x in true if table.h[h][x] > true[x]}


def test_the_formulas_count_real_spaces():
    for discs, pegs in product((1, 2, 3), (3, 4)):
        states = all_edges(formulations.Hanoi(discs, pegs), 1000)
        assert key.FORMULAS["hanoi_states"].right(discs, pegs) == len(states)
    for rows, columns in ((2, 2), (2, 3), (3, 2)):
        cells, slides = list(product(range(rows), range(columns))), nx.Graph()
        for board in permutations(cells):  # the cell of each tile, with the blank first
            for i, cell in enumerate(board):
                if abs(cell[0] - board[0][0]) + abs(cell[1] - board[0][1]) == 1:
                    slides.add_edge(board, (cell, *board[1:i], board[0], *board[i + 1 :]))
        sizes = {len(part) for part in nx.connected_components(slides)}
        assert sizes == {key.FORMULAS["sliding_boards"].right(rows, columns)}


# Traces

GRAPH = sketch("graph", "S A 1, S B 1, A C 1, A B 5, B D 3, C G 9, D G 1", S=3, A=2, B=2, C=3, D=1)


def traced(name, *items):
    return traces.judge(traces.SEARCHES[name], GRAPH, reading.trace(items, GRAPH.states))


@pytest.mark.parametrize(
    "typed",
    ["S B A C D G", "s,a,b,c,d,g", "SABCDG", "S->A->B->C->D->G", "S \u2192 A \u2192 B \u2192 C \u2192 D",
     "['S', 'A', 'B', 'C', 'D', 'G']", "S, A, B, C, D and then G.", "1. S\n2. A\n3. B\n4. C\n5. D"],
)  # fmt: skip
def test_a_trace_may_be_typed_in_any_way_and_break_ties_either_way(typed):
    assert traced("ucs_trace", typed).credit == 1


@pytest.mark.parametrize(
    "row", ["{0} {1} {2} {3}", "{0}({1}+{2}={3})", "{0}: f={3}, g={1}, h={2}", "state {0} g {1} h {2} f {3}.0"]
)  # fmt: skip
def test_the_figures_of_astar_may_be_typed_in_any_way(row):
    rows = [("S", 0, 3, 3), ("B", 1, 2, 3), ("A", 1, 2, 3), ("D", 4, 1, 5), ("G", 5, 0, 5)]
    typed = [row.format(*each) for each in rows]
    assert traced("astar_trace", *typed).credit == 1
    assert traced("astar_trace", "state g h f\n" + ", ".join(typed).lower()).credit == 1


@pytest.mark.parametrize(
    ("name", "typed", "diagnosis", "credit", "words"),
    [
        ("bfs_trace", "S A B C G", None, 1, ""),
        ("dfs_trace", "S A B D G", None, 1, ""),
        ("bfs_trace", "S A C G", "trace-out-of-turn", 0, "Step 3 of your trace, C,"),
        ("dfs_trace", "S B A C G", "trace-out-of-turn", 0, "Step 3 of your trace, A,"),
        ("ucs_trace", "S A B C G", "trace-out-of-turn", 0.25, "Step 5 of your trace, G,"),
        ("ucs_trace", "S A B C", "trace-unfinished", 0.25, "after step 4"),
        ("ucs_trace", "S A B A", "trace-repeat", 0.125, "Step 4"),
        ("greedy_trace", "S D G", "trace-not-waiting", 0, "edge to D"),
        ("greedy_trace", "B D G", "trace-not-waiting", 0, "begins with the start"),
        ("greedy_trace", "S B D G A", "trace-past-goal", 0.25, "Step 5"),
        ("astar_trace", "S A B D G", "trace-figures", 0.5, "no g, h and f"),
        ("astar_trace", "S 0 3 3 A 1 2 3 B 1 2 3 D 3 1 4 G 5 0 5", "trace-figures", 0.9, "D, g is not 3"),
    ],
)  # fmt: skip
def test_a_trace_is_told_its_first_illegal_step(name, typed, diagnosis, credit, words):
    verdict = traced(name, typed)
    assert (verdict.diagnosis, verdict.credit) == (diagnosis, credit)
    assert words in " ".join(verdict.text.split())


# Other typed answers

THREE, STATES = ("h1", "h2", "h3"), ("S", "A", "B", "G")
SAID = {"h1": Claim(True), "h2": Claim(False, ("A", "B")), "h3": Claim(True)}


@pytest.mark.parametrize(
    ("read", "expected", "forms"),
    [
        (
            lambda items: reading.beliefs(items, 3),
            [{1, 2}, {3, 4}, {5}],
            [["1 2", "4 3", "5"], ["1,2; 3,4; 5"], ["{1, 2} -> {3, 4} -> {5}"], ["12, 34, 5"],
             ["1 2 3 4 5 6 7 8", "1 2", "3 4", "5"], ["Suck: 1 2\nLeft: 3 4\nSuck: 5\n"],
             ["1 2 | 3 4 | 5"]],
        ),
        (
            lambda items: reading.claims(items, THREE, STATES, 2),
            SAID,
            [["h1 yes", "h3 True", "h2 no A B"], ["H1: Yes; H2: No (a -> b); H3: Y"],
             ["True", "False A B", "True"], ["yes, no at A to B, yes"], ["yes", "AB", "yes"]],
        ),
        (
            lambda items: reading.truths(items, 3),
            {1: True, 2: False, 3: True},
            [["True", "False", "True"], ["TFT"], ["t, f, t"], ["3 yes", "1 yes", "2 no"],
             ["1", "0", "1"], ["1. True 2. False 3. True"]],
        ),
        (
            lambda items: reading.truths(items, 3),
            {1: True, 3: False},
            [["True", "None", "False"], ["T ? F"], ["1 True", "2 None", "3 False"], ["T", "", "F"]],
        ),
        (
            reading.results,
            {0: (9, 30), 1: (9, 20), 1.5: (11, 12), 3: (11, 8)},
            [["9 30", "9 20", "11 12", "11 8"], ["3 11 8", "0 9.0 30", "1 9 20", "1.5 11 12"],
             ["w=0: cost 9, expanded 30; w=1: 9, 20; w=1.5: 11, 12; w=3: 11, 8"],
             ["0 expanded 30 cost 9", "1 expanded 20 cost 9", "1.5 11 12", "3 11 8"]],
        ),
        (reading.weights, {0, 1}, [["0", "1.0"], ["w = 0 and w = 1"], ["1,0"]]),
    ],
)  # fmt: skip
def test_other_answers_may_be_typed_in_any_way(read, expected, forms):
    assert [read(items) for items in forms] == [expected] * len(forms)


@pytest.mark.parametrize(
    ("read", "cause"),
    [
        (lambda: reading.trace(["S Q G"], STATES), '"Q" is not a state'),
        (lambda: traced("astar_trace", "S 0 3"), "S needs three numbers"),
        (lambda: reading.beliefs(["1 2; 9"], 2), '"9" is not the number of a world'),
        (lambda: reading.beliefs(["1 2 3 4"], 2), "needs 2 sets"),
        (lambda: reading.claims(["h1 no A"], THREE, STATES, 2), "two ends of an edge"),
        (lambda: reading.claims(["h1 yes", "h1 no"], THREE, STATES, 1), "one yes or no for each"),
        (lambda: reading.claims(["h1 maybe"], THREE, STATES, 1), "neither a yes nor a no"),
        (lambda: reading.truths(["T F"], 3), "2 answers for 3"),
        (lambda: reading.truths(["1 T", "1 F"], 3), "a number of its own"),
        (lambda: reading.weights(["2"]), "2 is not one of the weights"),
        (lambda: reading.weights(["-1"]), "negative"),
        (lambda: reading.results(["9 30", "9 20"]), "a cost and a count"),
    ],
)
def test_an_ambiguous_answer_is_told_why(read, cause):
    with pytest.raises(Unreadable, match=cause):
        read()


def test_no_typed_text_makes_the_grader_fail():
    each, rng, read = variant_of(STUDENT), random.Random(3), Counter()
    words = [
        "S",
        "W",
        "G",
        "M",
        "A0",
        "P1",
        "g",
        "h",
        "f",
        "h1",
        "h2",
        "h3",
        ">=",
        "yes",
        "no",
        "T",
        "None",
        "0",
        "1",
        "1.5",
        "3",
        "8",
        "10",
        "cost",
        "expanded",
    ]
    words += [*",;:=()?-\n", "\u00b2", "\u0663", "\u00df", "\ud800", "9" * 400]
    for question, _ in product((q for q in QUESTIONS if q.task is TYPED), range(400)):
        items = [
            " ".join(rng.choices(words, k=rng.randint(0, 3))) for _ in range(rng.randint(0, 4))
        ]
        with suppress(Unreadable, reading.Unanswered):
            answer = grading.read(question, each, {"items": items, "ordered": True})
            search = traces.SEARCHES.get(question.name)
            verdict = (
                traces.judge(search, each.graph, answer)
                if search
                else key.judge(question, each, answer)
            )
            assert 0 <= verdict.credit <= 1
            read[question.name] += 1
    assert len(read) > 10


# Counterexamples


@pytest.mark.parametrize(
    ("name", "edges", "h", "diagnosis"),
    [
        ("greedy_misled", "S G 3, S A, A G", {"A": 1}, None),
        ("greedy_misled", "S G 3, S A, A G", {}, "graph-needs-a-tie"),
        ("greedy_misled", "S G 3, S A, A G", {"A": 2}, "graph-not-consistent"),
        ("greedy_misled", "S G 3, S A, A G", {"S": 1, "A": 2, "G": 1}, "graph-not-consistent"),
        ("greedy_misled", "S G 2, S A, A G", {"A": 1}, "graph-does-not-mislead"),
        ("greedy_misled", "S A, G A", {}, "graph-no-path"),
        ("overestimate_misleads", "S G 3, S A, A G", {"A": 3}, None),
        ("overestimate_misleads", "S G 3, S A, A G", {"A": 2}, "graph-needs-a-tie"),
        ("overestimate_misleads", "S G 0.3, S A 0.1, A G 0.2", {"A": 9}, "graph-does-not-mislead"),
        ("overestimate_misleads", "S A 3, S B, B A, A G 5", {"B": 5}, "graph-does-not-mislead"),
        ("early_goal_test_fails", "S G 3, S A 0, A S 0, A G", {}, None),
        ("early_goal_test_fails", "S G1 3, S G2 1", {}, "graph-needs-a-tie"),
        ("early_goal_test_fails", "S A, S B, A G 5, B G", {}, "graph-needs-a-tie"),
        ("reopening_needed", "S A 3, S B, B A, A G 5", {"B": 5}, None),
        ("reopening_needed", "S A 3, S B, B A, A G 5", {"B": 2}, "graph-needs-a-tie"),
        ("reopening_needed", "S A 3, S B, B A, A G 5", {"B": 7}, "graph-not-admissible"),
    ],
)
def test_a_counterexample_is_told_the_condition_that_it_misses(name, edges, h, diagnosis):
    case = sketch("graph", edges)
    case.h.update(dict.fromkeys(case.edges, 0) | h)
    verdict = counterexamples.judge(counterexamples.STRATEGIES[name], case)
    assert (verdict.diagnosis, verdict.credit) == (diagnosis, diagnosis is None)


def test_counterexamples_agree_with_real_searches_on_random_graphs():
    rng, seen = random.Random(2), Counter()
    for _ in range(400):
        edges = {s: {t: rng.randint(0, 4) for t in "ABCG" if rng.random() < 0.5} for s in "SABCG"}
        case = Case("graph", edges, "S", frozenset("G"), {s: rng.randint(0, 5) for s in "SABC"})
        case.h["G"] = 0
        if not case.solvable:
            continue
        problem, least = as_problem(case), case.cost_to["G"]
        for each in counterexamples.STRATEGIES.values():
            missed = dict(counterexamples._missed(each, case))
            how = each.priority, rng, each.reopens, each.early_goal_test
            costs = {searched(problem, *how)[0] for _ in range(10)}
            if "graph-does-not-mislead" in missed:
                seen["never"] += 1
                assert costs == {least} or each.name == "greedy search"
            elif "graph-needs-a-tie" not in missed:
                seen["always"] += 1
                assert min(costs) > least
        if not counterexamples.judge(counterexamples.STRATEGIES["greedy_misled"], case).text:
            path, _ = best_first(problem, lambda g, state, h=case.h: h[state])
            assert sum(edges[s][t] for s, t in pairwise(path)) > least
    assert min(seen["never"], seen["always"]) > 100


# Whole files


def test_the_solution_and_other_students_right_answers_get_full_marks(tmp_path):
    report = graded(tmp_path)
    assert not lost(report) and report.score == 30
    assert list(by_check(report)) == [question.name for question in QUESTIONS]
    assert sum(question.weight for question in QUESTIONS) == 30
    for student in CLASS[:3]:
        theirs = key.as_code(key.right_answers(variant_of(student)))
        assert not lost(graded(tmp_path, theirs, submitters=(STUDENT, student.upper())))


@pytest.mark.parametrize("address", ["", STUDENT])
def test_the_stencil_earns_nothing(tmp_path, handout, address):
    text = handout["answers.py"].decode().replace('STUDENT = ""', f"STUDENT = {address!r}")
    report = graded(tmp_path, text=text)
    assert report.score == 0 and set(report.diagnoses) == {"not-written"}


@pytest.mark.parametrize("constant", [True, False])
def test_constant_answers_earn_nothing(tmp_path, constant):
    lazy = {q.name: [constant] * 3 for q in QUESTIONS if q.name.startswith(("table", "delivery"))}
    lazy |= dict.fromkeys(traces.SEARCHES, "S G") | {"true_or_false": [constant] * 10}
    lazy |= {"vacuum_trace": ["6"] * 5, "weight_results": [(14, 21)] * 4}
    lazy |= dict.fromkeys(key.WEIGHT_CHOICES, WEIGHTS)
    code = "".join(f"{name} = lambda *sizes: 1\n" for name in key.FORMULAS)
    empty = "DirectedGraph([[None]], {0})"
    code += "".join(f"{name} = {empty}\n" for name in counterexamples.STRATEGIES)
    assert graded(tmp_path, key.as_code(lazy) + code).score == 0


def test_wrong_answers_are_diagnosed_and_marked_in_proportion(tmp_path):
    wrong = {
        "vacuum_trace": ('"1 3 4 6; 1 3; 1 3; 6 8; 6"', "belief-wrong", 0.8, "after move 2"),
        "table_admissible": ('"yes, no S, yes"', "witness-wrong", 0.75, "S does not show it"),
        "table_consistent": ('"no M Z, no M G, yes"', "witness-wrong", 0.875, "not an edge"),
        "table_dominates": ('["no S", None, "yes"]', "answer-incomplete", 0.75, "h2 >= h3"),
        "delivery_admissible": ('"no A0, yes, no S0"', "claim-wrong", 0.5, "true that h3"),
        "delivery_consistent": ('"yes, yes, no A0 P1"', "claim-wrong", 0.5, "there is an edge"),
        "hanoi_states": ("lambda n, k: n**k", "formula-wrong", 0.25, "swapped"),
        "dots_states": ("lambda c, d: c * 2 ^ d", "formula-wrong", 0, "dots_states(12, 1) is 25"),
        "sliding_boards": ("lambda r, c: 10**5000", "formula-wrong", 0, "2 by 2"),
        "true_or_false": ('"T T F F T T F T T F"', "statement-wrong", 0.8, "Statement 1 is not"),
        "weight_results": ("[(14, 40), (14, 21), (14, 12), (15, 99)]", "experiment-wrong", 0.75, "99"),
        "optimal_weights": ("{1}", "weights-wrong", 0.5, "incomplete"),
        "bfs_trace": ('{"S", "W"}', "answer-unreadable", 0, "no order"),
        "greedy_misled": ("DirectedGraph([[1] * 7] * 7, {6})", "graph-too-large", 0, "at most six"),
    }  # fmt: skip
    report = graded(tmp_path, "".join(f"{name} = {wrong[name][0]}\n" for name in wrong))
    assert lost(report) == set(wrong)
    for name, (_, diagnosis, credit, words) in wrong.items():
        assert about(report, name)[:2] == (diagnosis, credit) and diagnosis in MISTAKES
        assert words in about(report, name)[2]


def test_unusual_right_answers_get_full_marks(tmp_path):
    more = """
import numpy as np
greedy_misled = DirectedGraph(np.array([[np.inf, 1, 9], [np.inf, np.inf, 1], [np.inf] * 3]), {2}, 0, [0, 1, 0])
overestimate_misleads = DirectedGraph.from_edges([(1, "1", 1), ("1", (), 1), (1, (), 3)], 1, [()], {"1": math.inf})
bfs_trace = np.array(bfs_trace.split())
astar_trace = {row[0]: dict(zip("ghf", row[1:])) for row in map(str.split, astar_trace.split(","))}
vacuum_trace = [set(map(int, belief.split())) for belief in vacuum_trace.split(";")]
sliding_boards = lambda r, c: math.factorial(r * c) / 2
hanoi_states = lambda n, k: np.power(k, n)
"""
    assert not lost(graded(tmp_path, more))


def test_a_broken_answer_costs_only_itself(tmp_path):
    more = """
del dfs_trace
ucs_trace = "S " * 5000
greedy_misled = "S A G"
delivery_states = "cells * 3 ** parcels"
def hanoi_states(discs, pegs):
    while True:
        pass
def dots_states(cells, dots):
    __import__("os")._exit(0)
def sliding_boards(rows, columns):
    return rows / 0
"""
    report = graded(tmp_path, more)
    assert {name: about(report, name)[0] for name in lost(report)} == {
        "dfs_trace": "missing",
        "ucs_trace": "wrong-type",
        "greedy_misled": "wrong-type",
        "delivery_states": "wrong-type",
        "hanoi_states": "timeout",
        "dots_states": "died",
        "sliding_boards": "error",
    }


def test_a_statement_that_fails_costs_only_its_own_answer_and_is_shown_there(tmp_path):
    text = solution(
        "answers.py",
        ('"S W R D Q G"', "S W R D Q G"),
        ('"S W R Q G"', "[S, W, R, Q, G]"),
        ('"S W D Q R G"', '["S", "W", "D"'),
        ('"S W Q G"', "\u201cS W Q G\u201d"),
        ('{"M": 1})', '{"Q": 1})'),
        ("ucs_weight = 0", "ucs_weight ="),
    )
    report = graded(tmp_path, text=text)
    assert lost(report) == {*traces.SEARCHES, "greedy_misled", "ucs_weight"} - {"astar_trace"}
    assert "name 'S' is not defined" in about(report, "dfs_trace")[2]
    assert "'Q' is not a state of this graph" in about(report, "greedy_misled")[2]
    assert "ucs_weight =" in about(report, "ucs_weight")[2]


@pytest.mark.parametrize(
    ("more", "diagnosis"), [("", "student-mismatch"), ("STUDENT = ' '\n", "student-missing")]
)
def test_a_wrong_address_costs_what_varies_and_is_told_what_to_write(tmp_path, more, diagnosis):
    report = graded(tmp_path, more, submitters=("One@example.edu", "two@example.edu"))
    assert lost(report) == VARYING
    assert about(report, "bfs_trace")[:2] == (diagnosis, 0)
    assert (
        'STUDENT = "one@example.edu" or STUDENT = "two@example.edu"'
        in about(report, "bfs_trace")[2]
    )


def test_a_visible_round_says_nothing_of_the_answers_that_do_not_check_themselves(tmp_path):
    config = write(tmp_path, {"assignment.toml": COURSE + 'visibility = "after_due_date"\n'})
    other = key.right_answers(variant_of(STUDENT)) | {"true_or_false": "F" * 10, "ucs_weight": 3}
    other |= {"vacuum_trace": "1;2;3;4;5", "table_admissible": "no S, yes, yes"}
    shown, scores = [], []
    for more in ("", key.as_code(other) + "dots_states = max\n"):
        upload = write(tmp_path / "upload", {"answers.py": solution("answers.py") + more})
        result = grade(upload, load_config(config / "assignment.toml"))
        shown.append([t for t in to_gradescope(result)["tests"] if t["visibility"] == "visible"])
        scores.append(result.score)
    assert shown[0] == shown[1] and scores[0] == 30 > scores[1]
    assert (
        shown[0][-1]["extra_data"]["check"] == "form" and "Only the form" in shown[0][-1]["output"]
    )


def test_the_local_check_reports_a_fault_of_form_without_points(tmp_path):
    report = graded(tmp_path, "true_or_false = 'T F'\nucs_weight = None\n", seed=None)
    assert lost(report) == {"form"} and report.score == report.max_score
    assert "2 answers for 10 statements. Not written yet: ucs_weight" in about(report, "form")[2]
    assert set(by_check(report)) == {"form", *traces.SEARCHES, *counterexamples.STRATEGIES}


def test_the_local_check_asks_for_a_missing_witness(tmp_path):
    report = graded(tmp_path, "table_admissible = 'h1 yes h2 no h3 yes'\n", seed=None)
    assert "your no for h2 needs a witness" in about(report, "form")[2]


# python lab.py questions


def lab(folder, *arguments):
    command = [sys.executable, "lab.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_the_command_needs_an_address_and_replaces_only_its_own_page(tmp_path, handout):
    page = write(tmp_path, handout) / "questions.html"
    done = lab(tmp_path, "questions")
    assert (done.returncode, page.exists()) == (2, False) and "STUDENT" in done.stderr
    write(tmp_path, {"answers.py": solution("answers.py"), "questions.html": "my notes"})
    done = lab(tmp_path, "questions")
    assert (done.returncode, page.read_text()) == (2, "my notes") and "--force" in done.stderr
    assert (
        blocks.graph(variant_of(STUDENT).graph).text in lab(tmp_path, "questions", "--force").stdout
    )
    assert lab(tmp_path, "questions", "--student", CLASS[0]).returncode == 0
    assert CLASS[0] in page.read_text(encoding="utf-8")
    assert lab(tmp_path, "check").returncode == 0


@pytest.mark.slow
def test_the_page_fits_a_phone_in_the_dark_and_keeps_an_address_as_text(tmp_path, handout):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium, which .ci/run installs")
    student = f"<i>$body`x`{'long' * 20}</i>@example.edu"
    lab(write(tmp_path, handout), "questions", "--student", student)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
        page.goto((tmp_path / "questions.html").as_uri())
        assert page.inner_text("h1") == f"Questions for {student}"
        assert page.locator("svg").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 26, 36)"
