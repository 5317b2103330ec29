"""Reports from JSON: one object each, or listed under their query as Quepid and others write them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from searchroc.errors import Fault
from searchroc.formats.json_records import ObjectReader, json_items, json_members, json_values
from searchroc.formats.reading import Rows
from searchroc.formats.reports.rows import ReportBuilder
from searchroc.formats.tables.column_names import REPORT_FIELDS
from searchroc.formats.tables.headers import Matcher
from searchroc.formats.upload import Upload
from searchroc.schemas.files import ReportImportOptions
from searchroc.schemas.reports import Report

Judgements = Iterator[dict[str, object]]


def quepid_json_reports(upload: Upload[ReportImportOptions]) -> Rows[Report]:
    """An export of ratings, of a case or of a book."""
    entries = json_members(upload.text, ["queries", "query_doc_pairs"], deepest=1)
    return ReportBuilder(upload).reports(_flattened(entries, _quepid), {})


def opensearch_reports(upload: Upload[ReportImportOptions]) -> Rows[Report]:
    """A judgement list as it is sent to the Search Relevance Workbench, or as the workbench answers with it."""
    if '"UBI_JUDGMENT"' in upload.text.head():
        upload.reading.columns["grade"] = ["rating (from clicks)"]
        upload.options = upload.options.model_copy(update={"origin": upload.options.origin or "click"})
    entries = json_members(upload.text, ["judgmentRatings"], deepest=5)
    return ReportBuilder(upload).reports(_flattened(entries, _opensearch), {})


def rre_reports(upload: Upload[ReportImportOptions]) -> Rows[Report]:
    """A ratings file of the Rated Ranking Evaluator."""
    return ReportBuilder(upload).reports(_flattened(json_items(upload.text), _rre), {})


def _quepid(entry: Any) -> Judgements:
    query = entry["query_text"] if "query_text" in entry else entry["query"]
    ratings = entry["judgements"] if "doc_id" in entry else entry.get("ratings") or []
    if isinstance(ratings, dict):
        ratings = [{"doc_id": document, "rating": rating} for document, rating in ratings.items()]
    for each in ratings:
        document = each.get("doc_id", entry.get("doc_id"))
        yield {"query": query, "document_id": document, "grade": each["rating"], "reporter": each.get("user_email")}


def _opensearch(entry: Any) -> Judgements:
    # Early versions have an object with each query as a key.
    query, ratings = entry if isinstance(entry, tuple) else (entry["query"], entry["ratings"])
    for each in ratings:
        yield {"query": query, "document_id": each["docId"], "grade": each["rating"]}


def _rre(node: Any, placeholder: str = "$query", judged: Any = None) -> Judgements:
    """Topics hold groups, which hold queries. Any level may be left out, and a group's queries share its judgements."""
    placeholder, judged = node.get("query_placeholder", placeholder), node.get("relevant_documents", judged)
    for level in ("topics", "query_groups", "queries"):
        for child in node.get(level, []):
            yield from _rre(child, placeholder, judged)
    if "placeholders" in node:
        query = node["placeholders"][placeholder]
        for key, value in (judged or {}).items():
            if isinstance(value, list):
                yield from ({"query": query, "document_id": document, "grade": key} for document in value)
            else:
                yield {"query": query, "document_id": key, "grade": value["gain" if "gain" in value else "rating"]}


def _flattened(entries: Iterable[tuple[int, Any]], flatten: Callable[[Any], Judgements]) -> Rows[dict[str, object]]:
    for number, entry in entries:
        try:
            yield from ((number, judgement) for judgement in flatten(entry))
        except KeyError as error:
            yield Fault(f"the key {error} is missing; export the judgements again", line=number)
        except (TypeError, AttributeError):
            yield Fault("the judgements are not nested as this format has them; export them again", line=number)


def json_reports(upload: Upload[ReportImportOptions]) -> Rows[Report]:
    options = upload.options
    objects = ObjectReader(Matcher(REPORT_FIELDS, options.columns))
    builder = ReportBuilder(upload)
    no_option_changes_a_row = all(
        option is None
        for option in (options.columns, options.min_grade, options.max_grade, options.engine, options.origin)
    )
    for row in json_values(upload):
        if isinstance(row, Fault):
            yield row
            continue
        line, value = row
        if no_option_changes_a_row:
            with suppress(ValidationError):  # most objects are written as the API takes them
                yield line, Report.model_validate(value)
                continue
        found = objects.read(line, value)
        if isinstance(found, Fault):
            yield found
        elif "relevant" not in found[0] and "grade" not in found[0]:
            yield Fault("this is required, or else `grade`", "relevant", line, column="relevant")
        elif built := builder.build(line, *found):
            yield built
        else:
            upload.reading.unjudged += 1
    objects.finish(upload.reading)
