"""Cranfield's runs against ir_measures and SciPy, and its judgements given through the queue."""

import json
from collections import defaultdict

import ir_measures
import pytest
from scipy import stats

from tests.support.runs import Lab, grade


class Cranfield:
    def __init__(self, folder):
        self.expected = json.loads((folder / "expected.json").read_text())["ranking_of_trec_files"]
        self.topics = dict(line.split("\t") for line in (folder / "queries.tsv").read_text().splitlines())
        self.qrels, scored = defaultdict(dict), defaultdict(list)
        for topic, _, document, value in map(str.split, (folder / "qrels.txt").read_text().splitlines()):
            self.qrels[topic][document] = int(value)
        for topic, _, document, _, score, _ in map(str.split, (folder / "run.txt").read_text().splitlines()):
            scored[topic].append((float(score), document))
        self.bm25 = {topic: [each for _, each in sorted(found, reverse=True)] for topic, found in scored.items()}

    def lab(self, service, **runs):
        lab = Lab(service, [{"query": text, "query_id": topic} for topic, text in self.topics.items()])
        lab.ids = {
            engine: lab.run(engine, [{"query_id": t, "documents": [{"id": i} for i in ids]} for t, ids in run.items()])
            for engine, run in runs.items()
        }
        return lab

    def judgement(self, topic, document):
        value = self.qrels[topic].get(document, 0)
        return grade(self.topics[topic], document, value, query_id=topic, relevant=value >= 1, max_grade=4)

    def judge_all(self, lab):
        lab.add(self.judgement(topic, document) for topic, grades in self.qrels.items() for document in grades)

    def changed(self, change):
        return {topic: change(ids) for topic, ids in self.bm25.items()}

    def scaled_dcg(self, run):
        """It is nDCG where ten other records have the top grade."""
        perfect = {topic: grades | {f"perfect {n}": 4 for n in range(10)} for topic, grades in self.qrels.items()}
        return self.ndcg(run, perfect)

    def ndcg(self, run, qrels=None):
        scores = {topic: {each: -float(rank) for rank, each in enumerate(ids)} for topic, ids in run.items()}
        found = {
            each.query_id: each.value
            for each in ir_measures.iter_calc([ir_measures.nDCG @ 10], qrels or self.qrels, scores)
        }
        return [found[topic] for topic in sorted(found)]


@pytest.fixture(scope="module")
def cranfield(reference):
    return Cranfield(reference / "cranfield")


def test_figures_and_the_paired_p_value_equal_the_peers(service, cranfield):
    swapped = cranfield.changed(lambda ids: [ids[2], *ids[:2], *ids[3:]])
    lab = cranfield.lab(service, live=cranfield.bm25, new=swapped)
    cranfield.judge_all(lab)

    run, expected = lab.figures(lab.ids["live"], unjudged="non_relevant"), cranfield.expected
    assert run.judged_queries == 225
    assert [run.ndcg, run.precision, run.reciprocal_rank] == pytest.approx(
        [expected["nDCG@10"], expected["P@10"], expected["RR"]], abs=1e-12
    )
    live = cranfield.ndcg(cranfield.bm25)
    assert run.ndcg_interval == pytest.approx(stats.ttest_1samp(live, 0).confidence_interval(), abs=1e-12)
    live, new = cranfield.scaled_dcg(cranfield.bm25), cranfield.scaled_dcg(swapped)
    answer, test = lab.compare(unjudged="non_relevant"), stats.ttest_rel(new, live)
    assert answer.p_value == pytest.approx(test.pvalue, rel=1e-9)
    assert answer.difference == pytest.approx((sum(new) - sum(live)) / 225, abs=1e-12)
    assert answer.queries == 225 and answer.interval[0] < test.confidence_interval().low


@pytest.mark.parametrize("spoil", [lambda ids: ids[::-1], lambda ids: ids[9::-1], lambda ids: ids[3:]])
def test_the_queue_settles_a_clearly_better_run_within_300_answers(service, cranfield, spoil):
    lab, answers = cranfield.lab(service, live=cranfield.changed(spoil), new=cranfield.bm25), 0
    while (queue := lab.queue(queries=5)).comparison.verdict == "needs_judgements":
        lab.add(cranfield.judgement(item.query_id, item.document_id) for item in queue.items)
        answers += len(queue.items)
    print(f"{answers} answers: {queue.comparison.explanation}")
    assert (queue.comparison.verdict, lab.compare().verdict) == ("better", "better")
    assert queue.progress.results_judged == answers <= 300
