"""`searchroc score` with a real embedding model, which is downloaded on first use."""

import json
import shutil
import sys
from importlib.util import find_spec

import pytest

from searchroc import Client
from searchroc.cli import scores
from searchroc.engines.embedding import Embedder
from searchroc.errors import InvalidInput
from searchroc.stats.measures import MEASURES
from tests.cli.running import printed, run
from tests.support.programs import missing
from tests.support.reports import read_lines

PAIRS = {
    "heart attack": ("Myocardial infarction in older adults", "Attack helicopters of the world"),
    "car repair": ("Fixing your automobile's engine", "DNA repair in yeast"),
    "global warming": ("Climate change and rising temperatures", "Global banking law"),
}


@pytest.fixture(scope="module")
def model():
    find_spec("onnxruntime") or missing("the extra `semantic` is not installed, so no model is run")


@pytest.fixture
def books(sqlite_server):
    """Only meaning tells the relevant documents from the others."""
    reports = [
        {"query": query, "document": [document], "relevant": document == documents[0]}
        for query, documents in PAIRS.items()
        for document in documents
    ]
    return sqlite_server.new_collection().add(reports)


def score(books, *arguments):
    return run(books.server, "score", books.name, *arguments)


def stored(books, name="semantic"):
    return [each["score"] for each in books.get(f"scores/{name}")["items"]]


def copy_of_the_model(folder, descriptions=None):
    from huggingface_hub import hf_hub_download

    (folder / "1_Pooling").mkdir(parents=True)
    shutil.copy(hf_hub_download(scores.DEFAULT_MODEL, "tokenizer.json"), folder)
    (folder / "model.onnx").symlink_to(hf_hub_download(scores.DEFAULT_MODEL, "onnx/model.onnx"))
    for name, content in (descriptions or {}).items():
        (folder / name).write_text(json.dumps(content))
    return folder


def test_without_the_extra_it_says_what_to_install(books, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    result = score(books)
    assert result.exit_code == 1 and "pip install 'searchroc[semantic]'" in result.stderr


def test_the_stored_scores_are_listed(books):
    assert printed(books.server, "scores", books.name) == "No report has a rank or a score.\n"
    books.post(query="q", document="d", relevant=True, rank=2)
    assert printed(books.server, "scores", books.name) == "engine_rank: 1 of 7 reports; lower is better\n"


@pytest.mark.slow
def test_a_stopped_run_keeps_its_scores_and_the_next_goes_on(model, books, monkeypatch):
    set_scores = Client.set_scores

    def store_and_stop(client, collection, reports, **options):
        answer = set_scores(client, collection, reports, **options)
        if reports:
            raise KeyboardInterrupt
        return answer

    monkeypatch.setattr(scores, "_REPORTS_AT_ONCE", 4)
    with monkeypatch.context() as stopping:
        stopping.setattr(Client, "set_scores", store_and_stop)
        stopped = score(books)
    assert stopped.exit_code == 130 and "Run the same command to go on" in stopped.stderr
    assert len(stored(books)) == 4
    resumed = score(books)
    assert "for 2 reports" in resumed.stdout and "2 scored" in resumed.stderr
    assert "No report was left" in score(books).stdout
    assert books.get("auc", measure="score:semantic")["within_query_auc"] == 1
    assert books.get("auc")["auc"] == 0


@pytest.mark.slow
def test_two_models_scores_are_never_mixed(model, books, tmp_path):
    copy_of_the_model(tmp_path / "same")
    copy_of_the_model(tmp_path / "other", {"config_sentence_transformers.json": {"prompts": {"query": "find: "}}})
    score(books)
    first = stored(books)
    books.post(query="boats", document="Ships", relevant=True)

    refused = score(books, "--model", tmp_path / "other")
    assert refused.exit_code == 1 and "--replace" in refused.stderr and stored(books) == first
    assert "for 1 report" in score(books, "--model", tmp_path / "same", "--replace").stdout
    assert "for 7 reports" in score(books, "--model", tmp_path / "other", "--name", "other").stdout
    assert "for 7 reports" in score(books, "--model", tmp_path / "other", "--replace").stdout
    assert stored(books) == stored(books, "other") != first

    unloadable = score(books, "--model", tmp_path, "--replace")
    assert unloadable.exit_code == 1 and "cannot load the model" in unloadable.stderr and len(stored(books)) == 7


@pytest.mark.slow
def test_the_scores_are_those_of_the_models_own_library(model, tmp_path):
    """The figures are sentence-transformers 6.3.0's, with its all-MiniLM-L6-v2. The last text is cut at 256 tokens."""
    queries = ["heart attack", "Économie du café", "salt"]
    documents = [
        "Myocardial infarction in older adults",
        "Кофе и торговля 咖啡",
        "Rice grows. " * 60 + "Salt and the sea. " * 60,
    ]

    def cosines(name):
        embedder = Embedder(str(name))
        return (embedder.queries(queries) * embedder.documents(documents)).sum(axis=1)

    assert cosines(scores.DEFAULT_MODEL) == pytest.approx([0.47168, 0.20488, 0.35994], abs=1e-4)
    by_first_token = copy_of_the_model(tmp_path / "first", {"1_Pooling/config.json": {"pooling_mode_cls_token": True}})
    assert cosines(by_first_token) == pytest.approx([0.81751, 0.62981, 0.72891], abs=1e-4)
    with pytest.raises(InvalidInput, match="ends in the mean of its tokens"):
        cosines(copy_of_the_model(tmp_path / "dense", {"modules.json": [{"type": "models.Dense"}]}))


def cystic_fibrosis(books, folder):
    books.add(read_lines(folder / "reports.jsonl"))
    return {}


def cranfield(books, folder):
    with Client(books.server.url, key="") as client:
        client.import_documents(books.name, folder / "documents.csv")
        files = {"file": folder / "qrels.txt", "topics": folder / "queries.tsv", "run": folder / "run.txt"}
        client.import_reports(books.name, **files, min_grade=1, unjudged="non_relevant")
    return {"max_rank": 20}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "load"), [("cystic-fibrosis", cystic_fibrosis), ("cranfield", cranfield)])
@pytest.mark.exhaustive
def test_on_public_judgements_meaning_beats_every_counted_measure(model, reference, sqlite_server, name, load):
    """With unstemmed words, as in the reference values. Stemming narrows the lead on Cranfield to 0.04."""
    books = sqlite_server.new_collection(analyzer="plain")
    shown = load(books, reference / name)
    assert score(books).exit_code == 0
    answer = books.get("comparison", measures=",".join(["score:semantic", *MEASURES]), **shown)
    semantic, *counted = (each["auc"] for each in answer["areas"])
    print(f"{name}: score:semantic {semantic:.3f}, the best counted measure {max(counted):.3f}")
    assert semantic >= max(counted) + 0.05
    advice = books.get("recommendation", **shown)
    best = advice["best_score"]
    assert best["measure"] == "score:semantic" and advice["patch"]["measure"] in MEASURES
    assert (best["auc"], best["counted_auc"]) == pytest.approx((semantic, max(counted)))
