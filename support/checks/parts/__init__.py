"""The homework: one module for each part, named as in assignment.toml, which holds its PART."""

#: The packages here that are not parts.
SHARED = ("own", "searches")
