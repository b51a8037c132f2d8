"""A part whose unseen cases are shown later is run twice, and reported once."""

import json
import re

import pytest

from autograder.cli import main
from autograder.grading.rounds import merged
from batch_toolkit import TYPO_AND_SLIP
from support.checks import Check, Part, Verdict
from support.checks.findings import Finding, Judgement, Loss
from support.checks.grading.loop import Round
from support.checks.grading.marks import SlipPolicy
from support.checks.grading.report import Report
from support.checks.trouble import Place
from toolkit import config_text, write

PART = Part(file="a.py", checks=[Check(id, 1, id=id) for id in "abcde"], grade=list)


def report(*faults, suffix=""):
    """Each fault is an id, a line or None, and the checks that it fails. A check is worth 1."""
    findings = [
        Finding(
            id,
            [Loss("abcde".index(check), 1) for check in checks],
            "",
            places=[Place("a.py", line)] if line else [],
        )
        for id, line, checks in faults
    ]
    failing = "".join(checks for *_, checks in faults)
    verdicts = [Verdict(check not in failing) for check in "abcde"]
    round = Round("part", PART, 5, suffix=suffix)
    return Report.of(round, Judgement(verdicts, findings), SlipPolicy())


@pytest.mark.parametrize(
    ("public", "unseen", "expected"),
    [
        ([("x", 1, "a")], [("x", 1, "ab")], [("x", 3)]),
        ([("x", None, "a")], [("x", None, "a")], [("x", 2)]),
        ([("unknown", 1, "a")], [("x", 1, "a")], [("x", 2)]),
        ([("x", 1, "a")], [("y", 2, "bc")], [("y", 2), ("x", 1)]),
        ([("x", 1, "a")], [("x", 2, "b")], [("x", 1), ("x", 1)]),
        ([("x", 1, "a")], [("y", 1, "ab"), ("x", 1, "ac")], [("y", 2), ("x", 2)]),
    ],
)
def test_a_fault_is_listed_once_at_what_it_costs_in_both_rounds(public, unseen, expected):
    whole = merged(report(*public), report(*unseen, suffix=" (unseen cases)"))
    found = [(fault.finding.id, fault.points) for fault in whole.faults]
    assert sorted(found) == sorted(expected)
    assert [points for _, points in found] == [points for _, points in expected]
    assert sum(points for _, points in found) == 10 - whole.score and whole.max_score == 10
    failing = {check for *_, checks in public + unseen for check in checks}
    assert {entry.title for entry in whole.entries if not entry.passed} == failing


@pytest.mark.slow
def test_the_terminal_and_gradescope_give_the_full_prices(tmp_path, capsys):
    def grade(visibility):
        config = config_text(('visibility = "visible"', f'visibility = "{visibility}"'))
        write(tmp_path, {"a.toml": config, "work/search.py": TYPO_AND_SLIP})
        options = "--only=bfs", f"--config={tmp_path}/a.toml", f"--json={tmp_path}/r.json"
        main(["grade", str(tmp_path / "work"), *options])
        return capsys.readouterr().out, json.loads((tmp_path / "r.json").read_text())

    def prices(text):
        return [float(each) for each in re.findall(r"^\d\. .* -([\d.]+)$", text, re.MULTILINE)]

    (at_once, _), (printed, result) = grade("visible"), grade("after_due_date")
    assert prices(printed) == pytest.approx(prices(at_once), abs=0.02) and len(prices(printed)) == 2
    assert "Results worth 7.5 more points are shown after the due date" in result["output"]
    public, later = (test for test in result["tests"] if "score" in test)
    assert public["score"] + later["score"] == pytest.approx(result["score"])
    assert "carry 7.5 of this part's 15 points" in public["output"]
    assert prices(later["output"]) == prices(printed) and later["visibility"] == "after_due_date"
    assert "you expanded" in public["output"] and "you expanded" not in later["output"]
    for test in (public, later):
        own = {each["fault"]: each["points"] for each in test["extra_data"]["findings"]}
        assert sum(own.values()) == pytest.approx(7.5 - test["score"])
