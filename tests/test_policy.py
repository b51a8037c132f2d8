"""assignment.toml, and what it does to a result."""

import json
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import msgspec
import pytest

from autograder import ROOT, StaffError
from autograder.cli import main
from autograder.course.config import Late
from autograder.course.loading import load_config
from autograder.grading import gradescope as entry_point
from autograder.grading.metadata import Metadata
from autograder.grading.policy import penalty_at
from toolkit import (
    CONFIG,
    CONFIG_FILE,
    SOLUTION,
    all_text,
    config_text,
    gradescope,
    run_autograder,
    scores,
    solution,
    solved,
    switch_off,
    write,
)

ONLY_BFS = switch_off("dfs", "astar", "puzzle", "table", "tests")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("points = 15", "pionts = 15"), "parts.bfs.pionts: there is no such key"),
        (("points = 15", 'points = "15"'), "parts.bfs.points: Expected `float`"),
        (("points = 15", "points = -1"), "parts.bfs.points"),
        (("points = 15", "points = nan"), "parts.bfs.points"),
        (("parts.astar", "parts.a_star"), "parts.a_star: .* did you mean astar"),
        (("[limits]", "[limit]"), "limit: there is no such key"),
        (("memory_mb", "memory"), "limits.memory: there is no such key"),
        (('visibility = "visible"', 'visibility = "secret"'), "unseen.visibility.*after_published"),
        (("seed = ", "seed = 0."), "unseen.seed"),
        (("format = 1", "format = 2"), "format"),
        (("format = 1", 'format = 1\ntime_zone = "Sydney"'), "time_zone.*Australia/Sydney"),
        (("points = 15", "points = 15\npoints = 3"), "line 9"),
    ],
)
def test_a_slip_in_the_config_is_named(edit, message, tmp_path):
    write(tmp_path, {"a.toml": config_text(edit)})
    with pytest.raises(StaffError, match=message):
        load_config(tmp_path / "a.toml")


def test_a_config_saved_on_windows_reads_the_same(tmp_path):
    write(tmp_path, {"a.toml": "\ufeff" + config_text().replace("\n", "\r\n")})
    assert msgspec.structs.replace(load_config(tmp_path / "a.toml"), file=CONFIG.file) == CONFIG


def test_format_1_still_opens():
    config = load_config(ROOT / "tests/format-1.toml")
    assert (config.enabled, config.late.grace_minutes, config.limits.memory_mb) == (
        ["bfs"],
        30,
        300,
    )


@pytest.mark.parametrize(
    "argv",
    [
        ["grade", "nowhere"],
        ["grade", ".", "--only", "bsf"],
        ["grade", ".", "--config", "none.toml"],
    ],
)
def test_a_wrong_call_exits_with_2(argv, capsys):
    assert main(argv) == 2
    assert argv[-1] in capsys.readouterr().err


@pytest.mark.parametrize(("folder", "score"), [("solution", 100), ("stencil", 0)])
def test_the_solution_and_the_stencil(folder, score, tmp_path, capsys):
    assert (
        main(["grade", str(ROOT / folder), f"--json={tmp_path}/r.json", f"--config={CONFIG_FILE}"])
        == 0
    )
    assert f"Total: {score} / 100" in capsys.readouterr().out
    result = json.loads((tmp_path / "r.json").read_text())
    assert result["score"] == score
    assert sum(test.get("max_score", 0) for test in result["tests"]) == 100
    diagnoses = [(t["tags"][0], t["extra_data"].get("diagnosis")) for t in result["tests"]]
    expected = [] if score else [(part, "not-written") for part in scores(result)]
    assert [pair for pair in diagnoses if pair[1]] == expected


def test_only_runs_a_part_that_is_off_at_its_configured_points(tmp_path, capsys):
    write(tmp_path, {"a.toml": config_text(*switch_off("bfs"), ("points = 15", "points = 7"))})
    main(["grade", str(SOLUTION), "--only", "bfs", "--config", str(tmp_path / "a.toml")])
    assert "Total: 7 / 7" in capsys.readouterr().out


def visible(result):
    return result["output"], [test for test in result["tests"] if test["visibility"] == "visible"]


def test_what_is_visible_does_not_depend_on_what_is_hidden(tmp_path):
    edits = (
        *switch_off("dfs", "astar", "table", "tests"),
        ("[parts.puzzle]", '[parts.puzzle]\nvisibility = "hidden"'),
        ('visibility = "visible"', 'visibility = "after_published"'),
    )
    good = run_autograder(gradescope(tmp_path / "a", solved(), *edits))
    bad = run_autograder(gradescope(tmp_path / "b", solved(eight_puzzle="1 / 0"), *edits))
    assert (good["score"], bad["score"]) == (35, 15)
    assert visible(good) == visible(bad)
    assert good["output"].startswith("Visible subtotal: 7.5 / 7.5")
    assert good["stdout_visibility"] == "hidden"
    assert {test["visibility"] for test in good["tests"]} == {
        "visible",
        "after_published",
        "hidden",
    }


