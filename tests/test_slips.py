"""Locating a slip by repairing it."""

import json
import subprocess
import sys
from contextlib import closing

import pytest

from autograder.course.loading import load_config
from autograder.course.parts import staff_part
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.release import contents
from support.checks.diagnosis import budget, chain, diagnose
from support.checks.diagnosis.edits import edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import EditableContext
from support.checks.diagnosis.versions import Version
from support.checks.findings import Judgement
from support.checks.grading.loop import Round, grade_rounds
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import entries
from toolkit import CONFIG, config_text, context_for, failed, solution, write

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
UNCALLED = BFS.replace("path.reverse()", "path.reverse")


def located(folder, name, files):
    round = Round(name, staff_part(name), 20, seed=1)
    with closing(context_for(folder, files)) as context:
        *_, (_, judgement) = grade_rounds([round], context, lambda: 300)
    return entries(round, judgement, SlipPolicy())


def is_slip(entry):
    return any(finding.found_by == "repair" for finding in entry.findings)


def location(made):
    return failed(made)[0].extra_data.get("location")


def line_of(text, source):
    [line] = (n for n, each in enumerate(source.splitlines(), 1) if text in each)
    return line


@pytest.mark.slow_except("get_succesors")
@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("parents[child] = state", "parents[child] = start", 16),
        ("child not in parents", "child in parents", 15),
        ("route(parents, state)\n ", "route(state, parents)\n ", 11),
        ("            break", "            continue", 12),
        ("    return path\n", "    path\n", 29),
        ("        state = parents[state]", "    state = parents[state]", 27),  # which never ends
        ('"path_length"', '"path_lenght"', 20),
        ("problem.get_successors", "problem.get_succesors", 14),
    ],
)
def test_a_slip_is_located_and_costs_a_fifth_at_most(old, new, line, tmp_path):
    source = BFS.replace(old, new)
    assert_mended_at(line, source, located(tmp_path, "bfs", {"search.py": source}))


def assert_mended_at(line, source, made):
    assert location(made) == {"file": "search.py", "line": line}
    assert 16 <= round(sum(entry.score for entry in made), 2) < 20
    quoted = source.splitlines()[line - 1].strip()
    assert failed(made)[0].output.startswith(
        f"search.py, line {line}: one small change here fixes this\n  {line} | {quoted}\n"
    )


def test_the_edit_is_not_shown(tmp_path):
    made = located(tmp_path, "bfs", {"search.py": UNCALLED})
    assert_mended_at(28, UNCALLED, made)
    assert "reverse()" not in str([entry.output for entry in made])


@pytest.mark.slow
def test_a_missing_line_is_not_blamed_on_its_neighbour(tmp_path):
    made = located(tmp_path, "bfs", {"search.py": BFS.replace("    path.reverse()\n", "")})
    assert abs(location(made)["line"] - 27) <= 1


def test_a_slip_in_a_helper_file(tmp_path):
    main, _, helper = UNCALLED.partition("def route")
    files = {"search.py": f"from paths import route\n{main}", "paths.py": f"def route{helper}"}
    assert location(located(tmp_path, "bfs", files)) == {"file": "paths.py", "line": 6}


@pytest.mark.slow_except("moved = tiles")
@pytest.mark.parametrize(
    ("part", "file", "old", "new"),
    [
        ("astar", "search.py", "new_g = g + cost", "new_g = g = g + cost"),
        ("astar", "search.py", "new_g = g + cost", "new_g = g - cost"),  # which is no DFS
        ("astar", "search.py", "new_g = g + cost", "g += cost; new_g = g"),
        ("puzzle", "eight_puzzle.py", "moved = list(tiles)", "moved = tiles"),
        ("puzzle", "eight_puzzle.py", '"left": (0, -1)', '"left": (0, 1)'),
        ("variants", "more_search.py", "least = min(least, beyond)", "least = max(least, beyond)"),
        ("formulations", "formulations.py", "all(peg == self.pegs", "any(peg == self.pegs"),
    ],
)
def test_the_other_parts(part, file, old, new, tmp_path):
    files = {"search.py": solution("search.py"), file: solution(file, (old, new))}
    assert location(located(tmp_path, part, files)) == {
        "file": file,
        "line": line_of(new, files[file]),
    }


def test_a_slip_beside_unwritten_code_mends_only_its_own_check(tmp_path):
    unwritten = "return inversions(state.tiles) % 2 ==", "raise NotImplementedError  #"
    source = solution("eight_puzzle.py", unwritten, ("sum(tile != wanted", "sum(tile == wanted"))
    slipped, blank = failed(located(tmp_path, "puzzle", {"eight_puzzle.py": source}))
    assert slipped.extra_data["location"]["line"] == line_of("tile == wanted", source)
    assert slipped.score == slipped.max_score / 2
    assert blank.score == 0 and not is_slip(blank)


