"""Measures what a student is shown: the size of shrunk cases, and the viewer's frame rate."""

from __future__ import annotations

import shutil
import statistics
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from autograder import ROOT
from autograder.course.files import write_files
from autograder.course.loading import load_config
from autograder.course.parts import public_part
from autograder.parts.tests.implementations import FAULTY
from autograder.release import contents
from benchmarks.measuring import run
from support.checks.grading.assignment import Assignment
from support.checks.parts.searches.causes import fails_alike
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import perform
from support.checks.parts.searches.shrink import shrink
from support.checks.student import Limits
from support.lab.own_folder import local_context

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FRAMES = """async () => {
  let frames = 0;
  for (const end = performance.now() + 3000; performance.now() < end; frames++)
    await new Promise(requestAnimationFrame);
  return frames / 3;
}"""


def shrinking(folder: Path) -> str:
    """Shrink the first random graph that each mutant of a search fails, ignoring named cases."""
    sizes = []
    for mutant in (each for each in FAULTY if each.parts[0] != "puzzle"):
        part: Any = public_part(mutant.parts[0])
        write_files(folder, {part.file: mutant.source(mutant.parts[0]).encode()})
        cases = [c for k in part.checks for c in k.cases(["0"])[len(k.cases([])) :] if not c.grid]
        with closing(local_context(folder, Assignment({}, {"": part.file}, Limits()))) as context:
            student = context.student(part.file)
            if failing := next(filter(judge, perform(student, part.algorithms[0], cases)), None):
                alike = partial(fails_alike, failing, next(iter(judge(failing))), None)
                shrunk = shrink(student, failing, alike)
                sizes.append((len(failing.case.edges), len(shrunk.case.edges)))
    before, after = zip(*sizes, strict=True)
    return (
        f"{len(sizes)} graphs go from a median of {statistics.median(before):g} states to "
        f"{statistics.median(after):g}, at most {max(after)}."
    )


def viewer(folder: Path) -> str:
    maze = "S" + "\n".join(["." * 110] * 110)[1:-1] + "G"
    files = {"search.py": (ROOT / "solution/search.py").read_bytes(), "big.txt": maze.encode()}
    write_files(folder, contents.handout(load_config()) | files)
    run([sys.executable, "lab.py", "watch", "astar", "big.txt"], folder)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page()
        page.goto((folder / "watch.html").as_uri())
        page.locator("#scrub").fill("9000")
        paused = page.evaluate(FRAMES)
        page.click("#play")
        playing = page.evaluate(FRAMES)
    return (
        f"playing on from step 9,000 of 12,099 keeps {playing / paused:.2f} of the frame rate of "
        f"a paused page ({playing:.0f} and {paused:.0f} a second)."
    )
