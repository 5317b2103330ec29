import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement


@pytest.mark.parametrize("name", ["httpx", "tokenizers"])
def test_a_version_1_with_another_interface_is_not_admitted(name):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    declared = [*project["dependencies"], *project["optional-dependencies"]["semantic"]]
    [library] = (each for each in map(Requirement, declared) if each.name == name)
    assert not any(library.specifier.contains(version, prereleases=True) for version in ("1.0.dev3", "1.0"))
