"""The page of `lab.py watch`, in real Chromium and Firefox."""

import re
from functools import cache

import pytest
from playwright.sync_api import expect

import browsers
from support.checks.parts.bfs import BFS
from support.checks.parts.searches.case import relabel, sketch
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.viewer import page as pages
from support.checks.parts.searches.viewer.playback import Playback
from toolkit import solution, write
from watching import (
    BACKWARDS,
    CARRIES_G,
    EARLY_GOAL,
    GREEDY,
    MARKS_AT_POP,
    NEVER_IMPROVES,
    NEVER_REOPENS,
    NEVER_TAKES,
    RAISES,
    WITH_FORMULATIONS,
    Lab,
    flat,
    river,
    search,
)

pytestmark = pytest.mark.xdist_group("viewer")  # one worker, so that a page is written once

LECTURE, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
SIX = "bfs dfs astar greedy weighted_astar:1.5 ida_star"
BOXES = """all => all.map(e => {
    const {left, right, top, bottom} = e.getBoundingClientRect();
    return {left, right, top, bottom, text: e.textContent, size: parseFloat(getComputedStyle(e).fontSize)};
})"""

PRINTS = search(("state = take(frontier)", "state = take(frontier)\n        print('took', state)"))
RECURSES = """
def dfs(problem):
    seen = set()
    def visit(state):
        print("took", state)
        if problem.is_goal_state(state):
            return [state]
        seen.add(state)
        for child in problem.get_successors(state):
            if child not in seen and (path := visit(child)):
                return [state, *path]
    return visit(problem.get_start_state()), {}
"""
WITH_NODES = """
import heapq
class Node:
    def __init__(self, parent, state, path_cost, estimate):
        self.parent, self.state, self.path_cost = parent, state, path_cost
        self.estimated_total = path_cost + estimate
    def __lt__(self, other):
        return self.estimated_total < other.estimated_total
def astar(problem):
    frontier = [Node(None, problem.get_start_state(), 0, 0)]
    for _ in range(3):
        node = heapq.heappop(frontier)
        for child, cost in problem.get_successors(node.state).items():
            heapq.heappush(frontier, Node(node, child, node.path_cost + cost, problem.heuristic(child)))
"""


