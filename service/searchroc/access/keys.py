"""API keys and the dashboard's sessions: who a caller is, and what a role may do.

The database decides whether a session is open, so signing out holds on every replica and against a copied cookie.
It keeps only a digest of the cookie, so a backup opens no session.
"""

import hashlib
import hmac
import secrets
import threading
import time
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Literal, cast

from searchroc.errors import DatabaseUnavailable, Forbidden, NotFound
from searchroc.settings import Settings
from searchroc.storage import credentials
from searchroc.storage.credentials import KeyRow
from searchroc.storage.database import Database
from searchroc.storage.rows import now_micros

Role = Literal["admin", "staff", "read", "submit"]

# How long a process trusts its copy of the keys. A change waits this long before it is reported done.
FRESH_SECONDS = 0.25
DEMO_COLLECTION = "demo"


@dataclass(frozen=True)
class Caller:
    role: Role
    key_id: str | None = None
    collection: str | None = None
    """The only one that the key may touch."""

    @property
    def is_public(self) -> bool:
        """A submit key stands in a search page, so every reader has it."""
        return self.role == "submit"

    def has_role(self, wanted: str) -> bool:
        """Staff may also read and submit."""
        return self.role in ("admin", wanted) or (self.role == "staff" and wanted != "admin")

    def check_may_send(self, origin: str) -> None:
        if self.role == "staff" and origin != "staff":
            raise Forbidden("a staff key sends only staff judgements; give `origin` as staff")
        if self.is_public and origin == "staff":
            raise Forbidden("a submit key sends only readers' reports; judge with a staff key")

    def may_touch(self, collection: str) -> bool:
        return self.collection in (None, collection)


LOCAL_OPERATOR = Caller("admin")


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str | None) -> bool:
    address = parse_address(host or "")
    return host == "localhost" or (address is not None and address.is_loopback)


def _digest(key: str) -> str:
    # A key is long and random, so a fast hash leaves nothing to guess.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class KnownKeys:
    callers: dict[str, Caller]
    """By the key's digest."""
    required: bool
    """Revoking the last key must not open the service, so one that was ever made counts."""

    def caller_for(self, key: str) -> Caller | None:
        return self.callers.get(_digest(key))


class KeyRing:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self._lock = threading.Lock()
        self._outcome: KnownKeys | DatabaseUnavailable | None = None
        self._fresh_until = 0.0
        self._built_in: dict[str, Caller] = {}
        # Behind a container's port, even a stranger's request may seem to come from this machine.
        self._always_required = settings.admin_key is not None or not is_loopback(settings.host)
        self.seen_required = self._always_required
        if settings.admin_key:
            self._built_in[_digest(settings.admin_key.get_secret_value())] = Caller("admin", "environment")
        # Lets the demo's search page answer in its own collection when other keys are required.
        self.demo_key = secrets.token_urlsafe(24) if settings.demo else None
        if self.demo_key:
            self._built_in[_digest(self.demo_key)] = Caller("submit", "demo", DEMO_COLLECTION)

    def fresh(self) -> KnownKeys | None:
        """Without touching the database; None when `load` is needed."""
        fresh, outcome = time.monotonic() < self._fresh_until, self._outcome
        return outcome if fresh and isinstance(outcome, KnownKeys) else None

    def load(self) -> KnownKeys:
        with self._lock:
            if self._outcome is None or time.monotonic() >= self._fresh_until:
                started = time.monotonic()
                try:
                    self._outcome = self._read()
                except DatabaseUnavailable as error:
                    # Those waiting behind a slow failure share it rather than each repeat it.
                    self._outcome, started = error, time.monotonic()
                self._fresh_until = started + FRESH_SECONDS
            if isinstance(self._outcome, DatabaseUnavailable):
                raise DatabaseUnavailable(self._outcome.reason, self._outcome.driver_message)
            return self._outcome

    def _read(self) -> KnownKeys:
        rows = list_keys(self.database)
        active = (row for row in rows if row.revoked_at is None)
        stored = {row.digest: Caller(cast(Role, row.role), row.id, row.collection) for row in active}
        self.seen_required = bool(rows) or self._always_required
        return KnownKeys(stored | self._built_in, self.seen_required)


def list_keys(database: Database) -> list[KeyRow]:
    with database.reading() as connection:
        return credentials.all_keys(connection)


def _new_key(role: Role, collection: str | None, label: str | None) -> tuple[str, KeyRow]:
    key_id = secrets.token_hex(4)
    key = f"sroc_{key_id}_{secrets.token_hex(24)}"
    return key, KeyRow(key_id, _digest(key), role, collection, label, now_micros(), None)


def create_key(database: Database, role: Role, collection: str | None = None, label: str | None = None) -> str:
    """The key itself, which is not stored and cannot be shown again."""
    key, row = _new_key(role, collection, label)
    with database.writing() as connection:
        credentials.add_key(connection, row)
    time.sleep(FRESH_SECONDS)
    return key


def create_first_key(database: Database, label: str) -> str | None:
    """An admin key if none was ever made. Of two callers at once, one gets it."""
    key, row = _new_key("admin", None, label)
    with database.writing() as connection:
        credentials.lock_keys(connection)
        if credentials.all_keys(connection):
            return None
        credentials.add_key(connection, row)
    time.sleep(FRESH_SECONDS)
    return key


def revoke_key(database: Database, id_or_key: str) -> KeyRow:
    with database.writing() as connection:
        for row in credentials.all_keys(connection):
            if id_or_key == row.id or _digest(id_or_key) == row.digest:
                credentials.revoke_key(connection, row.id)
                break
        else:
            raise NotFound("there is no such key; `searchroc keys list` shows their ids")
    time.sleep(FRESH_SECONDS)
    return row


SESSION_SECONDS = 12 * 3600
SESSIONS_OF_A_KEY = 1000


def open_session(database: Database, known: KnownKeys, key: str) -> str | None:
    """The token for the cookie, or None if this key may not sign in."""
    caller = known.caller_for(key)
    if caller is None or caller.key_id is None or caller.is_public:
        return None
    expires_at = now_micros() + SESSION_SECONDS * 1_000_000
    token = f"{caller.key_id}.{expires_at}.{secrets.token_hex(24)}"
    _, digest = _claim(known, token)
    with database.writing() as connection:
        credentials.add_session(connection, digest, caller.key_id, expires_at, most_for_a_key=SESSIONS_OF_A_KEY)
    return token


def session_caller(database: Database, known: KnownKeys, token: str) -> Caller | None:
    caller, digest = _claim(known, token)
    if caller is None:
        return None
    with database.reading() as connection:
        return caller if credentials.is_session_open(connection, digest) else None


def close_session(database: Database, known: KnownKeys, token: str) -> None:
    if session_caller(database, known, token):
        with database.writing() as connection:
            credentials.remove_session(connection, _claim(known, token)[1])


def _claim(known: KnownKeys, token: str) -> tuple[Caller | None, str]:
    """Whom the token names, and its digest. That depends on the key, since the admin key of the settings can change."""
    for key_digest, caller in known.callers.items():
        if caller.key_id == token.partition(".")[0]:
            return caller, hmac.new(key_digest.encode(), token.encode(errors="replace"), "sha256").hexdigest()
    return None, ""
