"""The manual, which an install carries with it."""

from __future__ import annotations

from pathlib import Path

from autograder import ROOT, StaffError

IN_WHEEL = ROOT / "autograder" / "manual"
FOLDER = IN_WHEEL if IN_WHEEL.is_dir() else ROOT / "docs"
FIRST_PAGES = ("new-term", "development")  # of the manual, and of its internals


def contents() -> str:
    pages = _pages()
    lines = {
        FOLDER: [f"Read a page with `searchlab manual PAGE`. Begin with {FIRST_PAGES[0]}.\n"],
        FOLDER / "internals": ["\nInternals, for those who change searchlab:\n"],
    }
    for name, path in pages.items():
        title = page(name).partition("\n")[0].lstrip("# ")
        lines[path.parent].append(f"  {name:{max(map(len, pages))}}  {title}")
    end = f"\nThe pages, and the example courses that they mention, are in {FOLDER}"
    return "\n".join([*lines[FOLDER], *lines[FOLDER / "internals"], end])


def page(name: str) -> str:
    pages, wanted = _pages(), Path(name.lower()).stem
    if wanted not in pages:
        raise StaffError(f"the manual has no page {name!r}; choose from {', '.join(pages)}")
    return pages[wanted].read_text(encoding="utf-8").rstrip()


def _pages() -> dict[str, Path]:
    paths = [*FOLDER.glob("*.md"), *FOLDER.glob("internals/*.md")]
    if not paths:
        raise StaffError("this copy of searchlab has no manual: a staff zip leaves it out")
    paths.sort(key=lambda path: (path.parent, path.stem not in FIRST_PAGES, path.stem))
    return {path.stem: path for path in paths}
