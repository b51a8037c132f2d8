"""Judges a search from the record of its calls.

case -> the worker's record -> run -> rules, with replay -> mistakes -> shrink -> explain

part.py runs the cases, and causes.py names the mistakes behind any failures. places.py and
cost_places.py find the lines of each mistake, in a run that traced.py has read.
"""
