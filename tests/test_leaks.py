"""No answer leaks into a handout, and what is no answer may ship."""

import pytest

from autograder import StaffError
from autograder.course import markers
from autograder.release import building
from courses import HELPER, LEAP, course
from toolkit import zipped

BFS, ASTAR = "parts.bfs.points = 1\n", "parts.astar.points = 1\n"
OWN = 'parts.leap = { points = 1, folder = "leap" }\n'
RECURSIVE = """\
def dive(here, done, moves):
    if done(here):
        return [here]
    for there in moves(here):
        if rest := dive(there, done, moves):
            return [here, *rest]
"""
UNFINISHED = """\
def spread(problem):
    todo, came = [problem.get_start_state()], {}
    for here in todo:
        if problem.is_goal_state(here):
            return result(path_to(here, came), 0, 0)
        todo += (new := [x for x in problem.get_successors(here) if x not in came])
        came |= dict.fromkeys(new, here)
"""
METHOD = "class Solver:\n" + HELPER.replace("(puzzle)", "(self, puzzle)").replace("\n", "\n ").replace("def", " def")  # fmt: skip
INNOCENT = """\
import os, random

def is_path(problem, path):
    steps = zip(path, path[1:])
    return problem.is_goal_state(path[-1]) and all(b in problem.get_successors(a) for a, b in steps)

def wander(problem):
    path = [problem.get_start_state()]
    while not problem.is_goal_state(path[-1]):
        path.append(random.choice([*problem.get_successors(path[-1])] or path[-1:]))
    return path

def tidy(problem):
    os.remove(PRECIOUS)
"""


def release(folder, text, files, strangers=None):
    extra = [name for name in files if not name.startswith("leap/")]
    config = course(folder, f"{text}handout.files = {extra}", files)
    return building.release(config, strangers)


@pytest.mark.slow_except("holds explore", "notes.md")
@pytest.mark.parametrize(
    ("text", "files", "message"),
    [
        (BFS, {"tools.py": HELPER}, "tools.py holds explore.*given = true"),
        (BFS, {"tools.py": RECURSIVE}, "holds dive, which finds paths as dfs"),
        (BFS, {"tools.py": UNFINISHED}, "holds spread, which finds paths as bfs"),
        (BFS, {"tools.py": METHOD}, "holds Solver.explore"),
        (BFS, {"hints.md": f"Try:\n\n```python\n{HELPER}```\n"}, "hints.md holds explore"),
        (OWN, LEAP | {"dates.py": "from calendar import isleap\ndef long(y):\n    return isleap(y)\n"}, "holds long, which is an answer to is_leap"),
        (OWN, LEAP | {"leap/solution/notes.md": "x"}, r'notes.md.*files = \["leap/solution/notes.md"\]'),
        (ASTAR + "parts.variants.given = true\n", {}, "best_first.*answer to astar"),
    ],
)  # fmt: skip
def test_an_answer_stops_the_build(tmp_path, text, files, message):
    with pytest.raises(StaffError, match=message):
        release(tmp_path, text, files)


@pytest.mark.slow
def test_so_does_one_left_in_the_handout_folder(tmp_path):
    left = {"search.py.bak": HELPER.encode("utf-16")[2:], "old.zip": zipped({"a.py": RECURSIVE})}
    with pytest.raises(StaffError, match=r"(?s)search\.py\.bak holds.*old\.zip/a\.py holds"):
        release(tmp_path, BFS, {}, left)


@pytest.mark.slow
def test_the_search_that_is_given_and_harmless_helpers_may_ship(tmp_path):
    (precious := tmp_path / "precious").touch()
    files = {"a.py": HELPER, "b.py": INNOCENT.replace("PRECIOUS", repr(str(precious)))}
    assert "handout/b.py" in release(tmp_path, ASTAR + "parts.bfs.given = true\n", files)
    assert precious.exists()


@pytest.mark.parametrize("comment", ["<!-- {} -->", "# {}", "% {}", "// {}", "/* {} */"])
def test_markers_work_in_any_text_file(tmp_path, comment):
    begin, end, stencil = map(comment.format, ("BEGIN SOLUTION", "END SOLUTION", "STENCIL: Here."))
    text = f"\ufeff# Solution\r\nWhy?  \r\n{begin}\r\nBecause.\r\n{end} \r\n{stencil}\r\n"
    config = course(tmp_path, BFS + 'handout.files = ["q.tex"]', {"q.tex": text})
    assert config.stencil.starter["q.tex"] == b"# Solution\nWhy?  \nHere.\n"


@pytest.mark.parametrize(
    "line",
    [
        "<!--BEGIN SOLUTION-->",
        "<!-- begin solution -->",
        "<!-- BEGIN SOLUTOIN -->",
        "<!-- SOLUTION -->",
        "Why? <!-- BEGIN SOLUTION --> Because. <!-- END SOLUTION -->",
        "## begin solution",
        "BEGIN SOLUTION",
    ],
)
def test_a_doubtful_marker_in_markdown_stops_the_build(line):
    with pytest.raises(StaffError, match=r"q\.md, line 1.*misspelt"):
        markers.strip(line, "q.md", (), ())


@pytest.mark.parametrize(
    ("name", "encoding", "where"),
    [
        ("a.py", "cp1252", "a.py, line 2"),
        ("a.tex", "cp1252", "line 2"),
        ("a.tex", "utf-16", "a.tex"),
    ],
)
def test_a_marked_file_that_is_not_utf8_is_named(tmp_path, name, encoding, where):
    data = "# BEGIN HIDDEN\n# café\n# END HIDDEN\n".encode(encoding)
    with pytest.raises(StaffError, match=f"{where}.*save it again as UTF-8"):
        release(tmp_path, BFS, {name: data})
