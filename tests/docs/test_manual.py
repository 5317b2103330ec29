"""The manual against the product."""

import re
from pathlib import Path

import pytest

from searchroc.measures import list_measures
from searchroc.schemas.cautions import NOTE_CODES
from tests.docs.transcripts import pattern_of, run_in_a_shell, transcript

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


@pytest.mark.parametrize(
    ("page", "commands"),
    [
        ("README.md", 6),
        *(
            pytest.param(f"docs/{name}.md", commands, marks=pytest.mark.slow)
            for name, commands in {"how-good": 2, "comparing": 1, "fixing": 2, "alarms": 2, "choosing": 1}.items()
        ),
    ],
)
def test_the_commands_on_the_demo_give_the_answers_shown(demo_server, tmp_path, page, commands):
    shown = transcript(text_of(page))
    assert len(shown) == commands
    try:
        for (command, expected), printed in zip(shown, run_in_a_shell(shown, demo_server, tmp_path), strict=True):
            assert re.fullmatch(pattern_of(expected), printed), (command, printed)
    finally:
        demo_server.http.delete("/v1/collections/trial")


def test_every_measure_stands_in_the_methods_with_its_formula():
    for each in list_measures().measures:
        aliases = ", ".join(f"`{alias}`" for alias in each.aliases)
        assert f"| `{each.name}` | {aliases} | {each.formula} | {each.type} |" in text_of("docs/methods.md")


def test_the_table_of_note_codes_holds_those_that_the_source_gives():
    source = "".join(map(text_of, (ROOT / "service").rglob("*.py")))
    assert set(re.findall(r'(?:Note\(\s*code=|\.note(?:_once)?\(\s*)"(\w+)"', source)) == set(NOTE_CODES)


def test_the_apis_schema_explains_every_note_code(sqlite_server):
    schemas = sqlite_server.http.get("/openapi.json").json()["components"]["schemas"]
    listed = re.findall(r"^- `(\w+)`: (.*)", schemas["Note"]["properties"]["code"]["description"], re.MULTILINE)
    assert dict(listed) == NOTE_CODES
