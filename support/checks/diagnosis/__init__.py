"""Finds where each fault is: by a chain of small repairs, and by tracing a tiny case.

Read in this order:

    diagnose.py         makes the findings, from the repairs and from what is left after them
    chain.py            repairs one fault after another
    trace.py            the student's lines during one case, and what each did
    workshop.py         grades and traces a version of the code
    experiments.py      runs a version in the worker, within budget.py
    versions.py         the code with some repairs, whose lines remember where they came from
    probes.py           failing cases for a part that offers none of its own
    edits/              the edits of a file, likeliest first
    tasks.py, patch.py, recording.py   the worker's side
"""
