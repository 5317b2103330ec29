"""Comparing two stored runs, and finding what to judge in them."""

from math import isclose
from statistics import fmean

import numpy as np
import pytrec_eval
from pydantic_core import to_json

from tests.benchmarks.speed.bench import Bench
from tests.benchmarks.speed.tables import duration, faster, side_by_side, targets_heading
from tests.benchmarks.speed.timing import median_seconds, seconds_of
from tests.support.server import ok

DEPTH, K = 100, 10
SET = "query-sets/popular"
SIDES = {"baseline": "live", "candidate": "new"}
_JUDGED_SHARE = 0.9


def _simulate(queries):
    """Each engine's results by query, best first and with their scores, and every result's grade."""
    random = np.random.default_rng(0)
    merit = random.normal(size=(len(queries), 2 * DEPTH))
    ids = [[f"doc-{(at * 7919 + each) % 1_000_003}" for each in range(2 * DEPTH)] for at in range(len(queries))]
    runs = {}
    for engine, noise in zip(SIDES.values(), (1.0, 0.9), strict=True):
        tops = np.argsort(-merit - random.normal(0, noise, merit.shape))[:, :DEPTH].tolist()
        runs[engine] = {
            query: {own[each]: float(DEPTH - rank) for rank, each in enumerate(top)}
            for query, own, top in zip(queries, ids, tops, strict=True)
        }
    grades = np.digitize(merit, [1, 1.5, 2]).tolist()
    return runs, {query: dict(zip(*each, strict=True)) for query, *each in zip(queries, ids, grades, strict=True)}


def _judgement(query, document_id, grade):
    judged = {"query": query, "document_id": document_id, "document": f"The title of {document_id}"}
    return judged | {"grade": grade, "relevant": grade >= 2, "origin": "staff"}


def load(bench, size):
    """Staff have judged both top tens of the set's first queries. Gives the runs, and those judgements."""
    ok(bench.collection.request("PUT", SET, json={"queries": [{"query": f"topic {at}"} for at in range(size)]}), 201)
    queries = [each["query"] for each in bench.collection.get(SET)["queries"]]
    runs, grades = _simulate(queries)
    qrels = {
        query: {each: grades[query][each] for run in runs.values() for each in list(run[query])[:K]}
        for query in queries[: round(_JUDGED_SHARE * size)]
    }
    judgements = (_judgement(query, *each) for query, own in qrels.items() for each in own.items())
    bench.collection.import_file(b"\n".join(map(to_json, judgements)))
    return runs, qrels


def store(bench, engine, run):
    """Gives the time that it took."""
    results = [
        {"query": query, "documents": [{"id": each, "score": score} for each, score in own.items()]}
        for query, own in run.items()
    ]
    content = to_json({"engine": engine, "results": results})
    return seconds_of(lambda: bench.collection.import_file(content, f"{SET}/runs"))


def _mean_scaled_dcg(run, qrels):
    gains = [[own[each] / 3 for each in list(run[query])[:K]] for query, own in qrels.items()]
    return np.average(gains, axis=1, weights=1 / np.log2(np.arange(K) + 2)).mean()


def _measure(size):
    """The service's times, and pytrec_eval's."""
    with Bench([_judgement(f"topic {at}", "another", 0) for at in range(size)]) as bench:
        runs, qrels = load(bench, size)
        times = {"Storing a run": fmean(store(bench, *each) for each in runs.items())}
        evaluator = pytrec_eval.RelevanceEvaluator(qrels, {f"ndcg_cut_{K}"})

        def evaluate():
            return [evaluator.evaluate(run) for run in runs.values()]

        times["The first comparison"] = seconds_of(lambda: bench.collection.get(f"{SET}/comparison", **SIDES))
        ours = bench.collection.get(f"{SET}/comparison", **SIDES, unjudged="non_relevant")
        baseline, candidate = (_mean_scaled_dcg(run, qrels) for run in runs.values())
        assert ours["queries"] == len(qrels) and isclose(ours["difference"], candidate - baseline)
        for route in ("comparison", "to-judge"):
            times[f"`{route}`"] = bench.time(f"{SET}/{route}", 15, **SIDES)
        times["`check`"] = bench.time(f"{SET}/check", 5, engine="live")
        return times, median_seconds(evaluate, 5)


def runs(size):
    (small, _), (times, theirs) = _measure(size // 10), _measure(size)
    targets_heading(f"Two runs of {size:,} queries and {DEPTH} results")
    faster("`comparison`", times["`comparison`"], "pytrec_eval's nDCG of both", theirs, 1)
    faster("`to-judge`", times["`to-judge`"], "the comparison", times["`comparison`"], 1)
    columns = {f"{size // 10:,}": small, f"{size:,}": times}
    shown = {title: {work: duration(each) for work, each in own.items()} for title, own in columns.items()}
    side_by_side("Growth of runs", "Queries", shown)
