"""The simulated library has the scale, and the imperfections, that the demo is there to show."""

import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest
import Stemmer
from sklearn.metrics import roc_auc_score

from searchroc.demo.catalogue import SAMPLE_QUERIES, UNANSWERABLE_QUERIES
from searchroc.demo.simulation import simulate

NOW = datetime(2025, 3, 12, 9, 30, tzinfo=UTC)
FUNCTION_WORDS = {"a", "an", "and", "for", "from", "in", "of", "on", "the", "with"}
STEMMER = Stemmer.Stemmer("english")


def stems(text):
    return set(STEMMER.stemWords(set(re.findall(r"\w+", text.lower())) - FUNCTION_WORDS))


@pytest.fixture(scope="module")
def library():
    return simulate(NOW)


@pytest.fixture(scope="module")
def catalogue(library):
    return {each.id: stems(" ".join([each.title, *each.keywords])) for each in library.documents}


@pytest.fixture(scope="module")
def counts(library, catalogue):
    """Per report: the stems shared, in the query only, and in the document only."""
    queries = {query: stems(query) for query in {each.query for each in library.reports}}
    pairs = [(queries[each.query], catalogue[each.document_id]) for each in library.reports]
    return np.array([(len(q & d), len(q - d), len(d - q)) for q, d in pairs]).T


@pytest.fixture(scope="module")
def relevant(library):
    return np.array([each.relevant for each in library.reports])


def test_every_document_has_its_own_id_a_title_and_keywords(library):
    assert len({each.id for each in library.documents}) == len(library.documents) == 31_000
    assert all(each.title[0].isupper() and each.keywords for each in library.documents)
    lengths = [len(each.title.split()) for each in library.documents]
    assert min(lengths) <= 3
    assert max(lengths) >= 15


def test_reports_are_complete_and_point_into_the_catalogue(library, catalogue):
    assert len({each.id for each in library.reports}) == len(library.reports)
    for each in library.reports:
        assert each.document is None
        assert each.document_id in catalogue
        assert None not in (each.id, each.rank, each.score, each.engine, each.reporter)


@pytest.mark.slow
@pytest.mark.parametrize(
    "now", [datetime(2024, 2, 29, tzinfo=UTC), datetime(2025, 6, 1, 1, tzinfo=timezone(timedelta(hours=9)))]
)
def test_reports_fill_320_days_and_stop_at_the_present(now):
    times = [each.reported_at for each in simulate(now, seed=5).reports]
    per_day = Counter(time.date() for time in times)
    assert times == sorted(times)
    assert times[-1] <= now
    assert set(per_day) == {now.astimezone(UTC).date() - timedelta(days=ago) for ago in range(320)}
    assert 67 <= min(per_day.values()) < max(per_day.values()) <= 249


@pytest.mark.slow
def test_the_seed_decides_the_library_and_the_date_only_its_times(library):
    def undated(simulation):
        return simulation.documents, [dict(each) | {"reported_at": None} for each in simulation.reports]

    assert undated(simulate(NOW + timedelta(days=3, hours=5))) == undated(library)
    assert simulate(NOW, seed=2).documents != library.documents


def test_queries_recur_but_none_dominates(library):
    frequency = sorted(Counter(each.query for each in library.reports).values())
    assert 1_800 < len(frequency) < 3_000
    assert 20 * np.median(frequency) < frequency[-1] < 0.02 * len(library.reports)


def test_words_predict_relevance_well_but_not_perfectly(counts, relevant):
    a, b, c = counts
    assert 0.75 < roc_auc_score(relevant, a / (a + b + c)) < 0.85
    assert relevant[a == 0].sum() > 100
    assert (~relevant[b == 0]).sum() > 100


def test_measures_differ(counts, relevant):
    a, b, c = counts
    areas = [roc_auc_score(relevant, score) for score in (a / (a + b + c), a / (a + b), -b - c)]
    assert max(areas) - min(areas) > 0.01


def test_quality_does_not_drift(counts, relevant):
    a, b, c = counts
    quarters = np.array_split(np.arange(len(a)), 4)
    assert np.ptp([roc_auc_score(relevant[part], (a / (a + b + c))[part]) for part in quarters]) < 0.025


def test_the_semantic_engine_is_better_on_the_same_queries(library):
    answers, queries = defaultdict(list), defaultdict(set)
    for each in library.reports:
        answers[each.engine].append(each.relevant)
        queries[each.engine].add(each.query)
    assert np.mean(answers["candidate"]) > np.mean(answers["live"]) + 0.08
    assert len(queries["candidate"] & queries["live"]) > 1_500


def test_an_engine_always_ranks_a_query_the_same_way(library):
    shown = {(each.engine, each.query, each.rank, each.document_id, each.score) for each in library.reports}
    assert len({(engine, query, rank) for engine, query, rank, _, _ in shown}) == len(shown)
    assert len({(engine, query, document) for engine, query, _, document, _ in shown}) == len(shown)


@pytest.mark.parametrize("query", UNANSWERABLE_QUERIES)
def test_some_frequent_queries_nearly_always_fail(library, query):
    answers = [each.relevant for each in library.reports if each.query == query]
    assert len(answers) > 50
    assert np.mean(answers) < 0.1


@pytest.mark.parametrize("query", SAMPLE_QUERIES)
def test_sample_queries_match_a_page_of_documents(catalogue, query):
    wanted = stems(query)
    assert sum(wanted <= document for document in catalogue.values()) >= 10
