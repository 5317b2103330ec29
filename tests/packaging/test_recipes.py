"""Recipes for systems that the tests cannot run say what those systems' own documents do."""

from urllib.parse import parse_qs, urlsplit

from searchroc.engines.engine import load_engine
from tests.engines.examples import EXAMPLES


def test_folio_is_asked_for_a_schema_and_an_index_that_it_has():
    """The schemas are in Net-Z3950-FOLIO's doc/capabilities.md, and the indexes in mod-search's README."""
    request = " ".join(load_engine(EXAMPLES / "folio.toml").shown_request("soil", 10))
    asked = parse_qs(urlsplit(request.split()[1]).query)
    assert (asked["recordSchema"], asked["query"]) == (["usmarc"], ['keyword all "soil"'])
