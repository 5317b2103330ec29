"""Each limit on a file's shape, from just below and just above, and XML entities."""

import io
import json
import zipfile

import pymarc
import pytest

from searchroc.formats import bounds
from searchroc.settings import MEGABYTE
from tests.formats.marc.samples import record, xml
from tests.formats.samples import saved, workbook
from tests.support.server import ok, refused

ROWS = [["id", "title"], ["1", "Rice"]]
SHEET = "xl/worksheets/sheet1.xml"


def workbook_parts():
    with zipfile.ZipFile(io.BytesIO(saved(workbook(data=ROWS)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_parts(count):
    parts = workbook_parts()
    return zipped(parts | {f"extra/{number}": b"" for number in range(count - len(parts))})


def with_last_row(number):
    parts = workbook_parts()
    for old, new in (('r="2"', f'r="{number}"'), ('r="A2"', f'r="A{number}"'), ('r="B2"', f'r="B{number}"')):
        parts[SHEET] = parts[SHEET].replace(old.encode(), new.encode())
    return zipped(parts)


def extra_names(count):
    return [f"extra{number}" for number in range(count - 2)]


def marc_of(size):
    made = record()
    notes = [pymarc.Field("500", subfields=[pymarc.Subfield("a", "n" * 9_000)]) for _ in range(11)]
    made.add_field(*notes)
    notes[0].add_subfield("b", "n" * (bounds.MARC_RECORD_BYTES - len(made.as_marc()) - 2))
    whole = made.as_marc()
    # No leader can state more, so a longer record is one whose end never comes.
    return whole if size == len(whole) else whole[:-1].ljust(size, b"n")


# For each limit, catalogues of one record and a given size.
FILES = [
    ("RECORD_CHARACTERS", lambda n: "id,title,unused\n" + "1,Rice,".ljust(n, "a")),
    ("COLUMNS", lambda n: ",".join(["id", "title", *extra_names(n)]) + "\n1,Rice" + "," * (n - 2)),
    ("COLUMNS", lambda n: json.dumps({"id": "1", "title": "Rice"} | dict.fromkeys(extra_names(n), 0))),
    ("HEADER_ROWS", lambda n: "a,preamble\n" * (n - 1) + "id,title\n1,Rice"),
    ("SHEETS", lambda n: saved(workbook(data=ROWS, **{f"empty{number}": [] for number in range(n - 1)}))),
    ("SHEET_ROWS", with_last_row),
    ("WORKBOOK_PARTS", with_parts),
    ("XML_DEPTH", lambda n: b"<a>" * (n - 3) + xml() + b"</a>" * (n - 3)),
    ("MARC_RECORD_BYTES", marc_of),
]


def send(collection, content):
    return collection.request("POST", "documents/import", content=content)


def test_every_bound_is_tried():
    assert {name for name, _ in FILES} | {"REPORT_ROWS"} == {name for name in vars(bounds) if name.isupper()}


def test_the_searches_are_looked_for_only_so_far_down_a_report(sqlite_server):
    def with_header_in_row(number):
        pages = "".join(f"/page{each},1\n" for each in range(number - 5))
        content = f"# Pages\nPage,Views\n{pages}\n# Search terms\nSearch term,Searches\nrice,3\n"
        return sqlite_server.new_collection().request("POST", "query-sets/log/import", content=content)

    assert ok(with_header_in_row(bounds.REPORT_ROWS))["size"] == 1
    refused(with_header_in_row(bounds.REPORT_ROWS + 1), 422)


@pytest.mark.parametrize(("name", "make"), FILES)
def test_a_bound(sqlite_server, name, make):
    collection, limit = sqlite_server.new_collection(), getattr(bounds, name)
    assert f"{limit:,}" in refused(send(collection, make(limit + 1)), 422)
    assert ok(send(collection, make(limit)))["created"] == 1


def test_a_workbook_is_measured_unpacked(small_server):
    def unpacking_to(size):
        parts = workbook_parts()
        return zipped(parts | {SHEET: parts[SHEET] + b" " * (size - sum(map(len, parts.values())))})

    collection = small_server.new_collection()
    assert len(unpacking_to(3 * MEGABYTE + 1)) < 20_000
    assert "Unpacked" in refused(send(collection, unpacking_to(3 * MEGABYTE + 1)), 413)
    assert ok(send(collection, unpacking_to(3 * MEGABYTE)))["created"] == 1


@pytest.fixture(params=["internal", "external"])
def doctype(request, tmp_path):
    (file := tmp_path / "private.txt").write_text("expanded")
    definition = '"expanded"' if request.param == "internal" else f'SYSTEM "{file.as_uri()}"'
    return f"<!DOCTYPE record [<!ENTITY e {definition}>]>".encode()


def test_marcxml_entities_are_never_expanded(sqlite_server, doctype):
    response = send(sqlite_server.new_collection(), doctype + xml().replace(b"suelos", b"&e;"))
    assert "entities" in refused(response, 422)


@pytest.mark.parametrize("part", [SHEET, "xl/workbook.xml", "xl/styles.xml", "[Content_Types].xml"])
def test_workbook_entities_are_never_expanded(sqlite_server, doctype, part):
    parts = workbook_parts()
    response = send(sqlite_server.new_collection(), zipped(parts | {part: doctype + parts[part]}))
    assert "entities" in refused(response, 422)
