"""Locating a slip by repairing it."""

import ast
import json
import subprocess
import sys
from contextlib import closing

import pytest

from autograder.course.parts import staff_part
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.release import contents
from fault_toolkit import (
    ASTAR,
    BACKWARDS,
    BFS,
    TAKES_NEWEST,
    WRONG_PARENT,
    about,
    configured,
    draft,
    ids,
    line_of,
    located,
    named,
)
from support.checks.diagnosis import diagnose, experiments, slips
from support.checks.diagnosis.edits import edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import EditableContext, Version
from support.checks.findings import Judgement
from support.checks.functions import CALL
from toolkit import CONFIG, context_for, failed, solution, told, write

SLIPPED = draft("bfs", WRONG_PARENT)  # on line 16


def location(report):
    return report.data.get("location")


def is_slip(fault):
    return bool(fault.finding.slips)


@pytest.mark.slow_except("= start", "frontier.popleft()")
@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("parents[child] = state", "parents[child] = start", 16),
        ("child not in parents", "child in parents", 15),
        ("route(parents, state)\n ", "route(state, parents)\n ", 11),
        ("frontier.popleft()", "frontier.popleft", 9),
        ("route(parents, state)\n ", "route(state)\n ", 11),
        ("is_goal_state(state)", "is_goal_state(state, problem)", 10),
        ("    return path\n", "    path\n", 29),
        ("        state = parents[state]", "    state = parents[state]", 27),  # which never ends
    ],
)
def test_a_slip_costs_a_fifth_and_only_the_staff_see_its_edit(old, new, line, tmp_path):
    source, edits = draft("bfs", (old, new)), []
    report = located(tmp_path, "bfs", source, edits=edits)
    assert (report.score, named(report)) == (80, {"slip": {line}})
    wrong, right = source.splitlines()[line - 1], BFS.splitlines()[line - 1]
    assert (
        f"1. search.py, line {line}: one way to fix this is on this line -20 {line} | {wrong.strip()}"
        in told(report)
    )
    assert edits == [f"- {wrong}\n+ {right}"]
    assert (
        right.strip() == wrong.strip()
        or right.strip() not in told(report).partition("To try it")[0]
    )


@pytest.mark.slow_except("not called")
@pytest.mark.parametrize(
    ("change", "id", "mark", "line"),
    [
        (TAKES_NEWEST, "wrong-end-of-frontier", 50, 9),
        (BACKWARDS, "path-backwards", 90, 26),
        (("    path.reverse()\n", ""), "path-backwards", 90, 26),
    ],
    ids=["wrong end", "not called", "left out"],
)
def test_no_edit_is_sought_for_a_fault_with_a_name_and_a_place(
    change, id, mark, line, tmp_path, monkeypatch
):
    sought = []
    monkeypatch.setattr(slips, "edits_of", lambda *arguments: sought.append(arguments) or [])
    report = located(tmp_path, "bfs", draft("bfs", change))
    assert (report.score, named(report), sought) == (mark, {id: {line}}, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        ("        state = parents[state]\n", ""),
        ("                parents[child] = state\n", ""),
        ("    path.reverse()\n", "    path.reverse()\n    path.clear()\n"),
        ("        expanded += 1\n", "        expanded += 1\n        frontier.clear()\n"),
    ],
    ids=["no step back", "no parent", "clears the path", "clears the frontier"],
)
def test_a_step_that_is_missing_or_should_not_be_there_is_no_slip(change, tmp_path):
    edits = []
    report = located(tmp_path, "bfs", draft("bfs", change), edits=edits)
    assert not any(edits) and not any(map(is_slip, report.faults))
    assert 0 < report.score <= 65


