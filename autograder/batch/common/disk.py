"""Detects a full temporary disk. Good code may fail then, so no such grade is trusted."""

import errno
import os
import tempfile

ROOM_BYTES = 2**20
SIGNS = (
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)),
    "No usable temporary directory",
)


def need_room() -> None:
    """Raise OSError unless there is room to grade."""
    with tempfile.TemporaryFile() as file:
        file.write(bytes(ROOM_BYTES))
        file.flush()


def is_full(error: BaseException | None) -> bool:
    """Go by the message, since the errors of copytree and tempfile have no useful errno."""
    return isinstance(error, OSError) and any(sign in str(error) for sign in SIGNS)


def no_room() -> str:
    return f"the disk that holds {tempfile.tempdir or 'temporary files'} is full"
