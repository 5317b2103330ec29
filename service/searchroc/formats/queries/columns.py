"""The columns of a search log or an analytics report, and one row of it as the file has it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from searchroc.errors import Fault, InvalidInput
from searchroc.formats.reading import listed
from searchroc.formats.tables.column_names import DOCUMENT_FIELDS
from searchroc.formats.tables.headers import IGNORE, Fields, Layout, Matcher, name_key
from searchroc.formats.tables.values import is_missing, parse_number


class Record(NamedTuple):
    line: int
    cells: dict[str, Any]
    headers: Mapping[str, str]
    """The file's own name for each field."""
    source: object = None
    """The whole line, row or object."""


Records = Iterator[Record | Fault]

QUERY_FIELDS = Fields(
    synonyms={
        "query": "queries, query text, search query, search queries, top queries, search term, search terms, "
        "search keyword, search keywords, search phrase, search string, search text, consulta, consultas, "
        "término de búsqueda, suchbegriff, suchbegriffe, suchanfrage, terme de recherche, termes de recherche, "
        "requête, zoekterm, termine di ricerca, termo de pesquisa, sökterm, wyszukiwane hasło",
        # Matomo calls the first column of every report its label.
        "label": "keyword, keywords, search, term, terms, text, question, q, lookfor, búsqueda, etiqueta, "
        "palabra clave, libellé, étiquette, mot-clé, etichetta, parola chiave, palavra-chave, trefwoord",
        "request": "url, uri, request uri, request url, page, page url, page location, page path + query string, "
        "query params, params, parameters, query string",
        "query_id": "qid, topic id, id consulta",
        "count": "searches, total searches, unique searches, total unique searches, search uniques, search count, "
        "number of searches, event count, frequency, freq, búsquedas, número de eventos, suchen, suchanfragen, "
        "ereignisanzahl, recherches, nombre d'événements, ricerche, conteggio eventi, pesquisas, contagem de eventos, "
        "zoekopdrachten, aantal gebeurtenissen, antal händelser, liczba zdarzeń, occurrences, anzahl, häufigkeit, "
        "nombre de recherches, fréquence, cantidad, frecuencia, aantal, antal",
        "visits": "nb_visits, unique pageviews, sessions, visitas, sesiones, visites, besuche, visite, bezoeken",
        "wanted": "",
        "kind": "",
        "date": "day, search date, fecha, datum, jour",
        "time": "timestamp, datetime, date time, created at, created, searched at, search time, when, time_local, "
        "time_iso8601, zeit, zeitpunkt, horodatage",
        "hits": "results, result count, results count, number of results, num results, total results, hit count, "
        "total hits, num hits, num found, found, resultados, résultats, treffer, risultati, resultaten",
        "clicked": "clicks, click count",
        "search_id": "",
        "action_name": "",
        "query_attributes": "",
        "status": "",
        "user_agent": "http user agent",
    },
    required=[["query", "label", "request"]],
    optional=["request", "visits", "date", "time", "hits", "clicked"],
    unread=["metadata"],
)
# Each gives the other field only where no column does so itself. The first has the better claim.
_STAND_INS = {"label": "query", "request": "query", "visits": "count", "time": "date"}
# A name that marks a product's export, and what the columns of that export mean.
_KNOWN_LAYOUTS = {
    "userquery": {  # User Behavior Insights, whose `query` is the engine's request
        **{"userquery": "query", "query": IGNORE, "queryid": "search_id"},
        **dict.fromkeys(["queryresponsehitids", "queryresponseobjectids", "queryresponseobjectsids"], "hits"),
    },
    "querycgi": {"querycgi": "query", "total": "hits"},  # Koha
    "querydesc": {"querydesc": "label", "total": "hits"},
    "caseid": {"count": IGNORE},  # Quepid, whose count is of hits
}
_ROW_ID = re.compile(r"_?id|topic|num(?:ber)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
_OWN_NAMES = Matcher(QUERY_FIELDS, None)
_CATALOGUE = Matcher(DOCUMENT_FIELDS, None)


class QueryMatcher(Matcher):
    """Analytics reports have many columns, and several that might be the count. The most exact one is read."""

    def __init__(self, columns: str | None, *, is_topics: bool = False) -> None:
        super().__init__(QUERY_FIELDS, columns)
        self._is_topics = is_topics

    def layout(self, names: Sequence[str]) -> Layout:
        keys = [name_key(name) for name in names]
        known = {key: field for mark, each in _KNOWN_LAYOUTS.items() if mark in keys for key, field in each.items()}
        if self._is_topics:
            known = {"title": "label"}
        meant = [name if key in self._chosen else known.get(key, name) for key, name in zip(keys, names, strict=True)]
        found = super().layout(meant)
        fields, spare = dict(found.fields), []
        for stand_in, field in _STAND_INS.items():
            for at in found.positions.get(stand_in, ()):
                if field in fields.values():
                    spare.append(at)
                    del fields[at]
                else:
                    fields[at] = field
        # Beside a count or a time, an `id` numbers the log's rows, and would keep equal wordings from merging.
        has_ids = "query_id" not in fields.values() and (self._is_topics or len(found.unknown) == len(fields) == 1)
        ids = [at for at in found.unknown if has_ids and _ROW_ID.fullmatch(names[at].strip())][:1]
        return replace(
            found,
            names=names,
            fields=fields | dict.fromkeys(ids, "query_id"),
            unknown=[at for at in found.unknown if at not in ids],
            outranked=found.outranked + spare,
        )

    def missing(self, layout: Layout) -> list[Sequence[str]]:
        return [] if "query" in layout.fields.values() else [["query"]]

    def misspelling(self, layout: Layout, among: Sequence[str] | None = None) -> Fault | None:
        """Only of the fields' own names: among so many others, some column is always near one."""
        return super().misspelling(layout, among=["query", "query_id", "wanted"])

    def is_sure(self, layout: Layout) -> bool:
        """Whether the query's column has a name that means nothing else."""
        name = layout.headers.get("query", "")
        return name_key(name) in (*self._chosen, *_KNOWN_LAYOUTS) or "query" in _OWN_NAMES.layout([name]).positions

    def refuse_catalogue(self, layout: Layout) -> None:
        """A catalogue's `keywords`, `text` or `url` would pass for queries."""
        if self._is_topics or self.is_sure(layout) or not {"count", "hits"}.isdisjoint(layout.positions):
            return
        found = _CATALOGUE.layout(layout.names).headers
        if len(found) > 1 and not {"title", "author", "isbn"}.isdisjoint(found):
            raise InvalidInput(
                f"The file seems to be a catalogue, since it has {listed(found.values())}. Import it as documents; "
                "or, if a column does hold queries, name it with `columns=query=…`."
            )


def parse_count(cell: object) -> int | None:
    """A count is whole, so in text both 1,234 and 1.234 are over a thousand."""
    if is_missing(cell):
        return None
    text = str(cell).strip()
    number = parse_number(re.sub("[.,]", "", text) if isinstance(cell, str) and _THOUSANDS.fullmatch(text) else text)
    if not number.is_integer() or number < 0:
        raise ValueError("write a whole number, such as 31")
    return int(number)
