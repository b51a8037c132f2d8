"""The ways in which student code can fail to give an answer, and what we say about each."""

from __future__ import annotations

import re
import signal
from dataclasses import dataclass

# The keys are also diagnosis ids, so they must not change.
MESSAGES = {
    "not-written": "This is not written yet: it raises NotImplementedError.",
    "missing": "{detail}",
    "no-file": "{detail}",
    "syntax": "Python cannot read your code. Syntax error: {detail}",
    "python-2": "This looks like Python 2, but the assignment uses Python 3. {detail}",
    "encoding": "Python cannot read the file as text. Save it again with the encoding UTF-8.",
    "missing-import": "Your code imports something that is not here. {detail}\n"
    "You can use the standard library, numpy, pytest, support and your own files.",
    "error": "Your code raised {detail}",
    "exit": "Your code called sys.exit() or exit(). Return a value instead.",
    "input": "Your code called input(), but nobody is at the keyboard. ({detail})",
    "recursion": "Your code recursed too deeply. {detail}",
    "memory": "Your code ran out of memory. Does something grow without end?",
    "forbidden": "Your code tried something that the grader does not allow, such as using the "
    "network, another process or a file outside your submission. {detail}",
    "disk": "Your code wrote too many or too large files, and was stopped.",
    "processes": "Your code started too many processes or threads. {detail}",
    "timeout": "Your code ran out of time and was stopped. Is there an endless loop?",
    "printing": "Your code kept printing until it ran out of time. Is there an endless loop?",
    "blocked": "Your code was blocked, waiting or sleeping, until it ran out of time.",
    "empty-queue": "Your code called get() on an empty Queue, which would block for ever.",
    "runaway": "Your code does not end: it was stopped after {detail}.",
    "wrong-type": "Your code returned the wrong thing: {detail}.",
    "died": "Your code ended the whole Python process: {detail}.",
    "garbled": "What came back from your code was unusable: {detail}.",
    "deadline": "This was not run: your code had used up the time for grading.",
}
HANGS = {"timeout", "printing", "blocked"}

# Matched at the start of the line that Python refused, outside its strings and its comment.
PYTHON_2_LINE = (
    r"\n {4}(?:(?:[^'\"#\n]*: *)?print +[\"'\w]|except \w+, *[a-z]\w*:|raise \w+, |[^'\"#\n]*<>)"
)
PYTHON_2_SYNTAX = (
    r"^(Missing parentheses|multiple exception types|invalid syntax(\n|.*'<>'))[\s\S]*"
    + PYTHON_2_LINE
)
PYTHON_2_NAME = (
    r"No module named '(Queue|sets|cPickle|Tkinter)'|name '(xrange|raw_input|unicode)' is not"
    r"|'dict' object has no attribute '(iteritems|iterkeys|has_key)'|'sys' has no .* 'maxint'"
)
# (kind as the worker saw it, pattern, more telling kind)
REFINEMENTS = (
    ("syntax", r"null bytes|codec can't decode byte|(?i:non-utf-8)", "encoding"),
    ("error", r"^ValueError: source code .* null bytes", "encoding"),
    ("syntax", PYTHON_2_SYNTAX, "python-2"),
    ("error", rf"^(Name|Attribute|ModuleNotFound)Error[^\n]*({PYTHON_2_NAME})", "python-2"),
    ("error", r"^NotImplementedError", "not-written"),
    ("error", r"^ModuleNotFoundError", "missing-import"),
    ("error", r"^SystemExit", "exit"),
    ("error", r"^EOFError: EOF when reading", "input"),
    ("error", r"^RecursionError", "recursion"),
    ("error", r"^\w*MemoryError", "memory"),
    ("error", r"^OSError.*File too large", "disk"),
    ("error", r"^BlockingIOError: \[Errno 11\]|^RuntimeError: can't start new", "processes"),
    ("error", r"^PermissionError", "forbidden"),
)


@dataclass(frozen=True)
class Trouble:
    kind: str
    detail: str = ""
    where: str = ""  # the student's own frames

    @classmethod
    def reported(cls, kind: str, detail: str, where: str) -> Trouble:
        """Read a worker's report, which may hold anything."""
        detail, where = printable(detail, 500), printable(where, 1000)
        for seen_as, pattern, better in REFINEMENTS:
            if kind == seen_as and re.search(pattern, f"{detail}\n{where}"):
                return cls(better, detail, where)
        return cls(kind if kind in MESSAGES else "garbled", detail, where)

    @classmethod
    def from_exit(cls, status: int) -> Trouble:
        """Explain a process that ended without a word."""
        if status >= 0:
            return cls("died", f"it exited with status {status}, as os._exit() does")
        name = next((known.name for known in signal.Signals if known == -status), "a signal")
        if name in ("SIGPROF", "SIGXCPU"):
            return cls("timeout")
        causes = {"SIGSEGV": ", a segmentation fault", "SIGKILL": ", perhaps for lack of memory"}
        return cls("died", f"it was killed by {name}{causes.get(name, '')}")

    def __str__(self) -> str:
        frames = "".join(f"\n  {line}" for line in self.where.splitlines())
        return MESSAGES[self.kind].format(detail=self.detail) + frames


def printable(text: str, limit: int) -> str:
    """Shorten a student's text, and escape what could upset a terminal or a JSON reader."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text[:limit])
    return shown + ("..." if len(text) > limit else "")
