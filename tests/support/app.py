"""The application in this process. A test of the server itself, its log or its memory needs a `Server` instead."""

import os
import socket
from contextlib import ExitStack, closing
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx
import uvicorn
from anyio.from_thread import start_blocking_portal

from searchroc.app import create_app
from searchroc.demo.loading import load_demo
from searchroc.settings import Settings
from searchroc.storage.database import Database
from searchroc.storage.migrate import migrate
from tests.support.server import Running, environment


class _InProcess(httpx.BaseTransport):
    def __init__(self, app, portal):
        self._app, self._portal = httpx.ASGITransport(app, raise_app_exceptions=False), portal

    def handle_request(self, request):
        request.read()
        return self._portal.call(self._answer, request)

    async def _answer(self, request):
        response = await self._app.handle_async_request(request)
        body = b"".join([part async for part in response.aiter_raw()])
        return httpx.Response(response.status_code, headers=response.headers, stream=httpx.ByteStream(body))


@cache
def _migrated_sqlite():
    with TemporaryDirectory() as folder:
        with closing(Database(f"sqlite:///{folder}/new.db")) as database:
            migrate(database)
        return Path(folder, "new.db").read_bytes()


class App(Running):
    """Keyword arguments are settings. `http` calls it directly, with the admin key if there is one."""

    def __init__(self, database_url, **settings):
        self.database_url, self._held = database_url, ExitStack()
        if database_url.startswith("sqlite:///") and not (file := Path(database_url[len("sqlite:///") :])).exists():
            file.touch(0o600)
            file.write_bytes(_migrated_sqlite())  # migrating takes longer than most tests
        with patch.dict(os.environ, environment(database_url=database_url, **settings), clear=True):
            self._app = app = create_app(Settings())
        if settings.get("demo"):
            load_demo(app.state.runtime.service)
        self._portal = self._held.enter_context(start_blocking_portal())
        self._held.enter_context(self._portal.wrap_async_context_manager(app.router.lifespan_context(app)))
        headers = {"Authorization": f"Bearer {key}"} if (key := settings.get("admin_key")) else {}
        self.http = httpx.Client(transport=_InProcess(app, self._portal), base_url="http://127.0.0.1", headers=headers)

    @cached_property
    def url(self):
        """It listens from the first time that a command, a client or a browser needs an address."""
        listener = self._held.enter_context(socket.socket(proto=socket.IPPROTO_TCP))
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        options = {"lifespan": "off", "log_config": None, "proxy_headers": False, "timeout_graceful_shutdown": 1}
        server = uvicorn.Server(uvicorn.Config(self._app, http="h11", ws="none", access_log=False, **options))
        self._held.callback(self._portal.start_task_soon(server.serve, [listener]).result)
        self._held.callback(setattr, server, "should_exit", True)
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    def __exit__(self, *_):
        self._held.close()
