"""Student code runs only where the sandbox holds, on a kernel with Landlock or without."""

import os
import shutil
import subprocess
import sys

import pytest

from autograder.sandbox import confine
from autograder.sandbox.wrappers import Access, macos_profile
from courses import SEED
from toolkit import SOLUTION, solution, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs seccomp")
BWRAP = shutil.which("bwrap")
needs_bubblewrap = pytest.mark.skipif(
    not BWRAP or subprocess.run([BWRAP, "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode != 0,
    reason="needs bubblewrap",
)  # fmt: skip
WITHOUT_LANDLOCK = """
import errno, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
"""
WITHOUT_SECCOMP = "import sys; sys.modules['pyseccomp'] = None"
FIRST = "return graph_search(problem, take=deque.popleft)"


@pytest.fixture
def searchlab(tmp_path):
    """Run the command on a lesser machine, whose PATH has only the given bwrap."""
    config = SEED + "parts.bfs.points = 10\nslips = { keep = 0, show_line = false }"
    write(tmp_path, {"assignment.toml": config, "class/ada/search.py": solution("search.py") + "# Ada"})  # fmt: skip

    def run(machine, *argv, bwrap=None):
        (tools := tmp_path / "tools").mkdir(exist_ok=True)
        if bwrap:
            (tools / "bwrap").symlink_to(bwrap)
        code = f"{machine}\nimport sys, autograder.cli as cli; sys.exit(cli.main())"
        env = os.environ | {"PATH": str(tools)}
        command = [sys.executable, "-c", code, *map(str, argv)]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("argv", [("grade", "class/ada"), ("batch", "class", "--out", "out")])
def test_with_nothing_to_confine_it_no_code_runs_unless_asked(searchlab, tmp_path, argv):
    stopped = searchlab(WITHOUT_LANDLOCK, *argv)
    assert stopped.returncode == 2 and not stopped.stdout and not (tmp_path / "out").exists()
    for words in ("the config", "the solution", "another submission", "write outside", "bubblewrap"):  # fmt: skip
        assert words in stopped.stderr
    assert searchlab(WITHOUT_LANDLOCK, *argv, "--unconfined").returncode == 0


@pytest.mark.skipif(sys.platform != "linux" or not confine.landlock_version(), reason="needs Landlock")  # fmt: skip
def test_an_open_network_alone_stops_it(searchlab):
    assert "could: open a socket." in searchlab(WITHOUT_SECCOMP, "grade", "class/ada").stderr


def test_a_wrapper_is_not_taken_on_trust(searchlab, tmp_path):
    write(tmp_path, {"idle": '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"'})
    (tmp_path / "idle").chmod(0o755)
    done = searchlab(WITHOUT_LANDLOCK, "grade", "class/ada", bwrap=tmp_path / "idle")
    assert done.returncode == 2 and "read the config" in done.stderr


def test_the_solution_runs_anywhere_even_beside_a_broken_wrapper(searchlab):
    assert "Total: 10 / 10" in searchlab(WITHOUT_LANDLOCK, "grade", SOLUTION, bwrap="/bin/false").stdout  # fmt: skip


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo 'bwrap: Creating new namespace failed: Operation not permitted' >&2", "forbids it the namespaces"),
        ("echo \"bwrap: Can't mount proc on /newroot/proc: Operation not permitted\" >&2", "/proc are masked"),
        ("echo 'bwrap: Unknown option --cap-drop' >&2", "(bwrap: Unknown option --cap-drop)"),
        ("exit 0", "cannot start a worker"),
    ],
    ids=["namespaces", "proc", "old", "silent"],
)  # fmt: skip
@pytest.mark.slow_except("proc", "silent")
def test_a_broken_wrapper_is_named_and_unconfined_gets_past_it(searchlab, tmp_path, script, cause):
    write(tmp_path, {"broken": f"#!/bin/sh\n{script}\n"})
    (tmp_path / "broken").chmod(0o755)
    stopped = searchlab(WITHOUT_LANDLOCK, "grade", "class/ada", bwrap=tmp_path / "broken")
    assert stopped.returncode == 2 and cause in stopped.stderr and "no Landlock" in stopped.stderr
    assert "Install bubblewrap" not in stopped.stderr
    done = searchlab(WITHOUT_LANDLOCK, "grade", "class/ada", "--unconfined")
    assert "Total: 10 / 10" in done.stdout and "bwrap:" not in done.stderr


@needs_bubblewrap
@pytest.mark.parametrize("machine", [WITHOUT_LANDLOCK, WITHOUT_SECCOMP], ids=["files", "network"])
def test_bubblewrap_stands_in(searchlab, machine):
    done = searchlab(machine, "grade", "class/ada", bwrap=BWRAP)
    assert "Total: 10 / 10" in done.stdout, done.stderr


@needs_bubblewrap
def test_a_crash_under_bubblewrap_is_named_as_anywhere_else(searchlab, tmp_path):
    crash = "import os; os.kill(os.getppid(), 11); os.kill(os.getpid(), 11)"
    write(tmp_path, {"class/ada/search.py": solution("search.py", (FIRST, crash))})
    assert "SIGSEGV" in searchlab(WITHOUT_LANDLOCK, "grade", "class/ada", bwrap=BWRAP).stdout


def test_a_path_cannot_break_out_of_its_rule_in_the_macos_profile(tmp_path):
    profile = macos_profile(Access(['/Zoë "A"'], [], tmp_path))
    assert '(allow file-read* (subpath "/Zoë \\"A\\""))' in profile
