"""Renders the pages in templates/, each as one file that needs nothing else."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2

from autograder.templating import environment

TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    jinja = environment(TEMPLATES)
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    jinja.globals |= {"script": script, "script_hash": script_hash}
    jinja.filters |= {"link": _link, "anchor": anchor}
    return jinja


def anchor(where: str) -> str:
    """Return the id, on a feedback page, of a place such as "search.py, line 5"."""
    return _link(where.replace(", line ", "-L"))


def _link(name: str) -> str:
    return quote(name, errors="surrogateescape")
