import json

import pytest
from click.testing import CliRunner

from searchroc.cli import main
from tests.cli.running import readers_reports, run
from tests.client.relay import Relay, closed_port, sign_in_page
from tests.engines.stand_in import StandIn, Trickle


@pytest.fixture(scope="module")
def busy(sqlite_server):
    return sqlite_server.new_collection(analyzer="plain").add(readers_reports())


def verdict(service, *arguments):
    result = run(service, "check", *arguments)
    [line] = result.stdout.splitlines()
    assert result.stderr == ""
    return result.exit_code, line


@pytest.mark.parametrize(
    ("params", "status", "word"),
    [
        ({"min_auc": 0.7}, 0, "OK"),
        ({"to": "2020-01-01"}, 1, "SILENT"),
        ({"min_auc": 0.99}, 2, "DEGRADED"),
        ({"min_reports": 1000}, 3, "INSUFFICIENT_DATA"),
    ],
)
def test_each_status_is_one_line_and_an_exit_status(sqlite_server, busy, params, status, word):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in params.items()]
    code, line = verdict(sqlite_server, busy.name, *flags)
    assert code == status
    assert line.startswith(f"{word} {busy.name}: {busy.get('check', **params)['reasons'][0]}")
    as_json = run(sqlite_server, "check", busy.name, *flags, "--json")
    assert (as_json.exit_code, json.loads(as_json.stdout)["status"]) == (status, word.lower())
    quiet = run(sqlite_server, "check", busy.name, *flags, "--quiet")
    assert (quiet.exit_code, quiet.stdout) == (status, f"{line}\n" if status else "")


def test_a_misspelt_engine_shows_in_the_line(sqlite_server, busy):
    assert "unknown_engine" in verdict(sqlite_server, busy.name, "--engine", "absent")[1]


@pytest.mark.parametrize(
    "arguments",
    [[], ["absent"], ["a", "b"], ["a", "--minauc", "1"], ["a", "--min-auc", "high"], ["a", "--min-auc", "7"], ["A\nB"]],
)
def test_a_mistake_is_never_a_verdict(sqlite_server, arguments):
    code, line = verdict(sqlite_server, *arguments)
    assert code == 3 and line.startswith("UNKNOWN: ")


@pytest.mark.parametrize("arguments", [["chekc", "a"], ["--quiet", "check", "a"], ["--key", "k", "check", "a"]])
def test_nor_is_a_mistake_before_the_command(sqlite_server, arguments):
    assert run(sqlite_server, *arguments).exit_code == 3


def test_nor_is_the_lack_of_an_answer(sqlite_server, busy):
    with closed_port() as url:
        assert verdict(url, busy.name)[0] == 3
    with Relay(sqlite_server) as relay:
        relay.mishaps.append(sign_in_page)
        assert verdict(relay, busy.name)[0] == 3


def test_the_timeout_is_the_whole_wait_for_a_service_that_hangs(tmp_path):
    with StandIn(tmp_path) as service:
        service.reply = Trickle()
        answered = verdict(service, "library", "--timeout", 1)
        service.reply.finished.set()
        service.shutdown()
    assert answered == (3, f"UNKNOWN: {service.url} did not answer within 1 s (--timeout)")


def test_help_is_no_mistake():
    assert CliRunner().invoke(main, ["check", "--help"]).exit_code == 0
