"""A submit key sits in a public page, so it must be able to learn nothing."""

import uuid

import pytest

from tests.safety.helpers import bearer, client, new_key, random_id, report
from tests.support.server import ok, refused


@pytest.fixture(scope="module")
def page(keyed_server):
    with client(keyed_server, headers=bearer(new_key(keyed_server, "submit"))) as http:
        yield http


@pytest.fixture
def library(keyed_server):
    return keyed_server.new_collection()


def observable(response):
    """All of an answer but the ids, which are random."""
    headers = {name: value for name, value in response.headers.items() if name not in ("date", "x-request-id")}
    return response.status_code, headers, response.json() | {"id": None, "request_id": None}


def test_it_posts_retries_and_replaces_and_is_told_the_id_alone(page, library):
    own, path = random_id(), f"{library.path}/reports"
    assert ok(page.post(path, json=report(id=own)), 201) == {"id": own}
    assert ok(page.post(path, json=report(id=own))) == {"id": own}
    assert ok(page.put(f"{path}/{own}", json=report(relevant=False))) == {"id": own}
    assert library.get(f"reports/{own}")["relevant"] is False
    assert ok(page.post(path, json=report()), 201).keys() == {"id"}


@pytest.mark.parametrize("guessable", ["1", "00000000-0000-0000-0000-000000000000", str(uuid.NAMESPACE_DNS)])
def test_an_id_that_is_not_random_is_refused_alike_whether_or_not_it_exists(page, library, guessable):
    def attempts():
        path = f"{library.path}/reports"
        return page.post(path, json=report(id=guessable)), page.put(f"{path}/{guessable}", json=report())

    before = attempts()
    library.post(**report(id=guessable))
    assert all("UUID" in refused(each, 422) for each in before)
    assert list(map(observable, attempts())) == list(map(observable, before))


def test_it_cannot_change_or_confirm_a_report_of_another_key(keyed_server, page, library):
    path, of_admin, of_other_page = f"{library.path}/reports", random_id(), random_id()
    library.post(**report(id=of_admin))
    ok(page.post(path, json=report(id=of_other_page), headers=bearer(new_key(keyed_server, "submit"))), 201)
    for theirs in (of_admin, of_other_page):
        right_guess, wrong_guess = (
            page.post(path, json=each | {"id": theirs}) for each in (report(), report(query="x"))
        )
        refused(right_guess, 403)
        assert observable(right_guess) == observable(wrong_guess)
        refused(page.put(f"{path}/{theirs}", json=report(relevant=False)), 403)
        assert library.get(f"reports/{theirs}")["relevant"] is True


def test_a_conflict_does_not_say_which_field_differs(page, library):
    own, path = random_id(), f"{library.path}/reports"
    ok(page.post(path, json=report(id=own)), 201)
    first, second = (page.post(path, json=report(id=own, **other)) for other in ({"query": "x"}, {"relevant": False}))
    assert refused(first, 409) == refused(second, 409)


def test_it_cannot_tell_whether_the_catalogue_holds_a_document(page, library):
    ok(library.request("PUT", "documents/held", json={"title": "Saline soils"}), 201)
    held, absent = (
        page.post(f"{library.path}/reports", json=report(document=None, document_id=each))
        for each in ("held", "absent")
    )
    assert observable(held) == observable(absent)
    assert (library.get()["reports"], library.get()["pending"]) == (1, 1)


def test_it_cannot_tell_which_words_the_vocabulary_holds(keyed_server, page):
    path = keyed_server.new_collection(vocabulary=["soil", "rice"]).path + "/reports"
    listed, unlisted = (page.post(path, json=report(query=word)) for word in ("soil", "coral"))
    assert listed.status_code == 201 and observable(listed) == observable(unlisted)


@pytest.mark.parametrize("query", [[1, 0], "text"])
def test_it_is_not_told_the_number_of_dimensions(keyed_server, page, query):
    smaller, larger = (
        page.post(f"{keyed_server.new_collection(dimensions=size).path}/reports", json=report(query=query))
        for size in (7, 7_000)
    )
    assert smaller.status_code == 422 and observable(smaller) == observable(larger)


def test_a_wrong_collection_name_brings_no_suggestion(page, library):
    assert library.name not in refused(page.post(f"{library.path[:-1]}/reports", json=report()), 404)
