"""Two processes on one database act as one."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.conftest import DATABASES
from tests.safety.helpers import report
from tests.safety.recount import assert_equals_recount
from tests.safety.traffic import Traffic, random_report
from tests.support.server import Collection, Server, ok

pytestmark = pytest.mark.slow

ANALYSES = [
    *("auc", "error-rates", "roc", "equivalence", "comparison", "threshold", "study", "recommendation"),
    *("trend", "check", "engines", "queries", "mismatches"),
]


@pytest.fixture(scope="module", params=DATABASES)
def replicas(request, tmp_path_factory):
    """Started together, on an empty database."""
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path_factory.mktemp('replicas') / 'searchroc.db'}"
    else:
        url = request.getfixturevalue("postgres").new_database()
    settings = {"wait": False, "database_timeout": 60}
    with Server(url, **settings) as first, Server(url, **settings) as second:
        first.wait_until_ready()
        second.wait_until_ready()
        yield first, second


@pytest.fixture
def views(replicas):
    """One collection, through each replica."""
    collection = replicas[0].new_collection(analyzer="plain")
    return collection, Collection(replicas[1], collection.name)


def assert_equal_answers(views):
    for route in ANALYSES:
        first, second = (view.get(route, **{"from": "2020-01-01", "to": "2060-01-01"}) for view in views)
        assert first == second, route


def test_mixed_writes_through_both_give_equal_answers(replicas, views):
    with Traffic(replicas, views[0].path) as traffic:
        traffic.wait_for_rounds(4)
    assert traffic.resent == 0  # a deadlock would have been a 503
    for view in views:
        assert_equals_recount(view, traffic.expected)
    assert_equal_answers(views)


def test_writers_that_contend_for_the_same_reports_do_not_deadlock(views):
    names = [f"shared-{number}" for number in range(30)]
    original = [random_report(random.Random(name), name) | {"id": name} for name in names]

    def contend(seed):
        chance, view = random.Random(seed), views[seed % 2]
        for _ in range(8):
            name = chance.choice(names)
            batch = view.request("POST", "reports/batch", json=chance.sample(original, len(original)))
            assert batch.status_code in (200, 409), batch.text
            assert view.request("PUT", f"reports/{name}", json=random_report(chance, name)).status_code in (200, 201)
            view.get("auc")
            assert view.request("DELETE", f"reports/{name}").status_code in (204, 404)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(contend, range(4)))
    left = views[0].get("reports")["items"]
    expected = {each["id"]: {field: each[field] for field in ("query", "document", "relevant")} for each in left}
    for view in views:
        assert_equals_recount(view, expected)


def test_the_same_report_sent_to_both_at_once_is_stored_once(views):
    with ThreadPoolExecutor(2) as threads:
        for number in range(15):
            sent = [threads.submit(view.request, "POST", "reports", json=report(id=number)) for view in views]
            assert sorted(each.result().status_code for each in sent) == [200, 201]
    assert views[0].get()["reports"] == 15


def test_each_sees_a_write_as_soon_as_the_other_acknowledges_it(views):
    def answers(view):
        sample = view.get("auc")["sample"]
        return sample["relevant"], sample["non_relevant"]

    for writer, reader in (views, views[::-1]):
        assert answers(reader) == (0, 0)
        writer.post(**report(id="a", reporter="ana"))
        assert answers(reader) == (1, 0)
        ok(writer.request("PUT", "reports/a", json=report(relevant=False, reporter="ana")))
        assert answers(reader) == (0, 1)
        # The replicas must also have agreed on one secret for hashing reporters.
        assert ok(reader.request("POST", "erase", json={"reporter": "ana"})) == {"erased": 1}
        assert answers(writer) == (0, 0)


def test_a_collection_made_again_under_its_old_name_starts_empty_on_both(replicas, views):
    views[0].post(**report())
    assert views[1].get("auc")["sample"]["relevant"] == 1
    ok(views[0].request("DELETE"), 204)
    replicas[0].new_collection(name=views[0].name).post(**report(relevant=False))
    assert views[1].get("auc")["sample"]["relevant"] == 0
