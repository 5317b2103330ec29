"""Many rows in one call to the driver. Each call releases the GIL, and must then wait to get it back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, takewhile
from typing import Any, TypeVar

from sqlalchemy import BigInteger, ColumnElement, Connection, LargeBinary, Select, Table, Text, cast, func, literal

from searchroc import limits

T = TypeVar("T")

CHUNK = 1_000  # rows; with 25 columns, within SQLite's 32,766 parameters


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def chunks_of_text(items: Iterable[T], texts_of: Callable[[T], object]) -> Iterator[list[T]]:
    """Like `chunks`, but a chunk also ends once its texts, or lists of texts, may fill a page."""
    chunk, characters = [], 0
    for item in items:
        chunk.append(item)
        characters += len(str(texts_of(item)))
        if len(chunk) == CHUNK or 4 * characters >= limits.PAGE_BYTES:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row has a value for every column, in the table's order."""
    names = ", ".join(table.columns.keys())
    if connection.dialect.name == "sqlite":
        marks = f"({','.join('?' * len(table.columns))})"
        for chunk in chunks(rows):
            statement = f"INSERT INTO {table.name} ({names}) VALUES {','.join([marks] * len(chunk))}"
            connection.exec_driver_sql(statement, tuple(chain.from_iterable(chunk)))
    elif rows:
        driver: Any = connection.connection.driver_connection
        with driver.cursor() as cursor, cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def size_in_bytes(connection: Connection, *texts: ColumnElement[Any]) -> ColumnElement[int]:
    is_sqlite = connection.dialect.name == "sqlite"
    lengths = (func.length(cast(text, LargeBinary)) if is_sqlite else func.octet_length(text) for text in texts)
    return sum((func.coalesce(length, 0) for length in lengths), literal(0, BigInteger))


def rows_within_bytes(connection: Connection, statement: Select[*tuple[Any, ...]], *texts: ColumnElement[Any]) -> int:
    """How many of the statement's first rows hold no more than a page of these texts; at least 1."""
    with connection.execute(statement.with_only_columns(size_in_bytes(connection, *texts))) as sizes:
        return max(1, len(list(takewhile(lambda total: total <= limits.PAGE_BYTES, accumulate(sizes.scalars())))))


def joined(column: ColumnElement[Any], separator: str = ",") -> ColumnElement[str]:
    """A column's values as one text. Several of these in one query list the rows in one order."""
    return func.aggregate_strings(cast(column, Text), separator)
