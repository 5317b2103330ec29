"""Takes a wording out of query sets and their runs, those kept for an undo included. Erasing needs the lock.

Replicas cache what they compute under a set's id and a run's seq, so a set or run that loses a query gets a new one.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import Connection, Table, delete, insert, select

from searchroc.descriptors.wordings import wording_of
from searchroc.storage import query_sets, runs, tables
from searchroc.storage.bulk import chunks, insert_rows
from searchroc.storage.query_sets import SetRow
from searchroc.storage.rows import CollectionRow
from searchroc.storage.runs import BLOCK, Answer, Rankings, RunRow

_READ_AT_ONCE = 16 * BLOCK


def erase_wording(connection: Connection, collection: CollectionRow, query: str, *, dry_run: bool) -> int:
    """Says how many sets held it. A set that held nothing else goes, with its runs."""
    wording, found = wording_of(query), 0
    for query_set in query_sets.find_all(connection, collection, replaced=True):
        kept = [wording_of(each.query) != wording for each in query_sets.queries_of(connection, query_set)]
        found += not all(kept)
        if dry_run or all(kept):
            continue
        if any(kept):
            _rebuild(connection, query_set, kept, wording)
        else:
            runs.remove_with_set(connection, query_set)
    return found


def _rebuild(connection: Connection, query_set: SetRow, kept: list[bool], wording: str) -> None:
    c = tables.set_queries.c
    stored = select(tables.set_queries).where(c.collection_id == query_set.collection_id, c.set_id == query_set.id)
    queries = [row for row in connection.execute(stored.order_by(c.position)) if kept[row.position]]
    old_runs = runs.find_all(connection, query_set)
    query_sets.remove(connection, query_set)
    counts = {"size": len(queries), "known_items": sum(row.wanted is not None for row in queries)}
    set_id = _renumbered(connection, tables.query_sets, query_set._asdict() | counts)
    rows = [(query_set.collection_id, set_id, position, *row[3:]) for position, row in enumerate(queries)]
    insert_rows(connection, tables.set_queries, rows)
    for run in old_runs:
        _rebuild_run(connection, run, set_id, kept, wording)


def _rebuild_run(connection: Connection, run: RunRow, set_id: int, kept: list[bool], wording: str) -> None:
    old = runs.rankings_of(connection, run)
    new = Rankings(old.lengths[kept], old.failed[kept], old.milliseconds[kept], old.keys[np.repeat(kept, old.lengths)])
    connection.execute(delete(tables.runs).where(tables.runs.c.seq == run.seq))
    seq = _renumbered(connection, tables.runs, run._asdict() | new.counts() | {"set_id": set_id})
    owner = {"collection_id": run.collection_id, "run_seq": seq}
    connection.execute(insert(tables.run_rankings), owner | new.packed())
    for block, answers in enumerate(chunks(_kept_answers(connection, run, kept, wording), BLOCK)):
        connection.execute(insert(tables.run_answers), owner | {"block": block, "answers": runs.pack_answers(answers)})
    runs.remove(connection, run._replace(import_id=None))  # its import lives on in the new one


def _kept_answers(connection: Connection, run: RunRow, kept: list[bool], wording: str) -> Iterator[Answer]:
    """An engine's error may quote a query, and in an outage one error stands for many."""
    quoted = re.compile(rf"(?<!\w){re.escape(wording)}(?!\w)")
    for positions in chunks(np.flatnonzero(kept).tolist(), _READ_AT_ONCE):
        for _, answer in sorted(runs.answers_of(connection, run, positions).items()):
            is_quoted = answer.error and quoted.search(wording_of(answer.error))
            yield answer._replace(error="the engine's message was erased") if is_quoted else answer


def _renumbered(connection: Connection, table: Table, values: dict[str, Any]) -> int:
    """Inserts the row under a new key."""
    values = {name: value for name, value in values.items() if name not in table.primary_key.columns}
    key: Any = connection.execute(insert(table).values(values)).inserted_primary_key
    return int(key[0])
