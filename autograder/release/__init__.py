"""Builds what a TA ships each term, and proves it."""

from pathlib import Path

#: A folder held in memory: each file's path, with forward slashes, and its bytes.
Files = dict[str, bytes]


def write_files(folder: Path, files: Files) -> None:
    """Fill a temporary folder. What the user keeps goes through an OutputFolder."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
