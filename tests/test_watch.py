"""`lab.py watch` and `lab.py debug` in the terminal. Their page is in test_viewer.py."""

import re
from types import SimpleNamespace

import pytest

from support.checks.parts.bfs import BFS
from support.checks.parts.searches.case import sketch
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.viewer import terminal
from support.checks.parts.searches.viewer.page import labels
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.parts.searches.viewer.values import Writer
from support.checks.parts.variants.deepening import IDA_STAR
from support.checks.trouble import Trouble
from toolkit import solution, write
from watching import (
    BACKWARDS,
    CARRIES_G,
    GREEDY,
    HANGS,
    IGNORES_H,
    LOOPS,
    MARKS_AT_POP,
    NEVER_IMPROVES,
    NEVER_TAKES,
    RAISES,
    REMEMBERS,
    Lab,
    flat,
    search,
)

DFS_IS_BFS = search(("take=deque.pop)", "take=deque.popleft)"))
BAD_PUZZLE = (
    solution("eight_puzzle.py")
    + "\ndef manhattan_distance(state, goal):\n    return 1 + max(state.tiles)\n"
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return Lab(tmp_path_factory.mktemp("solved"))


def test_the_text_sets_their_variables_beside_the_true_figures(tmp_path):
    text = Lab(tmp_path, search=CARRIES_G)("watch astar cheap-but-long --text")
    step = text[text.index("1 expand S") : text.index("WRONG ENDING")]
    assert "A [1 0 1]" in step and "* best = dict of 3: S: 0, *G: 9, *A: 10" in step
    assert "printed: pushing A 10" in step and "in best_first: while frontier:" in step
    line = CARRIES_G.splitlines().index("            g += cost") + 1
    assert f"{line} | g += cost" in text


def test_the_text_marks_the_illegal_step(tmp_path):
    text = Lab(tmp_path, search=GREEDY)("watch astar romania --text")
    assert text.index("expand Sibiu") < text.index("WRONG STEP") < text.index("3 expand Fagaras")


def test_the_terminal_draws_the_maze(lab):
    text = lab("watch astar mazes/small.txt --text")
    assert "expand (0, 0) [0 12 12]" in text and "S***#****" in text and "cost 20" in text


def test_nodes_and_queues_of_their_own_are_opened_without_running_their_methods(tmp_path):
    code = """
from queue import PriorityQueue
class Node:
    __slots__ = ("state", "parent")
    def __init__(self, state, parent): self.state, self.parent = state, parent
    def __repr__(self): raise SystemExit
class Line:
    def __init__(self): self.items = []
def bfs(problem):
    line, queue = Line(), PriorityQueue()
    line.items.append(Node("A", Node("S", None)))
    queue.put((2, "B"))
    problem.get_successors("S")
"""
    text = Lab(tmp_path, search=code)("watch bfs line --text")
    assert "line.items = list of 1: Node(state=A, parent=Node(state=S, parent=None))" in text
    assert "queue = PriorityQueue of 1: (2, B)" in text


def test_every_cut_in_a_value_is_marked_and_spares_the_numbers():
    def written(value):
        return Writer(()).rows("x", [value])[0][2]

    wide = SimpleNamespace(**{f"f{number}": 1234567 for number in range(12)})
    assert written(wide).endswith("f9=1234567, ...)")
    assert written("x" * 500).endswith("x'...")
    assert written((["a long name" * 4] * 9, 239)) == "([...], 239)"
    wide.items = []
    assert Writer(()).rows("x", wide)[-1] == ["x", "", "..."]


def test_what_is_judged_is_a_run_without_tracing(tmp_path):
    code = search(
        ("    while frontier:\n", "    import sys\n    while frontier and not sys.gettrace():\n")
    )
    text = Lab(tmp_path, search=code)("watch bfs line")
    assert text.startswith("bfs: 3 expanded, a path of 3 moves") and "Fault" not in text


@pytest.mark.slow
def test_a_long_noisy_run_is_recorded_within_bounds_and_at_its_wrong_step(tmp_path):
    late = (
        "state = take(frontier) if expanded != 3000 else frontier.pop()\n        print('x' * 500)"
    )
    lab = Lab(tmp_path, search=search(("state = take(frontier)", late)))
    write(tmp_path, {"big.txt": "S" + "\n".join(["." * 100] * 100)[1:-1] + "G"})
    text = lab("watch bfs big.txt --text")
    assert "Step 3,001 is wrong" in text and "expanded = 3000 " in text
    assert "expanded = 2500 " not in text
    lab("watch bfs big.txt")
    assert (tmp_path / "watch.html").stat().st_size < 3e6


@pytest.mark.slow_except("ucs", "raises")
@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("astar romania", IGNORES_H, "Step 2 is wrong"),
        ("dfs romania", DFS_IS_BFS, "Step 3 is wrong"),
        (
            "bfs C",
            search(("    while frontier:", "    while frontier and expanded < 5:")),
            "there is one",
        ),
        ("bfs C", LOOPS, "again"),
        (
            "bfs A",
            search(("        expanded += 1", "        while True: problem.get_successors(state)")),
            "WRONG",
        ),
        ("astar G", GREEDY, "There is a path that costs less"),
        ("bfs mazes/small.txt", RAISES, "ZeroDivisionError"),
        ("dfs H", HANGS, "out of time"),
    ],
    ids=[
        "ucs",
        "dfs-is-bfs",
        "gives-up",
        "loops",
        "one-board",
        "long",
        "raises",
        "hangs",
    ],
)
def test_a_wrong_run_is_called_wrong(line, code, cause, tmp_path):
    text = Lab(tmp_path, search=code)(f"watch {line}")
    assert text.startswith(f"{line.split()[0]}: WRONG.") and cause in text
    assert "The cheapest path" not in text or "romania" in line  # a board's is in the table


