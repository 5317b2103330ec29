"""Uvicorn's HTTP protocol, with the bound on a request's line and headers that it lacks."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from searchroc import limits
from searchroc.web.problems import problem


class BoundedProtocol(HttpToolsProtocol):
    """Headers are gathered before any key is checked, so without a bound anyone could fill the memory."""

    _head_bytes = 0  # since the last headers or piece of body, so that trailers are bounded too

    def data_received(self, data: bytes) -> None:
        while data and not self.transport.is_closing():
            room = limits.HEAD_BYTES - self._head_bytes
            if not room:
                self._refuse()
                return
            piece, data = data[:room], data[room:]
            self._head_bytes += len(piece)
            super().data_received(piece)

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def _refuse(self) -> None:
        detail = f"the URL and headers are over the limit of {limits.HEAD_BYTES:,} bytes; send less"
        response = problem({}, 431, "too_large", detail, headers={"Connection": "close"})
        lines = [b"HTTP/1.1 431 Request Header Fields Too Large", *map(b": ".join, response.raw_headers)]
        self.transport.write(b"\r\n".join([*lines, b"", response.body]))
        self.transport.close()
