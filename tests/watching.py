"""What the viewer's tests share: a student's folder, and searches that go wrong in known ways."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from autograder.course.loading import load_config
from autograder.release import contents
from toolkit import config_text, solution, solved, write


def search(*edits):
    return solution("search.py", *edits)


PUSH = "                heapq.heappush(frontier,"
GREEDY = search(("g + problem.h", "problem.h"))
IGNORES_H = search(("g + problem.heuristic(state)", "g"))
EARLY_GOAL = search(
    (
        PUSH,
        f"                if problem.is_goal_state(child):\n                    return result(path_to(child, parents), expanded, largest)\n{PUSH}",
    )
)
NEVER_REOPENS = search(
    ("    best = {start: 0.0}", "    best, closed = {start: 0.0}, set()"),
    ("        for child, cost in", "        closed.add(state)\n        for child, cost in"),
    ("or new_g < best[child]", "or (new_g < best[child] and child not in closed)"),
)
NEVER_IMPROVES = search((" or new_g < best[child]", ""))
CARRIES_G = search(
    ("new_g = g + cost", "g += cost\n            new_g = g\n            print('pushing', child, g)")
)
LOOPS = search(("if child not in parents:", "if True:"))
RAISES = search(("expanded += 1", "expanded += 1 if expanded < 3 else 1 / 0"))
HANGS = search(("expanded += 1", "expanded += 1\n        while expanded > 3: pass"))
MARKS_AT_POP = (
    search()
    + """

def dfs(problem):
    stack, seen, largest = [[problem.get_start_state()]], set(), 0
    while stack:
        largest = max(largest, len(stack))
        path = stack.pop()
        if problem.is_goal_state(path[-1]):
            return result(path, len(seen), largest)
        if path[-1] not in seen:
            seen.add(path[-1])
            stack += [[*path, child] for child in problem.get_successors(path[-1]) if child not in seen]
    return result(None, len(seen), largest)
"""
)
REMEMBERS = search(
    ("from collections import deque", "from collections import deque\nSEEN = set()"),
    (
        "if child not in parents:",
        "if child not in parents and child not in SEEN:\n                SEEN.add(child)",
    ),
)
BACKWARDS = ("path[::-1]", "path")
NEVER_TAKES = search(("state = take(frontier)", "state = frontier[0]"))

WITH_FORMULATIONS = (("27\nenabled = false", "27"),)
RIVER = """
from dataclasses import dataclass
from typing import NamedTuple
WHO = ("farmer", "fox", "goose", "grain")
class Banks(NamedTuple):
    farmer_is_across: bool
    fox_is_across: bool
    goose_is_across: bool
    grain_is_across: bool
@dataclass(frozen=True)
class Crossing:
    the_bank_of_the_farmer: str
    the_bank_of_the_fox: str
    the_bank_of_the_goose: str
    the_bank_of_the_sack_of_grain: str
def named_tuple(banks):
    return Banks(*map(bool, banks))
def data_class(banks):
    return Crossing(*("the far one" if bank else "the near one" for bank in banks))
def frozen_set(banks):
    return frozenset(who for who, bank in zip(WHO, banks) if bank)
Plain = RiverCrossing
class RiverCrossing(SearchProblem):
    BANKS = {{{form}(banks): banks for banks in __import__("itertools").product((0, 1), repeat=4)}}
    def get_start_state(self):
        return {form}((0, 0, 0, 0))
    def is_goal_state(self, state):
        return all(self.BANKS[state])
    def get_successors(self, state):
        return {{{form}(banks): 1 for banks in Plain().get_successors(self.BANKS[state])}}
"""


def river(form):
    """The formulations, with another kind of state for the river crossing."""
    return solution("formulations.py") + RIVER.format(form=form)


@cache
def handout(edits, own_files, slips):
    with tempfile.TemporaryDirectory() as folder:
        text = config_text(("20\nenabled = false", "20"), *edits)  # which turns `variants` on
        write(Path(folder), {"a.toml": f"{text}\n[slips]\n{slips}\n", **dict(own_files)})
        return contents.handout(load_config(Path(folder, "a.toml")))


class Lab:
    """A handout with the solution in it, but for `files`. `edits` are made to the config.

    Slips are looked for only where a test asks, since that takes seconds.
    """

    def __init__(
        self, folder, edits=(), own_files=(), slips="keep = 0\nshow_line = false", **files
    ):
        work = solved(**{"more_search": solution("more_search.py")} | files)
        self.folder = write(folder, handout(edits, own_files, slips) | work)

    def run(self, line, typed="", cwd=None):
        command, cwd = [sys.executable, self.folder / "lab.py", *line.split()], cwd or self.folder
        return subprocess.run(command, cwd=cwd, input=typed, capture_output=True, text=True)

    def __call__(self, line):
        """Return all that the command printed, on one line."""
        done = self.run(line)
        assert "Traceback" not in done.stderr, done.stderr
        return flat(done.stdout + done.stderr)


def flat(text):
    return " ".join(text.split())
