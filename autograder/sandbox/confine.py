"""Gives up every right that the worker does not need, before any student code is loaded."""

from __future__ import annotations

import ctypes
import gc
import json
import os
import resource
import signal
import site
import struct
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

# From linux/prctl.h and linux/landlock.h. These system calls have one number on every processor.
SET_PDEATHSIG, SET_SECCOMP, SET_NO_NEW_PRIVS, SECCOMP_FILTER = 1, 22, 38, 2
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
SCOPE_SOCKETS_AND_SIGNALS = 3

libc = ctypes.CDLL(None, use_errno=True)


def main() -> None:
    plan = json.loads(sys.argv.pop())
    sys.path += plan["libraries"]
    site.setquit()
    have = confine(plan)
    gc.disable()  # collecting garbage during our own imports only wastes time
    serve = import_module(plan["program"]).main
    gc.freeze()
    gc.enable()
    print(json.dumps({"have": have}), flush=True)
    plan.clear()
    serve()


def confine(plan: dict[str, Any]) -> list[str]:
    """Apply what this machine offers, and return the names of the protections now in force."""
    linux = sys.platform == "linux"
    handles = {entry: os.open(entry, os.O_RDONLY) for entry in sys.path if os.path.isdir(entry)}
    have = {"memory": limit("RLIMIT_AS", plan["memory"]) and linux}
    for name, value in plan["rlimits"].items():
        limit(name, value)
    if linux:
        with suppress(OSError), open("/proc/self/oom_score_adj", "w") as adjustment:
            adjustment.write("1000")  # if the machine runs out of memory, kill this process first
        libc.prctl(SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        version = landlock(plan["readable"], plan["listable"], plan["writable"])
        have |= {"files": version > 0, "signals": version >= 6}
    if plan["user"]:
        limit("RLIMIT_NPROC", plan["processes"])
        os.setgroups([])
        os.setgid(plan["user"])
        os.setuid(plan["user"])
        have |= {"user": True, "signals": True}
    reach_libraries(handles)
    if linux:
        libc.prctl(SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        have["network"] = have["strays"] = seccomp(bytes.fromhex(plan["seccomp"]))
    return [name for name, applied in have.items() if applied]


def limit(name: str, value: int) -> bool:
    kind = getattr(resource, name)
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    try:
        resource.setrlimit(kind, (value, value))
    except (ValueError, OSError):
        return False
    return True


def landlock_version() -> int:
    return max(0, int(libc.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def landlock(readable: list[str], listable: list[str], writable: list[str]) -> int:
    """Shut out every other file. Return the kernel's Landlock version, or 0 if it has none."""
    if not (version := landlock_version()):
        return 0
    everything = (1 << min(12 + version, 15)) - 1  # versions 2 and 3 each added one right
    wanted = struct.pack("QQQ", everything, 0, SCOPE_SOCKETS_AND_SIGNALS if version >= 6 else 0)
    ruleset = libc.syscall(CREATE_RULESET, wanted, ctypes.c_size_t(len(wanted)), 0)
    grants = ((readable, EXECUTE | READ_FILE | READ_DIR), (listable, READ_DIR), (writable, -1))
    for paths, rights in grants:
        for path in filter(os.path.exists, paths):
            possible = -1 if os.path.isdir(path) else EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights & possible & everything, descriptor)
            libc.syscall(ADD_RULE, ruleset, 1, rule, 0)
            os.close(descriptor)
    applied = libc.syscall(RESTRICT_SELF, ruleset, 0) == 0
    with suppress(OSError):
        os.close(ruleset)
    return version if applied else 0


def seccomp(program: bytes) -> bool:
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    return bool(program) and libc.prctl(SET_SECCOMP, SECCOMP_FILTER, header, 0, 0) == 0


def reach_libraries(handles: dict[str, int]) -> None:
    """Keep importing from folders, such as one under /root, whose parents are now closed to us.

    A path through /proc/self/fd starts at the open folder and never passes those parents.
    """
    for folder, descriptor in sorted(handles.items(), reverse=True):  # inner folders first
        if os.access(folder, os.R_OK | os.X_OK):
            os.close(descriptor)
            continue
        by_handle = f"/proc/self/fd/{descriptor}"
        if not os.access(by_handle, os.R_OK | os.X_OK):
            sys.exit(f"searchlab: other users cannot read {folder}. Run: chmod -R a+rX {folder}")
        packages = (
            getattr(module, "__dict__", {}).get("__path__") for module in sys.modules.values()
        )
        for paths in (sys.path, *(paths for paths in packages if isinstance(paths, list))):
            paths[:] = [
                by_handle + path[len(folder) :] if f"{path}/".startswith(f"{folder}/") else path
                for path in paths
            ]
