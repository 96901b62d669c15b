"""Serve one page to this machine alone, with a script that keeps it up to date."""

import json
import threading
import time
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from convbook.editing.watch.builds import Ending
from convbook.pipeline.disk import digest
from convbook.pipeline.userfiles import stamp_of

LOOPBACK = "127.0.0.1"
# Any web site can point a name of its own at the loopback address, and then read what is there.
OWN_NAMES = (LOOPBACK, "localhost")
NO_PAGE = b'<!DOCTYPE html><html lang="en"><title>convbook watch</title><body></body></html>'
BUILDING = Ending(failed=False, text="Building…")
NO_NOTICE = Ending(failed=False, text="")
SCRIPT = Path(__file__).with_name("reload.js")
PAUSE = 0.02  # seconds between looks at the page's file
LONGEST_WAIT = 1  # second; a browser's tabs share six connections, so none may hold one for long


class Server(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__((LOOPBACK, port), Handler)
        self.page: Path | None = None  # the last good one
        self.notice = BUILDING  # what is shown over it
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"

    def version(self) -> str:
        """It changes as soon as the page is replaced, which is before its build has ended."""
        return stamp_of(str(self.page)) if self.page else ""

    def state_after(self, seen: str) -> bytes:
        """Held back for a while if its mark is `seen`, so that a change is told at once."""
        deadline = time.monotonic() + LONGEST_WAIT
        while True:
            failed, message = self.notice
            state = {"version": self.version(), "failed": failed, "message": message}
            mark = digest(json.dumps(state))
            if mark != seen or time.monotonic() > deadline:
                return json.dumps(state | {"mark": mark}).encode()
            time.sleep(PAUSE)

    def content(self) -> bytes:
        # The version is read first: a page replaced in between is then loaded again, not missed.
        call = f"keepCurrent({json.dumps(self.version())});"
        page = NO_PAGE
        with suppress(OSError):
            page = self.page.read_bytes() if self.page else page
        return page + f'<script type="module">{SCRIPT.read_text("utf-8")}{call}</script>'.encode()


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if self.headers.get("Host", "").partition(":")[0] not in OWN_NAMES:
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        path, _, query = self.path.partition("?")
        match path:
            case "/":
                self._send(self.server.content(), "text/html")
            case "/state":
                self._send(self.server.state_after(query), "application/json")
            case _:
                self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, content: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-cache")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def handle(self) -> None:
        with suppress(ConnectionError):  # a tab was closed or reloaded
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        """The terminal is for the builds."""
