"""A line that a graded function does not need costs it nothing. One that it needs is named."""

import ast
import os
from contextlib import closing
from dataclasses import replace

import pytest

from support.checks.grading.loop import import_warnings
from support.checks.parsing import parse, statements
from support.checks.part import Check, Part, Verdict
from support.checks.student import Limits
from support.checks.trouble import Trouble
from support.checks.worker import errors
from toolkit import context_for, run_part, solution, write

GOOD = 'def answer():\n    """Say it."""\n    return 42\n'
TASK = """
from support.checks.worker import importing
def ask(given, seen):
    seen["answer"] = importing.need("work", "answer")()
"""


@pytest.fixture
def context_with(tmp_path, monkeypatch):
    write(tmp_path / "site", {"asking.py": TASK})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.syspath_prepend(tmp_path / "site")

    def make(work, helpers=None):
        context = context_for(tmp_path / "work", {"work.py": work} | (helpers or {}))
        context.submission = replace(context.submission, files={"work.py": "work.py"})
        context.limits = Limits(import_seconds=0.6)
        return closing(context)

    return make


def ask(context):
    [outcome] = context.student("work.py").run("asking:ask", [None], {"answer": int})
    return outcome.seen["answer"] or str(outcome.trouble)


def using(expression, above=""):
    return f"{above}\ndef answer():\n    return {expression}\n"


CLASS = "class Base:\n    def m(self): return 1\nclass A(Base):\n    def m(self)\n        pass\n"
CLASS += "\n    @staticmethod\n    def n():\n        return 42\n"
HELPER = {"helper.py": "import absent\n1 / 0\ndef bad(:\n  pass\nN = 42\n"}
TABLE = "T = {}\nfor n in range(43): T[n] = n\n"
HANG = "def hang():\n    while True: pass\n"

