"""Storing, reading and removing query sets, and when two queries are one."""

import heapq
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from typing import Protocol

from sqlalchemy import Connection

from searchroc import limits
from searchroc.access.keys import LOCAL_OPERATOR, Caller
from searchroc.descriptors.wordings import wording_of
from searchroc.errors import Conflict, Fault, Forbidden, InvalidInput
from searchroc.schemas.base import Note
from searchroc.schemas.query_sets import (
    MadeQuerySet,
    NewQuery,
    NewQuerySet,
    QuerySet,
    QuerySetList,
    QuerySetSummary,
    SetOptions,
    SetQuery,
    Skip,
)
from searchroc.service import Service
from searchroc.storage import collections, earlier_versions, imports, query_sets, runs
from searchroc.storage.query_sets import QueryRow, SetRow
from searchroc.storage.rows import CollectionRow, from_micros
from searchroc.wording import counted


class Named(Protocol):
    @property
    def query(self) -> str: ...
    @property
    def query_id(self) -> str | None: ...


class QueryIndex:
    """Finds a query's positions among some queries."""

    def __init__(self, queries: Iterable[Named] = ()) -> None:
        self._by_id: dict[str, int] = {}
        self._by_wording: dict[str, list[int]] = {}
        self._without_id: dict[str, int] = {}
        self._size = 0
        for query in queries:
            self.add(query.query, query.query_id)

    def add(self, query: str, query_id: str | None) -> None:
        wording = wording_of(query)
        self._by_wording.setdefault(wording, []).append(self._size)
        if query_id is None:
            self._without_id[wording] = self._size
        else:
            self._by_id[query_id] = self._size
        self._size += 1

    def find(self, query: str | None, query_id: str | None) -> list[int]:
        """Several only for a bare wording that queries with different ids share."""
        if query_id in self._by_id:
            return [self._by_id[query_id]]
        if query is None:
            return []
        wording = wording_of(query)
        if query_id is None:
            return self._by_wording.get(wording, [])
        return [self._without_id[wording]] if wording in self._without_id else []


def position_in(index: QueryIndex, set_name: str, query: str | None, query_id: str | None) -> int:
    """Of the one query that a caller names."""
    found = index.find(query, query_id)
    if len(found) == 1:
        return found[0]
    if found:
        raise InvalidInput(f"{len(found)} queries of the set {set_name!r} read {query!r:.100}; give the query_id")
    wording = "" if query is None else f" {query!r:.100}"
    with_id = "" if query_id is None else f" with the query_id {query_id!r}"
    raise InvalidInput(f"the set {set_name!r} has no query{wording}{with_id}")


class Faults:
    def __init__(self) -> None:
        self._found: list[Fault] = []

    def add(self, fault: Fault) -> None:
        """Gives up once there are more than an answer lists."""
        if len(self._found) == limits.LISTED_ERRORS:
            raise self._refusal(f" (and at least {limits.LISTED_ERRORS} more)")
        self._found.append(fault)

    def fail_if_any(self) -> None:
        if self._found:
            raise self._refusal(f" (and {len(self._found) - 1} more)" if len(self._found) > 1 else "")

    def _refusal(self, more: str) -> InvalidInput:
        return InvalidInput(f"{self._found[0]}{more}. Nothing was stored", faults=self._found)


_PREVIEWED = 12


def put_query_set(
    service: Service, name: str, set_name: str, new: NewQuerySet, caller: Caller = LOCAL_OPERATOR
) -> tuple[QuerySetSummary, bool]:
    """Also says whether the set is new."""
    _check_distinct(new.queries)
    queries = in_set_order(_as_row(query) for query in new.queries)
    with service.database.writing() as connection:
        collection = collections.find(connection, name, lock=True)
        old = query_sets.find_if_any(connection, collection, set_name)
        changes = _would_change(connection, old, queries, SetOptions(), caller)
        _store(connection, collection, set_name, queries if changes else None, key_id=caller.key_id, format="json")
        return summary_of(connection, query_sets.find(connection, collection, set_name)), old is None


def save_made_set(
    service: Service,
    name: str,
    set_name: str,
    queries: list[QueryRow],
    notes: list[Note],
    options: SetOptions,
    caller: Caller,
    **source: str | None,
) -> MadeQuerySet:
    """For distinct queries. `source` gives the import's `format` and `label`. A dry run is refused as a real one."""
    ordered, import_id = in_set_order(queries), None
    with service.database.reading() if options.dry_run else service.database.writing() as connection:
        collection = collections.find(connection, name, lock=not options.dry_run)
        old = query_sets.find_if_any(connection, collection, set_name)
        changes = _would_change(connection, old, ordered, options, caller)
        if not options.dry_run:
            import_id = _store(
                connection, collection, set_name, ordered if changes else None, key_id=caller.key_id, **source
            )
    return MadeQuerySet(
        import_id=import_id,
        name=set_name,
        dry_run=options.dry_run,
        replaced=changes and old is not None,
        size=len(queries),
        kinds=Counter(query.kind for query in queries if query.kind),
        preview=[
            described(query) for query in heapq.nlargest(_PREVIEWED, queries, key=lambda each: each.searches or 0)
        ],
        notes=notes,
    )


