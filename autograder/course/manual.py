"""The manual, which an install carries with it."""

from __future__ import annotations

from pathlib import Path

from autograder import ROOT, StaffError

PACKED = ROOT / "autograder" / "manual"
FOLDER = PACKED if PACKED.is_dir() else ROOT / "docs"
INTERNALS = FOLDER / "internals"
FIRST, FIRST_INTERNAL = "new-term", "development"


def contents() -> str:
    pages = _pages()
    width = max(map(len, pages))

    def rows(folder: Path) -> list[str]:
        names = (name for name, path in pages.items() if path.parent == folder)
        return [f"  {name:{width}}  {_title(name)}" for name in names]

    return "\n".join(
        [
            f"Read a page with `searchlab manual PAGE`. Begin with {FIRST}.\n",
            *rows(FOLDER),
            "\nInternals, for those who change searchlab:\n",
            *rows(INTERNALS),
            f"\nThe pages, and the example courses that they mention, are in {FOLDER}",
        ]
    )


def page(name: str) -> str:
    pages, wanted = _pages(), Path(name.lower()).stem
    if wanted not in pages:
        raise StaffError(f"the manual has no page {name!r}; choose from {', '.join(pages)}")
    return pages[wanted].read_text(encoding="utf-8").rstrip()


def _title(name: str) -> str:
    return page(name).partition("\n")[0].lstrip("# ")


def _pages() -> dict[str, Path]:
    paths = [*_in_order(FOLDER, FIRST), *_in_order(INTERNALS, FIRST_INTERNAL)]
    if not paths:
        raise StaffError("this copy of searchlab has no manual: a staff zip leaves it out")
    return {path.stem: path for path in paths}


def _in_order(folder: Path, first: str) -> list[Path]:
    return sorted(folder.glob("*.md"), key=lambda path: (path.stem != first, path.stem))
