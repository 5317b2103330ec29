"""A library's own web server: it serves search pages, and passes the widget's requests on unreliably."""

import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx


class CatalogueSite(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.upstream = f"http://127.0.0.1:{self.server_port}", None
        self.pages, self.forwarded = {}, set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def publish(self, markup):
        path = f"/{uuid.uuid4().hex}"
        self.pages[path] = markup
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(200, self.server.pages.get(urlsplit(self.path).path, "").encode())

    def do_PUT(self):
        """The first attempt at each report is stored, but its acknowledgement is lost."""
        body = self.rfile.read(int(self.headers["Content-Length"]))
        headers = {"Authorization": self.headers["Authorization"]}
        response = httpx.put(self.server.upstream + self.path, content=body, headers=headers, trust_env=False)
        is_retry = self.path in self.server.forwarded
        self.server.forwarded.add(self.path)
        self._answer(response.status_code if is_retry else 502, response.content if is_retry else b"")

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