@pytest.fixture(scope="module", params=browsers.NAMES)
def browser(request):
    yield from browsers.running(request.param)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def page(tab):
    """A page that must raise no error and fetch nothing but itself."""
    surprises = []
    listeners = {
        "pageerror": lambda error: surprises.append(error),
        "request": lambda r: r.url.endswith("watch.html") or surprises.append(r.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size(LECTURE)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not surprises


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """Write a page once for both browsers. Return its address, and what `check` said first."""

    @cache
    def run(line, check="", maze="", **options):
        lab = Lab(write(tmp_path_factory.mktemp("watch"), {"maze.txt": maze}), **options)
        said = check and lab(f"check {check}")
        assert "Wrote watch.html" in lab(f"watch {line}")
        return (lab.folder / "watch.html").as_uri(), said

    return run


@pytest.fixture
def watch(written, page):
    def run(line, **options):
        address, said = written(line, **options)
        page.goto(address)
        return said

    return run


def rows(page):
    return [row.split() for row in page.locator("tbody tr").all_inner_texts()]


def text(page, selector):
    return flat(page.locator(selector).first.inner_text())


def boxes(within, selector):
    return within.locator(selector).evaluate_all(BOXES)


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    return across >= 9 and down >= 9  # Firefox counts each label's halo as part of it


def variable(page, name):
    return page.locator(".variable", has=page.locator(f"b:text-is('{name}')"))


@pytest.mark.slow
def test_the_controls_move_through_the_students_own_run(watch, page):
    watch("astar romania")
    assert not page.is_visible(".verdict")
    page.click("#forward")
    assert rows(page)[0][:4] == ["Sibiu", "140", "253", "393"]
    page.keyboard.press("ArrowRight")
    assert [page.locator(f".node.{kind}").count() for kind in ("expanded", "waiting")] == [2, 5]
    page.keyboard.press("End")
    assert "cost 418" in text(page, ".status") and page.locator(".edge.path").count() == 4
    page.locator("#scrub").fill("3")
    page.click("#back")
    assert text(page, "#position") == "step 2 of 5"
    page.click("h1")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#position")).to_have_text("finished", timeout=60_000)


def test_space_presses_the_focused_button(watch, page):
    watch("astar romania")
    page.focus("#forward")
    page.keyboard.press("Space")
    assert (text(page, "#position"), text(page, "#play")) == ("step 1 of 5", "Play")


@pytest.mark.slow
def test_their_own_values_stand_beside_the_true_ones(watch, page):
    watch("astar cheap-but-long", search=CARRIES_G)
    page.click("#forward")
    assert rows(page)[0][:2] == ["A", "1"]
    assert variable(page, "best").locator("mark").all_inner_texts() == ["G: 9", "A: 10"]
    assert "changed" not in variable(page, "start").get_attribute("class")
    assert text(page, ".source .current code") == "while frontier:"
    assert text(page, ".prints") == "pushing G 9.0 pushing A 10.0"
    [scene], [source], [line] = (boxes(page, s) for s in (".scene", ".source", ".source .current"))
    assert scene["right"] <= source["left"] and source["top"] <= line["top"] < source["bottom"]


@pytest.mark.slow
def test_a_node_shows_its_own_numbers_first_and_marks_what_is_left_out(watch, page):
    watch("astar romania", search=WITH_NODES)
    page.locator("#scrub").fill("2")
    nodes = variable(page, "frontier").locator("mark").all_inner_texts()
    own = "state=Fagaras, path_cost=239, estimated_total=415"
    assert f"Node({own}, parent=Node(state=Sibiu, ...))" in nodes


def value(page, name):
    return flat(variable(page, name).last.locator("span").inner_text())


def last_print(page):
    return page.inner_text(".prints").splitlines()[-1]


def just_expanded(page):
    return re.match(r"Expanded (.*?):", text(page, ".status"))[1]


def test_both_sides_show_the_same_moment(watch, page):
    watch("bfs mazes/open.txt", search=PRINTS)
    for step in (1, 100, 461, 700, 708):
        page.locator("#scrub").fill(str(step))
        assert value(page, "expanded") == str(step) and value(page, "state") == just_expanded(page)
        assert last_print(page) == f"took {just_expanded(page)}"
        waiting = value(page, "frontier").split()[2]
        assert text(page, ".counts") == f"{step} expanded \u00b7 {waiting} waiting"
    page.keyboard.press("End")
    waiting = value(page, "frontier").split()[2]
    assert text(page, ".counts") == f"708 expanded \u00b7 {waiting} waiting"
    assert last_print(page) == f"took {value(page, 'state')}" == "took (19, 38)"


@pytest.mark.slow
def test_both_sides_show_the_same_moment_of_a_search_that_recurses(watch, page):
    watch("dfs maze.txt", search=RECURSES, maze="S" + "." * 400 + "G")
    for step in (2, 300, 401):
        page.locator("#scrub").fill(str(step))
        assert last_print(page) == f"took {value(page, 'state')}" == f"took (0, {step - 1})"
        assert just_expanded(page) == f"(0, {step - 1})"
    page.keyboard.press("End")
    assert "returning" in text(page, ".where") and last_print(page) == "took (0, 401)"


def test_both_sides_stand_before_a_wrong_choice_until_its_lines_have_run(watch, page):
    watch("astar romania", search=GREEDY)
    page.keyboard.press("x")
    assert text(page, ".counts") == "2 expanded \u00b7 5 waiting"
    assert value(page, "expanded") == "2" and value(page, "frontier").startswith("list of 5")
    for _ in range(3):
        page.keyboard.press("n")
    assert value(page, "state") == "Fagaras" and "Fagaras" in text(page, "tr.wrong")
    for _ in range(4):
        page.keyboard.press("n")
    assert text(page, ".counts").startswith("3 expanded") and value(page, "expanded") == "3"


@pytest.mark.slow
def test_each_fault_has_its_step_and_its_line(watch, page):
    code = NEVER_IMPROVES.replace('"path_length": length', '"path_length": length + 1')
    watch("last", check="astar", search=code, slips="")
    faults = page.locator(".fault").all()
    for fault, line in zip(faults, ("if child not in best:", "length + 1"), strict=True):
        assert line in fault.locator(".located").text_content()
    faults[1].locator(".go").click()
    assert text(page, "#position") == "finished"
    faults[0].locator(".go").click()
    state, better = re.search(
        r"another way to (\w). The way through (\w)", text(page, ".status")
    ).groups()
    assert (value(page, "state"), text(page, "tr.wrong")[0]) == (better, state)
    assert f"{state}: {rows(page)[0][1]} " not in value(page, "best") + " "
    [source], line = boxes(page, ".source"), boxes(page, ".source .located")[0]
    assert "not in best" in line["text"] and source["top"] <= line["top"] < source["bottom"]
    assert len(hint := page.text_content(".hint")) > 80 and "\n" not in hint


@pytest.mark.slow_except("right-here")
@pytest.mark.parametrize(
    ("code", "badge"),
    [(NEVER_REOPENS, "1 fault elsewhere"), (GREEDY, "\u2715 Wrong")],
    ids=["right-here", "wrong-here"],
)
def test_faults_push_no_map_off_a_lectures_screen(code, badge, watch, page):
    watch("bfs dfs astar astar:h0 romania", search=code)
    for key in ("Home", "x", "End"):
        page.keyboard.press(key)
        [footer], maps = boxes(page, "footer"), boxes(page, ".scene")
        assert len(maps) == 4 and all(0 < m["top"] < m["bottom"] - 190 for m in maps)
        assert max(each["bottom"] for each in maps) <= footer["top"]
    assert page.locator(".badge:visible").all_inner_texts() == [badge] * 2
    page.locator(".badge:visible").first.click()
    assert page.is_visible(".alone .hint")


def test_the_keys_work_in_the_speed_menu(watch, page):
    watch("astar romania")
    page.focus("#speed")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowRight")
    assert (text(page, "#position"), page.input_value("#speed")) == ("step 1 of 5", "0.25")
    page.keyboard.press("End")
    assert (text(page, "#position"), page.input_value("#speed")) == ("finished", "0.25")
    page.keyboard.press("Space")
    assert text(page, "#play") == "Pause"
    page.keyboard.press("Space")
    assert text(page, "#play") == "Play"


def test_the_arrows_scroll_source_that_is_too_wide(watch, page):
    watch("astar romania")
    page.focus(".source")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".source")).not_to_have_js_property("scrollLeft", 0)
    assert text(page, "#position") == "step 0 of 5"


