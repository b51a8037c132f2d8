"""The staff zip is not an installed package, so the version has to stand in the code."""

__version__ = "1.3.0"
