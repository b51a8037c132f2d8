"""The report and the feedback pages, in a real browser."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from autograder.batch.write.feedback import Code
from batch_toolkit import MENDED, RAISES, SEARCH, TYPO_AND_SLIP, UNWRITTEN, batch, clones, words
from toolkit import write

pytestmark = pytest.mark.xdist_group("batch-pages")  # one worker, so that the class is graded once

SLIP = f"""\
from collections import deque


def bfs(problem):
    stats = {{"path_length": 0, "states_expanded": 0, "total_cost": 0, "max_frontier_size": 1}}
    start = problem.get_start_state()
    frontier, seen = deque([[start]]), {{start}}
    while frontier:
        path = frontier.popleft()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            stats["total_cost"] = len(path) - 1
            return path[::-1], stats
        stats["states_expanded"] += 1
        for child in problem.get_successors(path[-1]):
            if child not in seen:
                seen.add(child)
                frontier.append([*path, child])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], len(frontier))
    return None, stats
# </li><script>document.title = "run"</script> {"long" * 60}
"""
SLIP_LINE = "return path[::-1], stats"
CLASS = {
    "Élève Un_1_assignsubmission_file/search.py": SLIP,
    "Best #1 100%_2_assignsubmission_file/search.py": SEARCH,
    f"{'Long' * 20}_3_assignsubmission_file/search.py": RAISES,
    "Blank_10_assignsubmission_file/search.py": UNWRITTEN,
}
ON_MOODLE = ("format = 1", 'format = 1\nsubmit_to = "Moodle"')
PAGES = ["report.html", "feedback/Élève Un_1.html"]
COLOURS = "e => [getComputedStyle(e).backgroundColor, getComputedStyle(e).color]"
WIDEST = "Math.max(...[...document.querySelectorAll('html, pre, .code, #faults table')].map(e => e.scrollWidth - e.clientWidth))"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    write(folder / "class", CLASS)
    return batch(folder, "class", edits=[ON_MOODLE])


@pytest.fixture
def visit(browser, run):
    """Opens a page, which must raise no error and fetch nothing but pages."""
    page, surprises = browser.new_page(), []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("console", lambda message: surprises.append(message.text))
    page.on("request", lambda r: re.match(r"file:.*\.html", r.url) or surprises.append(r.url))
    yield lambda name: page.goto((run.out / name).as_uri()) and page
    page.close()
    assert not surprises


def test_the_list_is_sorted_searched_and_leads_to_the_feedback(visit):
    page = visit("report.html")
    assert page.locator("h2").first.inner_text() == "Needs a look"
    ids = page.locator("#everyone tbody tr:visible td:nth-child(2)")
    page.get_by_role("button", name="Id").click()
    expect(ids).to_have_text(["1", "2", "3", "10"])
    page.get_by_role("button", name="Score").dblclick()
    expect(ids).to_have_text(["2", "1", "3", "10"])
    page.get_by_label("Search").fill("eleve")
    expect(ids).to_have_text(["1"])
    page.get_by_label("Search").fill("best")
    page.locator("#everyone a:visible").click()
    expect(page.locator(".score")).to_have_text("Score: 15 / 15")


def test_a_search_finds_a_mistake_by_its_words_and_still_filters_after_back(visit):
    page = visit("report.html")
    ids = page.locator("#everyone tbody tr:visible td:nth-child(2)")
    page.get_by_label("Search").fill("raised ZeroDivisionError")
    expect(ids).to_have_text(["3"])
    page.locator("#everyone a:visible").click()
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("raised ZeroDivisionError")
    expect(ids).to_have_text(["3"])


def test_a_student_is_found_by_any_id_and_no_id_wraps_in_print(browser, tmp_path):
    roster = "Student,ID,SIS User ID,SIS Login ID,Section,State-space search (7)\n"
    roster += f"{'Long name ' * 20},100001-x,S-77,ann@example.edu,A,\nBob,100002,S-78,bob,A,\n"
    write(tmp_path, {"class/bob_100002_900001_search.py": RAISES, "r.csv": roster})
    run = batch(tmp_path, "class", f"--roster={tmp_path}/r.csv")
    with browser.new_page(viewport={"width": 400, "height": 800}) as page:
        page.goto((run.out / "report.html").as_uri())
        ids = page.locator("#everyone tbody tr:visible td:nth-child(2)")
        expect(ids).to_have_text(["100002", "100001-x"])
        for id, found in (("s-78", "100002"), ("ann@example.edu", "100001-x")):
            page.get_by_label("Search").fill(id)
            expect(ids).to_have_text([found])
        page.emulate_media(media="print")
        lines = "e => { const r = new Range(); r.selectNodeContents(e); return r.getClientRects().length }"
        assert ids.evaluate(lines) == 1


@pytest.mark.slow
def test_a_page_marks_every_line_that_it_names(tmp_path):
    endless = "def bfs(problem):\n    n = 0\n    while True:\n        n += 1\n"
    clones(tmp_path, a="x = 1\ndef bfs(problem:\n    ][\n", b=endless, c=f"{SEARCH}\n1 / 0")
    run = batch(tmp_path, "clones", edits=[("case_seconds = 1", "case_seconds = 0.2")])
    for name in "abc":
        named = set(re.findall(r"search.py, line (\d+)", run.page(name)))
        marked = re.findall(r'"located" id="search.py-L(\d+)"', run.text(f"feedback/{name}.html"))
        assert named and named == set(marked)


def test_the_feedback_marks_the_located_line_in_the_students_own_code(visit):
    page = visit(PAGES[1])
    page.get_by_role("link", name="search.py, line 13").first.click()
    expect(page.locator(".located:target")).to_have_text(SLIP_LINE)
    expect(page.locator(".located:target")).to_be_in_viewport()
    assert page.locator(".code li").all_text_contents() == SLIP.splitlines()
    assert page.title() != "run" and "gradescope" not in page.content().lower()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_a_sheet_and_has_a_dark_theme(name, visit):
    def is_dark():
        colours = page.locator("body").evaluate(COLOURS)
        paper, ink = (sum(map(int, re.findall(r"\d+", colour))) for colour in colours)
        assert abs(paper - ink) > 500
        return paper < ink

    page = visit(name)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate(WIDEST) == 0 and not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate(WIDEST) == 0 and not is_dark()
    assert not re.search(r"(?<![\d.])1 (submission|point|file|suite)s", page.inner_text("body"))


def test_the_bars_need_no_backgrounds_which_a_print_leaves_out(visit):
    page = visit("report.html")
    page.emulate_media(media="print")
    heights = "all => all.map(e => parseFloat(getComputedStyle(e).borderTopWidth))"
    bins = page.locator(".bins i").evaluate_all(heights)
    assert bins[:2] == [150, 0] and bins[-1] >= 75
    assert min(page.locator(".bar i").evaluate_all(heights)) > 5


def test_only_the_staff_see_a_repair_and_its_price(tmp_path):
    write(tmp_path, {"class/x_1_2_search.py": TYPO_AND_SLIP})
    no_lines = [("[unseen]", "[slips]\nshow_line = false\n[unseen]")]
    for edits, said in (([], "1 graded"), (no_lines, "1 unchanged")):
        run = batch(tmp_path, "class", edits=edits)
        result, faults = json.loads(run.text("results/x_1.json")), run.section("faults")
        assert said in run.output
        assert "- if kid in met: + if kid not in met:" in faults
        assert "+ largest = max(largest, len(paths))" in faults
        prices = re.findall(r"x \(1\) bfs ([\d.]+)", faults)
        assert sum(map(float, prices)) == pytest.approx(15 - result["score"])
        theirs = run.page("x_1") + json.dumps([result["output"], result["tests"]])
        assert not [text for text in MENDED if text in theirs]
        assert ("1. search.py, line" in theirs) == ('"line"' in theirs) == (not edits)


def test_a_hidden_result_reaches_no_student_until_it_is_published(tmp_path):
    def handed_back(run):
        with zipfile.ZipFile(run.out / "feedback.zip") as archive:
            page = archive.read("x_1_2_feedback.html").decode()
        assert page == run.text("feedback/x_1.html")
        return page

    write(tmp_path, {"class/x_1_2_search.py": SLIP})
    hidden = [("[parts.bfs]", '[parts.bfs]\nvisibility = "after_published"')]
    run = batch(tmp_path, "class", "--publish=after_due_date", edits=hidden)
    result = json.loads(run.text("results/x_1.json"))
    secrets = ["<mark>", f"{result['score']:g} / 15", "is backwards", "failed"]
    page = handed_back(run)
    assert "Results worth 15 points are shown when grades are published" in words(page)
    assert not [secret for secret in secrets if secret in page]
    run = batch(tmp_path, "class", "--publish=after_published", edits=hidden)
    assert "0 graded" in run.output and all(secret in handed_back(run) for secret in secrets)


def test_each_further_line_of_a_fault_is_a_link():
    code, text = Code({"my dir/a.py": "x\n" * 9}), "1. a.py, line 2 (also 5, 8, 77): here"
    spans = code.linked(text)
    assert "".join(span.text for span in spans) == text
    assert [span.anchor for span in spans if span.anchor] == [f"my%20dir/a.py-L{n}" for n in "258"]