def test_the_program_can_be_followed_line_by_line(watch, page):
    watch("astar cheap-but-long", search=CARRIES_G)
    lines = []
    while "g += cost" not in lines[-2:-1] and len(lines) < 20:
        page.keyboard.press("n")
        lines.append(text(page, ".source .current code"))
    assert lines[1].endswith("heapq.heappop(frontier)") and lines[-1] == "new_g = g"
    assert text(page, ".variable.changed") == "g 9" and text(page, "#position") == "step 1 of 1"
    assert text(page, ".prints") == ""
    page.click(".line-back")
    assert text(page, ".source .current code") == "g += cost"


@pytest.mark.slow
def test_the_located_line_is_marked_unless_the_course_hides_it(watch, page):
    slipped = search(("new_g = g + cost", "new_g = g - cost"))
    watch("astar line", search=slipped, slips="")
    assert "new_g = g - cost" in text(page, ".verdict .located")
    assert "new_g = g - cost" in flat(" ".join(page.locator(".source .located").all_inner_texts()))
    watch("astar line", search=slipped, slips="show_line = false")
    assert (
        page.locator(".located:visible").count() == 0 and "one small change" not in page.content()
    )


@pytest.mark.slow
def test_a_fault_that_this_run_does_not_show_gets_a_command_and_no_step(watch, page):
    falsy = "(parent := parents[path[-1]]) is not None:", "(parent := parents[path[-1]]):"
    rounded_twice = "new_g = g + cost", "new_g = int(g) + int(cost)"
    watch("last", check="astar", search=search(falsy, rounded_twice), slips="")
    rounding, other = (
        page.locator(".fault", has_text=line) for line in ("int(cost)", "parents[path[-1]]")
    )
    assert rounding.locator(".hint").is_visible() and rounding.locator(".go").count() == 1
    assert not other.locator(".hint").is_visible() and other.locator(".go").count() == 0
    assert other.locator(".command code").text_content() == "python lab.py watch astar fault2"


