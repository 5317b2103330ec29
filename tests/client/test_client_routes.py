"""The client against the service's own description of itself."""

import inspect
import re
import subprocess
import sys
import uuid
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pytest

from searchroc import Client, ClientError, ServiceError
from searchroc.schemas.reports import Acknowledgement
from tests.client.relay import newer_service
from tests.support.app import App
from tests.support.server import ok, run_command

REPORT = {"query": "soil rice", "document": "rice", "relevant": True}


def calls(client, name):
    """Each module in calls/ gives `calls(name)`: a dict of method to (arguments, options), in an order that works.

    One whose calls need an earlier answer, such as an id, gives `calls_with(client, name)`, which yields such pairs.
    """
    yield "create_collection", ([name], {})
    for path in sorted(Path(__file__).with_name("calls").glob("*.py")):
        module = import_module(f"tests.client.calls.{path.stem}")
        yield from module.calls(name).items() if hasattr(module, "calls") else module.calls_with(client, name)
    yield "delete_collection", ([name], {})


def keywords(method):
    hints, names = get_type_hints(method), set()
    for each in inspect.signature(method).parameters.values():
        names |= set(get_type_hints(get_args(hints[each.name])[0])) if each.kind is each.VAR_KEYWORD else {each.name}
    return {name.removesuffix("_") for name in names} - {"collection", "progress"}


def parameters(operation, schemas):
    names = {each["name"] for each in operation.get("parameters", [])} - {"name"}
    for content in operation.get("requestBody", {}).get("content", {}).values():
        schema = content["schema"].get("anyOf", [content["schema"]])[0]  # an optional body may also be null
        schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        names |= {"reports"} if schema.get("type") == "array" else set(schema.get("properties", {}))
    answers = operation["responses"].get("200", {}).get("content", {})
    has_download = "application/json" in answers and {"text/csv", "text/plain"} & set(answers)
    return names - {"format"} if has_download else names  # which has a method of its own


def test_every_route_has_a_method_with_its_parameters_and_its_answer(client, relay, sqlite_server):
    document = ok(sqlite_server.http.get("/openapi.json"))
    unused = {
        (verb.upper(), re.sub(r"\{\w+\}", "[^/]+", path)): operation
        for path, operations in document["paths"].items()
        for verb, operation in operations.items()
        if path != "/widget.js"  # for browsers
    }
    for method, (arguments, options) in calls(client, f"c{uuid.uuid4().hex}"):
        answer = getattr(client, method)(*arguments, **options)
        verb, path = relay.requests[-1]
        [route] = [each for each in unused if each[0] == verb and re.fullmatch(each[1], path.partition("?")[0])]
        operation = unused.pop(route)
        local = {"file"} if verb == "GET" else set()  # where a download goes
        accepted = keywords(getattr(client, method)) - local
        assert accepted == parameters(operation, document["components"]["schemas"]), method
        if hasattr(answer, "model_dump"):
            assert f"/{type(answer).__name__}'" in str(operation["responses"]), method
    assert list(unused) == []


def test_an_answer_holds_all_that_the_service_said(client, name, sqlite_server):
    client.add_reports(name, [REPORT, REPORT | {"document": "coral", "relevant": False}])
    said = ok(sqlite_server.http.get(f"/v1/collections/{name}/auc", params={"from": "2020-01-01"}))
    assert client.auc(name, from_=date(2020, 1, 1)).model_dump(mode="json") == said


def test_python_values_become_parameters(client, name):
    for day in (1, 2, 3):
        client.add_report(name, **REPORT, reported_at=datetime(2026, 3, day, 12, tzinfo=UTC), rank=np.int64(day))
    assert client.auc(name, from_=date(2026, 3, 2), to=date(2026, 3, 2), engine=None).sample.reports == 1
    assert client.auc(name, to=datetime.fromisoformat("2026-03-02T13:00+02:00")).sample.reports == 1
    assert client.auc(name, to="2026-03-03", last=timedelta(hours=40)).sample.reports == 2
    client.add_report(name, **REPORT | {"relevant": False})
    assert client.comparison(name, measures=["dice", "ochiai"], contrast=(1, -1)).contrast.weights == [1, -1]
    scores = {"relevant": np.array([1, 0.5]), "non_relevant": np.array([1.0, 0])}
    assert client.auc_of_scores(**scores, higher_is_better=True).auc == 0.625
    with pytest.raises(ServiceError, match="score"):
        client.add_report(name, **REPORT, score=float("nan"))


