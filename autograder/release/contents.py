"""Decides what goes into the stencil, the handout and the staff zip. It writes nothing."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path, PurePosixPath

import jinja2
from markdown_it import MarkdownIt

from autograder import ROOT
from autograder.course.config import Config, part_names, public_part
from autograder.course.parts import module_name
from autograder.release import Files, markers
from support.checks.parts import SHARED
from support.course import Course

TEMPLATES = ROOT / "autograder" / "handout"
# Stored under other names, so that git and packaging tools do not act on them here.
RENAMED = {"gitignore": ".gitignore", "workflow.yml": ".github/workflows/check.yml"}


def read_folder(folder: Path) -> Files:
    """Read a folder with Unix line ends, without what tools and editors leave in it."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        litter = any(part.startswith(".") or part == "__pycache__" for part in name.parts)
        if path.is_file() and not litter and not path.name.endswith(("~", ".orig", ".bak")):
            data = path.read_bytes()
            files[name.as_posix()] = data if b"\0" in data else data.replace(b"\r\n", b"\n")
    return files


def stencil(parts_on: Collection[str]) -> Files:
    """Strip the solution, keeping the files that those parts need or that belong to none."""
    needs = {name: _files_of(name) for name in part_names()}
    off = set().union(*needs.values()) - set().union(*(needs[name] for name in parts_on))
    files = {}
    for name, data in read_folder(ROOT / "solution").items():
        if name.endswith(".py"):
            data = markers.strip(
                data.decode("utf-8-sig"), f"solution/{name}", parts_on, needs
            ).encode()
        if name not in off and data.strip():
            files[name] = data
    return files


def _files_of(name: str) -> set[str]:
    part = public_part(name)
    return set(filter(None, (part.file, *part.extra_files, *part.complete_files)))


def handout(config: Config) -> Files:
    files = stencil(config.enabled)
    for name, data in read_folder(ROOT / "support").items():
        path = PurePosixPath(name).with_suffix("").parts
        if path[:2] != ("checks", "parts") or path[2] in (
            "__init__",
            "puzzle",
            *SHARED,
            *config.enabled,
        ):
            files[f"support/{name}"] = data
    files["support/course.json"] = course(config).to_json().encode()
    files |= {
        RENAMED.get(name, name): data for name, data in read_folder(TEMPLATES / "files").items()
    }
    return files | _assignment_text(config)


def course(config: Config) -> Course:
    """The settings that students get."""
    graded = {name: config.public_part(name).file for name in config.enabled}
    return Course(
        points={name: config.parts[name].points for name in config.enabled},
        files={name: file for name, file in graded.items() if file},
        limits=config.worker_limits,
        modules={
            name: module_name(name, config.own_folder(name))
            for name in (*config.given, *config.enabled)
        },
        settings={
            name: replace(config.settings(name, secret_cases=False), mutants={})
            for name in config.enabled
        },
        slips=config.slip_policy,
        submit_to=config.submit_to,
    )


def _assignment_text(config: Config) -> Files:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: f"{value:g}" if isinstance(value, float) else value,
    )
    jinja.globals |= {"config": config, "on": config.enabled, "part": public_part}
    for name in config.enabled:
        jinja.globals |= config.public_part(name).text_values
    text = jinja.get_template("assignment.md").render(total=config.total_points)
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    page = jinja.get_template("page.html").render(body=body)
    return {"README.md": text.encode(), "assignment.html": page.encode()}


def staff(config: Config, config_file: Path) -> Files:
    files = {f"stencil/{name}": data for name, data in stencil(config.enabled).items()}
    for folder in ("autograder", "solution", "support"):
        files |= {f"{folder}/{name}": data for name, data in read_folder(ROOT / folder).items()}
    # A wheel keeps setup.sh inside the package.
    setup = files.pop("autograder/setup.sh", None) or (ROOT / "setup.sh").read_bytes()
    return files | {
        "assignment.toml": config_file.read_bytes(),
        "requirements.txt": (ROOT / "requirements.txt").read_bytes(),
        "run_autograder": files.pop("autograder/run_autograder"),
        "setup.sh": setup.replace(b"\r\n", b"\n"),
    }
