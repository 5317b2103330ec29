"""What becomes of a MARC record's fields, in every form of MARC."""

import pytest

from searchroc.schemas.documents import Document
from tests.formats.marc.samples import FORMS, made
from tests.formats.samples import document_reading, notes, records

UNIMARC = made(
    "001 b1",
    "010 $a2-07-036002-4",
    "100 $a20200101d2019    m  y0frey50      ba",
    "200 $aLes sols du delta$eétude$fAnne Roy",
    "330 $aUne étude.",
    "606 $aSols$yCamargue$jCartes$2rameau",
    "676 $a631.4$v23",
    "700 $aRoy$bAnne$4070",
)


@pytest.fixture(params=FORMS)
def read(request):
    def read(*marc_records, **options):
        reading = document_reading(FORMS[request.param](marc_records), **options)
        found = records(reading)
        assert reading.format == request.param
        return found, notes(reading), reading

    return read


def test_details_are_kept_apart_from_the_words(read):
    record = made(
        "001 b1",
        "008 000417s1998    pk",
        "020 $a0-19-852663-6 (pbk.)",
        "020 $a9780198526636$z0000000000",
        "100 $aPaz, Octavio,$d1914-1998,$eauthor.",
        "245 $aSoils /$cby Paz.",
        "264 $c2001.",
        "520 $aOn  salt.",
        "700 $aLi, M.",
        "856 $3Cover$uhttp://example.org/cover",
        "856 $uhttps://example.org/b1",
    )
    assert read(record)[0] == [
        Document(
            id="b1",
            title="Soils",
            author="Paz, Octavio; Li, M.",
            year=1998,
            isbn=["0-19-852663-6", "9780198526636"],
            summary="On salt.",
            link="https://example.org/b1",
        )
    ]


def test_unusable_details_are_left_out(read):
    record = made("001 b1", "008 000417s19uu", "020 $a(set)", "245 $aSoils", "260 $c[c1967?]", "856 $ujavascript:x")
    assert read(record)[0] == [Document(id="b1", title="Soils", year=1967)]


def test_only_the_880_fields_linked_to_title_and_subjects_are_read(read):
    record = made(
        "001 b1",
        "245 $6880-01$aPochvy Sibiri",
        "880 $6245-01/(N$a\u200fПочвы Сибири /$cИванов",
        "880 $6260-00/(N$aМосква",
        "880 $6650-00/(N$aПочвы$zСибирь.",
    )
    [document], _, _ = read(record)
    assert (document.title, document.keywords) == ("Pochvy Sibiri", ["Почвы Сибири", "Почвы", "Сибирь"])
    assert read(made("001 b2", "880 $6245-00$a土壤"))[0] == [Document(id="b2", title="土壤")]


def test_character_references(read):
    [document], _, _ = read(made("001 b1", "245 $aThe farmer&#x2019;s year &#x2014; R&D&#x0000;"))
    assert document.title == "The farmer’s year — R&D\ufffd"


def test_unimarc_is_told_from_each_record(read):
    found, noted, _ = read(UNIMARC, made("001 b2", "245 $aRice", "651 $aAsia"))
    assert found == [
        Document(
            id="b1",
            title="Les sols du delta : étude",
            keywords=["Sols", "Camargue", "Cartes"],
            author="Roy, Anne",
            year=2019,
            isbn=["2-07-036002-4"],
            summary="Une étude.",
        ),
        Document(id="b2", title="Rice", keywords=["Asia"]),
    ]
    assert list(noted) == ["layout_assumed"] and "200ae" in noted["layout_assumed"]
    assert read(UNIMARC, subject_fields="676a")[0][0].keywords == ["631.4"]


def test_a_holdings_record_does_not_replace_its_title(read):
    found, noted, reading = read(made("001 b1", "245 $aSoils"), made("001 b1", "852 $bMain", kind="x"))
    assert (found, list(noted), reading.left_out) == ([Document(id="b1", title="Soils")], ["rows_left_out"], 1)


def test_authorities_are_read_when_their_heading_is_named(read):
    assert read(made("001 a1", "150 $aSoils", kind="z"), title_fields="150a")[0] == [Document(id="a1", title="Soils")]


def test_a_meeting_keeps_its_unit_and_loses_its_relator(read):
    [document], _, _ = read(made("001 b1", "245 $aSoils", "611 $aSoil Congress.$eSteering Committee,$jauthor."))
    assert document.keywords == ["Soil Congress. Steering Committee"]


def test_papers_without_a_title_proper(read):
    assert read(made("001 b1", "245 $kLetters,$f1901-1920."))[0][0].title == "Letters, 1901-1920"


def test_a_file_without_any_title_says_so(read):
    untitled = made("001 b1", "650 $aSoils")
    assert "`title_fields`" in read(untitled)[1]["empty_text"]
    assert not read(untitled, made("001 b2", "245 $aRice"))[1]
