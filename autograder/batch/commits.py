"""Reads when a clone's last commit was made. That is whatever the student's computer said."""

from __future__ import annotations

import os
import re
import subprocess
from contextlib import suppress
from datetime import datetime
from pathlib import Path

COMMITTER = re.compile(rb"^committer .* (\d+) ([+-]\d{4})$", re.MULTILINE)
PATIENCE_SECONDS = 10


def last_commit(clone: Path) -> datetime | None:
    """Return None if there is no repository, no commit or no git."""
    if not os.path.isdir(clone / ".git"):
        return None
    # A repository's own settings can make `git log` or a fetch run a program, but not this.
    command = ["git", f"--git-dir={clone / '.git'}", "cat-file", "commit", "HEAD"]
    no_fetching = os.environ | {"GIT_ALLOW_PROTOCOL": ""}
    with suppress(OSError, ValueError, OverflowError, subprocess.TimeoutExpired):
        run = subprocess.run(
            command, env=no_fetching, capture_output=True, timeout=PATIENCE_SECONDS
        )
        if found := COMMITTER.search(run.stdout):
            zone = datetime.strptime(found[2].decode(), "%z").tzinfo
            time = datetime.fromtimestamp(int(found[1]), zone)
            return time if time.year < 9999 else None  # which cannot be shown in every zone
    return None
