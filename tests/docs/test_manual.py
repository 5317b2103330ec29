"""The manual against the product."""

import re
from pathlib import Path

import pytest

from searchroc.schemas.cautions import NOTE_CODES

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", text_of(page)):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(path), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], target


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of("README.md")] == []


def test_the_table_of_note_codes_holds_those_that_the_source_gives():
    source = "".join(map(text_of, (ROOT / "service").rglob("*.py")))
    assert set(re.findall(r'(?:Note\(\s*code=|\.note(?:_once)?\(\s*)"(\w+)"', source)) == set(NOTE_CODES)


def test_the_apis_schema_explains_every_note_code(sqlite_server):
    schemas = sqlite_server.http.get("/openapi.json").json()["components"]["schemas"]
    listed = re.findall(r"^- `(\w+)`: (.*)", schemas["Note"]["properties"]["code"]["description"], re.MULTILINE)
    assert dict(listed) == NOTE_CODES
