"""Writing a file, and knowing it again."""

import os
import zlib
from pathlib import Path


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step. If the disk fills or the run ends, the old file stays whole."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def fingerprint(content: bytes) -> str:
    """Tell an edited file from an untouched one, whatever an editor or git did to its line ends."""
    lines = content.removeprefix(b"\xef\xbb\xbf").strip().splitlines()
    return f"{zlib.crc32(b'|'.join(lines)):08x}"
