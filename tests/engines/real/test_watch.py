"""Each fault of a real Solr sends one message, and mending it one more. `pytest -s` shows them."""

import json
from functools import partial

import pytest

from tests.cli.running import printed, run
from tests.cli.watching import receiving, watch_table
from tests.support import search_engines
from tests.support.programs import free_port

pytestmark = [pytest.mark.slow, pytest.mark.big_engines]


def test_stopping_it_dropping_a_field_and_loading_a_tenth(sqlite_server, records, folder, tmp_path, monkeypatch):
    library, port, file = sqlite_server.new_collection(), free_port(), tmp_path / "live.toml"

    def export(held):
        (tmp_path / "export.jsonl").write_text("\n".join(map(json.dumps, held)))

    def two_nights(receiver):
        statuses = {run(sqlite_server, "watch", file, "--once", "--state", tmp_path).exit_code for _ in range(2)}
        print("".join(f"\n\n{each.body['title']}\n{each.body['message']}" for each in receiver.requests), end="")
        return statuses, receiver.titles()

    export(records)
    printed(sqlite_server, "import-documents", library.name, tmp_path / "export.jsonl")
    printed(sqlite_server, "queries", "known-items", library.name, "known")
    printed(sqlite_server, "queries", "import", library.name, "questions", folder / "queries.tsv")
    file.write_text(
        f'name = "live"\nkind = "solr"\nurl = "http://127.0.0.1:{port}/solr/biblio/select"\n'
        'params = { defType = "edismax", qf = "title_t^2 keywords_t" }\n'
        + watch_table(library.name, "known", "questions", catalogue="export.jsonl")
    )
    worse, well = ({2}, ["Search has got worse"]), ({0}, ["Search is well again"])
    with receiving(tmp_path) as receiver:
        monkeypatch.setenv("ALARM_URL", receiver.address)
        monkeypatch.setenv("no_proxy", "*")
        nights = partial(two_nights, receiver)
        with search_engines.solr(records, port):
            assert nights() == ({0}, [])
        assert nights() == worse
        with search_engines.solr(records, port) as url:
            assert nights() == well
            for indexed, exported, alarm in (
                ([each | {"title": ""} for each in records], records, worse),
                (records[::10], records, worse),
                (records[::10], records[::10], ({3}, ["Search needs a look"])),  # one truncated export feeds both
            ):
                search_engines.fill_solr(url, indexed)
                export(exported)
                assert nights() == alarm
                search_engines.fill_solr(url, records)
                export(records)
                assert nights() == well
