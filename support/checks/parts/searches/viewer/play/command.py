"""The command `python lab.py play`."""

import json
import queue
import threading
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from support.checks import Context
from support.checks.parts.searches.viewer.page import WEB as WATCH_WEB
from support.checks.parts.searches.viewer.play.playground import Playground
from support.checks.parts.searches.viewer.play.server import Server

WEB = Path(__file__).with_name("web")
STYLES = (WATCH_WEB / "page.css", WATCH_WEB / "scenes.css", WEB / "play.css")
SCRIPTS = (
    *(WATCH_WEB / f"{name}.js" for name in ("common", "maze", "boards", "frames")),
    *(WEB / f"{name}.js" for name in ("connection", "editor", "searches", "tiles", "main")),
)


def play(context: Context, options: Namespace) -> int:
    with closing(Playground(context)) as playground:
        actions = {"maze": playground.maze, "board": playground.board, "save": playground.save}
        with Server(partial(_page, playground), actions, playground.version) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            with suppress(KeyboardInterrupt):
                print(f"Until you press Ctrl-C, you can play at {server.address}")
                if not options.no_browser:  # some browsers do not return until they are closed
                    threading.Thread(
                        target=webbrowser.open, args=[server.address], daemon=True
                    ).start()
                _answer_forever(server)
            server.shutdown()
    return 0


def _answer_forever(server: Server) -> None:
    """Searches run in the main thread, so that Ctrl-C interrupts them."""
    while True:
        with suppress(queue.Empty):
            server.jobs.get(timeout=0.2).do()  # on Windows, Ctrl-C cannot end an endless wait


def _page(playground: Playground) -> str:
    page = (WEB / "play.html").read_text(encoding="utf-8")
    for mark, files in (("/* STYLE */", STYLES), ("/* SCRIPT */", SCRIPTS)):
        page = page.replace(mark, "\n".join(file.read_text(encoding="utf-8") for file in files))
    return page.replace('"DATA"', json.dumps(playground.settings()).replace("<", "\\u003c"))
