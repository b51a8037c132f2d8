"""Renders the pages in templates/, each as one file that needs nothing else."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2

TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def counted(amount: float, noun: str, plural: str = "") -> str:
    return f"{_shown(amount)} {noun if amount == 1 else plural or noun + 's'}"


def _shown(value: object) -> object:
    if value is None:
        return ""
    return f"{round(value, 3):g}" if isinstance(value, float) else value


@cache
def _environment() -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    jinja.globals |= {"counted": counted, "script": script, "script_hash": script_hash}
    jinja.filters["link"] = lambda name: quote(name, errors="surrogateescape")
    return jinja
