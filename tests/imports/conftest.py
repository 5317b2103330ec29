import pytest


@pytest.fixture
def books(server):
    return server.new_collection(analyzer="plain")