@pytest.mark.slow
def test_a_right_search_that_is_only_long_is_not_called_wrong(lab):
    assert lab("watch bfs H").startswith("bfs: 20,000 expanded, which is as far as the viewer")


@pytest.mark.parametrize(
    ("calls", "is_wrong"), [("S SA SAB SABC", False), ("S SA SA SA SA SA SA SA", True)]
)
def test_an_ida_star_is_excused_its_length_while_its_bound_rises(calls, is_wrong):
    case, stopped = sketch("", "S A, A B, B C, C D, D G"), Trouble("runaway", "many expansions")
    run = Run(IDA_STAR, case, [*calls.replace(" ", "")], trouble=stopped)
    summary = terminal.summary(Playback("", run, may_be_long=True))
    assert ("WRONG" in summary, "as far as the viewer" in summary) == (is_wrong, not is_wrong)


def test_an_error_that_is_too_long_is_marked_where_it_is_cut(tmp_path):
    code = "def bfs(problem):\n    raise ValueError('x' * 900)\n"
    assert "xxx... search.py, line 2" in Lab(tmp_path, search=code)("watch bfs line")


def test_a_wrong_puzzle_is_not_blamed_on_the_search(tmp_path):
    text = Lab(tmp_path, eight_puzzle=BAD_PUZZLE)("watch astar A")
    assert "Your heuristic overestimates" in text and "check puzzle" in text


def test_a_clean_run_of_code_that_fails_elsewhere_says_so(tmp_path):
    text = Lab(tmp_path, search=IGNORES_H)("watch astar line")
    assert "WRONG" not in text and "Fault 1 in your code:" in text
    assert "To see it happen: python lab.py watch astar fault1" in text
    assert "Fault 1 in your code, at step" in Lab(tmp_path, search=IGNORES_H)("watch astar fault1")


@pytest.mark.slow
def test_a_search_that_loops_has_one_count(tmp_path):
    write(tmp_path, {"maze.txt": "S..#G\n...##"})
    text = Lab(tmp_path, search=LOOPS)("watch bfs maze.txt")
    shown, stopped = re.search(r"([\d,]+) expansions of.*stopped after ([\d,]+)", text).groups()
    assert shown == stopped


@pytest.mark.slow_except("afresh")
@pytest.mark.parametrize(
    "code",
    [
        search(('"path_length": length', '"path_length": length + 1')),
        REMEMBERS,
        search(("if child not in parents:", "if child not in list(parents):")),
    ],
    ids=["statistics", "afresh", "list-scan"],
)
def test_watch_last_says_what_check_said(code, tmp_path):
    lab = Lab(tmp_path, search=code)
    said, text = lab("check bfs"), lab.run("watch last").stdout
    assert "bfs: WRONG." in text and "breaks no rule" not in text
    complaints, fault = text.split("  Fault 1 in your code, at the end:")
    assert any(flat(line) in said for line in complaints.splitlines()[1:])
    assert flat(fault.partition("Wrote")[0]) in said or "statistics" in fault


@pytest.mark.slow
def test_watch_last_follows_the_present_code_and_the_latest_check(tmp_path):
    assert "watch last" in Lab(tmp_path, search=GREEDY)("check astar")
    lab = Lab(tmp_path, eight_puzzle=BAD_PUZZLE)
    assert "breaks no rule" in lab("watch last")
    lab("check puzzle")
    assert 'nothing to show: your last check failed "puzzle: manhattan' in lab("watch last")
    lab("check astar")
    assert "nothing to show: no failed search" in lab("watch last")


