"""Decides what goes into the handout and the staff zip. It writes nothing."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import msgspec

from autograder import ROOT, StaffError
from autograder.course.build_id import our_files
from autograder.course.config import FILE_NAME, Config, packed_name, read_toml
from autograder.course.named import Files, named_files
from autograder.course.parts import module_name
from autograder.course.public_checks import check_prints
from autograder.course.settings import settings_of
from autograder.course.sources import read_folder, unix_lines
from autograder.course.stencil import starter_files
from autograder.course.terms import for_support
from autograder.release.library import support_files
from autograder.release.text import TEMPLATES, assignment_text
from support.checks.files import fingerprint
from support.checks.grading.assignment import Assignment
from support.checks.uploads.choosing import defined_in
from support.course import GRADING_PYTHON

# Stored under other names, so that git and packaging tools do not act on them here.
RENAMED = {
    "gitignore": ".gitignore",
    "workflow.yml": ".github/workflows/check.yml",
    "devcontainer.json": ".devcontainer/devcontainer.json",
    **{
        f"vscode/{n}.json": f".vscode/{n}.json"
        for n in ("extensions", "launch", "settings", "tasks")
    },
}


def handout(config: Config) -> Files:
    starters = starter_files(config)
    ours = support_files(config, starters)
    ours |= {name: path.read_bytes() for name, path in for_support(config).items()}
    ours["support/course.py"] = ours["support/course.py"].replace(
        f"GRADING_PYTHON = {GRADING_PYTHON}".encode(),
        f"GRADING_PYTHON = {config.grading_python}".encode(),
    )
    shipped = {name: fingerprint(data) for name, data in (starters | ours).items()}
    settings = course(config)
    defines = {name: defined_in(starters.get(name, b"")) for name in settings.files.values()}
    settings = replace(settings, shipped=shipped, defines=defines, checks=check_prints(config))
    ours["support/course.json"] = settings.to_json().encode()
    usual = _usual_files(config)
    text, pictures = assignment_text(config, usual | starters | ours)
    ours |= text
    taken = {name.partition("/")[0].lower() for name in ours}
    if clashes := [name for name in starters if name.partition("/")[0].lower() in taken]:
        raise StaffError(
            f"{config.file}: the handout's {clashes[0].partition('/')[0]} is ours: give your "
            f"{clashes[0]} another name, or open the assignment's text with handout.intro"
        )
    return usual | pictures | starters | ours


def _usual_files(config: Config) -> Files:
    """Return the settings for editors, git and pip."""
    python = "{}.{}".format(*config.grading_python).encode()
    usual = read_folder(TEMPLATES / "files")
    usual = {name: data.replace(b"GRADING_PYTHON", python) for name, data in usual.items()}
    if not config.handout.workflow:
        del usual["workflow.yml"]
    return {RENAMED.get(name, name): data for name, data in usual.items()}


def course(config: Config) -> Assignment:
    """The settings that students get."""
    graded = {name: config.public_part(name).file for name in config.enabled}
    return Assignment(
        points={name: config.parts[name].points for name in config.enabled},
        files={name: file for name, file in graded.items() if file},
        limits=config.worker_limits,
        modules={
            name: module_name(name, config.own_folder(name))
            for name in (*config.given, *config.enabled)
        },
        settings={
            name: replace(settings_of(config, name, secret_cases=False), mutants={}, drawn={})
            for name in config.enabled
        },
        slips=config.slip_policy,
        submit_to=config.submit_to,
        submit_by_push=config.submit_by_push,
    )


def staff(config: Config, config_file: Path) -> Files:
    """Our code, the config, and of the course's folder only the files that the config names."""
    files = {name: unix_lines((ROOT / name).read_bytes()) for name in our_files()}
    files |= {f"stencil/{name}": data for name, data in starter_files(config).items()}
    files |= {packed_name(name): config.path(name).read_bytes() for name in named_files(config)}
    in_wheel = ROOT / "autograder" / "setup.sh"
    top = in_wheel if in_wheel.exists() else ROOT / "setup.sh", ROOT / "autograder/run_autograder"
    files |= {
        path.name: unix_lines(path.read_bytes()) for path in (*top, ROOT / "requirements.txt")
    }
    return files | {FILE_NAME: _with_seed(config_file, config.unseen.seed)}


def _with_seed(config_file: Path, seed: int) -> bytes:
    """Return the config as it is written, unless its seed is kept beside it."""
    tables = read_toml(config_file)
    if (unseen := tables.get("unseen", {})).get("seed") == seed:
        return config_file.read_bytes()
    return msgspec.toml.encode(tables | {"unseen": unseen | {"seed": seed}})
