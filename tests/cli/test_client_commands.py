import os
import pty
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import click
import pytest

from searchroc.cli import main
from searchroc.schemas.collections import NewCollection
from searchroc.schemas.files import DocumentImportOptions, ExportOptions, ReportImportOptions
from searchroc.schemas.parameters import CheckParams, RecommendationParams
from tests.cli.running import answer, complaint, printed, readers_reports, run
from tests.client.relay import Relay, closed_port, cut_answer, never_answer
from tests.support.server import COMMAND, environment

GRADED = "query,document,grade\nsoil,rice,1\nsoil,soil,3\n"


@pytest.fixture
def books(sqlite_server):
    return sqlite_server.new_collection(analyzer="plain")


@pytest.mark.parametrize(
    ("command", "model", "more"),
    [
        ("create", NewCollection, set()),
        ("import", ReportImportOptions, {"topics", "run"}),
        ("import-documents", DocumentImportOptions, set()),
        ("export", ExportOptions, set()),
        ("summary", RecommendationParams, set()),
        ("check", CheckParams, {"quiet", "query_set", "k", "max_change", "unjudged"}),
    ],
)
def test_flags_are_the_route_s_parameters(command, model, more):
    options = [each for each in main.get_command(None, command).params if isinstance(each, click.Option)]
    flags = {each.opts[0][2:].replace("-", "_") for each in options} - {"url", "key", "timeout", "json"}
    assert flags == {field.alias or name for name, field in model.model_fields.items()} - {"name"} | more


def test_create(sqlite_server, tmp_path):
    name = f"c{uuid.uuid4().hex}"
    (terms := tmp_path / "terms.txt").write_text("Soils, saline\r\n\r\nEcología\r\n", encoding="utf-8-sig")
    made = answer(sqlite_server, "create", name, "--analyzer", "keyword", "--vocabulary", terms, "--threshold", 0)
    assert (made["analyzer"], made["vocabulary"], made["threshold"]) == ("keyword", ["Soils, saline", "Ecología"], 0)
    assert "exists" in complaint(sqlite_server, "create", name)


def test_an_import_says_what_it_did(sqlite_server, books):
    rows = "query,document_id,relevant\nsoil,d1,yes\nsoil,d2,perhaps\n"
    command = ["import", books.name, "-", "--on-error", "skip"]
    assert printed(sqlite_server, *command, "--dry-run", stdin=rows).startswith("Dry run, nothing stored: 1 report ")
    counts, preview, skipped, note, _, way_back = printed(sqlite_server, *command, stdin=rows).splitlines()
    assert counts == "1 report created, 0 replaced, 0 duplicates, 1 skipped, 1 pending (read as csv, utf-8)."
    assert skipped.startswith("Skipped line 3, column 'relevant', value 'perhaps': ")
    assert note.startswith("Note: ") and f"searchroc undo {books.name} " in way_back
    assert preview == "Read at line 2: query 'soil', relevant True, document_id 'd1'"
    catalogue = printed(sqlite_server, "import-documents", books.name, "-", stdin="id,title\nd1,Soil\nd3,Rice\n")
    assert catalogue.startswith("2 documents created, 0 replaced, 0 duplicates, 0 skipped, 1 pending report scored")


@pytest.mark.parametrize(
    ("content", "flags", "expected"),
    [
        (GRADED, [], "such as --min-grade 2"),
        (GRADED, ["--on-error", "ignore"], "Error: --on-error: "),
        (GRADED, ["--min-grad", "2"], "--min-grade"),
        ("query,document,relevant\nq,d,min_grade=2\n", [], "value 'min_grade=2'"),
        ("query,document,relevant\nq,d,perhaps\n", [], "with --on-error skip"),
        ("query,document,relevant,date\nq,d,yes,03/04/2026\n", [], "--date-order day_first"),
        ("1 0 d1 1\n", [], "as --topics"),
    ],
)
def test_a_mistake_is_one_line_in_the_command_s_own_terms(sqlite_server, books, content, flags, expected):
    assert expected in complaint(sqlite_server, "import", books.name, "-", *flags, stdin=content)


