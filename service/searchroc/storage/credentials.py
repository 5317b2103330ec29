"""The rows of API keys, of the dashboard's sessions and of the service's own secrets."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, text, update

from searchroc.storage.rows import now_micros
from searchroc.storage.tables import api_keys, secrets, sessions


class KeyRow(NamedTuple):
    id: str
    digest: str
    role: str
    collection: str | None
    label: str | None
    created_at: int
    revoked_at: int | None


def all_keys(connection: Connection) -> list[KeyRow]:
    return [KeyRow(*row) for row in connection.execute(select(api_keys).order_by(api_keys.c.created_at))]


def lock_keys(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(text("LOCK TABLE api_keys IN EXCLUSIVE MODE"))


def add_key(connection: Connection, key: KeyRow) -> None:
    connection.execute(insert(api_keys).values(key._asdict()))


def revoke_key(connection: Connection, key_id: str) -> None:
    active = update(api_keys).where(api_keys.c.id == key_id, api_keys.c.revoked_at.is_(None))
    connection.execute(active.values(revoked_at=now_micros()))


def is_revoked_submit_key(connection: Connection, key_id: str | None) -> bool:
    revoked_at = select(api_keys.c.revoked_at).where(api_keys.c.id == key_id, api_keys.c.role == "submit")
    return connection.scalar(revoked_at) is not None


def revoke_keys_of(connection: Connection, collection: str) -> int:
    active = update(api_keys).where(api_keys.c.collection == collection, api_keys.c.revoked_at.is_(None))
    return connection.execute(active.values(revoked_at=now_micros())).rowcount


def move_keys(connection: Connection, collection: str, new_name: str) -> int:
    theirs = update(api_keys).where(api_keys.c.collection == collection)
    return connection.execute(theirs.values(collection=new_name)).rowcount


def find_secret(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(secrets.c.value).where(secrets.c.name == name))
    return value


def offer_secret(connection: Connection, name: str, value: str) -> str:
    """Stores the value unless another process was first, and gives the one that stands."""
    statement = text("INSERT INTO secrets (name, value) VALUES (:name, :value) ON CONFLICT DO NOTHING")
    connection.execute(statement, {"name": name, "value": value})
    return find_secret(connection, name) or value


def add_session(connection: Connection, digest: str, key_id: str, expires_at: int, *, most_for_a_key: int) -> None:
    """Also removes the expired sessions, and the key's oldest beyond the limit."""
    connection.execute(insert(sessions).values(digest=digest, key_id=key_id, expires_at=expires_at))
    newest_first = select(sessions.c.digest).where(sessions.c.key_id == key_id).order_by(sessions.c.expires_at.desc())
    surplus = sessions.c.digest.in_(newest_first.offset(most_for_a_key))
    connection.execute(delete(sessions).where(surplus | (sessions.c.expires_at <= now_micros())))


def is_session_open(connection: Connection, digest: str) -> bool:
    expires_at = connection.scalar(select(sessions.c.expires_at).where(sessions.c.digest == digest))
    return expires_at is not None and now_micros() < expires_at


def remove_session(connection: Connection, digest: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.digest == digest))
