"""Serves one page to one student. No address names a file, and jobs wait for the main thread."""

import json
import queue
import secrets
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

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
Action = Callable[[Any], Any]  # from JSON to JSON. It raises ValueError to refuse a request


@dataclass(frozen=True)
class Job:
    action: Action
    request: Any
    reply: queue.SimpleQueue[tuple[HTTPStatus, Any]] = field(default_factory=queue.SimpleQueue)

    def do(self) -> None:
        try:
            self.reply.put((HTTPStatus.OK, self.action(self.request)))
        except (ValueError, OSError) as error:
            self.reply.put((HTTPStatus.BAD_REQUEST, {"error": str(error)}))
        except Exception:
            traceback.print_exc()
            failed = {"error": "lab.py itself failed. Its terminal says why."}
            self.reply.put((HTTPStatus.INTERNAL_SERVER_ERROR, failed))


class Server(ThreadingTCPServer):
    daemon_threads = True

    def __init__(
        self, page: Callable[[], str], actions: Mapping[str, Action], version: Callable[[], int]
    ) -> None:
        super().__init__((HOST, 0), Handler)
        self.page, self.actions, self.version = page, actions, version
        self.jobs: queue.Queue[Job] = queue.Queue(MOST_WAITING)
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
            self._send(HTTPStatus.OK, "text/html", self.server.page())
        elif route == "version":
            self._send(HTTPStatus.OK, "application/json", str(self.server.version()))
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

    def _answer(self) -> tuple[HTTPStatus, Any]:
        if not (action := self.server.actions.get(self._route() or "")):
            return HTTPStatus.NOT_FOUND, {"error": "Use the address that lab.py printed."}
        try:
            size = int(self.headers.get("Content-Length", ""))
            if not 0 <= size <= MOST_BYTES:
                too_large = f"A request may have at most {MOST_BYTES:,} bytes."
                return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, {"error": too_large}
            job = Job(action, json.loads(self.rfile.read(size)))
        except (ValueError, RecursionError):
            return HTTPStatus.BAD_REQUEST, {"error": "A request must be JSON, with its length."}
        with suppress(queue.Full):
            self.server.jobs.put_nowait(job)
            return job.reply.get()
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
