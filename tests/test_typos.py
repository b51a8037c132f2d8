"""Typos are mended by spelling, in any number and in every part, and each line is named."""

import runpy

import pytest

from autograder.course.parts import staff_part
from courses import LEAP
from fault_toolkit import (
    APEND,
    BACKWARDS,
    BFS,
    CHLID,
    DFS,
    NO_COLON,
    WRONG_PARENT,
    Change,
    about,
    changed,
    draft,
    ids,
    line_of,
    lines_due,
    located,
    named,
)
from toolkit import failed, solution, solved, told, write

COUNT = "        expanded += 1\n"
PUSH = "heapq.heappush(heap, (f, next(tick), through, child))"
# Each is one kind, however many lines it is on.
KINDS = {
    "name": ("bfs", CHLID),
    "attribute": ("bfs", APEND),
    "missing colons": ("bfs", NO_COLON, Change("if child not in parents:", "if child not in parents"), Change("def route(parents, state):", "def route(parents, state)")),
    "one word on many lines": ("bfs", Change("frontier.popleft", "fronteir.popleft"), Change("frontier.append", "fronteir.append"), Change("len(frontier)", "len(fronteir)")),
    "name where it is set": ("bfs", Change("frontier, parents =", "frontier, parnets =")),
    "print of Python 2": ("bfs", Change(COUNT, f'{COUNT}        print "at", state\n', at='print "at"'), Change("    path = []\n", '    path = []\n    print "done"\n', at='print "done"')),
    "<> of Python 2": ("bfs", Change("state is not None", "state <> None")),
    "has_key of Python 2": ("bfs", Change("child not in parents", "not parents.has_key(child)")),
    "iteritems of Python 2": ("astar", Change(".items()", ".iteritems()")),
    "tabs": ("bfs", Change(COUNT, "\t\texpanded += 1\n", at="expanded += 1"), Change("                frontier.append", "\t\t\t\tfrontier.append")),
    "indentation": ("bfs", Change(COUNT, f" {COUNT}", at="expanded += 1")),
    "bracket": ("bfs", Change("len(frontier))", "len(frontier)")),
    "= for ==": ("astar", Change("child == state", "child = state")),
    "keyword": ("bfs", Change("while frontier", "whiel frontier")),
    "name that is as near to a wrong one": ("bfs", Change("max(largest", "maw(largest")),
    "beside a module that we do not know": ("bfs", APEND, Change("    path = []\n", "    import string\n    string.capwords('')\n    path = []\n", at="apend")),
    "two keywords on a line": ("bfs", Change("while state is not None", "whiile state is nott None")),
    "name that is also in operator": ("bfs", Change("len(frontier)", "le(frontier)")),
    "name that is near the function's": ("astar", Change("{start: 0}", "{star: 0}")),
    "keyword that reads as a name": ("bfs", Change("break", "braek")),
    "constant": ("bfs", Change("{start: None}", "{start: none}")),
    "method of the problem": ("bfs", Change("get_successors", "get_succesors")),
    "camel case": ("bfs", Change("get_start_state", "getStartState")),
    "key": ("astar", Change('stats["states_expanded"] +=', 'stats["states_expnaded"] +=')),
    "keyword argument": ("bfs", Change("len(frontier))", "len(sorted([*frontier], kye=id)))")),
    "module": ("bfs", Change("from collections", "from colections")),
    "numpy": ("bfs", Change("    path = []\n", "    import nmupy as np\n    np.zeros(1)\n    path = []\n", at="nmupy")),
    "imported name": ("bfs", Change("import deque", "import dequeu")),
    "function's name": ("astar", Change("def astar", "def a_star")),
    "missing import": ("bfs", Change("from collections import deque", "", at="deque([")),
    "missing imports": ("astar", Change("import heapq", "", at="heappop"), Change("import itertools", "", at="itertools.count"), Change(PUSH, PUSH)),
    "missing prefix": ("astar", Change("heapq.heappop", "heappop")),
    "missing problem.": ("bfs", Change("problem.is_goal_state", "is_goal_state")),
    "append on a set": ("astar", Change("closed.add", "closed.append")),
    "push on a deque": ("dfs", Change("frontier.append", "frontier.push")),
    "popleft on a list": ("bfs", Change("deque([start])", "[start]", at="popleft")),
    "pop(0) on a deque": ("bfs", Change("popleft()", "pop(0)")),
}  # fmt: skip