@pytest.mark.slow_except("early-goal")
@pytest.mark.parametrize(
    "code", [EARLY_GOAL, NEVER_REOPENS, GREEDY], ids=["early-goal", "never-reopens", "greedy"]
)
def test_a_dear_path_shows_the_bad_choice_the_right_one_and_the_hint(code, watch, page):
    said = watch("last", check="astar", search=code)
    assert "early-goal" not in text(page, "header")
    assert "The cheapest path has" in text(page, ".complaints")
    assert len(hint := text(page, ".hint")) > 40 and hint in said
    page.locator(".this-run .go").last.click()
    assert text(page, "tr.wrong").startswith("G") and text(page, "tr.right").startswith("B")
    assert page.locator(".mark.wrong, .mark.right").count() == 2
    assert page.locator(".edge.better").count() >= 2


def test_an_illegal_step_has_one_number(watch, page):
    watch("astar romania", search=GREEDY)
    assert "Step 3 is wrong" in text(page, ".complaints")
    assert text(page, ".this-run .go") == "Go to step 3"
    page.keyboard.press("x")
    assert "Step 3 is wrong" in text(page, ".status") and text(page, "#position") == "step 3 of 3"
    assert "Fagaras" in text(page, "tr.wrong") and "Rimnicu" in text(page, "tr.right")


@pytest.mark.slow_except("raises")
@pytest.mark.parametrize(
    ("code", "cause", "line"),
    [
        (RAISES, "ZeroDivisionError", "1 / 0"),
        ("def bfs(problem):\n    raise NotImplementedError\n", "not written yet", "raise"),
        ("def bfs(problem:\n", "Syntax error", None),
    ],
    ids=["raises", "unwritten", "unreadable"],
)
def test_an_error_is_on_the_first_frame(code, cause, line, watch, page):
    watch("bfs mazes/small.txt", search=code)
    assert cause in text(page, ".complaints")
    page.keyboard.press("End")
    assert not line or (
        "stopped at" in text(page, ".where") and line in text(page, ".source .current")
    )


@pytest.mark.slow
def test_a_dfs_that_marks_at_pop_has_its_own_stack(watch, page):
    watch("dfs second-parent", search=MARKS_AT_POP)
    page.click("#forward")
    assert text(page, "th") == "stack" and [row[:2] for row in rows(page)] == [
        ["B", "1"],
        ["A", "1"],
    ]
    watch("dfs romania", search=MARKS_AT_POP)
    page.keyboard.press("End")
    assert "7 moves" in text(page, ".status") and "Bucharest" not in text(page, "tbody")
    page.keyboard.press("ArrowLeft")
    assert rows(page)[0] == ["Bucharest", "7"]


@pytest.mark.slow
def test_each_search_shows_its_own_priority(watch, page):
    watch("ucs greedy weighted_astar:1.5 ida_star romania")
    orders = ["least g", "least h", "least f = g + 1.5 \u00d7 h", "f = g + h within a bound"]
    assert page.locator(".order").all_inner_texts() == orders
    assert flat(page.locator("thead").first.text_content()) == "frontierg"
    page.locator(".code").last.click()
    page.locator("#scrub").fill("6")
    assert text(page, ".alone .counts").endswith("round 3, bound 413")
    assert text(page, ".alone th") == "current path" and not page.locator(".alone .waiting").count()
    assert page.locator(".alone td:first-child").all_inner_texts() == [
        "Rimnicu Vilcea",
        "Sibiu",
        "Arad",
    ]
    assert text(page, ".alone .variables").count("bound 413") == 2  # and next_bound
    assert "Pitesti (f = 417)" in text(page, ".alone .status")


