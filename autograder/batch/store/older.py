"""Loads what earlier runs left in a class's folder, in today's form whichever version made it.

Version 1.0 kept no manifest, 1.1 kept no state, and 1.2 wrote its state and results in format 1.
"""

import csv
import html
import io
import json
import re
import zipfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from autograder import StaffError
from autograder.batch.folders import (
    FEEDBACK_ZIP,
    GRADEBOOK,
    MARKS,
    REPORT,
    UNFINISHED,
    ClassFolder,
    result_name,
)
from autograder.batch.marks.adjustments import TOTAL
from autograder.batch.read.sheet import ENCODING, from_text, parse_number
from autograder.batch.read.sources import read_names
from autograder.batch.read.sources.interface import Piece
from autograder.batch.rows import GradedUpload, Mark, OtherUpload, Person, Record, StoredRow, keys
from autograder.batch.store import CLASS, History, Homework, PastMark, State
from support.checks.grading.report import NOT_WRITTEN

TOTAL_IN_REPORT = re.compile(r"<p>.* graded\.\s+The median of .*? out of ([\d.]+)\. ")
PART_IN_REPORT = re.compile(r'<tr><td>([^<]+)</td><td class="number">[\d.]+ / ([\d.]+)</td>')
UNREADABLE = (OSError, ValueError, LookupError, TypeError, csv.Error, zipfile.BadZipFile)
FIRST_COLUMNS = ["submission", "name", "sid", "email", "score"]
Line = dict[str, str]  # of a gradebook


def load_state(out: ClassFolder) -> State:
    path = out.folder / CLASS
    if not path.exists():
        return _state_from_gradebook(out.folder)
    try:
        state = msgspec.convert(json.loads(path.read_bytes()), State)
    except (ValueError, msgspec.ValidationError) as error:
        raise StaffError(
            f"{path} is damaged, or from a later version ({error}). Restore it, or delete it to go "
            "on from gradebook.csv, without the earlier marks"
        ) from None
    if state.format == 1:
        _bring_to_format_2(state, out)
    is_unfinished = (out.folder / UNFINISHED).exists()  # then a result may be newer than the state
    for row in (row for row in state.rows if not row.mark.error):
        result = out.result(row.name) if is_unfinished else {}
        newer = result.get("extra_data", {}).get("mark")
        mark = msgspec.convert(newer, Mark) if newer else row.mark
        # Format 1 did not tell unwritten work from a mistake.
        faults = (f._replace(is_mistake=False) if f.id in NOT_WRITTEN else f for f in mark.faults)
        row.mark = replace(mark, faults=tuple(faults))
    return state


def written_by_1_0(folder: Path, name: str, content: bytes) -> bool:
    """Say whether that version wrote this file, judging by what the file holds."""
    with suppress(*UNREADABLE):
        if name == REPORT:
            return b": the class</title>" in content and b"export's</h2>" in content
        if name == GRADEBOOK:
            return _agrees_with_results(folder, content)
        return name.startswith("results/") and "fingerprint" in json.loads(content)["extra_data"]
    return False


def add_to_manifest(out: ClassFolder) -> None:
    """Record the files of version 1.0 while they still agree with each other."""
    results = (f"results/{path.name}" for path in (out.folder / "results").iterdir())
    for name in (GRADEBOOK, REPORT, *results):
        if name not in out.hashes and out.is_ours(name):
            out.write(name, (out.folder / name).read_bytes())


def older_roster(out: ClassFolder) -> Path | None:
    """Version 1.1 kept no roster, but its marks.csv is one."""
    return out.folder / MARKS if out.is_ours(MARKS) else None


def keeps_its_page(result: dict[str, Any], is_adjusted: bool) -> bool:
    """Say whether a page drawn anew would be worse: a result of 1.1 lacks the student's code."""
    return not result or not (is_adjusted or "code" in result.get("extra_data", {}))


def todays_result(result: dict[str, Any]) -> dict[str, Any]:
    """Format 1 stored each part's list of faults apart. Now it is the part's first test."""
    extra = result.get("extra_data", {})
    for part, visibility, text in reversed(extra.get("faults", ())):
        test = {"name": part, "tags": [part], "visibility": visibility, "status": "failed"}
        result["tests"].insert(0, test | {"output": text.partition("\n")[2]})
    return result


