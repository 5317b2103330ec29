import random
from math import sqrt

import pymarc
import pytest

from tests.imports.recount import assert_recount_agrees, imported, stored, words
from tests.support.server import codes, ok, refused

CATALOGUE = "id,title,keywords\n007,Saline soil,Rice; Salt\n7,Coral reef,\n"
REPORTS = "query,document_id,relevant\nsoil rice,007,yes\nsoil rice,7,no\nwhale song,later,yes\n"


def test_reloading_is_safe(books):
    assert imported(books, CATALOGUE, "documents") == {"created": 2}
    assert imported(books, CATALOGUE, "documents") == {"duplicates": 2}
    assert imported(books, "id,title\n7,Reefs\n8,Fish\n", "documents") == {"created": 1, "replaced": 1}
    assert (books.get()["documents"], books.get("documents/007")["keywords"]) == (3, ["Rice", "Salt"])


def test_the_last_record_with_an_id_is_kept(books):
    content = "id,title\n7,First\n7,Last\n"
    assert imported(books, content, "documents") == {"created": 1, "duplicates": 1}
    assert books.get("documents/7")["title"] == "Last"
    assert "rows_left_out" in codes(books.import_file(content, "documents"))


def test_a_bad_record_stops_everything_unless_skipped(books):
    content = CATALOGUE + ",No id,\n"
    assert "line 4" in refused(books.request("POST", "documents/import", content=content), 422)
    assert books.get()["documents"] == 0
    assert imported(books, content, "documents", on_error="skip") == {"created": 2, "skipped": 1}


def test_pending_reports_join_when_their_documents_arrive(books):
    assert imported(books, REPORTS) == {"created": 3, "pending": 3}
    assert "pending_reports" in codes(books.get("auc"))
    assert imported(books, CATALOGUE, "documents") == {"created": 2, "scored": 2}
    area = books.get("auc")
    assert (area["auc"], area["sample"]["pending"], area["sample"]["dimensions"]) == (1, 1, 6)
    assert imported(books, REPORTS) == {"duplicates": 3}
    ok(books.request("PUT", "documents/later", json={"title": "Whale"}), 201)
    assert books.get("auc")["sample"]["pending"] == 0
    assert_recount_agrees(books)


def test_recataloguing_changes_only_later_reports(books):
    imported(books, CATALOGUE, "documents")
    imported(books, REPORTS)
    before = stored(books)
    assert imported(books, "id,title\n007,Soil rice\n", "documents") == {"replaced": 1}
    ok(books.request("DELETE", "documents/7"), 204)
    assert imported(books, REPORTS) == {"duplicates": 3}
    assert stored(books) == before

    assert imported(books, REPORTS.replace("7,no", "7,yes")) == {"replaced": 1, "duplicates": 2}
    assert books.get(f"reports/{before[1]['id']}")["counts"] == before[1]["counts"]
    assert books.post(query="soil rice", document_id="007", relevant=True)["dissimilarity"] == 0


def test_a_marc_leader_that_names_the_wrong_encoding(books):
    record = pymarc.Record(force_utf8=True)
    record.add_field(
        pymarc.Field("001", data=" 42 "), pymarc.Field("245", subfields=[pymarc.Subfield("a", "Ecología")])
    )
    content = record.as_marc()
    content = content[:9] + b" " + content[10:]
    assert books.import_file(content, "documents", encoding="marc-8")["encoding"] == "marc-8"
    assert books.get("documents/42")["title"] != "Ecología"
    assert books.import_file(content, "documents", encoding="utf-8")["encoding"] == "utf-8"
    assert books.get("documents/42")["title"] == "Ecología"
    unaided = books.import_file(content, "documents")
    assert (unaided["duplicates"], codes(unaided)) == (1, {"misread_text"})


def similarities(a, b, c, d):
    n = a + b + c + d

    def ratio(top, bottom):
        return top / bottom if bottom else float(a > 0 and b == c == 0)

    return {
        "jaccard": ratio(a, a + b + c),
        "dice": ratio(2 * a, 2 * a + b + c),
        "sorensen": ratio(4 * a, 4 * a + b + c),
        "anderberg": ratio(8 * a, 8 * a + b + c),
        "sokal_sneath2": ratio(a, a + 2 * (b + c)),
        "tversky:0.9:0.1": ratio(a, a + 0.9 * b + 0.1 * c),
        "query_coverage": ratio(a, a + b),
        "ochiai": ratio(a, sqrt((a + b) * (a + c))),
        "kulczynski2": (ratio(a, a + b) + ratio(a, a + c)) / 2,
        "russell_rao": a / n,
        "kulzinsky": a / (b + c + n),
        "simple_matching": (a + d) / n,
        "rogers_tanimoto": (a + d) / (a + d + 2 * (b + c)),
        "sokal_sneath1": (a + d) / (a + d + (b + c) / 2),
        "yule_q": ratio(a * d, a * d + b * c),
        "yule_y": ratio(sqrt(a * d), sqrt(a * d) + sqrt(b * c)),
        "correlation": (1 + ratio(a * d - b * c, sqrt((a + b) * (a + c) * (b + d) * (c + d)))) / 2,
    }


@pytest.mark.parametrize("other_n", [None, 500])
def test_candidates_agree_with_scoring_every_document(server, books, other_n):
    chance, terms = random.Random(1), [f"w{n}" for n in range(14)]
    titles = {f"d{n}": " ".join(chance.sample(terms, chance.randint(0, 6))) for n in range(80)} | {"same": "w0 w1 w2"}
    books.import_file("id,title\n" + "".join(f"{key},{title}\n" for key, title in titles.items()), "documents")
    books.post(query="x y z", document=terms, relevant=True)
    query, n = words(titles["same"]), other_n or 17
    sets = {key: words(title) for key, title in titles.items()}
    scores = {
        key: similarities(len(query & d), len(query - d), len(d - query), n - len(query | d)) for key, d in sets.items()
    }
    named = {each["name"] for each in ok(server.http.get("/v1/measures"))["measures"] if ":" not in each["name"]}
    assert named <= set(scores["same"])

    for measure in scores["same"]:
        distances = {key: 1 - each[measure] for key, each in scores.items()}
        for threshold in (sorted(distances.values())[25], 1):
            search = {"query": titles["same"], "measure": measure, "threshold": threshold, "dimensions": other_n}
            found = ok(books.request("POST", "candidates", json=search))
            expected = {key: value for key, value in distances.items() if value <= threshold + 1e-12}
            listed = {each["id"]: each["dissimilarity"] for each in found["items"]}
            assert listed == pytest.approx(expected, abs=1e-12), measure
            assert list(listed.values()) == sorted(listed.values())
        nearest = ok(books.request("POST", "candidates", json=search | {"limit": 5}))
        assert (nearest["total"], nearest["items"]) == (len(titles), found["items"][:5])


def test_candidates_follow_the_catalogue(books):
    def found():
        return [each["id"] for each in ok(books.request("POST", "candidates", json={"query": "coral"}))["items"]]

    books.import_file(CATALOGUE, "documents")
    assert found() == ["7"]
    books.import_file("id,title\n007,Coral\n", "documents")
    assert found() == ["007", "7"]
    ok(books.request("DELETE", "documents/007"), 204)
    assert found() == ["7"]
