"""Builds what a TA ships each term, and proves it."""
