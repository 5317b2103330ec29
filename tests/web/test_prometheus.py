"""The monitoring examples in the docs, run against a service that needs a key."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from searchroc.access.keys import create_key
from searchroc.storage.database import Database
from searchroc.storage.migrate import migrate
from tests.cli.running import readers_reports
from tests.support.programs import free_port, need_program
from tests.support.server import Server, ok

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = DOCS / "prometheus"
RULES = (EXAMPLES / "searchroc.rules.yml").read_text()


def block(language):
    *_, text = re.findall(rf"```{language}\n(.*?)```", (DOCS / "alarms.md").read_text(), re.DOTALL)
    return text


def promtool(*arguments, stdin=None):
    done = subprocess.run([need_program("promtool"), *arguments], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """The service, and a folder with the examples pointed at it and a read key."""
    folder = shutil.copytree(EXAMPLES, tmp_path_factory.mktemp("watched") / "prometheus")
    url = f"sqlite:///{folder / 'searchroc.db'}"
    with closing(Database(url, timeout=5)) as database:
        migrate(database)
        (folder / "searchroc.key").write_text(create_key(database, "read", None, None) + "\n")
    with Server(url, admin_key="an-admin-key-for-the-monitoring-tests") as server:
        server.new_collection(name="library", analyzer="plain").add(readers_reports())
        server.new_collection(name="worse", analyzer="plain").add(
            [each | {"relevant": not each["relevant"]} for each in readers_reports()]
        )
        server.new_collection(name="empty")
        query_set = "/v1/collections/library/query-sets/s"
        ok(server.http.put(query_set, json={"queries": [{"query": "q"}]}), 201)
        ok(server.http.post(f"{query_set}/runs", json={"engine": "live", "results": []}), 201)
        config = folder / "prometheus.yml"
        config.write_text(config.read_text().replace("127.0.0.1:8000", server.url.removeprefix("http://")))
        yield server, folder


def test_the_rules_are_valid_and_pass_their_unit_test():
    promtool("check", "rules", "--lint-fatal", EXAMPLES / "searchroc.rules.yml")
    promtool("test", "rules", EXAMPLES / "searchroc.rules.test.yml")


def test_every_alert_says_when_it_fires():
    alerts = RULES.split("- alert: ")[1:]
    assert alerts and [each.split()[0] for each in alerts if "summary: " not in each] == []


def test_the_exposition_is_valid_and_has_what_the_rules_read(watched):
    exposition = watched[0].http.get("/metrics").text
    promtool("check", "metrics", stdin=exposition)
    assert set(re.findall(r"searchroc_\w+", RULES)) <= set(re.findall(r"^searchroc_\w+", exposition, re.MULTILINE))


def test_prometheus_scrapes_with_a_read_key_and_alerts_on_the_worse_collection(watched):
    server, folder = watched
    config, address = folder / "prometheus.yml", f"127.0.0.1:{free_port()}"
    promtool("check", "config", config)
    config.write_text(re.sub(r"(_interval|_timeout): \w+", r"\1: 1s", config.read_text()))
    flags = [f"--config.file={config}", f"--storage.tsdb.path={folder / 'data'}", f"--web.listen-address={address}"]

    def first_result(expression):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and prometheus.poll() is None:
            with suppress(httpx.HTTPError):
                response = httpx.get(f"http://{address}/api/v1/query", params={"query": expression}, trust_env=False)
                if result := response.raise_for_status().json()["data"]["result"]:
                    return result
            time.sleep(0.2)
        pytest.fail(f"nothing for {expression}: {(folder / 'log').read_text()}")

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([need_program("prometheus"), *flags], stderr=log) as prometheus,
    ):
        try:
            [area] = first_result('searchroc_recent_auc{collection="library"}')
            alerts = first_result('ALERTS{alertname="SearchrocAreaLow"}')
        finally:
            prometheus.kill()
    assert float(area["value"][1]) == server.http.get("/v1/collections/library/auc").json()["auc"]
    assert [each["metric"]["collection"] for each in alerts] == ["worse"]


@pytest.mark.parametrize(
    ("collection", "key", "status", "mail"),
    [
        ("library", "searchroc.key", 0, ""),
        ("worse", "searchroc.key", 2, "DEGRADED worse: The area is .*\n"),
        ("library", "absent.key", 3, "UNKNOWN: .*SEARCHROC_KEY\n"),
    ],
)
def test_the_cron_line(watched, collection, key, status, mail):
    server, folder = watched
    command = block("crontab").split(maxsplit=5)[5]
    assert "%" not in command  # cron reads it as a line break
    for example, ours in {
        "check library": f"check {collection}",
        "/etc/searchroc/read.key": folder / key,
        "/opt/searchroc/bin": Path(sys.executable).parent,
        "http://127.0.0.1:8000": server.url,
    }.items():
        assert example in command
        command = command.replace(example, str(ours))
    bare = {"PATH": "/usr/bin:/bin", "SHELL": "/bin/sh", "HOME": str(folder), "LOGNAME": "searchroc"}
    done = subprocess.run(["/bin/sh", "-c", command], env=bare, cwd=folder, capture_output=True, text=True)
    assert done.returncode == status and re.fullmatch(mail, done.stdout), done
    assert status or not done.stderr
