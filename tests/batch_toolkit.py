"""What the tests of `searchlab batch` share."""

import csv
import io
import os
import tarfile
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from re import DOTALL, search, sub

from autograder.batch import grade as grade_stage
from autograder.cli import main
from stored_grades import stored_grades
from toolkit import config_text, solution, switch_off, write

SEARCH = solution("search.py")
ONLY_BFS = ("dfs", "astar", "puzzle", "table", "tests")
UNWRITTEN = "def bfs(problem):\n    raise NotImplementedError\n"
RAISES = "def bfs(problem):\n    return 1 / 0\n"
TYPO_AND_SLIP = """\
def bfs(problem):
    start = problem.get_start_state()
    paths, met, expanded, largest = [[start]], {start}, 0, 1
    while paths:
        path = paths.pop(0)
        if problem.is_goal_state(path[-1]):
            return path, stats(path, expanded, largest)
        expanded += 1
        for kid in problem.get_successors(path[-1]):
            if kid in met:
                met.add(kid)
                paths.append([*path, kid])
        largest = max(largest, len(pahts))
    return None, stats([], expanded, largest)


def stats(path, expanded, largest):
    return {"path_length": len(path), "states_expanded": expanded, "max_frontier_size": largest}
"""
MENDED = ("largest, len(paths)", "kid not in met")
BREAKS_US = "# the grader fails on this\n"
WRITTEN = ("[unseen]", "[parts.written]\npoints = 15\n\n[unseen]")
LATE_RULE = ("[late]\nenabled = false", "[late]\nenabled = true")


@dataclass
class Run:
    status: int
    output: str
    out: Path

    def text(self, name):
        return (self.out / name).read_text("utf-8-sig")

    def table(self, name="gradebook.csv"):
        return list(csv.DictReader(io.StringIO(self.text(name))))

    def column(self, *headings, name="gradebook.csv"):
        cells = [tuple(row[heading] for heading in headings) for row in self.table(name)]
        return cells if len(headings) > 1 else [cell for (cell,) in cells]

    def page(self, submission):
        return words(self.text(f"feedback/{submission}.html").partition("</style>")[2])

    def section(self, id):
        """The words of one section of the report."""
        html = search(f'<section id="{id}">(.*?)</section>', self.text("report.html"), DOTALL)[1]
        return words(html)


def own(text, name):
    """Make a file unlike any other student's."""
    return f"{text}\n# by {name}\n"


def clones(folder, **searches):
    files = {f"{name}/search.py": own(text, name) for name, text in searches.items()}
    return write(folder / "clones", files)


def words(html):
    return " ".join(unescape(sub("<[^>]*>", " ", html)).split())


def batch(folder, path, *options, edits=(), off=ONLY_BFS, for_real=False):
    """Run the command into `folder`/out. Unless `for_real`, work seen before is not run again."""
    write(folder, {"a.toml": config_text(*switch_off(*off), *edits)})
    command = ["batch", str(folder / path), f"--out={folder}/out", f"--config={folder}/a.toml"]
    grader = nullcontext() if for_real else stored_grades()
    with grader, redirect_stdout(output := io.StringIO()), redirect_stderr(output):
        status = main([*command, *map(str, options)])
    return Run(status, output.getvalue(), folder / "out")


def fail_on_marked_submissions(monkeypatch):
    """End the grading process of each submission that has BREAKS_US in a file."""
    grade = grade_stage.grade

    def fragile(upload, *arguments, **options):
        marked = any(BREAKS_US.encode() in item.read() for item in upload.items)
        return os._exit(9) if marked else grade(upload, *arguments, **options)

    monkeypatch.setattr(grade_stage, "grade", fragile)


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()
