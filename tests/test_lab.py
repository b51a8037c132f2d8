"""The student's commands, in a real handout, with what Windows lacks taken away."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from jupyter_client.manager import run_kernel
from msgspec.structs import replace

from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.release import contents
from batch_toolkit import MENDED, TYPO_AND_SLIP
from courses import course, run, unzipped
from support.checks.grading.local import LOOKING
from toolkit import CONFIG, solution, solved, write

# Loaded by every Python that the test starts, workers included.
LIKE_WINDOWS = """
import os, select, signal, sys
for module, names in (
    (os, "fork forkpty killpg setsid getuid geteuid"),
    (signal, "SIGALRM SIGPROF alarm setitimer"),
    (select, "poll epoll"),
):
    for name in names.split():
        delattr(module, name)
def refuse(*arguments):
    raise OSError("select works only on sockets here")
select.select = refuse
for name in "resource fcntl tkinter autograder msgspec psutil jinja2 networkx".split():
    sys.modules[name] = None
"""


@pytest.fixture
def lab(tmp_path):
    folder = write(tmp_path / "my h\xf6mework", contents.handout(CONFIG))
    write(tmp_path / "site", {"sitecustomize.py": LIKE_WINDOWS})
    env = {"PYTHONPATH": str(tmp_path / "site"), "PYTHONIOENCODING": "ascii"}
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

    def run(*argv, program=("lab.py",), **files):
        write(folder, solved(**files) if files else {})
        command = [sys.executable, *program, *argv]
        done = subprocess.run(
            command, cwd=folder, env=os.environ | env, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    run.folder = folder
    return run


SEARCH = solution("search.py")


def test_the_stencil_is_not_written_yet(lab):
    status, output = lab("check")
    assert status == 1 and "Public checks: 0 / 75" in output
    lines = output.splitlines()
    assert all("not written yet" in line for line in lines[:5]) and len(lines) < 12
    assert lines[5].startswith("tests") and "waits for the code" in lines[5]
    assert lines[-1] == "Next: open search.py, do bfs, and run: python lab.py check bfs"
    assert "bfs is not written yet" in lab(program=["search.py"])[1]


def test_the_solution_passes_and_is_told_what_only_gradescope_checks(lab):
    status, output = lab("check", search=SEARCH)
    assert status == 0 and "Public checks: 75 / 75" in output
    assert "Only the grader can score your tests" in output
    assert "Rimnicu" in lab(program=["search.py"])[1]
    for tests in ("test_search.py", "test_eight_puzzle.py"):
        status, output = lab(program=[tests])
        assert status == 0 and " passed in " in output


def test_the_local_report_is_gradescopes(lab):
    status, output = lab(
        "check", "astar", "--all", search=SEARCH.replace("g + problem.h", "problem.h")
    )
    whole = to_gradescope(grade(lab.folder, CONFIG, ["astar"]))["tests"][0]
    assert status == 1 and whole["output"].startswith("1. search.py") and whole["output"] in output
    assert "early-goal" in lab("watch", "last", "--text")[1]


@pytest.mark.slow_except("os._exit")
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: pass", "endless loop"),
        ("import os; os._exit(1)", "os._exit"),
        ("import queue; queue.SimpleQueue().get()", "blocked"),
        ("raise ValueError(print('\\u2603') or '\\u2603')", "ValueError: \\u2603"),
    ],
)
def test_an_accident_costs_only_its_part(lab, body, cause):
    status, output = lab("check", "bfs", "dfs", search=f"{SEARCH}\ndef bfs(problem):\n    {body}")
    assert status == 1 and cause in output and "Public checks: 15 / 30" in output


@pytest.mark.slow
def test_the_printed_table_earns_full_marks(lab):
    status, output = lab(
        "table", search=SEARCH.replace("itertools.count()", "itertools.count(0, -1)")
    )
    assert status == 0 and output.count(" s\n") == 24
    puzzle = [line for line in solution("eight_puzzle.py").splitlines() if not line.startswith("#")]
    write(
        lab.folder,
        {"eight_puzzle.py": "\n".join(puzzle) + "\n" + output[output.index("# Problem") :]},
    )
    assert grade(lab.folder, CONFIG, ["table"]).score == 5


def test_the_zip_holds_their_work_and_gets_their_grade(lab):
    write(lab.folder, {"env/pyvenv.cfg": "", "env/search.py": "", "lib/helper.py": ""})
    assert lab("zip", search=SEARCH)[0] == lab("zip")[0] == 0
    with zipfile.ZipFile(lab.folder / "submission.zip") as archive:
        names = set(archive.namelist()) - {"support/public-checks.json"}
    assert "lib/helper.py" in names and not any(
        n.startswith(("env", "support", "sub")) for n in names
    )
    result = grade(lab.folder / "submission.zip", CONFIG)
    assert (result.score, result.notes) == (100, [])


THREE_FAULTS = """\
from collections import deque


