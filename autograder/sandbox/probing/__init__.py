"""The side of the probe that runs in the sandbox, in the place of a student's code."""