@pytest.mark.slow
@pytest.mark.parametrize("searches", ["ucs greedy weighted_astar:1.5 ida_star", SIX])
def test_a_lecture_sees_every_search_on_the_map(searches, watch, page):
    watch(f"{searches} romania")
    for key in ("ArrowRight", "End"):
        page.keyboard.press(key)
        assert page.evaluate("document.documentElement.scrollHeight") <= LECTURE["height"]
    for section in page.locator("section").all():
        [scene], labels = boxes(section, ".scene"), boxes(section, ".name, .cost")
        assert len(labels) == 20 + 23 and min(label["size"] for label in labels) >= 11
        for index, one in enumerate(labels):
            assert scene["left"] - 3 <= one["left"] and one["right"] <= scene["right"] + 3
            assert not any(overlap(one, other) for other in labels[:index]), one["text"]
    names = [name["text"].split()[0] for name in boxes(section, ".name")]
    cities = dict(zip(names, boxes(section, ".node"), strict=True))
    assert min(cities, key=lambda name: cities[name]["top"]) == "Oradea"
    assert max(cities, key=lambda name: cities[name]["left"]) == "Eforie"
    assert (
        "Arad 366" in section.locator(".name").all_text_contents()
        or "Arad h=366" in section.locator(".name").all_text_contents()
    )


@pytest.mark.slow_except("astar-phone")
@pytest.mark.parametrize("size", [PHONE, LECTURE], ids=["phone", "lecture"])
@pytest.mark.parametrize("searches", ["astar", "bfs dfs astar"])
def test_the_rows_that_explain_an_illegal_step_are_in_view(searches, size, watch, page):
    page.set_viewport_size(size)
    watch(f"{searches} romania", search=GREEDY)
    page.keyboard.press("x")
    [footer], explaining = boxes(page, "footer"), boxes(page, ".status.wrong, tr.wrong, tr.right")
    assert len(explaining) == 3
    for box in explaining:
        assert box["top"] >= 0 and box["bottom"] <= footer["top"] and box["right"] <= size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_the_dark_theme(watch, page, browser):
    def brightness(name):
        colour = page.evaluate(f"getComputedStyle(document.body).{name}")
        return sum(map(int, colour[4:-1].split(","))) / 3

    watch("astar romania")
    assert brightness("backgroundColor") > 200 > 60 > brightness("color")
    page.click("#theme")
    assert brightness("backgroundColor") < 60 < 200 < brightness("color")
    if browser.browser_type.name == "chromium":  # Firefox cannot be told what the system prefers
        page.emulate_media(color_scheme="dark")
        page.reload()
        dark = brightness("backgroundColor")
        page.emulate_media(color_scheme="light")
        assert dark < 60


@pytest.mark.slow
def test_the_heuristic_is_drawn_and_turns_a_circle_into_a_corridor(watch, page):
    watch("astar:h0 astar mazes/open.txt")
    page.keyboard.press("End")
    pixels = """(canvas, [red, blue]) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
        .data.filter((value, i, all) => i % 4 == 0 && value == red && all[i + 2] == blue).length"""
    canvases = page.locator("canvas").all()
    circle, corridor = (canvas.evaluate(pixels, [0xA9, 0xF0]) for canvas in canvases)
    assert circle > 5 * corridor > 0
    without, contours = (canvas.evaluate(pixels, [0x6A, 0xB5]) for canvas in canvases)
    assert without == 0 and contours > 500


