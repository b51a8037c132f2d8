"""A worker that starts only where the libraries of student code can be loaded."""

import sys

import numpy  # noqa: F401
import pytest  # noqa: F401


def main() -> None:
    sys.stdin.read()  # stay until the grader has seen us
