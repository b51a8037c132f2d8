"""Parses a file in spite of its syntax errors, so that each costs only the statement it is in."""

import ast
import re
import warnings
from typing import Any, NamedTuple

MOST_ERRORS = 50  # after so many, the rest of the file is given up

TOKEN = re.compile(
    r"""\#[^\n]* | \\\n | [][(){}\n]
    | (\"\"\"|\'\'\') (?:\\.|[^\\])*? (?:\1|\Z)
    | (["']) (?:\\.|(?!\2)[^\\\n])* \2?""",
    re.VERBOSE | re.DOTALL,
)
# A line that begins a statement, where it does not follow a decorator.
OPENING = re.compile(r"([ \t]*)(?![\s#)\]}]|(?:else|elif|except|finally)\b|\Z)")
# One that does so even if a bracket or a string above it was left open.
SURE_OPENING = re.compile(r"([ \t]*)(?:@|(?:async|class|def|from|import) |\w+ = )")
DEFINITION = re.compile(r"(?:\s*@.*\n)*[ \t]*(?:async )?(def|class)\s+(\w+)")
# What IPython allows and Python does not. After %time comes a statement, which is kept.
MAGIC = re.compile(r"^([ \t]*)(?:%time +(.+)|(?:\w+ *= *)?(?:![^=\n]|%%?[a-zA-Z]).*)$", re.M)
RUN = re.compile(r"""^([ \t]*)%run +(?:-\w+ +)*["']?(?:\./)?([\w /\\-]+)\.(?:py|ipynb)\b.*""", re.M)


class Broken(NamedTuple):
    """A statement that Python cannot read."""

    text: str
    line: int  # its first
    error: SyntaxError
    name: str | None = None  # of the function or class that it was to define


class Parsed(NamedTuple):
    statements: list[ast.stmt]
    broken: list[Broken]  # methods included
    methods: list[Broken]


def parse(text: str, file: str = "<unknown>") -> Parsed:
    try:
        compile_quietly(text, file)  # a stray `break` or `return` would not show in the tree
        return Parsed(compile_quietly(text, file, ast.PyCF_ONLY_AST).body, [], [])
    except SyntaxError:
        mender = Mender(text + "\n", file)
    mended = mender.mend(0, len(mender.text), indent="")
    try:
        tree = compile_quietly(mended, file, ast.PyCF_ONLY_AST)
    except SyntaxError as error:  # a literal or a nesting beyond what Python can hold
        return Parsed([], [Broken(text, 1, error)], [])
    return Parsed(tree.body, mender.broken, mender.methods)


