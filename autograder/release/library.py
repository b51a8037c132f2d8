"""Chooses the files of support/ that students get: a part ships if it is on, or is imported."""

from __future__ import annotations

from autograder import ROOT
from autograder.course.config import Config
from autograder.course.imports import imports_of, module_of
from autograder.course.named import Files
from autograder.course.parts import PUBLIC_FILE, module_name, part_names
from autograder.course.sources import read_folder, unix_lines


def support_files(config: Config, starters: Files) -> Files:
    files = {f"support/{name}": data for name, data in read_folder(ROOT / "support").items()}
    # `play` is among the searches' files, which other parts may import.
    if not any(hasattr(config.public_part(name), "algorithms") for name in config.on):
        files = {name: data for name, data in files.items() if "/viewer/play/" not in name}
    optional = {module_name(name) for name in (*part_names(), "searches")}
    for name in config.parts:
        if folder := config.own_folder(name):
            optional.add(module := module_name(name, folder))
            files[f"{module.replace('.', '/')}.py"] = unix_lines(
                (folder / PUBLIC_FILE).read_bytes()
            )
    part_in = {name: _within(module_of(name), optional) for name in files}
    wanted = {None, *(module_name(name, config.own_folder(name)) for name in config.on)}
    shipped: Files = {}
    while more := {n: files[n] for n in files if part_in[n] in wanted and n not in shipped}:
        for name, data in (more if shipped else more | starters).items():
            wanted |= {_within(module, optional) for module in imports_of(name, data)}
        shipped |= more
    return shipped


def _within(module: str, packages: set[str]) -> str | None:
    return next((each for each in packages if f"{module}.".startswith(f"{each}.")), None)
