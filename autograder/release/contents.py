"""Decides what goes into the handout and the staff zip. It writes nothing."""

from __future__ import annotations

from dataclasses import replace

import msgspec

from autograder import ROOT, StaffError
from autograder.course import Course
from autograder.course.build_id import our_files
from autograder.course.config import FILE_NAME, read_toml
from autograder.course.files import Files, packed_name, read_folder, unix_lines
from autograder.course.parts import CoursePart, homework, part_names
from autograder.course.public_checks import check_prints, imports_of, module_of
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
}


def handout(course: Course) -> Files:
    starters = course.stencil.starter
    ours = _support_files(course)
    ours["support/course.py"] = ours["support/course.py"].replace(
        f"GRADING_PYTHON = {GRADING_PYTHON}".encode(),
        f"GRADING_PYTHON = {course.grading_python}".encode(),
    )
    shipped = {name: fingerprint(data) for name, data in (starters | ours).items()}
    settings = assignment(course)
    defines = {name: defined_in(starters.get(name, b"")) for name in settings.files.values()}
    settings = replace(settings, shipped=shipped, defines=defines, checks=check_prints(course))
    ours["support/course.json"] = settings.to_json().encode()
    usual = _usual_files(course)
    text, pictures = assignment_text(course, usual | starters | ours)
    ours |= text
    taken = {name.partition("/")[0].lower() for name in ours}
    if clashes := [name for name in starters if name.partition("/")[0].lower() in taken]:
        raise StaffError(
            f"{course.file}: the handout's {clashes[0].partition('/')[0]} is ours: give your "
            f"{clashes[0]} another name, or open the assignment's text with handout.intro"
        )
    return usual | pictures | starters | ours


def _support_files(course: Course) -> Files:
    """Choose the files of support/. Those of a part ship if it is on, or if they are imported."""
    files = {f"support/{name}": data for name, data in read_folder(ROOT / "support").items()}
    # `play` is among the searches' files, which other parts may import.
    if not any(homework().is_search(course.public_part(name)) for name in course.on):
        files = {name: data for name, data in files.items() if "/viewer/play/" not in name}
    files |= {name: unix_lines(path.read_bytes()) for name, path in course.own_files.items()}
    ours = (CoursePart(name=name) for name in (*part_names(), "searches"))
    optional = {part.module for part in (*ours, *course.parts.values())}
    part_in = {name: _within(module_of(name), optional) for name in files}
    wanted = {None, *(course.parts[name].module for name in course.on)}
    shipped: Files = {}
    while more := {n: files[n] for n in files if part_in[n] in wanted and n not in shipped}:
        for name, data in (more if shipped else more | course.stencil.starter).items():
            wanted |= {_within(module, optional) for module in imports_of(name, data)}
        shipped |= more
    return shipped


def _within(module: str, packages: set[str]) -> str | None:
    return next((each for each in packages if f"{module}.".startswith(f"{each}.")), None)


def _usual_files(course: Course) -> Files:
    """Return the settings for editors, git and pip."""
    python = "{}.{}".format(*course.grading_python).encode()
    usual = read_folder(TEMPLATES / "files")
    usual = {name: data.replace(b"GRADING_PYTHON", python) for name, data in usual.items()}
    if not course.handout.workflow:
        del usual["workflow.yml"]
    renamed = {name: RENAMED.get(name, name).replace("vscode/", ".vscode/") for name in usual}
    return {renamed[name]: data for name, data in usual.items()}


def assignment(course: Course) -> Assignment:
    """The settings that students get."""
    graded = {name: course.public_part(name).file for name in course.enabled}
    return Assignment(
        points={name: course.parts[name].points for name in course.enabled},
        files={name: file for name, file in graded.items() if file},
        limits=course.worker_limits,
        modules={name: course.parts[name].module for name in (*course.given, *course.enabled)},
        settings={
            name: replace(course.settings(name, secret_cases=False), mutants={}, drawn={})
            for name in course.enabled
        },
        slips=course.slip_policy,
        submit_to=course.submit_to,
        submit_by_push=course.submit_by_push,
    )


def staff(course: Course) -> Files:
    """Our code, the config, and of the course's folder only the files that the config names."""
    files = {name: unix_lines((ROOT / name).read_bytes()) for name in our_files()}
    files |= {f"stencil/{name}": data for name, data in course.stencil.starter.items()}
    files |= {packed_name(name): path.read_bytes() for name, path in course.named.items()}
    in_wheel = ROOT / "autograder" / "setup.sh"
    top = in_wheel if in_wheel.exists() else ROOT / "setup.sh", ROOT / "autograder/run_autograder"
    files |= {
        path.name: unix_lines(path.read_bytes()) for path in (*top, ROOT / "requirements.txt")
    }
    return files | {FILE_NAME: _with_seed(course)}


def _with_seed(course: Course) -> bytes:
    """Return the config as it is written, but with its seed if that is kept beside it."""
    tables, seed = read_toml(course.file), course.unseen.seed
    if (unseen := tables.get("unseen", {})).get("seed") == seed:
        return course.file.read_bytes()
    return msgspec.toml.encode(tables | {"unseen": unseen | {"seed": seed}})
