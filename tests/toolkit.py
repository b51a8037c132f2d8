"""What many tests need: making a submission, and grading one part of it."""

import io
import json
import marshal
import os
import shlex
import struct
import subprocess
import sys
import zipfile
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

from autograder import ROOT
from autograder.course.loading import load_config
from autograder.course.parts import staff_part
from autograder.release import contents
from support.checks.grading.loop import Round, judge
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import Report
from support.checks.grading.wording import every_check
from support.checks.part import Context
from support.checks.process import PLAIN_WORKER, Process
from support.checks.student import Clock, Limits, Submission

SOLUTION = ROOT / "solution"
CONFIG_FILE = ROOT / "tests/course.toml"
CONFIG = load_config(CONFIG_FILE)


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
        if name.startswith(("support/", "autograder/")) and name.endswith(".py"):
            precompile(folder / name)
    return folder


def precompile(file):
    """Write the bytecode of one of our files, or each copy of a release would be compiled anew."""
    if code := compiled(file.read_bytes()):
        target, about = Path(cache_from_source(file)), file.stat()
        header = struct.pack("<4sLLL", MAGIC_NUMBER, 0, int(about.st_mtime), about.st_size)
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(header + code)


@cache
def compiled(source):
    with suppress(SyntaxError):
        return marshal.dumps(compile(source, "", "exec", dont_inherit=True))


def context_for(folder, files, seed=None):
    write(folder, files)
    submission = Submission(folder, {name: name for name in files if name.endswith(".py")})

    def launch(hash_seed):
        return Process(PLAIN_WORKER, folder, os.environ | {"PYTHONHASHSEED": str(hash_seed)})

    return Context(submission, launch, Limits(), Clock(float("inf")), seed)


def run_part(name, part, points, context, seconds):
    """Judge one part and score it, without looking for a slip."""
    round = Round(name, part, points, context.settings, context.seed)
    return Report.of(round, judge(round, context, seconds), SlipPolicy())


def grade_part(folder, part, files, seed=1):
    """Grade one part, with unseen cases but no sandbox, and return its report."""
    with closing(context_for(folder, files, seed)) as context:
        return run_part(part, staff_part(part), CONFIG.parts[part].points, context, 300)


def failed(report):
    return [entry for entry in report.entries if not entry.passed]


def by_check(report):
    """Narrow a report to each of its checks in turn, with the faults for which that one fails."""
    return {
        e.check: replace(report, entries=[e], faults=[f for f in report.faults if e in f.entries])
        for e in report.entries
    }


def told(report):
    """Everything that a report says, on one line."""
    return " ".join(every_check(report, with_prints=True).split())


def solved(**replacements):
    """Return the default parts' solution files. `search="..."` replaces search.py."""
    names = ("search", "eight_puzzle", "test_search", "test_eight_puzzle")
    files = {f"{name}.py": solution(f"{name}.py") for name in names}
    return files | {f"{name}.py": text for name, text in replacements.items()}


def config_text(*edits):
    text = CONFIG_FILE.read_text()
    for old, new in edits:
        assert old in text, f"course.toml no longer holds {old!r}"
        text = text.replace(old, new, 1)
    return text


def switch_off(*parts):
    return [(f"[parts.{part}]", f"[parts.{part}]\nenabled = false") for part in parts]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@cache
def staff_files():
    return contents.staff(CONFIG)


def gradescope(root, files, *edits, metadata=None):
    """Lay `root` out as Gradescope does, with the config edited."""
    write(root / "source", staff_files() | {"assignment.toml": config_text(*edits)})
    (root / "submission").mkdir()
    write(root / "submission", files)
    write(root, {"submission_metadata.json": json.dumps(metadata or {})})
    write(root, {"venv/bin/python": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'})
    write(root, {"run_autograder": staff_files()["run_autograder"]})
    for script in ("venv/bin/python", "run_autograder"):
        (root / script).chmod(0o755)
    return root


def run_autograder(root, **env):
    """Run the real script, check that its result is valid, and return that."""
    subprocess.run([root / "run_autograder"], cwd=root, env=os.environ | env, timeout=400)
    result = json.loads((root / "results" / "results.json").read_text(encoding="utf-8"))
    json.dumps(result, ensure_ascii=False, allow_nan=False).encode()  # no lone surrogate, no nan
    assert result["output_format"] == "text"
    for test in result.get("tests", []):
        assert 0 <= test.get("score", 0) <= test.get("max_score", 0)
        assert test["status"] in ("passed", "failed")
        assert len(test["output"]) < 100_000
    return result


def scores(result):
    totals = {}
    for test in result["tests"]:
        totals[test["tags"][0]] = round(totals.get(test["tags"][0], 0) + test.get("score", 0), 2)
    return totals


def all_text(result):
    """Everything that the result says, on one line."""
    return " ".join(" ".join([result["output"], *(t["output"] for t in result["tests"])]).split())
