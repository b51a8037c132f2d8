"""`lab.py watch`, with its page in real Chromium."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from autograder.course.config import load_config
from autograder.release import contents
from support.checks.parts.bfs import BFS
from support.checks.parts.searches.case import relabel, sketch
from support.checks.parts.searches.run import Run
from support.viewer import page as pages
from support.viewer.trace import Trace
from toolkit import CONFIG, config_text, solution, solved, write

GREEDY = solution("search.py", ("g + problem.h", "problem.h"))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium, which .ci/run installs")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page that must raise no error and fetch nothing but itself."""
    page, surprises = browser.new_page(), []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("request", lambda r: r.url.endswith("watch.html") or surprises.append(r.url))
    yield page
    page.close()
    assert not surprises


@pytest.fixture
def lab(tmp_path):
    def run(line, config=CONFIG, **files):
        write(tmp_path, contents.handout(config) | solved(**files))
        command = [sys.executable, "lab.py", *line.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def watch(lab, page, tmp_path):
    def run(line, **files):
        assert "Wrote watch.html" in lab(f"watch {line}", **files)
        page.goto((tmp_path / "watch.html").as_uri())

    return run


def rows(page):
    return [row.split() for row in page.locator("tbody tr").all_inner_texts()]


def test_the_controls_move_through_the_students_own_run(watch, page):
    watch("astar romania")
    page.click("#forward")
    assert rows(page)[0][:4] == ["Sibiu", "140", "253", "393"]
    page.keyboard.press("ArrowRight")
    assert (
        page.locator(".node.expanded").count() == 2 and page.locator(".node.waiting").count() == 5
    )
    page.keyboard.press("End")
    assert "cost 418" in page.inner_text(".status") and page.locator(".edge.path").count() == 4
    page.locator("#scrub").fill("3")
    page.click("#back")
    assert page.inner_text("#position") == "step 2 of 5"
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#position")).to_have_text("finished", timeout=60_000)
    page.click("#play")
    page.click("#play")
    assert page.inner_text("#play") == "Play" and page.inner_text("#position") != "finished"


def test_the_first_illegal_step_is_marked_in_words(watch, lab, page):
    watch("astar romania", search=GREEDY)
    page.keyboard.press("x")
    assert "Step 3 is illegal" in page.inner_text(".status")
    assert "Fagaras" in page.inner_text("tr.wrong") and rows(page)[0][-3:] == [
        "could",
        "go",
        "next",
    ]
    text = lab("watch astar romania --text", search=GREEDY)
    assert text.index("expand Sibiu") < text.index("FIRST ILLEGAL") < text.index("expand Fagaras")


def test_the_heuristic_turns_a_circle_into_a_corridor(watch, page):
    watch("astar:h0 astar mazes/open.txt")
    page.keyboard.press("End")
    blue = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
        .data.filter((value, index) => index % 4 == 0 && value == 0xa9).length"""
    circle, corridor = (canvas.evaluate(blue) for canvas in page.locator("canvas").all())
    assert circle > 5 * corridor > 0


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("expanded += 1", "expanded += 1 if expanded < 3 else 1 / 0"), "ZeroDivisionError"),
        (("if child not in parents:", "if True:"), "does not end"),
        (("expanded += 1", "expanded += 1\n        while expanded > 3: pass"), "out of time"),
    ],
)
@pytest.mark.parametrize("problem", ["mazes/no_path.txt", "H"])
def test_a_search_that_fails_still_shows_what_it_did(edit, cause, problem, watch, page):
    watch(f"bfs {problem}", search=solution("search.py", edit))
    page.keyboard.press("End")
    cut = (problem, cause) == ("H", "does not end")
    assert ("as far as the viewer" if cut else cause) in page.inner_text(".status")
    assert int(page.get_attribute("#scrub", "max")) >= 4


def test_a_board_is_drawn_as_boards(watch, page):
    watch("astar:tiles b")
    page.keyboard.press("End")
    boards = page.locator(".board.path").all_text_contents()
    assert (len(boards), boards[0], boards[-1]) == (7, "13486275", "12384765")


def test_ten_thousand_steps_need_no_more_elements_than_ten(watch, page, tmp_path):
    write(tmp_path, {"big.txt": "S" + "\n".join(["." * 101] * 100)[1:-1] + "G"})
    watch("bfs big.txt")
    page.locator("#scrub").fill("10000")
    assert "10,000 expanded" in page.inner_text(".counts") and page.locator("*").count() < 150


def test_names_stay_text(page, tmp_path):
    name = "</script><img src=x onerror=alert(1)>"
    case = relabel(sketch(name, "S G"), {"S": name, "G": "<!--"})
    write(tmp_path, {"watch.html": pages.render([Trace(name, Run(BFS, case, [name]))])})
    page.goto((tmp_path / "watch.html").as_uri())
    assert page.inner_text("h1") == page.inner_text("td") == name
    assert page.locator("img").count() == 0


def test_the_terminal_draws_the_maze(lab):
    text = lab("watch astar mazes/small.txt --text")
    assert "expand (0, 0) [0 12 12]" in text and "S***#****" in text and "cost 20" in text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("watch last", "no failed search is on record"),
        ("watch astra A", "choose from bfs, dfs, astar"),
        ("watch bfs nowhere.txt", "is not a maze file"),
        ("watch bfs search.py", "unknown character"),
        ("watch romania", "name 1 to 6 searches"),
        ("watch bfs A --out search.py", "must end in .html"),
    ],
)
def test_a_wrong_call_is_explained(line, cause, lab):
    assert cause in lab(line)


def test_the_table_of_weights(lab, tmp_path):
    write(tmp_path, {"a.toml": config_text(("20\nenabled = false", "20"))})
    config, more = load_config(tmp_path / "a.toml"), solution("more_search.py")
    lines = lab("table --maze mazes/rooms.txt", config, more_search=more).splitlines()[1:]
    costs, counts = zip(*(map(int, line.split()[1:]) for line in lines), strict=True)
    assert len(lines) == 5 and costs[0] == costs[1] < costs[3] and counts[0] > counts[1] > counts[3]
