"""Plays back a student's own search: watch -> problems -> trace -> page or terminal."""