def test_a_board_is_drawn_as_boards(watch, page):
    watch("astar:tiles b")
    page.click("#forward")
    assert page.text_content(".board.goal") == "12384765"
    assert text(page, ".board.current + figcaption") == "g = 0 h = 5 f = 5"
    page.keyboard.press("End")
    boards = page.locator(".board.path").all_text_contents()
    assert (len(boards), boards[0], boards[-1]) == (7, "13486275", "12384765")
    assert flat(page.locator("figcaption").last.inner_text()) == "move 6 g = 6 h = 0 f = 6"
    assert "".join(page.locator(".path .moved").all_text_contents()) == "762432"


@pytest.mark.slow
@pytest.mark.parametrize("size", [PHONE, LECTURE], ids=["phone", "lecture"])
def test_the_whole_path_of_the_hardest_board_is_in_view(size, watch, page):
    page.set_viewport_size(size)
    watch("astar H")
    page.keyboard.press("End")
    [scene], boards = boxes(page, ".scene"), boxes(page, ".board")
    assert len(boards) == 21 and not page.is_visible("table")
    assert all(b["bottom"] <= scene["bottom"] and b["right"] <= scene["right"] for b in boards)


@pytest.mark.slow
def test_ten_thousand_steps_need_no_more_elements_than_ten(watch, page):
    watch("bfs maze.txt", search=PRINTS, maze="S" + "\n".join(["." * 101] * 100)[1:-1] + "G")
    page.locator("#scrub").fill("10000")
    assert "10,000 expanded" in text(page, ".counts") and page.locator(".picture *").count() < 60
    assert "not recorded" in text(page, ".where") and not page.is_visible(".prints")


def test_a_backwards_path_is_drawn_and_its_other_fault_has_its_step(watch, page):
    watch("astar fault1", search=NEVER_IMPROVES.replace(*BACKWARDS))
    page.locator(".fault .go").first.click()
    assert "finds another way" in text(page, ".status") and page.is_visible(".mark.wrong")
    page.keyboard.press("End")
    assert page.locator(".edge.path").count() >= 2


@pytest.mark.slow
def test_a_hidden_fault_says_which_to_fix_first(watch, page, tmp_path):
    code = NEVER_IMPROVES.replace("heapq.heappush", "heapq.heapush")
    watch("astar romania", search=code, slips="")
    typo, hidden = page.locator(".fault", has_text="misspelt"), page.locator(".fault").first
    assert "Fault 2" in typo.inner_text() and "Fix fault 2 first" in hidden.inner_text()
    assert hidden.locator(".go, .command").count() == 0
    assert "Fix fault 2 first" in Lab(tmp_path, search=code, slips="")("watch astar fault1")


def test_work_that_is_not_begun_is_neither_wrong_nor_a_fault(watch, page):
    watch("bfs dfs line", search="def bfs(problem):\n    raise NotImplementedError\ndfs = bfs\n")
    assert page.locator(".badge").all_inner_texts() == ["Not written yet"] * 2
    page.locator(".badge").first.click()
    assert "not written yet" in text(page, ".verdict")
    assert not re.search("(?i)fault|wrong", page.inner_text("main"))


@pytest.mark.slow
def test_a_search_that_stays_on_one_state_has_its_step_marked(watch, page):
    watch("bfs mazes/small.txt", search=NEVER_TAKES)
    page.keyboard.press("x")
    assert text(page, "#position") == "step 2 of 2,100"
    assert "only one state" in text(page, ".status") and text(page, "tr.wrong").startswith("(0, 0)")


def test_prints_are_cut_before_variables(watch, page):
    take = "state = take(frontier)"
    watch("bfs mazes/open.txt", search=search((take, f"print(frontier)\n        {take}")))
    for step in range(8, 709, 50):
        page.locator("#scrub").fill(str(step))
        assert value(page, "expanded") == str(step)
        assert last_print(page).startswith("deque([(")
    page.locator("#scrub").fill("600")
    assert last_print(page).endswith("...")


