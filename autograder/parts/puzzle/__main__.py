"""Rewrites the puzzle's public answers."""

import json

from autograder.parts.puzzle import public_answers
from support.checks.parts.puzzle import ANSWERS
from support.files import write_atomically

lines = ",\n".join(json.dumps(facts) for facts in public_answers())
write_atomically(ANSWERS, f"[\n{lines}\n]\n")
