"""The code that correct and faulty implementations are edits of. It is read, never imported.

Do not change it: courses' own mutants quote its lines. It began as a copy of the solution, whose
markers mean nothing here.
"""
