"""Starts the real browsers that the viewer's page is tested in, with no background requests."""

import shutil

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
}


def installed(name):
    return shutil.which(name) or shutil.which(f"{name}-esr")


def launch(playwright, name):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=installed(name), args=CHROMIUM_FLAGS)
    # This channel speaks WebDriver BiDi to an ordinary Firefox, not to Playwright's own build.
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=installed(name),
        firefox_user_prefs=FIREFOX_PREFERENCES,
    )
