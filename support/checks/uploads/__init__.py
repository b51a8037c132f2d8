"""The grader's way of finding a student's files. It ships, so that lab.py can see what it will."""
