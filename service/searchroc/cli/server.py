"""Runs the application in one process, and tells the operator how to reach it."""

import gc
import os
import signal
import socket
import sys

import uvicorn

from searchroc import limits
from searchroc.access.keys import list_keys
from searchroc.app import create_app
from searchroc.demo.loading import load_demo
from searchroc.errors import InvalidInput
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.web.memory import reuse_freed_memory
from searchroc.web.observer import configure_logging

# Each call to the database releases the GIL, and a busy import then keeps it for this long. A report makes
# tens of calls, so Python's default of 5 ms would slow it badly.
_SWITCH_SECONDS = 0.0005


def serve(settings: Settings) -> None:
    configure_logging(settings)
    reuse_freed_memory()
    with _bind(settings) as listener:
        app = create_app(settings)
        service: Service = app.state.runtime.service
        gc.freeze()  # the libraries' objects live for good, and need not be walked at each collection
        gc.set_threshold(20_000)  # an import makes millions of short-lived objects and no cycles
        if settings.demo:
            load_demo(service)
        listener.listen(2048)
        print(_welcome(service, listener.getsockname()[1]), flush=True)

        sys.setswitchinterval(_SWITCH_SECONDS)
        # Uvicorn finishes the open requests and then raises the signal again; that is a clean stop.
        signal.signal(signal.SIGTERM, lambda *_: None)
        config = uvicorn.Config(
            app,
            # httptools would gather headers without end, and drops the body of a request that offers an upgrade.
            http="h11",
            h11_max_incomplete_event_size=2 * limits.HEAD_BYTES,  # the application explains a smaller excess
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
        )
        uvicorn.Server(config).run([listener])


def _bind(settings: Settings) -> socket.socket:
    """Done before the database is opened, so that a port in use fails at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in settings.host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        where = f"{settings.host} port {settings.port}"
        raise InvalidInput(f"cannot listen on {where} ({error.strerror}); choose another --host or --port") from error
    return listener


def _welcome(service: Service, port: int) -> str:
    host = service.settings.host
    host = "127.0.0.1" if host == "0.0.0.0" else "[::1]" if host == "::" else f"[{host}]" if ":" in host else host
    url = f"http://{host}:{port}"
    lines = [f"searchroc is at {url}", f"  dashboard     {url}/", f"  API explorer  {url}/docs"]
    if service.settings.demo:
        lines += [f"  search page   {url}/demo", "The collection `demo` is simulated. The dashboard says what to try."]
    # No key is made here: whatever a service prints ends up in a log.
    if service.keys.load().required and not (service.settings.admin_key or list_keys(service.database)):
        lines += ["On this address every request needs a key. Make the first:", "  searchroc keys create --role admin"]
    return "\n".join(lines)
