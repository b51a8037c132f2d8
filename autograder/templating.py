"""The one way in which Jinja is set up, for the handout and for a class's pages."""

from __future__ import annotations

from pathlib import Path

import jinja2

from support.checks.text import counted


def environment(folder: Path) -> jinja2.Environment:
    """Values are escaped in HTML, None shows as nothing, and 2.0 as 2."""
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=jinja2.select_autoescape(["html"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        finalize=_shown,
    )
    jinja.filters["counted"] = jinja.globals["counted"] = counted
    return jinja


def _shown(value: object) -> object:
    if value is None:
        return ""
    return f"{round(value, 3):g}" if isinstance(value, float) else value