def read_query_set(service: Service, name: str, set_name: str) -> QuerySet:
    with service.database.reading() as connection:
        query_set = query_sets.find(connection, collections.find(connection, name), set_name)
        summary, queries = summary_of(connection, query_set), query_sets.queries_of(connection, query_set)
    return QuerySet(**dict(summary), queries=[described(query) for query in queries])


def list_query_sets(service: Service, name: str) -> QuerySetList:
    with service.database.reading() as connection:
        found = query_sets.find_all(connection, collections.find(connection, name))
        return QuerySetList(items=[summary_of(connection, query_set) for query_set in found])


def delete_query_set(service: Service, name: str, set_name: str) -> None:
    """Its runs go with it, and the sets that it replaced. Judgements are reports, and stay."""
    with service.database.deleting() as connection:
        query_set = query_sets.find(connection, collections.find(connection, name, lock=True), set_name)
        runs.remove_with_set(connection, query_set)
        for entry in imports.undoable(connection, query_set.collection_id, "query_set"):
            if entry.query_set == set_name:
                imports.mark_undone(connection, entry)


def skip_query(service: Service, name: str, set_name: str, skip: Skip) -> SetQuery:
    if skip.query is None and skip.query_id is None:
        raise InvalidInput.at("query", "give `query` or `query_id`, to say which query is meant")
    with service.database.writing() as connection:
        query_set = query_sets.find(connection, collections.find(connection, name, lock=True), set_name)
        queries = query_sets.queries_of(connection, query_set)
        position = position_in(QueryIndex(queries), set_name, skip.query, skip.query_id)
        query_sets.set_skipped(connection, query_set, position, skipped=skip.skipped)
    return described(queries[position]._replace(skipped=skip.skipped))


def in_set_order(queries: Iterable[QueryRow]) -> list[QueryRow]:
    """Shuffled, so that the first few are a fair sample, and by a hash, so that the order they came in is no matter."""
    return sorted(queries, key=lambda query: hash_of(query, b"set order"))


def hash_of(query: QueryRow, purpose: bytes) -> int:
    """Of 64 bits. Each purpose has its own, so that a sample's order says nothing of how it was drawn."""
    identity = f"{wording_of(query.query)}\0{query.query_id or ''}"
    return int.from_bytes(blake2b(identity.encode(), digest_size=16, person=purpose).digest()[:8])


def _store(
    connection: Connection,
    collection: CollectionRow,
    set_name: str,
    queries: list[QueryRow] | None,
    **source: str | None,
) -> int:
    """Takes distinct queries in the set's order, or None if they repeat the stored set. Gives the import's id."""
    entry = imports.begin(connection, collection, "query_set", None, query_set=set_name, **source)
    old = query_sets.find_if_any(connection, collection, set_name)
    if queries is None:
        earlier_versions.note_repeated_set(connection, entry, query_sets.find(connection, collection, set_name))
        return entry.id
    if old:
        query_sets.set_replaced_by(connection, old, entry.id)
    query_sets.create(connection, collection, set_name, queries, entry.id)
    imports.change(connection, entry, **{"replaced" if old else "created": 1})
    return entry.id


def _would_change(
    connection: Connection, old: SetRow | None, queries: list[QueryRow], options: SetOptions, caller: Caller
) -> bool:
    """Refuses a change to a set that has runs, unless an admin asks for it."""

    def unmarked(rows: list[QueryRow]) -> list[QueryRow]:
        return [row._replace(skipped=False) for row in rows]

    if old is None:
        return True
    if old.size == len(queries) and unmarked(query_sets.queries_of(connection, old)) == unmarked(queries):
        return False
    run_count = sum(runs.count_by_engine(connection, old).values())
    if run_count and not options.replace:
        raise Conflict(
            f"the query set {old.name!r} has {counted(run_count, 'run')}, so it keeps its queries; "
            "give the new queries another name, or make the set with `replace=true`, which drops its runs"
        )
    if run_count and caller.role != "admin":
        raise Forbidden("only an admin key replaces a set that has runs; give the new queries another name")
    return True


def summary_of(connection: Connection, query_set: SetRow) -> QuerySetSummary:
    run_counts = runs.count_by_engine(connection, query_set)
    return QuerySetSummary(
        name=query_set.name,
        size=query_set.size,
        known_items=query_set.known_items,
        runs=sum(run_counts.values()),
        engines=list(run_counts),
        created_at=from_micros(query_set.created_at),
        import_id=query_set.import_id,
    )


def described(row: QueryRow) -> SetQuery:
    return SetQuery(
        query=row.query,
        query_id=row.query_id,
        count=row.searches,
        wanted=row.wanted,
        kind=row.kind,
        skipped=row.skipped,
    )


def _as_row(new: NewQuery) -> QueryRow:
    wanted = new.wanted and list(dict.fromkeys(new.wanted))
    return QueryRow(new.query, new.query_id, new.count, wanted, new.kind, new.skipped)


def _check_distinct(queries: list[NewQuery]) -> None:
    index, faults = QueryIndex(), Faults()
    for number, new in enumerate(queries):
        if earlier := index.find(new.query, new.query_id):
            by_id = new.query_id is not None and new.query_id == queries[earlier[0]].query_id
            same = f"the query_id {new.query_id!r}" if by_id else f"{new.query!r:.100}, apart from case and spacing,"
            faults.add(Fault(f"{same} repeats queries[{earlier[0]}]; give each query once", f"queries[{number}]"))
        index.add(new.query, new.query_id)
    faults.fail_if_any()
