"""`python lab.py play` serves a page on which the student's searches answer each edit.

command.py      the command, which answers the page's requests one at a time
server.py       takes those requests, and refuses all others
playground.py   runs and judges the searches, as `watch` does
mazes.py        the mazes to start from, their limits, and saving one
challenges.py   the mazes that the student is asked to draw
web/            the page, which also uses the style and the drawing of `watch`
"""