def test_a_dfs_that_marks_at_pop_has_its_own_depths(tmp_path):
    text = Lab(tmp_path, search=MARKS_AT_POP)("watch dfs romania --text")
    assert "a path of 7 moves" in text and re.findall(r"Bucharest \[(\d+)\]", text)[-1] == "7"


def test_ida_star_has_the_textbooks_bounds(lab):
    bounds = re.findall(r"round \d, bound (\d+)", lab("watch ida_star romania --text"))
    assert bounds == ["366", "393", "413", "415", "417", "418"]


def test_a_state_with_two_parents_on_the_path_gets_the_one_within_the_bound():
    case = sketch("", "S A 1, A B 5, S B 2, B G 1")
    steps = Playback("", Run(IDA_STAR, case, [*"SSASABSAB"], path=[*"SBG"])).steps
    assert [(s.iteration.bound, s.scores["g"]) for s in steps if s.state == "B"] == [(2, 2), (3, 2)]


def test_asking_twice_in_a_row_is_one_step():
    assert Playback("", Run(BFS, sketch("", "S A, A G"), [*"SSAA"], path=[*"SAG"])).calls_made == [
        0,
        2,
        3,
    ]


@pytest.mark.parametrize("name", ["line", "a"])
def test_a_file_comes_before_a_case_of_its_name(name, tmp_path):
    write(tmp_path, {name: "S.....G"})
    assert "a path of 6 moves" in Lab(tmp_path)(f"watch bfs {name}")


def test_a_maze_is_sought_in_the_current_folder_and_then_in_the_handout(lab, tmp_path):
    assert "a path of 16 moves" in lab.run("watch bfs mazes/small.txt", cwd=tmp_path).stdout
    write(tmp_path, {"mazes/small.txt": "S.G"})
    assert "a path of 2 moves" in lab.run("watch bfs mazes/small.txt", cwd=tmp_path).stdout


@pytest.mark.slow_except("never-improves")
@pytest.mark.parametrize(
    "code",
    [
        NEVER_IMPROVES,
        search(
            (
                "best[child], parents[child] = new_g, state",
                "best[child] = new_g; parents.setdefault(child, state)",
            )
        ),
        search(
            (
                "if child not in best or new_g < best[child]:",
                "if child not in best or any(e[3] == child for e in frontier):",
            )
        ),
    ],
    ids=["never-improves", "keeps-the-parent", "takes-any-way"],
)
def test_a_fault_with_a_second_way_is_put_at_the_step_that_finds_it(code, tmp_path):
    text = Lab(tmp_path, search=code)("watch astar fault1 --text")
    step, state = re.search(r"WRONG STEP. Step (\d) finds another way to (\w)", text).groups()
    assert f"Fault 1 in your code, at step {step}:" in text
    expanded = re.findall(r"\d expand (\w)", text)
    parents = [each for each in expanded if re.search(rf"{each} -[\d.]+-> {state}", text)]
    assert expanded[int(step) - 1] == parents[1]


def test_a_backwards_path_hides_no_other_fault(tmp_path):
    lab = Lab(tmp_path, search=NEVER_IMPROVES.replace(*BACKWARDS))
    text = lab("watch astar fault1")
    step = re.search(r"Step (\d) finds another way", text)[1]
    assert f"Fault 1 in your code, at step {step}: Your search can ignore a cheaper" in text
    assert "Fault 2 in your code, at the end: Your path is backwards" in text
    assert "Your path begins at G" in text
    lab("check astar")
    assert f"Step {step} finds another way" in lab("debug last")


def test_a_path_that_is_backwards_only_here_is_not_turned_round(tmp_path):
    code = search(("path[::-1]", "path if 'Arad' in path else path[::-1]"))
    text = Lab(tmp_path, search=code)("watch bfs romania")
    assert "Your path begins at Bucharest" in text and "a path of" not in text


@pytest.mark.slow
def test_a_search_that_stays_on_one_state_is_told_so_at_its_step(tmp_path):
    text = Lab(tmp_path, search=NEVER_TAKES)("watch bfs mazes/small.txt --text")
    assert "WRONG. 2,100 expansions of 1 state." in text
    assert "WRONG STEP. From step 2 on, you expand only one state, (0, 0)," in text
    assert "Fault 1 in your code, at step 2:" in text


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Rimnicu Vilcea", "Arad"], ["Rimnicu Vilcea", "Arad"]),
        (["(0, 0)", "(4, 3)"], ["(0, 0)", "(4, 3)"]),
        (["Jugs(a=10, b=-1.5)", "Jugs(a=0, b=True)"], ["10,-1.5", "0,T"]),
        (["frozenset({'fox'})", "frozenset({'farmer'})"], ["#0", "#1"]),
        (["frozenset()", "frozenset({1})"], ["#0", "#1"]),
    ],
)
def test_labels_are_short_and_distinct(names, short):
    assert labels(names, is_drawn=True) == short