def test_a_line_button_moves_one_line_or_says_why_it_cannot(watch, page):
    watch("bfs mazes/open.txt", search=PRINTS)
    page.locator("#scrub").fill("100")
    before = page.inner_text("main")
    for key, button in (("n", ".line-forward"), ("p", ".line-back")):
        assert page.get_attribute(button, "aria-disabled") == "true"
        page.keyboard.press(key)
        assert page.inner_text("main") == before
    assert "line by line only near the start" in text(page, ".no-lines")
    page.locator("#scrub").fill("3")
    page.click(".line-forward")
    assert text(page, "#position") == "step 3 of 708" and not page.is_visible(".no-lines")
    assert text(page, ".source .current code").startswith("largest = max(")


FORMULATIONS = {
    name: (name, solution("formulations.py"))
    for name in (
        *("WaterJugs", "Hanoi", "RiverCrossing", "Pancakes", "Vacuum", "SensorlessVacuum"),
        *("PickupDelivery", "EatAllDots"),
    )
} | {form: ("RiverCrossing", river(form)) for form in ("named_tuple", "data_class", "frozen_set")}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "code"), FORMULATIONS.values(), ids=FORMULATIONS)
def test_a_formulation_has_distinct_labels_that_keep_apart_and_in_view(name, code, watch, page):
    for size in (LECTURE, PHONE):
        page.set_viewport_size(size)
        watch(f"astar {name}", edits=WITH_FORMULATIONS, formulations=code)
        names = page.locator(".node text").all_text_contents()
        names = names or page.locator(".name tspan:first-child").all_text_contents()
        assert len(set(names)) == page.locator(".node").count() and max(map(len, names)) <= 7
        [scene] = boxes(page, ".scene")
        labels = [box for box in boxes(page, ".name, .node text") if box["text"]]
        for index, one in enumerate(labels):
            assert scene["left"] - 3 <= one["left"] and one["right"] <= scene["right"] + 3
            assert scene["top"] - 3 <= one["top"] and one["bottom"] <= scene["bottom"] + 3
            assert not any(overlap(one, other) for other in labels[:index]), one["text"]
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.slow_except("lecture")
@pytest.mark.parametrize("size", [PHONE, LECTURE], ids=["phone", "lecture"])
def test_the_whole_state_shows_on_hover_and_on_focus(size, watch, page):
    page.set_viewport_size(size)
    watch("astar RiverCrossing", edits=WITH_FORMULATIONS, formulations=river("data_class"))
    page.locator(".node").last.hover()
    assert text(page, "#whole-state").endswith("sack_of_grain='the far one')")
    [tip] = boxes(page, "#whole-state")
    assert tip["left"] >= 0 and tip["right"] <= size["width"]
    page.hover("h1")
    assert not page.is_visible("#whole-state")
    for element in (".node", "td"):
        page.locator(element).first.focus()
        assert text(page, "#whole-state").startswith("#0 is Crossing(the_bank_of_the_farmer=")


@pytest.mark.slow
def test_a_space_too_large_to_draw_keeps_its_short_names(watch, page):
    watch("bfs Queens", edits=WITH_FORMULATIONS, formulations=solution("formulations.py"))
    page.click("#forward")
    assert text(page, "td") == "(0,)" and page.is_visible("canvas")


def test_names_stay_text(page, tmp_path):
    name = "</script><img src=x onerror=alert(1)>"
    case = relabel(sketch(name, "S G"), {"S": name, "G": "<!--"})
    write(tmp_path, {"watch.html": pages.render([Playback(name, Run(BFS, case, [name]))])})
    page.goto((tmp_path / "watch.html").as_uri())
    page.focus("td")
    assert page.inner_text("h1") == page.inner_text("#whole-state").removeprefix("#0 is ") == name
    assert page.locator("img").count() == 0


def test_source_variables_and_prints_stay_text(watch, page):
    tag = "</script><img src=x>"
    watch(
        "bfs line",
        search=f"def bfs(problem):\n    tag = '{tag}'\n    print(tag)\n    raise KeyError(tag)\n",
    )
    page.keyboard.press("End")
    assert all(tag in text(page, each) for each in (".source", ".variables", ".prints", ".verdict"))
    assert page.locator("img").count() == 0
