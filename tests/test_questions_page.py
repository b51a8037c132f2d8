"""The page that `lab.py questions` writes, in real Chromium and Firefox."""

import re
import subprocess
import sys

import pytest

import browsers
from autograder.course.loading import load_config
from autograder.release import contents
from support.checks.parts.questions.grading import QUESTIONS
from toolkit import write

pytestmark = pytest.mark.xdist_group("questions-page")

# The weights then add up to 40, so that each is worth half a point.
COURSE = """format = 1
title = "Questions alone"
[parts.questions]
points = 20
weights = { true_or_false = 13 }
"""
# Firefox cannot be told what the system prefers.
GO_DARK = """() => {
    const rule = [...document.styleSheets[0].cssRules].find((r) => /dark/.test(r.conditionText));
    rule.media.mediaText = "screen";
}"""


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The page's address, and what the terminal showed."""
    course = write(tmp_path_factory.mktemp("course"), {"a.toml": COURSE}) / "a.toml"
    folder = write(tmp_path_factory.mktemp("work"), contents.handout(load_config(course)))
    command = [sys.executable, "lab.py", "questions", "--student", "ada@example.edu"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return (folder / "questions.html").as_uri(), done.stdout


@pytest.fixture(scope="module", params=browsers.NAMES)
def tab(request):
    for browser in browsers.running(request.param):
        yield browser.new_page()


@pytest.fixture
def page(tab, written):
    tab.goto(written[0])
    return tab


def style(element, name):
    return element.first.evaluate(f"element => getComputedStyle(element).{name}")


def test_each_question_has_the_courses_points_and_a_form(page, written):
    tables = page.locator("table", has_text="how to write it")
    rows = [row.locator("td").all_inner_texts() for row in tables.locator("tbody tr").all()]
    assert [name for name, _, _ in rows] == [question.name for question in QUESTIONS]
    assert rows[0] == ["bfs_trace", "0.5", '"S A B G"']
    assert sum(float(points) for _, points, _ in rows) == 20
    headings = page.locator("h2").all_inner_texts()
    assert (headings[0], headings[6]) == ("1. Traces (3 points)", "7. True or false (6.5 points)")
    assert re.search(r'bfs_trace +0.5 +"S A B G"', written[1])


def test_each_maze_has_a_key_in_its_own_colours(page, written):
    delivery, weighted = page.locator("figure:has(rect)").all()
    assert "parcel" in delivery.locator(".key").inner_text()
    digits = {mark for mark in weighted.locator("text").all_text_contents() if mark.isdigit()}
    assert digits and all(
        f"costs {each}" in weighted.locator(".key").inner_text() for each in digits
    )
    for maze in (delivery, weighted):
        wall = maze.locator("li", has_text="wall").locator("b")
        assert style(wall, "backgroundColor") == style(maze.locator("rect.wall"), "fill")
    assert written[1].count("# wall") == 2


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_walls_are_darker_than_open_cells(dark, page):
    def brightness(selector, name="fill"):
        return sum(map(int, re.findall(r"\d+", style(page.locator(selector), name)))) / 3

    if dark:
        page.evaluate(GO_DARK)
    assert (brightness("body", "backgroundColor") < 60) == dark
    assert brightness("rect.wall") < min(80, brightness("rect.state") - 60)


def test_the_tables_fit_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 667})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_table_stays_with_its_headings_in_print(page):
    tables = page.locator("table").all()
    assert len(tables) == 12
    for table in tables:
        assert style(table, "breakInside") == "avoid"
        assert table.locator("thead th").count() == table.locator("tr:last-child td").count()
