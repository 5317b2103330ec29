"""`searchroc run`: asks a search engine a set's queries, stores the answers, and prints how it did."""

import json
import secrets
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import urlencode

import click

from searchroc import limits
from searchroc.cli import calling
from searchroc.cli.calling import connected
from searchroc.cli.loading import file_errors
from searchroc.cli.printing import exit_if_json, say, say_json, say_notes
from searchroc.errors import TryLater
from searchroc.schemas.base import EngineName, Note
from searchroc.schemas.query_sets import SetQuery
from searchroc.schemas.run_figures import RunFigures
from searchroc.schemas.runs import QueryResult, RunImportSummary
from searchroc.wording import counted, percent, percent_range

if TYPE_CHECKING:
    from searchroc.engines.engine import Engine

_DEPTH = 20
_LISTED_CAUSES = 3
NO_EXPLANATION = "Only Solr, OpenSearch and Elasticsearch explain their scores; this engine gives no explanation."


@dataclass
class Findings:
    """What only the asker can tell about a run."""

    depth: int
    explains: bool
    unexplained: list[str | None] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str | None] = field(default_factory=dict)
    longest: int = 0
    most_hits: int = 0
    outage: str | None = None
    """Why the asking was given up."""

    def add(self, result: QueryResult) -> None:
        self.longest = max(self.longest, len(result.documents))
        self.most_hits = max(self.most_hits, result.hits or 0)
        if result.error:
            self.errors[result.error] += 1
            self.examples.setdefault(result.error, result.query)
        elif self.explains and not result.explanation:
            self.unexplained.append(result.query)

    def notes(self) -> list[Note]:
        notes = []
        for error, count in self.errors.most_common(_LISTED_CAUSES):
            others = f" and {counted(count - 1, 'other')}" if count > 1 else ""
            message = f"The query {self.examples[error]!r}{others} failed: {error}"
            # In a note, backticks mark the command's flags, and these are around keys of the engine file.
            notes.append(Note(code="failed_queries", message=message.replace("`", "'")))
        if self.longest < min(self.depth, self.most_hits):
            message = (
                f"The engine gave at most {counted(self.longest, 'result')} a query, though it found more and "
                f'{self.depth:,} were wanted. It has a limit of its own, or the engine file does not use "{{depth}}".'
            )
            notes.append(Note(code="shallow_run", message=message))
        if self.unexplained:
            message = (
                f"The engine did not explain {counted(len(self.unexplained), 'query', 'queries')}, "
                f"such as {self.unexplained[0]!r}. `searchroc explain` shows why."
            )
            notes.append(Note(code="not_explained", message=message))
        return notes


def figure_lines(run: RunFigures) -> Iterator[str]:
    if run.found is not None and run.found_first is not None:
        yield (
            f"Of {counted(run.known_items, 'known item')}, {percent(run.found)}{percent_range(run.found_interval)} "
            f"were in the top {run.k}, and {percent(run.found_first)}{percent_range(run.found_first_interval)} first."
        )
        for each in run.by_kind:
            if each.kind and each.found is not None:
                share = f"{percent(each.found):>5}{percent_range(each.found_interval)}"
                yield f"  {each.kind:<14}{share} of {each.known_items:,}"
    if run.ndcg is not None and run.judged_queries > run.known_items:
        interval = " ({:.3f} to {:.3f})".format(*run.ndcg_interval) if run.ndcg_interval else ""
        judged = "" if run.judged is None else f"; {percent(run.judged)} of all top results are judged"
        queries = counted(run.judged_queries, "query", "queries")
        yield f"nDCG in the top {run.k} is {run.ndcg:.3f}{interval}, over the {queries} judged in full{judged}."
    if run.empty and run.empty_searches is not None:
        yield f"{percent(run.empty)} of the queries found nothing: {percent(run.empty_searches)} of the searches."
    if run.retired:
        yield f"{run.engine} is retired, so it raises no alarm. `searchroc runs retire --undo` brings it back."
    if run.latency:
        yield f"Half the answers came within {run.latency.median:,.0f} ms, and 95% within {run.latency.p95:,.0f} ms."


def dry_run_lines(result: QueryResult) -> Iterator[str]:
    total = "" if result.hits is None else f" of {result.hits:,}"
    yield f"Read {counted(len(result.documents), 'result')}{total} for {result.query!r}, in {result.milliseconds:g} ms."
    for rank, document in enumerate(result.documents, 1):
        score = "" if document.get("score") is None else f"  score {document['score']:g}"
        yield f"{rank:4}. id {document['id']}{score}  {document.get('title') or '(no title)'}"
    yield "Dry run: nothing was stored."


