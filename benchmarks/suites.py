"""Two ways to run a suite against implementations: ours, and a fresh pytest for each."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from autograder import ROOT
from autograder.parts.tests.implementations import Implementation
from autograder.parts.tests.suite_runner import Suite, SuiteRun
from autograder.sandbox import Sandbox
from support.checks.part import Context
from support.checks.student import Clock, Limits, Submission

Verdicts = dict[str, str]  # test -> "passed" or "failed"

# Makes the implementation importable, with the step budget that ends a looping mutant, and notes
# pytest's own verdicts.
PLUGIN = """
import json, pathlib
from support.checks.parts.tests.facade import create, install

here, verdicts = pathlib.Path(__file__).parent, {}
create({})
install(json.loads((here / "bytecode.json").read_text()))

def pytest_runtest_logreport(report):
    if verdicts.get(report.nodeid) != "failed":
        verdicts[report.nodeid] = report.outcome

def pytest_collectreport(report):
    if report.failed:
        verdicts[report.nodeid] = "failed"

def pytest_sessionfinish():
    (here / "verdicts.json").write_text(json.dumps(verdicts))
"""


def forked_trials(folder: Path, some: Sequence[Implementation]) -> list[SuiteRun]:
    with closing(Sandbox(folder, Limits())) as sandbox:
        context = Context(Submission(folder, {}), sandbox.launch, Limits(), Clock(float("inf")))
        with closing(Suite(context)) as suite:
            return [suite.run(implementation) for implementation in some]


def forked_verdicts(folder: Path, some: Sequence[Implementation]) -> list[Verdicts]:
    runs = forked_trials(folder, some)
    return [dict.fromkeys(r.passed, "passed") | dict.fromkeys(r.failed, "failed") for r in runs]


def usual_verdicts(folder: Path, some: Sequence[Implementation]) -> list[Verdicts]:
    verdicts = []
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        (place / "implementation.py").write_text(PLUGIN)
        # Students have no pytest plugins, and loading ours would flatter the comparison.
        env = {"PYTHONPATH": f"{place}{os.pathsep}{ROOT}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "implementation"]
        command += ["-c", os.devnull, "--rootdir", ".", "-p", "no:cacheprovider", "--confcutdir=."]
        for implementation in some:
            (place / "bytecode.json").write_text(json.dumps(implementation.bytecode()))
            subprocess.run(command, cwd=folder, env=env, capture_output=True, check=False)
            verdicts.append(json.loads((place / "verdicts.json").read_text()))
            (place / "verdicts.json").unlink()
    return verdicts
