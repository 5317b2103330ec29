"""How many judgements a verdict takes on the public collections, beside what release 0.2.0's method takes."""

from collections import defaultdict

import numpy as np

from searchroc.stats.retrieval import Lists, pair_keys
from searchroc.stats.sampling import Moves, Sample, discounts, offsets_of
from searchroc.stats.sequential import log_wealth, unseen_change
from tests.benchmarks.calibration.reference import TITLES
from tests.benchmarks.calibration.run import Run, print_header, print_row

K, CONFIDENCE = 10, 0.95
MOST_EFFORT = 0.4
_QUERIES, _DEPTH = 1_000, 20
# The baseline's noise, the candidate's, and how much of a record's gain the candidate adds to BM25's score.
_ENGINES = {
    "BM25 against a less noisy BM25": (1.5, 0, 0),
    "BM25 against a noisy BM25": (2, 0, 0),
    "BM25 against its top 20 shuffled": (100, 0, 0),
    "both noisy, one a little wiser": (1, 1, 1.2),
    "both noisy, one much wiser": (1, 1, 3),
}


def sampled(gains, orders, rng):
    """The sample for two engines' orders of each query's records, and the gain of each result that moved."""
    size = len(gains)
    lists = [Lists.of((order >= 0).sum(axis=1), order[order >= 0], K) for order in orders]
    moves = Moves.of(*lists, K, np.ones(size, bool))
    sample = Sample.of(moves, offsets_of(rng.integers(2**63, size=size), *lists))
    return sample, gains[moves.queries, moves.pairs - pair_keys(moves.queries, np.zeros_like(moves.pairs))]


def excludes(sample, estimates, bound):
    """After each query, whether the verdict's interval lies above `bound`."""
    mean = (bound + unseen_change(sample.scale, len(estimates), CONFIDENCE)) / (sample.scale or 1e-9)
    if abs(mean) >= 1:
        return np.full(len(estimates), mean < 0)
    return np.maximum.accumulate(log_wealth(estimates, mean)) >= np.log(2 / (1 - CONFIDENCE))


def whole_lists_say_better(differences):
    """After each query, by 0.2.0's normal-mixture confidence sequence on the nDCG of wholly judged lists."""
    count = np.arange(1.0, len(differences) + 1)
    mean = np.cumsum(differences) / count
    variance = np.cumsum(differences**2) / count - mean**2 + 0.25 / count
    boundary = (count + 5) * (1 - (5 * (1 - CONFIDENCE) ** 2 / (count + 5)) ** (1 / count))
    return (mean > 0) & (mean**2 * (count - boundary) > variance * boundary)


def _collection(folder):
    """The gains of each query's BM25 top 20, with their scores and the ideal scaled DCG."""
    grades, found = defaultdict(dict), defaultdict(list)
    for topic, _, document, grade in map(str.split, (folder / "qrels.txt").read_text().splitlines()):
        grades[topic][document] = max(0, int(grade))
    for topic, _, document, _, score, _ in map(str.split, (folder / "run.txt").read_text().splitlines()):
        found[topic].append((grades[topic].get(document, 0), float(score)))
    topics = [topic for topic in found if len(found[topic]) == _DEPTH and any(grades[topic].values())]
    top = max(max(grades[topic].values()) for topic in topics)
    gains, scores = np.array([found[topic] for topic in topics]).transpose(2, 0, 1)
    best = np.array([sorted([*grades[topic].values(), *[0] * K], reverse=True)[:K] for topic in topics])
    return gains / top, scores / scores.std(axis=1, keepdims=True), best / top @ discounts(K)


def _trial(collection, engines, rng):
    """The gains in nDCG and in scaled DCG, and the judgements until `better` by whole lists and by the sample."""
    drawn = rng.integers(len(collection[0]), size=_QUERIES)
    gains, scores, ideal = (each[drawn] for each in collection)
    *noises, skill = engines
    old, new = (scores + noise * rng.normal(size=scores.shape) for noise in noises)
    orders = [np.argsort(-each, kind="stable")[:, :K] for each in (old, new + skill * gains)]
    baseline, candidate = (np.take_along_axis(gains, order, 1) @ discounts(K) for order in orders)

    shared = (orders[0][:, :, None] == orders[1][:, None, :]).sum(axis=(1, 2))
    whole = (2 * K - shared) * (orders[0] != orders[1]).any(axis=1)
    sample, moved_gains = sampled(gains, orders, rng)
    methods = (
        (whole, whole_lists_say_better((candidate - baseline) / ideal)),
        (sample.moves.total(sample.picks > 0), excludes(sample, sample.estimates(moved_gains), 0)),
    )
    efforts = [np.cumsum(cost)[better.argmax()] if better.any() else np.inf for cost, better in methods]
    return np.mean((candidate - baseline) / ideal), np.mean(candidate - baseline), *efforts


def measure_judging_effort(run: Run) -> None:
    if not run.reference_folder:
        return
    title = f"Median judgements until `better`, on {_QUERIES:,} resampled queries"
    print_header(title, "collection", "engines", "gain in nDCG", "in scaled DCG", "0.2.0", "the sample", "ratio")
    for source in ("cranfield", "cystic-fibrosis"):
        collection = _collection(run.reference_folder / source)
        trials = {
            name: [_trial(collection, engines, rng) for rng in run.repeat(f"{source} {name}")]
            for name, engines in _ENGINES.items()
        }
        for name, found in (trials | {"all five": np.concatenate(list(trials.values()))}).items():
            ndcg, dcg, before, now = np.median(found, axis=0)
            figures = f"{ndcg:.3f}", f"{dcg:.3f}", f"{before:.0f}", f"{now:.0f}", f"{now / before:.2f}"
            print_row(TITLES[source], name, *figures)
        run.expect(now <= MOST_EFFORT * before, f"judging effort, {source}")
