"""Starts the real browsers that the viewer's page is tested in, with no background requests."""

import shutil

from benchmarks.feedback import QUIET

FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
}


def installed(name):
    return shutil.which(name) or shutil.which(f"{name}-esr")


def launch(playwright, name):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=installed(name), args=QUIET)
    # This channel speaks WebDriver BiDi to an ordinary Firefox, not to Playwright's own build.
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=installed(name),
        firefox_user_prefs=FIREFOX_PREFERENCES,
    )
