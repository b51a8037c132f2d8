"""Starts the real browsers that the pages are tested in, with no background requests."""

import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from benchmarks.feedback import QUIET

NAMES = ["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
}


def installed(name):
    return shutil.which(name) or shutil.which(f"{name}-esr")


def running(name):
    """The body of a fixture that yields a browser."""
    if not installed(name):
        pytest.skip(f"needs {name}, which .ci/run installs")
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright, name)
        except Error as error:
            if "unknown command" not in error.message:
                raise
            pytest.skip(f"this {name} is too old for Playwright: {error.message}")
        yield browser
        browser.close()


def launch(playwright, name):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=installed(name), args=QUIET)
    # This channel speaks WebDriver BiDi to an ordinary Firefox, not to Playwright's own build.
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=installed(name),
        firefox_user_prefs=FIREFOX_PREFERENCES,
    )
