"""`searchroc tune`: proposes other values for an engine's settings, and stores the runs by which staff judge them."""

import re
import shlex
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import click

from searchroc.cli import calling
from searchroc.cli.calling import Client, connected
from searchroc.cli.loading import file_errors
from searchroc.cli.printing import say, say_table
from searchroc.cli.run import engine_file_argument, say_stored, store_run, trial_name
from searchroc.cli.scores import DEFAULT_MODEL, MULTILINGUAL_MODEL, model_option
from searchroc.errors import InvalidInput, TryLater
from searchroc.schemas.query_sets import HELD_OUT, SetQuery
from searchroc.wording import counted, percent

if TYPE_CHECKING:
    from searchroc.engines.engine_file import Value
    from searchroc.engines.trials import Rankings
    from searchroc.engines.tuning import Catalogue, Tuner

_GUARD_SET = "tuning-guard"
_LACKING_IDS = 0.05  # an export is always a little older than the index
_EMPTY_WATCH = re.compile(r"""^[ \t]*(\[\s*["']?watch["']?(\.\w+)?\s*\]|watch\s*=\s*\{\s*\}).*\n?""", re.MULTILINE)
_NOT_A_LANGUAGE = ("english", "porter", "unicode", "plain", "keyword")


@click.command()
@calling.set_arguments
@engine_file_argument
@click.option(
    "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The engine file to write."
)
@click.option(
    "--known-items", metavar="SET", help="Those that must stay findable.  [default: drawn from the catalogue]"
)
@click.option("--trials", type=click.IntRange(1, 1_000), default=60, show_default=True, help="Configurations to try.")
@click.option("--name", default="tuned", show_default=True, help="Of the proposed engine.")
@model_option
@calling.service_flags(default_timeout=600)
def tune(
    collection: str,
    query_set: str,
    engine_file: Path,
    output: Path,
    known_items: str | None,
    trials: int,
    name: str,
    model: str | None,
    **options: Any,
) -> None:
    """Propose other values for the [settings] of an engine file.

    An embedding model stands in for the judges on half of SET. The other half becomes SET-held-out, where staff judge
    whether the proposal is better. Stop at any time; the same command goes on.
    """
    from searchroc.engines import tuning
    from searchroc.engines.embedding import Embedder, need_extra
    from searchroc.engines.engine import load_engine, read_engine_file
    from searchroc.engines.trials import Journal, LiveEngine

    written, live = read_engine_file(engine_file), load_engine(engine_file)
    text = engine_file.read_bytes().decode("utf-8-sig")
    if not written.settings:
        raise click.ClickException(f"{engine_file} has no [settings], so nothing may change; see docs/better.md")
    if output.exists() and output.samefile(engine_file):
        raise click.UsageError("give --output another file than the live engine's")
    name = trial_name(name, live.name)
    need_extra()
    held_out_set, progress = query_set + HELD_OUT, output.with_name(f"{output.name}.progress")
    with connected(**options) as client, closing(LiveEngine(written, engine_file)) as engine:
        tuned_on, held_out = tuning.split(client.get_query_set(collection, query_set).queries)
        _check_is_free(client, collection, held_out_set, held_out)
        catalogue = tuning.Catalogue(lambda ids: client.look_up_documents(collection, ids).items)
        guard = tuning.Guard(_known_items(client, collection, known_items), catalogue)
        if model is None:
            _check_is_english(client.get_collection(collection).analyzer, catalogue, guard.queries)
            model = DEFAULT_MODEL
        say(f"Tuning on {len(tuned_on):,} queries; {len(held_out):,} are held out.")
        fewest = (1 + trials + len(written.settings)) * (len(tuned_on) + 1) + len(guard.queries) + 2 * len(held_out)
        pace = f", and {live.per_second:g} a second" if live.per_second else ""
        say(
            f"This takes about {fewest:,} requests, and {len(guard.queries):,} more whenever the guard checks a trial: "
            f"{fewest + trials * (len(guard.queries) + 1):,} at most. They go {live.concurrency} at a time{pace}."
        )
        with file_errors("write", str(output)), _resumable(progress):
            circumstances = written.model_dump(mode="json", exclude={"concurrency", "per_second", "timeout", "watch"})
            asked = [[each.query, each.wanted] for each in (*tuned_on, *guard.queries)]
            journal = Journal(progress, [circumstances, collection, model, asked])
            say(f"Loading {model}", err=True)
            judge = tuning.ModelJudge(tuned_on, catalogue, Embedder(model))
            say("Asking with the live values, and reading the records that come back", err=True)
            rankings = engine.live_rankings(tuned_on + guard.queries)
            _check_ids(rankings, catalogue)
            client.put_query_set(collection, held_out_set, held_out)
            tuner = tuning.Tuner(written.settings, engine, judge, guard, journal)
            tuner.start(rankings)
            _search(tuner, trials)
            if tuner.best is tuner.live:
                say(f"No trial both clearly beat the live values and passed the guard, so {output} was not written.")
            else:
                _show_changes(tuner, name)
                values = written.values(tuner.best.values)
                _write(output, engine_file, _rewritten(text, name, values, engine_file.parent, output.parent))
                say(f"Wrote {output}.")
                runs = [
                    store_run(collection, held_out_set, live, held_out, options),
                    # Accepted, or it would be checked against an earlier proposal, and raise an alarm.
                    store_run(collection, held_out_set, load_engine(output), held_out, options, accept=True),
                ]
                for each in runs:
                    say_stored(each)
                _show_next_steps(client.url, collection, held_out_set, [str(each.id) for each in runs], options)
            progress.unlink()


