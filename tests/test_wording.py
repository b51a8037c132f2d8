"""What students read: plain words, short first sentences, small examples and honest tests."""

import ast
import re
import textwrap
from argparse import Namespace
from contextlib import closing
from importlib import import_module

import pytest

from autograder import ROOT
from autograder.course.config import read_toml
from autograder.parts.tests.implementations import FAULTY
from support.checks.parts.searches.case import sketch
from support.checks.parts.searches.explain import draw
from support.checks.parts.searches.fallbacks import with_fallbacks
from support.checks.parts.table.solving import print_table
from support.checks.parts.tests.reading import uncollected
from support.checks.parts.variants.deepening import KEEPS_EVERY_STATE
from toolkit import context_for, grade_part, solution, solved, write

JARGON = re.compile(r"(?i)(?<![\w-])(contracts?|stencils?|pin(s|ned|ning)?|out of turn)(?![\w-])")


def sentences(path):
    """The texts in a file that can reach a student."""
    if path.suffix == ".toml":
        return [t.get(key, "") for t in read_toml(path).values() for key in ("about", "hint")]
    if path.is_relative_to(ROOT / "autograder/parts"):  # which they cannot open
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        return [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
    return [path.read_text(encoding="utf-8")]


@pytest.mark.parametrize("folder", ["support", "stencil", "autograder/parts", "autograder/handout"])
def test_no_student_meets_our_jargon(folder):
    suffixes = (".md",) if "handout" in folder else (".py", ".md", ".toml", ".html", ".js")
    found = [
        (path.name, word[0])
        for path in (ROOT / folder).rglob("*")
        if path.suffix in suffixes
        for text in sentences(path)
        if (word := JARGON.search(" ".join(text.split())))
    ]
    assert found == []


def hints():
    modules = "bfs dfs astar variants.priorities variants.deepening puzzle.mistakes table"
    listed = [import_module(f"support.checks.parts.{name}").MISTAKES for name in modules.split()]
    listed += [with_fallbacks([KEEPS_EVERY_STATE])]
    return {mistake.hint for some in listed for mistake in some}


def test_a_hint_begins_with_a_statement_that_fits_the_list_of_faults():
    firsts = {re.split(r"(?<=\.) (?=[A-Z])", hint)[0] for hint in hints()}
    assert len(firsts) > 60
    assert [s for s in firsts if "?" in s or len(textwrap.wrap(s, 75)) > 2] == []


def test_a_graph_is_drawn_in_few_lines():
    edges = ", ".join(f"{a} {b} 12" for a in "SABC" for b in "DEG")
    lines = draw(sketch("", edges)).splitlines()
    assert len(lines) == 3 and max(map(len, lines)) <= 73
    assert " ".join(lines).count("-12->") == 12


def findings(folder, part, source):
    return [fault.finding for fault in grade_part(folder, part, {"search.py": source}).faults]


@pytest.mark.parametrize(
    ("edit", "diagnosis", "whole"),
    [
        (("new_g = g + cost", "new_g = g + cost + problem.heuristic(state)"), "adds-up", True),
        (("priority(new_g, child)", "priority(new_g, state)"), "parents-heuristic", True),
        (("new_g = g + cost", "new_g = g + int(cost)"), "rounds-costs", False),
    ],
)
def test_an_example_has_small_whole_numbers_where_they_show_the_fault(
    edit, diagnosis, whole, tmp_path
):
    first = findings(tmp_path, "astar", solution("search.py", edit))[0]
    assert first.diagnosis.endswith(diagnosis)
    assert (not re.search(r"\d\.\d", first.example)) == whole


@pytest.mark.slow_except("bfs-wrong-end", "astar-ignores-heuristic", "statistics-")
@pytest.mark.parametrize(
    "mutant", [each for each in FAULTY if each.parts[0] != "puzzle"], ids=lambda each: each.name
)
def test_an_example_is_short_and_its_test_quotes_no_run(mutant, tmp_path):
    found = findings(tmp_path, mutant.parts[0], mutant.source(mutant.parts[0]))
    assert found
    for finding in found:
        assert len(finding.example.splitlines()) <= 15
        assert not re.search(r"(expanded|asked)(\[:| [=!]= )", finding.test)


def test_going_back_to_the_start_without_a_move_is_not_blamed_on_marking(tmp_path):
    loop = "        for child in problem.get_successors(state):"
    back = (
        "        if not problem.get_successors(state):\n            problem.get_successors(start)\n"
    )
    found = findings(
        tmp_path, "bfs", solution("search.py", (loop, back + "            continue\n" + loop))
    )
    assert any("expanded S again" in finding.example for finding in found)
    assert "start-not-marked" not in {finding.diagnosis for finding in found}


NOT_RUN = {
    "def bfs_test(): assert f()": "line 1: bfs_test needs test_ at the start of its name",
    "def check(): assert f()\nif __name__ == '__main__': check()": "check needs test_",
    "class Searches:\n def test_a(self): assert f()": "needs Test at the start",
    "class TestA:\n def __init__(self): pass\n def test_a(self): pass": "with an __init__",
    "class A(TestCase):\n def test_a(self): pass\n def b(self): self.assertIn(1, f())": "3: b needs",
    "def test_a(): pass\ndef test_a(): pass": "line 1: test_a is replaced by the one with the same "
    "name on line 2",
    "class TestA:\n def test_a(self): pass\n def test_a(self): pass": "2: test_a is replaced",
    "def test_a():\n def test_b(): assert f()": "line 2: test_b is inside the function test_a",
}
HARMLESS = """
def verify(path): assert path
def used(): assert f()
@pytest.fixture
def graph(): assert f()
class Shared:
    def test_shared(self): used()
class TestIt(Shared):
    def setup_method(self): assert f()
class Cases(unittest.TestCase):
    def __init__(self, name): super().__init__(name)
    def test_a(self): pass
def test_a():
    def test_goal(state): return True
    assert f(test_goal)
"""


@pytest.mark.parametrize("source", NOT_RUN)
def test_a_test_that_pytest_leaves_out_is_named(source, tmp_path):
    note = uncollected(write(tmp_path, {"test_a.py": source}), ["test_a.py"])
    assert NOT_RUN[source] in " ".join(note.split()) and note.count("test_a.py") == 1


def test_helpers_and_fixtures_are_not_taken_for_tests(tmp_path):
    assert uncollected(write(tmp_path, {"test_a.py": HARMLESS}), ["test_a.py"]) == ""


def test_no_table_is_offered_for_a_puzzle_with_wrong_moves(tmp_path, capsys):
    wraps = ("0 <= column + right < 3", "0 <= 3 * (row + down) + column + right < 9")
    files = solved(eight_puzzle=solution("eight_puzzle.py", wraps))
    with closing(context_for(tmp_path, files)) as context:
        assert print_table(context, Namespace()) == 1
    printed = capsys.readouterr().out
    assert "check puzzle" in printed and "Paste" not in printed and "BFS" not in printed
