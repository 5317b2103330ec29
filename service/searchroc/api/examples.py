"""An example for every route. Each works against `searchroc serve --demo`, and none harms the demo."""

from typing import Any

_REPORT = {
    "query": "soil salinity rice",
    "document": ["Salt tolerance in rice", "Saline soils"],
    "relevant": True,
}
_BY_ID = {
    "query": "diabetes diagnosis",
    "document_id": "doc-00001",
    "relevant": True,
    "rank": 1,
    "engine": "keyword",
}

DEFAULT_PARAMETERS = {"name": "demo"}

# By operation.
PARAMETERS: dict[str, dict[str, Any]] = {
    "update_collection": {"name": "example"},
    "delete_collection": {"name": "example"},
    "put_report": {"id": "example-2"},
    "get_report": {"id": "simulated-000001"},
    "delete_report": {"id": "example-2"},
    "put_document": {"id": "example-1"},
    "get_document": {"id": "doc-00001"},
    "delete_document": {"id": "example-1"},
    "get_error_rates": {"threshold": 0.8},
    "get_roc": {"max_points": 20},
    "get_study": {"rule": "youden"},
    "get_check": {"min_auc": 0.7},
    "get_engines": {"against": "keyword"},
    "get_plot": {"plot": "roc", "format": "svg"},
}

BODIES: dict[str, Any] = {
    "create_collection": {"name": "example", "analyzer": "english"},
    "update_collection": {"measure": "ochiai", "threshold": 0.7},
    "post_report": {"id": "example-1", **_REPORT},
    "put_report": _BY_ID,
    "post_batch": [_REPORT, _BY_ID],
    "erase_reports": {"reporter": "a-reader-who-asked"},
    "put_document": {"title": "Salt tolerance in rice", "keywords": ["Saline soils", "Rice"]},
    "candidates": {"query": "soil salinity rice", "threshold": 0.7, "limit": 5},
    "import_reports": "query,document_id,relevant\ndiabetes diagnosis,doc-00001,yes\ncoral reefs,doc-00001,no\n",
    "import_documents": "id,title,keywords\nexample-2,Coral reefs in warming seas,Corals; Climate\n",
    "score_pair": {"query": _REPORT["query"], "document": _REPORT["document"], "dimensions": 5000},
    "auc_of_scores": {"relevant": [0.9, 0.8, 0.4], "non_relevant": [0.5, 0.3, 0.1], "higher_is_better": True},
    "equivalence_of_vectors": {
        "vectors": [[1, 1, 0, 0, 1], [1, 0, 1, 0, 0], [0, 1, 1, 1, 1], [1, 1, 1, 0, 1], [0, 0, 0, 1, 0]],
        "measures": ["jaccard", "dice", "simple_matching"],
    },
}
