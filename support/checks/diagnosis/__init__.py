"""Locates a slip by repairing it: tries small edits of the student's code until the part passes.

Read in this order:

    repair.py           the plan: screen many edits on a few failing cases, confirm the survivors
    probes.py           failing cases for a part that offers none of its own
    edits/              the edits of a file, likeliest first
    edited.py           the parent's handle on edited code
    tasks.py, patch.py  the worker's side
"""
