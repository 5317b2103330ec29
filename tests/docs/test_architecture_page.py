"""The map of the code, against the code."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def test_the_layers_are_those_that_are_enforced():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]
    drawing = PAGE.partition("## Layers")[2].partition("\n## ")[0]
    # A line that is indented further continues the layer above it.
    layers = re.findall(r"^ {4}\S.*(?:\n {6}.*)*", drawing, re.MULTILINE)
    assert [" | ".join(re.findall(r"(\w+)(?:/|\.py)", layer)) for layer in layers] == [
        layer.replace(" : ", " | ") for layer in contract["layers"]
    ]


def test_every_file_that_it_names_exists():
    files = [path.as_posix() for folder in ("service", "tests") for path in (ROOT / folder).rglob("*.py")]
    named = re.findall(r"`([a-z_/]+\.py)`", PAGE)
    assert len(named) > 20
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []
