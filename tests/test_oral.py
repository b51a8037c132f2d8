"""`batch --oral` asks about a student's own code, and its answers are what that code does."""

import re
import shutil
import time
import zipfile
from html import unescape
from pathlib import Path

import pytest
from playwright.sync_api import expect

from autograder.batch.grade import oral
from autograder.parts.homework.oral import listing, questions
from batch_toolkit import RAISES, SEARCH, UNWRITTEN, batch, clones, own, words
from support.graph import DirectedGraph
from toolkit import write, zipped

STYLES = (Path(__file__).parent / "submissions/correct_searches.py").read_text()
PARTS = ("bfs", "dfs", "astar", "puzzle", "table", "tests")
BFS = """\
from collections import deque


def bfs(problem):
    start = problem.get_start_state()
    line, paths, expanded, most = deque([start]), {start: [start]}, 0, 1
    while line:
        here = line.popleft()
        if problem.is_goal_state(here):
            return paths[here], stats(len(paths[here]), expanded, most)
        expanded += 1
        for there in problem.get_successors(here):
            if there not in paths:
                paths[there] = paths[here] + [there]
                line.append(there)
        most = max(most, len(line))
    return None, stats(0, expanded, most)


def stats(length, expanded, most):
    return {"path_length": length, "states_expanded": expanded, "max_frontier_size": most}
"""


class Page:
    def __init__(self, run, name):
        self.html = run.text(f"oral/{name}.html")
        above, below = self.html.split('<p class="fold">')
        self.above, self.below = words(above.partition("</style>")[2]), words(below)
        self.figures, self.answers = (
            [unescape(block) for block in re.findall("<pre>(.*?)</pre>", half, re.DOTALL)]
            for half in (above, below)
        )

    def graph(self):
        """Read the first question's table, as {state: {successor: cost}} and the heuristic."""
        rows = re.findall(r"^([A-S]) +(\d+)? *(.*)", self.figures[0], re.MULTILINE)[:6]
        moves = {state: re.findall(r"([A-S])(?: \((\d+)\))?", out) for state, _, out in rows}
        edges = {state: {to: int(cost or 1) for to, cost in out} for state, out in moves.items()}
        return edges, {state: int(h or 0) for state, h, _ in rows}


def expansions(source, name, edges, h=None):
    """Run one of the programs of these tests, with none of the grader's code."""
    asked = []

    class Problem(DirectedGraph):
        def __init__(self):
            self.get_start_state, self.is_goal_state = lambda: start, goals.__contains__

        def get_successors(self, state):
            asked.append(state)
            return dict(edges.get(state, {}))

        def heuristic(self, state):
            return h[state]

    start, goals = edges.get("start", "S"), edges.get("goals", ["G"])
    exec(source, names := {"__name__": __name__})
    names[name](Problem())
    return asked


def pages(run):
    return {path.stem: path.read_text() for path in (run.out / "oral").glob("*")}


def only(*parts):
    return [part for part in PARTS if part not in parts]


@pytest.fixture(scope="module")
def ann(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oral")
    return Page(batch(folder, clones(folder, ann=BFS), "--oral"), "ann")


def test_the_order_is_that_of_their_code_on_a_graph_with_ties(ann):
    edges, _ = ann.graph()
    assert list(edges) == list("SABCDG")
    assert ann.answers[0].split() == expansions(BFS, "bfs", edges)
    assert "could go next" in ann.below and "was reached before" in ann.below
    assert ann.answers[0] not in ann.above and "here = line.popleft()" in ann.above


def test_the_variable_has_their_name_and_its_value(ann):
    asked = re.search(
        r"its (\w+) state. What does line hold when it next gets to line 7", ann.above
    )
    edges, _ = ann.graph()
    done = expansions(BFS, "bfs", edges)[: ["first", "second", "third"].index(asked[1]) + 1]
    reached = dict.fromkeys(to for state in done for to in edges[state])
    assert ann.answers[1].split(", ") == [state for state in reached if state not in done]


def test_the_changed_line_does_what_the_answer_says(ann):
    number, lines = int(re.search(r"If line (\d+) were changed", ann.above)[1]), BFS.split("\n")
    lines[number - 1] = re.match(" *", lines[number - 1])[0] + ann.figures[1]
    start, goal = re.search(r"start (\w), goal (\w)", ann.answers[2]).groups()
    edges = {"start": start, "goals": [goal]}
    for source, target in re.findall(r"(\w) -\d+-> (\w)", ann.answers[2]):
        edges.setdefault(source, {})[target] = 1
    shown = re.search("you expanded +(.*)", ann.answers[2])[1].split()
    assert expansions("\n".join(lines), "bfs", edges)[: len(shown)] == shown
    assert expansions(BFS, "bfs", edges)[: len(shown)] != shown


def test_a_listing_keeps_each_definition_whole_with_its_decorator():
    body = "".join(f"    field{n}: int\n" for n in range(48))
    source = (
        f"@dataclass(order=True)\nclass Node:\n{body}def unused(): pass\ndef bfs(p):\n    Node()"
    )
    first, further = listing.pages(source, ["bfs"], {53})
    assert list(first) == [52, 53] and list(further) == list(range(1, 51))
    _, further = listing.pages("def bfs(p):\n" + "    pass\n" * 299, ["bfs"], set())
    assert further[201] == "... (lines left out from here: 100)" and len(further) == 201


@pytest.mark.slow
def test_the_report_leads_to_each_sheet_and_to_one_file_that_prints_them_all(tmp_path, browser):
    run = batch(tmp_path, clones(tmp_path, ann=BFS, bob=UNWRITTEN), "--oral")
    with browser.new_page() as tab:
        tab.goto((run.out / "report.html").as_uri())
        tab.get_by_role("link", name="sheet", exact=True).last.click()
        expect(tab.locator("h1")).to_contain_text(["bob"])
        tab.go_back()
        tab.get_by_role("link", name="All oral sheets").click()
        expect(tab.locator("h1")).to_contain_text(["ann", "bob"])
        if browser.browser_type.name == "chromium":
            assert len(re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True))) == 2
    run = batch(tmp_path, clones(tmp_path, ann=SEARCH, bob=SEARCH))
    assert not (run.out / "oral.html").exists() and "oral" not in run.text("report.html")


def test_a_course_without_a_search_is_refused(tmp_path):
    run = batch(tmp_path, clones(tmp_path, ann=BFS), "--oral", off=only("puzzle"))
    assert run.status == 2 and "has no part in which students write one" in run.output
    assert not run.out.exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "style",
    ["dfs_mark_at_push", "dfs_recursive_raised_limit", "astar_own_heap_decrease_key"],
)
def test_other_styles_get_three_answers_and_all_their_code(style, tmp_path, browser):
    part = style.partition("_")[0]
    source = f"{STYLES}\n{part} = {style}\n"
    page = Page(batch(tmp_path, clones(tmp_path, ann=source), "--oral", off=only(part)), "ann")
    assert page.answers[0].split() == expansions(source, part, *page.graph())
    assert len(page.answers) == 3 and "Could not be asked" not in page.below
    if part == "dfs":
        assert (
            f"reached again {'keeps its place' if 'push' in style else 'moves ahead'}" in page.below
        )
    assert ("accept either" in page.below) == (part == "astar")
    if part == "astar":  # whose heap and nodes need a second page
        assert "return self.f < other.f" in words(page.html) and "on the next page" in page.above
    tab = browser.new_page()
    tab.set_content(page.html)
    assert len(re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True))) == 1 + (
        part == "astar"
    )
    tab.close()


@pytest.mark.slow
def test_code_that_is_wrong_random_or_not_running_is_asked_what_it_can_be(tmp_path):
    shuffled = "sorted(problem.get_successors(here), key=lambda _: random.random())"
    programs = {
        "wrong": BFS.replace("popleft", "pop"),
        "random": "import random\n" + BFS.replace("problem.get_successors(here)", shuffled),
        "raises": RAISES.replace("1 / 0", "int('<script>')"),
        "unwritten": UNWRITTEN,
    }
    run = batch(tmp_path, clones(tmp_path, **programs), "--oral")
    wrong, random, raises, unwritten = (Page(run, name) for name in programs)
    assert wrong.answers[0].split() == expansions(programs["wrong"], "bfs", wrong.graph()[0])
    assert re.search(r"has a fault. Look at .*line 8\b", wrong.above)
    assert "too early. BFS expands a waiting state" in wrong.answers[2]
    assert "changes from run to run" in random.above
    assert len(set(random.answers[0].splitlines())) == 2
    assert "does not run" in raises.above and "Look at line 2." in raises.above
    assert "int('<script>')" in raises.above and "<script" not in raises.html
    assert "is not written" in unwritten.above and unwritten.below.count("Could not be asked") == 2


@pytest.mark.slow
def test_graphs_follow_the_seed_and_the_student_and_nothing_is_regraded(tmp_path):
    path = clones(tmp_path, ann=BFS, bob=BFS)
    result = batch(tmp_path, path).text("results/ann.json")
    run = batch(tmp_path, path, "--oral")
    assert "0 graded, 2 unchanged" in run.output and run.text("results/ann.json") == result
    first, graph = pages(run), Page(run, "ann").graph()
    assert graph != Page(run, "bob").graph()
    shutil.rmtree(run.out / "oral")
    assert pages(batch(tmp_path, path, "--oral")) == first
    run = batch(tmp_path, path, "--oral", edits=[("740219586317", "123456789012")])
    assert Page(run, "ann").graph() != graph


@pytest.mark.slow
def test_a_page_stays_until_its_work_changes_or_its_student_goes(tmp_path):
    def download(name, **ids):
        files = {f"{who}_{id}_9{id}_search.py": own(SEARCH, who + name) for who, id in ids.items()}
        write(tmp_path, {name: zipped(files)})
        return name

    run = batch(tmp_path, download("first.zip", ann=101, bob=102, cat=103), "--oral")
    first = pages(run)
    with zipfile.ZipFile(run.out / "feedback.zip") as feedback:
        assert len(feedback.namelist()) == len(first) == 3
        assert not any(b"oral check" in feedback.read(name) for name in feedback.namelist())
    assert pages(batch(tmp_path, "first.zip")) == first
    run = batch(tmp_path, download("later.zip", bob=102, dan=104), "--remove=cat_103")
    assert pages(run) == {"ann_101": first["ann_101"]}
    run = batch(tmp_path, download("last.zip", eve=105), "--oral")
    assert pages(run).keys() == {"ann_101", "eve_105"}
    assert "run on their download: bob_102, dan_104" in run.output


@pytest.mark.slow
@pytest.mark.parametrize("how", ["raises", "hangs", "cannot be written"])
def test_a_page_that_fails_changes_nothing_else(how, tmp_path, monkeypatch):
    path = clones(tmp_path, ann=BFS)
    before = batch(tmp_path, path)
    files = {name: before.text(name) for name in ("results/ann.json", "gradebook.csv")}
    if how == "raises":
        monkeypatch.setattr(questions, "record", lambda *_: 1 / 0)
    elif how == "hangs":
        monkeypatch.setattr(oral, "sandbox_for", lambda *_: time.sleep(600))
        monkeypatch.setattr(oral, "GRACE_SECONDS", 1 - oral.SECONDS)
    else:
        write(before.out, {"oral/ann.html": "my notes"})
    run = batch(tmp_path, path, "--oral")
    assert run.status == 0 and {name: run.text(name) for name in files} == files
    if how == "cannot be written":
        assert run.text("oral/ann.html") == "my notes" and "was not written" in run.output
    else:
        page = Page(run, "ann")
        assert "Could not be asked. searchlab" in page.below
        assert len(page.answers) == {"raises": 2, "hangs": 0}[how]
