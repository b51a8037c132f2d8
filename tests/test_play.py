"""`lab.py play`: its server, over HTTP, and its page, in real Chromium."""

import json
import re
import signal
import socket
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.playground import playing
from support import Maze
from support.boards import BOARDS, GOAL, as_board
from support.checks.parts.searches.viewer.play.playground import FIRST, presets
from support.checks.parts.searches.viewer.puzzle import true_solution
from toolkit import solution, switch_off, write
from watching import (
    GREEDY,
    HANGS,
    LOOPS,
    MARKS_AT_POP,
    WITH_FORMULATIONS,
    Lab,
    handout,
    search,
)

pytestmark = pytest.mark.xdist_group("play")  # one worker, so that there is one server

THREE = ["bfs", "dfs", "astar"]
LECTURE, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
NO_VARIANTS = (("[parts.variants]\npoints = 20", "[parts.variants]\npoints = 20\nenabled = false"),)
UNWRITTEN = search() + "\ndef dfs(problem):\n    raise NotImplementedError\n"
REVERSED = ("in problem.get_successors(state):", "in reversed(problem.get_successors(state)):")
# The middle of a cell in the first picture, by the page's own rule for where a pointer is.
POINT = """([row, column]) => {
  const {left, top, width, height} = panels[0].scene.getBoundingClientRect();
  const along = (from, length, isIt) => Array.from({length}, (_, i) => from + i).filter(isIt);
  const place = (clientX, clientY) => panels[0].draw.placeOf({clientX, clientY});
  const xs = along(left, width, x => place(x, top)[1] === column);
  const ys = along(top, height, y => place(left, y)[0] === row);
  return [xs[xs.length >> 1], ys[ys.length >> 1]];
}"""


class Client:
    def __init__(self, lab, address):
        self.lab, self.address, self.url = lab, address, urlsplit(address)

    def request(self, method, path, body=None, **headers):
        with closing(HTTPConnection(self.url.netloc, timeout=120)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def post(self, route, **request):
        return json.loads(self.request("POST", self.url.path + route, json.dumps(request))[1])

    def maze(self, drawing=FIRST, searches=THREE):
        return self.post("maze", maze=drawing, searches=searches)

    def met(self, drawing):
        return [challenge["isMet"] for challenge in self.maze(drawing)["challenges"]]

    def saves(self, **files):
        write(self.lab.folder, {f"{name}.py": text for name, text in files.items()})


@pytest.fixture(scope="module", autouse=True)
def patience():
    """The page waits for real searches, which are slow on a busy machine."""
    expect.set_options(timeout=60_000)
    yield
    expect.set_options(timeout=None)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("play"), NO_VARIANTS)
    with playing(lab.folder) as (address, process):
        yield Client(lab, address)
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "")


@pytest.fixture
def client(served):
    served.saves(search=search(), eight_puzzle=solution("eight_puzzle.py"))
    return served


def opened(browser, address, **options):
    page = browser.new_page(**{"viewport": LECTURE, "reduced_motion": "reduce"} | options)
    page.goto(address)
    settled(page)
    return page


@pytest.fixture
def page(browser, client):
    page = opened(browser, client.address)
    yield page
    assert not page.page_errors()
    page.close()


def settled(page, view="maze"):
    page.wait_for_selector(f"#{view}[aria-busy=false]", timeout=60_000)


def rows(page):
    return page.evaluate("drawing()").split()


def drag(page, start, end):
    page.mouse.move(*page.evaluate(POINT, start))
    page.mouse.down()
    page.mouse.move(*page.evaluate(POINT, end))
    page.mouse.up()
    settled(page)


def test_only_the_token_and_our_own_host_get_an_answer(client):
    path = client.url.path
    assert client.url.hostname == "127.0.0.1" and len(path) > 20
    assert client.request("GET", path)[0] == 200
    for wrong in ("/", path[:-2] + "/", "/%C3%A9/", path + "search.py", path + "../lab.py"):
        assert client.request("GET", wrong)[0] == 404
    assert client.request("GET", path, Host=f"example.org:{client.url.port}")[0] == 404
    body = json.dumps({"maze": "SG"})
    assert client.request("POST", "/wrong/save", body)[0] == 404
    assert client.request("POST", path + "save", body, Host="example.org")[0] == 404
    assert not list(client.lab.folder.glob("mazes/my_*"))


