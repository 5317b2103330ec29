"""Small collections whose answers are known."""

from datetime import UTC, datetime, timedelta

HOSTILE_QUERY = """<img src=x onerror=alert(1)> $\\frac{a$ & "b" 'c'"""
HOSTILE_TITLE = """</title><script>alert("$x^2$")</script> 'rice' &amp;"""
HOSTILE_ENGINE = '_<b>$"e"$</b>'

THREE = [
    {"id": "a/1?", "query": "soil salinity", "document": "Soil and rice", "relevant": True, "rank": 1},
    {"query": "coral reefs", "document": "Coral reefs", "relevant": False, "rank": 2, "engine": "solr"},
    {"query": "malaria", "document": "Mosquito nets", "relevant": True},
]


def hostile_reports():
    shared = {"query": HOSTILE_QUERY, "document": HOSTILE_TITLE, "engine": HOSTILE_ENGINE, "rank": 1}
    others = [{"query": f"rice {word}", "document": f"rice {word}", "relevant": False} for word in ("a1", "b2", "c3")]
    return [shared | {"id": "hostile", "document_id": "<i>", "relevant": True}, shared | {"relevant": False}, *others]


def week_of_reports(days_ago, relevant_in_ten, queries=60):
    """Ten answers to each query. Most relevant documents share a word with it, and most others do not."""
    when = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
    reports = []
    for query in range(queries):
        for answer in range(10):
            relevant = answer < relevant_in_ten + query % 3 - 1
            overlaps = relevant != ((answer + query) % 7 == 0)
            document = f"topic{query} survey" if overlaps else "other survey"
            reports.append({"query": f"topic{query}", "document": document, "relevant": relevant, "reported_at": when})
    return reports