def test_unwritten_code_is_never_edited(tmp_path, monkeypatch):
    monkeypatch.setattr(chain, "edits_of", lambda *arguments: pytest.fail("edits were tried"))
    source = BFS.replace("    while frontier", "    raise NotImplementedError\n    while frontier")
    made = located(tmp_path, "bfs", {"search.py": source})
    assert failed(made) == made and not any(entry.score for entry in made)


def test_no_edit_of_a_constant_is_a_slip(tmp_path, monkeypatch):
    """Only the edits around it are tried, so that the search ends before its budget does."""
    source = solution("eight_puzzle.py", ("return self.tiles == other.tiles", "return False  # !"))
    line, offered, spent = line_of("# !", source), [], []
    is_spent = chain.RepairSearch._spent.fget

    def around_it(*arguments):
        offered.extend(edits := edits_of(*arguments))
        return [edit for edit in edits if abs(edit.line - line) <= 4]

    def noted(search):
        spent.append(is_spent(search))
        return spent[-1]

    monkeypatch.setattr(chain, "edits_of", around_it)
    monkeypatch.setattr(chain.RepairSearch, "_spent", property(noted))
    made = located(tmp_path, "puzzle", {"eight_puzzle.py": source})
    assert failed(made) and not any(map(is_slip, made))
    assert offered and line not in {edit.line for edit in offered} and not any(spent)


def test_a_hint_that_the_repair_does_not_bear_out_is_dropped(tmp_path):
    source = solution("eight_puzzle.py", ("% 2 == inversions(goal", "% 2 == 2 + inversions(goal"))
    [entry] = failed(located(tmp_path, "puzzle", {"eight_puzzle.py": source}))
    assert is_slip(entry) and "finished" not in entry.output and not entry.diagnosis


