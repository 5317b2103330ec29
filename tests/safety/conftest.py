from contextlib import contextmanager

import pytest

from tests.conftest import DATABASES
from tests.safety.helpers import ADMIN_KEY
from tests.support.server import Server


@pytest.fixture(params=DATABASES)
def server(request, shared_service):
    """Here the server itself is what is tested, so it is a real one."""
    return shared_service(Server, request.param)


@pytest.fixture(scope="session")
def sqlite_server(shared_service):
    return shared_service(Server, "sqlite")


@contextmanager
def _serving(folders, **settings):
    with Server(f"sqlite:///{folders.mktemp('safety') / 'searchroc.db'}", **settings) as server:
        yield server


@pytest.fixture(scope="package")
def keyed_server(tmp_path_factory):
    """As behind a public search page."""
    settings = {"cors_origins": "https://library.example/, https://other.example", "log_format": "json"}
    with _serving(
        tmp_path_factory, admin_key=ADMIN_KEY, log_level="debug", trusted_proxies="127.0.0.1", **settings
    ) as server:
        yield server


@pytest.fixture(scope="package")
def small_server(tmp_path_factory):
    """Without keys, and with limits that are quick to reach."""
    settings = {"max_body_mb": 2, "max_file_mb": 3, "max_heavy_requests": 2, "database_timeout": 0.2}
    origins = "http://localhost:3000,https://library.example"
    with _serving(tmp_path_factory, cors_origins=origins, snapshot_memory_mb=1, **settings) as server:
        yield server
