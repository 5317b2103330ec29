import fcntl
import gc
import os
import shutil
import signal
from contextlib import ExitStack
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from tests.support.app import App
from tests.support.postgres import Postgres
from tests.support.programs import find_program, missing, reference_data

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# The workers fill the cores already, and idle threads of NumPy would spin on them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

DATABASES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
SLOW_FIXTURES = {"browser", "firefox", "postgres", "own_postgres"}


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or item.get_closest_marker("big_engines"):
            item.add_marker(pytest.mark.slow)
        if {"browser", "firefox"} & set(item.fixturenames) and "postgresql" in item.name:
            item.add_marker(pytest.mark.exhaustive)  # the pages' routes are tested on PostgreSQL without a browser too


def pytest_collection_finish():
    # As the server does. Otherwise every full collection walks all the libraries and tests.
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_make_parametrize_id(val, argname):
    # Packed files hold the time, and the workers must agree on every test's name.
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def postgres():
    find_program("initdb") or missing("PostgreSQL is not installed, so its tests do not run")
    cluster = Postgres()
    yield cluster
    cluster.close()


def _new_database(request, database, folder):
    if database == "sqlite":
        return f"sqlite:///{folder / 'searchroc.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(params=DATABASES)
def database_url(request, tmp_path):
    """An empty database of each kind."""
    return _new_database(request, request.param, tmp_path)


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'searchroc.db'}"


@pytest.fixture(scope="session")
def shared_service(request, tmp_path_factory):
    """Gives one `App` or `Server` for each kind of database."""
    with ExitStack() as held:

        @cache
        def shared(kind, database):
            return held.enter_context(kind(_new_database(request, database, tmp_path_factory.mktemp("shared"))))

        yield shared


@pytest.fixture(params=DATABASES)
def server(request, shared_service):
    """A service without keys on each database, shared by many tests: each uses collections of its own."""
    return shared_service(App, request.param)


@pytest.fixture(scope="session")
def sqlite_server(shared_service):
    """The same, for what does not depend on the database."""
    return shared_service(App, "sqlite")


@pytest.fixture
def collection(server):
    return server.new_collection()


@pytest.fixture(scope="session")
def new_demo(tmp_path_factory, worker_id):
    """Starts a service on its own copy of the simulated collection `demo`, which takes seconds to make."""
    base = tmp_path_factory.getbasetemp()
    original = (base if worker_id == "master" else base.parent) / "original-demo"  # one for all workers
    with original.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not original.exists():
            draft = tmp_path_factory.mktemp("demo")
            with App(f"sqlite:///{draft / 'searchroc.db'}", demo=True):
                pass
            draft.rename(original)

    def start(**settings):
        copy = shutil.copytree(original, tmp_path_factory.mktemp("demo"), dirs_exist_ok=True)
        return App(f"sqlite:///{copy / 'searchroc.db'}", demo=True, **settings)

    return start


@pytest.fixture(scope="session")
def demo_server(new_demo):
    """Without keys, and shared by many tests."""
    with new_demo() as running:
        yield running


@pytest.fixture(scope="session")
def reference():
    return reference_data()
