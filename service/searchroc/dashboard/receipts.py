"""What a form was answered, kept for a while, so that sending it again repeats the answer and not the deed.

A receipt is in the database, since the second click may reach another replica. It may hold a new key or a reader's
words, so it is sealed with its ticket, which only the browser has.
"""

import hashlib
import secrets
import time
import zlib
from collections.abc import Callable

from pydantic import BaseModel, Field

from searchroc.errors import Conflict, Fault
from searchroc.storage import receipts
from searchroc.storage.database import Database
from searchroc.storage.rows import MICROS_A_DAY, now_micros

KEPT_MINUTES = 15
_WAIT_SECONDS, _POLL_SECONDS = 50, 0.05  # less than proxies usually wait
_SALT_BYTES = 16


class Receipt(BaseModel):
    address: str
    """Of the page that shows it."""
    key_id: str | None
    """Nobody else is shown it."""
    status: int = 200
    cookies: list[str] = Field(default=[])
    page: str | None = None
    """A whole page with the form's result. Without one, the page at the address is shown with the following."""
    notice: str = ""
    complaint: str = ""
    faults: list[Fault] = Field(default=[])
    entered: dict[str, str] = Field(default={})


def once(database: Database, ticket: str, act: Callable[[], Receipt | None]) -> Receipt | None:
    """Acts for the first request with this ticket. The others get its receipt, or act too if it left none."""
    digest = _digest(ticket)
    while True:
        with database.writing() as connection:
            if receipts.claim(connection, digest, now_micros() + MICROS_A_DAY):
                break
        if earlier := awaited(database, ticket):
            return earlier
    receipt = None
    try:
        receipt = act()
    finally:
        with database.writing() as connection:
            if receipt is None:
                receipts.release(connection, digest)
            else:
                salt = secrets.token_bytes(_SALT_BYTES)
                sealed = salt + _sealed(ticket, salt, zlib.compress(receipt.model_dump_json().encode()))
                receipts.fill(connection, digest, sealed, now_micros() + KEPT_MINUTES * 60_000_000)
    return receipt


def awaited(database: Database, ticket: str) -> Receipt | None:
    """Waits while the form is being carried out. None if it never was, or long ago."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        with database.reading() as connection:
            row = receipts.find(connection, _digest(ticket))
        if row is None:
            return None
        if row.sealed is not None:
            salt, sealed = row.sealed[:_SALT_BYTES], row.sealed[_SALT_BYTES:]
            return Receipt.model_validate_json(zlib.decompress(_sealed(ticket, salt, sealed)))
        time.sleep(_POLL_SECONDS)
    raise Conflict("this form was sent already, and has not finished; look in a while whether it took effect")


def _digest(ticket: str) -> str:
    return hashlib.sha256(f"receipt {ticket}".encode(errors="replace")).hexdigest()


def _sealed(ticket: str, salt: bytes, content: bytes) -> bytes:
    """Also unseals. SHAKE's output is the key stream. The salt keeps it new when a form is sent again later."""
    pad = hashlib.shake_256(salt + f"seal {ticket}".encode(errors="replace")).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(pad)).to_bytes(len(content))
