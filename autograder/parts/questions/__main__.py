"""Prints right answers for one student: python -m autograder.parts.questions EMAIL."""

from argparse import ArgumentParser
from pathlib import Path

from autograder import StaffError
from autograder.course.config import DEFAULT, FILE_NAME
from autograder.course.loading import load_config
from autograder.parts.questions import key
from support.checks.parts.questions.variant import variant_of

parser = ArgumentParser(prog="python -m autograder.parts.questions", description=__doc__)
parser.add_argument("student", metavar="EMAIL")
parser.add_argument(
    "--config", type=Path, metavar="FILE", help=f"default: this folder's {FILE_NAME}"
)
options, here = parser.parse_args(), Path(FILE_NAME)
try:
    course = load_config(options.config or (here if here.exists() else DEFAULT))
    drawn = course.part("questions").drawn
except StaffError as error:
    parser.exit(2, f"{error}\n")
print(key.as_code(key.right_answers(variant_of(options.student, drawn))), end="")