@pytest.mark.slow_except("colons", "many lines", "print of", "tabs", "missing import", "on a set")
@pytest.mark.parametrize("kind", KINDS)
def test_one_kind_of_typo_costs_a_fifth_and_each_of_its_lines_is_named(kind, tmp_path):
    part, *changes = KINDS[kind]
    source = draft(part, *changes)
    report = located(tmp_path, part, source)
    assert (report.score, named(report)) == (80, lines_due(source, *changes))


MANY = (
    CHLID,
    APEND,
    NO_COLON,
    Change("get_successors", "get_sucessors"),
    Change("return path\n", "retrun path\n", at="retrun"),
    Change("import deque", "import deqeu"),
)


@pytest.mark.slow_except("2-76", "6-65")
@pytest.mark.parametrize(("count", "mark"), [(2, 76), (3, 72), (4, 68), (5, 65), (6, 65)])
def test_each_further_kind_costs_a_little_more_up_to_a_limit(count, mark, tmp_path):
    source, edits = draft("bfs", *MANY[:count]), []
    report = located(tmp_path, "bfs", source, edits=edits)
    assert (report.score, named(report)) == (mark, lines_due(source, *MANY[:count]))
    [edit], lines = edits, named(report)["typo"]
    right = [BFS.splitlines()[line - 1] for line in lines]
    assert {line[2:] for line in edit.splitlines() if line[0] == "+"} == set(right)
    assert all(f"search.py, line {line}:" in told(report) for line in lines)
    assert not any(f"| {line.strip()}" in told(report) for line in right)


def test_a_typo_that_shows_only_in_one_statistic_costs_half_of_that_check(tmp_path):
    report = located(tmp_path, "bfs", draft("bfs", ('"path_length"', '"path_lenght"')))
    assert named(report) == {"typo": {20}}
    assert report.score == about(100 * (1 - 0.7 / 20 / 2))


@pytest.mark.slow_except("passes", "typo")
@pytest.mark.parametrize(
    ("own", "mark"),
    [([], 100), ([BACKWARDS], 90), ([APEND], 80)],
    ids=["passes", "backwards", "typo"],
)
def test_a_typo_in_dfs_costs_bfs_nothing(own, mark, tmp_path):
    dfs = changed(DFS[DFS.index("def dfs") : DFS.index("def route")], NO_COLON, CHLID)
    report = located(tmp_path, "bfs", f"{draft('bfs', *own)}\n\n{dfs}")
    assert (report.score, named(report)) == (mark, lines_due(draft("bfs", *own), *own))


def places(report):
    return {(p.file, p.line) for fault in report.faults for p in fault.finding.places}


def test_typos_in_a_helper_file(tmp_path):
    typos = ("path.append", "path.apend"), ("is not None:", "is not None")
    main, _, helper = draft("bfs", *typos).partition("def route")
    files = {"search.py": f"from paths import route\n{main}", "paths.py": f"def route{helper}"}
    report = located(tmp_path, "bfs", files)
    assert (report.score, ids(report)) == (76, ["typo"])
    assert places(report) == {("paths.py", 3), ("paths.py", 4)}


