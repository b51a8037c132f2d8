"""A folder that a command writes into, without ever destroying what somebody else put there."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from autograder import StaffError
from support.checks.files import write_atomically

NAMED = 10  # the most files that one error message lists


class OutputFolder:
    """Knows by their hashes which files of `folder` are still as `command` left them.

    A command calls `check` before its work, `write` for each file, and `finish` at the end; or
    `replace_all` to do all or nothing. Names are relative to the folder, with forward slashes.
    `recognise(name, content)` says whether a file that is in no manifest is ours all the same,
    from a version that kept none.
    """

    def __init__(
        self,
        folder: Path,
        command: str,
        force: bool = False,
        recognise: Callable[[str, bytes], bool] = lambda name, content: False,
    ) -> None:
        self.folder, self.command, self.force, self.recognise = folder, command, force, recognise
        self.manifest = folder / f".searchlab-{command}.json"
        # A file is noted here before it is written, so that a run that is cut short loses track
        # of nothing, and the manifest is written once however many files there are.
        self.journal = folder / f".searchlab-{command}.journal"
        self.refresh()

    def is_ours(self, name: str) -> bool:
        """Say whether the file exists, and is as the command wrote it."""
        path = self.folder / name
        if path.is_symlink() or not path.is_file():
            return False
        content = path.read_bytes()
        if name in self.hashes:
            return _hash(content) in self.hashes[name]
        return self.recognise(name, content)

    def once_held(self, name: str, content: bytes) -> bool:
        """Say whether the command wrote `content` to this file, whatever was done to it since."""
        return _hash(content) in self.hashes.get(name, ()) and (self.folder / name).is_file()

    def check(self, names: Iterable[str]) -> None:
        """Refuse, naming them, if any of these files is somebody else's or has been edited."""
        if refusals := [why for name in names if (why := self._obstacle(name))]:
            more = [f"and {len(refusals) - NAMED} more"] if len(refusals) > NAMED else []
            raise StaffError("\n  ".join([*list(dict.fromkeys(refusals))[:NAMED], *more]))

    def write(self, name: str, content: bytes | str) -> None:
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        unchanged = self._holds(name, data)
        self.check([] if unchanged else [name])
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with self.journal.open("a", encoding="utf-8") as journal:
                journal.write("\n" + json.dumps({name: _hash(data)}))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.folder / name)) from None
        self.hashes.setdefault(name, set()).add(_hash(data))
        if not unchanged:
            write_atomically(self.folder / name, data)

    def refresh(self) -> None:
        """Read what is recorded, by other processes too. A damaged record's files are not ours."""
        records = [self.manifest.read_bytes()] if self.manifest.is_file() else []
        records += self.journal.read_bytes().splitlines() if self.journal.is_file() else []
        self.hashes: dict[str, set[str]] = {}
        for record in records:
            with suppress(ValueError, TypeError):
                for name, digest in dict(json.loads(record)).items():
                    self.hashes.setdefault(str(name), set()).add(str(digest))

    def finish(self, keep: Collection[str]) -> None:
        """Remove every file of ours but those to `keep`, and write the manifest."""
        self.refresh()
        for name in self.hashes.keys() - keep:
            if self._may_remove(name):
                (self.folder / name).unlink()
                self._prune(name)
        write_atomically(self.manifest, json.dumps(self._present(self.hashes), indent=1))
        self.journal.unlink(missing_ok=True)

    def replace_all(self, files: Mapping[str, bytes]) -> None:
        """Make these the command's only files here. If that fails, leave the folder as it was.

        All are written aside first. Then the old files move out before any new one moves in, so
        even a run that is killed leaves no old file beside a new one that it disagrees with.
        """
        changed = {name: data for name, data in files.items() if not self._holds(name, data)}
        self.check(changed)
        stale = [name for name in self.hashes.keys() - files if self._may_remove(name)]
        hashes = self._present(self.hashes.keys() - files - set(stale))
        hashes |= {name: _hash(data) for name, data in files.items()}
        manifest = json.dumps(hashes, indent=1, sort_keys=True).encode()
        changed = {self.manifest.name: manifest} | changed
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(prefix=".searchlab-", dir=self.folder) as aside:
                old = [self.folder / name for name in (*stale, *reversed(changed))]
                moves = [(at, Path(aside, f"old-{n}")) for n, at in enumerate(old)]
                moves = [(at, away) for at, away in moves if os.path.lexists(at)]
                for number, (name, data) in enumerate(changed.items()):
                    (new := Path(aside, f"new-{number}")).write_bytes(data)
                    moves.append((new, self.folder / name))
                _move_all(moves)
        except OSError as error:
            raise StaffError(f"{self.folder} is left as it was: {error}") from None
        finally:
            for name in (*stale, *changed):
                self._prune(name)
        self.journal.unlink(missing_ok=True)
        self.refresh()

    def _may_remove(self, name: str) -> bool:
        inside = (self.folder / name).resolve().is_relative_to(self.folder.resolve())
        return inside and self.is_ours(name)

    def _prune(self, name: str) -> None:
        """Remove the empty folders above a file."""
        with suppress(OSError):
            for parent in list(Path(name).parents)[:-1]:
                (self.folder / parent).rmdir()

    def _present(self, names: Iterable[str]) -> dict[str, str]:
        """Return the manifest's entries for those of the files that exist."""
        manifest = {}
        for name in sorted(names):
            if (path := self.folder / name).is_file():
                now, hashes = _hash(path.read_bytes()), self.hashes[name]
                manifest[name] = now if now in hashes else min(hashes)  # an edit stays detectable
        return manifest

    def _holds(self, name: str, data: bytes) -> bool:
        path = self.folder / name
        return path.is_file() and not path.is_symlink() and path.read_bytes() == data

    def _obstacle(self, name: str) -> str | None:
        path = self.folder / name
        if path.is_dir() and not path.is_symlink():
            return f"{path} is in the way, and is a folder: move it"
        if file := next((parent for parent in path.parents if parent.is_file()), None):
            return f"{file} is in the way, and is not a folder: move it"
        if self.force or not (path.exists() or path.is_symlink()) or self.is_ours(name):
            return None
        why = f"{self.command} did not write it"
        if name in self.hashes:
            why = f"was edited after {self.command} wrote it"
        return f"{path} is in the way, and {why}: move it, or replace it with --force"


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Move each file to a place that is free by then, or else put them all back."""
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
    except BaseException:
        for source, target in reversed(moves):
            if not os.path.lexists(source):
                shutil.move(target, source)
        raise


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
