"""Finds each fault's cause and line: mend typos, name and trace mistakes, and only then search.

Read in this order:

    diagnose.py         the four steps, and the findings that come of them
    typos/              mends what stops the code from running, by spelling
    trace.py            the student's lines during one case, and what each did
    slips.py            searches for a small edit where a failure is still unexplained
    edits/              the edits of a file, likeliest first
    workshop.py         grades and traces a version of the code
    experiments.py      runs a version in the worker, and counts its steps against the budget
    probes.py           failing cases for a part that offers none of its own
    tasks.py, patch.py  the worker's side
"""
