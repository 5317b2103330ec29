"""The analyses of reports, beside peers that have their data ready in memory."""

from itertools import combinations
from math import comb, isclose, sqrt
from statistics import fmean

import numpy as np
import pytrec_eval
from scipy.stats import kendalltau
from sklearn.metrics import roc_auc_score

from searchroc.stats.cells import distinct_cells
from searchroc.stats.measures import BOUZA_LI_MEASURES, MEASURES, RIFQI_MEASURES
from tests.benchmarks.speed.bench import Bench
from tests.benchmarks.speed.tables import faster, megabytes, target_row, targets_heading
from tests.benchmarks.speed.timing import median_seconds, peak_bytes, timed
from tests.benchmarks.speed.workload import ENGINES, WORDS

SCORE = "score:semantic"
SCORE_AND_NINE = [SCORE, *RIFQI_MEASURES[:9]]
_TREC_NAMES = {"precision": "P_10", "ndcg": "ndcg_cut_10", "reciprocal_rank": "recip_rank", "average_precision": "map"}


def _similarities(facts):
    cells, which = distinct_cells(*facts["counts"].T, WORDS)
    return {name: measure.similarities(cells)[which] for name, measure in MEASURES.items()}


def _areas_seconds(facts, scores, repeats):
    relevant = facts["relevant"].copy()
    return median_seconds(lambda: [roc_auc_score(relevant, each) for each in scores], repeats)


def _check_area(bench, measure, scores):
    ours = bench.collection.get("auc", measure=measure, **bench.imported)["auc"]
    assert isclose(ours, roc_auc_score(bench.facts["relevant"], scores))


def _taus(scores):
    return {(first, second): kendalltau(scores[first], scores[second])[0] for first, second in combinations(scores, 2)}


def counted(bench):
    targets_heading(f"Counted measures, {bench.size:,} reports")
    scores = _similarities(bench.facts)
    _check_area(bench, "jaccard", scores["jaccard"])
    one = _areas_seconds(bench.facts, [scores["jaccard"]], 7)
    faster("`auc`, cluster-robust", bench.time("auc", 31), "`roc_auc_score`", one, 10)
    faster("`auc`, `cluster=none`", bench.time("auc", 31, cluster="none"), "the same", one, 25)
    faster("`error-rates`, `cluster=none`", bench.time("error-rates", 31, cluster="none"), "the same", one, 25)
    _, taus = timed(lambda: _taus({name: scores[name] for name in RIFQI_MEASURES}))
    faster("`equivalence`, ten measures", bench.time("equivalence"), "45 × `kendalltau`", taus, 100)
    eight = _areas_seconds(bench.facts, [scores[name] for name in BOUZA_LI_MEASURES], 1)
    faster("`study`, 8 × 8", bench.time("study", 3), "8 × `roc_auc_score`", eight, 1)
    every = _areas_seconds(bench.facts, scores.values(), 1)
    faster("`recommendation`", bench.time("recommendation"), f"{len(scores)} × `roc_auc_score`", every, 10)


def stored_score(bench):
    targets_heading(f"A stored score, {bench.size:,} distinct values")
    scores = {SCORE: bench.facts["score"].copy()} | _similarities(bench.facts)
    assert len(np.unique(scores[SCORE])) == bench.size
    _check_area(bench, SCORE, scores[SCORE])
    one = _areas_seconds(bench.facts, [scores[SCORE]], 5)
    ours = bench.time("auc", 9, bench.store_a_scored_report, measure=SCORE)
    faster("`auc` with its interval", ours, "`roc_auc_score`, the estimate alone", one, 1)

    taus, theirs = timed(lambda: _taus({name: scores[name] for name in SCORE_AND_NINE}))
    answer = bench.collection.get("equivalence", measures=f"{SCORE},jaccard", **bench.imported)
    # With ties in one ranking only, d_k follows from tau-b and the share of tied pairs.
    tied = sum(comb(each, 2) for each in np.unique(scores["jaccard"], return_counts=True)[1]) / comb(bench.size, 2)
    assert isclose(answer["matrix"][0][1], (1 + taus[SCORE, "jaccard"] * sqrt(1 - tied)) / 2)
    ours = bench.time("equivalence", 5, bench.store_a_scored_report, measures=",".join(SCORE_AND_NINE))
    faster("`equivalence` of it and nine counted measures", ours, "45 × `kendalltau`", theirs, 5)


def _trec_evaluation(facts):
    """Gives the call. The judgements are already in trec_eval's own structures."""
    qrels, run = {}, {}
    for query, rank, relevant in facts[["query", "rank", "relevant"]].tolist():
        qrels.setdefault(str(query), {})[f"doc-{rank}"] = int(relevant)
        run.setdefault(str(query), {})[f"doc-{rank}"] = -float(rank)
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, set(_TREC_NAMES.values()))
    return lambda: evaluator.evaluate(run)


def ranking(bench):
    targets_heading(f"Rankings, {bench.size:,} reports")
    evaluate = _trec_evaluation(bench.facts)
    theirs, by_query = median_seconds(evaluate, 3), evaluate()
    idle = bench.restart()
    bench.collection.get("engines")
    faster("`engines`", bench.time("engines", 5), "pytrec_eval, the same four metrics", theirs, 3)
    peak = peak_bytes(bench.server) - idle
    target_row("Its peak above idle, from a start", megabytes(peak), "< 150 MB", met=peak < 150e6)
    for engine in bench.collection.get("engines", **bench.imported)["engines"]:
        own = [figures for query, figures in by_query.items() if ENGINES[int(query) % 2] == engine["engine"]]
        assert all(isclose(engine[ours], fmean(each[name] for each in own)) for ours, name in _TREC_NAMES.items())
    for route in ("mismatches", "synonyms"):
        faster(f"`{route}`", bench.time(route, 5), "the same call", theirs, 4)
    faster("One query's page", query_page_seconds(bench, 5), "the same call", theirs, 4)
    _graded_ranking(bench.size // 20)


def _graded_ranking(queries):
    """One engine, whose ten results for each query have their own records, scores and staff grades."""
    random = np.random.default_rng(0)
    grades, scores = random.integers(0, 4, (queries, 10)).tolist(), (-np.sort(random.random((queries, 10)))).tolist()
    qrels, run = (
        {f"q{query}": {f"d{query}-{at}": each for at, each in enumerate(row)} for query, row in enumerate(table)}
        for table in (grades, scores)
    )
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, set(_TREC_NAMES.values()))
    theirs, by_query = median_seconds(lambda: evaluator.evaluate(run), 3), evaluator.evaluate(run)
    rows = (
        f"{query},words,{record},{rank},{run[query][record]},live,{grade}\n"
        for query, own in qrels.items()
        for rank, (record, grade) in enumerate(own.items(), 1)
    )
    with Bench([{"query": "q0", "document": "words", "relevant": True, "engine": "live", "rank": 1}]) as bench:
        bench.collection.import_file(
            "query,document,document_id,rank,score,engine,grade\n" + "".join(rows), min_grade=1
        )
        (engine,) = bench.collection.get("engines")["engines"]
        for ours, name in _TREC_NAMES.items():
            assert isclose(engine[ours], fmean(each[name] for each in by_query.values()))
        label = f"`engines`, {queries:,} graded queries with their own records"
        faster(label, bench.time("engines", 5), "pytrec_eval on those", theirs, 3)


def query_page_seconds(bench, repeats):
    return median_seconds(lambda: bench.page("query", query=bench.live[0]["query"]), repeats, bench.store_a_report)
