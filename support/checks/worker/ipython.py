"""What code from a notebook takes for granted, since IPython supplies it."""

import builtins
import re
from typing import Any


def supply_builtins() -> None:
    vars(builtins).setdefault("display", display)
    vars(builtins).setdefault("__run__", run)


def display(*values: object, **options: object) -> None:
    print(*values, sep="\n")


def run(file: str, names: dict[str, Any]) -> None:
    """Stand in for `%run file.py`, which leaves all that the file defines among `names`."""
    if file == "lab":  # the student's tools, which define nothing
        return
    theirs = vars(__import__(re.sub(r"[/\\]", ".", file), names, fromlist=["__name__"]))
    names.update({name: value for name, value in theirs.items() if not name.startswith("__")})
    for name in names.keys() - theirs.keys():  # which `%run -i` lets the file's functions use
        if not name.startswith("__"):
            theirs[name] = names[name]
