"""The versions of Python and its packages that grade your work."""

GRADING_PYTHON = (3, 15)
NUMPY_NEEDS = (3, 12)  # the oldest Python on which the newer numpy runs
GRADING_PACKAGES = {
    "numpy": "2.5.5" if GRADING_PYTHON >= NUMPY_NEEDS else "2.2.6",
    "pytest": "9.2.0",
}
