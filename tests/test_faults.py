"""Faulty searches: each fault gets its name, its line and its price, however many there are."""

from random import Random

import pytest

from autograder.grading import grade
from fault_toolkit import (
    APEND,
    BACKWARDS,
    BARE_NONE,
    BFS,
    CHLID,
    NEVER_IMPROVES,
    NEVER_REOPENS,
    NO_COLON,
    NO_H,
    PARENTS_H,
    SCAN,
    TAKES_NEWEST,
    TIES,
    UNIT_COSTS,
    WRONG_END,
    WRONG_PARENT,
    Change,
    about,
    changed,
    configured,
    draft,
    ids,
    line_of,
    lines_due,
    located,
    named,
)
from support.checks.grading.wording import REVIEW, check_text
from test_searches import CORRECT
from toolkit import CONFIG, failed, grade_part, solution, told, write

NO_PREFIX = Change("heapq.heappop", "heappop")
BAD_METHOD = Change("is_goal_state", "isGoalState")
NOT_SET_UP = Change(
    "expanded, largest, path = 0, 1,", "largest, path = 1,", "slip", "expanded += 1"
)
TO_DO = Change("frontier.append(child)", "# TODO", "nothing-added", "parents[child] =")
NO_GOAL_TEST = Change("problem.is_goal_state(state)", 'state == "G"', "no-goal-test")
NO_STATISTICS = Change(
    'return path, stats | {"path_length": len(path or [])}', "return path  # alone", "no-statistics"
)
F_FOR_G = Change("_, _, g, state = heapq.heappop(heap)\n        if g > best[state]:", "g, _, old, state = heapq.heappop(heap)\n        if old > best[state]:", "heuristic-adds-up", "g + cost")  # fmt: skip
GOAL_TWICE = Change(
    "    path = []\n", "    path = [state]\n", "path-repeats-an-end", "path = [state]"
)
DISTURBS = Change("heapq.heappop(heap)", "heap.pop(0)", "heap-disturbed")
RETURNS_REVERSE = Change("path.reverse()\n    return path", "return path.reverse()", "slip")
PUSH = "heapq.heappush(heap, (f, next(tick), through, child))"


def marked(folder, part, source):
    """Return the mark, and the lines that are named for each fault."""
    report = located(folder, part, source)
    points = [fault.points for fault in report.faults]
    assert points == sorted(points, reverse=True)
    assert sum(points) == pytest.approx(report.max_score - report.score)
    return report.score, named(report)


def by_ids(value):
    return "+".join(fault.id for fault in value) if isinstance(value, list) else None


@pytest.mark.slow_except("typo+path-backwards", "ignores-heuristic", "nothing-added", "no-goal-test", "no-statistics", "adds-up", "heap-disturbed", "parents-heuristic+never-reopens")  # fmt: skip
@pytest.mark.parametrize(
    ("part", "faults", "mark"),
    [
        ("bfs", [APEND, BACKWARDS], 80 * 0.9),
        ("bfs", [NO_COLON, APEND, BAD_METHOD], 72),
        ("bfs", [NOT_SET_UP], 80),
        ("bfs", [TAKES_NEWEST], 50),
        ("bfs", [TO_DO], 50),
        ("bfs", [NO_GOAL_TEST], 65),
        ("bfs", [NO_STATISTICS], 85),
        ("bfs", [GOAL_TWICE], 90),
        ("bfs", [WRONG_PARENT, SCAN], 80 * 0.95),
        ("dfs", [WRONG_END], 50),
        ("dfs", [WRONG_END, APEND], 50 * 0.8),
        ("astar", [NO_H], 65),
        ("astar", [PARENTS_H], 75),
        ("astar", [NEVER_IMPROVES], 65),
        ("astar", [F_FOR_G], 65),
        ("astar", [DISTURBS], 65),
        ("astar", [UNIT_COSTS, NEVER_IMPROVES], 65 * 0.65),
        ("astar", [PARENTS_H, NEVER_REOPENS, BARE_NONE], 75 * 0.9 * 0.9),
        ("astar", [NO_PREFIX, NEVER_REOPENS], 80 * 0.9),
        ("astar", [TIES], 95),
    ],
    ids=by_ids,
)
def test_each_fault_gets_its_line_and_its_price(part, faults, mark, tmp_path):
    source = draft(part, *faults)
    assert marked(tmp_path, part, source) == (about(mark), lines_due(source, *faults))


