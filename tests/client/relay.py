"""An unreliable network between a client and a real service."""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Relay(ThreadingHTTPServer):
    """Passes each request on. The next of `mishaps`, if there is one, handles it instead."""

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.upstream, self.url = server, f"http://127.0.0.1:{self.server_port}"
        self.mishaps, self.requests = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Exchange(BaseHTTPRequestHandler):
    def handle_request(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append((self.command, self.path))
        (self.server.mishaps.pop(0) if self.server.mishaps else pass_on)(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_request

    def forward(self):
        headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
        response = self.server.upstream.http.request(self.command, self.path, content=self.body, headers=headers)
        passed_on = ("content-type", "content-disposition", "x-next")
        kept = {name: response.headers[name] for name in passed_on if name in response.headers}
        return response.status_code, kept, response.content

    def reply(self, status, headers, content, *, cut=False):
        self.send_response(status)
        for name, value in (headers | {"content-length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if cut else content)

    def log_message(self, *_):
        pass


def pass_on(exchange):
    exchange.reply(*exchange.forward())


def lose_answer(exchange):
    exchange.forward()


def cut_answer(exchange):
    exchange.reply(*exchange.forward(), cut=True)


def gateway_timeout(exchange):
    exchange.forward()
    exchange.reply(504, {"content-type": "text/html"}, b"<h1>Gateway Timeout</h1>")


def sign_in_page(exchange):
    exchange.reply(200, {"content-type": "text/html"}, b"<h1>Sign in</h1>")


def never_answer(exchange):
    with suppress(OSError):
        exchange.rfile.read()  # until the client hangs up


def refuse_for(seconds):
    """Two mishaps: a 429 with Retry-After, and another for a request that comes back too early."""
    opens = []

    def refuse(exchange):
        opens.append(time.monotonic() + seconds)
        if time.monotonic() >= opens[0]:
            return pass_on(exchange)
        return exchange.reply(429, {"retry-after": seconds}, b"")

    return [refuse, refuse]


def newer_service(exchange):
    """Adds a field to every object of the answer."""
    status, headers, content = exchange.forward()
    extended = json.loads(content, object_hook=lambda fields: fields | {"added_later": 1})
    exchange.reply(status, headers, json.dumps(extended).encode())


@contextmanager
def closed_port():
    """The URL of a port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
