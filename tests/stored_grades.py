"""A stand-in for the grader in the tests of `batch`, which judges the same work only once."""

import hashlib
import json
import re
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import msgspec
import pebble

from autograder.batch import class_run
from autograder.batch import grade as grade_stage
from autograder.batch.grade import fingerprints, job
from autograder.course.build_id import describe_build
from support.checks.files import write_atomically
from support.checks.findings import Judgement
from support.checks.grading.loop import OUR_FAULT
from support.checks.uploads.listing import Refused

STORE = tempfile.TemporaryDirectory(prefix="stored-grades-")  # on disk, since jobs are forked
SIGNATURE = re.compile(rb"\n# by .*\n\Z")  # which batch_toolkit.own adds
INPUTS = {}  # by what the config says


@contextmanager
def stored_grades():
    """Reuse judgements, skip the sandbox's probe, and hash our own code once for each config."""
    describe_build(None)  # so that the jobs inherit its hash of our code
    with ExitStack() as patches:
        for module, name, value in (
            (grade_stage, "grade", _remembering(grade_stage.grade)),
            (class_run, "require_confinement", lambda: None),
            (job, "round_inputs", _round_inputs),
            (pebble.CONSTS, "sleep_unit", 0.01),  # how often the pool looks for finished jobs
        ):
            patches.enter_context(patch.object(module, name, value))
        yield


def _round_inputs(config):
    key = msgspec.json.encode(config, enc_hook=lambda path: None)  # wherever its files lie
    if key not in INPUTS:
        INPUTS[key] = fingerprints.round_inputs(config)
    return INPUTS[key]


def _remembering(grade):
    def remembered(upload, config, *, known, submitters, **options):
        work = _contents(upload)
        paths = {
            key: _path(work, inputs, inputs.uses_submitters and submitters)
            for key, inputs in _round_inputs(config).items()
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