def bfs(problem):
    start = problem.get_start_state()
    frontier, seen, expanded, largest = deque([[start]]), {start}, 0, 1
    while frontier:
        path = frontier.popleft()
        if problem.is_goal_state(path[-1]):
            stats = {"path_length": len(path), "states_expanded": expanded}
            return path[::-1], stats | {"max_frontier_size": largest}
        expanded += 1
        for child in problem.get_successors(path[-1]):
            if child not in seen:
                seen.ad(child)
                frontier.append([*path, child])
        largest = max(largest, len(frontier))
    return None
"""


@pytest.mark.slow
def test_faults_are_listed_briefly_and_sought_once_for_the_same_code(lab):
    _, first = lab("check", "bfs", search=THREE_FAULTS)
    assert "3 faults" in first and len(first.splitlines()) <= 40 and "def test_" not in first
    faults = re.findall(r"(?m)^\d\. search.py, line (\d+).* -([\d.]+)$", first)
    assert faults[0] == ("15", "3") and {line for line, _ in faults} == {"15", "18", "11"}
    assert first.index("AttributeError") < first.index("1. search.py")

    write(lab.folder, {"eight_puzzle.py": "# bfs makes no use of this file"})
    assert lab("check", "bfs")[1] + f"{LOOKING}\n" == first
    assert LOOKING not in lab("watch", "last", "--text")[1]
    every_check = lab("check", "bfs", "--all")[1]
    assert len(re.findall(r"(?m)^(ok  |FAIL) bfs", every_check)) == len(
        CONFIG.public_part("bfs").checks
    )
    assert "def test_" in every_check
    mended = lab("check", "bfs", search=THREE_FAULTS.replace(".ad(", ".add("))[1]
    assert "2 faults" in mended and LOOKING in mended


def test_the_graders_result_leads_with_the_same_list_unless_lines_are_hidden(tmp_path):
    def listed(config, known=None):
        result = grade(write(tmp_path, {"search.py": THREE_FAULTS}), config, ["bfs"], known=known)
        data = to_gradescope(result)
        assert "3 faults" in data["output"]
        return re.findall(r"(?m)^\d\. search.py, line (\d+)", data["tests"][0]["output"]), result

    lines, result = listed(CONFIG)
    assert lines[0] == "15" and sorted(lines) == ["11", "15", "18"]
    hiding = replace(CONFIG, slips=replace(CONFIG.slips, show_line=False))
    assert listed(hiding, result.judged)[0] == []


@pytest.mark.slow_except("false")
@pytest.mark.parametrize("show_line", ["true", "false"])
def test_no_edit_reaches_a_student(show_line, lab, tmp_path):
    names = ("bfs", "astar", "puzzle", "table", "questions")
    text = f"slips.show_line = {show_line}\n" + "".join(f"parts.{n}.points = 5\n" for n in names)
    config = course(tmp_path / "course", text)
    handout = contents.handout(config) | {"search.py": TYPO_AND_SLIP.encode()}
    write(lab.folder, handout)
    seen = {}  # all that is ever printed or written, since a later command may remove a file
    for command in (
        "check",
        "check bfs --all",
        "check bfs --json result.json",
        "watch bfs mazes/small.txt",
        "watch last",
        "watch last --text",
        "debug last",
        "table",
        "questions --student a@example.edu",
        "zip",
    ):
        done = run(lab.folder, sys.executable, "lab.py", *command.split())
        assert done.returncode in (0, 1), done.stderr
        seen[command, "printed"] = (done.stdout + done.stderr).encode()
        for path in filter(Path.is_file, lab.folder.rglob("*")):
            name, data = path.relative_to(lab.folder).as_posix(), path.read_bytes()
            if data != handout.get(name):
                seen[command, name] = data
    members = unzipped(seen["zip", "submission.zip"])
    seen |= {("zip", f"submission.zip/{name}"): data for name, data in members.items()}
    graded = to_gradescope(grade(lab.folder / "submission.zip", config, ["bfs"]))
    seen["the grader", "results.json"] = json.dumps(graded).encode()

    stored = {"result.json", "watch.html", "questions.html", ".searchlab/found/bfs.json"}
    assert stored <= {name for _, name in seen}
    assert not [key for key, data in seen.items() for text in MENDED if text.encode() in data]
    findings = json.loads(seen["zip", "result.json"])["tests"][0]["extra_data"]["findings"]
    assert len(findings) == 2
    with_lines = {
        name
        for (_, name), data in seen.items()
        if name.endswith(".json") and re.search(rb'"line":|"places": \[\[', data)
    }
    expected = {"result.json", "results.json", ".searchlab/found/bfs.json"}
    assert with_lines >= expected if show_line == "true" else not with_lines


@pytest.mark.slow
def test_the_guide_to_tests_runs_again_only_after_a_change(lab, tmp_path):
    log = tmp_path / "runs.txt"
    tests = f"def test_it():\n    assert open({str(log)!r}, 'a').write('.')\n"
    for text, runs_again in ((tests, True), (tests, False), (tests + "# more", True)):
        log.write_text("")
        write(lab.folder, {"test_search.py": text, "test_eight_puzzle.py": ""})
        assert "1 passed" in lab("check")[1] and bool(log.read_text()) == runs_again


def test_a_file_stands_for_its_parts(lab):
    output = lab("check", ".\\Search.py")[1]
    assert re.findall(r"(?m)^(\w+) .* not written yet", output) == ["bfs", "dfs", "astar"]


@pytest.mark.parametrize("argv", [("check", "bfs"), ("watch", "bfs", "mazes/small.txt"), ("zip",)])
def test_without_its_packages_every_command_names_the_remedy(lab, argv):
    status, output = lab(*argv, program=["-S", "lab.py"])
    assert "needs numpy and pytest" in output and "pip install -r requirements.txt" in output
    assert status == (0 if argv == ("zip",) else 2)


def test_a_maze_of_the_handout_is_found_from_any_folder(lab):
    code = "import os, support; os.chdir('..'); print(support.Maze.load('mazes/small.txt'))"
    write(lab.folder, {"mine.py": code})
    assert lab(program=["mine.py"]) == (0, (lab.folder / "mazes/small.txt").read_text())


def test_the_workflow_runs_once_and_shows_the_report(lab, tmp_path):
    workflow = yaml.safe_load((lab.folder / ".github/workflows/check.yml").read_text())
    assert workflow[True] == "push"  # YAML reads the key "on" as True
    env = {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    env["PATH"] = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    script = workflow["jobs"]["check"]["steps"][-1]["run"]
    assert subprocess.run(["bash", "-e", "-c", script], cwd=lab.folder, env=env).returncode == 1
    assert "\n    Public checks: 0 / 75" in (tmp_path / "summary.md").read_text()


@pytest.mark.slow
def test_the_editors_commands_are_those_of_lab_py(lab):
    tasks = json.loads((lab.folder / ".vscode/tasks.json").read_text())["tasks"]
    for task in tasks:
        arguments = (each.replace("${fileBasename}", "search.py") for each in task["args"])
        assert lab(*arguments, program=())[0] in (0, 1)
    lab("check", "bfs", search=THREE_FAULTS.replace("seen.ad", "seen.add"))
    debug = json.loads((lab.folder / ".vscode/launch.json").read_text())["configurations"][0]
    assert "Running the case" in lab(*debug["args"])[1]


@pytest.mark.slow
def test_the_commands_run_in_a_real_notebook(lab):
    cells = [
        "%run lab.py check bfs",
        f"%%writefile search.py\n{THREE_FAULTS}",
        "%run lab.py check bfs",
        "%run lab.py watch last",
        f"%%writefile search.py\n{SEARCH}",
        "%run lab.py check bfs",
        "%run lab.py zip",
    ]
    messages = []
    with run_kernel(cwd=str(lab.folder)) as kernel:
        for cell in cells:
            kernel.execute_interactive(cell, output_hook=messages.append, timeout=300)
    assert not [message for message in messages if message["msg_type"] == "error"]
    shown = "".join(message["content"].get("text", "") for message in messages)
    for words in ("not written yet", "3 faults", "Wrote watch.html", "15 / 15", "Wrote submission"):
        assert words in shown


def test_an_unknown_part_lists_the_choices(lab):
    assert lab("check", "bsf") == (
        2,
        "lab.py: there is no part 'bsf': choose from bfs, dfs, astar, puzzle, table, tests\n",
    )
