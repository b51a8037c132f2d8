"""Judges a search from the record of its calls.

case -> the worker's record -> run -> rules, with replay -> mistakes -> shrink -> explain

scheduling.py runs the cases, causes.py names the mistakes, and grading.py draws it all together.
The three files of places find the lines of each mistake, in a run that traced.py has read.
"""
