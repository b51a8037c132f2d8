"""Writes files and zips without harming what is there, and fingerprints a file."""

import io
import os
import re
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path

ENDS = 4096  # bytes at each end of a file, in which its signature is looked for


def refuse_to_replace(path: Path, signature: bytes, writer: str, force: bool = False) -> None:
    """Raise FileExistsError unless `path` is free, is empty, or was written by `writer`.

    `signature` is a pattern that such a file matches near its start or its end.
    """
    if path.exists() and not path.is_file():
        raise FileExistsError(f"{path} is in the way, and is not a plain file: move it")
    if force or not path.exists() or not path.stat().st_size:
        return
    with path.open("rb") as file:
        start = file.read(ENDS)
        file.seek(max(0, path.stat().st_size - ENDS))
        end = file.read()
    if not (re.search(signature, start) or re.search(signature, end)):
        raise FileExistsError(
            f"{path} is in the way, and {writer} did not write it: "
            "move it, or replace it with --force"
        )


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


def zipped(
    files: Mapping[str, bytes], executable: Collection[str] = (), comment: bytes = b""
) -> bytes:
    """Pack with fixed dates, order and modes, so that the same files give the same bytes."""
    import zipfile  # which `lab.py check` has no use for

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, so that the modes are honoured
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def fingerprint(content: bytes) -> str:
    """Tell an edited file from an untouched one, whatever an editor or git did to its line ends."""
    text = content.removeprefix(b"\xef\xbb\xbf").strip()
    for line_end in (b"\r\n", b"\r", b"\n"):
        text = text.replace(line_end, b"|")
    return f"{zlib.crc32(text):08x}"
