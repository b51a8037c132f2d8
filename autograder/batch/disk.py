"""Knows when the temporary disk is full. Good code may fail then, so no such grade is trusted."""

from __future__ import annotations

import errno
import os
import tempfile

ROOM_BYTES = 2**20
SIGNS = (
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)),
    "No usable temporary directory",
)
CONCERN = "full disk"


def need_room() -> None:
    """Raise OSError unless there is room to grade."""
    with tempfile.TemporaryFile() as file:
        file.write(bytes(ROOM_BYTES))
        file.flush()


def is_full(error: BaseException | None) -> bool:
    """Go by the words, since copytree's error and tempfile's have no fitting number."""
    return isinstance(error, OSError) and any(sign in str(error) for sign in SIGNS)


def no_room() -> str:
    return f"the disk that holds {tempfile.tempdir or 'temporary files'} is full"
