"""The versions of Python and its packages that grade your work."""

GRADING_PYTHON = (3, 15)
GRADING_PACKAGES = {"numpy": "2.5.5", "pytest": "9.2.0"}
