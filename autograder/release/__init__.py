"""Builds what a TA ships each term, and proves it."""

#: A folder held in memory: each file's path, with forward slashes, and its bytes.
Files = dict[str, bytes]
