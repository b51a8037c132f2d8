"""assignment.html and README.md are fit to hand out."""

import re
import sys

import pytest
from playwright.sync_api import expect

from autograder.course.parts import part_names
from autograder.release import contents
from autograder.release.text import REFERENCE
from courses import course, run
from toolkit import write

pytestmark = pytest.mark.xdist_group("assignment")  # one worker, so that one browser starts

TITLE = "A* and IDA*: <b>_both_</b> &amp; [more](x) #"
TEXT = f'title = "{TITLE}"\ncourse = "CS *410*"\ndue = "6 March"\nsubmit_to = "Canvas"\n'
TEXT += 'handout.intro = "intro.md"\nunseen.visibility = "after_due_date"\n'
TEXT += "late = { enabled = true, grace_minutes = 1 }\nattempts = { enabled = true, per_day = 1 }\n"
TEXT += "".join(f"parts.{name}.points = 1\n" for name in part_names())
TEXT += 'parts.dfs.visibility = "after_published"\n'
INTRO = (
    f"Hello {{{{ you }}}} <script>x</script> https://example.edu/{'long' * 40}\n\n## Submitting\n"
)
CLIPPED = "[...document.querySelectorAll('pre, table')].filter(e => e.scrollWidth > e.clientWidth + 1).length"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    return contents.handout(course(tmp_path_factory.mktemp("course"), TEXT, {"intro.md": INTRO}))


def test_the_text_follows_the_course(handout):
    text = " ".join((handout["README.md"] + handout[REFERENCE]).decode().split())
    for words in (
        "Due: 6 March",
        "`submission.zip` to Canvas",
        "they are shown after the due date",
        "`dfs` is not shown when you submit: it is shown when grades are published",
        "The grader runs Python 3.",
        "`python lab.py debug last`",
        "`python lab.py check --json FILE`",
        "`python lab.py table`",
    ):
        assert words in text
    assert not re.findall(r"\b1 (?:points|minutes|submissions)", text)


def naming(word, handout):
    """List the files that use `word` as a word, and not as a piece of a name in code."""
    return [name for name, data in handout.items() if re.search(rb"(?i)\b%s\b" % word, data)]


def test_with_submit_to_a_student_is_sent_there_and_not_to_gradescope(handout, tmp_path):
    assert naming(b"gradescope", handout) == []
    assert "Upload it to Canvas." in run(write(tmp_path / "hw", handout), sys.executable, "lab.py", "zip").stdout  # fmt: skip
    by_default = contents.handout(course(tmp_path, "parts.bfs.points = 1"))
    assert {"README.md", "assignment.html"} <= {*naming(b"gradescope", by_default)}


def test_a_courses_words_stay_text(page):
    assert page.title() == page.locator("main h1").inner_text() == TITLE
    expect(page.locator("main")).to_contain_text("CS *410* · Due: 6 March")
    expect(page.locator("main")).to_contain_text("Hello {{ you }} <script>x</script>")


def test_the_contents_lead_to_every_section(page):
    links, headings = page.locator("p:has-text('Contents:') > a"), page.locator("main h2")
    assert links.all_inner_texts() == headings.all_inner_texts()
    links.get_by_text("Submitting").last.click()  # the intro has a heading with the same words
    expect(headings.get_by_text("Submitting").last).to_be_in_viewport()
    assert page.evaluate("[...document.links].every(a => !a.hash || document.getElementById(decodeURI(a.hash.slice(1))))")  # fmt: skip


@pytest.mark.parametrize(("width", "media"), [(1280, "screen"), (680, "print")])
def test_no_line_loses_its_end(page, width, media):
    page.set_viewport_size({"width": width, "height": 720})
    page.emulate_media(media=media)
    assert page.evaluate(CLIPPED) == page.evaluate(OVERFLOW) == 0


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.evaluate(OVERFLOW) == 0


@pytest.mark.parametrize(("media", "dark"), [("screen", True), ("print", False)])
def test_the_dark_theme_is_for_screens(page, media, dark):
    page.emulate_media(media=media, color_scheme="dark")
    colours = page.evaluate("(s => [s.color, s.backgroundColor])(getComputedStyle(document.body))")
    ink, paper = (int(re.findall(r"\d+", colour)[1]) for colour in colours)
    assert (ink - paper if dark else paper - ink) > 150


@pytest.mark.parametrize("place", ["GitHub Classroom", "your repository", "the GitLab of CS 410"])
def test_with_submit_to_a_repository_a_student_is_told_to_push(tmp_path, place):
    handout = contents.handout(course(tmp_path, f'submit_to = "{place}"\nparts.bfs.points = 1'))
    text = handout["README.md"].decode()
    assert text.count(f"push them to {place}.") == 2 and "submission.zip" not in text
    said = run(write(tmp_path / "hw", handout), sys.executable, "lab.py", "zip").stdout
    assert f"push them to {place}." in said and "Upload" not in said


def test_a_picture_is_shipped_or_named(tmp_path, capsys):
    intro = "![a](figures/my%20map.png) ![b][b] ![c](gone.png) ![d](https://example.edu/d.png)\n"
    intro += '[key](key.pdf) [ours](requirements.txt) <img src="raw.gif">\n\n[b]: ./b.svg\n'
    intro += "\n<!-- BEGIN SOLUTION -->\n![answer](answer.png)\n<!-- END SOLUTION -->\n"
    files = {"intro.md": intro, "texts/bfs.md": "![e](e.jpg) ![f](../answer.png)"}
    files |= dict.fromkeys(["figures/my map.png", "b.svg", "raw.gif", "texts/e.jpg"], b"picture")
    files |= dict.fromkeys(["key.pdf", "answer.png"], b"secret")
    config = 'handout.intro = "intro.md"\nparts.bfs = { points = 1, text = "texts/bfs.md" }'
    handout = contents.handout(course(tmp_path, config, files))
    shipped = {name for name, data in handout.items() if data in (b"picture", b"secret")}
    assert shipped == {"figures/my map.png", "b.svg", "raw.gif", "e.jpg"}
    assert handout["assignment.html"].count(b'src="data:image/') == 3
    named = re.findall(r": (\S+) is not in the handout", capsys.readouterr().err)
    assert named == ["gone.png", "key.pdf", "../answer.png"]
