"""Starts workers that can reach nothing but their own copy of the submission."""

from __future__ import annotations

import compileall
import ctypes
import errno
import json
import os
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from autograder import ROOT
from autograder.sandbox.confine import landlock_version
from autograder.sandbox.users import claim_user
from autograder.sandbox.warden import MAX_PROCESSES, Guarded
from autograder.sandbox.wrappers import PYTHON, Access, system_paths, wrapper, wrapper_tool
from support.checks.process import Lost
from support.checks.student import Limits

SET_CHILD_SUBREAPER = 36

PROTECTIONS = {
    "user": "a separate user with a cap on processes (needs root on Linux)",
    "files": "Landlock (needs Linux 5.13) or bubblewrap, so only permissions guard your files",
    "signals": "a bar on signalling your other processes (needs root, or Linux 6.12)",
    "network": "libseccomp or bubblewrap (both need Linux), so the network is open",
    "strays": "seccomp (needs Linux and libseccomp), so a process can slip out of our sight",
    "memory": "a kernel limit on memory (needs Linux), so memory is only sampled",
    "sampling": "a view of the worker's memory, so its processes together have no limit",
}
FORBIDDEN_CALLS = (
    *("socket", "io_uring_setup"),  # the network
    *("setsid", "setpgid", "unshare", "setns"),  # leaving the process group that we kill
    *("ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd"),  # other processes
    *("shmget", "msgget", "semget", "mq_open", "memfd_create", "add_key"),  # memory we cannot count
)


@dataclass(frozen=True)
class WorkerProgram:
    """What a worker runs. It can import `support`, and no secret."""

    module: str  # whose main() is called
    package: Path | None = None  # staff code that it needs, copied under the folder's own name
    left_out: tuple[str, ...] = ()  # folders of `support` that it is not to see


SERVE = WorkerProgram("support.checks.worker.serve")
IMPORT_TEST = WorkerProgram("testers.libraries", Path(__file__).with_name("testers"))


class Sandbox:
    """Launches the workers of one submission, which share a temporary folder and a user id."""

    def __init__(
        self,
        submission: Path,
        limits: Limits,
        secrets: Iterable[Path] = (),
        own_files: Mapping[str, Path] | None = None,
    ) -> None:
        """`own_files` are what the course adds to `support`, each by its path there."""
        self.submission, self.limits, self._own_files = submission, limits, own_files or {}
        self.missing: set[str] = set()  # protections that a worker had to do without
        self._stage = Path(tempfile.mkdtemp(prefix="searchlab-", dir=shared_temp())).resolve()
        self._claim = socket.socket(socket.AF_UNIX)
        self._user = self._claim_user()
        self._libraries = _libraries()
        installed = str(ROOT) in self._libraries
        ours = [ROOT / name for name in ("autograder", "solution", "assignment.toml")]
        self._secrets = [*(ours if installed else [ROOT]), *map(Path.resolve, secrets), self._stage]
        if sys.platform == "linux":  # adopt a worker's orphaned processes, so that we can reap them
            ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def launch(
        self, hash_seed: int, program: WorkerProgram = SERVE, omit: Iterable[str] = ()
    ) -> Guarded:
        """Start `program` on a fresh copy of the submission, less the files to `omit`."""
        wrapped = bool(lacking_features()) and not wrapper_failure()
        return self._start(hash_seed, program, omit, wrapped)

    def _start(
        self,
        hash_seed: int,
        program: WorkerProgram,
        omit: Iterable[str],
        wrapped: bool,
        stderr: IO[bytes] | None = None,
    ) -> Guarded:
        library, scratch = self._library(program), Path(tempfile.mkdtemp(dir=self._stage))
        shutil.copytree(self.submission, scratch / "submission")
        for name in omit:
            (scratch / "submission" / name).unlink()
        (scratch / "tmp").mkdir()
        for path in [scratch, *scratch.rglob("*")] if self._user else ():
            os.chown(path, self._user, self._user)
        roots = (*system_paths(), *self._libraries)
        opened = [part for root in roots for part in self._around_secrets(Path(root).resolve())]
        readable = [str(library), *(str(path) for path, whole in opened if whole)]
        access = Access(readable, [str(path) for path, whole in opened if not whole], scratch)
        plan = {
            "program": program.module,
            "libraries": self._libraries,
            "user": self._user,
            "readable": access.readable,
            "listable": access.listable,
            "writable": [str(scratch), os.devnull],
            "seccomp": _seccomp_filter().hex(),
            "memory": self.limits.memory_mb * 2**20,
            "processes": MAX_PROCESSES,
            "rlimits": {
                "RLIMIT_CORE": 0,
                "RLIMIT_CPU": int(self.limits.deadline_seconds) + 1,
                "RLIMIT_FSIZE": 16 * 2**20,
                "RLIMIT_NOFILE": 256,
            },
        }
        env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(scratch / "tmp"),
            "TMPDIR": str(scratch / "tmp"),
            "USER": "student",
            "PYTHONUTF8": "1",
            "PYTHONHASHSEED": str(hash_seed),
            "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the limit
        }
        start = f"import sys; sys.path[0] = {str(library)!a}; import confine; confine.main()"
        python = [*wrapper(access, bool(self._user)), PYTHON] if wrapped else [sys.executable]
        command = [*python, "-S", "-B", "-c", start, json.dumps(plan)]
        worker = Guarded(command, scratch, env, self.limits.memory_mb, stderr)
        try:
            have = worker.receive(time.monotonic() + 60)["have"]
        except (Lost, KeyError) as lost:
            worker.close()
            raise RuntimeError("the worker did not start") from lost
        if wrapped:
            worker.look_inside_wrapper()
            have += ["files", "signals", "network"]
        have += ["sampling"] if worker.can_sample() else []
        self.missing |= PROTECTIONS.keys() - have
        return worker

    def close(self) -> None:
        # rm copes with a tree nested too deeply for shutil.rmtree.
        subprocess.run(["/bin/rm", "-rf", self._stage], check=False)
        self._claim.close()

    def _claim_user(self) -> int:
        """Return an id that no account or other sandbox has, or 0 if we cannot change user."""
        if os.geteuid() != 0 or sys.platform != "linux":
            return 0
        user = claim_user(self._claim)
        try:
            os.chown(self._stage, 0, user)
        except OSError:
            return 0
        self._stage.chmod(0o750)
        return user

    def _library(self, program: WorkerProgram) -> Path:
        """Copy the code that the worker imports into the temporary folder."""
        library = self._stage / program.module
        if not library.exists():
            ignore = shutil.ignore_patterns("web", *program.left_out)
            for source in filter(None, (ROOT / "support", program.package)):
                _precompile(source)
                shutil.copytree(source, library / source.name, ignore=ignore)
            shutil.copyfile(Path(__file__).with_name("confine.py"), library / "confine.py")
            for name, file in self._own_files.items():
                if (target := library / name).parent.exists():
                    shutil.copyfile(file, target)
            subprocess.run(["/bin/chmod", "-R", "u+w,a+rX,go-w", library], check=True)
        return library

    def _around_secrets(self, path: Path) -> list[tuple[Path, bool]]:
        """Split `path` into (piece, whether all of it may be read), leaving the secrets out."""
        if path in self._secrets or not path.exists():
            return []
        if not any(secret.is_relative_to(path) for secret in self._secrets):
            return [(path, True)]
        inner = (child for child in path.iterdir() if not child.is_symlink())
        return [(path, False), *(part for child in inner for part in self._around_secrets(child))]


