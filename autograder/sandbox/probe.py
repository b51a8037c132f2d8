"""Finds out whether the sandbox holds on this machine, by trying it."""

from __future__ import annotations

import socket
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from autograder import StaffError
from autograder.sandbox import Sandbox, WorkerProgram, shared_temp
from support.checks.process import Lost
from support.checks.student import Limits

PROBE = WorkerProgram("probing.attempts", Path(__file__).with_name("probing"))
SECRETS = {
    "read the config": "assignment.toml",
    "read the solution": "solution.py",
    "read another submission": "classmate.py",
}


def require_confinement() -> None:
    """Stop, with the remedy, unless the probe fails at everything that it tries."""
    if managed := breaches():
        remedy = "Grade on Linux, in a virtual machine if need be"
        if sys.platform == "linux":
            remedy = (
                "Install bubblewrap, and see that `bwrap --unshare-all --ro-bind / / true` works; "
                "or use Linux 5.13 or later, with Landlock on and libseccomp installed"
            )
        raise StaffError(
            f"nothing was graded, because on this machine student code could: {', '.join(managed)}."
            f"\n{remedy}.\nIf you trust the code, run it with your own rights: add --unconfined."
        )


def breaches() -> list[str]:
    """Return what a worker managed to do.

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
        with suppress(RuntimeError, Lost), closing(sandbox.launch(0, PROBE)) as worker:
            worker.send(files=files, listener=listener.getsockname())
            return list(worker.receive(time.monotonic() + 60)["managed"])
    raise StaffError("nothing was graded, because a trial of the sandbox did not finish")
