"""Who may judge, and what the judging page is told."""

import random
import re

import pytest
from playwright.sync_api import expect
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from tests.dashboard.browsing import new_key, page_words, words_of
from tests.dashboard.run_samples import BOTH, address, grades, post_run, with_set, with_two_runs

ANSWER = {"judge": "first", "query": "topic 0", "document_id": "good", "grade": "3"}


def send(collection, route, **fields):
    return collection.server.http.post(f"/collections/{collection.name}/judge-{route}", data=fields)


@pytest.mark.parametrize("role", ["read", "staff", "admin"])
def test_only_staff_and_admins_judge(visit, keyed, keys, role):
    collection, visitor, may = with_two_runs(keyed), visit(keyed, keys[role]), role != "read"
    for slug in ("judge", "judge-sheet"):
        page = visitor.open(address(collection, slug, **BOTH))
        assert bool(page.locator("main form[method=post]").count()) == may
        assert ("sign in with a staff or admin key" in page.content()) != may
    for route in ("name", "next", "grade", "skip", "download", "leave"):
        form = BOTH | ANSWER | {"skipped": "true"}
        reply = page.request.post(f"{keyed.url}/collections/{collection.name}/judge-{route}", form=form)
        assert reply.ok if may else reply.status == 403, route
    assert grades(collection) == [("topic 0", "good", 3)] * may


@pytest.mark.parametrize("has_keys", [True, False])
def test_a_form_on_another_site_gives_no_grade(visit, site, keyed, keys, sqlite_server, has_keys):
    server, key = (keyed, keys["staff"]) if has_keys else (sqlite_server, None)
    collection, page = with_two_runs(server), visit(server, key).page
    inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in ANSWER.items())
    action = f"{server.url}/collections/{collection.name}/judge-grade"
    page.goto(site.publish(f'<form method="post" action="{action}">{inputs}<button>Send</button></form>'))
    page.get_by_role("button").click()
    expect(page.get_by_text("sent from another site")).to_be_visible()
    assert grades(collection) == []


def test_a_judge_replaces_and_withdraws_only_their_own_grade(server):
    collection = with_two_runs(server)
    for change in ({}, {"grade": "1"}, {"judge": "second"}, {"judge": "third", "grade": ""}):
        assert send(collection, "grade", **ANSWER | change).json() == {"saved": True}
    assert [grade for *_, grade in grades(collection)] == [1, 3]
    for change in ({"grade": "4"}, {"grade": "1.5"}, {"judge": ""}, {"document_id": ""}):
        assert next(iter(change)) in words_of(send(collection, "grade", **ANSWER | change), 422)
    send(collection, "grade", **ANSWER | {"grade": ""})
    assert [grade for *_, grade in grades(collection)] == [3]


def test_two_keys_that_type_one_name_are_two_judges(keyed):
    collection = with_two_runs(keyed)
    first, second = ({"Authorization": f"Bearer {new_key(keyed, 'staff')}"} for _ in range(2))

    def answer(key, grade):
        path = f"/collections/{collection.name}/judge-grade"
        assert keyed.http.post(path, data=ANSWER | {"grade": grade}, headers=key).json() == {"saved": True}
        return [grade for *_, grade in grades(collection)]

    assert [answer(first, 3), answer(second, 0), answer(second, 1), answer(first, 2)] == [[3], [0, 3], [1, 3], [1, 2]]
    results = collection.get("query-sets/set/results", query="topic 0", candidate="challenger")
    assert results["candidate"]["results"][0]["grade"] == 1.5
    assert [answer(first, ""), answer(second, 3), answer(second, "")] == [[1], [3], []]


def test_a_read_key_that_fetches_the_sheet_holds_no_query(keyed, keys):
    collection, asked = with_two_runs(keyed), {"baseline": "incumbent", "candidate": "challenger"}
    reading = {"Authorization": f"Bearer {keys['read']}"}
    params = asked | {"judge": "onlooker", "format": "csv"}
    assert collection.request("GET", "query-sets/set/to-judge", params=params, headers=reading).text.count("topic") == 8
    assert len(collection.get("query-sets/set/to-judge", **asked, judge="first")["items"]) == 8