def test_other_mistakes(sqlite_server, books, tmp_path):
    assert "does not exist" in complaint(sqlite_server, "import", books.name, tmp_path / "absent.csv")
    assert "cannot write" in complaint(sqlite_server, "export", books.name, tmp_path / "absent" / "out.csv")
    assert "plain text" in complaint(sqlite_server, "export", books.name, tmp_path / "out.xlsx")
    assert "absent" in complaint(sqlite_server, "export", "absent", tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []
    assert "Error: --from and --last" in complaint(sqlite_server, "summary", "x", "--from=2026-01-01", "--last=1d")
    assert "not valid text" in complaint(sqlite_server, "summary", books.name, "--engine", "\udcff")
    assert "URL" in complaint("localhost", "summary", books.name)
    with closed_port() as url:
        assert f"cannot reach {url}" in complaint(url, "summary", books.name)


def test_a_file_s_text_is_neither_markup_nor_a_terminal_command(sqlite_server, books, tmp_path):
    rows = "query,document,relevant,[bold]\x1b[2J\x9b\nq,d,[/red]\x1b]0;title\x07,x\n"
    output = printed(sqlite_server, "import", books.name, "-", "--on-error", "skip", stdin=rows)
    output += printed(sqlite_server, "export", books.name, tmp_path / "\x07\u202e.csv")
    assert "[bold]" in output and "[/red]" in output and r"\x07\u202e.csv" in output
    assert all(line.isprintable() for line in output.split("\n"))


def test_export(sqlite_server, books, tmp_path):
    books.add(readers_reports(2))
    for file, format in (("out.csv", "csv"), ("out.qrels", "trec"), ("out.jsonl", "jsonl")):
        expected = books.request("GET", "export", params={"format": format}).content
        assert f"{len(expected):,} bytes" in printed(sqlite_server, "export", books.name, tmp_path / file)
        assert (tmp_path / file).read_bytes() == expected
        assert run(sqlite_server, "export", books.name, "--format", format).stdout_bytes == expected


def test_a_cut_export_to_a_pipe_fails(sqlite_server, books):
    books.add(readers_reports(2))
    with Relay(sqlite_server) as relay:
        relay.mishaps.append(cut_answer)
        result = run(relay, "export", books.name)
    assert result.exit_code == 1 and "broke" in result.stderr


@pytest.mark.slow
def test_a_stopped_export_leaves_no_file(sqlite_server, books, tmp_path):
    with Relay(sqlite_server) as relay:
        relay.mishaps.append(never_answer)
        command = [*COMMAND, "export", books.name, tmp_path / "out.csv", "--url", relay.url]
        with subprocess.Popen(command, env=environment()) as process:
            while not relay.requests and process.poll() is None:
                time.sleep(0.02)
            [partial] = tmp_path.iterdir()
            process.terminate()
    assert partial.name != "out.csv"
    assert (process.returncode, list(tmp_path.iterdir())) == (1, [])


def test_the_summary_shows_the_service_s_figures(sqlite_server, books):
    books.add(readers_reports())
    options = {"measure": "dice", "threshold": 0.4, "confidence": 0.9}
    flags = [f"--{name}={value}" for name, value in options.items()]
    area, rates = books.get("auc", measure="dice", confidence=0.9), books.get("error-rates", **options)
    advice = books.get("recommendation", **options, folds=3)
    whole = answer(sqlite_server, "summary", books.name, *flags, "--folds=3")
    assert whole.pop("check")["status"] == books.get("check")["status"]
    assert whole == {"standing": books.get("standing"), "auc": area, "error_rates": rates, "recommendation": advice}

    text = " ".join(printed(sqlite_server, "summary", books.name, *flags, "--folds=3").split())
    assert "160 reports on 40 queries" in text and "90% interval" in text
    assert "ROC curve {:.3f} {:.3f} to {:.3f}".format(area["auc"], *area["interval"]) in text
    for label, rate, errors, total in (
        ("False match rate", "fmr", "false_matches", "non_relevant"),
        ("False non-match rate", "fnmr", "false_non_matches", "relevant"),
    ):
        low, high = rates[f"{rate}_interval"]
        assert f"{label} {rates[rate]:.1%} {low:.1%} to {high:.1%} {rates[errors]} of {rates['sample'][total]}" in text
    assert f"Recommendation: {advice['verdict']}" in text and " ".join(advice["explanation"].split()) in text


def test_the_summary_leads_with_the_engine_and_gives_no_rate_at_a_threshold_that_nobody_chose(sqlite_server, books):
    books.add(readers_reports()).request("PUT", "query-sets/log", json={"queries": [{"query": "soil"}]})
    run = {"engine": "live", "results": [{"query": "soil", "documents": [{"id": "a"}]}]}
    books.request("POST", "query-sets/log/runs", json=run).raise_for_status()
    text = " ".join(printed(sqlite_server, "summary", books.name).split())
    assert text.startswith("The engine “live” had results for 1 of 1 query. - live on log: ok.")
    assert text.index("Next: load the catalogue") < text.index("Nothing here changes your engine")
    assert "False non-match rate" not in text


def test_the_summary_of_nothing_shows_no_figure_and_says_why_once(sqlite_server, books):
    text = " ".join(printed(sqlite_server, "summary", books.name).split())
    assert "Next: load the catalogue" in text and "ROC" not in text
    assert text.count("no reports") == 1


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    variables = environment() | {"TERM": "xterm"}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=theirs, stderr=theirs, env=variables) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError), os.fdopen(ours, "rb", 0) as screen:  # Linux ends a terminal with an error
            while piece := screen.read(4096):
                shown += piece
    return process.returncode, shown.decode()


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar_but_no_raw_export(sqlite_server, books, tmp_path):
    (file := tmp_path / "graded.csv").write_text(GRADED)
    status, shown = on_a_terminal("import", books.name, file, "--min-grade", 2, "--url", sqlite_server.url)
    assert status == 0 and "Importing" in shown and "2 reports created" in shown
    status, shown = on_a_terminal("export", books.name, "--url", sqlite_server.url)
    assert status != 0 and "soil" not in shown


def test_help_comes_from_the_models_and_loads_no_heavy_library():
    program = "import sys; from searchroc.cli import main; main(['check', '--help'], standalone_mode=False); "
    program += "print({'numpy', 'sqlalchemy', 'fastapi', 'httpx'} & set(sys.modules))"
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert CheckParams.model_fields["min_auc"].description in shown and "[default: 30]" in shown
    assert shown.endswith("set()\n")