def test_passing_code_starts_nothing(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(diagnose, "diagnose", lambda *arguments: started.append(arguments))
    assert not failed(located(tmp_path, "bfs", {"search.py": BFS})) and not started


@pytest.mark.slow_except("function")
@pytest.mark.parametrize(
    "source",
    [
        "def f(a):\n" + "".join(f"    b{n} = a + {n}\n" for n in range(4000)),
        "def f(a):\n    return [" + "a, " * 3000 + "]\n",
        "".join(
            f"def f{k}(a):\n" + "".join(f"    b{n} = a + {n}\n" for n in range(500))
            for k in range(9)
        ),
    ],
    ids=["function", "statement", "file"],
)
def test_the_edits_of_something_monstrous_stay_small(source):
    edits = edits_of("a.py", source)
    assert len(edits) <= 100_000 and sum(len(edit.text) for edit in edits) < 40_000_000


def test_a_file_that_is_too_large_to_edit_says_so(tmp_path):
    result = grade(
        write(tmp_path, {"search.py": UNCALLED + "# padding\n" * 11_000}), CONFIG, ["bfs"]
    )
    assert (
        result.score == 13.65
        and "search.py is too large for us to look for small" in result.notes[-1]
    )


def test_at_the_ceiling_the_verdicts_stand(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "CEILING", 1_000)
    [entry] = failed(located(tmp_path, "bfs", {"search.py": UNCALLED}))
    assert (entry.diagnosis, entry.score, entry.extra_data["findings"]) == ("path-backwards", 0, [])


def test_most_edits_compile():
    source = solution("search.py").replace("start", "d\xe9part")
    edits = edits_of("search.py", source)[::97]
    compiling = 0
    for edit in edits:
        try:
            compiling += bool(compile(edit.apply(source), "search.py", "exec"))
        except SyntaxError:
            continue
    assert len(edits) > 50 and compiling > 0.75 * len(edits)


@pytest.mark.slow_except("open(target", "os.remove", "os.system")
@pytest.mark.parametrize(
    "harm",
    [
        "open(target, 'w').write('x')",
        "pathlib.Path(target).write_text('x')",
        "os.write(os.open(target, os.O_WRONLY), b'x')",
        "log.write('x'); log.flush()",
        "os.remove(target)",
        "os.rename(target, target + '2')",
        "shutil.rmtree(os.path.dirname(target))",
        "os.mkdir(target + '2')",
        "os.system('echo x > ' + target)",
        "subprocess.run(['rm', target])",
    ],
)
def test_an_edited_program_can_write_delete_and_start_nothing(harm, tmp_path):
    target = write(tmp_path / "theirs", {"notes.txt": "mine"}) / "notes.txt"
    head = f"import os, pathlib, shutil, subprocess\ntarget = {str(target)!r}\nlog = open(target, 'a')\n"
    dormant = f"    if False:\n        try: {harm}\n        finally: raise LookupError('it ran')\n"
    source = head + BFS.replace("    start = ", f"{dormant}    start = ")
    at = source.index("False")
    plain = context_for(tmp_path / "work", {"search.py": source})
    with closing(plain.as_a(EditableContext)) as context:
        assert all(verdict.credit == 1 for verdict in staff_part("bfs").grade(context))
        edit = Edit(0, "search.py", at, at + 5, "True", 0, ())
        context.version = Version.of({"search.py": source}).edited(edit)
        first, *_ = Judgement.of(staff_part("bfs").grade(context)).findings
    assert "LookupError: it ran" in first.example

    def is_intact():
        return [(p.name, p.is_file() and p.read_text()) for p in target.parent.glob("*")] == [("notes.txt", "mine")]  # fmt: skip

    assert is_intact()
    subprocess.run([sys.executable, "-c", head + harm], check=True)
    assert not is_intact(), "without the guard, the line does no harm either"


def configured(folder, more, *edits):
    return load_config(write(folder, {"a.toml": config_text(*edits) + more}) / "a.toml")


def test_the_verdicts_are_saved_before_a_slip_is_sought_and_the_result_repeats(tmp_path):
    saved, folder = [], write(tmp_path, {"search.py": UNCALLED})
    result = grade(folder, CONFIG, ["bfs"], saved.append)
    assert [each.score for each in saved] == [0, 13.65, pytest.approx(14.325, abs=0.006)]
    assert to_gradescope(result)["tests"][0]["extra_data"] == {
        "check": "path",
        "diagnosis": "path-backwards",
        "location": {"file": "search.py", "line": 28},
        "findings": [
            {
                "id": "path-backwards",
                "file": "search.py",
                "line": 28,
                "points": pytest.approx(0.675, abs=0.006),
            }
        ],
    }
    assert to_gradescope(grade(folder, CONFIG, ["bfs"]))["tests"] == to_gradescope(result)["tests"]


@pytest.mark.parametrize(("key", "score", "shown"), [("show_line = false", 14.33, False), ("keep = 0", 13.65, True)])  # fmt: skip
def test_the_line_and_the_credit_can_be_turned_off_here_and_locally(key, score, shown, tmp_path):
    config = configured(tmp_path, f"\n[slips]\n{key}\n")
    folder = write(tmp_path / "handout", contents.handout(config) | {"search.py": UNCALLED})
    command = [sys.executable, "lab.py", "check", "bfs", "--json", "local.json"]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    local = json.loads((folder / "local.json").read_text())
    for result in (local, to_gradescope(grade(folder, config, ["bfs"]))):
        assert result["score"] == pytest.approx(score, abs=0.011)
        assert ("location" in str(result), "line 28" in str(result)) == (shown, shown)
    assert ("line 28" in printed) == shown


@pytest.mark.slow
def test_nothing_visible_depends_on_hidden_cases(tmp_path):
    folder, visible = write(tmp_path / "work", {"search.py": UNCALLED}), []
    for seed in ("1", "2"):
        edits = (str(CONFIG.unseen.seed), seed), ('visibility = "visible"', 'visibility = "hidden"')
        tests = to_gradescope(grade(folder, configured(tmp_path, "", *edits), ["bfs"]))["tests"]
        visible.append([test for test in tests if test["visibility"] == "visible"])
        assert len(visible[-1]) == len(tests) / 2
    assert visible[0] == visible[1] and visible[0][0]["extra_data"]["location"]["line"] == 28


@pytest.mark.slow
def test_check_shows_prints_and_replaces_only_its_own_json(tmp_path):
    chatty = UNCALLED.replace(
        "        expanded += 1", "        expanded += 1\n        print('at', state, '.' * 500)"
    )
    folder = write(tmp_path, contents.handout(CONFIG) | {"search.py": chatty})

    def check(file):
        command = [sys.executable, "lab.py", "check", "bfs", "--json", file]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    refused = check("search.py")
    assert refused.returncode == 2 and "--force" in refused.stderr
    assert (folder / "search.py").read_text() == chatty
    first, again = check("out.json"), check("out.json")
    assert (first.returncode, again.returncode) == (1, 1)
    assert "| at S ..." in again.stdout and "more characters" in again.stdout
    assert "Looking for the faulty lines" in first.stderr
