"""The manual, which an install carries with it."""

from __future__ import annotations

from pathlib import Path

from autograder import ROOT, StaffError

PACKED = ROOT / "autograder" / "manual"
FOLDER = PACKED if PACKED.is_dir() else ROOT / "docs"
FIRST = "new-term"


def contents() -> str:
    pages = _pages()
    width = max(map(len, pages))
    titles = {name: page(name).partition("\n")[0].lstrip("# ") for name in pages}
    rows = [f"  {name:{width}}  {title}" for name, title in titles.items()]
    return "\n".join(
        [
            f"Read a page with `searchlab manual PAGE`. Begin with {FIRST}.\n",
            *rows,
            f"\nThe pages, and the example courses that they mention, are in {FOLDER}",
        ]
    )


def page(name: str) -> str:
    pages, wanted = _pages(), Path(name.lower()).stem
    if wanted not in pages:
        raise StaffError(f"the manual has no page {name!r}; choose from {', '.join(pages)}")
    return pages[wanted].read_text(encoding="utf-8").rstrip()


def _pages() -> dict[str, Path]:
    paths = sorted(FOLDER.glob("*.md"), key=lambda path: (path.stem != FIRST, path.stem))
    if not paths:
        raise StaffError("this copy of searchlab has no manual: a staff zip leaves it out")
    return {path.stem: path for path in paths}
