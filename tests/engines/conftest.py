import pytest

from tests.engines.stand_in import StandIn


@pytest.fixture
def stand_in(tmp_path):
    with StandIn(tmp_path) as server:
        yield server
        server.shutdown()
