"""The commands of the reference pages, run as they are written. tests/safety/test_backups.py runs those on backups."""

import json
import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.docs.transcripts import ADDRESS, PROGRAMS, blocks
from tests.support.app import App
from tests.support.programs import need_program
from tests.support.server import environment, ok

DOCS = Path(__file__).parents[2] / "docs"
ADMIN_KEY = "an-admin-key-of-these-tests"
# Stands in for Docker: what Compose would run in the service's container runs here.
COMPOSE_WITHOUT_DOCKER = 'docker() { [ "$2" = exec ] || return 0; shift 3; "$@"; }\n'


def shown(page, language="sh"):
    return blocks((DOCS / f"{page}.md").read_text(encoding="utf-8"), language)


def variables(**settings):
    return environment(**settings) | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}", "no_proxy": "*"}


def run(script, folder, **settings):
    command = ["sh", "-ec", script.replace(ADDRESS, settings.get("url", ADDRESS))]
    done = subprocess.run(command, cwd=folder, env=variables(**settings), capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_no_page_shows_a_command_that_these_tests_leave_out():
    counts = dict.fromkeys(("methods", "calibration", "file-formats", "limits", "client"), 0)
    counts |= {"api": 1, "command-line": 1, "security": 2, "operations": 1 + 6}
    assert {page: len(shown(page) + shown(page, "console")) for page in counts} == counts


def test_the_apis_report_is_stored(sqlite_server):
    [report] = shown("api", "json")
    ok(sqlite_server.new_collection().request("POST", "reports", json=json.loads(report)), 201)


@pytest.mark.slow
def test_the_apis_plot_is_an_image(demo_server, tmp_path):
    need_program("curl")
    run(*shown("api"), tmp_path, url=demo_server.url)
    assert (tmp_path / "trend.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_file_goes_in_and_out(sqlite_url, tmp_path):
    (tmp_path / "answers.csv").write_text("query,document,relevant\nsuelos,Suelos salinos,yes\n")
    with App(sqlite_url) as app:
        run(*shown("command-line"), tmp_path, url=app.url)
    assert "suelos,Suelos salinos" in (tmp_path / "recent.csv").read_text()


@pytest.mark.slow
def test_erasure_and_retention(sqlite_url, tmp_path):
    need_program("curl")
    report = {"query": "soil", "document": "Soils", "relevant": True}
    changes = [{"reporter": "patron-1042"}, {"query": "ana lopez diagnosis"}, {"reported_at": "2024-06-01T00:00:00Z"}]
    with App(sqlite_url, admin_key=ADMIN_KEY) as app:
        main = app.new_collection(name="main")
        main.add([report | change for change in changes])
        run(shown("security")[1], tmp_path, url=app.url, key=ADMIN_KEY)
        assert (main.get()["reports"], main.get()["retention_days"]) == (1, 365)


@pytest.mark.slow
def test_a_public_page_may_send_reports(sqlite_url, tmp_path):
    with App(sqlite_url) as app:
        app.new_collection(name="main")
    *making_keys, serving = shown("security")[0].splitlines()
    _, submit_key = run("\n".join(making_keys), tmp_path, database_url=sqlite_url).split()
    settings = variables(database_url=sqlite_url, port=0)
    command = ["sh", "-c", f"exec env {serving}"]
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as served:
        try:
            url = next(found[1] for line in served.stdout if (found := re.search(r"searchroc is at (\S+)", line)))
            headers = {"Authorization": f"Bearer {submit_key}", "Origin": "https://library.example"}
            report = {"query": "soil", "document_id": "1", "relevant": True}
            answer = httpx.post(f"{url}/v1/collections/main/reports", json=report, headers=headers, trust_env=False)
        finally:
            served.kill()
    assert (answer.status_code, answer.headers["Access-Control-Allow-Origin"]) == (201, headers["Origin"])


@pytest.mark.slow
def test_the_first_key_under_compose(sqlite_url, tmp_path):
    with App(sqlite_url) as app:
        key = run(COMPOSE_WITHOUT_DOCKER + shown("operations")[0], tmp_path, database_url=sqlite_url).strip()
        assert app.http.get("/v1/collections").status_code == 401
        ok(app.http.get("/v1/collections", headers={"Authorization": f"Bearer {key}"}))