@contextmanager
def _resumable(progress: Path) -> Iterator[None]:
    from searchroc.engines.trials import Outage, Refused

    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. Run the same command to go on.", err=True)
        raise click.exceptions.Exit(130) from None
    except (Outage, TryLater) as error:
        raise click.ClickException(f"{error.detail.rstrip('.')} (tuning stopped; the same command goes on)") from error
    except Refused as error:
        raise click.ClickException(f"the engine fails most queries with its live values: {error}") from error
    finally:
        if progress.is_file() and not progress.stat().st_size:
            progress.unlink()


def _check_is_free(client: Client, collection: str, name: str, queries: list[SetQuery]) -> None:
    def unmarked(some: list[SetQuery]) -> set[str]:
        return {each.model_dump_json(exclude={"skipped"}) for each in some}

    if len(name) > 64:
        raise InvalidInput(f"{name!r} would be too long a name; give the set a shorter one")
    taken = name in {each.name for each in client.list_query_sets(collection).items}
    if taken and unmarked(client.get_query_set(collection, name).queries) != unmarked(queries):
        raise InvalidInput(f"the set {name!r} exists, with other queries; delete it, or tune on a set of another name")


def _known_items(client: Client, collection: str, name: str | None) -> list[SetQuery]:
    if name is None:
        name = client.make_known_items(collection, _GUARD_SET).name
    if items := [each for each in client.get_query_set(collection, name).queries if each.wanted]:
        return items
    raise InvalidInput(f"the set {name!r} has no known items; leave out --known-items to draw them from the catalogue")


def _check_is_english(analyzer: str, catalogue: "Catalogue", known_items: list[SetQuery]) -> None:
    from searchroc.engines.tuning import reads_as_english

    sample = catalogue.records(each.wanted[0] for each in known_items if each.wanted)
    if analyzer not in _NOT_A_LANGUAGE or not reads_as_english(sample.values()):
        raise InvalidInput(
            "this collection does not seem to be in English, and the default model reads no other language. "
            f"Give --model {MULTILINGUAL_MODEL}, or if it is in English, --model {DEFAULT_MODEL}"
        )


def _check_ids(rankings: "Rankings", catalogue: "Catalogue") -> None:
    if not (ids := set(chain.from_iterable(rankings))):
        raise InvalidInput(
            "the engine finds nothing, not even known items; try its file with `searchroc run --dry-run`"
        )
    if lacking := ids - catalogue.records(ids).keys():
        finding = f"lacks {len(lacking):,} of the engine's {counted(len(ids), 'result')}, such as {min(lacking)!r}"
        if len(lacking) > _LACKING_IDS * len(ids):
            raise InvalidInput(f"the catalogue {finding}; import the whole of it, or check `id` in the engine file")
        say(f"Note: The catalogue {finding}. They count as not relevant.")


def _search(tuner: "Tuner", trials: int) -> None:
    refusals, harms = Counter[str](), Counter[str]()
    for number, trial in enumerate(tuner.search(trials), 1):
        refusals.update(filter(None, [trial.refusal]))
        harms.update(filter(None, [trial.harm]))
        remark = ", refused by the engine" if trial.refusal else f", but it hurts {trial.harm}" if trial.harm else ""
        scores = f"live {tuner.live.score:.3f}, best {tuner.best.score:.3f}"
        say(f"Trial {number} of {trials} ({scores}): {trial.score:.3f}{remark}", err=True)
    if refusals:
        say(f"The engine refused {counted(refusals.total(), 'trial')}, as in: {refusals.most_common(1)[0][0]}")
    for harm, count in harms.most_common():
        say(f"The guard refused {counted(count, 'trial')} that the model liked, for hurting {harm}.")


def _show_changes(tuner: "Tuner", name: str) -> None:
    old, new = tuner.live, tuner.best
    shares = {each: tuner.share_of_gain(each) for each in old.values}
    rows = [
        (
            each,
            old.values[each],
            new.values[each],
            percent(shares[each]) if new.values[each] != old.values[each] else "",
        )
        for each in sorted(shares, key=shares.__getitem__, reverse=True)
    ]
    say_table([("Setting", "live", name, "Gain lost without it"), *rows], right=(3,))
    say(f"The model's own score is {old.score:.3f} with the live values, and {new.score:.3f} with these.")


def _rewritten(text: str, name: str, values: dict[str, "Value"], folder: Path, new_folder: Path) -> str:
    import tomlkit
    from tomlkit.items import Table

    document: Any = tomlkit.parse(text)
    document["name"] = name
    for setting, value in values.items():
        document["settings"][setting]["value"] = value
    if "ca_file" in document and folder.resolve() != new_folder.resolve():
        document["ca_file"] = str((folder / document["ca_file"]).resolve())
    # A proposal is not to be watched. Deleting the table whole would take the comments above the next one too.
    watch = document.get("watch", {})
    for key in list(watch):
        if isinstance(watch[key], Table):
            watch[key].clear()
        else:
            del watch[key]
    return _EMPTY_WATCH.sub("", tomlkit.dumps(document))


def _write(output: Path, original: Path, text: str) -> None:
    output.touch(0o600)
    output.write_bytes(text.encode())
    shutil.copymode(original, output)  # it may hold a password


def _show_next_steps(url: str, collection: str, query_set: str, runs: list[str], options: dict[str, Any]) -> None:
    address = ["--url", options["url"]] if options["url"] else []
    link = urlencode({"query_set": query_set, "baseline": runs[0], "candidate": runs[1]})
    say("This is a model's proposal. Only your staff can tell whether readers gain by it.")
    say(f"Judge the results: {url}/collections/{collection}/judge?{link}")
    say(f"Then: {shlex.join(['searchroc', 'compare', collection, query_set, *runs, *address])}")
