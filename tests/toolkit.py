"""What many tests need: making a submission, and grading one part of it."""

from contextlib import closing
from functools import partial

from autograder import ROOT
from autograder.config import load_config, staff_part
from support.checks.engine import run_part
from support.checks.part import Context
from support.checks.process import launch_plainly
from support.checks.student import Clock, Limits, Submission

SOLUTION = ROOT / "solution"
CONFIG = load_config()


def solution(name, *edits):
    """Return a solution file with each (old, new) applied. The old text must be there."""
    text = (SOLUTION / name).read_text()
    for old, new in edits:
        assert old in text, f"{name} no longer holds {old!r}"
        text = text.replace(old, new)
    return text


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def context_for(folder, files, seed=None):
    write(folder, files)
    submission = Submission(folder, {name: name for name in files if name.endswith(".py")})
    launch = partial(launch_plainly, folder)
    return Context(submission, launch, Limits(), Clock(float("inf")), seed)


def grade_part(folder, part, files, seed=1):
    """Grade one part, with unseen cases but no sandbox, and return its entries."""
    with closing(context_for(folder, files, seed)) as context:
        return run_part(part, staff_part(part), CONFIG.parts[part].points, context, 300)


def failed(entries):
    return [entry for entry in entries if not entry.passed]
