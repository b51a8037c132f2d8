"""The lesson says true things, and its figures, traces, second page and mathematics work."""

import posixpath
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from autograder.course.parts import part_names
from autograder.parts.homework import lesson
from autograder.parts.homework.lesson import run
from autograder.release import contents
from autograder.release.markup import MARKDOWN
from autograder.release.text import REFERENCE
from courses import course
from support import Maze, audit_heuristic
from support.checks.parts.questions import counterexamples, traces
from support.checks.parts.searches.own_cases import maze_case
from toolkit import write

pytestmark = pytest.mark.xdist_group("assignment")

STOCK = ("bfs", "dfs", "astar", "puzzle", "table", "tests")
MOST_WORDS = 3362  # in the stock README.md. Anything more belongs on the reference page


def parts(*names):
    return "".join(f"parts.{name}.points = 1\n" for name in names)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    return contents.handout(course(tmp_path_factory.mktemp("course"), parts(*STOCK)))


@pytest.mark.parametrize(
    ("search", "graph", "taken", "path"),
    [
        ("bfs", "example", "SABCDG", "SACG"),
        ("dfs", "example", "SBDG", "SBDG"),
        ("ucs", "town", "SABG", "SBG"),
        ("greedy", "town", "SAG", "SAG"),
        ("astar", "town", "SABG", "SBG"),
        ("astar", "overestimate", "SAG", "SAG"),
        ("astar", "reopening", "SYXYG", "SXYG"),
    ],
)
def test_each_trace_is_one_that_the_grader_accepts(search, graph, taken, path):
    steps = run(search, lesson.GRAPHS[graph])
    assert [step.taken for step in steps[1:]] == [*taken] and steps[-1].path == [*path]
    rule = traces.SEARCHES[f"{search}_trace"]
    replay = rule.replay(lesson.GRAPHS[graph])
    for state in taken:
        assert rule.allows(replay, state)
        replay.expand(state)


def test_the_numbers_in_the_prose_are_those_of_the_tables(handout):
    text = " ".join(handout["README.md"].decode().split())
    for prose, row in [
        ("(2 against 8)", "|S|A (2), B (8)|"),
        ("it pays 1 + 100", "|G|done: S A G, at cost 101|"),
        ("would cost 101, and B's 18", "|A|B (10+8=18), G (101+0=101)|"),
        ("**improves** to 20", "|B|G (20+0=20)|"),
        ("B waits at 105, behind G at 101", "|A|G (101+0=101), B (10+95=105)|"),
        ("the path would cost 7", "|Y|X (1+5=6), G (7+0=7)|"),
        ("`path_length` 4", "|G|done: S A C G, at cost 8|"),
    ]:
        assert prose in text and row in text


def test_each_heuristic_is_what_the_prose_calls_it():
    def flaws(name):
        scope = {}
        exec(f"from support import DirectedGraph\n{lesson.Lesson('').code(name)}", scope)
        return {type(flaw).__name__ for flaw in audit_heuristic(scope["problem"])}

    assert flaws("example") == flaws("town") == set()
    assert flaws("reopening") == {"Inconsistency"} < flaws("overestimate")


def test_the_graph_that_is_shown_as_code_answers_no_question():
    for strategy in counterexamples.STRATEGIES.values():
        assert counterexamples.judge(strategy, lesson.EXAMPLE).diagnosis == "graph-does-not-mislead"


def test_in_the_maze_greedy_is_quickest_and_only_astar_is_cheapest(handout):
    case = maze_case(str(lesson.MAZE))
    found = re.findall(r"!\[(.*): (\d+) expanded, cost (\d+)\]", handout["README.md"].decode())
    cheapest = case.cost_to[next(iter(Maze.load(lesson.MAZE).goals))]
    assert [name for name, _, cost in found if int(cost) == cheapest] == ["A*"]
    assert min(found, key=lambda each: int(each[1]))[0] == "Greedy search"
    for search, (_, count, _) in zip(("bfs", "dfs", "greedy", "astar"), found, strict=True):
        picture = ElementTree.fromstring(handout[f"support/handout/maze-{search}.svg"])
        shaded = picture.find("*[@class='shaded']").get("d").count("M")
        assert shaded == int(count) == len(run(search, case)) - 2


def test_the_first_page_has_not_grown(handout):
    assert len(handout["README.md"].split()) <= MOST_WORDS


