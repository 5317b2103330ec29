"""`searchroc tune` with the real model, on a small simulated library that the demo's engine searches."""

import re
import shutil
import sys
import threading
import tomllib
from functools import cache
from importlib.util import find_spec
from itertools import pairwise, product

import certifi
import pytest

from searchroc import Client
from searchroc.demo.engine import Choice, SearchEngine
from searchroc.engines import embedding, tuning
from searchroc.schemas.documents import Document
from tests.cli.running import run
from tests.engines.examples import adapted
from tests.engines.stand_in import Reply, StandIn, hits
from tests.support.programs import missing
from tests.support.server import Collection, ok

pytestmark = pytest.mark.slow

# Each is a subject, and the surname of someone who writes on the one before it.
SUBJECTS = ["Rice", "Salt", "Coral", "Wolf", "Glass", "Snow", "Church", "Steel", "Rose", "Fish"]
ASPECTS = ["history", "economics", "chemistry", "poetry"]
RECORDS = [
    Document(
        id=f"{subject}-{aspect}",
        title=f"The {aspect} of {subject}",
        author=f"{name}, A.",
        summary=f"All about {subject}. " * 4,
    )
    for (subject, name), aspect in product(pairwise([*SUBJECTS, SUBJECTS[0]]), ASPECTS)
]
QUERIES = [
    {"query": f"{subject.lower()} {aspect} books", "query_id": f"q{number}", "count": number + 1}
    for number, (subject, aspect) in enumerate(product(SUBJECTS, ASPECTS))
]
ENGINE = """kind = "json"   # the library's own
documents = "hits"
headers = { Authorization = "Bearer ${ENGINE_KEY}" }
params = { q = "{query}", title = "%s", author = "%s", words_needed = "%s" }
"""
TOO_STRICT = ENGINE % ("{title}", 1, "{words}") + """
[watch]
collection = "library"
query_sets = ["log"]
schedule = "0 3 * * *"
notify = ["json://127.0.0.1/"]

# What may change.
[settings]
title = { value = 2, from = 1.9, to = 2.1 }
words = { value = 1, from = 0.1, to = 1 }   # a share
"""  # fmt: skip
cached_embedder = cache(embedding.Embedder)


class Library:
    def __init__(self, server, engine):
        self.engine, self.books, self.output = engine, server.new_collection(), engine.folder / "tuned.toml"
        self._index = SearchEngine(RECORDS)
        engine.reply = self.search
        self.books.import_file("\n".join(each.model_dump_json() for each in RECORDS).encode(), "documents")
        self.put("log", QUERIES)
        self.put("few", [{"query": each.title, "wanted": [each.id]} for each in RECORDS[:4]])

    def put(self, name, queries):
        self.books.request("PUT", f"query-sets/{name}", json={"queries": queries}).raise_for_status()

    def search(self, request):
        params = dict(request.params)
        query = params.pop("q")
        return hits(*self._index.search(query, Choice(**params).chosen(), 10).scores)

    def tune(self, *flags, settings=TOO_STRICT, guard=("--known-items", "few")):
        self.engine.requests.clear()
        file = self.engine.engine_file(settings)
        flags = ["--output", self.output, "--trials", 4, *guard, *flags]
        return run(self.books.server, "tune", self.books.name, "log", file, *flags)

    def trial_requests(self):
        return [each for each in self.engine.requests if each.params["words_needed"] != "1"]

    def runs(self):
        return self.books.get("query-sets/log-held-out/runs")["items"]


@pytest.fixture(autouse=True)
def model(monkeypatch):
    find_spec("onnxruntime") or missing("the extra `semantic` is not installed, so no model is run")
    monkeypatch.setattr(embedding, "Embedder", cached_embedder)