def statements(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def is_constant(test):
    match test:
        case ast.BoolOp(op=op, values=values):  # `x or None` still depends on x
            idle = ("True",) if isinstance(op, ast.And) else ("None", "False", "0", "[]")
            return any(is_constant(each) for each in values if ast.unparse(each) not in idle)
        case ast.UnaryOp(operand=operand):
            return is_constant(operand)
        case ast.Compare(left=left, comparators=[right]) if ast.dump(left) == ast.dump(right):
            return True
        case ast.Compare(ast.Call(ast.Attribute(attr="is_goal_state")), _, [ast.Constant(None)]):
            return True
    return not any(isinstance(node, ast.Name) for node in ast.walk(test))


def is_switched_off(node):
    """Say whether a block does nothing, or holds a statement that cannot be reached."""
    blocks = (getattr(node, name, []) for name in ("body", "orelse"))
    jumps = ast.Return | ast.Break | ast.Continue
    return isinstance(node, ast.Pass) or any(
        isinstance(each, jumps) for block in blocks for each in block[:-1]
    )


@pytest.mark.slow_except("sample")
@pytest.mark.parametrize(
    ("source", "step"), [(BFS, 7), (BFS, 1), (ASTAR, 1)], ids=["sample", "bfs", "astar"]
)
def test_no_edit_writes_a_statement_or_switches_one_off_or_is_a_constant_condition(source, step):
    size, broken = len(statements(ast.parse(source))), {}
    tried = set()
    for edit in edits_of("search.py", source)[::step]:
        try:
            after = statements(ast.parse(edit.apply(source)))
        except SyntaxError:
            continue
        tried.add(edit.line)
        for rule, is_broken in {
            "keeps the number of statements": len(after) != size,
            "switches nothing off": any(map(is_switched_off, after)),
            "has no constant condition": any(
                is_constant(n.test) for n in after if hasattr(n, "test")
            ),
        }.items():
            if is_broken:
                broken.setdefault(rule, edit.as_diff(source))
    assert len(tried) > 20 and not broken, "\n".join(map("\n".join, broken.items()))


@pytest.mark.slow
def test_the_one_statement_that_an_edit_writes_sets_up_a_variable(tmp_path):
    edits, source = [], draft("bfs", ("expanded, largest, path = 0, 1,", "largest, path = 1,"))
    assert located(tmp_path, "bfs", source, edits=edits).score == 80
    assert edits == ["+     expanded = 0"]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("frontier.popleft()", "((frontier.pop)())", "state = frontier.pop()"),
        ("frontier.popleft", "(frontier.pop)", "state = frontier.pop()"),
        ("child not in parents", "(child in (parents))", "if child in parents:"),
        ("len(frontier)", "(len(frontier) + 1)", "largest = max(largest, len(frontier) + 1)"),
        ("deque([start])", '(__import__("heapq").merge())', "frontier, parents = heapq.merge(), {start: None}"),
        ("largest, len", "(largest or 1) * 2, len", "largest = max((largest or 1) * 2, len(frontier))"),
    ],
)  # fmt: skip
def test_the_staff_see_an_edit_as_a_person_would_write_it(old, new, line):
    at = BFS.index(old)
    removed, added = Edit(0, "search.py", at, at + len(old), new, 0).as_diff(BFS).splitlines()
    assert removed[0] == "-" and old in removed and added.split() == ["+", *line.split()]


def test_a_slip_in_a_helper_file(tmp_path):
    main, _, helper = draft("bfs", ("    return path\n", "    path\n")).partition("def route")
    files = {"search.py": f"from paths import route\n{main}", "paths.py": f"def route{helper}"}
    assert location(located(tmp_path, "bfs", files)) == {"file": "paths.py", "line": 7}


