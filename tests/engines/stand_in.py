"""A server on 127.0.0.1 that answers as it is told to, for faults that a real engine does not have on demand."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from searchroc.engines.asking import ask_all, ask_one
from searchroc.engines.engine import load_engine
from searchroc.schemas.query_sets import SetQuery

JSON_API = 'kind = "json"\nparams = { q = "{query}", limit = "{depth}" }\ndocuments = "hits"\n'


@dataclass
class Request:
    target: str
    headers: dict
    body: object

    @property
    def params(self):
        found = parse_qs(urlsplit(self.target).query, keep_blank_values=True)
        return {name: values if len(values) > 1 else values[0] for name, values in found.items()}


@dataclass
class Reply:
    content: object = ""
    """Text or bytes are sent as they are, and anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Trickle:
    """Sends its headers a byte at a time, until it is `finished`."""

    finished: threading.Event = field(default_factory=threading.Event)


def hits(*ids):
    return Reply({"hits": [{"id": each} for each in ids]})


def queries(*texts):
    return [SetQuery(query=text, query_id=None, count=None, wanted=None, kind=None, skipped=False) for text in texts]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, dict(self.headers), json.loads(sent) if sent else None)
        self.server.requests.append(request)
        reply = self.server.reply(request) if callable(self.server.reply) else self.server.reply
        if reply is None:
            self.close_connection = True
            return
        if isinstance(reply, Trickle):
            with suppress(ConnectionError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not reply.finished.wait(0.02):
                    self.wfile.write(b"x")
            self.close_connection = True
            return
        content = reply.content if isinstance(reply.content, str | bytes) else json.dumps(reply.content)
        content = content.encode() if isinstance(content, str) else content
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in (reply.headers | {"Content-Length": len(content)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`reply` is a Reply, or a function from a Request to one. None hangs up."""

    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.requests, self.reply = folder, [], hits("b1")
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def engine_file(self, settings=JSON_API, path="/search"):
        file = self.folder / "engine.toml"
        file.write_text(f'name = "live"\nurl = "{self.url}{path}"\n{settings}', encoding="utf-8")
        return file

    def ask(self, query="soil", settings=JSON_API, path="/search", depth=20):
        return ask_one(load_engine(self.engine_file(settings, path)), queries(query)[0], depth)

    def ask_many(self, count, settings=JSON_API):
        """The queries are the numbers from 0."""
        return list(ask_all(load_engine(self.engine_file(settings)), queries(*map(str, range(count))), 20))
