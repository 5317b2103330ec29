"""`searchroc tune` against a real Solr, once its records are embedded, beside a bare loop of the same requests."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import Random
from unittest.mock import patch

import httpx
import numpy as np

from searchroc.demo.catalogue import simulate_catalogue
from searchroc.demo.simulation import draw_need
from searchroc.engines import embedding
from searchroc.engines.transport import Transport
from tests.benchmarks.speed.bench import KEY, Bench
from tests.benchmarks.speed.tables import share, targets_heading
from tests.benchmarks.speed.timing import seconds_of
from tests.cli.running import run
from tests.engines.examples import SOLR_TUNABLE, adapted
from tests.support.search_engines import solr
from tests.support.server import ok

RECORDS, QUERIES, CONCURRENCY = 5_000, 400, 4


def _bare_loop(urls):
    """It reads each answer's JSON, and keeps only the ids."""
    with httpx.Client(headers={"Accept-Encoding": "identity"}, trust_env=False) as http:

        def ask(url):
            return [each["id"] for each in http.get(url).json()["response"]["docs"]]

        with ThreadPoolExecutor(CONCURRENCY) as threads:
            return list(threads.map(ask, urls))


def tuning(trials):
    """The command runs in this process, so that its first go can leave the vectors to the later ones."""
    random, urls, fetch = Random(0), [], Transport.fetch
    records = [each.record.model_dump(exclude_none=True) for each in simulate_catalogue(RECORDS, random)]
    queries = list(dict.fromkeys(draw_need(random, usual=0.85).query for _ in range(5 * QUERIES)))[:QUERIES]

    def recorded(transport, url, body):
        urls.append(url)
        return fetch(transport, url, body)

    with solr(records) as url, Bench() as bench, patch.object(embedding, "Embedder", cache(embedding.Embedder)):
        bench.collection.import_file("\n".join(map(json.dumps, records)).encode(), "documents")
        ok(bench.collection.request("PUT", "query-sets/s", json={"queries": [{"query": q} for q in queries]}), 201)
        file = adapted("solr", bench.folder, url, [*SOLR_TUNABLE, ('mm = { value = "1"', 'mm = { value = "100%"')])
        flags = ["--output", bench.folder / "tuned.toml", "--trials", trials, "--key", KEY]

        def tune():
            result = run(bench.server, "tune", bench.collection.name, "s", file, *flags)
            assert result.exit_code == 0, result.output

        with patch.object(Transport, "fetch", recorded):
            first = seconds_of(tune)
        # In turn, since the engine's own speed drifts.
        rounds = [(seconds_of(lambda: _bare_loop(urls)), seconds_of(tune)) for _ in range(3)]
    theirs, ours = np.median(rounds, axis=0)
    targets_heading(f"Tuning Solr in {trials} trials: {len(urls):,} requests, {first:.0f} s with the embedding")
    share("`searchroc tune`, its records embedded", len(urls) / ours, "a bare httpx loop", len(urls) / theirs, 0.7)
