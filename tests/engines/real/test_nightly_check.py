"""The nightly check catches real faults in a real Solr, and lets harmless changes pass. `pytest -s` shows its words."""

import pytest

from tests.cli.running import printed, run
from tests.engines.examples import SOLR_FIELDS, adapted

pytestmark = [pytest.mark.slow, pytest.mark.big_engines]

OK, DEGRADED = 0, 2
FIELDS = "title_t^2 keywords_t"
TITLE_DROPPED = [(FIELDS, "keywords_t")]
STRICT_MM = [("[params]", "[params]\nmm = '55%'")]
# Taking twice its score from each of the first ten turns their order around.
TOP_10_REVERSED = [
    ("[params]", "[params]\nrq = '{!rerank reRankQuery=$rqq reRankDocs=10 reRankWeight=-2}'\nrqq = '{!edismax v=$q}'")
]
STEMMING = [(FIELDS, "title_txt_en^2 keywords_txt_en")]


@pytest.fixture
def check_after(request, solr, tmp_path):
    """Runs the unchanged engine once, then the changed one on two nights. Gives each night's exit status."""
    engine = request.node.callspec.id.replace(" ", "-")

    def nights(collection, query_set, change, *flags):
        statuses = []
        for night, changes in enumerate([[], change, change]):
            file = adapted("solr", tmp_path, solr, [*SOLR_FIELDS, ('"live"', f'"{engine}"'), *changes])
            stored = printed(collection.server, "run", collection.name, query_set, file)
            if night:
                result = run(
                    collection.server, "check", collection.name, "--query-set", query_set, "--engine", engine, *flags
                )
                print(f"\n{engine}, night {night}, exit {result.exit_code}\n{stored}{result.output}", end="")
                statuses.append(result.exit_code)
        return statuses

    return nights


@pytest.mark.parametrize(
    "fault", [TITLE_DROPPED, STRICT_MM, TOP_10_REVERSED], ids=["no title", "strict mm", "reversed"]
)
def test_a_fault_is_degraded_and_stays_so(check_after, judged, fault):
    assert check_after(judged, "questions", fault, "--unjudged", "non_relevant") == [DEGRADED, DEGRADED]


@pytest.mark.parametrize("change", [[], STEMMING], ids=["unchanged", "stemming"])
def test_a_harmless_change_is_ok(check_after, judged, change):
    assert check_after(judged, "questions", change, "--unjudged", "non_relevant") == [OK, OK]


@pytest.mark.parametrize(
    ("change", "status"),
    [(TITLE_DROPPED, DEGRADED), ([], OK), (STEMMING, OK)],
    ids=["no title", "unchanged", "stemming"],
)
def test_known_items_need_no_judgement(check_after, unjudged, change, status):
    assert check_after(unjudged, "known", change) == [status, status]