@pytest.mark.slow
def test_a_fault_costs_the_same_share_of_ucs_as_of_astar(tmp_path):
    ucs = draft("astar", NO_H, NEVER_IMPROVES, ("def astar", "def ucs"))
    source = solution("more_search.py", ("def ucs", "def unused")) + ucs
    report = located(
        tmp_path, "variants", {"more_search.py": source, "search.py": solution("search.py")}
    )
    assert named(report) == lines_due(source, NEVER_IMPROVES)
    assert report.score == about(100 - 35 * 4.5 / 20)  # ucs has 4.5 of the part's 20


def test_a_path_that_is_the_value_of_reverse_is_named_there(tmp_path):
    source = draft("bfs", RETURNS_REVERSE)
    mark, lines = marked(tmp_path, "bfs", source)
    assert (mark, lines) == (80, lines_due(source, RETURNS_REVERSE))


BY_PRIORITY_ALONE = """\
def astar(problem):
    start = problem.get_start_state()
    waiting, best, expanded, largest = {0: (0, [start])}, {start: 0}, 0, 1
    while waiting:
        g, path = waiting.pop(min(waiting))
        if g > best[path[-1]]:
            continue
        if problem.is_goal_state(path[-1]):
            return path, dict(path_length=len(path), states_expanded=expanded, max_frontier_size=largest)
        expanded += 1
        for child, cost in problem.get_successors(path[-1]).items():
            if child not in best or g + cost < best[child]:
                best[child] = g + cost
                waiting[g + cost + problem.heuristic(child)] = g + cost, [*path, child]
        largest = max(largest, len(waiting))
    return None, dict(path_length=0, states_expanded=expanded, max_frontier_size=largest)
"""


def test_a_waiting_state_that_another_replaces(tmp_path):
    line = line_of("waiting[g + cost", BY_PRIORITY_ALONE)
    assert marked(tmp_path, "astar", BY_PRIORITY_ALONE) == (65, {"loses-a-state": {line}})


def test_a_priority_that_is_changed_inside_the_heap(tmp_path):
    in_place = """if child in waiting:
                    waiting[child][0], waiting[child][2] = f, through
                else:
                    waiting[child] = [f, next(tick), through, child]
                    heapq.heappush(heap, waiting[child])"""
    source = draft(
        "astar",
        (PUSH, in_place),
        ("(0, next(tick), 0, start)", "[0, next(tick), 0, start]"),
        ("closed = set()", "waiting = {}"),
        ("closed.add(state)", "waiting.pop(state, None)"),
    )
    due = {"priority-changed-in-heap": {line_of("waiting[child][0]", source)}}
    assert marked(tmp_path, "astar", source) == (65, due)


def test_a_heuristic_that_is_reached_through_a_helper_is_named_at_the_caller(tmp_path):
    helper = "\n\ndef estimate(problem, of):\n    return problem.heuristic(of)\n"
    fault = Change("problem.heuristic(child)", "estimate(problem, state)", "parents-heuristic")
    source = draft("astar", fault) + helper
    assert marked(tmp_path, "astar", source) == (75, lines_due(source, fault))


def test_a_goal_test_that_is_reached_through_a_helper_is_named_at_the_caller(tmp_path):
    helper = "\n\ndef is_done(problem, at):\n    return problem.is_goal_state(at)\n"
    early = f"""if is_done(problem, child):
                    path = [child]
                    while parents[path[-1]] is not None:
                        path.append(parents[path[-1]])
                    return path[::-1], stats | {{"path_length": len(path)}}
                {PUSH}"""
    source = draft("astar", (PUSH, early)) + helper
    due = {"goal-test-at-generation": {line_of("if is_done", source)}}
    assert marked(tmp_path, "astar", source) == (65, due)


