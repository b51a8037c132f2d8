"""One module for each part of the assignment. `support.checks.part` says what it defines."""
