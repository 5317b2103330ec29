import json

import pytest

from tests.compatibility.contract import COMMITTED, breaks, facts

AUC = "/v1/collections/{name}/auc"


def committed():
    return json.loads(COMMITTED.read_text(encoding="utf-8"))


def test_nothing_promised_is_removed_or_retyped(sqlite_server):
    assert breaks(committed(), sqlite_server.http.get("/openapi.json").json()) == []


def test_the_committed_document_has_every_addition(sqlite_server):
    assert facts(committed()) == facts(sqlite_server.http.get("/openapi.json").json()), "run `make openapi`"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda paths, schemas: paths.pop(AUC), "auc: lost type route"),
        (lambda paths, schemas: paths[AUC]["get"]["parameters"].pop(), "auc ?"),
        (lambda paths, schemas: paths[AUC]["get"]["parameters"][-1].update(required=True), "gained required"),
        (lambda paths, schemas: schemas["Sample"]["properties"].pop("queries"), "sample.queries: lost"),
        (lambda paths, schemas: schemas["Sample"]["properties"]["reports"].update(type="string"), "gained type string"),
        (lambda paths, schemas: schemas["Report"]["properties"].pop("rank"), "json.rank: lost"),
        (lambda paths, schemas: schemas["Report"]["required"].append("rank"), "gained required rank"),
        (lambda paths, schemas: schemas["ScoredSample"]["properties"]["method"]["enum"].pop(), "lost value kernel"),
    ],
)
def test_a_breaking_change_is_caught(change, complaint):
    changed = committed()
    change(changed["paths"], changed["components"]["schemas"])
    assert any(complaint in each for each in breaks(committed(), changed))


def test_an_addition_is_no_break():
    changed = committed()
    for model in ("Report", "Sample"):
        changed["components"]["schemas"][model]["properties"]["branch"] = {"type": "string"}
    assert breaks(committed(), changed) == []