BOUNDS = {
    "small infinity": ("astar", "child not in best or through < best[child]", "through < best.get(child, 99999)"),
    "cap on expansions": ("bfs", "while frontier:", "while frontier and expanded < 5000:"),
    "cap that is worked out": ("bfs", "while frontier:", "while frontier and expanded < 2**12:"),
    "depth limit": ("dfs", "if child not in parents:", "depth[child] = depth.get(state, 0) + 1\n            if child not in parents and depth[child] < 500:", ("    while frontier", "    depth = {}\n    while frontier")),
}  # fmt: skip


@pytest.mark.slow_except("infinity", "cap")
@pytest.mark.parametrize("kind", BOUNDS)
def test_a_bound_of_the_students_own(kind, tmp_path):
    part, old, new, *more = BOUNDS[kind]
    source = draft(part, (old, new), *more)
    line = line_of(new.splitlines()[-1], source)
    assert marked(tmp_path, part, source) == (95, {"own-bound": {line}})


@pytest.mark.slow_except("bfs")
@pytest.mark.parametrize(
    ("part", "copying"),
    [
        ("bfs", ("parents[child] = state", "parents = {**parents, child: state}")),
        ("astar", ("closed.add(state)", "closed = closed | {state}")),
    ],
)
def test_a_search_that_is_merely_slow_on_many_states_keeps_full_marks(part, copying, tmp_path):
    assert marked(tmp_path, part, draft(part, copying)) == (100, {})


def test_a_better_g_that_is_not_pushed_again(tmp_path):
    source = draft(
        "astar",
        (PUSH, f"if is_new:\n                    {PUSH}"),
        ("                best[child] =", "                is_new = child not in best\n                best[child] ="),
        ("if g > best[state]:\n            continue", "g = best[state]"),
    )  # fmt: skip
    due = {
        "priority-not-updated": {line_of(text, source) for text in ("best[child] = ", "if is_new")}
    }
    assert marked(tmp_path, "astar", source) == (65, due)


def test_a_repeat_is_named_at_both_ends(tmp_path):
    source = """\
def bfs(problem):
    paths, done, expanded, largest = [[problem.get_start_state()]], set(), 0, 1
    while paths and not problem.is_goal_state(paths[0][-1]):
        path = paths.pop(0)
        done.add(path[-1])
        expanded += 1
        paths += [path + [each] for each in problem.get_successors(path[-1]) if each not in done]
        largest = max(largest, len(paths))
    stats = {"states_expanded": expanded, "max_frontier_size": largest}
    return (paths or [None])[0], stats | {"path_length": len((paths or [[]])[0])}
"""
    lines = {line_of(text, source) for text in ("done.add", "get_successors")}
    assert marked(tmp_path, "bfs", source) == (85, {"expands-duplicates": lines})


ON_A_LIST = "deque([start])", "[start]"


@pytest.mark.slow_except("calls bfs twice")
@pytest.mark.parametrize(
    ("part", "worse", "better"),
    [
        ("dfs", draft("dfs", WRONG_END, ON_A_LIST), draft("dfs", WRONG_END)),
        ("dfs", draft("dfs", WRONG_END, ("frontier.append(child)", "pass")), draft("dfs", WRONG_END)),
        ("astar", draft("astar", ("through + problem", "-problem")), draft("astar", ("through + problem", "problem"))),
        ("dfs", f"{BFS}\ndef dfs(problem):\n    bfs(problem)\n    return bfs(problem)", f"{BFS}\ndef dfs(problem):\n    return bfs(problem)"),
    ],
    ids=["popleft on a list", "no append", "minus h", "calls bfs twice"],
)  # fmt: skip
def test_mending_a_fault_does_not_lower_the_mark(part, worse, better, tmp_path):
    assert marked(tmp_path, part, worse)[0] <= marked(tmp_path, part, better)[0] <= 65


# Any of a search's faults can be made beside any others, and any of its typos beside them.
INDEPENDENT = {
    "bfs": (
        TAKES_NEWEST,
        BACKWARDS,
        SCAN,
        Change("0, 1, None", "0, 1, []"),
        Change("max(largest, len(frontier))", "len(frontier)"),
    ),
    "astar": (
        PARENTS_H,
        UNIT_COSTS,
        NEVER_IMPROVES,
        NEVER_REOPENS,
        BARE_NONE,
        TIES,
        Change("path[::-1]", "path"),
    ),
}
TYPOS = {
    "bfs": (CHLID, APEND, NO_COLON, BAD_METHOD),
    "astar": (CHLID, NO_PREFIX, BAD_METHOD, Change("while heap:", "while heap")),
}


