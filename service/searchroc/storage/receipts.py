"""The rows that say which of the dashboard's forms were sent, and what each was answered."""

from sqlalchemy import Connection, Row, delete, select, text, update

from searchroc.storage.rows import now_micros
from searchroc.storage.tables import receipts


def claim(connection: Connection, digest: str, expires_at: int) -> bool:
    """True for the first to ask."""
    drop_expired(connection)
    statement = text("INSERT INTO receipts (digest, expires_at) VALUES (:digest, :expires_at) ON CONFLICT DO NOTHING")
    return bool(connection.execute(statement, {"digest": digest, "expires_at": expires_at}).rowcount)


def fill(connection: Connection, digest: str, sealed: bytes, expires_at: int) -> None:
    connection.execute(update(receipts).where(receipts.c.digest == digest).values(sealed=sealed, expires_at=expires_at))


def release(connection: Connection, digest: str) -> None:
    connection.execute(delete(receipts).where(receipts.c.digest == digest))


def drop_expired(connection: Connection) -> None:
    connection.execute(delete(receipts).where(receipts.c.expires_at <= now_micros()))


def drop_finished(connection: Connection) -> int:
    """For an erasure. They are sealed, so there is no telling which of them quote what was erased."""
    return connection.execute(delete(receipts).where(receipts.c.sealed.is_not(None))).rowcount


def find(connection: Connection, digest: str) -> Row[bytes | None] | None:
    """Its `sealed` is None while the form is being carried out."""
    statement = select(receipts.c.sealed).where(receipts.c.digest == digest, receipts.c.expires_at > now_micros())
    return connection.execute(statement).first()