def test_none_clears_a_setting(client, name):
    client.update_collection(name, retention_days=30)
    assert client.update_collection(name, threshold=0.5).retention_days == 30
    assert client.update_collection(name, retention_days=None).retention_days is None


def test_ids_come_back_unchanged(server, collection):
    ids = ["007", "7", "10.1000/a.b", "oai:x:1", "a/../b", "%2F", "/", "a b+c?d#e", "batch", "import", "ñ", "..."]
    with Client(server.url, key="") as client:
        for each in ids:
            client.put_document(collection.name, each, title=each)
            client.put_report(collection.name, each, query="q", document_id=each, relevant=True)
        assert [client.get_document(collection.name, each).title for each in ids] == ids
        assert [client.get_report(collection.name, each).document_id for each in ids] == ids
        assert [each.id for each in client.iter_reports(collection.name)] == ids


def test_a_name_or_id_cannot_reach_another_route(client, relay, name):
    for wrong in ("..", ".", ""):
        with pytest.raises(ClientError, match="cannot be an id"):
            client.delete_report(name, wrong)
    with pytest.raises(ClientError, match="cannot name a collection"):
        client.delete_collection(f"{name}/reports/r")
    assert relay.requests == []


def test_long_lists_come_whole(client, name):
    client.add_reports(name, ({"query": f"q{n}", "document": f"q{n}", "relevant": False} for n in range(1001)))
    assert len({each.id for each in client.iter_reports(name)}) == 1001
    for table in (client.queries_csv(name), client.mismatches_csv(name)):
        assert len(table.splitlines()) == len(set(table.splitlines())) == 1002
    assert client.study_csv(name).startswith("estimator,measure,")


def test_a_problem_keeps_its_text_status_code_and_places(client, name):
    with pytest.raises(ServiceError, match="Did you mean 'max_rank'") as raised:
        client.auc(name, maxrank=3)
    assert (raised.value.status, raised.value.code, len(raised.value.request_id)) == (422, "invalid_input", 16)
    with pytest.raises(ServiceError) as raised:
        client.import_reports(name, b"query,document,relevant\nq,d,perhaps\n")
    assert [(each.line, each.column, each.value) for each in raised.value.faults] == [(2, "relevant", "perhaps")]


def test_new_fields_in_answers_are_ignored(client, relay, name):
    relay.mishaps += [newer_service] * 3
    assert client.add_report(name, **REPORT).counts.a == 1
    assert client.check(name).window.reports == 1
    with pytest.raises(ServiceError) as raised:
        client.get_report(name, "absent")
    assert raised.value.code == "not_found"


def test_keys(sqlite_url, monkeypatch):
    admin, submit = (
        run_command("keys", "create", "--role", role, "--database", sqlite_url).stdout for role in ("admin", "submit")
    )
    with App(sqlite_url) as server:
        monkeypatch.setenv("SEARCHROC_URL", server.url)
        monkeypatch.setenv("SEARCHROC_KEY", admin)
        with Client(server.url) as client:
            client.create_collection("books")
        with Client(key=submit) as client:
            assert type(client.add_report("books", **REPORT)) is Acknowledgement
            with pytest.raises(ServiceError) as raised:
                client.import_reports("books", b"x" * 5_000_000)  # refused before the body is read
            assert (raised.value.status, raised.value.code) == (403, "forbidden")


@pytest.mark.parametrize("url", ["localhost:8000", "http://", "http://127.0.0.1:port", "http://me:secret@127.0.0.1"])
def test_a_malformed_url_is_explained_and_not_quoted(url):
    with pytest.raises(ClientError, match="write the service's URL") as raised:
        Client(url)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("statement", "absent"),
    [
        (
            "from searchroc.cli import main; main(['--help'], standalone_mode=False)",
            {"httpx", "rich", "numpy", "sqlalchemy", "fastapi"},
        ),
        ("from searchroc import Client", {"numpy", "scipy", "fastapi", "starlette", "sqlalchemy"}),
    ],
)
def test_imports_stay_light(statement, absent):
    code = f"{statement}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert absent.isdisjoint(loaded.split())
