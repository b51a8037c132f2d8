"""A class with unseen cases, written work and the staff's changes, on its pages in a browser."""

import json
import re
from functools import lru_cache

import pytest
from playwright.sync_api import expect

from batch_toolkit import LATE_RULE, RAISES, TYPO_AND_SLIP, WRITTEN, batch, clones
from toolkit import write

pytestmark = pytest.mark.xdist_group("batch-account")  # so that the class is graded once

LATER = ('visibility = "visible"', 'visibility = "after_due_date"')
CORRECT = TYPO_AND_SLIP.replace("kid in met", "kid not in met").replace("pahts", "paths")
WRONG_END = CORRECT.replace("pop(0)", "pop()")
BACKWARDS = CORRECT.replace("return path,", "return path[::-1],")
ADJUSTMENTS = """\
student,part,mark,change,comment
ann,bfs,14,,On review.
ann,written,12,,Good.
ann,,,-2,Agreed.
"""
ROSTER = "account,submitted\nann,2020-03-06\nbob,\ncat,\ndan,\neve,\n"


@lru_cache(maxsize=1)  # the folder holds only the latest run
def graded(folder, year):
    """The results on unseen cases are published once the deadline has passed."""
    options = f"--roster={folder}/r.csv", f"--due={year}-03-05 23:59"
    return batch(folder, "clones", *options, edits=[WRITTEN, LATE_RULE, LATER])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("account")
    work = clones(
        folder, ann=TYPO_AND_SLIP, bob=BACKWARDS, cat=BACKWARDS, dan=WRONG_END, eve=RAISES
    )
    write(work, {"ann/written.md": "Mine.", "bob/written.md": "My own."})
    return write(folder, {"r.csv": ROSTER, "out/adjustments.csv": ADJUSTMENTS})


@pytest.fixture
def visit(browser, folder):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:

        def visit(name, due_in=2020):
            page.goto((graded(folder, due_in).out / name).as_uri())
            return page

        yield visit


def grader_score(folder, name):
    return json.loads((folder / f"out/results/{name}.json").read_text())["score"]


@pytest.mark.slow
def test_the_account_leads_from_the_parts_to_the_final_mark(visit, folder):
    page = visit("feedback/ann.html")
    expect(page.locator("#account th")).to_have_text(
        ["bfs", "written", "Sum of the parts", "Late", "From the staff", "Final mark"]
    )
    expect(page.locator("#account .number")).to_have_text(
        ["14 / 15", "12 / 15", "26 / 30", "-1.4", "-2", "22.6 / 30"]
    )
    text, given = page.inner_text("body"), grader_score(folder, "ann")
    assert f"The checks gave {given:g}, and the staff added {14 - given:g}." in text
    assert f"{given:g} / 15" not in text and "will mark" not in text


def test_a_published_page_lists_each_fault_once_at_its_full_price(visit, folder):
    text = visit("feedback/ann.html").inner_text("body")
    prices = re.findall(r"^\d\. search.py.* -([\d.]+)$", text, re.MULTILINE)
    assert len(prices) == 2 and "unseen" not in text
    assert sum(map(float, prices)) == pytest.approx(15 - grader_score(folder, "ann"))
    assert text.count("finds the fewest steps") == 1


def test_before_publication_a_page_says_what_is_still_to_come(visit):
    page = visit("feedback/cat.html", due_in=2999)
    expect(page.locator("#account tr").first).to_have_text(
        re.compile(r"Results worth 7.5 more points are shown after the due date.\s+6.75 / 7.5")
    )
    assert "13.5" not in page.content() and "Final mark" not in page.content()


def test_named_mistakes_are_ranked_either_way_and_the_others_stand_apart(visit):
    page = visit("report.html")
    ids = page.locator("#mistakes tbody code")
    expect(ids.first).to_have_text("wrong-end-of-frontier")
    page.locator("#mistakes").get_by_role("button", name="Submissions").click()
    expect(ids.first).to_have_text("path-backwards")
    assert not {"unknown", "slip", "error", "no-file"} & set(ids.all_inner_texts())
    expect(page.locator("#unnamed")).to_contain_text("eve")


def test_the_faults_are_searched_and_lead_to_their_lines(visit):
    page = visit("report.html")
    rows = page.locator("#faults tbody tr:visible")
    page.get_by_label("Search").fill("path is backwards")
    expect(rows.locator("td:first-child")).to_have_text(["bob", "cat"])
    expect(rows.locator(".number")).to_have_text(["1.5", "1.5"])
    rows.first.get_by_role("link", name="search.py, line").click()
    expect(page.locator(":target")).to_contain_text("return path[::-1]")
    expect(page.locator(":target")).to_be_in_viewport()


def test_until_written_is_marked_the_figures_are_those_of_the_graded_parts(visit):
    page = visit("report.html")
    expect(page.locator("body")).to_contain_text("their median is 13.5 out of 15")
    expect(page.locator("#scores tr").last).to_have_text(re.compile(r"written\s*1 still to mark"))
    assert sum(int(text.split()[0]) for text in page.locator(".bins div").all_inner_texts()) == 5


@pytest.mark.parametrize("name", ["report.html", "feedback/ann.html"])
def test_nothing_scrolls_sideways_on_a_phone(name, visit):
    page = visit(name)
    page.set_viewport_size({"width": 375, "height": 720})
    edges = "all => all.map(each => each.getBoundingClientRect().right)"
    assert max(page.locator("body *").evaluate_all(edges)) <= 375
