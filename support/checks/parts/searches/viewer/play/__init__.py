"""`python lab.py play` serves a page on which the student's searches answer each edit.

server.py       the command, which takes the page's requests and refuses all others
playground.py   answers them: it runs and judges the searches, as `watch` does
mazes.py        the mazes to start from, their limits, and those that the student is asked to draw
web/            the page, which also uses the style and the drawing of `watch`
"""