# name: (work.py, helpers, how many warnings)
HARMLESS = {
    "missing import, and a demo that uses it": ("import absent as a\na.plot()\n" + GOOD, {}, 1),
    "one of several imports": (using("len(sys.path[:1]) + 41", "import absent, sys"), {}, 1),
    "stray import over a good one": (using("N", "N = 42\nfrom absent import N"), {}, 1),
    "missing name in an annotation": ("def answer(x: Later = 0) -> nx.G: return 42", {}, 0),
    "unused import in the function": ("def answer():\n    import absent\n    return 42", {}, 0),
    "failing demos": (f"answer()\ninput()\n{GOOD}raise KeyError", {}, 3),
    "exit above": ("exit()\n" + GOOD, {}, 1),
    "draft below an exit": (GOOD + "exit()\ndef answer(): return 1", {}, 1),
    "magics": ("!pip install x\n%%time\n%time N = 42\n" + using("N", "a = !ls"), {}, 0),
    "magic in the function": ("def answer():\n    !ls\n    return 42", {}, 0),
    "colab": ("from google.colab import drive\ndrive.mount('/a')\nget_ipython()\n" + GOOD, {}, 2),
    "open bracket above": ("def f():\n    x = g(1,\n    return x\n" + GOOD, {}, 1),
    "open docstring above": ('def f():\n    """Oops\n    return 1\n\n' + GOOD, {}, 1),
    "misplaced definition below": (GOOD + "  def f():\n    pass", {}, 1),
    "stray break": ("def f():\n    break\n" + GOOD, {}, 1),
    "another method": (using("A.n()", CLASS), {}, 1),
    "faults in a helper": (using("N", "from helper import bad, N"), HELPER, 3),
    "optional helper": (
        using("viz.draw() if viz else 42", "try: import viz\nexcept ImportError: viz = None"),
        {"viz.py": "import absent\ndef draw(): absent.plot()"},
        0,
    ),
    "hang in a helper": (
        using("T[42]", "from helper import T"),
        {"helper.py": f"{HANG}hang()\n{TABLE}"},
        1,
    ),
    "many hangs": (HANG + "r = hang()\n" * 9 + TABLE + using("T[42]"), {}, 2),
    "warnings made errors": (
        "import warnings\nwarnings.simplefilter('error')\nx = '\\d'\n" + GOOD,
        {},
        0,
    ),
    "waits, as on a busy machine": (
        "import time\nfor _ in range(5): time.sleep(0.22); sum(range(300_000))\n" + GOOD,
        {},
        0,
    ),
    "debuggers": (using("breakpoint() or pdb.set_trace() or 42", "import pdb"), {}, 0),
    "their own queue": (
        using("queue.N + (queue.Queue is not None)", "import queue"),
        {"queue.py": "from queue import Queue\nN = 41"},
        0,
    ),
    "their own package": (
        using("json.mine.N", "import json.mine"),
        {"json/__init__.py": "", "json/mine.py": "N = 42"},
        0,
    ),
    "stray namesakes": (
        using(
            "int(numpy.sum(deque([42])))",
            "import sys; sys.path.insert(0, '.')\nimport collections.abc, numpy\n"
            "from collections import deque",
        ),
        dict.fromkeys(("numbers.py", "typing.py", "collections.py", "datetime.py"), "x = 1"),
        0,
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_is_not_needed_costs_nothing(name, context_with):
    work, helpers, warnings = HARMLESS[name]
    with context_with(work, helpers) as context:
        assert ask(context) == 42
        assert len(import_warnings(context)) == warnings


# name: (work.py, helpers, what must be said)
NEEDED = {
    "module": (using("a.f()", "1 / 0\nimport absent as a"), {}, "No module named 'absent'"),
    "module, in the function": ("def answer():\n import absent\n absent.f()", {}, "named 'absent'"),
    "star import": (using("f()", "from absent import *"), {}, "No module named 'absent'"),
    "constant": (using("N", "import absent\nN = absent.f()"), {}, "No module named 'absent'"),
    "its own syntax": ("x = S A G\ndef answer():\n  if x = 3: pass", {}, "work.py, line 3"),
    "over an earlier draft": (GOOD + "def answer(:\n  pass", {}, "work.py, line 4"),
    "assignment": ("x = 1 / 0\nanswer = S A G", {}, "work.py, line 2"),
    "method": (using("A().m()", CLASS), {}, "work.py, line 4"),
    "from a helper": (using("bad()", "from helper import bad"), HELPER, "helper.py, line 3"),
    "of a helper": (using("helper.bad()", "import helper"), HELPER, "helper.py, line 3"),
    "starred helper": (using("bad()", "from helper import *"), HELPER, "helper.py, line 3"),
    "endless": (using("N", HANG + "N = hang()"), {}, "ran out of time"),
    "misspelt": ("import absent\ndef anser(): pass", {}, "has no answer, spelt exactly so"),
}


@pytest.mark.parametrize("name", NEEDED)
def test_what_is_needed_is_named(name, context_with):
    work, helpers, cause = NEEDED[name]
    with context_with(work, helpers) as context:
        assert cause in ask(context)


@pytest.mark.parametrize("fork", [True, False], ids=["fork", "no fork"])
@pytest.mark.parametrize(
    "trace",
    ["open('n', 'a').write('x'); return os.path.getsize('n')", "L.append(1); return len(L)"],
)
def test_no_part_finds_what_another_left(trace, fork, context_with, tmp_path):
    from support.checks.process import OnCopy

    write(tmp_path / "site", {"sitecustomize.py": "" if fork else "import os; del os.fork"})
    work = f"import os\nL = []\ndef answer():\n    {trace}"
    part = Part(checks=[Check("a", 1)], grade=lambda context: [Verdict(ask(context))])
    with context_with(work) as context:
        context.launch = lambda seed: OnCopy(lambda copy: write(copy, {"work.py": work}), seed)
        assert [run_part("a", part, 1, context, 60).score for _ in range(2)] == [1, 1]
    assert os.listdir(tmp_path / "work") == ["work.py"]


@pytest.mark.parametrize("file", ["search.py", "eight_puzzle.py"])
@pytest.mark.parametrize("damage", ["(", '"""', "'", " = = ", "]"])
def test_damage_to_a_function_leaves_all_the_others_on_their_lines(file, damage):
    def functions(nodes):
        inner = (
            n for node in nodes for n in getattr(node, "body", ()) if type(node) is ast.ClassDef
        )
        return [node for node in (*nodes, *inner) if isinstance(node, ast.FunctionDef)]

    def exactly(nodes):
        return {ast.dump(node, include_attributes=True) for node in nodes}

    lines = solution(file).split("\n")
    whole = functions(ast.parse(solution(file)).body)
    for victim in whole:
        damaged = [line + damage * (n == victim.end_lineno) for n, line in enumerate(lines, 1)]
        left = functions(statements("\n".join(damaged)))
        assert exactly(whole) - exactly(left) == exactly([victim]), victim.name


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("if path = 3: pass", "syntax"),
        ("if path = 3: print 'x'", "syntax"),
        ("if x == 3  # print the path", "syntax"),
        ("x = f('print it' 3)", "syntax"),
        ("x = '<>' 3", "syntax"),
        ("try: pass\nexcept KeyError, ValueError as e: pass", "syntax"),
        ("print 'done'", "python-2"),
        ("if a <> b: pass", "python-2"),
        ("raise ValueError, 'no'", "python-2"),
    ],
)
def test_only_python_2_is_called_python_2(line, kind):
    [broken] = parse(line, "work.py").broken
    assert Trouble.reported(errors.describe(broken.error)).kind == kind