@pytest.mark.parametrize(
    ("config", "figures"),
    [
        (parts(*part_names()), 13),
        (parts("bfs"), 2),
        (parts("puzzle"), 11),
        (parts("dfs") + "parts.astar = { points = 1, given = true }", 2),
        (parts("puzzle", "table") + "parts.astar = { points = 1, given = true }\nparts.bfs = { points = 1, given = true }", 11),
        (parts(*STOCK) + 'handout.background = "ours.md"', 0),
        ('parts.bfs = { points = 1, text = "ours.md" }', 1),
    ],
)  # fmt: skip
def test_no_reference_dangles_and_no_figure_is_spare(tmp_path, config, figures):
    handout = contents.handout(course(tmp_path, config, {"ours.md": "## Ours\n"}))
    linked = set()
    for name in ("README.md", REFERENCE):
        for target in re.findall(r"\]\((?!http|#)(.*?)\)", handout[name].decode()):
            linked.add(posixpath.normpath(posixpath.join(posixpath.dirname(name), target)))
    shipped = {name for name in handout if name.endswith(".svg")}
    assert linked == {"README.md", REFERENCE, *shipped} and len(shipped) == figures
    text = handout["README.md"].decode()
    assert ("step through them" in text) == ("|Takes|" in text)
    assert "problem above" not in text or "Here is a small problem" in text
    assert not re.search(r"\bmud\b", text.partition("**mud**")[0])
    assert ("lab.py play" in text) == ("**Watch.**" in text)


def test_a_reader_steps_through_a_trace(page):
    trace = page.locator(".trace", has_text="S X Y G")
    expect(trace.locator("output")).to_have_text("Only the start, S, is waiting.")
    trace.get_by_role("button", name="Next").focus()
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(trace.locator("output")).to_contain_text("Y is reopened: its g falls from 3 to 2.")
    expect(trace.locator("tr.now td").first).to_have_text("X")
    assert trace.locator(".note.waiting:visible").all_text_contents() == ["2+0=2", "7+0=7"]
    trace.get_by_role("button", name="Back").click()
    expect(trace.locator("tr.now td").first).to_have_text("Y")
    page.emulate_media(media="print")
    assert trace.locator(".note.taken:visible").all_text_contents() == ["6+0=6"]
    expect(trace.locator(".controls")).to_be_hidden()


def test_the_second_page_is_in_the_same_file(page):
    commands, lesson = (page.locator(f"h2#{id}") for id in ("commands", "why-a-works"))
    expect(commands).to_be_hidden()
    page.get_by_role("link", name="The reference page").click()
    expect(commands).to_be_in_viewport()
    expect(lesson).to_be_hidden()
    page.get_by_role("link", name="Back to the assignment").click()
    expect(lesson).to_be_visible()
    page.emulate_media(media="print")
    expect(commands).to_be_visible()


COLLISIONS = """() => [...document.querySelectorAll('.figure')].flatMap(figure => {
  const card = figure.getBoundingClientRect();
  return [figure, ...figure.querySelectorAll('.step')].flatMap(group => {
    group.style.display = 'inline';
    const texts = [...group.querySelectorAll(':scope > text')].filter(text => text.textContent);
    const box = text => text.getBoundingClientRect();
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return texts.filter(text => box(text).left < card.left || box(text).right > card.right || box(text).height < 11
      || texts.some(other => other !== text && meet(box(text), box(other)))).map(text => text.textContent);
  });
})"""


@pytest.mark.parametrize("width", [1280, 375])
def test_no_label_is_tiny_cut_off_or_covered(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    assert page.locator(".figure[aria-label]").count() == 13
    assert page.evaluate(COLLISIONS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(("scheme", "media", "dark"), [("light", "screen", False), ("dark", "screen", True), ("dark", "print", False)])  # fmt: skip
def test_a_figure_brings_its_own_colours(page, handout, tmp_path, scheme, media, dark):
    page.emulate_media(color_scheme=scheme, media=media)
    page.goto((write(tmp_path, {"a.svg": handout["support/handout/town.svg"]}) / "a.svg").as_uri())
    fills = (page.eval_on_selector(each, "e => getComputedStyle(e).fill") for each in ("rect", ".name"))  # fmt: skip
    card, ink = (int(re.findall(r"\d+", fill)[1]) for fill in fills)
    assert (ink - card if dark else card - ink) > 150


@pytest.mark.parametrize("text", ["$5 and $10", "$5-$10", "`$x$`", "$5, or `$HOME`", "\\$x\\$", "```\n$$x$$\n```", "$$", "$ x $"])  # fmt: skip
def test_prices_and_code_stay_text(text):
    shown = MARKDOWN.render(text)
    assert "<math" not in shown and shown.count("$") == text.count("$")


def test_a_formula_that_cannot_be_read_is_named_and_shown(capsys):
    assert MARKDOWN.render("$a<b^$") == "<p>$a&lt;b^$</p>\n"
    assert "$a<b^$" in capsys.readouterr().err


def test_a_courses_mathematics_is_typeset(page, tmp_path):
    notes = "## Cost $g$\n\n$h_1 \\le h^*$ and $\\text{<b>bold</b>}$\n\n$$\n\\frac{a}{b} < 1\n$$\n"
    config = course(tmp_path, parts("bfs") + 'handout.background = "n.md"', {"n.md": notes})
    handout = contents.handout(config)
    assert notes in handout["README.md"].decode()
    page.set_content(handout["assignment.html"].decode())
    assert page.locator("math").all_text_contents() == ["g", "h1≤h*", "<b>bold</b>", "ab<1"]
    above, below = (each.bounding_box() for each in page.locator("math[display=block] mi").all())
    assert above["y"] < below["y"]
