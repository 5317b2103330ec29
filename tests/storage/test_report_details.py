"""Details that catch up must say what was stored."""

import asyncio
from contextlib import closing
from random import Random

import numpy as np

from searchroc import collections
from searchroc.access.keys import LOCAL_OPERATOR
from searchroc.analyses.selection import details_of
from searchroc.reports.records import delete_report
from searchroc.reports.submissions import Submission
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.reports import Report
from searchroc.service import Service
from searchroc.settings import Settings
from searchroc.storage.columns import NOBODY, ORIGINS
from searchroc.storage.report_details import NONE, text_keys
from searchroc.storage.runs import document_keys

WORDINGS = {"C++": "c++", "c#": "c#", " Soil\n SALT": "soil salt", "soil salt": "soil salt", "salt soil": "salt soil"}


def random_report(random):
    return Report(
        id=str(random.randrange(40)),
        query=random.choice(list(WORDINGS)),
        query_id=random.choice([None, "7", "007"]),
        document_id=f"d{random.randrange(9)}",
        relevant=random.random() < 0.5,
        grade=random.choice([None, 0.1, 3.0]),
        score=random.choice([None, random.random()]),
        origin=random.choice(["reader", "staff"]),
        from_run=random.random() < 0.3,
    )


def who_answered(report):
    return NOBODY if report.from_run and report.grade is None and not report.relevant else ORIGINS[report.origin]


def listed(values):
    return [None if np.isnan(value) else value for value in values]


def test_after_any_mix_of_writes_the_details_are_those_stored_and_earlier_ones_do_not_change(database_url):
    random, held = Random(0), {}
    with closing(Service(Settings(database_url=database_url))) as service:
        collections.create_collection(service, NewCollection(name="c"), LOCAL_OPERATOR)
        for _ in range(40):
            earlier = details_of(service, "c")
            earlier_documents = earlier["document"].tolist()
            for _ in range(random.randint(1, 4)):
                if held and random.random() < 0.3:
                    delete_report(service, "c", held.pop(random.choice(sorted(held))).id)
                else:
                    report = random_report(random)
                    held[report.id] = report
                    asyncio.run(service.intake.submit("c", Submission([report], may_replace=True)))
            details, stored = details_of(service, "c"), list(held.values())

            assert earlier["document"].tolist() == earlier_documents
            assert details["document"].tolist() == document_keys(each.document_id for each in stored).tolist()
            assert listed(details.grades()) == [each.grade for each in stored]
            assert listed(details["score"]) == [each.score for each in stored]
            assert details["origin"].tolist() == list(map(who_answered, stored))
            wordings = details.numbers_of("wording", text_keys(WORDINGS[each.query] for each in stored))
            assert details["wording"].tolist() == wordings.tolist()
            assert NONE not in wordings
            ids = details.numbers_of("query_id", text_keys(each.query_id or "" for each in stored))
            assert details["query_id"].tolist() == ids.tolist()
            assert (ids == NONE).tolist() == [each.query_id is None for each in stored]
