"""Decides which of an upload's archives hold the work, and which are old or beside the point."""

from __future__ import annotations

from support.checks.uploads import names
from support.checks.uploads.archives import is_archive
from support.checks.uploads.choosing import MAX_FILE_BYTES, Handout, is_code
from support.checks.uploads.items import Item
from support.checks.uploads.listing import Upload


def unpacked(upload: Upload, handout: Handout) -> list[Item]:
    """Return the files that count. Beside loose code, an archive counts for what only it has."""
    while not any(_is_work(item, handout) for item in upload.items) and upload.open_zips():
        pass
    loose = list(upload.items)
    archives = [item for item in loose if is_archive(item.path.name)]
    if not archives:
        return loose
    while upload.open_zips():
        pass
    lacking = [name for name in handout.graded if not handout.written(loose, name)]
    missing = any(not handout.candidates(upload.items, name) for name in lacking)
    lacks_tests = not _has_tests(loose, handout)
    inside: dict[object, list[Item]] = {archive.path: [] for archive in archives}
    for item in upload.items:
        for folder in inside.keys() & item.path.parents:
            inside[folder].append(item)
    items = [item for item in loose if not is_archive(item.path.name)]
    for archive in archives:
        held = inside[archive.path]
        written = {name for name in handout.graded if handout.written(held, name)}
        new_tests = _has_tests(held, handout) and (lacks_tests or not written)
        to_be_listed = missing and not written  # as what was found in place of a graded file
        if new_tests or to_be_listed or not written.isdisjoint(lacking):
            items += held
            continue
        if written:
            upload.notes.append(f"{archive.path} was not used: the files beside it were.")
        elif any(map(is_code, held)):
            upload.notes.append(f"{archive.path} was not unpacked: it has no work that we lack.")
        if archive.size <= MAX_FILE_BYTES:
            items.append(archive)  # it may be data
    return items


def _is_work(item: Item, handout: Handout) -> bool:
    return is_code(item) or any(handout.candidates([item], name) for name in handout.graded)


def _has_tests(items: list[Item], handout: Handout) -> bool:
    tests = (item for item in items if item.size and names.name_as_test(item.path.name))
    return any(not handout.is_ours(item) and not handout.is_untouched(item) for item in tests)