def _as_changes(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    changes = {name.strip(): value for name, equals, value in (pair.partition("=") for pair in pairs) if equals}
    if len(changes) < len(pairs):
        raise click.BadParameter("give each setting once, with its value, as in --set title=3 --set tie=0.1")
    return changes


set_option = click.option(
    "--set",
    "changes",
    metavar="SETTING=VALUE",
    multiple=True,
    callback=_as_changes,
    help="Try another value of one of the file's [settings]. May be repeated.",
)
engine_file_argument = click.argument(
    "engine_file", metavar="ENGINE.toml", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)


def trial_name(name: str | None, live: str) -> str:
    """For an engine whose values are not those of its file."""
    if not name or name.strip().casefold() == live.strip().casefold():
        raise click.UsageError(f"give --name another name than {live!r}, so that a trial is not stored as that engine")
    return calling.valid_text("--name", name, EngineName)


@click.command()
@calling.set_arguments
@engine_file_argument
@set_option
@click.option("--name", help="Store the run under this engine name instead of the file's. --set needs it.")
@click.option(
    "--depth",
    type=click.IntRange(1, limits.RUN_DEPTH),
    default=_DEPTH,
    show_default=True,
    help="Results to keep of each query.",
)
@click.option("--accept", is_flag=True, help="Check the engine's later runs against this one.")
@click.option("--explain", is_flag=True, help="Also store why the top results scored so. Each query is asked twice.")
@click.option("--dry-run", is_flag=True, help="Show one request and what was read from its answer, and store nothing.")
@calling.as_json
@calling.service_flags(default_timeout=600)
def run(
    collection: str,
    query_set: str,
    engine_file: Path,
    changes: dict[str, str],
    name: str | None,
    depth: int,
    accept: bool,
    explain: bool,
    dry_run: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Ask a search engine a set's queries, and store the run.

    ENGINE.toml says how to ask it, as in:

    \b
        name = "live"
        kind = "solr"   # or opensearch, elasticsearch, sru, vufind, blacklight, json
        url = "http://127.0.0.1:8983/solr/biblio/select"
        params = { defType = "edismax", qf = "title^2 topic" }
    """
    from searchroc.engines.engine import load_engine
    from searchroc.engines.explaining import EXPLAINING_KINDS

    engine = load_engine(engine_file, changes)
    engine = replace(engine, explains=explain and engine.request.kind in EXPLAINING_KINDS)
    if changes and not dry_run:
        name = trial_name(name, engine.name)
    if name is not None:
        engine = replace(engine, name=calling.valid_text("--name", name, EngineName))
    with connected(**options) as client:
        queries = client.get_query_set(collection, query_set).queries
        has_runs = bool(client.list_runs(collection, query_set, engine=engine.name).items)
    if dry_run:
        _try_one(engine, queries[0], depth, as_json)
        return
    stored = store_run(collection, query_set, engine, queries, options, depth=depth, accept=accept, has_runs=has_runs)
    if explain and not engine.explains:
        stored.notes.append(Note(code="not_explained", message=NO_EXPLANATION))
    exit_if_json(as_json, stored)
    say_stored(stored)
    _show_figures(collection, str(stored.id), options)


class OutageStored(click.ClickException):
    """The engine was down, and the run that says so is stored."""


def store_run(
    collection: str,
    query_set: str,
    engine: "Engine",
    queries: list[SetQuery],
    options: dict[str, Any],
    *,
    depth: int = _DEPTH,
    accept: bool = False,
    has_runs: bool = False,
    bar: bool = True,
) -> RunImportSummary:
    """Asks the queries. `options` holds the service's flags.

    An outage is a result if the engine `has_runs`. At its first attempt it is a mistake in its file.
    """
    from searchroc.engines.asking import RunAbandoned

    if len(queries) * depth > limits.RUN_RESULTS:
        raise click.ClickException(
            f"a run holds at most {limits.RUN_RESULTS:,} results; "
            f"for {len(queries):,} queries give --depth {limits.RUN_RESULTS // len(queries)} or less"
        )
    most = limits.RUN_RESULTS // (depth + min(depth, limits.EXPLAINED_RESULTS) * limits.SCORE_PARTS)
    if engine.explains and len(queries) > most:
        raise click.ClickException(f"at this depth, --explain takes at most {most:,} queries; use a smaller set")
    run_id = f"run-{secrets.token_hex(6)}"  # made here, so that importing the saved file stores no second copy
    address = ["--url", options["url"]] if options["url"] else []
    with file_errors("write", "the run to a temporary file"), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"searchroc-{run_id}.json")
        path.touch(0o600)  # it holds readers' queries
        with path.open("w", encoding="utf-8") as file:
            findings = _write_run(file, run_id, engine, queries, depth, accept, bar)
        if findings.outage and not has_runs:
            raise RunAbandoned(f"{findings.outage}. Nothing was stored.")
        second_try = ["searchroc", "runs", "import", collection, query_set, *address]
        with _kept_on_failure(path, second_try), connected(**options) as client:
            stored = client.import_run(collection, query_set, path)
    if findings.outage:
        raise OutageStored(
            f"{findings.outage}. Stored the run {stored.id}, with {stored.failed_queries:,} of "
            f"{counted(stored.queries, 'query', 'queries')} failed, so that the check reports the outage."
        )
    stored.notes += findings.notes()
    return stored


def say_stored(stored: RunImportSummary) -> None:
    say(
        f"Stored the run {stored.id} of {stored.engine}: {counted(stored.queries, 'query', 'queries')}, "
        f"{stored.empty_queries:,} empty, {stored.failed_queries:,} failed."
        + (" Later runs are checked against it." if stored.accepted else "")
    )
    say_notes(stored.notes)


def _show_figures(collection: str, run_id: str, options: dict[str, Any]) -> None:
    try:
        with connected(**options) as client:
            figures = client.run(collection, run_id)
    except click.ClickException as error:
        # The run is stored, so the command has not failed: a script that tried again would store a second.
        say(f"Its figures could not be read: {error.message}", err=True)
        return
    for line in figure_lines(figures):
        say(line)
    say_notes(figures.notes)
    page = {"query_set": figures.query_set, "run": figures.reference, "show": "empty" if figures.empty else "worst"}
    say(f"See what fails, and why: {client.url}/collections/{collection}/engine?{urlencode(page)}#queries")


def _write_run(
    file: IO[str], run_id: str, engine: "Engine", queries: list[SetQuery], depth: int, accept: bool, bar: bool
) -> Findings:
    """A result at a time, so that a large run needs little memory."""
    findings = Findings(depth, engine.explains)
    heading = {"id": run_id, "engine": engine.name, "ran_at": datetime.now(UTC).isoformat()}
    file.write(json.dumps(heading).removesuffix("}") + ', "results": [')
    with (
        closing(_results(engine, queries, findings)) as results,
        # Only on a terminal: in cron's mail a bar is noise.
        click.progressbar(
            results, len(queries), "Asking", hidden=not (bar and sys.stderr.isatty()), show_pos=True, file=sys.stderr
        ) as shown,
    ):
        for number, result in enumerate(shown):
            file.write((",\n" if number else "\n") + result.model_dump_json(exclude_none=True))
    file.write(f'\n], "accept": {json.dumps(accept and not findings.outage)}}}\n')
    return findings


def _results(engine: "Engine", queries: list[SetQuery], findings: Findings) -> Generator[QueryResult]:
    """One for each query. Those that a dead engine was not asked have failed too."""
    from searchroc.engines.asking import RunAbandoned, ask_all

    asked = 0
    try:
        with closing(ask_all(engine, queries, findings.depth)) as results:
            for result in results:
                findings.add(result)
                asked += 1
                yield result
    except (RunAbandoned, TryLater) as error:
        findings.outage = error.detail.rstrip(".")
        cause = f"not asked, since {findings.outage}"[: limits.ERROR_CHARACTERS]
        yield from (QueryResult(query=each.query, query_id=each.query_id, error=cause) for each in queries[asked:])


@contextmanager
def _kept_on_failure(path: Path, command: list[str]) -> Iterator[None]:
    """Moves the run to the current folder or, if that is read-only, to the temporary one."""
    try:
        yield
    except (click.ClickException, KeyboardInterrupt) as error:
        cause = error.message.rstrip(".") if isinstance(error, click.ClickException) else "stopped"
        for folder in (Path(), Path(tempfile.gettempdir())):
            with suppress(OSError):
                kept = shutil.move(path, folder.resolve() / path.name)
                advice = f"The run is saved; store it with: {shlex.join([*command, str(kept)])}"
                raise click.ClickException(f"{cause}. {advice}") from error
        raise


def _try_one(engine: "Engine", query: SetQuery, depth: int, as_json: bool) -> None:
    from searchroc.engines.asking import ask_one

    request, result = engine.shown_request(query.query, depth), ask_one(engine, query, depth)
    if as_json:
        say_json({"request": request, "result": result})
    else:
        for line in request if result.error else (*request, "", *dry_run_lines(result)):
            say(line)
    if result.error:
        raise click.ClickException(f"the query {query.query!r} failed: {result.error}")
