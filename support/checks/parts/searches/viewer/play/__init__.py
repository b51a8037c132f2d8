"""`python lab.py play` serves a page on which the student's searches answer each edit.

This file takes the page's requests and refuses all others: no address names a file. playground.py
answers them. The page is in web/, and also uses the style and the drawing of `watch`.
"""

import json
import queue
import secrets
import sys
import threading
import traceback
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from support.checks import Context
from support.checks.parts.searches.viewer.play.playground import Playground

HOST = "127.0.0.1"
MOST_BYTES = 4096  # of a request's body
MOST_WAITING = 8  # requests. A page sends its next edit only when the last one is answered
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "script-src 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'",
}
Answer = tuple[HTTPStatus, Any]


def play(context: Context, options: Namespace) -> int:
    with closing(Playground(context)) as playground, Server(playground) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with suppress(KeyboardInterrupt):
            print(f"Until you press Ctrl-C, you can play at {server.address}")
            if not options.no_browser:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            while True:  # searches run in the main thread, so that Ctrl-C interrupts them
                with suppress(queue.Empty):  # on Windows, Ctrl-C cannot end an endless wait
                    action, request, reply = server.jobs.get(timeout=0.2)
                    reply.put(_carry_out(playground, action, request))
        server.shutdown()
    return 0


def _carry_out(playground: Playground, action: str, request: Any) -> Answer:
    try:
        return HTTPStatus.OK, playground.actions[action](request)
    except (ValueError, OSError) as error:
        return HTTPStatus.BAD_REQUEST, {"error": str(error)}
    except Exception:
        traceback.print_exc()
        failed = {"error": "lab.py itself failed. Its terminal says why."}
        return HTTPStatus.INTERNAL_SERVER_ERROR, failed


class Server(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, playground: Playground) -> None:
        super().__init__((HOST, 0), Handler)
        self.playground = playground
        #: For the main thread: an action, its request, and where to put the answer.
        self.jobs = queue.Queue[tuple[str, Any, queue.SimpleQueue[Answer]]](MOST_WAITING)
        self.token = secrets.token_urlsafe(16)
        self.host = f"{HOST}:{self.server_address[1]}"
        self.address = f"http://{self.host}/{self.token}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], OSError):  # as when the page is closed
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 10  # seconds for which a client may be silent

    def do_GET(self) -> None:
        route = self._route()
        if route == "":
            self._send(HTTPStatus.OK, "text/html", self.server.playground.html())
        elif route == "version":
            self._send(HTTPStatus.OK, "application/json", str(self.server.playground.version()))
        else:
            self._send(HTTPStatus.NOT_FOUND, "text/plain", "Use the address that lab.py printed.")

    def do_POST(self) -> None:
        status, answer = self._answer()
        self._send(status, "application/json", json.dumps(answer, separators=(",", ":")))

    def _route(self) -> str | None:
        """Return what follows the token, or None if the token or the host is wrong.

        Another site can point a name of its own at this machine, but its Host gives it away.
        """
        token, slash, route = self.path.removeprefix("/").partition("/")
        has_token = secrets.compare_digest(token.encode(), self.server.token.encode())
        return route if has_token and slash and self.headers["Host"] == self.server.host else None

    def _answer(self) -> Answer:
        if (action := self._route() or "") not in self.server.playground.actions:
            return HTTPStatus.NOT_FOUND, {"error": "Use the address that lab.py printed."}
        try:
            size = int(self.headers.get("Content-Length", ""))
            if not 0 <= size <= MOST_BYTES:
                too_large = f"A request may have at most {MOST_BYTES:,} bytes."
                return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, {"error": too_large}
            request = json.loads(self.rfile.read(size))
        except (ValueError, RecursionError):
            return HTTPStatus.BAD_REQUEST, {"error": "A request must be JSON, with its length."}
        with suppress(queue.Full):
            self.server.jobs.put_nowait((action, request, reply := queue.SimpleQueue[Answer]()))
            return reply.get()
        return HTTPStatus.SERVICE_UNAVAILABLE, {"error": "Too many requests are waiting."}

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the terminal quiet."""
