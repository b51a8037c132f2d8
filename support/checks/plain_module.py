"""Reads a part from its module, which may declare a PART or be written as plain attributes."""

from __future__ import annotations

from types import ModuleType

from support.checks.part import Command, Part


def part_of(module: ModuleType | Part, public: Part | None = None) -> Part:
    """Return the part. A staff module of plain attributes leaves the rest to the `public` part."""
    if isinstance(module, Part):
        return module
    given = vars(module)
    if isinstance(part := given.get("PART"), Part):
        return part
    commands = []
    if "print_table" in given:
        options = given.get("add_table_options", lambda parser: None)
        commands.append(Command("table", "print a table", module.print_table, options))
    return Part(
        checks=module.CHECKS,
        grade=module.grade,
        file=module.FILE,
        extra_files=given.get("EXTRA_FILES", public.extra_files if public else ()),
        local_note=next((given[key] for key in given if key.startswith("ONLY_GRADE")), ""),
        scored_locally=given.get("SCORED", True),
        uses_seed=given.get("UNSEEN", True),
        commands=commands,
    )
