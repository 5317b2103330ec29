"""Creating, reading, changing and removing collections."""

import time
from typing import Any

from sqlalchemy import Connection

from searchroc.access.keys import FRESH_SECONDS, Caller
from searchroc.descriptors.analyzers import RULES_STAMP
from searchroc.descriptors.space import Space
from searchroc.errors import Conflict, Forbidden, InvalidInput
from searchroc.measures import counted_measure
from searchroc.reports.erasure import apply_retention
from searchroc.schemas.collections import Collection, CollectionChange, CollectionList, NewCollection
from searchroc.service import Service
from searchroc.storage import collections, credentials, receipts
from searchroc.storage.rows import CollectionRow, from_micros

_FIXED_BY_REPORTS = ("name", "analyzer", "vocabulary", "dimensions")
_NEVER_NULL = ("name", "analyzer", "measure", "threshold")


def create_collection(service: Service, new: NewCollection, caller: Caller, *, simulated: bool = False) -> Collection:
    _check_may_name(caller, new.name)
    space = Space(new.analyzer, new.vocabulary, new.dimensions)
    values = new.model_dump(exclude={"vocabulary"}) | {
        "dimensions": space.fixed_dimensions,
        "rules_stamp": RULES_STAMP,
        "measure": counted_measure(new.measure).name,
    }
    with service.database.writing() as connection:
        row = collections.create(connection, simulated=simulated, **values)
        collections.set_vocabulary(connection, row, new.vocabulary)
        return _described(connection, row)


def read_collection(service: Service, name: str) -> Collection:
    with service.database.reading() as connection:
        return _described(connection, collections.find(connection, name))


def list_collections(service: Service, caller: Caller) -> CollectionList:
    with service.database.reading() as connection:
        rows = [row for row in collections.find_all(connection) if caller.may_touch(row.name)]
        return CollectionList(items=[_described(connection, row) for row in rows])


def change_collection(service: Service, name: str, change: CollectionChange, caller: Caller) -> Collection:
    values = change.model_dump(exclude_unset=True)
    for field in _NEVER_NULL:
        if values.get(field, "") is None:
            raise InvalidInput.at(field, "it cannot be null; leave it out to keep it")
    if change.measure is not None:
        values["measure"] = counted_measure(change.measure).name
    _check_may_name(caller, change.name or name)
    with service.database.writing() as connection:
        row = collections.find(connection, name, lock=True)
        current = _described(connection, row)
        if fixed := [
            field for field in _FIXED_BY_REPORTS if field in values and values[field] != getattr(current, field)
        ]:
            if row.scored_count or row.pending_count:
                raise Conflict(
                    f"{', '.join(fixed)} cannot change once a collection has reports; "
                    "change the analyzer with `reanalyze`, or create another collection, and export and import them"
                )
            values |= _redefine(connection, row, current, values)
        values.pop("vocabulary", None)
        if values:
            row = collections.change(connection, row, **values)
        moved_keys = row.name != name and credentials.move_keys(connection, name, row.name)
    if moved_keys:
        time.sleep(FRESH_SECONDS)
    if change.retention_days:
        apply_retention(service, row)
    return read_collection(service, row.name)


def delete_collection(service: Service, name: str) -> None:
    """Its keys end with it, so that they open no later collection of that name."""
    with service.database.deleting() as connection:
        collections.remove(connection, collections.find(connection, name, lock=True))
        revoked_keys = credentials.revoke_keys_of(connection, name)
        receipts.drop_finished(connection)
    service.cache.forget(name)
    if revoked_keys:
        time.sleep(FRESH_SECONDS)


def _redefine(
    connection: Connection, row: CollectionRow, current: Collection, values: dict[str, Any]
) -> dict[str, Any]:
    vocabulary = values.get("vocabulary", current.vocabulary)
    # With a vocabulary, before or after, the stored dimensions are only its length.
    dimensions = values.get("dimensions", None if vocabulary or current.vocabulary else current.dimensions)
    space = Space(values.get("analyzer", current.analyzer), vocabulary, dimensions)
    collections.set_vocabulary(connection, row, vocabulary)
    return {
        "dimensions": space.fixed_dimensions,
        "rules_stamp": RULES_STAMP,
        "space_revision": row.space_revision + 1,
    }


def _check_may_name(caller: Caller, name: str) -> None:
    if not caller.may_touch(name):
        raise Forbidden(f"this key is limited to the collection {caller.collection!r}")


def _described(connection: Connection, row: CollectionRow) -> Collection:
    return Collection(
        **{field: getattr(row, field) for field in (*_NEVER_NULL, "dimensions", "retention_days", "simulated")},
        vocabulary=collections.vocabulary_of(connection, row),
        created_at=from_micros(row.created_at),
        reports=row.scored_count,
        pending=row.pending_count,
        documents=row.document_count,
    )
