"""Judges a search from the record of its calls.

case -> the worker's record -> run -> rules, with replay -> mistakes -> shrink -> explain

scheduling.py runs the cases, and grading.py draws it all together.
"""