def _libraries() -> list[str]:
    return [os.path.realpath(p) for p in sys.path if p.endswith(("site-packages", "dist-packages"))]


def lacking_features() -> list[str]:
    """Name what this machine lacks for a worker to confine itself. A wrapper makes up for it."""
    features = {
        "Landlock": sys.platform == "linux" and landlock_version(),
        "libseccomp": _seccomp_filter(),
    }
    return [name for name, present in features.items() if not present]


@cache
def wrapper_failure() -> str:
    """Start a real worker in the wrapper. Return why that fails, or nothing if it works."""
    if not wrapper_tool():
        return "it is not installed"
    with (
        tempfile.TemporaryDirectory(prefix="searchlab-") as empty,
        tempfile.TemporaryFile() as stderr,
        closing(Sandbox(Path(empty), Limits())) as sandbox,
    ):
        try:
            sandbox._start(0, IMPORT_TEST, (), wrapped=True, stderr=stderr).close()
        except (RuntimeError, OSError) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise  # a full disk says nothing about the wrapper
            stderr.seek(0)
            said = stderr.read().decode(errors="replace").strip()
            return said.rpartition("\n")[2] or str(error)
    return ""


def shared_temp() -> str:
    """Return a temporary folder that another user may enter."""
    usual = Path(tempfile.gettempdir()).resolve()
    passable = all(folder.stat().st_mode & stat.S_IXOTH for folder in (usual, *usual.parents))
    return str(usual) if passable or os.geteuid() != 0 else "/tmp"


@cache
def _precompile(folder: Path) -> None:
    """The worker cannot write bytecode, and would otherwise compile its own code every time."""
    compileall.compile_dir(folder, quiet=2)


@cache
def _seccomp_filter() -> bytes:
    """Return the compiled filter, or nothing if libseccomp is not installed."""
    try:
        import pyseccomp
    except (ImportError, RuntimeError):
        return b""
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in FORBIDDEN_CALLS:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, call) != -1:
            rules.add_rule(pyseccomp.ERRNO(errno.EPERM), call)
    with tempfile.TemporaryFile() as compiled:
        rules.export_bpf(compiled)
        compiled.seek(0)
        return compiled.read()


def missing_notice(missing: Iterable[str]) -> str:
    lines = "".join(f"\n  - {PROTECTIONS[name]}" for name in sorted(missing))
    return lines and f"Student code ran without these protections:{lines}"
