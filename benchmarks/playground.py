"""Measures how soon `lab.py play` answers an edit."""

import shutil
import signal
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from autograder import ROOT
from autograder.course.files import write_files
from autograder.course.loading import load_config
from autograder.release import contents
from benchmarks.feedback import QUIET
from benchmarks.measuring import run, seconds

# Presses a key, and returns the milliseconds until the answer has been painted.
EDIT = """async (key) => {
  const view = document.querySelector("#maze");
  const answered = new Promise((resolve) => {
    new MutationObserver(() => view.ariaBusy === "false" && resolve()).observe(view, { attributes: true });
  });
  const began = performance.now();
  view.querySelector(".scene").dispatchEvent(new KeyboardEvent("keydown", { key }));
  await answered;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - began;
}"""  # noqa: E501


@contextmanager
def playing(
    folder: Path, command: Sequence[str] = (sys.executable, "lab.py", "play", "--no-browser")
) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """Yield the page's address and the process that serves it, and then press Ctrl-C."""
    with subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job would otherwise inherit a deafness to Ctrl-C.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().split()[-1], process
        finally:
            process.send_signal(signal.SIGINT)


def play(folder: Path) -> str:
    """In an open field with the goal in the far corner, BFS and A* expand nearly every cell."""
    maze = "S" + "\n".join(["." * 40] * 25)[1:-1] + "G"
    files = {"search.py": (ROOT / "solution/search.py").read_bytes(), "big.txt": maze.encode()}
    write_files(folder, contents.handout(load_config()) | files)
    watch = [sys.executable, "lab.py", "watch", "bfs", "dfs", "astar", "big.txt"]
    [watching] = seconds(partial(run, watch, folder), repeat=3)
    with playing(folder) as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(address)
        page.evaluate("loadMaze", maze)
        page.wait_for_selector("#maze[aria-busy=false]")
        page.locator("#maze .scene").first.press("ArrowRight")
        edit = statistics.median(page.evaluate(EDIT, " ") for _ in range(21))
    return (
        f"{edit:.0f} ms from an edit to the picture of three searches in a maze of 40 by 25 (the "
        f"target is 300), {edit / 1000 / watching:.2f} of the time of `watch` ({watching:.1f} s)."
    )
