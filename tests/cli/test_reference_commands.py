"""Public collections, loaded with the command line alone, against figures computed elsewhere."""

import io
import json
import uuid

import pymarc
import pytest

from searchroc import Client
from tests.cli.running import answer, printed


def created(server):
    name = f"c{uuid.uuid4().hex}"
    printed(server, "create", name, "--analyzer", "plain")
    return name


def import_trec(server, name, folder, *flags):
    files = [folder / "qrels.txt", "--topics", folder / "queries.tsv", "--run", folder / "run.txt"]
    return answer(server, "import", name, *files, "--min-grade", 1, *flags)


@pytest.mark.slow
def test_cranfield(server, reference):
    name, folder = created(server), reference / "cranfield"
    expected = json.loads((folder / "expected.json").read_text())
    assert answer(server, "import-documents", name, folder / "documents.csv")["created"] == 1400
    assert import_trec(server, name, folder, "--unjudged", "non_relevant")["pending"] == 0

    for measure, figures in expected["measures"].items():
        for (threshold, errors), cluster in zip(figures["errors_at_threshold"].items(), ("none", "query"), strict=True):
            flags = ["--max-rank", 20, "--measure", measure, "--threshold", threshold, "--cluster", cluster]
            summary = answer(server, "summary", name, *flags)
            assert expected["sample"].items() <= summary["auc"]["sample"].items()
            assert errors.items() <= summary["error_rates"].items()
            assert summary["auc"]["auc"] == pytest.approx(figures["auc"], abs=1e-9)
            error = figures[f"standard_error_cluster_{cluster}"]
            assert summary["auc"]["standard_error"] == pytest.approx(error, abs=1e-9)

    with Client(server.url) as client:
        for measure, figures in expected["measures"].items():
            area = client.auc(name, max_rank=20, measure=measure, method="empirical_likelihood", cluster="none")
            assert area.interval == pytest.approx(figures["empirical_likelihood_interval_cluster_none"], abs=1e-7)
            for kernel, value in figures.get("kernel_auc", {}).items():
                area = client.auc(name, max_rank=20, measure=measure, method="kernel", kernel=kernel)
                assert area.auc == pytest.approx(value, abs=1e-4)
        for k, degrees in expected["equivalence"].items():
            for pair, degree in degrees.items():
                found = client.equivalence(name, max_rank=20, measures=pair.split(","), k=None if k == "full" else k)
                assert found.matrix[0][1] == pytest.approx(degree, abs=1e-9)


@pytest.mark.parametrize("folder", ["cranfield", "cystic-fibrosis"])
def test_ranking_metrics_of_trec_files(server, reference, folder):
    name = created(server)
    import_trec(server, name, reference / folder, "--unjudged", "non_relevant")
    expected = json.loads((reference / folder / "expected.json").read_text())["ranking_of_trec_files"]
    with Client(server.url) as client:
        [waiting] = client.engines(name).engines
        printed(server, "import-documents", name, reference / folder / "documents.csv")
        [scored] = client.engines(name).engines
    for run in (waiting, scored):
        found = {"AP": run.average_precision, "P@10": run.precision, "RR": run.reciprocal_rank, "nDCG@10": run.ndcg}
        assert found == pytest.approx(expected, abs=1e-9)


def test_chorus(server, reference):
    name, folder = created(server), reference / "chorus"
    printed(server, "import-documents", name, folder / "documents.csv")
    command = ["import", name, folder / "quepid-ratings.csv", "--min-grade", 2]
    first, second = answer(server, *command), answer(server, *command)
    assert (first["created"], first["pending"], second["created"], second["duplicates"]) == (3668, 210, 0, 3668)
    sample = answer(server, "summary", name)["auc"]["sample"]
    assert (sample["reports"], sample["pending"]) == (3668 - 210, 210)


def test_both_kinds_of_marc_give_the_same_documents(server, reference):
    files = [reference / "marc/records.xml", reference / "marc/records.mrc"]
    ids = [record["001"].data.strip() for record in pymarc.parse_xml_to_array(io.BytesIO(files[0].read_bytes()))]
    names = [created(server) for _ in files]
    for name, file in zip(names, files, strict=True):
        assert answer(server, "import-documents", name, file)["created"] == 30
    with Client(server.url) as client:
        from_xml, from_binary = ([client.get_document(name, each) for each in ids] for name in names)
    assert from_xml == from_binary
    assert all(each.title for each in from_xml) and any(each.keywords for each in from_xml)