DUE = datetime.fromisoformat("2027-03-01T23:59:00-08:00")


def at(hours):
    return (DUE + timedelta(hours=hours)).isoformat()


def metadata(hours, extensions=(None,), earlier=()):
    return {
        "created_at": at(hours),
        "assignment": {"due_date": at(0), "late_due_date": None, "total_points": "100.0"},
        "users": [{"assignment": x and {"due_date": at(x)}} for x in extensions],
        "previous_submissions": [
            {"submission_time": at(h), "score": "3.0"} | x for h, x in earlier
        ],
    }


def parsed(data):
    return msgspec.convert(data, Metadata, strict=False)


@pytest.mark.parametrize(
    ("hours", "extensions", "kept"),
    [
        (-1, [None], 1),
        (0.25, [None], 1),
        (0.26, [None], 0.9),
        (24.25, [None], 0.9),
        (25, [None], 0.8),
        (999, [None], 0),
        (47, [48], 1),
        (50, [None, 48, 24], 0.9),
    ],
)
def test_late_penalty(hours, extensions, kept):
    data = parsed(metadata(hours, extensions))
    assert penalty_at(data.created_at, data.due, Late(True, 10, 15))[0] == kept
    assert penalty_at(data.created_at, data.due, Late()) == (1, "")


@pytest.mark.parametrize(
    ("due", "submitted", "kept"),
    [
        ("2026-10-31T23:59-04:00", "2026-11-01T23:29-05:00", 0.9),  # 24.5 hours pass
        ("2026-10-31T23:59-04:00", "2026-11-02T00:00-05:00", 0.8),
        ("2026-03-07T23:59-05:00", "2026-03-09T00:29-04:00", 0.8),  # 23.5 hours pass
        ("2026-11-01T01:30-04:00", "2026-11-01T01:10-05:00", 0.9),  # in the hour that repeats
    ],
)
def test_a_day_late_is_a_day_on_the_courses_clock(due, submitted, kept):
    times = map(datetime.fromisoformat, (submitted, due))
    assert penalty_at(*times, Late(True, 10), ZoneInfo("America/New_York"))[0] == kept


OUR_FAULT = {"score": 0, "tests": [{"score": 0, "extra_data": {"diagnosis": "grader-error"}}]}
IN_FORMAT_1 = {"tests": [{"score": 0, "extra_data": {"further_diagnosis": "grader-error"}}]}


@pytest.mark.parametrize(
    ("earlier", "allowed", "left"),
    [
        ([], True, 1),
        ([(-1, {})], True, 0),
        ([(-2, {}), (-1, {})], False, 0),
        ([(-24, {}), (-1, {})], True, 0),
        ([(-2, {"autograder_error": True}), (-1, {})], True, 0),
        ([(-2, {"score": None}), (-1, {})], True, 0),
        ([(-2, {"score": ""}), (-1, {"score": "NaN"})], True, 1),
        ([(-2, {"score": 0}), (-1, {"score": 0})], False, 0),
        ([(-2, {}), (-1, {"score": None, "results": {"tests": [{"score": 3}]}})], False, 0),
        ([(-2, {}), (-1, {"score": 0, "results": OUR_FAULT})], True, 0),
        ([(-2, {}), (-1, {"score": 0, "results": IN_FORMAT_1})], True, 0),
        ([(-30, {}), (-29, {}), (-20, {}), (-19, {})], True, 1),  # the last two were refused
        ([(1, {}), (2, {})], True, 1),  # a regrade sees later submissions
    ],
)
def test_the_daily_cap(earlier, allowed, left):
    verdict, text = parsed(metadata(0, earlier=earlier)).daily_cap(2, None)
    assert verdict == allowed and f"left: {left} of 2" in text


POLICY = (
    *ONLY_BFS,
    ("[late]\nenabled = false", "[late]\nenabled = true"),
    ("enabled = false\nper_day = 5", "enabled = true\nper_day = 1"),
)


@pytest.mark.slow
def test_a_late_result_is_reduced_and_then_stands_when_over_the_cap(tmp_path):
    first = run_autograder(gradescope(tmp_path / "a", solved(), *POLICY, metadata=metadata(1)))
    assert first["score"] == 13.5 and "1 day late" in first["output"]
    again = metadata(2, earlier=[(1, {"score": 13.5, "results": first})])
    second = run_autograder(gradescope(tmp_path / "b", {}, *POLICY, metadata=again))
    assert (second["score"], second["tests"]) == (13.5, first["tests"])
    assert second["output"].startswith("Over the limit")