@pytest.mark.slow_except("0-bfs", "0-astar")
@pytest.mark.parametrize("part", INDEPENDENT)
@pytest.mark.parametrize("seed", range(10))
def test_each_mend_keeps_or_raises_the_mark_and_no_typo_does(seed, part, tmp_path):
    rng = Random(f"{part} {seed}")
    changes = [*rng.sample(INDEPENDENT[part], 2 + seed % 3), *rng.sample(TYPOS[part], 1 + seed % 2)]
    rng.shuffle(changes)
    drafts = [draft(part, *changes[mended:]) for mended in range(len(changes) + 1)]
    marks = [located(tmp_path / str(n), part, each).score for n, each in enumerate(drafts)]
    assert marks == sorted(marks) and 0 < marks[0] < marks[-1] == 100, changes


def test_a_search_that_hands_its_job_over_earns_nothing_but_a_shared_loop_does(tmp_path):
    handed = f"{BFS}\ndef dfs(problem):\n    return bfs(problem)\n"
    assert marked(tmp_path, "dfs", handed) == (0, {"hands-over": {line_of("return bfs", handed)}})
    shared = solution("search.py", ("take=deque.pop)", "take=deque.popleft)"))
    assert marked(tmp_path, "dfs", shared)[0] == 50


def test_a_check_points_only_to_the_faults_that_fail_it(tmp_path):
    report = located(tmp_path, "bfs", draft("bfs", APEND, SCAN))
    texts = {entry.check: check_text(report, entry) for entry in report.entries}
    assert ids(report) == ["typo", "linear-scan"]
    assert texts["order"] == "See fault 1." and texts["list-scan"].endswith("2.")


def test_a_missing_half_of_the_result_is_put_at_the_return_and_not_in_the_helper(tmp_path):
    source = draft("bfs", ("            path = route(parents, state)\n            break", "            return route(parents, state)"))  # fmt: skip
    due = {"no-statistics": {line_of("return route", source)}}
    assert marked(tmp_path, "bfs", source) == (85, due)


def test_nodes_that_cannot_be_compared_cost_a_fifth(tmp_path):
    node = "class Entry:\n    def __init__(self, f, g, state):\n        self.f, self.g, self.state = f, g, state\n\n\n"
    source = node + draft(
        "astar",
        ("(0, next(tick), 0, start)", "Entry(0, 0, start)"),
        ("(f, next(tick), through, child)", "Entry(f, through, child)"),
        ("_, _, g, state = heapq.heappop(heap)", "_, g, state = vars(heapq.heappop(heap)).values()"),
    )  # fmt: skip
    due = {"compares-nodes": {line_of("heappush", source)}}
    assert marked(tmp_path, "astar", source) == (80, due)


@pytest.mark.slow_except("puzzle")
@pytest.mark.parametrize(
    ("part", "file", "faults"),
    [
        ("puzzle", "eight_puzzle.py", [Change("moved = list(tiles)", "moved = lst(tiles)"), Change("sum(tile != wanted", "sum(tile == wanted", "slip")]),
        ("heuristics", "heuristics.py", [Change("def dots_heuristic", "def dots_heuristic(maze, at, dots):\n    return max((abs(at[0] - r) + abs(at[1] - c) for r, c in at), default=0)\n\n\ndef unused", "slip", "return max((abs(at")]),
    ],
    ids=["puzzle", "heuristics"],
)  # fmt: skip
def test_faults_are_mended_in_other_parts(part, file, faults, tmp_path):
    source, edits = changed(solution(file), *faults), []
    report = located(tmp_path, part, {file: source}, edits=edits)
    mended = [fault for fault in report.faults if fault.finding.slips]
    assert {f.finding.id: {p.line for p in f.finding.places} for f in mended} == lines_due(
        source, *faults
    )
    assert all(edits[fault.position] for fault in mended)


