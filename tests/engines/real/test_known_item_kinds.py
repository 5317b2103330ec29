"""A kind of known item is found by a real Solr only with the feature that it tests. `pytest -s` shows the shares."""

import json
import random

import httpx
import pytest

from tests.cli.running import answer, printed
from tests.engines.stand_in import Reply, StandIn
from tests.support import search_engines

pytestmark = [pytest.mark.slow, pytest.mark.big_engines]


def found(collection, folder, url, kind, fields="title_t^2 keywords_t"):
    file = folder / "solr.toml"
    file.write_text(f'name = "live"\nkind = "solr"\nurl = "{url}"\nparams = {{ defType = "edismax", qf = "{fields}" }}')
    run = answer(collection.server, "run", collection.name, "known", file)
    [figures] = [each for each in collection.get(f"runs/{run['id']}")["by_kind"] if each["kind"] == kind]
    print(f"\n{kind} in {fields}: {figures['found']:.0%} of {figures['known_items']}")
    return figures["found"]


def test_typo_is_low_without_fuzzy_matching_and_high_with_it(solr, unjudged, tmp_path):
    def fuzzily(request):
        """As a search page does, which adds Solr's operator to each longer word."""
        words = [f"{word}~1" if len(word) > 3 and word.isalpha() else word for word in request.params["q"].split()]
        return Reply(http.get(solr, params=request.params | {"q": " ".join(words)}).content)

    assert found(unjudged, tmp_path, solr, "typo") < 0.4
    with StandIn(tmp_path) as page, httpx.Client(trust_env=False) as http:
        page.reply = fuzzily
        assert found(unjudged, tmp_path, page.url, "typo") > 0.9
        page.shutdown()


def test_unaccented_is_low_without_folding_and_high_with_it(sqlite_server, records, tmp_path):
    """The titles are real and their accents simulated: a fifth of the words get them, the same in every title."""

    def accented(word):
        return word.replace("e", "é").replace("o", "ö") if random.Random(word.lower()).random() < 0.2 else word

    records = [each | {"title": " ".join(map(accented, each["title"].split())), "keywords": []} for each in records]
    collection = sqlite_server.new_collection()
    collection.import_file("\n".join(map(json.dumps, records)), route="documents")
    printed(sqlite_server, "queries", "known-items", collection.name, "known")
    with search_engines.solr(records) as url:
        assert found(collection, tmp_path, url, "unaccented", "title_t") < 0.4
        assert found(collection, tmp_path, url, "unaccented", "title_folded") > 0.9