def test_unreadable_metadata_costs_the_student_nothing(tmp_path):
    result = run_autograder(
        gradescope(tmp_path, solved(), *POLICY, metadata={"created_at": "soon"})
    )
    assert result["score"] == 15 and "could not be read" in result["output"]


@pytest.fixture
def submit(tmp_path, monkeypatch):
    """Grade uploads one after another, each told of the earlier ones as Gradescope tells it."""
    history = []

    def submit(hours, files, *edits, **more):
        root = tmp_path / str(len(history))
        write(root, {"a.toml": config_text(*edits)} | {f"submission/{n}": files[n] for n in files})
        write(
            root, {"submission_metadata.json": json.dumps(metadata(hours, earlier=history) | more)}
        )
        monkeypatch.setattr(entry_point, "load_config", lambda: load_config(root / "a.toml"))
        entry_point.run(root)
        return record(hours, json.loads((root / "results/results.json").read_text()))

    def record(hours, result):
        for _, earlier in history:
            earlier.pop("results", None)
        history.append((hours, {"score": str(result["score"]), "results": result}))
        return result

    submit.record = record
    return submit


LATE = POLICY[:-1]
RIGHT, WRONG = {"search.py": solution("search.py")}, {"search.py": ""}


def test_a_late_upload_never_lowers_the_score(submit):
    assert submit(-2, RIGHT, *LATE)["score"] == 15
    assert submit(-1, WRONG, *LATE)["score"] == 0  # on time, so no rule is at work
    result = submit(30, RIGHT, *LATE)
    assert result["score"] == 15
    assert "leaves 12. Your earlier submission of 2027-03-01 21:59" in result["output"]
    assert result["extra_data"]["due"] == at(0)


def test_a_late_upload_that_is_better_counts(submit):
    submit(-1, WRONG, *LATE)
    result = submit(30, RIGHT, *LATE)
    assert result["score"] == 12 and "earlier" not in result["output"]


def test_keeping_the_better_score_does_not_betray_a_hidden_one(submit):
    hidden = (*LATE, ("[parts.bfs]", '[parts.bfs]\nvisibility = "hidden"'))
    better = submit(1, RIGHT, *hidden)
    worse = submit(2, WRONG, *hidden)
    assert (better["score"], worse["score"]) == (13.5, 13.5)
    assert visible(better) == visible(worse)


