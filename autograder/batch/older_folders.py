"""Opens a class's folder from version 1.0, which kept no manifest, or 1.1, which kept no state."""

from __future__ import annotations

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

from autograder.batch.changes import History, PastMark
from autograder.batch.downloads import Piece, read_names
from autograder.batch.gradebook import AFTER_PARTS, BEFORE_PARTS
from autograder.batch.marks import Mark
from autograder.batch.out_folder import FEEDBACK_ZIP, GRADEBOOK, REPORT, result_name
from autograder.batch.people import OtherUpload, Person, Record, keys
from autograder.batch.rows import Row
from autograder.batch.sheet import ENCODING, from_text, number
from autograder.batch.state import Homework, State

UNREADABLE = (OSError, ValueError, LookupError, TypeError, csv.Error, zipfile.BadZipFile)
Line = dict[str, str]  # of a gradebook


def written_by_1_0(folder: Path, name: str, content: bytes) -> bool:
    """Say whether that version wrote this file, judging by what the file holds."""
    with suppress(*UNREADABLE):
        if name == REPORT:
            return b": the class</title>" in content and b"export's</h2>" in content
        if name == GRADEBOOK:
            return _agrees_with_results(folder, content)
        return name.startswith("results/") and "fingerprint" in json.loads(content)["extra_data"]
    return False


def state_of(folder: Path) -> State:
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
        final = number(line.get("final_score", line["score"]))
        mark = _mark(folder, name, line, parts)
        people = [piece.person] if piece else [p for p in map(_person, members) if p.keys]
        record = Record(tuple(people), score=number(line["export_score"]))
        if line.get("late") and final is not None:
            share = min(1, final / mark.score) if mark.score else 1
            earlier = [OtherUpload(None, final, has_penalty=True)] * (final > mark.score)
            record = replace(record, flagged_late=True, late_share=share, history=tuple(earlier))
        state.rows.append(Row(name, record, mark, name, piece.feedback if piece else ""))
        past = PastMark(written, final, {part: number(line[part]) for part in parts})
        state.histories += [History(person, name, [past]) for person in people or [Person()]]
    return state


def _read_gradebook(content: bytes) -> tuple[list[str], list[Line]]:
    """Return the parts and the lines."""
    headings, *lines = csv.reader(io.StringIO(content.decode(ENCODING), newline=""))
    parts = headings[len(BEFORE_PARTS) : headings.index(AFTER_PARTS[0])]
    if headings[: len(BEFORE_PARTS)] != list(BEFORE_PARTS) or AFTER_PARTS[1] not in headings:
        raise ValueError("it is not a gradebook")
    return parts, [dict(zip(headings, map(from_text, line), strict=True)) for line in lines]


def _result(folder: Path, name: str) -> Mark:
    return Mark.of(json.loads((folder / result_name(name)).read_bytes()))


def _mark(folder: Path, name: str, line: Line, parts: list[str]) -> Mark:
    if line["error"]:
        return Mark.failed("not graded", line["error"])
    mark = Mark(number(line["score"]) or 0, {part: number(line[part]) or 0 for part in parts})
    with suppress(*UNREADABLE):
        mark = _result(folder, name)
    copies = (path for path in sorted(folder.glob("to-mark/*/*")) if path.stem == name)
    return replace(mark, to_mark={p.parent.name: p.relative_to(folder).as_posix() for p in copies})


def _person(line: Line) -> Person:
    sid, email = line["sid"], line["email"]
    return Person(line["name"], sid, email, keys(sid=sid, email=email))


def _pieces(folder: Path) -> dict[str, Piece]:
    """The names in feedback.zip are all that is left of the ids of Canvas or Moodle."""
    with suppress(*UNREADABLE), zipfile.ZipFile(folder / FEEDBACK_ZIP) as archive:
        paths = [name.partition("/") for name in archive.namelist()]
        files, folders = ({top for top, slash, _ in paths if slash == kind} for kind in ("", "/"))
        return {f"{each.name}_{each.id}": each for each in read_names(files, folders).values()}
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
            expected = [
                f"{points:g}" for points in (mark.score, *map(mark.parts.__getitem__, parts))
            ]
        if figures != expected or "final_score" in line:
            return False
    return bool(lines)
