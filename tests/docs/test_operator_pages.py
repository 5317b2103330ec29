"""The pages on limits, settings and commands keep up with the code."""

import re
from pathlib import Path

from searchroc import limits
from searchroc.formats import bounds
from searchroc.settings import Settings

DOCS = Path(__file__).parents[2] / "docs"
DEFAULTS = {f"SEARCHROC_{name.upper()}": field.default for name, field in Settings.model_fields.items()}


def table_rows(page):
    """The first two cells of each row that starts with a constant's or a variable's name."""
    return dict(re.findall(r"^\| `([A-Z_]+)` \| `?(.*?)`? \|", (DOCS / page).read_text(), re.MULTILINE))


def test_every_limit_is_stated_with_its_figure():
    fixed = {name: value for name, value in (vars(limits) | vars(bounds)).items() if name.isupper()}
    configured = {name: value for name, value in DEFAULTS.items() if "_MAX_" in name or name.endswith("_LIMIT")}
    assert table_rows("limits.md") == {name: f"{value:,}" for name, value in (fixed | configured).items()}


def test_every_setting_is_stated_with_its_default():
    stated = {name: cell.partition("`")[0] for name, cell in table_rows("operations.md").items()}
    elsewhere = table_rows("limits.md").keys() | {name for name, value in DEFAULTS.items() if value in (None, [])}
    assert stated == {name: str(value).lower() for name, value in DEFAULTS.items() if name not in elsewhere}


def test_every_setting_without_a_default_is_explained():
    page = (DOCS / "security.md").read_text()
    assert [name for name, value in DEFAULTS.items() if value in (None, []) and f"`{name}`" not in page] == []