def _bring_to_format_2(state: State, out: ClassFolder) -> None:
    """Format 1 did not say what any mark was out of, but the report and the results show it."""
    with suppress(OSError, ValueError):
        page = (out.folder / REPORT).read_text("utf-8")
        state.points = {part: float(points) for part, points in PART_IN_REPORT.findall(page)}
        if total := TOTAL_IN_REPORT.search(page):
            state.points[TOTAL] = float(total[1])
    for row in (row for row in state.rows if row.mark.work):
        points: dict[str, float] = defaultdict(float)
        for test in out.result(row.name).get("tests", ()):
            points[test["tags"][0]] += test.get("max_score", 0)
        row.uploads = [GradedUpload.of(row.record, row.mark, points or state.points)]
    state.format = 2


def _state_from_gradebook(folder: Path) -> State:
    """Rebuild the class from its gradebook, if there is one."""
    try:
        parts, lines = _read_gradebook((folder / GRADEBOOK).read_bytes())
    except UNREADABLE:
        return State()
    state, pieces = State(homework=Homework(_title(folder), parts)), _pieces(folder)
    written = datetime.fromtimestamp((folder / GRADEBOOK).stat().st_mtime).astimezone()
    by_name = defaultdict(list)
    for line in (line for line in lines if line["submission"]):
        by_name[line["submission"]].append(line)
    for name, members in by_name.items():
        line, piece = members[0], pieces.get(name)
        final = parse_number(line.get("final_score", line["score"]))
        mark = _mark(folder, name, line, parts)
        people = [piece.person] if piece else [p for p in map(_person, members) if p.keys]
        record = Record(tuple(people), score=parse_number(line["export_score"]))
        if line.get("late") and final is not None:
            share = min(1, final / mark.score) if mark.score else 1
            earlier = [OtherUpload(None, final, has_penalty=True)] * (final > mark.score)
            record = replace(record, flagged_late=True, late_share=share, history=tuple(earlier))
        state.rows.append(StoredRow(name, record, mark, name, piece.feedback if piece else ""))
        past = PastMark(written, final, {part: parse_number(line[part]) for part in parts})
        state.histories += [History(person, name, [past]) for person in people or [Person()]]
    return state


def _read_gradebook(content: bytes) -> tuple[list[str], list[Line]]:
    """Return the parts and the lines."""
    headings, *lines = csv.reader(io.StringIO(content.decode(ENCODING), newline=""))
    parts = headings[len(FIRST_COLUMNS) : headings.index("export_score")]
    if headings[: len(FIRST_COLUMNS)] != FIRST_COLUMNS or "error" not in headings:
        raise ValueError("it is not a gradebook")
    return parts, [dict(zip(headings, map(from_text, line), strict=True)) for line in lines]


def _result(folder: Path, name: str) -> Mark:
    return Mark.of(json.loads((folder / result_name(name)).read_bytes()))


def _mark(folder: Path, name: str, line: Line, parts: list[str]) -> Mark:
    if line["error"]:
        return Mark.failed("not graded", line["error"])
    mark = Mark(
        parse_number(line["score"]) or 0, {part: parse_number(line[part]) or 0 for part in parts}
    )
    with suppress(*UNREADABLE):
        mark = _result(folder, name)
    copies = (path for path in sorted(folder.glob("to-mark/*/*")) if path.stem == name)
    return replace(mark, to_mark={p.parent.name: p.relative_to(folder).as_posix() for p in copies})


def _person(line: Line) -> Person:
    sid, email = line["sid"], line["email"]
    return Person(line["name"], sid, email, keys(sid=sid, email=email))


def _pieces(folder: Path) -> dict[str, Piece]:
    """The names in feedback.zip are all that is left of the download's ids."""
    with suppress(*UNREADABLE), zipfile.ZipFile(folder / FEEDBACK_ZIP) as archive:
        paths = [name.partition("/") for name in archive.namelist()]
        files, folders = ({top for top, slash, _ in paths if slash == kind} for kind in ("", "/"))
        return {each.submission: each for each in read_names(files, folders).values()}
    return {}


def _title(folder: Path) -> str | None:
    with suppress(*UNREADABLE):
        found = re.findall("<title>(.*): the class</title>", (folder / REPORT).read_text("utf-8"))
        return html.unescape(found[0])
    return None


def _agrees_with_results(folder: Path, content: bytes) -> bool:
    parts, lines = _read_gradebook(content)
    for line in lines:
        figures = [line["score"], *(line[part] for part in parts)]
        expected = [""] * len(figures)
        if not line["error"]:
            mark = _result(folder, line["submission"])
            expected = [f"{mark.score:g}", *(f"{mark.parts[part]:g}" for part in parts)]
        if figures != expected or "final_score" in line:
            return False
    return bool(lines)
