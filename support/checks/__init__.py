"""The checks behind `python lab.py check`. The grader runs the same ones, on more cases.

You do not need to read this package to do the assignment.
"""