def test_a_courses_own_case_and_a_given_search_can_be_watched(tmp_path):
    cases = '[[case]]\nname = "Campus"\nedges = [["Gym", "Lab", 2], ["Lab", "Hall", 3]]\nstart = "Gym"\ngoals = ["Hall"]\n'
    secret = cases.replace("Campus", "Secret") + "public = false\n"
    edits = (
        ("[parts.astar]", '[parts.astar]\ncases = "c.toml"'),
        ("[parts.bfs]\npoints = 15", "[parts.bfs]\ngiven = true"),
    )
    lab = Lab(tmp_path, edits, (("c.toml", cases + secret),))
    assert lab("watch bfs astar campus").count("2 moves and cost 5") == 2
    assert "is not a maze file" in lab("watch bfs Secret")


@pytest.mark.slow
def test_a_maze_that_is_half_goals(tmp_path):
    write(tmp_path, {"half.txt": "S" + "\n".join(["." * 75 + "G" * 75] * 150)[1:]})
    assert "a path of 75 moves" in Lab(tmp_path)("watch astar half.txt")


def test_only_a_page_of_watchs_own_is_overwritten(tmp_path):
    lab, assignment = Lab(tmp_path), tmp_path / "assignment.html"
    before = assignment.read_bytes()
    refused = lab("watch bfs line --out assignment.html")
    assert "assignment.html is in the way, and watch did not write it" in refused
    assert assignment.read_bytes() == before
    assert "Wrote" in lab("watch bfs line --out assignment.html --force")
    assert "Wrote" in lab("watch dfs line --out assignment.html")
    released = (
        '<!doctype html>\r\n<html lang="en">\r\n<meta charset="utf-8">\r\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\r\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\r\n"
        "<title>Search</title>\r\n<style>"
    )
    write(tmp_path, {"watch.html": released})
    assert "Wrote" in lab("watch bfs line")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("watch last", "no failed search is on record"),
        ("debug last", "no failure is on record"),
        ("watch astra A", "choose from bfs, dfs, astar"),
        ("watch bfs nowhere.txt", "is not a maze file"),
        ("watch bfs search.py", "unknown character"),
        ("watch bfs fault1", "bfs has no fault 1 now"),
        ("watch romania", "name 1 to 6 searches"),
        ("watch bfs A --out search.py --force", "must end in .html"),
    ],
)
def test_a_wrong_call_is_explained(line, cause, lab):
    assert cause in lab(line)


def test_the_table_of_weights(lab):
    lines = lab.run("table --maze mazes/rooms.txt").stdout.splitlines()[1:]
    costs, counts = zip(*(map(int, line.split()[1:]) for line in lines), strict=True)
    assert len(lines) == 5 and costs[0] == costs[1] < costs[3] and counts[0] > counts[1] > counts[3]


def test_debug_last_stops_at_a_breakpoint(tmp_path):
    assert "debug last" in Lab(tmp_path, search=CARRIES_G)("check astar")
    lab = Lab(
        tmp_path,
        search=CARRIES_G.replace("    best = {start", "    breakpoint()\n    best = {start"),
    )
    done = lab.run("debug last", typed="p ('parents', parents)\ncontinue\n")
    assert "('parents', {'S': None})" in done.stdout and "pushing" in done.stdout
    assert "astar: WRONG." in done.stdout and done.returncode == 1
    assert Lab(tmp_path).run("debug last").returncode == 0


def test_debug_last_makes_the_earlier_calls_first(tmp_path):
    lab = Lab(tmp_path, search=REMEMBERS)
    lab("check bfs")
    assert "bfs: WRONG." in lab("debug last")


@pytest.mark.slow
def test_debug_last_words_the_case_as_check_did(tmp_path):
    lab = Lab(tmp_path, eight_puzzle=BAD_PUZZLE)
    said, text = lab("check puzzle"), lab("debug last")
    case = re.search("Your last check said: (.+) To stop in your code", text)[1]
    assert case in said and "manhattan_distance" in case
    assert "{" not in text and "raised no error" in text


@pytest.mark.slow
def test_debug_last_shows_a_traceback_from_their_own_code_in_any_part(tmp_path):
    lab = Lab(tmp_path, eight_puzzle=BAD_PUZZLE.replace("1 + max(state.tiles)", "int('seven')"))
    lab("check puzzle")
    done = lab.run("debug last")
    assert done.returncode == 1 and "eight_puzzle.py" in done.stderr.splitlines()[1]
    assert "ValueError: invalid literal" in done.stderr