IN_UCS = Change("lambda g, state: g)", "lambda g, state: gg)")
IN_IDA_STAR = Change("path.append(child)", "path.apend(child)")
FORMULATIONS = {check.id: check.weight for check in staff_part("formulations").checks}
# Outside the searches a typo costs half of its checks, and a fifth of the part at most.
ELSEWHERE = {
    "puzzle": ("puzzle", "eight_puzzle.py", [Change("self.tiles = list", "self.tiels = list")], 80),
    "one function of the puzzle": ("puzzle", "eight_puzzle.py", [Change("in pairs if", "in piars if")], 100 - 10 / 2),
    "variants": ("variants", "more_search.py", [IN_IDA_STAR], 100 - 20 * 6.5 / 20),
    "two variants": ("variants", "more_search.py", [IN_UCS, IN_IDA_STAR], 100 - 24 * (4.5 + 6.5) / 20),
    "formulations": ("formulations", "formulations.py", [Change("self.pegs - 1", "self.pges - 1")], 100 - 50 * FORMULATIONS["Hanoi"] / sum(FORMULATIONS.values())),
    "heuristics": ("heuristics", "heuristics.py", [Change("return to_first +", "return to_frist +")], 80),
    "table": ("table", "search.py", [Change("heapq.heappop", "heapq.heapop")], 80),
}  # fmt: skip


@pytest.mark.slow_except("one function")
@pytest.mark.parametrize("kind", ELSEWHERE)
def test_typos_in_the_other_parts(kind, tmp_path):
    part, file, changes, mark = ELSEWHERE[kind]
    source = changed(solution(file), *changes)
    report = located(tmp_path, part, solved() | {file: source})
    assert (report.score, set(ids(report))) == (about(mark), {"typo"})
    wrong = {(file, line_of(change.new, source)) for change in changes}
    # Where a word is set once and read once, either spelling may be the one that was meant.
    other = {
        (file, line_of(text, source)) for text in ("pairs = ", "to_first = ") if text in source
    }
    assert wrong <= places(report) <= wrong | other


def test_typos_in_a_courses_own_part(tmp_path):
    checks = write(tmp_path / "course", LEAP) / "leap/checks.py"
    source = "def is_leap(year)\n    fourth = yaer % 4 == 0\n    return fourth and (year % 100 != 0 or year % 400 == 0)\n"
    report = located(
        tmp_path / "work", "leap", {"leap.py": source}, runpy.run_path(str(checks))["PART"]
    )
    assert (report.score, named(report)) == (76, {"typo": {1, 2}})


@pytest.mark.parametrize(
    ("part", "old", "mark", "faults"),
    [
        ("bfs", "popleft()", 50 * 0.8, ["wrong-end-of-frontier", "typo"]),
        ("dfs", "pop()", 80, ["typo"]),
    ],
)
def test_popp_is_pop_whatever_the_search_needs(part, old, mark, faults, tmp_path):
    report = located(tmp_path, part, draft(part, (old, "popp()")))
    assert (report.score, ids(report)) == (mark, faults)
    assert places(report) == {("search.py", 9)}


@pytest.mark.slow_except("bfs")
@pytest.mark.parametrize(("part", "old"), [("bfs", "popleft()"), ("dfs", "pop()")])
def test_an_unknown_way_to_take_a_state_gets_neither_order(part, old, tmp_path):
    report = located(tmp_path, part, draft(part, (old, "take()")))
    assert (report.score, named(report)) == (50 * 0.8, {"unclear-order": {9}, "typo": {9}})
    assert "depth-first" not in told(report) and "breadth-first" not in told(report)


@pytest.mark.slow_except("typo")
@pytest.mark.parametrize("fault", [CHLID, WRONG_PARENT], ids=["typo", "slip"])
def test_with_keep_at_0_nothing_is_credited_but_the_line_is_named(fault, tmp_path):
    report = located(tmp_path, "bfs", draft("bfs", fault), keep=0)
    failing = {entry.check for entry in failed(report)}
    passing = sum(check.weight for check in staff_part("bfs").checks if check.id not in failing)
    assert "path" in failing and named(report) == {fault.id: {16}}
    assert report.score == about(100 * passing / 20)


def test_an_import_that_only_a_class_header_needs_is_mended(tmp_path):
    source = solution("eight_puzzle.py", ("from support import", "frmo support import"))
    assert ids(located(tmp_path, "puzzle", {"eight_puzzle.py": source})) == ["typo"]
