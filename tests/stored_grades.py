"""A stand-in for the grader in the tests of `batch`, which judges the same work only once."""

import hashlib
import json
import re
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from unittest.mock import patch

from autograder import ROOT
from autograder.batch import class_run
from autograder.batch import grade as grade_stage
from autograder.batch.grade import fingerprints
from autograder.course.build_id import describe_build
from autograder.course.sources import read_folder
from support.checks.files import write_atomically
from support.checks.findings import Judgement
from support.checks.grading.loop import OUR_FAULT
from support.checks.uploads.items import Refused

STORE = tempfile.TemporaryDirectory(prefix="stored-grades-")  # on disk, since jobs are forked
SIGNATURE = re.compile(rb"\n# by .*\n\Z")  # which batch_toolkit.own adds
read_our_folder = cache(read_folder)


@contextmanager
def stored_grades():
    """Reuse judgements, skip the sandbox's probe, and read our own code only once."""
    describe_build(None)  # so that the jobs inherit its hash of our code
    with ExitStack() as patches:
        for module, name, value in (
            (grade_stage, "grade", _remembering(grade_stage.grade)),
            (class_run, "require_confinement", lambda: None),
            (fingerprints, "read_folder", _read_folder),
        ):
            patches.enter_context(patch.object(module, name, value))
        yield


def _read_folder(folder):
    return (read_our_folder if folder.is_relative_to(ROOT) else read_folder)(folder)


def _remembering(grade):
    def remembered(upload, config, *, known, submitters, **options):
        work = _contents(upload)
        paths = {
            key: _path(work, inputs, inputs.uses_submitters and submitters)
            for key, inputs in fingerprints.round_inputs(config).items()
        }
        stored = {key: json.loads(at.read_bytes()) for key, at in paths.items() if at.exists()}
        known = {key: Judgement.from_json(judged) for key, (judged, _) in stored.items()} | known
        result = grade(upload, config, known=known, submitters=submitters, **options)
        result.edits.update({key: edits for key, (_, edits) in stored.items() if edits is not None})
        for key, judgement in result.judged.items():
            if key not in known and OUR_FAULT not in {f.diagnosis for f in judgement.findings}:
                write_atomically(
                    paths[key], json.dumps([judgement.to_json(), result.edits.get(key)])
                )
        return result

    return remembered


def _contents(upload):
    files = {str(item.path): item.size for item in upload.items}
    for item in upload.items:
        with suppress(Refused):
            files[str(item.path)] = hashlib.sha256(SIGNATURE.sub(b"", item.read())).digest()
    return sorted(files.items()), upload.notes


def _path(*key):
    return Path(STORE.name, hashlib.sha256(ascii(key).encode()).hexdigest())
