"""The checks behind `python lab.py check`. Gradescope runs the same ones, on more cases.

You do not need to read this package to do the assignment.
"""
