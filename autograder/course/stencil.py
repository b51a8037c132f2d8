"""The files that students start from. Grading reads these too, so it imports no template."""

from __future__ import annotations

from collections.abc import Collection

from autograder.course import markers
from autograder.course.config import Config, PartPolicy, Unseen
from autograder.course.given import hand_out
from autograder.course.markers import Line, Masters
from autograder.course.named import Files
from autograder.course.parts import part_names
from autograder.course.sources import Source, files_of, sources


def starter_files(config: Config, with_given: bool = True) -> Files:
    """Return the code, examples and other files of a course's handout, as they are handed out."""
    texts, others = masters(config, with_given)
    shown = {name: [line for line in lines if not line.secret] for name, lines in texts.items()}
    return others | _joined(shown)


def solved_files(config: Config) -> Files:
    """Return the same files with their blanks filled in. A part that is off stays out of them."""
    texts, others = masters(config)
    full = {name: [x for x in lines if x.kind != "stencil"] for name, lines in texts.items()}
    return others | _joined(full)


def stencil(parts_on: Collection[str]) -> Files:
    """Return the starter files of our own homework, if students write `parts_on`."""
    return starter_files(Config(dict.fromkeys(parts_on, PartPolicy()), Unseen(0)))


def masters(config: Config, with_given: bool = True) -> tuple[Masters, Files]:
    """Return the lines of each marked file that belong in this course, and the other files."""
    texts: Masters = {}
    others: Files = {}
    found, known = sources(config), [*part_names(), *config.parts]
    for name, source in found.items():
        content = source.read()
        if isinstance(content, bytes):
            others[name] = content
            continue
        lines = markers.parse(content, source.label, known)
        if source.is_ours or name.endswith(".py") or any(x.kind != "both" or x.part for x in lines):
            kept = _assigned(lines, name, source, config)
            if len(kept) == len(lines) or any(line.text.strip() for line in kept):
                texts[name] = kept
        else:
            others[name] = source.path.read_bytes()
    if config.given and with_given:
        texts = hand_out(texts, config.given, {name for name in texts if found[name].is_ours})
    return texts, others


def _assigned(lines: list[Line], name: str, source: Source, config: Config) -> list[Line]:
    """Drop the blocks of parts that are off, and note whose answer each of the other lines is."""
    # A course's own part may have the name of one of ours, which is then off.
    on = [part for part in config.on if not (source.is_ours and config.own_folder(part))]
    authors = [part for part in on if name in _written_in(config, part)]
    with_blocks = {line.part for line in lines}
    # The rest of the file is the answer of a part without a block: a graded one, if there is any.
    rest = sorted((p for p in authors if p not in with_blocks), key=lambda p: p in config.given)
    if rest and not config.public_part(rest[0]).file:
        on = [part for part in on if part not in config.given]  # nobody tests what is given
    return [
        line._replace(answers=line.part if line.part in authors else next(iter(rest), None))
        for line in lines
        if line.part is None or line.part in on
    ]


def _written_in(config: Config, name: str) -> list[str]:
    part = config.public_part(name)
    return [part.file] if part.file else files_of(part)


def _joined(texts: Masters) -> Files:
    return {name: markers.join(lines, name).encode() for name, lines in texts.items()}
