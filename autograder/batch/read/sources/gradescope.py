"""Gradescope's export: plain folders, with a YAML list of their students, times and scores.

We read what we can of that list, however large or damaged it is.
"""

import base64
import io
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import yaml

from autograder.batch.read.download import StudentWork, TreeNode
from autograder.batch.read.sheet import time_or_none
from autograder.batch.read.sources.plain import PlainFolders
from autograder.batch.rows import OtherUpload, Person, Record, keys
from autograder.grading.metadata import finite_number
from support.checks.uploads.listing import Item, is_archive

METADATA = "submission_metadata.yml"
SUBMISSION = re.compile(r"submission_\d+")
FIELDS = (":submitters", ":created_at", ":score", ":results")
# For reading YAML line by line.
ENTRY = re.compile(r"""(["']?)(\w[^:]*)\1 *:\s*($|[&*!{#])""")
FIELD = re.compile(r"""([ \t]+)["']?(:?\w+|<<)["']? *:(\s|$)""")
ANCHOR = re.compile(r"[:-] &\w+\s")
UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
NULLS = ("", "~", "null")
MOST_DEPTH = 50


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
            for name, fields in _yaml_entries(lines, wanted):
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


def _yaml_entries(lines: Iterable[str], wanted: Collection[str]) -> Iterator[tuple[str, Any]]:
    """Yield each top-level key with its value, of which a mapping has at least the `wanted` keys.

    Each of those is parsed on its own, so that damage to one costs no other. Every scalar stays
    a string, so that an id keeps its leading zeros.
    """
    anchors: dict[str, Any] = {}
    for name, pieces in _split(lines):
        (_, head), *fields = ((key, "".join(text)) for key, text in pieces)
        anchor = re.search(r": +&(\w+)", head)
        value: Any = anchors.setdefault(anchor[1], {}) if anchor else {}
        if not fields:
            value = next(iter(_parse(head, anchors).values()), None)
        for key, text in fields:
            if key == "<<" or key in wanted or ANCHOR.search(text):
                value |= _parse(text, anchors)
        yield name, _merged(value) if isinstance(value, dict) else value


def _split(lines: Iterable[str]) -> Iterator[tuple[str, list[tuple[str, list[str]]]]]:
    """Yield each entry's key, with each field's key and lines. The entry's head comes first."""
    name, indent, fields = "", "", [("", list[str]())]
    for line in lines:
        if entry := ENTRY.match(line):
            if name:
                yield name, fields
            name, indent, fields = entry[2].strip(), "", [("", [])]
        elif (field := FIELD.match(line)) and field[1] == (indent := indent or field[1]):
            fields.append((field[2], []))
        fields[-1][1].append(line)
    if name:
        yield name, fields


def _parse(text: str, anchors: dict[str, Any]) -> dict[str, Any]:
    """Return the mapping in `text`, or an empty one. Its aliases may refer to earlier texts."""
    with suppress(yaml.YAMLError, ValueError, StopIteration):
        events = yaml.parse(UNPRINTABLE.sub("", text), yaml.CBaseLoader)
        first = next(event for event in events if isinstance(event, yaml.NodeEvent))
        if isinstance(value := _build(first, events, anchors), dict):
            return value
    return {}


def _build(
    event: yaml.Event, events: Iterator[yaml.Event], anchors: dict[str, Any], depth: int = 0
) -> Any:
    value: Any
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "")
    if isinstance(event, yaml.ScalarEvent):
        value = "" if not event.style and event.value in NULLS else event.value
        if (event.tag or "").endswith("binary"):  # how Ruby writes text whose encoding it lost
            value = base64.b64decode(value).decode(errors="replace")
    elif depth > MOST_DEPTH:
        raise ValueError("nested too deeply")
    else:
        value = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            value.append(_build(inner, events, anchors, depth + 1))
        if isinstance(event, yaml.MappingStartEvent):
            pairs = zip(value[::2], value[1::2], strict=True)
            value = _merged({key: each for key, each in pairs if isinstance(key, str)})
    if anchor := getattr(event, "anchor", None):
        anchors[anchor] = value
    return value


def _merged(mapping: dict[str, Any]) -> dict[str, Any]:
    shared = mapping.pop("<<", None)
    return shared | mapping if isinstance(shared, dict) else mapping
