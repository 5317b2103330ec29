import pytest

from tests.support.server import ok, refused


def test_a_collection_is_created_listed_changed_and_deleted(server):
    collection = server.new_collection(analyzer="Spanish", measure="Cosine")
    assert {"analyzer": "spanish", "measure": "ochiai", "threshold": 0.6}.items() <= collection.get().items()
    assert collection.get() in ok(server.http.get("/v1/collections"))["items"]
    assert "exists" in refused(server.http.post("/v1/collections", json={"name": collection.name}), 409)

    collection.post(query="suelo", document="suelos salinos", relevant=True)
    ok(collection.request("PATCH", json={"measure": "dice", "threshold": 0.4}))
    assert {"measure": "dice", "threshold": 0.4, "fnmr": 0}.items() <= collection.get("error-rates").items()

    ok(collection.request("DELETE"), 204)
    assert collection.name in refused(collection.request("GET", "auc"), 404)


def test_a_new_collection_inherits_nothing_from_a_deleted_one_of_its_name(server, collection):
    collection.post(id="1", query="soil", document="rice", relevant=True)
    assert collection.get("auc")["sample"]["reports"] == 1
    ok(collection.request("DELETE"), 204)
    server.new_collection(name=collection.name).post(id="1", query="fish", document="fish", relevant=False)
    sample = collection.get("auc")["sample"]
    assert (sample["relevant"], sample["non_relevant"], sample["dimensions"]) == (0, 1, 1)


@pytest.mark.parametrize("change", [{"analyzer": "plain"}, {"vocabulary": ["soil"]}, {"dimensions": 4}, {"name": "x"}])
def test_the_descriptor_space_is_fixed_once_there_are_reports(collection, change):
    collection.post(query="soil", document="rice", relevant=True)
    assert next(iter(change)) in refused(collection.request("PATCH", json=change), 409)
    ok(collection.request("PATCH", json={"analyzer": "english", "name": collection.name}))


def test_the_descriptor_space_can_change_before_then(collection):
    ok(collection.request("PUT", "documents/1", json={"title": "Soils"}), 201)
    assert (
        ok(collection.request("PATCH", json={"analyzer": "plain", "vocabulary": ["soils", "rice"]}))["dimensions"] == 2
    )
    assert collection.post(query=[1, 1], document_id="1", relevant=True)["counts"] == {"a": 1, "b": 1, "c": 0, "d": 0}


def test_a_vocabulary_sets_n_and_ignores_other_words(server):
    collection = server.new_collection(vocabulary=["soil", "rice", "water", "fish"])
    receipt = collection.post(query="rice in salty soils", document=[0, 1, 1, 0], relevant=True)
    assert receipt["counts"] == {"a": 1, "b": 1, "c": 1, "d": 1}


def test_bare_vectors(server):
    collection = server.new_collection(dimensions=5)
    receipt = collection.post(query=[1, 1, 0, 0, 0], document=[0, 1, 1, 1, 0], relevant=True)
    assert (receipt["counts"], receipt["dissimilarity"]) == ({"a": 1, "b": 1, "c": 2, "d": 1}, 0.75)
    assert collection.get(f"reports/{receipt['id']}")["query"] == [1, 1, 0, 0, 0]
    for report, complaint in [
        ({"query": [1, 0], "document": [0] * 5}, "query: the vector's length is 2, but must be 5"),
        ({"query": "soil", "document": [0] * 5}, "only vectors"),
        ({"query": [0] * 5, "document_id": "1"}, "no catalogue"),
    ]:
        assert complaint in refused(collection.request("POST", "reports", json=report | {"relevant": True}), 422)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"name": "My Catalogue"}, "name: use lower-case"),
        ({"analyzer": "englsh"}, "Did you mean 'english'?"),
        ({"measure": "jacard"}, "Did you mean 'jaccard'?"),
        ({"threshold": 1.5}, "threshold"),
        ({"vocabulary": ["soil"], "dimensions": 2}, "dimensions"),
        ({"treshold": 0.5}, "Did you mean 'threshold'?"),
    ],
)
def test_a_bad_collection_is_refused(sqlite_server, fields, complaint):
    assert complaint in refused(sqlite_server.http.post("/v1/collections", json={"name": "bad"} | fields), 422)
    refused(sqlite_server.http.get("/v1/collections/bad"), 404)
