"""The side of the self-test that runs in the sandbox, in the place of a student's code."""
