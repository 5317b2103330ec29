"""Importing a run from a file: TREC's format, or the JSON that is posted. No judgement is copied."""

from typing import Any, BinaryIO

from pydantic import ValidationError

from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.errors import Fault, InvalidInput
from searchroc.evaluation.runs import RunBuilder, load_set, store_run, time_of_run
from searchroc.formats.json_records import JsonRun
from searchroc.formats.reading import shown
from searchroc.formats.trec.runs import trec_rankings
from searchroc.formats.upload import TextFile, Upload
from searchroc.schemas.runs import NewRun, RankingPreview, RunImportOptions, RunImportSummary
from searchroc.service import Service
from searchroc.settings import MEGABYTE
from searchroc.storage.query_sets import QueryRow
from searchroc.storage.rows import from_micros
from searchroc.storage.runs import Answer

_PREVIEWED_DOCUMENTS = 5


def import_run_file(
    service: Service,
    name: str,
    set_name: str,
    options: RunImportOptions,
    file: BinaryIO,
    caller: Caller = LOCAL_OPERATOR,
) -> RunImportSummary:
    query_set, queries = load_set(service, name, set_name)
    answers = RunBuilder(query_set, queries, skip_unknown=options.unknown_queries == "skip")
    upload = Upload(file, options, service.settings.max_file_mb * MEGABYTE)
    text = upload.text
    is_json = text.head().lstrip().startswith("{")
    given = options.model_dump(include=set(NewRun.model_fields), exclude_defaults=True)
    heading = _read_json(text, answers, given) if is_json else _read_trec(text, answers, queries, given)
    notes, packed = answers.finish(), answers.packer.packed()
    described = {"key_id": caller.key_id, "format": "json" if is_json else "trec", "label": options.label}
    run, import_id = (
        (None, None) if options.dry_run else store_run(service, name, query_set, packed, heading, **described)
    )
    return RunImportSummary(
        id=run.id if run else None,
        import_id=import_id,
        query_set=set_name,
        engine=heading.engine,
        ran_at=run.ran_at if run else from_micros(time_of_run(heading.ran_at)),
        accepted=run.accepted if run else False,
        queries=query_set.size,
        **packed.rankings.counts(),
        format="json" if is_json else "trec",
        dry_run=options.dry_run,
        preview=[
            RankingPreview(query=row.query, query_id=row.query_id, documents=list(answer.ids[:_PREVIEWED_DOCUMENTS]))
            for row, answer in answers.first
        ],
        notes=[*upload.reading.notes, *notes],
    )


def _read_json(text: TextFile, answers: RunBuilder, given: dict[str, Any]) -> NewRun:
    run = JsonRun(text)
    answers.add_results(run.results())
    return run.heading(**given)


def _read_trec(text: TextFile, answers: RunBuilder, queries: list[QueryRow], given: dict[str, Any]) -> NewRun:
    tag, rankings = trec_rankings(text)
    if not any(query.query_id for query in queries):
        raise InvalidInput(
            f"a TREC run names its queries by id, but those of the set {answers.query_set.name!r} have none; "
            "make the set from the run's topics file"
        )
    for ranking in rankings:
        answers.add(None, ranking.topic, Answer(ranking.ids, ranking.scores), Fault("", line=ranking.line))
    try:
        return NewRun.model_validate({"engine": tag, "results": []} | given)
    except ValidationError:
        raise InvalidInput(f"the run's tag {shown(tag)!r} cannot name an engine; give a name with `engine`") from None
