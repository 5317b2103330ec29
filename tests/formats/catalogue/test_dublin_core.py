"""Dublin Core, over OAI-PMH and in a repository's CSV."""

import pytest

from searchroc.errors import InvalidInput
from searchroc.schemas.documents import Document
from tests.formats.marc.samples import xml
from tests.formats.samples import document_reading, documents, notes, records

DC = """<oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <dc:title>Saline
    soils</dc:title> <dc:title>Suelos salinos</dc:title>
  <dc:creator>Li, M.</dc:creator> <dc:creator>Roy, A.</dc:creator>
  <dc:subject>Soils</dc:subject> <dc:subject/> <dc:description>On salt.</dc:description>
  <dc:date>2021-05-01T10:00:00Z</dc:date> <dc:date>2019</dc:date> <dc:type>Book</dc:type>
  <dc:identifier>https://example.org/handle/1/2</dc:identifier> <dc:identifier>urn:isbn:9780198526636</dc:identifier>
</oai_dc:dc>"""
EXPECTED = Document(
    id="oai:example.org:2",
    title="Saline soils",
    keywords=["Soils", "Suelos salinos"],
    author="Li, M.; Roy, A.",
    year=2019,
    isbn=["9780198526636"],
    summary="On salt.",
    link="https://example.org/handle/1/2",
)


def harvest(metadata=DC, end=""):
    return (
        '<OAI-PMH><ListRecords><record><header status="deleted"><identifier>oai:example.org:1</identifier></header>'
        "</record><record><header><identifier>oai:example.org:2</identifier></header>"
        f"<metadata>{metadata}</metadata><about><identifier>source</identifier></about></record>{end}"
        "</ListRecords></OAI-PMH>"
    )


def test_a_harvest():
    reading = document_reading(harvest())
    assert (records(reading), reading.format) == ([EXPECTED], "dublin_core")


def test_markup_within_an_element_loses_no_word():
    marked = DC.replace("soils</dc:title>", "<i>soil</i>s</dc:title>").replace("On salt.", "<p>On <b>salt</b>.</p>")
    assert records(document_reading(harvest(marked))) == [EXPECTED]


def test_the_record_s_own_identifier_serves_without_a_header_or_when_asked_for():
    by_link = EXPECTED.model_copy(update={"id": EXPECTED.link})
    assert documents(f"<records>{DC}{DC}</records>") == [by_link, by_link]
    assert documents(harvest(), id_field="identifier") == [by_link]


@pytest.mark.parametrize("metadata", [DC, xml().decode()])
@pytest.mark.parametrize(
    ("end", "is_partial"),
    [("<resumptionToken>page2</resumptionToken>", True), ('<resumptionToken cursor="100"/>', False), ("", False)],
)
def test_one_page_does_not_pass_for_the_catalogue(metadata, end, is_partial):
    reading = document_reading(harvest(metadata, end))
    assert len(records(reading)) == reading.left_out == 1
    assert set(notes(reading)) == {"rows_left_out"} | ({"incomplete_harvest"} if is_partial else set())


def test_the_repository_s_error_is_quoted():
    with pytest.raises(InvalidInput, match="The token expired"):
        documents('<OAI-PMH><error code="badResumptionToken">The token expired</error></OAI-PMH>')


def test_dspace_s_csv():
    content = (
        "id,collection,dc.contributor.author,dc.date.accessioned,dc.date.issued,dc.identifier.uri,dc.subject[en],"
        "dc.subject.lcsh,dc.subject.ddc,dc.title,dc.title[en_US]\n"
        'u1,1/1,"Li, M.||Roy, A.",2021-05-01,2019-03,http://example.org/1/2,Soils||Salt,Asia,631.4,Saline soils,\n'
        "u2,1/1,,,,,,,,,Garden birds\n"
    )
    assert documents(content) == [
        Document(
            id="u1",
            title="Saline soils",
            keywords=["Soils", "Salt", "Asia"],
            author="Li, M.; Roy, A.",
            year=2019,
            link="http://example.org/1/2",
        ),
        Document(id="u2", title="Garden birds"),
    ]


@pytest.mark.parametrize("prefix", ["dcterms:", "Dublin Core:", "dc_"])
def test_other_repositories_headers(prefix):
    content = f"{prefix}Identifier,{prefix}Title,{prefix}Subject\n7,Rice,Crops\n"
    assert documents(content) == [Document(id="7", title="Rice", keywords=["Crops"])]
