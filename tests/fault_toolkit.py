"""Small correct searches, ways to spoil them, and a grade that goes on to locate the faults."""

from contextlib import closing
from typing import NamedTuple

import pytest

from autograder.course.loading import load_config
from autograder.course.parts import staff_part
from support.checks.grading.loop import Round, grade_rounds
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import Report
from toolkit import config_text, context_for, write

POINTS = 100  # so that a mark reads as a percentage

BFS = """\
from collections import deque


def bfs(problem):
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    expanded, largest, path = 0, 1, None
    while frontier:
        state = frontier.popleft()
        if problem.is_goal_state(state):
            path = route(parents, state)
            break
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
        largest = max(largest, len(frontier))
    stats = {"states_expanded": expanded, "max_frontier_size": largest}
    return path, stats | {"path_length": len(path or [])}


def route(parents, state):
    path = []
    while state is not None:
        path.append(state)
        state = parents[state]
    path.reverse()
    return path
"""
DFS = BFS.replace("def bfs", "def dfs").replace("popleft", "pop")
ASTAR = """\
import heapq
import itertools


def astar(problem):
    start, tick = problem.get_start_state(), itertools.count()
    heap, best, parents = [(0, next(tick), 0, start)], {start: 0}, {start: None}
    closed = set()
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            path = []
            while state is not None:
                path.append(state)
                state = parents[state]
            return path[::-1], stats | {"path_length": len(path)}
        closed.add(state)
        stats["states_expanded"] += 1
        for child, cost in problem.get_successors(state).items():
            if child == state:
                continue
            through = g + cost
            if child not in best or through < best[child]:
                best[child] = through
                parents[child] = state
                f = through + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), through, child))
        stats["max_frontier_size"] = max(stats["max_frontier_size"], len(heap))
    return None, stats
"""
SOURCES = {"bfs": BFS, "dfs": DFS, "astar": ASTAR}


class Change(NamedTuple):
    """One fault, as a change to a correct program."""

    old: str
    new: str
    id: str = "typo"
    at: str = ""  # a text on the line to be named, if not the new text


UNIT_COSTS = Change("g + cost", "g + 1", "ignores-costs")
NEVER_IMPROVES = Change(" or through < best[child]:", ":", "never-improves", "not in best:")
NEVER_REOPENS = Change("if child == state", "if child in closed", "never-reopens")
NO_H = Change(" + problem.heuristic(child)", "", "ignores-heuristic", "heappush")
PARENTS_H = Change("heuristic(child)", "heuristic(state)", "parents-heuristic")
BARE_NONE = Change("return None, stats", "return None", "no-path-bare-none")
TIES = Change("(f, next(tick),", "(f, 0,", "compares-states")
BACKWARDS = Change("path.reverse()", "path.reverse", "path-backwards", "path.append")
SCAN = Change("child not in parents", "child not in list(parents)", "linear-scan")
WRONG_END = Change("frontier.pop()", "frontier.popleft()", "wrong-end-of-frontier")
TAKES_NEWEST = Change("frontier.popleft()", "frontier.pop()", "wrong-end-of-frontier")
WRONG_PARENT = Change("parents[child] = state", "parents[child] = start", "slip")
CHLID = Change("parents[child] =", "parents[chlid] =")
APEND = Change("frontier.append", "frontier.apend")
NO_COLON = Change("while frontier:", "while frontier")


def changed(source, *changes):
    for old, new, *_ in changes:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def draft(part, *changes):
    return changed(SOURCES[part], *changes)


def line_of(text, source):
    [line] = (n for n, each in enumerate(source.splitlines(), 1) if text in each)
    return line


def lines_due(source, *changes):
    """Return the lines to be named, by the id of their fault."""
    due = {}
    for change in changes:
        due.setdefault(change.id, set()).add(line_of(change.at or change.new, source))
    return due


def located(folder, name, files, part=None, edits=None, **policy):
    """Return the report on a part, with its faults located. `edits` gets those for the staff."""
    files = {"search.py": files} if isinstance(files, str) else files
    round, edits = (
        Round(name, part or staff_part(name), POINTS, seed=1),
        [] if edits is None else edits,
    )
    with closing(context_for(folder, files)) as context:
        rounds = grade_rounds([round], context, lambda: 300, for_staff=lambda _, e: edits.extend(e))
        *_, (_, judgement) = rounds
    return Report.of(round, judgement, SlipPolicy(**policy))


def ids(report):
    return [fault.finding.id for fault in report.faults]


def named(report):
    """Return the lines that are named, by the id of their fault."""
    lines = {}
    for fault in report.faults:
        lines.setdefault(fault.finding.id, set()).update(p.line for p in fault.finding.places)
    return lines


def about(mark):
    """Marks are rounded to two places."""
    return pytest.approx(mark, abs=0.0051)


def configured(folder, more, *edits):
    return load_config(write(folder, {"a.toml": config_text(*edits) + more}) / "a.toml")
