"""Rewrites the puzzle's public answers."""

import json

from autograder.parts.puzzle import public_answers
from support.checks.files import write_atomically
from support.checks.parts.puzzle import ANSWERS

lines = ",\n".join(json.dumps(facts) for facts in public_answers())
write_atomically(ANSWERS, f"[\n{lines}\n]\n")
