from contextlib import closing
from functools import partial

import pytest

from searchroc.service import Service
from searchroc.settings import Settings
from tests.support.runs import Lab


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with closing(Service(Settings(database_url=f"sqlite:///{tmp_path_factory.mktemp('runs')}/runs.db"))) as opened:
        yield opened


@pytest.fixture
def new_lab(service):
    return partial(Lab, service)


@pytest.fixture
def books(sqlite_server):
    return sqlite_server.new_collection(analyzer="plain")
