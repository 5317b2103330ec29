import pytest

from searchroc import Client
from tests.client.relay import Relay


@pytest.fixture
def relay(sqlite_server):
    with Relay(sqlite_server) as running:
        yield running


@pytest.fixture
def client(relay):
    with Client(relay.url, key="", retries=1) as connected:
        yield connected


@pytest.fixture
def name(sqlite_server):
    return sqlite_server.new_collection().name
