"""Grades a class. The stages are read/, match/, grade/, marks/, store/ and write/, in that order.

class_run.py takes a class through them, and rows.py and folders.py hold what they all use.
"""
