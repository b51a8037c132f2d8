"""Gradescope's export: plain folders, with a list of their students, times and scores."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from autograder.batch.common.people import OtherUpload, Person, Record, keys
from autograder.batch.read.download import StudentWork
from autograder.batch.read.loose_yaml import read_entries
from autograder.batch.read.sources.plain import PlainFolders
from autograder.batch.read.times import time_or_none
from autograder.batch.read.tree import TreeNode
from autograder.grading.metadata import finite_number
from support.checks.uploads.listing import Item, is_archive

METADATA = "submission_metadata.yml"
SUBMISSION = re.compile(r"submission_\d+")
FIELDS = (":submitters", ":created_at", ":score", ":results")


class Gradescope(PlainFolders):
    def is_download(self) -> bool:
        return self.metadata is not None

    def claims(self, node: TreeNode) -> bool:
        is_listed = SUBMISSION.fullmatch(node.name) or node.name in self.records
        return node is self.metadata or bool(is_listed and self.download.may_be_work(node))

    @cached_property
    def metadata(self) -> TreeNode | None:
        files = (node for node in self.folder.children if not node.is_folder and node.files.items)
        return next((node for node in files if node.name == METADATA), None)

    @cached_property
    def records(self) -> dict[str, Record]:
        if not self.metadata:
            return {}
        records, warnings = read_metadata(self.metadata.files.items[0], self.download.with_history)
        self.download.warnings += warnings
        return records

    def take(self, nodes: list[TreeNode]) -> list[TreeNode]:
        return super().take(nodes) if self.metadata else nodes

    def submissions(self, nodes: Iterable[TreeNode]) -> list[StudentWork]:
        """Give each submission its record, and each record a submission."""
        found, unused = [], dict(self.records)
        for work in super().submissions(nodes):
            key = work.name.partition(".")[0] if is_archive(work.name) else work.name
            unused.pop(key, None)
            found.append(replace(work, record=self.records.get(key, Record())))
        nameless = [work.name for work in found if not work.record.people]
        for problem, names in (
            ("has no readable entry for these, so their names are missing", nameless),
            ("lists these, but their files are not there", list(unused)),
        ):
            if names:
                self.download.warnings.append(f"{METADATA} {problem}: {', '.join(sorted(names))}")
        return found + [StudentWork(n, self.folder.path / n, None, r) for n, r in unused.items()]


def read_metadata(item: Item, with_history: bool) -> tuple[dict[str, Record], list[str]]:
    """Return a record for each entry, and warnings. Skipping the history saves much time."""
    records, wanted = {}, (*FIELDS, ":history") if with_history else FIELDS
    try:
        with item.opener() as stream:
            encoding = json.detect_encoding(stream.read(4))
        with io.TextIOWrapper(item.opener(), encoding, "replace") as lines:
            for name, fields in read_entries(lines, wanted):
                # A line of a student's output may look like an entry.
                if SUBMISSION.fullmatch(name) or _get(fields, ":submitters"):
                    records[name] = _record(fields)
    except Exception as error:  # a damaged archive fails in a dozen ways
        return records, [f"{METADATA} could not be read to its end ({type(error).__name__})."]
    return records, []


def _record(fields: Any) -> Record:
    results = _get(fields, ":results")
    # Our grader notes the deadline in its result when it applies rules of its own.
    due = time_or_none(_get(_get(results, "extra_data"), "due"))
    return Record(
        people=tuple(p for p in map(_person, _each(fields, ":submitters")) if p.label),
        verified=True,
        score=finite_number(_get(fields, ":score")),
        parts=_parts(results),
        submitted=time_or_none(_get(fields, ":created_at")),
        due=due,
        history=tuple(_other_upload(each, bool(due)) for each in _each(fields, ":history")),
    )


def _parts(results: Any) -> dict[str, float]:
    parts: dict[str, float] = defaultdict(float)
    for test in _each(results, "tests"):
        part = next(iter(_each(test, "tags")), None) or _text(test, "name").partition(":")[0]
        if isinstance(part, str) and (score := finite_number(_get(test, "score"))) is not None:
            parts[part] = round(parts[part] + score, 6)
    return dict(parts)


def _other_upload(fields: Any, under_our_rules: bool) -> OtherUpload:
    submitted = time_or_none(_get(fields, ":created_at"))
    if parts := _parts(_get(fields, ":results")):  # a late penalty is only ever in the total
        return OtherUpload(submitted, round(sum(parts.values()), 6), has_penalty=False)
    return OtherUpload(submitted, finite_number(_get(fields, ":score")) or 0, under_our_rules)


def _person(fields: Any) -> Person:
    name, sid, email = (_text(fields, key) for key in (":name", ":sid", ":email"))
    return Person(name, sid, email, keys(sid=sid, email=email))


# Any value may be of any type, in a damaged file.


def _get(fields: Any, key: str) -> Any:
    return fields.get(key) if isinstance(fields, dict) else None


def _each(fields: Any, key: str) -> list[Any]:
    return value if isinstance(value := _get(fields, key), list) else []


def _text(fields: Any, key: str) -> str:
    return value.strip() if isinstance(value := _get(fields, key), str) else ""
