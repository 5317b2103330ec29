"""The example engine files of the manual, as a reader would adapt them."""

import re
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "docs" / "engines"
SOLR_TUNABLE = [("title^{title} topic^", "title_t^{title} keywords_t^"), ('"title"', '"title_t"')]
OPENSEARCH_TUNABLE = [("topic^", "keywords^")]
_SOLR_SETTINGS = re.search(r"(?s)qf = .*\[settings\].*?\n\n", (EXAMPLES / "solr.toml").read_text(encoding="utf-8"))[0]
SOLR_FIELDS = [(_SOLR_SETTINGS, 'qf = "title_t^2 keywords_t"\n\n'), ('"title"', '"title_t"')]
"""Also takes the settings out, for a test that changes the parameters itself."""


def adapted(example, folder, url, renamed=()):
    """Changes the address, and the field names in the pairs `renamed`."""
    text = re.sub(r'(?m)^url = "[^"]*"', f'url = "{url}"', (EXAMPLES / f"{example}.toml").read_text(encoding="utf-8"))
    for old, new in renamed:
        assert old in text
        text = text.replace(old, new)
    path = folder / f"{example}.toml"
    path.write_text(text, encoding="utf-8")
    return path
