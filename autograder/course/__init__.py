"""A course: its assignment.toml, its parts, and the files that its students start from."""
