"""Turns a part's verdicts into findings, marks and a report, for lab.py and the grader alike.

loop.py          runs the parts, and then has their faults located
marks.py         turns findings into points, by the rubric
report.py        a part's mark, faults and checks, as a student may see them
wording.py       the text of a report, which is made last
assignment.py    the settings that a handout carries
local.py         one part as `lab.py check` grades it, and what is kept for the next time
last_failure.py  what `watch last` and `debug last` run
"""
