"""Reporters' names as keyed hashes, so that the database tells who answered alike but not who they are."""

import hashlib
import re
import secrets
import unicodedata

from pydantic import SecretStr

from searchroc.errors import IncompatibleDatabase
from searchroc.storage import credentials
from searchroc.storage.database import Database

_SECRET_NAME = "reporter"
_HELD_OUTSIDE = "check:"
_SHOWN = re.compile(r"hash:([0-9a-f]{16})")


class Pseudonyms:
    def __init__(self, secret: str) -> None:
        self._key = hashlib.sha256(secret.encode()).digest()

    @classmethod
    def of(cls, database: Database, configured: SecretStr | None) -> "Pseudonyms":
        """The database keeps a random secret, or, if the operator holds one, only the means to recognise it."""
        given = configured.get_secret_value() if configured else None
        offered = _HELD_OUTSIDE + _check_value(given) if given else secrets.token_hex(32)
        with database.reading() as connection:
            stored = credentials.find_secret(connection, _SECRET_NAME)
        if stored is None:
            with database.writing() as connection:
                stored = credentials.offer_secret(connection, _SECRET_NAME, offered)
        if given and stored in (offered, given):
            return cls(given)
        if not given and not stored.startswith(_HELD_OUTSIDE):
            return cls(stored)
        # With another secret, erasing a reporter would silently miss their earlier reports.
        cure = "set it to its first value" if stored.startswith(_HELD_OUTSIDE) else "unset it"
        raise IncompatibleDatabase(f"this database was started with another SEARCHROC_REPORTER_SECRET; {cure}")

    def hash(self, reporter: str) -> int:
        """A hash as `show` writes it stands for itself, so that exports import back."""
        if shown := _SHOWN.fullmatch(reporter):
            digest = bytes.fromhex(shown[1])
        else:
            name = unicodedata.normalize("NFC", reporter)  # an accent may be typed in two ways
            digest = hashlib.blake2b(name.encode(), key=self._key, digest_size=8).digest()
        return int.from_bytes(digest, signed=True) or 1  # a snapshot reads 0 as no reporter

    def hash_search(self, identity: bytes, bits: int) -> int:
        """Of a log's line or a search's id, so that it is recognised without being kept."""
        digest = hashlib.blake2b(identity, key=self._key, digest_size=8, person=b"search").digest()
        return int.from_bytes(digest) >> (64 - bits)


def show(hashed: int | None) -> str | None:
    return None if hashed is None else "hash:" + hashed.to_bytes(8, signed=True).hex()


def _check_value(secret: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", secret.encode(), b"searchroc reporter secret", 100_000).hex()
