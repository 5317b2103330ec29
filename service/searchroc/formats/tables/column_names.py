"""The names that people give to columns. Case, accents, spaces and punctuation do not matter."""

from searchroc.formats.exports import RECORD_COLUMNS
from searchroc.formats.tables.headers import Fields
from searchroc.schemas.documents import DETAIL_FIELDS

_DOCUMENT_ID = (
    "doc id, docno, document number, record id, record number, bib id, biblionumber, mms id, "
    "control number, id documento"
)
_TITLE = "document title, doc title, result title, título, titre"
_KEYWORDS = (
    "keyword, subjects, subject, subject terms, subject headings, descriptors, tags, "
    "palabras clave, materias, materia, descriptores"
)

REPORT_FIELDS = Fields(
    synonyms={
        "id": "report id",
        "query": "query text, search, search terms, search term, search query, question, consulta, búsqueda",
        "document": "doc, document text, result, documento",
        "title": _TITLE,
        "keywords": _KEYWORDS,
        "relevant": "is relevant, useful, helpful, relevante, pertinente, útil",
        "document_id": _DOCUMENT_ID,
        "query_id": "qid, topic id, id consulta",
        "grade": "rating, relevance, relevance grade, judgement, judgment, label, relevancia, calificación",
        "rank": "position, posición",
        "doc_position": "",
        "score": "engine score, puntuación",
        "engine": "search engine, ranker, motor",
        "reporter": "reported by, user, user id, reader, judge, rater, assessor, usuario, lector",
        "reported_at": "date, time, datetime, timestamp, created at, fecha",
        "time_of_day": "",
        "from_run": "",
        "origin": "",
        "max_grade": "",
        "scores": "",
    },
    required=[["query"], ["document_id", "document", "title", "keywords"], ["relevant", "grade"]],
    optional=["origin", "max_grade", "scores", "doc_position"],
    unread=RECORD_COLUMNS,
)
DOCUMENT_FIELDS = Fields(
    synonyms={
        "id": f"document_id, {_DOCUMENT_ID}, identifier, identificador",
        "title": _TITLE,
        "keywords": _KEYWORDS,
        "author": "authors, creator, creators, autor, autores, auteur",
        "year": "publication year, year of publication, publication date, published, copyrightdate, date, año, année",
        "isbn": "isbns",
        "summary": "abstract, description, text, resumen, résumé",
        "link": "url, permalink, enlace",
    },
    required=[["id"], ["title", "keywords"]],
    optional=DETAIL_FIELDS,
    dublin_core={
        "identifier": "id",
        "title": "title",
        "subject": "keywords",
        **dict.fromkeys(["subject.lcsh", "subject.mesh", "subject.other", "subject.keyword"], "keywords"),
        **dict.fromkeys(["creator", "contributor.author"], "author"),
        **dict.fromkeys(["date", "date.issued", "issued"], "year"),
        "identifier.isbn": "isbn",
        **dict.fromkeys(["description", "description.abstract", "abstract"], "summary"),
        "identifier.uri": "link",
    },
)
