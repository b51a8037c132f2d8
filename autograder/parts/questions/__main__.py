"""Prints right answers for one student: python -m autograder.parts.questions EMAIL."""

from argparse import ArgumentParser

from autograder.parts.questions import key
from support.checks.parts.questions.variant import variant_of

parser = ArgumentParser(prog="python -m autograder.parts.questions", description=__doc__)
parser.add_argument("student", metavar="EMAIL")
print(key.as_code(key.right_answers(variant_of(parser.parse_args().student))), end="")