def test_a_new_cap_or_keep_reruns_nothing(tmp_path):
    folder = write(tmp_path / "work", {"search.py": draft("bfs", BACKWARDS, APEND)})
    first = grade(folder, configured(tmp_path, ""), ["bfs"])
    (folder / "search.py").write_text("")  # so that running it again would score 0
    for keys, share in (("cap = 0.1", 0.9 * 0.9), ("keep = 0.9", 0.8 * 0.9), ("keep = 0", 0)):
        config = configured(tmp_path, f"\n[slips]\n{keys}\n")
        assert grade(folder, config, ["bfs"], known=first.judged).score == about(15 * share)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("removes_and_heapifies", "heapq.heapify(heap)", "pass"),
        ("own_heap_decrease_key", "self.nodes[at : at + 1] =", "self.nodes[at:at] ="),
    ],
)
def test_a_heap_that_is_badly_kept_fails_on_the_public_cases(name, right, wrong, tmp_path):
    assert CORRECT.count(right) == 1
    files = {"search.py": f"{CORRECT.replace(right, wrong)}\nastar = astar_{name}"}
    assert "order" in {entry.check for entry in failed(grade_part(tmp_path, "astar", files, None))}


def test_a_wrong_priority_does_not_hide_that_nothing_is_reopened(tmp_path):
    report = grade_part(tmp_path, "astar", {"search.py": draft("astar", NEVER_REOPENS, PARENTS_H)})
    assert "reopening" in {entry.check for entry in failed(report)}


@pytest.mark.slow
def test_a_swap_in_the_boards_own_list_is_traced_to_its_second_name(tmp_path):
    source = """\
from support import InformedProblemState

class EightPuzzle(InformedProblemState):
    def __init__(self, tiles):
        self.tiles = list(tiles)

    def illegal(self):
        return False

    def applyOperators(self):
        blank = self.tiles.index(0)
        shared = self.tiles
        shared[blank], shared[blank - 1] = shared[blank - 1], 0
        return [EightPuzzle(shared)]
"""
    report = located(tmp_path, "puzzle", {"eight_puzzle.py": source})
    assert named(report)["changes-original"] == {line_of("shared = ", source)}


@pytest.mark.slow
def test_an_unknown_name_is_mended_where_it_is_read_and_not_in_the_caller(tmp_path):
    entry = "class Entry:\n    def __init__(self, g):\n        self.through = g\n\n    def f(self, h):\n        return through + h\n\n\n"
    source = entry + draft(
        "astar",
        NEVER_IMPROVES,
        ("through + problem.heuristic(child)", "Entry(through).f(problem.heuristic(child))"),
    )
    due = {"typo": {line_of("return through", source)}, **lines_due(source, NEVER_IMPROVES)}
    assert marked(tmp_path, "astar", source) == (about(65 * 0.8), due)


GIVES_UP_ON_A_DEAD_END = """\
def dfs(problem, here=None, seen=set(), trail=[]):
    if here is None:
        here = problem.get_start_state()
    seen.add(here)
    trail.append(here)
    stats = {"path_length": len(trail), "states_expanded": len(seen), "max_frontier_size": 1}
    if problem.is_goal_state(here):
        return trail, stats
    for child in problem.get_successors(here):
        if child not in seen:
            return dfs(problem, child, seen, trail)
    return None, stats | {"path_length": 0}
"""


@pytest.mark.slow
def test_no_fault_is_reported_that_only_our_own_edit_made(tmp_path):
    result = grade(write(tmp_path, {"search.py": GIVES_UP_ON_A_DEAD_END}), CONFIG, ["dfs"])
    [report] = result.reports
    assert report.faults[0].finding.places[0].line == 11
    assert "runaway" not in report.diagnoses and not any(f.finding.hidden for f in report.faults)


