"""Finds out whether the sandbox holds on this machine, by trying it."""

from __future__ import annotations

import re
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from autograder import StaffError
from autograder.sandbox import (
    Sandbox,
    WorkerProgram,
    lacking_features,
    shared_temp,
    wrapper_failure,
)
from autograder.sandbox.wrappers import wrapper_tool
from support.checks.process import Lost
from support.checks.student import Limits

ATTEMPTS = WorkerProgram("testers.attempts", Path(__file__).with_name("testers"))
SECRETS = {
    "read the config": "assignment.toml",
    "read the solution": "solution.py",
    "read another submission": "classmate.py",
}
HOW_TO_GET = {
    "Landlock": "use Linux 5.13 or later, with Landlock on",
    "libseccomp": "install libseccomp",
}
#: What bubblewrap's error means, by a pattern that it matches.
BUBBLEWRAP_ERRORS = {
    r"mount proc": "Parts of /proc are masked here, as in most containers, so it cannot mount its "
    "own. Grade outside the container, or unmask /proc (in Docker, with "
    "`--security-opt systempaths=unconfined`)",
    r"namespace|[ug]id map|RTM_NEW|make / slave": "This machine forbids it the namespaces that it "
    "needs, as most containers do. Grade outside the container, or have user namespaces allowed",
}


def require_confinement() -> None:
    """Stop, with the cause, unless a test worker fails at everything that it tries."""
    if managed := breaches():
        raise StaffError(
            f"nothing was graded, because on this machine student code could: {', '.join(managed)}."
            f"\n{_cause_and_remedy()}"
            "\nIf you trust the code, run it with your own rights: add --unconfined."
        )


def _cause_and_remedy() -> str:
    if not (lacking := lacking_features()):
        return "Landlock and libseccomp are here, but did not hold. Grade on another machine."
    tool, failure = wrapper_tool(), wrapper_failure()
    outcome = f"cannot start a worker ({failure})" if failure else "did not confine the worker"
    if sys.platform != "linux":
        tried = f"{tool} {outcome}. " if tool else ""
        return f"{tried}Grade on Linux, in a virtual machine if need be."
    lacks = f"This machine has no {' and no '.join(lacking)}"
    otherwise = f"Or {', and '.join(HOW_TO_GET[name] for name in lacking)}."
    if not tool:
        return f"{lacks}, and no bubblewrap to stand in.\nInstall bubblewrap. {otherwise}"
    known = (remedy for error, remedy in BUBBLEWRAP_ERRORS.items() if re.search(error, failure))
    remedy = next(known, "Repair or reinstall bubblewrap")
    return f"{lacks}, and {tool} {outcome}.\n{remedy}. {otherwise}"


def breaches() -> list[str]:
    """Return the forbidden things that a test worker managed to do.

    It tries decoys that are open to every user, so that nothing but the sandbox can stop it.
    """
    with ExitStack() as stack:
        temporary = tempfile.TemporaryDirectory(prefix="searchlab-", dir=shared_temp())
        folder = Path(stack.enter_context(temporary))
        (submission := folder / "submission").mkdir()
        (outside := folder / "outside").mkdir()
        files = {action: (str(folder / name), "r") for action, name in SECRETS.items()}
        files["write outside its folder"] = str(outside / "written"), "x"
        for name in SECRETS.values():
            (folder / name).touch()
            (folder / name).chmod(0o644)
        outside.chmod(0o1777)
        folder.chmod(0o755)
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        sandbox = stack.enter_context(closing(Sandbox(submission, Limits(), [folder])))
        with suppress(RuntimeError, Lost), closing(sandbox.launch(0, ATTEMPTS)) as worker:
            worker.send(files=files, listener=listener.getsockname())
            return list(worker.receive(time.monotonic() + 60)["managed"])
    raise StaffError("nothing was graded, because a trial of the sandbox did not finish")
