"""Reports made to order."""

import json
from datetime import UTC, datetime, timedelta
from random import Random


def with_counts(a, b, c, relevant, query="q", **fields):
    """A report with these counts. `query` makes its words, and so its identity, its own."""
    shared, own = [f"{query}s{i}" for i in range(a)], [f"{query}s{i}" for i in range(a, a + b)]
    return {"query": shared + own, "document": shared + [f"d{i}" for i in range(c)], "relevant": relevant} | fields


def simulated(count, *, queries=60, seed=0, signal=1.5, days=0, **fields):
    """Readers accept a result more often the more of the query it has; `signal` is how much more."""
    random, now = Random(seed), datetime.now(UTC)
    reports = []
    for _ in range(count):
        query = random.randrange(queries)
        length = 2 + query % 4
        a = random.randint(0, length)
        relevant = random.gauss(signal * (2 * a / length - 1), 1) > 0
        report = with_counts(a, length - a, random.randint(1, 12), relevant, f"q{query}", **fields)
        if days:
            report["reported_at"] = (now - timedelta(days=random.uniform(0, days))).isoformat()
        reports.append(report)
    return reports


def counts_of(report):
    query, document = set(report["query"]), set(report["document"])
    return len(query & document), len(query - document), len(document - query)


def dimensions_of(reports):
    return len({word for report in reports for word in (*report["query"], *report["document"])})


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
