"""The commands of the README and the guides, each page on a copy of the demo."""

import csv
import gzip
import json
import re
import shlex
import shutil
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pymarc
import pytest
from click.testing import CliRunner

from searchroc.cli import main
from searchroc.demo.simulation import simulate
from tests.docs.transcripts import ADDRESS, blocks, pattern_of, run_in_a_shell, transcript
from tests.support import search_logs
from tests.support.programs import missing
from tests.support.server import ok

ROOT = Path(__file__).parents[2]
GUIDES = ["how-good", "comparing", "fixing", "alarms", "searches", "choosing", "importing"]
# tests/packaging installs the package and replays Compose's commands.
ELSEWHERE = ("make ", "pip ", "docker ")


@cache
def records():
    return simulate(datetime.now(UTC)).catalogue[:12]


def write_files(folder, server):
    """Those that the guides name. `live.toml` asks the demo's search."""
    shutil.copytree(ROOT / "docs/engines", folder / "docs/engines")
    engine = (ROOT / "docs/engines/demo.toml").read_text().replace(ADDRESS, server.url)
    (folder / "docs/engines/demo.toml").write_text(engine)
    with_form = engine.replace('"{query}"', '"{query}{form}"') + 'form = { value = "", choices = ["", "txt_en"] }'
    (folder / "live.toml").write_text(with_form)
    (folder / "koha.mrc").write_bytes(b"".join(marc(each.id, each.record.title) for each in records()))
    pairs = [(number, each.record.title, each.id) for number, each in enumerate(records())]
    with (folder / "ratings.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("query", "document_id", "grade"), *((q, id, n % 4) for n, q, id in pairs)])
    (folder / "queries.tsv").write_text("".join(f"{n}\t{query}\n" for n, query, _ in pairs))
    (folder / "qrels.txt").write_text("".join(f"{n} 0 {id} 1\n" for n, _, id in pairs))
    (folder / "run.txt").write_text("".join(f"{n} Q0 {id} 1 1.0 bm25\n" for n, _, id in pairs))
    log = map(search_logs.access_line, search_logs.simulate(search_logs.days_ago(3), 2, 10))
    (folder / "access.log.gz").write_bytes(gzip.compress("".join(log).encode()))
    search = {"query_id": "q1", "timestamp": (datetime.now(UTC) - timedelta(days=1)).isoformat()}
    (folder / "ubi-queries.jsonl").write_text(json.dumps(search | {"user_query": "bees"}))
    (folder / "ubi-events.jsonl").write_text(json.dumps(search | {"action_name": "click"}))


def marc(id, title):
    fields = [
        pymarc.Field(tag, pymarc.Indicators(" ", " "), [pymarc.Subfield(code, text)])
        for tag, code, text in (("245", "a", title), ("999", "c", id))
    ]
    return pymarc.Record(fields=fields, force_utf8=True).as_marc()


def call(command, server, folder):
    """Its exit status, and what it prints. searchroc's own run in this process, which is quicker."""
    program, *arguments = shlex.split(command, comments=True)
    if program != "searchroc":
        printed, status = run_in_a_shell([(command.replace("curl ", "curl -f "), ""), ("echo $?", "")], server, folder)
        return int(status), printed
    result = CliRunner().invoke(main, arguments, env={"SEARCHROC_URL": server.url, "SEARCHROC_KEY": None})
    return result.exit_code, result.output.strip()


def fill_in_the_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"grade": 2} for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def give_it_a_library(server, folder):
    library = server.new_collection(name="library")
    queries = [{"query": " ".join(each.record.title.split()[:3])} for each in records()]
    ok(library.request("PUT", "query-sets/popular", json={"queries": queries}), 201)
    for command in ("import-documents library koha.mrc --id-field 999c", "run library popular live.toml"):
        assert call(f"searchroc {command}", server, folder)[0] == 0
    library.add([{"query": each.record.title, "document_id": each.id, "relevant": True} for each in records()])


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in GUIDES)])
def test_every_command_works_and_prints_what_is_shown(new_demo, tmp_path, monkeypatch, page):
    text = (ROOT / page).read_text(encoding="utf-8")
    shown = transcript(text)
    silent = [line for line in "".join(blocks(text, "sh")).splitlines() if not line.startswith(ELSEWHERE)]
    assert shown or silent
    if "searchroc score" in text and not find_spec("onnxruntime"):
        missing("the extra `semantic` is not installed, so no model is run")
    monkeypatch.chdir(tmp_path)
    with new_demo() as server:
        write_files(tmp_path, server)
        for command, expected in shown:
            _, printed = call(command, server, tmp_path)
            assert re.fullmatch(pattern_of(expected), printed), (command, printed)
        if silent:
            give_it_a_library(server, tmp_path)
        for command in silent:
            if "import library sheet.csv" in command:
                fill_in_the_sheet(tmp_path / "sheet.csv")
            if command.startswith("searchroc undo"):
                newest = ok(server.http.get("/v1/collections/library/imports"))["items"][0]
                command = re.sub(r"\d+$", str(newest["id"]), command)
            status, printed = call(command, server, tmp_path)
            assert status == 0 or re.match("NEEDS_JUDGEMENTS|INCONCLUSIVE", printed), (command, printed)
