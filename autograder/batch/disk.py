"""Knows when the temporary disk is full. Good code may fail then, so no such grade is trusted."""

from __future__ import annotations

import errno
import tempfile

ROOM_BYTES = 2**20
CONCERN = "full disk"


def need_room() -> None:
    """Raise OSError unless there is room to grade."""
    with tempfile.TemporaryFile() as file:
        file.write(bytes(ROOM_BYTES))
        file.flush()


def is_full(error: BaseException | None) -> bool:
    if not isinstance(error, OSError):
        return False
    # With no room anywhere, tempfile says that there is no folder for it.
    nowhere = "No usable temporary directory" in str(error)
    return nowhere or error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def no_room() -> str:
    return f"the disk that holds {tempfile.tempdir or 'temporary files'} is full"
