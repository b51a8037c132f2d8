"""Puts the worker's folder back as it was, so that no run finds another's files."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


class Snapshot:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._listing = self._list()
        self._contents = {
            path: None if os.path.isdir(path) else Path(path).read_bytes() for path in self._listing
        }

    def restore(self) -> None:
        now = self._list()
        if now == self._listing:
            return
        for path in now.keys() - self._listing.keys():
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                os.unlink(path)
        for path, content in self._contents.items():
            with suppress(OSError):
                if content is None:
                    os.makedirs(path, exist_ok=True)
                elif now.get(path) != self._listing[path]:
                    Path(path).write_bytes(content)
        self._listing = {
            path: mark for path, mark in self._list().items() if path in self._contents
        }

    def _list(self) -> dict[str, int]:
        return {
            (path := os.path.join(here, name)): os.lstat(path).st_ctime_ns
            for here, folders, files in os.walk(self._folder)
            for name in (*folders, *files)
        }
