"""The lock file and the Compose file keep up with the project."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from searchroc.settings import Settings
from tests.docs.transcripts import PROGRAMS, blocks
from tests.support.programs import need_program
from tests.support.server import environment

CHECKOUT = Path(__file__).parents[2]


def locked():
    lines = (CHECKOUT / "requirements.lock").read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def test_the_lock_holds_exact_versions_and_no_addresses():
    for pin in locked():
        assert pin.url is None
        assert [each.operator for each in pin.specifier] == ["=="]


def test_the_lock_satisfies_every_declared_dependency():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    pins = locked()
    for wanted in (Requirement(line) for group in groups for line in group):
        name = canonicalize_name(wanted.name)
        versions = [each.version for pin in pins if pin.name == name for each in pin.specifier]
        if name != project["name"]:
            assert versions, f"{name} is not locked: run make lock"
            assert all(version in wanted.specifier for version in versions), f"{wanted}: run make lock"


def compose_config(**settings):
    """The file as Compose itself reads it, which needs no Docker engine."""
    command = [need_program("docker-compose"), "--env-file", "/dev/null", "--profile", "*", "config", "--format=json"]
    done = subprocess.run(command, cwd=CHECKOUT, env=environment(**settings), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.mark.slow
def test_compose_passes_on_every_setting_that_the_image_does_not_fix():
    given = dict.fromkeys(Settings.model_fields, "given")
    passed = compose_config(**given)["services"]["searchroc"]["environment"]
    left_out = {name for name in given if not passed.get(f"SEARCHROC_{name.upper()}", "").startswith("given")}
    assert left_out == {"host", "port", "database_url"}


@pytest.mark.slow
def test_compose_rebuilds_what_it_builds():
    built = [service for service in compose_config()["services"].values() if "build" in service]
    assert {service.get("pull_policy") for service in built} == {"build"}


@pytest.mark.slow
def test_under_compose_a_proxy_on_this_machine_is_trusted_at_the_address_that_the_service_sees():
    def trusted(config):
        return config["services"]["searchroc"]["environment"]["SEARCHROC_TRUSTED_PROXIES"]

    config = compose_config(trusted_proxies="127.0.0.1")
    [network] = config["networks"]["default"]["ipam"]["config"]
    assert trusted(config).split(",") == ["127.0.0.1", network["gateway"]]
    assert trusted(compose_config()) == ""


@pytest.mark.slow
def test_composes_watch_reads_its_mounted_folder_and_idles_while_that_is_empty(tmp_path):
    watch = compose_config()["services"]["watch"]
    mounts = {each["target"]: each["type"] for each in watch["volumes"]}
    assert (mounts[watch["command"][-1]], mounts[watch["environment"]["XDG_STATE_HOME"]]) == ("bind", "volume")
    command = [sys.executable, "-m", *watch["command"][:-1], tmp_path]
    with subprocess.Popen(command, env=environment() | watch["environment"], stdout=subprocess.PIPE) as process:
        said, has_ended = process.stdout.readline(), process.poll() is not None
        process.terminate()
    assert b"Waiting for one" in said and not has_ended


def test_systemd_takes_the_manuals_unit(tmp_path):
    [unit] = blocks((CHECKOUT / "docs/alarms.md").read_text(), "ini")
    (tmp_path / "searchroc-watch.service").write_text(unit.replace("/opt/searchroc/bin", str(PROGRAMS)))
    command = [need_program("systemd-analyze"), "verify", tmp_path / "searchroc-watch.service"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "searchroc-watch" not in done.stderr, done.stderr