def test_the_page_says_when_another_judges_query_holds_up_the_verdict(sqlite_server):
    collection = with_two_runs(sqlite_server, 40)
    send(collection, "next", judge="first", **BOTH)
    for query in collection.order[3:6]:
        for document_id in ("good", "poor"):
            send(collection, "grade", **ANSWER | {"judge": "second", "query": query, "document_id": document_id})
    words = words_of(send(collection, "next", judge="second", **BOTH))
    assert "An unfinished query holds up 3 judged after it. Another judge may have it" in words
    assert "holds up 3 judged after it" in page_words(collection, "/comparison", **BOTH)


def test_the_results_are_the_same_whichever_engine_gave_them_and_at_whatever_rank(sqlite_server):
    collection = with_set(sqlite_server, ["rice"])
    for engine, ids in {"one": "abc", "two": "de", "three": "eca", "four": "db"}.items():
        post_run(collection, engine, {"rice": list(ids)})
    replies = [
        send(
            collection,
            "next",
            query_set="set",
            judge="first",
            baseline=baseline,
            candidate=candidate,
            whole_lists="true",
        ).text
        for baseline, candidate in (("one", "two"), ("three", "four"))
    ]
    first, second = (reply[reply.index("<article") :] for reply in replies)
    assert first == second and first.count("<article") == 5


@pytest.mark.parametrize(("care", "words"), [(0.95, "good agreement"), (0.5, "moderate agreement"), (0, "talk over")])
def test_agreement_is_statsmodels_kappa_in_plain_words(sqlite_server, care, words):
    collection, chance = with_set(sqlite_server, ["rice"]), random.Random(1)
    post_run(collection, "live", {"rice": ["a"]})
    firsts = [chance.random() < 0.3 for _ in range(200)]
    pairs = [(first, first if chance.random() < care else chance.random() < 0.4) for first in firsts]
    answer = {"query": "rice", "origin": "staff"}
    collection.add(
        [
            answer | {"document_id": str(number), "reporter": judge, "relevant": said, "grade": 2 * said}
            for number, pair in enumerate(pairs)
            for judge, said in zip(("first", "second"), pair, strict=True)
        ]
    )
    expected = fleiss_kappa(aggregate_raters(pairs)[0])
    assert collection.get("query-sets/set/to-judge", candidate="live")["agreement"]["kappa"] == pytest.approx(expected)
    text = page_words(collection, "/judge", query_set="set", candidate="live")
    assert words in text and f"kappa {expected:.2f}".replace("-", "−") in text


def test_a_result_links_to_the_librarys_own_page_or_to_none(sqlite_server):
    collection = with_two_runs(sqlite_server, queries=1)
    collection.request("PUT", "documents/poor", json={"title": "Poor"})
    collection.request("PUT", "documents/good", json={"title": "Good", "link": "https://library.example/good"})
    reply = send(collection, "next", judge="first", **BOTH).text
    assert "Poor" in reply
    assert re.findall('href="(.*?)"', reply[reply.index("<article") :]) == ["https://library.example/good"]


def test_a_grade_from_a_public_page_is_a_readers_answer(keyed):
    collection = with_two_runs(keyed, queries=1)
    answer = {"query": "topic 0", "relevant": True}
    collection.add([answer | {"document_id": "good", "grade": 2, "origin": "staff"}])
    public = {"Authorization": f"Bearer {new_key(keyed, 'submit')}"}
    forged = answer | {"document_id": "poor", "grade": 1000}
    assert collection.request("POST", "reports", json=forged, headers=public).status_code == 201
    queue = collection.get("query-sets/set/to-judge", baseline="incumbent", candidate="challenger")
    assert [each["document_id"] for each in queue["items"]] == ["poor"]
