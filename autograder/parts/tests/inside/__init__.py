"""Staff code that runs inside the worker. It is copied there, so it must hold no secret.

It is imported as the top-level package `inside`, and can see only `support` of this project.
"""
