"""The ways in which student code can fail to give an answer, and what we say about each."""

from __future__ import annotations

import re
import signal
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from support.checks.text import printable

# The keys are also diagnosis ids, so they must not change.
MESSAGES = {
    "not-written": "This is not written yet: it raises NotImplementedError.",
    "missing": "{detail}",
    "no-file": "{detail}",
    "syntax": "Python cannot read your code. Syntax error: {detail}",
    "python-2": "This looks like Python 2, but the assignment uses Python 3. {detail}",
    "encoding": "Python cannot read the file as text. Save it again with the encoding UTF-8.",
    "missing-import": "Your code imports something that is not here. {detail}\n"
    "You can import only the standard library, numpy, pytest, your own files and the modules "
    "listed in the README of the support folder, even if you have installed more.",
    "marked-fixture": "A fixture cannot have a mark. Move @pytest.mark... to the tests.",
    "error": "Your code raised {detail}",
    "exit": "Your code called sys.exit() or exit(). Return a value instead.",
    "input": "Your code called input(), but the checks cannot type an answer. ({detail})",
    "recursion": "Your code made too many nested calls. {detail}",
    "memory": "Your code ran out of memory. Does something grow without end?",
    "forbidden": "Your code tried something that the grader does not allow, such as using the "
    "network, another process or a file outside your submission. {detail}",
    "disk": "Your code wrote too many or too large files, and was stopped.",
    "processes": "Your code started too many processes or threads. {detail}",
    "timeout": "Your code ran out of time and was stopped. Is there an endless loop?",
    "printing": "Your code kept printing until it ran out of time. Is there an endless loop?",
    "blocked": "Your code was blocked, waiting or sleeping, until it ran out of time.",
    "empty-queue": "Your code called get() on an empty Queue, which would wait forever.",
    "runaway": "Your code did not finish: it was stopped after {detail}.",
    "wrong-type": "Your code returned the wrong thing: {detail}.",
    "died": "Your code ended the whole Python process: {detail}.",
    "garbled": "We could not use what your code returned: {detail}.",
    "deadline": "This was not run: your code had used up the time for grading.",
}
HANGS = {"timeout", "printing", "blocked"}
NEVER_ENDING = {*HANGS, "runaway", "memory"}
#: Troubles that no edit of a line can cause or mend.
BEYOND_REPAIR = {"not-written", "no-file", "encoding", "deadline"}
#: Troubles that have nothing to do with any one case.
NOT_RUNNABLE = {"not-written", "missing", "syntax", "python-2", "encoding", "missing-import"}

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
# (kind as the worker saw it, pattern, more specific kind)
REFINEMENTS = (
    ("syntax", r"null bytes|codec can't decode byte|(?i:non-utf-8)", "encoding"),
    ("error", r"^ValueError: source code .* null bytes", "encoding"),
    ("syntax", PYTHON_2_SYNTAX, "python-2"),
    ("error", rf"^(Name|Attribute|ModuleNotFound)Error[^\n]*({PYTHON_2_NAME})", "python-2"),
    ("error", r"^NotImplementedError", "not-written"),
    ("error", r"^ModuleNotFoundError", "missing-import"),
    ("error", r"^Failed: Marks cannot be applied to fixtures", "marked-fixture"),
    ("error", r"^SystemExit", "exit"),
    ("error", r"^EOFError: EOF when reading", "input"),
    ("error", r"^RecursionError", "recursion"),
    ("error", r"^\w*MemoryError", "memory"),
    ("error", r"^OSError.*File too large", "disk"),
    ("error", r"^BlockingIOError: \[Errno 11\]|^RuntimeError: can't start new", "processes"),
    ("error", r"^PermissionError", "forbidden"),
)


#: The shape in which a worker reports a Place, and a Trouble.
PLACE = {"file": str, "line": int, "source": str, "function": str, "role": str}
TROUBLE = {"kind": str, "detail": str, "frames": [PLACE]}
MOST_FRAMES = 8
# What stands before a frame that is not where the error was raised, by its role.
LEAD_INS = {"use": "It is needed at ", "import": "Perhaps it should have come from "}


class Place(NamedTuple):
    """A line of the student's code."""

    file: str
    line: int
    source: str = ""
    function: str = ""
    role: str = ""  # what the line has to do with the fault

    @classmethod
    def reported(cls, frame: Mapping[str, Any]) -> Place:
        texts = {key: printable(frame[key], 200) for key in PLACE if key != "line"}
        return cls(line=frame["line"], **texts)


@dataclass(frozen=True)
class Trouble:
    kind: str
    detail: str = ""
    frames: tuple[Place, ...] = ()  # of the student's own code, the innermost last

    @classmethod
    def reported(cls, report: Mapping[str, Any]) -> Trouble:
        """Read a worker's report, which has the shape TROUBLE but may say anything."""
        kind, detail = report["kind"], printable(report["detail"], 500)
        frames = tuple(map(Place.reported, report["frames"][:MOST_FRAMES]))
        from_python = f"{detail}\n" + "".join(f"\n    {frame.source}" for frame in frames)
        for seen_as, pattern, better in REFINEMENTS:
            if kind == seen_as and re.search(pattern, from_python):
                return cls(better, detail, frames)
        return cls(kind if kind in MESSAGES else "garbled", detail, frames)

    def as_report(self) -> dict[str, Any]:
        frames = [frame._asdict() for frame in self.frames]
        return {"kind": self.kind, "detail": self.detail, "frames": frames}

    @classmethod
    def from_exit(cls, status: int) -> Trouble:
        """Explain a process that ended without sending a reply."""
        if status >= 0:
            return cls("died", f"it exited with status {status}, as os._exit() does")
        name = next((known.name for known in signal.Signals if known == -status), "a signal")
        if name in ("SIGPROF", "SIGXCPU"):
            return cls("timeout")
        causes = {"SIGSEGV": ", a segmentation fault", "SIGKILL": ", perhaps for lack of memory"}
        return cls("died", f"it was killed by {name}{causes.get(name, '')}")

    def traceback(self) -> str:
        lines = []
        for file, line, source, function, role in self.frames:
            inside = f", in {function}" if function else ""
            lines.append(f"{LEAD_INS.get(role, '')}{file}, line {line}{inside}")
            lines += [f"    {source}"] if source else []
        return "\n".join(lines)

    @property
    def message(self) -> str:
        return MESSAGES[self.kind].format(detail=self.detail)

    def __str__(self) -> str:
        frames = "".join(f"\n  {line}" for line in self.traceback().splitlines())
        return self.message + frames