def test_malformed_requests_are_refused_and_do_no_harm(client):
    route = client.url.path + "maze"
    for length, status in (("1000000000", 413), ("-1", 413), ("many", 400)):  # and no body is sent
        assert client.request("POST", route, **{"Content-Length": length})[0] == status
    for body in (b"", b"\xff\xfe\xfd", b"[" * 4000, b"[]", b'{"maze": 1, "searches": []}'):
        assert client.request("POST", route, body)[0] == 400
    for junk in (b"", b"\x00\xff\r\n\r\n", b"GET /\xe9/ HTTP/1.0\r\n\r\n", b"PUT / HTTP/1.0\r\n"):
        with socket.create_connection((client.url.hostname, client.url.port)) as connection:
            connection.sendall(junk)
    assert client.maze("S.G")["runs"][0]["cost"] == 2


def test_a_maze_or_board_must_be_within_the_limits(client):
    for drawing, why in (
        ("SG" + "." * 39, "at most 40 columns and 25 rows"),
        ("S\nG" + "\n." * 24, "at most 40 columns and 25 rows"),
        ("S" + "G" * 11, "1 to 10 goals"),
        ("S.", "1 to 10 goals"),
        ("", "no start"),
        ("S?G", "unknown character"),
    ):
        assert why in client.maze(drawing)["error"]
        assert why in client.post("save", maze=drawing)["error"]
    for searches in (["exec"], ["bfs"] * 4):
        assert "Choose at most 3" in client.maze(searches=searches)["error"]
    for board in ("A", "112345678", 123804765):
        assert "digits 0 to 8" in client.post("board", board=board)["error"]
    assert all(client.maze(drawing)["runs"][2]["cost"] for drawing in presets().values())


def test_saving_takes_a_free_name_and_gives_a_maze_that_others_read(client):
    mine = write(client.lab.folder / "mazes", {"my_maze_1.txt": "mine"})
    (mine / "my_maze_2.txt").mkdir()
    assert client.post("save", maze=FIRST) == {"file": "mazes/my_maze_3.txt"}
    assert (mine / "my_maze_1.txt").read_text() == "mine"
    assert str(Maze.load(mine / "my_maze_3.txt")) == FIRST
    watched = client.lab("watch astar mazes/my_maze_3.txt --text")
    assert client.maze()["runs"][2]["result"] in watched


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (search(("def bfs(problem", "def bfs((problem")), "Syntax error"),
        ("", "search.py"),
        (HANGS, "ran out of time"),
        (LOOPS, "did not finish"),
        (search() + "\nimport os\nbfs = lambda problem: os._exit(3)", "ended the whole Python"),
    ],
    ids=["syntax", "half-saved", "hangs", "loops", "dies"],
)
def test_broken_code_is_explained_and_recovers(client, code, said):
    client.saves(search=code)
    assert said in " ".join(client.maze(searches=["bfs"])["runs"][0]["complaints"])
    client.saves(search=search())
    assert not any(run["complaints"] for run in client.maze()["runs"])


def test_a_saved_helper_is_read_again(client):
    client.saves(search="from helper import *", helper=search())
    assert not client.maze()["runs"][2]["isWrong"]
    before = client.request("GET", client.url.path + "version")
    client.saves(helper=GREEDY)
    assert client.request("GET", client.url.path + "version") != before
    assert client.maze()["runs"][2]["isWrong"]


@pytest.mark.parametrize(
    "code", [search(), search(REVERSED), MARKS_AT_POP], ids=["ours", "reversed", "marks at pop"]
)
def test_each_challenge_can_be_met_but_not_for_nothing(client, code):
    client.saves(search=code)
    assert client.met("S55G\n....")[0]
    assert client.met("S" + "." * 12 + "G")[1]
    # The dead end leads towards the goal. DFS is lucky in this maze, or in it turned round.
    lure = ["...........", ".#########.", "S........#G"]
    turned = map("".join, zip(*lure, strict=True))
    assert client.met("\n".join(lure))[2] or client.met("\n".join(turned))[2]
    for drawing in (FIRST, FIRST[:-1] + "#", "S" + "." * 12 + "#G", "SG"):
        assert client.met(drawing) == [False] * 3


def test_a_wrong_search_meets_no_challenge(client):
    client.saves(search=search(('"path_length": length', '"path_length": 0')))
    first, *_ = client.maze("S55G\n....")["challenges"]
    assert first == {"isMet": False, "status": "This needs a correct run of bfs and astar."}