@pytest.mark.slow_except("moved = tiles")
@pytest.mark.parametrize(
    ("part", "file", "old", "new"),
    [
        ("astar", "search.py", "new_g = g + cost", "new_g = g = g + cost"),
        ("astar", "search.py", "new_g = g + cost", "new_g = g - cost"),  # which is no DFS
        ("astar", "search.py", "new_g = g + cost", "g += cost; new_g = g"),
        ("puzzle", "eight_puzzle.py", "moved = list(tiles)", "moved = tiles"),
        ("puzzle", "eight_puzzle.py", '"left": (0, -1)', '"left": (0, 1)'),
        ("variants", "more_search.py", "min(least, beyond)", "max(least, beyond)"),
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
    report = located(tmp_path, "puzzle", {"eight_puzzle.py": source})
    slipped, blank = report.faults
    assert [place.line for place in slipped.finding.places] == [line_of("tile == wanted", source)]
    assert [entry.check for entry in slipped.entries] == ["tiles-out-of-place"]
    assert is_slip(slipped) and not is_slip(blank)
    assert report.score == about(90 * (1 - 0.1 / 2))  # each check is a tenth of the part


def test_unwritten_code_is_never_edited(tmp_path, monkeypatch):
    monkeypatch.setattr(slips, "edits_of", lambda *arguments: pytest.fail("edits were tried"))
    source = BFS.replace("    while frontier", "    raise NotImplementedError\n    while frontier")
    report = located(tmp_path, "bfs", source)
    assert failed(report) == report.entries and report.score == 0


def test_a_hint_that_the_repair_does_not_bear_out_is_dropped(tmp_path):
    source = solution("eight_puzzle.py", ("% 2 == inversions(goal", "% 2 == 2 + inversions(goal"))
    report = located(tmp_path, "puzzle", {"eight_puzzle.py": source})
    [fault] = report.faults
    assert is_slip(fault) and "finished" not in told(report) and not report.diagnoses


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
    folder = write(tmp_path, {"search.py": SLIPPED + "# padding\n" * 11_000})
    result = grade(folder, CONFIG, ["bfs"])
    assert result.score == 15 * 0.5 and ids(result.reports[0]) == ["no-right-path"]
    assert "search.py is too large for us to look for small" in result.notes[-1]


def test_when_the_budget_is_spent_the_verdicts_stand_and_staff_can_review(tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "STEPS", 1_000)
    report = located(tmp_path, "bfs", SLIPPED)
    assert (report.score, ids(report)) == (50, ["no-right-path"])
    assert "You can ask the staff to review the mark." in told(report)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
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
        edit = Edit(0, "search.py", at, at + 5, "True", 0)
        context.version = Version({"search.py": source}).edited(edit)
        first, *_ = Judgement.of(staff_part("bfs").grade(context)).findings
    assert "LookupError: it ran" in first.example

    def is_intact():
        return [(p.name, p.is_file() and p.read_text()) for p in target.parent.glob("*")] == [("notes.txt", "mine")]  # fmt: skip

    assert is_intact()
    subprocess.run([sys.executable, "-c", head + harm], check=True)
    assert not is_intact(), "without the guard, the line does no harm either"


def test_the_verdicts_are_saved_before_a_slip_is_sought_and_the_result_repeats(tmp_path):
    saved, folder = [], write(tmp_path, {"search.py": SLIPPED})
    result = grade(folder, CONFIG, ["bfs"], saved.append)
    assert [each.score for each in saved] == [0, 15 * 0.5, 15 * 0.8]
    place = {"file": "search.py", "line": 16}
    assert to_gradescope(result)["tests"][0]["extra_data"] == {
        "location": place,
        "findings": [{"id": "slip", "diagnosis": None, "fault": 1, **place, "points": 3}],
    }
    assert to_gradescope(grade(folder, CONFIG, ["bfs"]))["tests"] == to_gradescope(result)["tests"]


@pytest.mark.slow
@pytest.mark.parametrize(("key", "shown"), [("show_line = false", False), ("keep = 0", True)])  # fmt: skip
def test_the_line_and_the_credit_can_be_turned_off_here_and_locally(key, shown, tmp_path):
    config = configured(tmp_path, f"\n[slips]\n{key}\n")
    folder = write(tmp_path / "handout", contents.handout(config) | {"search.py": SLIPPED})
    command = [sys.executable, "lab.py", "check", "bfs", "--json", "local.json"]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    local = json.loads((folder / "local.json").read_text())
    for result in (local, to_gradescope(grade(folder, config, ["bfs"]))):
        passing = {
            test["extra_data"]["check"]
            for test in result["tests"][1:]
            if test["status"] == "passed"
        }
        weight = sum(check.weight for check in staff_part("bfs").checks if check.id in passing)
        assert "path" not in passing
        assert result["score"] == about(15 * (weight / 20 if key == "keep = 0" else 0.8))
        assert ("location" in str(result), "line 16" in str(result)) == (shown, shown)
    assert ("line 16" in printed) == shown


@pytest.mark.slow
def test_nothing_visible_depends_on_hidden_cases(tmp_path):
    folder, visible = write(tmp_path / "work", {"search.py": SLIPPED}), []
    for seed in ("1", "2"):
        edits = (str(CONFIG.unseen.seed), seed), ('visibility = "visible"', 'visibility = "hidden"')
        tests = to_gradescope(grade(folder, configured(tmp_path, "", *edits), ["bfs"]))["tests"]
        visible.append([test for test in tests if test["visibility"] == "visible"])
        assert len(visible[-1]) == len(tests) / 2
    assert visible[0] == visible[1] and visible[0][0]["extra_data"]["location"]["line"] == 16


@pytest.mark.slow
def test_check_shows_prints_and_replaces_only_its_own_json(tmp_path):
    chatty = SLIPPED.replace(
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


def test_the_students_files_can_first_be_read_in_the_middle_of_a_run(tmp_path):
    source = "def inverse(x):\n    return 1 / x\n"
    inputs = [["work", "inverse", f"({x},)"] for x in (1, 0, 2, 4)]
    plain = context_for(tmp_path, {"work.py": source})
    with closing(plain.as_a(EditableContext)) as context:
        student = context.edited("work.py")
        outcomes = student.run(CALL, inputs)  # which reads them to quote the line of the error
        assert [each.seen["returned"] for each in outcomes] == ["1.0", None, "0.5", "0.25"]
        assert outcomes[1].trouble.frames[-1].source == "return 1 / x"
        assert student.original.text("work.py") == source
