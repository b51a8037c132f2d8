"""Programs that test the sandbox from inside, in the place of a student's code."""
