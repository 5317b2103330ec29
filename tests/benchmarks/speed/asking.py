"""`searchroc run` against a real Meilisearch, from the command's start to its exit."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

from tests.benchmarks.speed.bench import KEY, Bench
from tests.benchmarks.speed.tables import share, targets_heading
from tests.benchmarks.speed.timing import timed
from tests.benchmarks.speed.words import Words, spellings
from tests.support.search_engines import meilisearch
from tests.support.server import COMMAND, environment, ok

RECORDS, DEPTH, CONCURRENCY = 10_000, 20, 4
_ENGINE_FILE = """
name = "live"
kind = "json"
url = "{url}"
headers = {{ Authorization = "Bearer {key}" }}
body = {{ q = "{{query}}", limit = "{{depth}}", showRankingScore = true }}
concurrency = {concurrency}
documents = "hits"
id = "id"
title = "title"
score = "_rankingScore"
hits = "estimatedTotalHits"
"""


def _bare_loop(url, queries):
    """It reads each answer's JSON, and keeps only the ids."""
    headers = {"Authorization": f"Bearer {KEY}", "Accept-Encoding": "identity"}  # as the command asks
    with httpx.Client(headers=headers, trust_env=False) as http:

        def ask(query):
            answer = http.post(url, json={"q": query, "limit": DEPTH, "showRankingScore": True}).json()
            return [hit["id"] for hit in answer["hits"]]

        with ThreadPoolExecutor(CONCURRENCY) as threads:
            return list(threads.map(ask, queries))


def asking(size):
    random = np.random.default_rng(0)
    words = Words(random.choice(spellings("n"), 2_000, replace=False).tolist(), random)
    texts = enumerate(zip(words.phrases(RECORDS, 3, 12), words.lists(RECORDS, 2, 6), strict=True))
    records = [{"id": f"doc-{at}", "title": title, "keywords": keywords} for at, (title, keywords) in texts]
    queries = [" ".join(each) for each in words.distinct_queries(size, 1, 3)]
    with meilisearch(records, KEY) as url, Bench() as bench:
        ok(bench.collection.request("PUT", "query-sets/s", json={"queries": [{"query": q} for q in queries]}), 201)
        engine_file = bench.folder / "engine.toml"
        engine_file.write_text(_ENGINE_FILE.format(url=url, key=KEY, concurrency=CONCURRENCY))
        arguments = [bench.collection.name, "s", engine_file, "--depth", DEPTH, "--url", bench.server.url, "--key", KEY]
        command_line, rounds = [*COMMAND, "run", *map(str, arguments)], []
        for _ in range(3):  # in turn, since the engine's own speed drifts
            ids, theirs = timed(lambda: _bare_loop(url, queries))
            command, ours = timed(
                lambda: subprocess.run(command_line, env=environment(), capture_output=True, text=True)
            )
            assert " 0 failed" in command.stdout, command.stderr
            rounds.append((theirs, ours))
        theirs, ours = np.median(rounds, axis=0)
        for query, expected in zip(queries[:20], ids, strict=False):
            stored = bench.collection.get("query-sets/s/results", query=query, baseline="live", k=DEPTH)["baseline"]
            assert [each["document_id"] for each in stored["results"]] == expected
    targets_heading(f"Asking Meilisearch {size:,} queries, {CONCURRENCY} at a time")
    share("`searchroc run`, with its start and storing", size / ours, "a bare httpx loop", size / theirs, 0.7)
