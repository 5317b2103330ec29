"""The `score` command, which scores reports with an embedding model, and `scores`, which lists what is stored."""

import sys
from collections.abc import Iterator
from math import isclose
from typing import TYPE_CHECKING

import click

from searchroc.cli import calling
from searchroc.cli.calling import Client
from searchroc.cli.printing import exit_if_json, say
from searchroc.wording import counted

if TYPE_CHECKING:
    from searchroc.engines.embedding import Embedder
    from searchroc.schemas.scores import ScoredText

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REPORTS_AT_ONCE = 500  # the most that a stop can lose
_REPORTS_RECHECKED = 32
_SAME_SCORE_WITHIN = 0.002  # one model on two machines differs by far less, and two models by far more


model_option = click.option(
    "--model",
    metavar="NAME_OR_FOLDER",
    help=f"In ONNX form. For other languages than English: {MULTILINGUAL_MODEL}.  [default: {DEFAULT_MODEL}]",
)


@click.command()
@click.argument("collection")
@model_option
@click.option("--name", default="semantic", show_default=True, help="Store the scores as the measure score:NAME.")
@click.option("--replace", is_flag=True, help="If another model made the stored scores, delete them and start again.")
@calling.service(default_timeout=600)
def score(client: Client, collection: str, model: str | None, name: str, replace: bool) -> None:
    """Score reports by meaning, with an embedding model.

    The model runs here, and only reports without the score are embedded. Stop at any time; the same command goes on.
    """
    from searchroc.engines.embedding import Embedder

    model = model or DEFAULT_MODEL
    known = client.get_score(collection, name, limit=_REPORTS_RECHECKED).items
    waiting = client.get_score(collection, name, missing=True, limit=1)
    client.set_scores(collection, [])  # a key that may not store scores fails before the model is loaded
    if not known and not waiting.items:
        say(f"{collection} has no reports to score. Pending reports wait for their documents.")
        return
    say(f"Loading {model}", err=True)
    embedder = Embedder(model)
    if known and not _made_by(embedder, known):
        if not replace:
            raise click.ClickException(
                f"the stored score:{name} did not come from this model, and two models' scores cannot be mixed. "
                "Give the first model with --model, keep both with --name, or start again with --replace"
            )
        client.delete_score(collection, name)
    scored = _score_missing(client, collection, name, embedder)
    say(f"Stored score:{name} for {counted(scored, 'report')}." if scored else "No report was left to score.")
    say(f"See how well it does: searchroc summary {collection} --measure score:{name}")


def _made_by(embedder: "Embedder", reports: list["ScoredText"]) -> bool:
    """Scoring a few again tells models apart where a name cannot: a folder can move, and its files can change."""
    pairs = zip(reports, embedder.similarities(reports), strict=True)
    close = _SAME_SCORE_WITHIN
    return all(isclose(each.score or 0, again, rel_tol=close, abs_tol=close) for each, again in pairs)


def _score_missing(client: Client, collection: str, name: str, embedder: "Embedder") -> int:
    from searchroc.engines.embedding import is_text

    scored = vectors = tenths = 0
    if not (total := client.get_score(collection, name, missing=True, limit=1).total):
        return 0
    label = f"Scoring {counted(total, 'report')}"
    try:
        with click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr) as bar:
            for page in _unscored(client, collection, name):
                texts = [each for each in page if is_text(each.query) and is_text(each.document)]
                if texts:
                    values = zip(texts, embedder.similarities(texts), strict=True)
                    batch = [{"id": each.id, "scores": {name: value}} for each, value in values]
                    scored += len(batch) - client.set_scores(collection, batch, skip_unknown=True).unknown
                vectors += len(page) - len(texts)
                bar.update(len(page))
                if not sys.stderr.isatty() and 10 * scored // total > tenths:  # a log gets no bar
                    tenths = 10 * scored // total
                    say(f"{scored:,} scored", err=True)
    except KeyboardInterrupt:
        say(f"Stopped after {scored:,} of {counted(total, 'report')}. Run the same command to go on.", err=True)
        raise click.exceptions.Exit(130) from None
    if vectors:
        say(f"Note: {counted(vectors, 'report')} with bare vectors had no text to score.")
    return scored


def _unscored(client: Client, collection: str, name: str) -> Iterator[list["ScoredText"]]:
    cursor = None
    while True:
        page = client.get_score(collection, name, missing=True, limit=_REPORTS_AT_ONCE, cursor=cursor)
        yield page.items
        if (cursor := page.next) is None:
            return


@click.command()
@click.argument("collection")
@calling.as_json
@calling.service(default_timeout=60)
def scores(client: Client, collection: str, as_json: bool) -> None:
    """List the stored scores that can be used as measures."""
    answer = client.list_scores(collection)
    exit_if_json(as_json, answer)
    for each in answer.items:
        better = "higher" if each.higher_is_better else "lower"
        say(f"{each.measure}: {each.reports:,} of {counted(answer.reports, 'report')}; {better} is better")
    if not answer.items:
        say("No report has a rank or a score.")
