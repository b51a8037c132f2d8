"""Turns a part's verdicts into findings, marks and a report, for lab.py and the grader alike.

loop.py          runs the parts, and then has their faults located
marks.py         turns verdicts and findings into points
report.py        the text of each check, which is made last
fault_list.py    the same result as a short list of faults
assignment.py    the settings that a handout carries
local.py         one part as `lab.py check` grades it
stored.py        what it found there, kept by the hash of the code
last_failure.py  what `watch last` and `debug last` run
"""
