"""Reads what can be read of a YAML mapping of mappings, however large or damaged it is."""

import base64
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any

import yaml

ENTRY = re.compile(r"""(["']?)(\w[^:]*)\1 *:\s*($|[&*!{#])""")
FIELD = re.compile(r"""([ \t]+)["']?(:?\w+|<<)["']? *:(\s|$)""")
ANCHOR = re.compile(r"[:-] &\w+\s")
UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
NULLS = ("", "~", "null")
MOST_DEPTH = 50


def read_entries(lines: Iterable[str], wanted: Collection[str]) -> Iterator[tuple[str, Any]]:
    """Yield each top-level key with its value, of which a mapping has at least the `wanted` keys.

    Each of those is parsed on its own, so that damage to one costs no other. Every scalar stays
    a string, so that an id keeps its leading zeros.
    """
    anchors: dict[str, Any] = {}
    for name, head, fields in _split(lines):
        anchor = re.search(r": +&(\w+)", head)
        value: Any = anchors.setdefault(anchor[1], {}) if anchor else {}
        if not fields:
            value = next(iter(_parse(head, anchors).values()), None)
        for key, text in fields:
            if key == "<<" or key in wanted or ANCHOR.search(text):
                value |= _parse(text, anchors)
        yield name, _merged(value) if isinstance(value, dict) else value


def _split(lines: Iterable[str]) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Yield each entry's key, the text before its first field, and each field's key and text."""
    name, indent, pieces = "", "", [("", list[str]())]

    def finished() -> tuple[str, str, list[tuple[str, str]]]:
        (_, head), *fields = ((key, "".join(text)) for key, text in pieces)
        return name, head, fields

    for line in lines:
        if entry := ENTRY.match(line):
            if name:
                yield finished()
            name, indent, pieces = entry[2].strip(), "", [("", [])]
        elif (field := FIELD.match(line)) and field[1] == (indent := indent or field[1]):
            pieces.append((field[2], []))
        pieces[-1][1].append(line)
    if name:
        yield finished()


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
