"""Query sets, runs and judgements in a service within the test's own process."""

import asyncio
import uuid
from datetime import UTC, datetime, timedelta

from searchroc import collections
from searchroc.access.keys import LOCAL_OPERATOR
from searchroc.catalogue.documents import put_document
from searchroc.evaluation import check, comparison, judging, query_sets, results, run_figures, runs
from searchroc.reports.submissions import Submission
from searchroc.schemas import run_parameters as asked
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.documents import Document
from searchroc.schemas.query_sets import NewQuerySet, Skip
from searchroc.schemas.reports import Report
from searchroc.schemas.runs import NewRun

SET = "set"


def grade(query, document_id, value, **fields):
    """A judge's answer."""
    answer = {"query": query, "document_id": document_id, "grade": value, "relevant": value >= 2, "origin": "staff"}
    return answer | fields


def codes(answer):
    return {note.code for note in answer.notes}


class Lab:
    """One collection with one query set, whose texts are `order`, in the set's order."""

    def __init__(self, service, queries, **settings):
        self.service, self.name = service, f"c{uuid.uuid4().hex[:12]}"
        self._set = service, self.name, SET
        collections.create_collection(service, NewCollection(name=self.name, **settings), LOCAL_OPERATOR)
        queries = [each if isinstance(each, dict) else {"query": each} for each in queries]
        query_sets.put_query_set(*self._set, NewQuerySet(queries=queries))
        self.order = [each.query for each in query_sets.read_query_set(*self._set).queries]

    def catalogue(self, **titles):
        for document_id, title in titles.items():
            put_document(self.service, self.name, document_id, Document(title=title))

    def add(self, reports):
        submission = Submission([Report(**each) for each in reports], may_replace=True)
        asyncio.run(self.service.intake.submit(self.name, submission))

    def run(self, engine, lists, *, days_ago=0, accept=False):
        """`lists` maps a query to its ids, or to None if it failed; or it is the results as they are posted."""
        if isinstance(lists, dict):
            lists = [
                {"query": query, **({"error": "HTTP 500"} if ids is None else {"documents": [{"id": i} for i in ids]})}
                for query, ids in lists.items()
            ]
        ran_at = datetime.now(UTC) - timedelta(days=days_ago)
        return runs.post_run(*self._set, NewRun(engine=engine, ran_at=ran_at, results=lists, accept=accept)).id

    def skip(self, query):
        query_sets.skip_query(*self._set, Skip(query=query))

    def figures(self, run_id, **params):
        return run_figures.run_figures(self.service, self.name, run_id, asked.RunParams(**params))

    def queries(self, run_id, **params):
        return run_figures.run_queries(self.service, self.name, run_id, asked.RunQueryParams(**params))

    def history(self, **params):
        return run_figures.run_history(*self._set, asked.HistoryParams(**params))

    def compare(self, baseline="live", candidate="new", **params):
        params = asked.RunComparisonParams(baseline=baseline, candidate=candidate, **params)
        return comparison.compare_runs(*self._set, params)

    def check(self, **params):
        return check.check_runs(*self._set, asked.RunCheckParams(**params))

    def results(self, **params):
        return results.query_results(*self._set, asked.ResultsParams(**params))

    def queue(self, baseline="live", candidate="new", caller=LOCAL_OPERATOR, **params):
        return judging.to_judge(*self._set, asked.QueueParams(baseline=baseline, candidate=candidate, **params), caller)
