"""Calls that store searches, query sets and runs, and that score, compare and check them."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from searchroc.client import options as accepted
from searchroc.client.analyses import AnalysisCalls
from searchroc.client.connection import parse
from searchroc.client.encoding import collection_path, given, identified, run_path, set_path
from searchroc.client.files import FileCalls, Progress, Source
from searchroc.schemas.judging import Queue
from searchroc.schemas.query_sets import (
    MadeQuerySet,
    NewQuery,
    QueryImportSummary,
    QuerySet,
    QuerySetList,
    QuerySetSummary,
    SetQuery,
)
from searchroc.schemas.run_figures import RunFigures, RunHistory, RunQueries
from searchroc.schemas.run_verdicts import QueryResults, RunCheck, RunComparison
from searchroc.schemas.runs import QueryResult, Retirement, RunImportSummary, RunList, RunReceipt, RunSummary
from searchroc.schemas.searches import SearchImportSummary, SearchReceipt, SearchTrend, Wordings
from searchroc.schemas.standing import Standing


class EvaluationCalls(FileCalls, AnalysisCalls):
    def put_query_set(
        self, collection: str, query_set: str, queries: Iterable[str | NewQuery | SetQuery | Mapping[str, Any]]
    ) -> QuerySetSummary:
        """Creates or replaces it. A query is its text, or its fields. A set that has runs keeps its queries."""
        body = {"queries": [{"query": each} if isinstance(each, str) else each for each in queries]}
        return parse(self._send("PUT", set_path(collection, query_set), body, repeatable=True), QuerySetSummary)

    def import_queries(
        self,
        collection: str,
        query_set: str,
        file: Source,
        *,
        progress: Progress | None = None,
        **options: Unpack[accepted.QueryImportOptions],
    ) -> QueryImportSummary:
        """Makes the set from a plain list, TREC topics or a search log: a path, bytes, or a binary stream."""
        path = set_path(collection, query_set, "import")
        return self._upload(QueryImportSummary, path, {"file": file}, options, progress)

    def make_known_items(
        self, collection: str, query_set: str, **options: Unpack[accepted.KnownItemOptions]
    ) -> MadeQuerySet:
        """Makes the set from the catalogue, with queries whose right answers need no judge."""
        path = set_path(collection, query_set, "known-items")
        return parse(self._send("POST", path, options=options, repeatable=True, slow=True), MadeQuerySet)

    def list_query_sets(self, collection: str) -> QuerySetList:
        """By name, without their queries."""
        return self._get(QuerySetList, collection_path(collection, "query-sets"))

    def get_query_set(self, collection: str, query_set: str) -> QuerySet:
        """With its queries, in the set's fixed shuffled order."""
        return self._get(QuerySet, set_path(collection, query_set))

    def delete_query_set(self, collection: str, query_set: str) -> None:
        """With all its runs. Judgements stay."""
        self._delete(set_path(collection, query_set))

    def skip_query(
        self,
        collection: str,
        query_set: str,
        query: str | None = None,
        *,
        query_id: str | None = None,
        skipped: bool = True,
    ) -> SetQuery:
        """Marks a query that a judge cannot make sense of; `skipped=False` undoes that."""
        path, body = set_path(collection, query_set, "skip"), {"query": query, "query_id": query_id, "skipped": skipped}
        return parse(self._send("POST", path, body, repeatable=True), SetQuery)

    def post_run(
        self,
        collection: str,
        query_set: str,
        *,
        engine: str,
        results: Iterable[QueryResult | Mapping[str, Any]],
        ran_at: accepted.Time | None = None,
        accept: bool = False,
        id: str | None = None,
    ) -> RunReceipt:
        """Stores what an engine answered. A run too large for one request goes to `import_run`, as JSON."""
        body = given({"id": id, "engine": engine, "ran_at": ran_at, "accept": accept, "results": list(results)})
        path = set_path(collection, query_set, "runs")
        return parse(self._send("POST", path, body, repeatable=False), RunReceipt)

    def import_run(
        self,
        collection: str,
        query_set: str,
        file: Source,
        *,
        progress: Progress | None = None,
        **options: Unpack[accepted.RunImportOptions],
    ) -> RunImportSummary:
        """Stores a TREC run, or a run's JSON, from a path, bytes, or a binary stream."""
        path = set_path(collection, query_set, "runs/import")
        return self._upload(RunImportSummary, path, {"file": file}, options, progress)

    def list_runs(self, collection: str, query_set: str, *, engine: str | None = None) -> RunList:
        """Latest first."""
        return self._get(RunList, set_path(collection, query_set, "runs"), {"engine": engine})

    def accept_run(self, collection: str, run_id: str) -> RunSummary:
        """Makes this the run that its engine's later runs are checked against."""
        return parse(self._send("POST", run_path(collection, run_id, "accept"), repeatable=True), RunSummary)

    def retire_engine(self, collection: str, engine: str, *, retired: bool = True) -> Retirement:
        """It keeps its runs, and leaves the overview, the metrics and the alarms; `retired=False` brings it back."""
        path, body = collection_path(collection, "engines/retire"), {"engine": engine, "retired": retired}
        return parse(self._send("POST", path, body, repeatable=True), Retirement)

    def delete_run(self, collection: str, run_id: str) -> None:
        """Judgements of its results stay."""
        self._delete(run_path(collection, run_id))

    def run(self, collection: str, run_id: str, **options: Unpack[accepted.RunOptions]) -> RunFigures:
        """How good a run is, by today's judgements."""
        return self._get(RunFigures, run_path(collection, run_id), options)

    def run_queries(self, collection: str, run_id: str, **options: Unpack[accepted.RunQueryOptions]) -> RunQueries:
        """One page of a run's worst, empty, failed or lost queries."""
        return self._get(RunQueries, run_path(collection, run_id, "queries"), options)

    def run_history(self, collection: str, query_set: str, **options: Unpack[accepted.HistoryOptions]) -> RunHistory:
        """The figures of a set's runs over time."""
        return self._get(RunHistory, set_path(collection, query_set, "history"), options)

    def compare_runs(
        self, collection: str, query_set: str, **options: Unpack[accepted.RunComparisonOptions]
    ) -> RunComparison:
        """Whether `candidate` is better than `baseline`."""
        return self._get(RunComparison, set_path(collection, query_set, "comparison"), options)

    def standing(self, collection: str) -> Standing:
        """How the library's search is doing, and what to do next."""
        return self._get(Standing, collection_path(collection, "standing"))

    def check_runs(self, collection: str, query_set: str, **options: Unpack[accepted.RunCheckOptions]) -> RunCheck:
        """Whether an engine's latest run is worse than its accepted one."""
        return self._get(RunCheck, set_path(collection, query_set, "check"), options)

    def query_results(
        self, collection: str, query_set: str, **options: Unpack[accepted.ResultsOptions]
    ) -> QueryResults:
        """One query's results in one or two runs."""
        return self._get(QueryResults, set_path(collection, query_set, "results"), options)

    def to_judge(self, collection: str, query_set: str, **options: Unpack[accepted.QueueOptions]) -> Queue:
        """The results of one or two runs that wait for a judge."""
        return self._get(Queue, set_path(collection, query_set, "to-judge"), options)

    def to_judge_csv(self, collection: str, query_set: str, **options: Unpack[accepted.QueueOptions]) -> str:
        """The items of `to_judge`, as a sheet to fill in and import."""
        return self._fetch(set_path(collection, query_set, "to-judge"), {**options, "format": "csv"}).text

    def add_search(self, collection: str, **search: Unpack[accepted.SearchFields]) -> SearchReceipt:
        """Returns once it is on disk. To add a click later, send it again with the receipt's id."""
        path, body = collection_path(collection, "searches"), identified(search)
        return parse(self._send("POST", path, body, repeatable=True), SearchReceipt)

    def import_searches(
        self,
        collection: str,
        file: Source,
        *,
        clicks: Source | None = None,
        progress: Progress | None = None,
        **options: Unpack[accepted.SearchImportOptions],
    ) -> SearchImportSummary:
        """Each file is a path, bytes, or a binary stream. UBI queries may go with their events as `clicks`."""
        path, parts = collection_path(collection, "searches/import"), given({"file": file, "clicks": clicks})
        return self._upload(SearchImportSummary, path, parts, options, progress)

    def search_trend(self, collection: str, **options: Unpack[accepted.SearchTrendOptions]) -> SearchTrend:
        """How many searched, found nothing and clicked, by day, week or month."""
        return self._get(SearchTrend, collection_path(collection, "searches/trend"), options)

    def search_queries(self, collection: str, **options: Unpack[accepted.WordingOptions]) -> Wordings:
        """One page of the `popular`, `empty`, `unclicked` or `rising` wordings."""
        return self._get(Wordings, collection_path(collection, "searches/queries"), options)

    def search_queries_csv(self, collection: str, **options: Unpack[accepted.WordingOptions]) -> str:
        """Every page of `search_queries`, without its notes."""
        return self._whole_table(collection_path(collection, "searches/queries"), options)

    def director_report(self, collection: str, **period: Unpack[accepted.PeriodOptions]) -> str:
        """One HTML file, on a period against the period before. It is the last 90 days unless given."""
        return self._fetch(collection_path(collection, "director-report"), period).text

    def queries_from_searches(
        self, collection: str, query_set: str, **options: Unpack[accepted.FromSearchesOptions]
    ) -> MadeQuerySet:
        """Makes the set from the stored searches."""
        path = set_path(collection, query_set, "from-searches")
        return parse(self._send("POST", path, options=options, repeatable=True, slow=True), MadeQuerySet)