@pytest.mark.slow
def test_the_shortest_solution_is_hidden_while_the_table_is_graded(client, tmp_path):
    client.saves(search=GREEDY)
    run = client.post("board", board=as_board(BOARDS["H"]))["run"]
    assert run["isWrong"] and "cheapest path has" not in str(run)
    lab = Lab(tmp_path, tuple(switch_off("table")), search=GREEDY)
    with playing(lab.folder) as (address, _):
        run = Client(lab, address).post("board", board=as_board(BOARDS["H"]))["run"]
    assert "cheapest path has 20 moves" in str(run["complaints"])
    assert "Wrote watch.html" in lab("watch astar H")


def test_the_hardest_boards_are_not_called_unsolvable():
    assert len(true_solution("867254301", "123456780")) - 1 == 31
    assert true_solution("213804765", as_board(GOAL)) == ()


@pytest.mark.slow
def test_ctrl_c_in_an_endless_loop_leaves_no_worker(tmp_path):
    started = tmp_path / "started"
    loop = f"\ndef bfs(problem):\n    open({str(started)!r}, 'w')\n    while True: pass\n"
    lab = Lab(tmp_path / "lab", search=search() + loop)
    with playing(lab.folder) as (address, process):
        url = urlsplit(address)
        with closing(HTTPConnection(url.netloc)) as connection:
            body = json.dumps({"maze": "SG", "searches": THREE})
            connection.request("POST", url.path + "maze", body)
            while not started.exists():
                time.sleep(0.01)
            workers = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGINT)
            assert process.communicate() == ("", "") and process.returncode == 0
    assert workers
    for worker in psutil.wait_procs(workers, timeout=10)[1]:
        with suppress(psutil.NoSuchProcess):
            assert worker.status() == psutil.STATUS_ZOMBIE


def test_it_works_without_fork_and_opens_a_browser(tmp_path, monkeypatch):
    """As on Windows. Python imports sitecustomize in lab.py and in each worker."""
    site = "import os, webbrowser\ndel os.fork\nwebbrowser.open = lambda url: print('opened', url)"
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "site", {"sitecustomize.py": site})))
    lab = Lab(tmp_path / "lab")
    with playing(lab.folder, [sys.executable, "lab.py", "play"]) as (address, process):
        assert process.stdout.readline() == f"opened {address}\n"
        assert [run["cost"] for run in Client(lab, address).maze("S5G")["runs"]] == [6] * 3


def test_check_suggests_it_when_a_search_first_passes(tmp_path):
    lab, suggestion = Lab(tmp_path, search=UNWRITTEN), "python lab.py play"
    assert suggestion not in lab("check dfs puzzle")
    assert lab("check bfs astar").count(suggestion) == 1
    assert suggestion not in lab("check bfs")
    write(lab.folder, {"search.py": search()})
    assert suggestion in lab("check dfs")


