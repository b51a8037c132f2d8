"""Staff only: everything that students must not see, and the searchlab command."""

from pathlib import Path

from support.moved import Moved

#: Holds support/, solution/ and assignment.toml, in a checkout, a wheel and the staff zip alike.
ROOT = Path(__file__).resolve().parent.parent


class StaffError(Exception):
    """Something that the person running searchlab has to put right. The command exits with 2."""


Moved(
    {
        "autograder.config": "autograder.course.config",
        "autograder.gradescope": "autograder.grading.gradescope",
        "autograder.inside.confine": "autograder.sandbox.confine",
        "autograder.inside.assertions": "support.checks.parts.tests.assertions",
        "autograder.inside": "autograder.parts.tests.inside",
        "autograder.markers": "autograder.release.markers",
        "autograder.policy": "autograder.grading.policy",
        "autograder.puzzle_oracle": "autograder.parts.puzzle.oracle",
        "autograder.results": "autograder.grading.results",
        "autograder.upload": "support.checks.uploads.listing",
        "autograder.warden": "autograder.sandbox.warden",
    }
).install()
