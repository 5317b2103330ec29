"""The lock file and the Compose file keep up with the project."""

import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from searchroc.settings import Settings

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


def test_compose_passes_on_every_setting_that_the_image_does_not_fix():
    compose = (CHECKOUT / "docker-compose.yml").read_text()
    passed = {name.lower() for name in re.findall(r"SEARCHROC_(\w+): \$\{SEARCHROC_\1:-\}", compose)}
    assert passed == set(Settings.model_fields) - {"host", "port", "database_url"}
