"""Calls on reports and the scores that they carry."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Unpack

import httpx

from searchroc import limits
from searchroc.client import options as accepted
from searchroc.client.connection import Connection, parse
from searchroc.client.encoding import as_body, collection_path, given, identified, item_path
from searchroc.client.errors import ClientError
from searchroc.schemas.reports import (
    Acknowledgement,
    BatchReceipt,
    Erased,
    Receipt,
    Report,
    ReportDetail,
    ReportPage,
    StoredReport,
)
from searchroc.schemas.scores import ScoreList, ScorePage, ScoresChanged


class ReportCalls(Connection):
    def add_report(self, collection: str, **report: Unpack[accepted.ReportFields]) -> Receipt | Acknowledgement:
        """Returns once the report is on disk. A submit key is told the id alone."""
        body = identified(report)
        with _naming_on_failure([body]):
            return _receipt(self._send("POST", collection_path(collection, "reports"), body, repeatable=True))

    def add_reports(self, collection: str, reports: Iterable[Mapping[str, Any] | Report]) -> BatchReceipt:
        """Up to 10,000, all or none. If an attempt stored them and its answer was lost, they count as duplicates."""
        path, body = collection_path(collection, "reports/batch"), [identified(dict(each)) for each in reports]
        with _naming_on_failure(body):
            return parse(self._send("POST", path, body, repeatable=True), BatchReceipt)

    def put_report(
        self, collection: str, id: str, *, version: int | None = None, **report: Unpack[accepted.ReportContent]
    ) -> Receipt | Acknowledgement:
        """Creates or replaces a report, unless the stored one has a higher `version`."""
        path = item_path(collection, "reports", id)
        return _receipt(self._send("PUT", path, given(report), options={"version": version}, repeatable=True))

    def get_report(self, collection: str, id: str) -> ReportDetail:
        """With its descriptors, its counts, and its dissimilarity under every measure."""
        return self._get(ReportDetail, item_path(collection, "reports", id))

    def list_reports(self, collection: str, **options: Unpack[accepted.ReportPageOptions]) -> ReportPage:
        """One page, in order of arrival."""
        return self._get(ReportPage, collection_path(collection, "reports"), options)

    def iter_reports(self, collection: str, **filters: Unpack[accepted.ReportFilters]) -> Iterator[StoredReport]:
        """Every report that meets the filters, fetched a page at a time."""
        cursor = None
        while True:
            page = self.list_reports(collection, limit=limits.PAGE_ITEMS, cursor=cursor, **filters)
            yield from page.items
            if (cursor := page.next) is None:
                return

    def delete_report(self, collection: str, id: str) -> None:
        """The analyses reflect it at once."""
        self._delete(item_path(collection, "reports", id))

    def erase_reports(self, collection: str, **options: Unpack[accepted.ErasureOptions]) -> Erased:
        """Erases the reports that meet every filter, for good. `dry_run=True` only counts them."""
        body = as_body(options)
        # A repeat would do no harm, but its count would be wrong.
        return parse(self._send("POST", collection_path(collection, "erase"), body, repeatable=False), Erased)

    def set_scores(
        self, collection: str, reports: Iterable[Mapping[str, Any]], *, skip_unknown: bool = False
    ) -> ScoresChanged:
        """Up to 10,000 of `{"id": …, "scores": {"NAME": 0.83}}`, all or none."""
        body = {"reports": list(reports), "skip_unknown": skip_unknown}
        return parse(self._send("POST", collection_path(collection, "scores"), body, repeatable=True), ScoresChanged)

    def list_scores(self, collection: str) -> ScoreList:
        """The stored scores that analyses can use as measures."""
        return self._get(ScoreList, collection_path(collection, "scores"))

    def get_score(self, collection: str, score: str, **options: Unpack[accepted.ScoreOptions]) -> ScorePage:
        """One page of the reports that have a named score, or with `missing=True` that lack it."""
        return self._get(ScorePage, item_path(collection, "scores", score), options)

    def delete_score(self, collection: str, score: str) -> None:
        """From every report."""
        self._delete(item_path(collection, "scores", score))


@contextmanager
def _naming_on_failure(reports: list[dict[str, Any]]) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        error.report_ids = tuple(str(report["id"]) for report in reports)
        raise


def _receipt(response: httpx.Response) -> Receipt | Acknowledgement:
    acknowledgement = parse(response, Acknowledgement)
    return parse(response, Receipt) if "counts" in response.json() else acknowledgement
