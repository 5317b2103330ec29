"""A library's own web server: it serves search pages, and passes the widget's requests on unreliably."""

import json
import threading
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx


class CatalogueSite(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.upstream = f"http://127.0.0.1:{self.server_port}", None
        self.pages, self.seen = {}, set()
        self.released, self.delivered = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def publish(self, markup, encoding="utf-8"):
        name = f"search{uuid.uuid4().hex}x"
        self.pages[name] = markup, encoding
        return f"{self.url}/{name}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        markup, encoding = self.server.pages.get(urlsplit(self.path).path.split("/")[1], ("", "utf-8"))
        self._answer(200, markup.encode(encoding), encoding)

    def do_PUT(self):
        """The path's first step says what goes wrong. By default a report's first acknowledgement is lost."""
        body = self.rfile.read(int(self.headers["Content-Length"]))
        fault, _, route = self.path.partition("/v1/")
        if fault == "/maintenance":
            return self._answer(200, b"<h1>Back soon</h1>")
        report = urlsplit(self.path).path
        is_retry = report in self.server.seen
        self.server.seen.add(report)
        if fault == "/busy-at-first" and not is_retry:
            return self._answer(429, b"")
        is_delayed = fault == "/yes-delayed" and json.loads(body)["relevant"]
        if is_delayed:
            self.server.released.wait(60)
        headers = {"Authorization": self.headers["Authorization"]}
        response = httpx.put(self.server.upstream + "/v1/" + route, content=body, headers=headers, trust_env=False)
        if is_delayed:
            self.server.delivered.set()
        is_lost = {"": not is_retry, "/later-replies-lost": is_retry}.get(fault)
        with suppress(ConnectionError):  # the reader may have left
            return self._answer(502 if is_lost else response.status_code, b"" if is_lost else response.content)

    def _answer(self, status, body, encoding="utf-8"):
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "9")
        self.send_header("Content-Type", f"text/html; charset={encoding}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
