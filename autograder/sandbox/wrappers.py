"""Confines a worker from outside, where it cannot confine itself: bubblewrap, or sandbox-exec."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom")
# Not the whole of /System, under which /System/Volumes/Data is everybody's files.
MACOS_SYSTEM = (
    *("/System/Library", "/System/Volumes/Preboot", "/Library/Apple", "/private/var/db/dyld"),
    *("/opt/homebrew/Cellar", "/opt/homebrew/lib", "/opt/local/lib", "/dev/random"),
)
MACOS_RULES = """\
(version 1)
(deny default)
(allow process-fork process-exec file-map-executable file-read-metadata ipc-posix-sem)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "sysctl.") (sysctl-name-prefix "kern.os") (sysctl-name-prefix "kern.max")
  (sysctl-name "kern.argmax") (sysctl-name "kern.hostname") (sysctl-name "kern.version")
  (sysctl-name "kern.usrstack64") (sysctl-name "kern.secure_kernel"))
"""
PYTHON = os.path.realpath(sys.executable)  # a wrapper hides the links that lead to it


@dataclass(frozen=True)
class Access:
    """The paths that a worker may use. All others are closed."""

    readable: Sequence[str]
    listable: Sequence[str]
    scratch: Path  # which it may write


def system_paths() -> list[str]:
    """List what Python needs in order to start."""
    own = [os.path.join(sys.base_prefix, "lib"), PYTHON, os.path.join(sys.prefix, "pyvenv.cfg")]
    if sys.platform == "darwin":  # where a framework's Python starts another one in Resources
        own += [*MACOS_SYSTEM, *(os.path.join(sys.base_prefix, x) for x in ("Python", "Resources"))]
    return [*SYSTEM, *own]


def wrapper_tool() -> str:
    """Return the path of this system's wrapper, or nothing if it is not installed."""
    tool = shutil.which("/usr/bin/sandbox-exec" if sys.platform == "darwin" else "bwrap")
    return os.path.abspath(tool) if tool else ""


def wrapper(access: Access, changes_user: bool) -> list[str]:
    """Return what to put before a command to confine it."""
    if sys.platform == "darwin":
        return [wrapper_tool(), "-p", macos_profile(access)]
    return [wrapper_tool(), *_bubblewrap_options(access, changes_user)]


def macos_profile(access: Access) -> str:
    def allow(rights: str, match: str, paths: Iterable[object]) -> str:
        quoted = (json.dumps(str(path), ensure_ascii=False) for path in paths)
        return "".join(f"(allow {rights} ({match} {path}))\n" for path in quoted)

    return (
        MACOS_RULES
        + allow("file-read*", "subpath", access.readable)
        + allow("file-read*", "literal", ["/", *access.listable])
        + allow("file-read* file-write*", "subpath", [access.scratch, os.devnull])
    )


def _bubblewrap_options(access: Access, changes_user: bool) -> list[str]:
    """Build an empty file system with no network, and mount in it only what is allowed."""
    options = ["--die-with-parent", "--unshare-net", "--unshare-pid", "--unshare-ipc"]
    options += [] if changes_user else ["--cap-drop", "ALL"]  # changing user drops them anyway
    options += ["--proc", "/proc"]
    mounted = [Path(path) for path in access.readable]
    links = {
        link: link.resolve()
        for path in map(Path, system_paths())
        for link in (path, *path.parents)
        if link.is_symlink() and link.parent == link.parent.resolve()
    }
    # Left to make these folders itself, bubblewrap would close them to other users.
    above = {folder for path in (*mounted, *links, access.scratch) for folder in path.parents}
    for folder in sorted(above | {Path("/dev")}):
        options += ["--dir", str(folder)]
    for link, target in links.items():
        options += ["--symlink", str(target), str(link)]
    for path in mounted:
        options += ["--dev-bind" if path.is_char_device() else "--ro-bind", str(path), str(path)]
    options += ["--dev-bind", os.devnull, os.devnull, "--bind", *[str(access.scratch)] * 2]
    return [*options, "--remount-ro", "/", "--"]
