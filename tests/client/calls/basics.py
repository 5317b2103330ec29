import io

from searchroc.schemas.reports import Report

REPORT = {"query": "soil rice", "document": "rice", "relevant": True}
ANALYSES = "error_rates roc auc equivalence comparison threshold study recommendation trend check engines"


def calls(name):
    """A call of each method that stands for a route, in an order that works."""
    return {
        "list_collections": ([], {}),
        "get_collection": ([name], {}),
        "update_collection": ([name], {"threshold": 0.5}),
        "put_document": ([name, "d"], {"title": "Rice"}),
        "get_document": ([name, "d"], {}),
        "look_up_documents": ([name, ["d"]], {}),
        "import_documents": ([name, b"id,title\ne,Soil\n"], {}),
        "reanalyze": ([name], {}),
        "candidates": ([name, "rice"], {}),
        "matches": ([name, "rice"], {}),
        "add_report": ([name], REPORT),
        "add_reports": ([name, [REPORT, Report(query="coral", document="rice", relevant=False)]], {}),
        "put_report": ([name, "r"], REPORT),
        "get_report": ([name, "r"], {}),
        "list_reports": ([name], {}),
        "import_reports": ([name, b"query,document_id,relevant\nsoil,d,yes\n"], {}),
        "export_reports": ([name, io.BytesIO()], {}),
        **{analysis: ([name], {}) for analysis in [*ANALYSES.split(), "queries", "mismatches", "synonyms"]},
        "query": ([name], {"query": "soil"}),
        "plot": ([name, "roc"], {"captions": False}),
        "list_measures": ([], {}),
        "similarity": (["rice", "soil"], {}),
        "auc_of_scores": ([], {"relevant": [1], "non_relevant": [0], "higher_is_better": True}),
        "equivalence_of_all_pairs": ([3], {}),
        "equivalence_of_vectors": ([[[0, 1], [1, 1], [1, 0]]], {}),
        "health": ([], {}),
        "readiness": ([], {}),
        "metrics": ([], {}),
        "erase_reports": ([name], {"reporter": "ana"}),
        "delete_report": ([name, "r"], {}),
        "delete_document": ([name, "d"], {}),
    }
