import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import browsers
from toolkit import write

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem():
    """Turn `slow_except` on a test into `slow` on its cases."""
    cases = yield
    if isinstance(cases, list) and cases and (mark := cases[0].get_closest_marker("slow_except")):
        quick = [next((c for c in cases if text in c.callspec.id), None) for text in mark.args]
        assert all(quick), f"no case of {cases[0].originalname} for one of {mark.args}"
        for case in cases:
            if case not in quick:
                case.add_marker("slow")
    return cases


@pytest.fixture(scope="module")
def browser():
    if not browsers.installed("chromium"):
        pytest.skip("needs chromium, which .ci/run installs")
    with sync_playwright() as playwright:
        yield (browser := browsers.launch(playwright, "chromium"))
        browser.close()


@pytest.fixture
def page(browser, handout, tmp_path):
    """The assignment.html of a module's `handout`, alone in its folder, as on a course's site."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto((write(tmp_path, {"a.html": handout["assignment.html"]}) / "a.html").as_uri())
    yield page
    page.close()