def test_runs_in_which_we_failed_stay_free_when_their_results_are_no_longer_shown(submit):
    two_a_day = (*POLICY, ("\nper_day = 1", "\nper_day = 2"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("autograder.sandbox.Sandbox.launch", lambda *args: 1 / 0)
        for hours in (-9, -8, -7):
            assert "does not use up" in submit(hours, RIGHT, *two_a_day)["output"]
    assert "left: 1 of 2" in submit(-6, WRONG, *two_a_day)["output"]
    assert "left: 0 of 2" in submit(-5, RIGHT, *two_a_day)["output"]
    for hours in (-4, -3):
        refused = submit(hours, WRONG, *two_a_day)
        assert refused["score"] == 15 and refused["output"].count("Over the limit") == 1


def test_an_earlier_result_of_format_1_still_counts(submit):
    stored = json.loads((ROOT / "tests/batch-state-1/results/a.json").read_text())
    kept = {key: stored["extra_data"][key] for key in ("format", "build")}
    earlier = submit.record(-2, stored | {"extra_data": kept})
    assert (earlier["score"], kept["format"]) == (12.68, 1)
    # Its grader is not this one and it kept no work, so one more upload is graded.
    over = submit(-1, WRONG, *POLICY)
    assert over["score"] == 12.68 and "left: 0 of 1" in over["output"]

    submit.record(23, earlier)
    late = submit(50, RIGHT, *POLICY)
    assert late["score"] == 12.68 and "That leaves 10.5" in late["output"]

    submit.record(80, earlier | {"extra_data": kept | {"build": late["extra_data"]["build"]}})
    carried = submit(81, WRONG, *POLICY)
    assert (carried["score"], carried["tests"]) == (12.68, earlier["tests"])


def test_times_are_shown_in_the_courses_zone(submit):
    in_sydney = ("format = 1", 'format = 1\ntime_zone = "Australia/Sydney"')
    output = submit(1, RIGHT, *POLICY, in_sydney)["output"]
    assert "due 2027-03-02 18:59:00 +1100" in output and "from 2027-03-03 19:59:00 +1100" in output


def test_a_regrade_reaches_the_work_behind_an_upload_that_was_over_the_cap(submit):
    assert submit(1, RIGHT, *POLICY)["score"] == 13.5
    regraded = submit(24.5, WRONG, *POLICY, ("points = 15", "points = 20"))
    assert regraded["score"] == 18 and regraded["output"].count("Over the limit") == 1
    assert submit(24.6, WRONG, *POLICY, ("points = 15", "points = 30"))["score"] == 27


NOISE = random.Random(0).randbytes(70_000)


@pytest.mark.parametrize("name", ["picture.png", "written.pdf"])
def test_a_large_file_does_not_keep_the_code_from_a_regrade(name, submit):
    rules = (*POLICY, ("[unseen]", "[parts.written]\npoints = 5\n\n[unseen]"))
    assert submit(-2, RIGHT | {name: NOISE}, *rules)["score"] == 15
    regraded = submit(-1, WRONG, *rules, ("points = 15", "points = 20"))
    assert regraded["score"] == 20 and f"no room for {name}" in regraded["output"]


@pytest.mark.parametrize(
    "files",
    [
        {"search.py": RIGHT["search.py"] + f"# {NOISE.hex()}"},
        {"search.py": "from helper import *", "helper.py": f"{RIGHT['search.py']}# {NOISE.hex()}"},
    ],
    ids=["graded file", "helper"],
)
def test_work_that_is_too_large_to_keep_loses_nothing_in_a_regrade(files, submit):
    assert submit(-3, files, *POLICY)["score"] == 15
    assert submit(-2, WRONG, *POLICY, ("points = 15", "points = 20"))["score"] == 15
    assert submit(-1, WRONG, *POLICY, ("points = 15", "points = 30"))["score"] == 15


def test_runs_that_never_started_use_up_nothing(submit, tmp_path):
    fallback = run_autograder(gradescope(tmp_path / "broken", {}, ("points = 15", "pionts = 15")))
    for hours in (-3, -2):
        submit.record(hours, fallback)
    assert submit(-1, RIGHT, *POLICY)["score"] == 15
    assert "next one is graded from 2027-03-02 22:59" in submit(0, WRONG, *POLICY)["output"]


def test_an_attempt_without_a_score_is_not_carried_over_as_0(submit):
    pending = [{"submission_time": at(-2), "score": None, "results": None}]
    assert submit(-1, RIGHT, *POLICY, previous_submissions=pending)["score"] == 15


@pytest.mark.parametrize("rules", [ONLY_BFS, POLICY], ids=["no rules", "rules"])
def test_the_submitters_reach_the_parts_whatever_else_is_unreadable(rules, submit, monkeypatch):
    real, given = entry_point.grade, []

    def grade(*args, submitters, **options):
        given.extend(submitters)
        return real(*args, **options)

    monkeypatch.setattr(entry_point, "grade", grade)
    users = [
        {"email": " a@example.edu", "assignment": 7},
        {"email": None},
        {"email": "b@example.edu"},
    ]
    submit(0, WRONG, *rules, created_at="soon", users=users)
    assert given == ["a@example.edu", "b@example.edu"]


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "hours", "score"), [(0, 0, 100), (1, 0, 100), (1, 1, 90)])
def test_thirds_add_up_to_full_marks(rules, hours, score, tmp_path):
    edits = (
        *switch_off("puzzle", "table", "tests"),
        *[("points = 15", "points = 33.333")] * 2,
        ("points = 20", "points = 33.334"),
        *POLICY[-2:] * rules,
    )
    result = run_autograder(gradescope(tmp_path, RIGHT, *edits, metadata=metadata(hours)))
    assert result["score"] == score and "Total: 100 / 100" in result["output"]
    for key in ("score", "max_score"):
        assert sum(test.get(key, 0) for test in result["tests"]) == pytest.approx(100, abs=1e-9)


def test_a_score_that_no_rule_touches_is_not_rounded(submit):
    assert submit(0, RIGHT, *POLICY, ("points = 15", "points = 33.333"))["score"] == 33.333


@pytest.mark.slow
def test_a_half_right_submission_gets_partial_credit(tmp_path):
    search = solution(
        "search.py", ("take=deque.pop)", "take=deque.popleft)"), ("def astar", "def x")
    )
    result = run_autograder(gradescope(tmp_path, solved(search=search)))
    by_part = scores(result)
    assert by_part.pop("dfs") == 7.5
    assert by_part == {"bfs": 15, "astar": 0, "puzzle": 20, "table": 2, "tests": 25}
    assert "breadth-first search" in all_text(result)


def test_the_courses_own_file_loads():
    assert load_config().enabled
