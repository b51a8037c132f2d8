"""Keeps an edited program from doing harm on a student's machine, where there is no sandbox.

An edit can turn a harmless line into one that nobody meant, so from `forbid_side_effects` on, this
process cannot write, delete or start anything. It guards against accidents, not attackers.
"""

import builtins
import io
import os
import stat
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
# The beginnings of the names of audit events.
FORBIDDEN = (
    *("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.link", "os.symlink", "os.truncate"),
    *("os.chmod", "os.chown", "os.chflags", "os.utime", "os.setxattr", "shutil.", "sqlite3."),
    *("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile", "os.fork", "os.kill"),
    *("subprocess.", "_winapi.Create", "webbrowser.", "socket.", "winreg.", "ctypes.call_function"),
)
UNAUDITED = (("os", "mkfifo"), ("os", "mknod"), ("_posixsubprocess", "fork_exec"))
MORE_MEMORY = 2**30
MOST_DESCRIPTORS = 256


@cache
def forbid_side_effects() -> None:
    """This cannot be undone. A file that is opened for writing goes nowhere, as a log might."""
    sys.dont_write_bytecode = True
    _disconnect_open_files()
    _limit_memory()
    builtins.open = io.open = _open_harmlessly
    for module, name in UNAUDITED:
        with suppress(ImportError):
            setattr(import_module(module), name, _refuse)
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        path, _, flags = arguments
        if flags & WRITING and path != os.devnull:
            _refuse()
    elif event != "object.__getattr__" and event.startswith(FORBIDDEN):  # the first is very common
        _refuse()


def _refuse(*arguments: Any, **keywords: Any) -> None:
    raise PermissionError("an edited program may not write, delete or start anything")


_open = builtins.open


def _open_harmlessly(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
    if set(mode) & set("wax+"):
        file, mode = os.devnull, mode.replace("x", "w")
    return _open(file, mode, *arguments, **keywords)


def _disconnect_open_files() -> None:
    """Point the files that the student's code opened at import to nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3, MOST_DESCRIPTORS):
        with suppress(OSError):
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                os.dup2(nowhere, descriptor)
    os.close(nowhere)


def _limit_memory() -> None:
    """Where the system can say how large we are, allow only so much more."""
    with suppress(ImportError, OSError, ValueError), _open("/proc/self/statm") as sizes:
        import resource

        limit = int(sizes.read().split()[0]) * resource.getpagesize() + MORE_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
