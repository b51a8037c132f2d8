"""Finds a user id for a sandbox that nothing else on the host is using."""

from __future__ import annotations

import errno
import pwd
import random
import socket
import subprocess
import sys
from itertools import chain

USERS = range(41_000, 60_000)  # ids with no account, low enough for a container's id map
DRAWS = 20

# Linux counts an id's processes over the whole host, though we see only our own container's. With
# room for two, a fork fails if and only if someone else has one.
IS_IDLE = """
import posix, resource, sys
posix.setuid(int(sys.argv[1]))
resource.setrlimit(resource.RLIMIT_NPROC, (2, 2))
posix.fork() and posix.wait()
posix._exit(0)
"""


def claim_user(lock: socket.socket) -> int:
    """Return an id that is ours for as long as `lock` is open, or 0 if there is none.

    The choice is random, because containers that start together cannot see each other's locks.
    """
    drawn = random.SystemRandom().sample(USERS, min(DRAWS, len(USERS)))
    free = [user for user in drawn if not _has_account(user)]
    # If every id is busy, sharing one is still safer than staying root.
    return next((user for user in chain(filter(_is_idle, free), free) if _lock(lock, user)), 0)


def _is_idle(user: int) -> bool:
    command = [sys.executable, "-I", "-S", "-c", IS_IDLE, str(user)]
    return subprocess.run(command, stderr=subprocess.DEVNULL, check=False).returncode == 0


def _has_account(user: int) -> bool:
    try:
        return bool(pwd.getpwuid(user))
    except KeyError:
        return False


def _lock(lock: socket.socket, user: int) -> bool:
    """Use a socket's name as the lock, because the kernel frees it even if we are killed."""
    try:
        lock.bind(f"\0searchlab-user-{user}")
    except OSError as error:
        return error.errno != errno.EADDRINUSE
    return True
