"""Staff only: everything that students must not see, and the searchlab command."""

from pathlib import Path

__version__ = "1.3.0"  # here, because the staff zip is not an installed package

#: Holds support/, solution/ and assignment.toml, in a checkout, a wheel and the staff zip alike.
ROOT = Path(__file__).resolve().parent.parent


class StaffError(Exception):
    """Something that the person running searchlab has to put right. The command exits with 2."""