def test_no_other_command_imports_it(client, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    for line in ("check bfs", "watch bfs mazes/small.txt --text", "--help"):
        imported = client.lab.run(line).stderr
        assert "support.lab" in imported and not re.search(r"viewer\.play\b|http\.server", imported)


def test_it_ships_only_with_a_search(tmp_path):
    edits = (*NO_VARIANTS, *WITH_FORMULATIONS, *switch_off(*THREE, "table", "tests"))
    files = handout(edits, (), "")
    assert any("/viewer/" in name for name in files)
    assert not any("/play/" in name for name in files)
    assert "invalid choice: 'play'" in Lab(tmp_path, edits)("play")


def test_a_mouse_draws_drags_and_undoes(page):
    expect(page.locator(".cost")).to_have_text(["34", "38", "22"])
    drag(page, (13, 1), (13, 6))
    assert rows(page)[13] == ".######............"
    drag(page, (13, 1), (13, 2))  # the pen rubs out its own mark
    assert rows(page)[13] == "...####............"
    drag(page, (7, 2), (3, 14))
    expect(page.locator(".cost").last).to_have_text("2")
    page.get_by_text("Goal", exact=True).click()
    drag(page, (3, 13), (3, 13))
    assert rows(page)[3] == ".....#......#GS.G.."
    expect(page.locator(".cost").last).to_have_text("1")
    for _ in range(4):
        page.click("#undo")
    assert rows(page) == FIRST.split()
    page.click("#save")
    expect(page.locator("#saved")).to_contain_text("watch bfs mazes/my_maze_")


def test_the_keyboard_draws_and_drags_and_is_told_what_happens(page):
    page.get_by_label("Wall").press("ArrowRight")  # to mud
    scene = page.locator("#maze .scene").first
    for key in ("ArrowUp", "Space", "ArrowDown", *["Shift+ArrowRight"] * 2):
        scene.press(key)
    settled(page)
    assert [row[:6] for row in rows(page)[6:8]] == ["..5...", "....S."]
    expect(page.locator("#spoken")).to_contain_text(re.compile(r"astar: \d+ expanded, a path of"))
    scene.press("ArrowLeft")
    expect(page.locator("#spoken")).to_have_text("Row 7, column 3: open")


def test_a_finger_draws_on_a_narrow_screen(browser, client):
    with closing(opened(browser, client.address, viewport=PHONE, has_touch=True)) as page:
        touches = page.context.new_cdp_session(page)
        for kind, cells in (("Start", [(0, 0)]), ("Move", [(4, 0)]), ("End", [])):
            points = [dict(zip("xy", page.evaluate(POINT, cell), strict=True)) for cell in cells]
            touches.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        settled(page)
        assert "".join(row[0] for row in rows(page)[:6]) == "#####."
        assert page.evaluate("[document.documentElement.scrollWidth, scrollY]") == [375, 0]
        page.get_by_text("Eight puzzle").click()  # a tap just after a swipe may only stop it
        settled(page, "board")
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_page_fits_a_lecture_screen_and_marks_a_challenge(page):
    assert page.evaluate("document.documentElement.scrollHeight") == LECTURE["height"]
    expect(page.locator("#challenges .done")).to_have_count(0)
    page.evaluate("loadMaze", "S55G\n....")
    expect(page.locator("#challenges .done h2")).to_contain_text(["Fool BFS: done!"])


@pytest.mark.slow
def test_a_race_ends_on_the_whole_picture(page):
    page.evaluate("race()")
    expect(page.locator(".cost").nth(1)).to_have_text("\N{EN DASH}")
    expect(page.locator(".expansions")).to_have_text(["206", "222", "95"])


def test_a_flood_of_edits_costs_one_more_request_and_the_last_wins(page):
    held = []
    page.route("**/maze", lambda route: held.append(route))
    for length in range(1, 30):
        page.evaluate("loadMaze", f"S{'.' * length}G\n{'#' * (length + 2)}")
    assert len(held) == 1
    with page.expect_request("**/maze"):
        held[0].continue_()
    expect(page.locator(".cost")).to_have_text(["\N{EN DASH}"] * 3)  # and not the late answer
    held[1].continue_()
    expect(page.locator(".cost")).to_have_text(["30"] * 3)
    assert len(held) == 2


def test_saving_a_file_reruns_it_and_its_text_stays_text(page, client):
    markup = "</script><img src=x onerror=alert(1)>"
    raises = f"\ndef bfs(problem):\n    raise ValueError({markup!r})\n"
    client.saves(search=GREEDY + raises + UNWRITTEN.removeprefix(search()))
    bfs, dfs, astar = page.locator("#panels .outcome").all()
    expect(bfs).to_contain_text(markup)
    expect(dfs).to_contain_text("not written yet")
    expect(astar).to_contain_text("Wrong. Step 8 is wrong.")
    assert "Wrong" not in dfs.inner_text() and not page.locator("img").count()
    client.saves(search=search())
    expect(page.locator("#panels .outcome:visible")).to_have_count(0)


def test_the_puzzle_is_slid_solved_and_explained(page):
    outcome = page.locator("#solution .outcome")
    page.get_by_text("Eight puzzle").click()
    expect(outcome).to_contain_text("a path of")
    page.evaluate("changeBoard", as_board(GOAL))
    page.get_by_label("Tile 1,").click()  # which is not beside the blank
    page.get_by_label("Tile 2,").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#tiles")).to_have_accessible_name("The board: blank 1 3, 8 2 4, 7 6 5")
    settled(page, "board")
    expect(outcome).to_contain_text("a path of 2 moves")
    page.click("#solve")
    expect(page.locator("#spoken")).to_have_text("Solved in 2 moves.")
    expect(page.locator("#tiles .home")).to_have_count(8)
    page.click("#swap")
    expect(outcome).to_contain_text("No slides lead from this board to the goal")
    expect(page.locator("#solve")).to_be_disabled()


@pytest.mark.slow
def test_other_searches_can_be_chosen_and_the_page_says_when_play_has_ended(browser, tmp_path):
    with playing(Lab(tmp_path).folder) as (address, _):
        page = opened(browser, address)
        page.get_by_label("Search", exact=True).nth(1).select_option("ucs")
        expect(page.locator(".cost")).to_have_text(["34", "22", "22"])
        expect(page.locator("#challenges .counts").last).to_have_text("Show dfs to try this.")
    expect(page.locator("#trouble")).to_contain_text("lab.py is not answering")
    page.close()
