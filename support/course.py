"""The version of Python that grades your work."""

GRADING_PYTHON = (3, 15)