def compile_quietly(text: str, file: str, flags: int = 0) -> Any:
    """Compile `text`, or raise SyntaxError whatever is wrong with it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return compile(text, file, "exec", flags, dont_inherit=True)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "it is nested too deeply") from None


def statements(text: str) -> list[ast.stmt]:
    """Return the top-level statements that Python can read, with their true line numbers.

    In a class, a method that Python cannot read is one that raises its SyntaxError.
    """
    return parse(text).statements


class Mender:
    """Blanks out broken statements, and keeps every other on its line."""

    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self.broken: list[Broken] = []
        self.methods: list[Broken] = []

    def error_in(self, piece: str, line: int = 1, indent: str = "") -> SyntaxError | None:
        """Try `piece` as if it stood at `line`: in a class, if it has an indent."""
        text = f"class _:\n{piece}{indent}pass" if indent else piece
        text = "\n" * (line - 1 - bool(indent)) + text
        try:
            compile_quietly(text, "<piece>")
        except SyntaxError as error:
            error.filename, error.lineno = self.file, error.lineno or line
            lines = piece.rstrip().split("\n")
            error.lineno = max(line, min(error.lineno, line + len(lines) - 1))
            error.text = lines[error.lineno - line]
            return error
        return None

    def mend(self, start: int, stop: int, indent: str) -> str:
        pieces, line = [], self.text.count("\n", 0, start) + 1
        while start < stop and len(self.broken) < MOST_ERRORS:
            end = min(stop, self._end_of(start, indent))
            piece = self.text[start:end]
            if self.error_in(piece, indent=indent):
                end, piece = self._mend_one(start, end, line, indent)
            pieces.append(piece)
            start, line = end, line + piece.count("\n")
        return "".join(pieces) + "\n" * self.text.count("\n", start, stop)

    def _mend_one(self, start: int, end: int, line: int, indent: str) -> tuple[int, str]:
        """Return where the broken statement really ends, and what is to stand in its place."""
        piece = RUN.sub(r'\1__run__(r"\2", globals())', self.text[start:end])  # worker/ipython.py
        piece = MAGIC.sub(lambda magic: magic[1] + (magic[2] or "pass"), piece)
        if not self.error_in(piece, indent=indent):
            return end, piece
        end = self._next_opening(start, end, indent)
        piece = self.text[start:end]
        if not (error := self.error_in(piece, line, indent)):
            return end, piece
        if not indent and (mended := self._mend_class(start, end)):
            return end, mended
        if isinstance(error, IndentationError) and (cut := _misplaced(piece, error, line)):
            return self._mend_one(start, start + cut, line, indent)
        definition = DEFINITION.match(piece)
        self.broken.append(broken := Broken(piece, line, error, definition and definition[2]))
        if not indent:
            return end, "\n" * piece.count("\n")
        self.methods.append(broken)
        return end, _raising_method(broken, indent)

    def _mend_class(self, start: int, end: int) -> str | None:
        header = re.compile(r"(?:@.*\n)*class\b.*\n(?:[ \t]*(?:#.*)?\n)*(?=([ \t]+))")
        if not (found := header.match(self.text, start, end)):
            return None
        known, known_methods = len(self.broken), len(self.methods)
        mended = found[0] + self.mend(found.end(), end, found[1])
        if not self.error_in(mended):
            return mended
        del self.broken[known:], self.methods[known_methods:]
        return None

    def _end_of(self, start: int, indent: str) -> int:
        """Find the end of the statement at `start`, trusting its brackets and quotes."""
        depth, decorated = 0, self.text.startswith(f"{indent}@", start)
        for token in TOKEN.finditer(self.text, start):
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if token[0] == "\n" and depth <= 0 and self._opens(OPENING, token.end(), indent):
                if not decorated:
                    return token.end()
                decorated = self.text.startswith(f"{indent}@", token.end())
        return len(self.text)

    def _next_opening(self, start: int, end: int, indent: str) -> int:
        """Find the end of the statement at `start`, whatever it has left open."""
        definition = DEFINITION.match(self.text, start, end)
        at = definition.end() if definition else start
        while 0 < (at := self.text.find("\n", at, end) + 1) < end:
            if self._opens(SURE_OPENING, at, indent):
                return at
        return end

    def _opens(self, kind: re.Pattern[str], at: int, indent: str) -> bool:
        """A line that has merely lost some of its indent still belongs to the function above."""
        if not (opening := kind.match(self.text, at)) or len(opening[1]) > len(indent):
            return False
        if len(opening[1]) < len(indent):
            return bool(DEFINITION.match(self.text, at))
        return not self.text.startswith("return ", opening.end()) or self.text[at - 2] == "\n"


def _misplaced(piece: str, error: SyntaxError, line: int) -> int:
    """Return the offset of a definition that is in `piece` only through a wrong indent, or 0."""
    above = piece.split("\n")[: (error.lineno or line) - line]
    misplaced = "unindent" in error.msg and DEFINITION.match(error.text or "")
    return sum(len(each) + 1 for each in above) if misplaced else 0


def _raising_method(broken: Broken, indent: str) -> str:
    """Stand in for a method, or a base class's would be called and hide the cause."""
    error, lines = broken.error, broken.text.count("\n")
    if not (definition := DEFINITION.match(broken.text)):
        return broken.text
    decorators = broken.text[: broken.text.rfind("\n", 0, definition.start(1)) + 1]
    raised = f"SyntaxError({error.msg!r}, {(error.filename, error.lineno, 1, error.text)!r})"
    method = f"{decorators}{indent}def {broken.name}(*_, **__): raise {raised}"
    return method + "\n" * (lines - decorators.count("\n"))


def word(node: ast.AST | None) -> str:
    """Return the name or attribute that a node is, if it is one."""
    return getattr(node, "id", None) or getattr(node, "attr", "")