START = "    start = problem.get_start_state()\n"
NOTHING = '{"path_length": 0, "states_expanded": 0, "max_frontier_size": 0}'
NOT_ATTEMPTS = {
    "pass": "    pass\n",
    "stub": "    raise NotImplementedError\n",
    "constant": f"    return None, {NOTHING}\n",
    "constant path": f'    return ["S", "A", "G"], {NOTHING}\n',
    "only the start": f"{START}    return [start], {NOTHING}\n",
    "set-up": f"{START}    frontier, seen = [start], {{start}}\n    # TODO: the loop\n    return None, {NOTHING}\n",
    "set-up with a typo": f"{START}    frontier = [strat]\n    return None, {NOTHING}\n",
    "empty loop": f"{START}    frontier = [start]\n    while frontier:\n        pass\n",
    "loop of comments": f"{START}    frontier = [start]\n    while frontier:\n        # take one, and add its children\n    return None, {NOTHING}\n",
    "loop that only takes": f"{START}    frontier = [start]\n    while frontier:\n        state = frontier.pop(0)\n    return None, {NOTHING}\n",
    "prose": "    put the start in a queue\n    while it is not empty, take the first\n",
    "one look": f"{START}    print(problem.get_successors(start))\n",
}


@pytest.mark.slow_except("constant", "set-up with a typo", "loop of comments")
@pytest.mark.parametrize("kind", NOT_ATTEMPTS)
def test_stubs_constants_and_sketches_earn_nothing(kind, tmp_path):
    report = located(tmp_path, "bfs", f"def bfs(problem):\n{NOT_ATTEMPTS[kind]}")
    assert report.score == 0 and "slip" not in ids(report)
    assert REVIEW not in told(report)


@pytest.mark.slow
def test_what_a_wrong_g_expands_again_is_not_charged_as_well(tmp_path):
    source = draft("astar", ("through = g + cost", "through = cost"))
    assert ids(located(tmp_path, "astar", source)) == ["only-last-edge"]


CARRIES_PATHS = """\
def bfs(problem):
    start = problem.get_start_state()
    if problem.is_goal_state(start):
        return [start], {"path_length": 1, "states_expanded": 0, "max_frontier_size": 1}
    frontier, seen = [[start]], {start}
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    while frontier:
        route = frontier.pop(0)
        stats["states_expanded"] += 1
        for child in problem.get_successors(route[-1]):
            if problem.is_goal_state(child):
                path = route + [child]
                stats["path_length"] = len(path)
                return path, stats
            if child not in seen:
                seen.add(child)
                frontier.append(route + [child])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], len(frontier))
    return None, stats
"""


@pytest.mark.parametrize(
    "old, new, fault",
    [
        ("path = route + [child]", "path = route + [child, child]", "path-repeats-an-end"),
        ("path = route + [child]", "path = list(route)", "path-without-goal"),
        ("= len(path)", "= len(route)", "length-in-steps"),
        ('return [start], {"path_length": 1', 'return [], {"path_length": 0', "start-is-goal"),
    ],
)
def test_a_wrong_end_of_the_path_is_one_fault_on_the_line_that_makes_it(old, new, fault, tmp_path):
    source = CARRIES_PATHS.replace(old, new)
    assert named(located(tmp_path, "bfs", source)) == {fault: {line_of(new, source)}}


RECURSIVE = """\
def dfs(problem):
    seen, stats = set(), {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}

    def visit(path):
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path
        seen.add(path[-1])
        stats["states_expanded"] += 1
        for child in problem.get_successors(path[-1]):
            if child not in seen:
                visit([*path, child])

    return visit([problem.get_start_state()]), stats
"""


def test_a_result_that_recursion_drops_is_named_there_and_charged_once(tmp_path):
    lines = named(located(tmp_path, "dfs", RECURSIVE))
    assert lines["no-right-path"] == {line_of("visit([*path", RECURSIVE)}
    assert "goes-on-after-goal" not in lines


def test_taking_the_highest_priority_is_the_wrong_end_and_no_other_algorithm(tmp_path):
    sorts = (
        "_, _, g, state = heapq.heappop(heap)",
        "heap.sort()\n        _, _, g, state = heap.pop()",
    )
    source = draft("astar", sorts, ("heapq.heappush(heap, ", "heap.append("))
    lines = {line_of("heap.sort()", source), line_of("heap.pop()", source)}
    assert named(located(tmp_path, "astar", source)) == {"wrong-end-of-frontier": lines}
