"""Clones or collected files: each folder, archive or lone file of code is one submission."""

import os
import re
import subprocess
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from autograder import ROOT
from autograder.batch.read.download import StudentWork, TreeNode
from autograder.batch.read.sources.interface import Source
from support.checks.uploads.listing import Item, Refused

DEFINITION = re.compile(rb"^(?:def|class) (\w+)", re.MULTILINE)
MOST_BYTES_COMPARED = 2**20
COMMITTER = re.compile(rb"^committer .* (\d+) ([+-]\d{4})$", re.MULTILINE)
GIT_SECONDS = 10


class PlainFolders(Source):
    def take(self, nodes: list[TreeNode]) -> list[TreeNode]:
        self.download.submissions += self.submissions(filter(self.download.may_be_work, nodes))
        return [node for node in nodes if not self.download.may_be_work(node)]

    def submissions(self, nodes: Iterable[TreeNode]) -> list[StudentWork]:
        return [_submission(node, self.download.graded) for node in nodes]


def _submission(node: TreeNode, graded: Collection[str]) -> StudentWork:
    """A lone file is named after its student, so its contents show which graded file it is."""
    work = StudentWork(node.name, node.path, node.files)
    if node.name.endswith(".py") and not node.is_folder and node.files.items:
        [item] = node.files.items
        if file := _most_like(item, graded):
            node.files.items = [replace(item, path=PurePosixPath(file))]
            return replace(work, remarks=(f"This lone file was graded as {file}.",))
    return work


def _most_like(item: Item, graded: Collection[str]) -> str | None:
    """Return the graded file with which `item` shares the most definitions."""
    shared = {}
    with suppress(Refused):
        code = replace(item, size=min(item.size, MOST_BYTES_COMPARED)).read()
        for file in sorted(graded):
            if (stencil := ROOT / "stencil" / file).exists():
                ours = DEFINITION.findall(stencil.read_bytes())
                shared[file] = len(set(ours).intersection(DEFINITION.findall(code)))
    return max(shared, key=shared.__getitem__) if any(shared.values()) else None


def last_commit(clone: Path) -> datetime | None:
    """Return its date by the student's own clock, or None without a repository, commit or git."""
    if not os.path.isdir(clone / ".git"):
        return None
    # A repository's own settings can make `git log` or a fetch run a program, but not cat-file.
    command = ["git", f"--git-dir={clone / '.git'}", "cat-file", "commit", "HEAD"]
    no_fetching = os.environ | {"GIT_ALLOW_PROTOCOL": ""}
    with suppress(OSError, ValueError, OverflowError, subprocess.TimeoutExpired):
        run = subprocess.run(command, env=no_fetching, capture_output=True, timeout=GIT_SECONDS)
        if found := COMMITTER.search(run.stdout):
            zone = datetime.strptime(found[2].decode(), "%z").tzinfo
            time = datetime.fromtimestamp(int(found[1]), zone)
            return time if time.year < 9999 else None  # 9999 overflows in some zones
    return None
