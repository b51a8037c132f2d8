"""Decides what goes into the stencil, the handout and the staff zip. It writes nothing."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path, PurePosixPath

import jinja2
from markdown_it import MarkdownIt

from autograder import ROOT
from autograder.course.config import Config, public_part
from autograder.course.parts import module_name
from autograder.release import Files
from autograder.release.stencil import read_folder, starter_files, stencil
from support.checks.parts import SHARED
from support.course import Course
from support.files import fingerprint

__all__ = ["course", "handout", "read_folder", "staff", "stencil"]

TEMPLATES = ROOT / "autograder" / "handout"
# Stored under other names, so that git and packaging tools do not act on them here.
RENAMED = {"gitignore": ".gitignore", "workflow.yml": ".github/workflows/check.yml"}


def handout(config: Config) -> Files:
    files = starter_files(config)
    for name, data in read_folder(ROOT / "support").items():
        path = PurePosixPath(name).with_suffix("").parts
        if path[:2] != ("checks", "parts") or path[2] in (
            "__init__",
            "puzzle",
            *SHARED,
            *config.enabled,
        ):
            files[f"support/{name}"] = data
    shipped = {name: fingerprint(data) for name, data in files.items()}
    files["support/course.json"] = replace(course(config), shipped=shipped).to_json().encode()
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
