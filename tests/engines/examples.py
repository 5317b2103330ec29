"""The example engine files of the manual, as a reader would adapt them."""

import re
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "docs" / "engines"
SOLR_FIELDS = [("title^2 topic", "title_t^2 keywords_t"), ('"title"', '"title_t"')]


def adapted(example, folder, url, renamed=()):
    """Changes the address, and the field names in the pairs `renamed`."""
    text = re.sub(r'(?m)^url = "[^"]*"', f'url = "{url}"', (EXAMPLES / f"{example}.toml").read_text(encoding="utf-8"))
    for old, new in renamed:
        assert old in text
        text = text.replace(old, new)
    path = folder / f"{example}.toml"
    path.write_text(text, encoding="utf-8")
    return path
