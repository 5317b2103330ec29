"""Calls that count what readers searched, and give it over time."""

import uuid
from typing import Unpack

from searchroc.client import options as accepted
from searchroc.client.analyses import AnalysisCalls
from searchroc.client.connection import parse
from searchroc.client.encoding import Progress, Source, collection_path, given
from searchroc.client.evaluation import set_path
from searchroc.client.files import FileCalls, labelled
from searchroc.schemas.query_sets import MadeQuerySet
from searchroc.schemas.searches import SearchImportSummary, SearchReceipt, SearchTrend, Wordings


class SearchCalls(FileCalls, AnalysisCalls):
    def add_search(self, collection: str, **search: Unpack[accepted.SearchFields]) -> SearchReceipt:
        """Returns once it is on disk. To add a click later, send it again with the receipt's id."""
        path, body = collection_path(collection, "searches"), {"id": str(uuid.uuid4())} | given(search)
        return parse(self._send_json("POST", path, body, repeatable=True), SearchReceipt)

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
        return self._upload(SearchImportSummary, path, parts, labelled(options, file), progress)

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
        request = self._request("POST", path, options, timeout=self._import_timeout)
        return parse(self._send(request, repeatable=True), MadeQuerySet)