@pytest.fixture
def library(sqlite_server, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_KEY", "a-secret-key")
    with StandIn(tmp_path) as engine:
        yield Library(sqlite_server, engine)
        engine.shutdown()


def test_it_proposes_a_file_and_leaves_the_verdict_to_staff(library):
    busy, most_at_once, lock = [], [], threading.Lock()

    def counting(request):
        with lock:
            busy.append(request)
            most_at_once.append(len(busy))
        reply = library.search(request)
        with lock:
            busy.remove(request)
        return reply

    library.engine.reply = counting
    result = library.tune(settings="concurrency = 2\n" + TOO_STRICT, guard=())
    assert result.exit_code == 0, result.output
    fewest, most = (int(each.replace(",", "")) for each in re.findall(r"([\d,]+) (?:requests|at most)", result.stdout))
    assert fewest <= len(library.engine.requests) <= most and max(most_at_once) <= 2

    text = library.output.read_text()
    tuned = tomllib.loads(text)
    assert tuned["name"] == "tuned" and tuned["settings"]["words"]["value"] < 2 / 3 and "watch" not in tuned
    assert all(kept in text for kept in ("# the library's own", "# What may change.", "# a share", "${ENGINE_KEY}"))
    assert re.search(r"(?m)^words +1 +0\.\d+ +100%\ntitle +2 .* 0%$", result.stdout)
    assert sorted(each.name for each in library.output.parent.iterdir()) == ["engine.toml", "tuned.toml"]

    held_out = library.books.get("query-sets/log-held-out")["queries"]
    assert len(held_out) == 20 and all({name: each[name] for name in QUERIES[0]} in QUERIES for each in held_out)
    asked = [each.params["q"] for each in library.engine.requests]
    assert {asked.count(each["query"]) for each in held_out} == {2}
    ids = {each["engine"]: each["id"] for each in library.runs()}
    assert f"searchroc compare {library.books.name} log-held-out {ids['live']} {ids['tuned']}" in result.stdout
    assert "better" not in result.output and library.books.get("")["reports"] == 0


@pytest.mark.parametrize(
    "watch",
    [
        'watch = { collection = "c", query_sets = ["s"], schedule = "0 3 * * *", notify = [] }',
        '[ watch ]  # nightly\ncollection = "c"\nquery_sets = ["s"]\nschedule = "0 3 * * *"\nnotify = []\n'
        '[watch.catalogue_options]\nformat = "csv"',
    ],
    ids=["inline", "nested"],
)
def test_a_file_saved_on_windows_is_rewritten_into_another_folder(library, watch):
    shutil.copy(certifi.where(), library.engine.folder / "ca.pem")
    table = "# Share.\n[settings.words]\nvalue = 1  # all\nchoices = [1, 0.5]\n"
    settings = f'ca_file = "ca.pem"\n{ENGINE % (2, 1, "{words}")}{watch}\n{table}'.replace("\n", "\r\n")
    (output := library.engine.folder / "new" / "tuned.toml").parent.mkdir()
    assert library.tune("--output", output, "--trials", 1, settings=settings).exit_code == 0
    assert "watch" not in tomllib.loads(output.read_text())
    assert output.read_text().endswith(table.replace("value = 1", "value = 0.5"))


def test_the_guard_refuses_a_favourite_that_breaks_searches_by_author(library, monkeypatch):
    planted = ENGINE % (2, "{author}", 0.3) + "[settings]\nauthor = { value = 5, choices = [5, 0] }"
    result = library.tune(settings=planted, guard=())
    assert "that the model liked, for hurting searches by author" in result.stdout, result.output
    assert "was not written" in result.stdout and not library.output.exists() and library.runs() == []

    monkeypatch.setattr(tuning.Guard, "harm", lambda *_: None)
    library.tune(settings=planted)
    assert tomllib.loads(library.output.read_text())["settings"]["author"]["value"] == 0


def test_values_that_the_engine_refuses_lose_their_trial(library):
    library.engine.reply = lambda request: (
        Reply({"error": "too loose"}, 400) if request.params["words_needed"] == "0.1" else library.search(request)
    )
    result = library.tune(settings=TOO_STRICT.replace("from = 0.1, to = 1", "choices = [1, 0.1, 0.5]"))
    assert re.search(r"The engine refused \d trials?, as in: HTTP 400: too loose", result.stdout)
    assert tomllib.loads(library.output.read_text())["settings"]["words"]["value"] == 0.5


@pytest.mark.parametrize("fault", [None, Reply("", 500), hits()], ids=["hangs up", "fails", "emptied"])
def test_an_outage_stops_it_and_the_same_command_ends_as_if_there_had_been_none(library, fault):
    library.tune()
    expected, requests = library.output.read_text(), len(library.engine.requests)
    library.output.unlink()
    library.engine.reply = lambda request: library.search(request) if len(library.engine.requests) < 80 else fault
    stopped = library.tune()
    assert stopped.exit_code == 1 and "the same command goes on" in stopped.stderr and not library.output.exists()
    assert "a-secret-key" not in stopped.output

    library.engine.reply = library.search
    assert library.tune().exit_code == 0 and library.output.read_text() == expected
    assert len(library.engine.requests) <= requests - 2 * 21  # the first two trials


def test_a_passing_fault_is_not_held_against_a_trial(library):
    steady, failed = library.tune().stderr, set()

    def once_in_a_while(request):
        if request.params["q"].startswith("s") and "books" in request.params["q"] and request.target not in failed:
            failed.add(request.target)
            return Reply("", 500)
        return library.search(request)

    library.engine.reply = once_in_a_while
    assert library.tune().stderr == steady and failed


def test_after_ctrl_c_it_goes_on_unless_the_index_has_changed(library, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    def trial_requests_after_a_stop(reply):
        library.engine.reply = library.search
        with monkeypatch.context() as stopping:
            stopping.setattr(tuning.Tuner, "share_of_gain", interrupt)
            assert library.tune().exit_code == 130
        library.engine.reply = reply
        assert library.tune().exit_code == 0
        return len(library.trial_requests())

    def reordered(request):
        return Reply({"hits": library.search(request).content["hits"][::-1]})

    assert trial_requests_after_a_stop(library.search) <= 2 * 20 < 4 * 20 < trial_requests_after_a_stop(reordered)


def test_bad_input_stops_before_the_first_trial(library, monkeypatch):
    def cause(*flags, **settings):
        result = library.tune(*flags, **settings)
        assert result.exit_code != 0 and not library.trial_requests()
        assert [each.name for each in library.output.parent.iterdir()] == ["engine.toml"]
        return result.stderr.splitlines()[-1]

    assert "has no [settings]" in cause(settings=ENGINE % (2, 1, 1))
    assert "`title` is never used" in cause(settings=TOO_STRICT.replace('"{title}"', "2"))
    assert "in its range" in cause(settings=TOO_STRICT.replace("value = 2,", "value = 3,"))
    assert "another name than 'live'" in cause("--name", "live")
    assert "another file" in cause("--output", library.output.with_name("engine.toml"))
    assert "cannot write" in cause("--output", library.output / "nowhere.toml")
    assert "has no known items" in cause("--known-items", "log")
    assert "cannot load the model" in cause("--model", library.output.parent)
    for reply, words in [(hits("x1"), "lacks 1 of"), (hits(), "finds nothing"), (Reply("", 404), "check `url`")]:
        library.engine.reply = reply
        assert words in cause()
    library.put("log-held-out", [{"query": "mine"}])
    assert "exists, with other queries" in cause()
    library.put("log", QUERIES[:10] + [{"query": f"97801400000{number}"} for number in range(10, 50)])
    assert "too few queries: 50, of which 10" in cause()
    monkeypatch.setitem(sys.modules, "optuna", None)
    assert "pip install 'searchroc[semantic]'" in cause()


def test_another_language_needs_another_model(library):
    ok(library.books.request("PATCH", "", json={"analyzer": "french"}))
    result = library.tune()
    assert result.exit_code == 1 and "--model sentence-transformers/paraphrase-multilingual" in result.stderr
    assert library.engine.requests == []


def test_a_newcomer_tunes_the_demo_and_can_judge_the_result(new_demo, tmp_path):
    with new_demo() as server, Client(server.url, key="") as client:
        client.make_known_items("demo", "few", size=20)
        file = adapted("demo", tmp_path, f"{server.url}/demo/search")
        flags = ["--output", tmp_path / "tuned.toml", "--trials", 2, "--known-items", "few"]
        result = run(server, "tune", "demo", "popular", file, *flags)
        assert result.exit_code == 0, result.output
        page = server.http.get(re.search(r"Judge the results: (\S+)", result.stdout)[1])
        assert page.status_code == 200 and "popular-held-out" in page.text
        assert Collection(server, "demo").get(
            "query-sets/popular-held-out/to-judge", baseline="live", candidate="tuned"
        )["items"]
        compared = run(server, *re.search(r"searchroc (compare .*) --url", result.stdout)[1].split())
        assert "demo/popular-held-out" in compared.stdout
