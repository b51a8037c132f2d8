"""Fingerprints a part's public checks, so that a handout can be compared with the grader."""

from __future__ import annotations

import hashlib
import json
from functools import cache
from pathlib import Path

from autograder import ROOT
from autograder.course.config import Config
from autograder.course.imports import imports_of
from autograder.course.outline import outline
from autograder.course.parts import OWN_FOLDER, PUBLIC_FILE, module_name
from autograder.course.settings import settings_of
from autograder.course.sources import unix_lines


def check_prints(config: Config) -> dict[str, str]:
    """Return a hash for each part that students write, of its rules and its public cases."""
    prints = {}
    for name in config.enabled:
        settings = settings_of(config, name, secret_cases=False)
        cases = sorted(json.dumps(case | {"name": ""}, sort_keys=True) for case in settings.cases)
        files = _files_used(config, module_name(name, config.own_folder(name)))
        rules = [_rules_in(file, files[file].read_bytes()) for file in sorted(files)]
        everything = json.dumps([cases, settings.drawn, rules], sort_keys=True)
        prints[name] = hashlib.sha256(everything.encode()).hexdigest()[:12]
    return prints


def _files_used(config: Config, module: str) -> dict[str, Path]:
    """Follow a part's imports through the homework, and add the data that lies in its packages."""
    own = {
        f"{module_name(name, folder).replace('.', '/')}.py": folder / PUBLIC_FILE
        for name in config.parts
        if (folder := config.own_folder(name))
    }
    used: dict[str, Path] = {}
    waiting = [module]
    for name in waiting:
        stem = name.replace(".", "/")
        for file in (f"{stem}.py", f"{stem}/__init__.py"):
            path = own.get(file, ROOT / file)
            if file in used or not _is_homework(file) or not path.is_file():
                continue
            used[file] = path
            for imported in imports_of(file, path.read_bytes()):
                waiting += [imported, imported.rpartition(".")[0]]
            if path.name == "__init__.py":
                used |= {f"{stem}/{data.name}": data for data in path.parent.glob("*.json")}
    return used


def _is_homework(file: str) -> bool:
    """The rest of support/ runs checks and shows results, and is the same for any homework."""
    folder = file.rpartition("/")[0]
    if folder == "support":
        return file != "support/course.py"
    return folder.startswith("support/checks/parts") and "/viewer" not in folder


@cache
def _rules_in(file: str, content: bytes) -> str:
    if file.endswith(".py"):
        return " ".join(outline(content, is_own=file.startswith(OWN_FOLDER)))
    return unix_lines(content).decode()
