import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import browsers

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="module")
def browser():
    if not browsers.installed("chromium"):
        pytest.skip("needs chromium, which .ci/run installs")
    with sync_playwright() as playwright:
        yield (browser := browsers.launch(playwright, "chromium"))
        browser.close()
