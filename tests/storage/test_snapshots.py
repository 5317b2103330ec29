"""A snapshot that catches up must equal one that is loaded afresh, and a recount."""

import asyncio
from contextlib import closing
from random import Random

import pytest

from searchroc import collections
from searchroc.access.keys import LOCAL_OPERATOR
from searchroc.analyses.roc.area import area
from searchroc.analyses.selection import select_all
from searchroc.analyses.within_queries import areas_of_reranking
from searchroc.catalogue import documents as catalogue
from searchroc.reports import records as reports
from searchroc.reports.submissions import Submission
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.documents import Document
from searchroc.schemas.parameters import AreaParams, Selection
from searchroc.schemas.reports import Report
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.stats.measures import MEASURES
from searchroc.stats.ranking import StoredScore
from searchroc.storage.bulk import chunks
from searchroc.storage.cache import MemoryCache
from tests.support import oracles
from tests.support.reports import counts_of, dimensions_of, simulated


@pytest.fixture
def service(database_url):
    with closing(Service(Settings(database_url=database_url))) as opened:
        collections.create_collection(opened, NewCollection(name="c", analyzer="plain"), LOCAL_OPERATOR)
        yield opened


def put(service, *new):
    asyncio.run(service.intake.submit("c", Submission([Report(**each) for each in new], may_replace=True)))


def test_after_any_mix_of_writes_catching_up_equals_loading_afresh(service, database_url):
    random, fresh_reports = Random(0), iter(simulated(900, queries=25))
    held, documents = {}, {}
    with closing(Service(Settings(database_url=database_url))) as replica:
        for _ in range(60):
            for _ in range(random.randint(1, 6)):
                report_id, report, action = str(random.randrange(70)), next(fresh_reports), random.random()
                if action < 0.15 and held:
                    reports.delete_report(service, "c", held.pop(random.choice(sorted(held)))["id"])
                elif action < 0.25 and (document_id := f"d{random.randrange(9)}") not in documents:
                    documents[document_id] = report["document"]
                    catalogue.put_document(service, "c", document_id, Document(keywords=report["document"]))
                else:
                    by_id = {"document": None, "document_id": f"d{random.randrange(9)}"} if action > 0.7 else {}
                    held[report_id] = report | by_id | {"id": report_id, "reporter": f"r{random.randrange(9)}"}
                    put(service, held[report_id])
            params = AreaParams(
                measure=random.choice(["jaccard", "yule_q"]), cluster=random.choice(["query", "reporter"])
            )
            replica.cache.forget("c")
            caught_up = area(service, "c", params)
            assert caught_up == area(replica, "c", params)

            filled = [
                each | {"document": each["document"] or documents.get(each.get("document_id"))}
                for each in held.values()
            ]
            scored = [each for each in filled if each["document"]]
            dimensions, answers = dimensions_of(scored), [each["relevant"] for each in scored]
            assert (caught_up.sample.pending, caught_up.sample.dimensions) == (len(filled) - len(scored), dimensions)
            if len(set(answers)) == 2:
                cells = map(counts_of, scored)
                values = [-oracles.similarity(params.measure, *each, dimensions - sum(each)) for each in cells]
                assert caught_up.auc == float(oracles.area(values, answers))


def test_kept_areas_within_queries_equal_those_worked_out_afresh(service, database_url):
    random, score = Random(1), StoredScore.named("model")

    def areas(of):
        selected = select_all(of, "c", Selection(), [score])
        return [areas_of_reranking(selected, each).tolist() for each in (score, MEASURES["jaccard"])]

    with closing(Service(Settings(database_url=database_url))) as replica:
        for reports_at_once in chunks(simulated(240, queries=8), 6):
            for each in reports_at_once:
                each |= {"id": str(random.randrange(120)), "engine": random.choice("ab")}
                each |= random.choice([{}, *[{"rank": random.randint(1, 5)}] * 4])
                each |= random.choice([{}, *[{"scores": {"model": random.random()}}] * 4])
            put(service, *{each["id"]: each for each in reports_at_once}.values())
            replica.cache.forget("c")
            assert areas(service) == areas(replica)
        assert all(len(before) > 4 for before, _ in areas(service))


def test_a_changed_answer_or_a_deletion_is_not_a_reload_and_leaves_readers_their_view(service):
    stored = [each | {"id": str(number)} for number, each in enumerate(simulated(50))]
    put(service, *stored)
    before = service.snapshot("c")
    view = before.scored["cell_slot"].copy(), before.cell_counts.copy()
    put(service, stored[0] | {"relevant": not stored[0]["relevant"]}, *simulated(2000, seed=1))
    reports.delete_report(service, "c", "1")
    after = service.snapshot("c")
    assert after.derived is before.derived  # only catching up carries this over
    assert after.scored.length == after.cell_counts.sum() == 2049
    assert (before.scored["cell_slot"] == view[0]).all() and (before.cell_counts == view[1]).all()


def test_the_least_recently_used_entry_leaves_a_full_cache():
    cache, found = MemoryCache(budget_bytes=250), {}
    for key in "abacab":
        cache.refresh(key, lambda old, key=key: found.__setitem__(key, old is not None) or memoryview(bytes(100)))
    assert found == {"a": True, "b": False, "c": False}
    assert cache.nbytes == 200


def test_a_word_that_left_counts_again_whoever_removed_it(service, database_url):
    rare, other = ({"id": "1", "query": word, "document": "all", "relevant": True} for word in ("rare", "other"))
    with closing(Service(Settings(database_url=database_url))) as replica:
        for remover in (service, replica):
            put(service, rare)
            put(remover, other)
            put(service, rare | {"id": "2"})
            assert service.snapshot("c").collection.descriptor_count == 3
            for report_id in "12":
                reports.delete_report(service, "c", report_id)


def test_n_is_exact_whether_or_not_a_reports_uses_were_counted_yet(service):
    def report(number):
        return {"id": str(number), "query": f"own{number} pair{number // 2}", "document": "all", "relevant": True}

    def dimensions():
        return area(service, "c", AreaParams()).sample.dimensions

    for start in range(0, 2400, 600):
        put(service, *map(report, range(start, start + 600)))
    put(service, report(2400), report(2401), report(2402) | {"relevant": False}, report(2402))
    assert dimensions() == 2403 + 1202 + 1
    for number, lost in [(2402, 2), (2400, 1), (0, 1), (1, 2), (2401, 2)]:
        before = dimensions()
        reports.delete_report(service, "c", str(number))
        assert dimensions() == before - lost
