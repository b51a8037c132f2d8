"""A course: its assignment.toml, and the parts and files that it names."""
