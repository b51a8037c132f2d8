"""The list of sources. The rest of batch knows them only through this module."""

import re
from collections.abc import Collection
from pathlib import Path

from autograder import StaffError
from autograder.batch.read.download import TreeNode
from autograder.batch.read.roster import Roster
from autograder.batch.read.sheet import read_sheet
from autograder.batch.read.sources.canvas import Canvas
from autograder.batch.read.sources.gradescope import Gradescope
from autograder.batch.read.sources.interface import Piece, Source
from autograder.batch.read.sources.moodle import Moodle
from autograder.batch.read.sources.plain import PlainFolders
from autograder.batch.rows import Person

#: In this order, each takes its entries of a folder, and is asked whether a roster is its own.
SOURCES: tuple[type[Source], ...] = (Moodle, Canvas, Gradescope, PlainFolders)

# Systems that we do not read, with the start of each name in their downloads. Blackboard writes
# "attempt" in the site's language.
UNSUPPORTED = {
    "Brightspace": re.compile(r"(?P<student>\d+)-\d+ ?- ?\S.*[ _]-[ _].*\d\d"),
    "Blackboard": re.compile(r"(?P<student>.+?_.+?)_(attempt_\d|[^\W\d_]+_\d{4}(-\d\d){5})"),
}
HOW_TO_LAY_OUT = """\
For any system but Gradescope, Canvas and Moodle, give each student a folder that is named after
their account or id, with each file under the name that the student gave it:

    submissions/abc123/search.py
    submissions/xyz789/work.zip

Then pass that folder, and as --roster a plain CSV with the same accounts or ids:

    name,id,account
    Student One,0012,abc123
    Student Two,0047,xyz789"""


def unsupported_system(folder: TreeNode, least_students: int = 1) -> str | None:
    """Name the system that gave at least half of a folder's entries their names, if one did."""
    names = [node.name for node in folder.children]
    for system, pattern in UNSUPPORTED.items():
        students = [found["student"] for found in map(pattern.match, names) if found]
        if 2 * len(students) >= len(names) and len(set(students)) >= least_students:
            return system
    return None


def read_roster(
    path: Path, submitters: Collection[Person] = (), with_times: bool = False
) -> Roster:
    """`submitters` show which source the download is from, and so which ids to go by."""
    kinds = {kind for person in submitters for kind, _ in person.keys}
    # Reversed, so that Canvas's ids come before Moodle's if the class has both.
    origin = next((s.roster for s in reversed(SOURCES) if kinds & {*s.id_kinds}), Roster)
    sheet = read_sheet(path, origin.header_rank, "an id, an email or an account")
    id_headings = {s.id_kinds[0]: s.id_headings for s in SOURCES if s.id_headings}
    # GitHub Classroom's roster is a plain one, although it has a column "identifier".
    choices = [s.roster for s in SOURCES] if sheet.column("githubusername") is None else [Roster]
    rosters = (kind(sheet, submitters, kind is origin, with_times, id_headings) for kind in choices)
    roster = next(roster for roster in rosters if roster.fits())
    if not roster.lines:
        raise StaffError(f"{path} lists nobody")
    return roster


def read_names(files: Collection[str], folders: Collection[str]) -> dict[str, Piece]:
    """Read those names in one folder that say whose they are."""
    return Canvas.read_names(files, folders, ()) | Moodle.read_names(files, folders, ())
