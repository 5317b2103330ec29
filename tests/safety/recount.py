"""What a collection with the `plain` analyzer must answer, worked out from the reports alone."""

import json
from bisect import bisect_left, bisect_right
from fractions import Fraction

import pytest


def _area(relevant, others):
    others = sorted(others)
    nearer = sum(len(others) - (bisect_left(others, each) + bisect_right(others, each)) / 2 for each in relevant)
    return nearer / (len(relevant) * len(others))


def assert_equals_recount(collection, expected):
    """`expected` holds the reports by their `document_id`."""
    stored = [json.loads(line) for line in collection.request("GET", "export").text.splitlines()]
    assert sorted(each["document_id"] for each in stored) == sorted(expected)
    for each in stored:
        assert each.items() >= expected[each["document_id"]].items()
    assert collection.get()["reports"] == len(expected)

    pairs = [(set(each["query"]), set(each["document"]), each["relevant"]) for each in expected.values()]
    relevant, others = (
        [Fraction(len(query ^ document), len(query | document)) for query, document, answer in pairs if answer is side]
        for side in (True, False)
    )
    rates = collection.get("error-rates", measure="jaccard", threshold=0.75)
    assert rates["false_matches"] == sum(each <= 0.75 for each in others)
    assert rates["false_non_matches"] == sum(each > 0.75 for each in relevant)
    assert rates["sample"] == {
        "reports": len(pairs),
        "relevant": len(relevant),
        "non_relevant": len(others),
        "queries": len({frozenset(query) for query, _, _ in pairs}),
        "dimensions": len({word for query, document, _ in pairs for word in query | document}),
        "pending": 0,
    }
    assert collection.get("auc", measure="jaccard")["auc"] == pytest.approx(_area(relevant, others), abs=1e-12)
