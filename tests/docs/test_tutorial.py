"""The tutorial, followed from its first key to the alarm's message, with the demo's search as the engine."""

import csv
import re
import shutil
import subprocess
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest

from searchroc.demo.simulation import simulate
from tests.cli.watching import receiving
from tests.docs.transcripts import ADDRESS, PROGRAMS, blocks, pattern_of, run_in_a_shell, transcript
from tests.support.server import Server

DOCS = Path(__file__).parents[2] / "docs"
OWN_ENGINE, NO_ENGINE = (DOCS / "tutorial.md").read_text(encoding="utf-8").split("\n## With no engine at hand")


@pytest.fixture(scope="module")
def demo(new_demo):
    """Not the shared one, since the tutorial leaves a broken run in it."""
    with new_demo() as running:
        yield running


def engine_file(demo):
    return (DOCS / "engines/demo.toml").read_text().replace(ADDRESS, demo.url)


def follow(shown, server, folder):
    """The page's figures are those of another catalogue and engine, so only the words must match."""
    for (command, expected), printed in zip(shown, run_in_a_shell(shown, server, folder), strict=True):
        assert re.fullmatch(pattern_of(expected, any_figures=True), printed), (command, printed)


def a_night(server, folder):
    """The exit status of the manual's cron line, and what cron would mail."""
    crontab, _ = blocks((DOCS / "alarms.md").read_text(encoding="utf-8"), "crontab")
    command = crontab.split(maxsplit=5)[5]
    assert "%" not in command  # cron reads it as a line break
    command = command.replace("/etc/searchroc/engines", str(folder)).replace("/etc/searchroc", str(folder))
    key, address = ((folder / name).read_text().strip() for name in ("staff.key", "alarm.url"))
    (folder / "watch.env").write_text(f"SEARCHROC_KEY='{key}'\nALARM_URL='{address}'\n")
    bare = {"PATH": "/usr/bin:/bin", "XDG_STATE_HOME": str(folder), "SEARCHROC_URL": server.url}
    bare["PYTHONPATH"] = str(DOCS.parent / "service")  # this source, whichever is installed
    command = command.replace("/opt/searchroc/bin", str(PROGRAMS))
    done = subprocess.run(["/bin/sh", "-c", command], env=bare, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_its_engine_file_is_part_of_the_example_that_meets_a_real_meilisearch():
    shown, _ = map(tomllib.loads, blocks(OWN_ENGINE, "toml"))
    example = tomllib.loads((DOCS / "engines/meilisearch.toml").read_text())
    assert shown.pop("body").items() <= example["body"].items()
    assert shown.items() <= example.items()


@pytest.mark.slow
def test_from_a_catalogue_file_to_a_nightly_alarm(demo, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with (tmp_path / "catalogue.csv").open("w", newline="", encoding="utf-8") as file:
        records = [(each.id, each.record.title) for each in simulate(datetime.now(UTC)).catalogue]
        csv.writer(file).writerows([("id", "title"), *records])
    watched = engine_file(demo) + "\n" + blocks(OWN_ENGINE, "toml")[1]
    (tmp_path / "live.toml").write_text(watched)
    (tmp_path / "engine.key").write_text("unused\n")
    shown = transcript(OWN_ENGINE)
    first_export = [command.split()[0] for command, _ in shown].index("export")

    follow(shown[:first_export], None, tmp_path)
    with Server(f"sqlite:///{tmp_path / 'searchroc.db'}") as server, receiving(tmp_path) as receiver:
        (tmp_path / "alarm.url").write_text(receiver.address)
        assert server.http.get("/v1/collections").status_code == 401
        follow(shown[first_export:-1], server, tmp_path)
        assert receiver.take() == []

        (tmp_path / "live.toml").write_text(watched.replace("/demo/search", "/demo/serach"))
        follow([*(each for each in shown if each[0].startswith("export")), shown[-1]], server, tmp_path)
        [message], [title, body] = receiver.take(), re.findall(r"^> \**([^*…\n]+)", OWN_ENGINE, re.MULTILINE)
        assert message["title"] == title and message["message"].startswith(body)

        (tmp_path / "live.toml").write_text(watched)
        assert (a_night(server, tmp_path), receiver.titles()) == ((0, ""), ["Search is well again"])


@pytest.mark.slow
def test_with_no_engine_at_hand(demo, tmp_path):
    shutil.copytree(DOCS / "engines", tmp_path / "docs/engines")
    (tmp_path / "docs/engines/demo.toml").write_text(engine_file(demo))
    shown = transcript(NO_ENGINE)
    assert shown[-1][1].startswith("DEGRADED")
    follow(shown, demo, tmp_path)
