"""A retired engine keeps its runs, and leaves the overview, the metrics and the alarms."""

import re

import pytest

from searchroc.evaluation.check import standing_checks
from tests.cli.running import complaint, printed, run
from tests.evaluation.asking import post_run, put_set, ranked
from tests.support.app import App
from tests.support.server import ok

QUERIES = [f"query {n}" for n in range(12)]


@pytest.fixture
def only_collection(database_url):
    """The shared service has more collections than /metrics shows."""
    with App(database_url) as app:
        yield app.new_collection()


def test_it_leaves_the_alarms_until_it_is_brought_back(only_collection):
    collection = only_collection

    def shown_in():
        pages = {"overview": f"/collections/{collection.name}", "metrics": "/metrics"}
        texts = {name: server.http.get(path).text for name, path in pages.items()}
        return {name for name, text in texts.items() if trial in text}

    def check(*flags):
        result = run(server, "check", collection.name, "--query-set", "s", *flags)
        return result.exit_code, result.output.split()[0]

    server, trial = collection.server, f"trial/{collection.name}"
    ok(put_set(collection, *QUERIES), 201)
    for engine, ids in (("live", "a"), (trial, "a"), (trial, "")):
        ok(post_run(collection, *(ranked(query, *ids) for query in QUERIES), engine=engine), 201)
    assert (check("--engine", trial), shown_in()) == ((2, "DEGRADED"), {"overview", "metrics"})

    assert "It keeps 2 runs" in printed(server, "runs", "retire", collection.name, trial)
    receipt = ok(post_run(collection, engine=trial), 201)
    assert receipt["retired"]
    assert (check("--engine", trial), check(), shown_in()) == ((0, "RETIRED"), (0, "OK"), set())
    assert printed(server, "runs", "list", collection.name, "s").count("(retired)") == 3

    printed(server, "runs", "retire", collection.name, trial, "--undo")
    assert (check("--engine", trial), shown_in()) == ((2, "DEGRADED"), {"overview", "metrics"})
    assert "Did you mean 'live'?" in complaint(server, "runs", "retire", collection.name, "lvie")


@pytest.fixture
def lab(new_lab):
    return new_lab(QUERIES)


def test_broken_tests_come_first_however_many_there_are_and_an_old_trial_last_of_them(lab, service):
    for engine, days_ago in (("old trial", 99), ("broken", 1)):
        lab.run(engine, dict.fromkeys(QUERIES, "a"), days_ago=days_ago)
        lab.run(engine, {}, days_ago=days_ago)
    for number in range(7):
        lab.run(f"sound {number}", dict.fromkeys(QUERIES, "a"))
    standing = [(each.engine, each.status) for each in standing_checks(service, lab.name)]
    assert standing[:3] == [("broken", "degraded"), ("old trial", "silent"), ("sound 6", "ok")] and len(standing) == 9


def test_its_page_retires_it_and_brings_it_back_even_with_no_accepted_run(books):
    def press(words):
        page = books.server.http.get(f"/collections/{books.name}/engine", params={"query_set": "s", "run": "live"})
        [(action, form)] = [
            each for each in re.findall(r'(?s)action="(.*?)"(.*?)</form>', page.text) if words in each[1]
        ]
        books.server.http.post(action, data=dict(re.findall(r'name="(\w+)" value="(.*?)"', form)))
        return books.get("query-sets/s/check")["status"]

    ok(put_set(books, *QUERIES), 201)
    ok(post_run(books), 201)
    assert [press("Retire this engine"), press("Watch this engine again")] == ["retired", "insufficient_data"]
