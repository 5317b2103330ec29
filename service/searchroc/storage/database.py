"""Connections and transactions, set up so that a commit is on disk and an outage is one clear error."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, exc, make_url

from searchroc.errors import DatabaseUnavailable, IncompatibleDatabase, InvalidInput, lacking_extra

logger = logging.getLogger(__name__)

# Another replica may hold a collection's lock for as long as it takes to merge a large import.
_LOCK_TIMEOUTS = 12
_REWRITE_HOURS = 24
_POSTGRESQL_WRITERS = 10  # half the pool
_OLDEST_SQLITE = (3, 33)  # for UPDATE … FROM. RHEL 9 has 3.34, so RETURNING, from 3.35, is not to be used

# PostgreSQL's codes for a read-only standby, and for a table that is missing, as it is during a restore.
_OUTAGE_STATES = ("25006", "42P01")
_PRIVILEGE_STATES = ("42501", "3F000")  # the second: no schema that the user may create tables in

# These change when a backup is restored, by whatever means. pg_restore builds the index after loading all rows.
_IDENTITY = {
    "sqlite": "PRAGMA schema_version",
    "postgresql": "SELECT pg_postmaster_start_time(), pg_relation_filenode(to_regclass('reports_id'))",
}


def parse_url(text: str) -> URL:
    """A SQLite or PostgreSQL URL; anything without a scheme is the path of a SQLite file."""
    try:
        url = make_url(text) if "://" in text else URL.create("sqlite", database=text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise InvalidInput("the database must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME")
    if url.database in (None, "", ":memory:"):
        raise InvalidInput("a database in memory would lose every report; name a file, as in sqlite:///searchroc.db")
    return url


def checkpoint(connection: Connection) -> None:
    """Copies SQLite's log into the database. A commit would do so itself, while reports still wait for their turn."""
    if connection.dialect.name == "sqlite":
        with suppress(exc.OperationalError), connection.begin():  # a failure only leaves the copying to a later commit
            connection.exec_driver_sql("PRAGMA main.wal_checkpoint(PASSIVE)").all()


class Database:
    def __init__(self, url: str, *, timeout: float = 5, on_restore: Callable[[], None] = lambda: None) -> None:
        """`on_restore` is called when a read finds that the data may have been replaced by a backup."""
        self.url = parse_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise IncompatibleDatabase(
                f"this Python has SQLite {sqlite3.sqlite_version}, and searchroc needs "
                f"{'.'.join(map(str, _OLDEST_SQLITE))} or later; use a newer Python, or PostgreSQL"
            )
        self._timeout, self._on_restore = timeout, on_restore
        self._identity: object = None
        self._held_open = ExitStack()
        # SQLite has one writer. Ours take turns here, so only another process can time them out.
        # They wait without a connection, which leaves some for health checks and analyses.
        self._turn = threading.Semaphore(1 if self.is_sqlite else _POSTGRESQL_WRITERS)
        arguments: dict[str, Any] = (
            {"timeout": timeout, "isolation_level": None}
            if self.is_sqlite
            else {"connect_timeout": max(2, round(timeout)), "tcp_user_timeout": 30_000, "client_encoding": "utf8"}
        )
        try:
            self.engine = create_engine(
                self.url,
                connect_args=arguments,
                hide_parameters=True,
                pool_pre_ping=not self.is_sqlite,
                pool_use_lifo=True,
                max_overflow=15,
            )
        except ImportError as error:
            raise lacking_extra("postgresql", error) from error
        event.listen(self.engine, "connect", self._set_up_sqlite if self.is_sqlite else self._set_up_postgresql)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """For work that spans several transactions."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = getattr(error, "orig", error)
            if getattr(cause, "sqlstate", None) in _PRIVILEGE_STATES:
                reason = "the database user lacks a privilege: make that user the owner of the database and its tables"
            elif self._is_outage(cause):
                reason = "the database is down, locked or full"
            else:
                raise
            driver_message = str(cause).partition("\n")[0]
            logger.warning("database unavailable: %s", driver_message)
            raise DatabaseUnavailable(reason, driver_message) from cause

    @contextmanager
    def reading(self, connection: Connection | None = None) -> Iterator[Connection]:
        """A transaction that sees one moment. It may write temporary tables."""
        with nullcontext(connection) if connection else self.connect() as active, active.begin():
            active.exec_driver_sql("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            if connection is None:
                self._notice_restore(active)
            yield active

    @contextmanager
    def writing(self, connection: Connection | None = None) -> Iterator[Connection]:
        with self._turn, nullcontext(connection) if connection else self.connect() as active, active.begin():
            if self.is_sqlite:
                active.exec_driver_sql("BEGIN IMMEDIATE")
            yield active

    @contextmanager
    def deleting(self) -> Iterator[Connection]:
        """A write that removes what a user wants gone. It leaves SQLite's files too."""
        with self.writing() as connection:
            yield connection
        self.drop_old_pages()

    def drop_old_pages(self, *, rewrite: bool = False) -> None:
        """Empties SQLite's log, which still holds what was just deleted.

        SQLite overwrites a deleted row, but not the stray copies that it left when it moved rows between pages. Only
        rewriting the file removes those. That is slow, so without `rewrite` it is put off for a day.
        """
        if not self.is_sqlite:
            return
        with suppress(DatabaseUnavailable), self._turn, self.connect() as connection:
            execute, hour = connection.exec_driver_sql, int(time.time() // 3600)
            try:
                execute("PRAGMA busy_timeout=1000")  # writers wait meanwhile
                # The file's header keeps the hour by which it must be rewritten, so a restart does not forget it.
                due = hour if rewrite else execute("PRAGMA user_version").scalar() or hour + _REWRITE_HOURS
                execute(f"PRAGMA user_version={due}")
                is_emptied = not execute("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
                if due <= hour and is_emptied:
                    execute("VACUUM")
                    if not execute("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
                        execute("PRAGMA user_version=0")
            finally:
                connection.invalidate()  # the next user needs the usual timeout

    def finish_deletions(self, *, at_once: bool = False) -> None:
        """What `drop_old_pages` put off, or a long reader or a full disk kept it from doing."""
        with self.reading() as connection:
            is_pending = self.is_sqlite and connection.exec_driver_sql("PRAGMA user_version").scalar()
        if is_pending:
            self.drop_old_pages(rewrite=at_once)

    def hold_open(self) -> None:
        """SQLite removes its shared-memory file with the last connection, and a full disk has no room for a new one."""
        if self.is_sqlite:
            self._held_open.enter_context(self.connect()).exec_driver_sql(_IDENTITY["sqlite"]).all()

    def close(self) -> None:
        self._held_open.close()
        self.engine.dispose()

    def _notice_restore(self, connection: Connection) -> None:
        identity = connection.exec_driver_sql(_IDENTITY[connection.dialect.name]).one()
        if identity != self._identity:
            self._on_restore()
            self._identity = identity

    def _is_outage(self, error: BaseException) -> bool:
        driver = self.engine.dialect.loaded_dbapi
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
            return False  # a faulty statement, which sending again cannot mend
        unreadable_file = type(error) is sqlite3.DatabaseError
        down = isinstance(error, driver.OperationalError | driver.InterfaceError | exc.TimeoutError)
        return down or unreadable_file or getattr(error, "sqlstate", None) in _OUTAGE_STATES

    def _set_up_sqlite(self, connection: sqlite3.Connection, _: object) -> None:
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.OperationalError as error:
                # The one statement that ignores the busy timeout, when two processes open a new file.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")  # on macOS, a plain fsync stops at the disk's own cache
        connection.execute("PRAGMA secure_delete=OFF")
        connection.execute("PRAGMA main.secure_delete=ON")  # erased reports are overwritten
        connection.execute("PRAGMA journal_size_limit=67108864")

    def _set_up_postgresql(self, connection: Any, _: object) -> None:
        if connection.info.parameter_status("server_encoding") == "SQL_ASCII":
            connection.close()
            raise IncompatibleDatabase(
                "the database's encoding is SQL_ASCII, and searchroc needs UTF8; "
                "make one with: createdb --encoding=UTF8 --template=template0 NAME"
            )
        connection.execute(f"SET lock_timeout = {round(self._timeout * _LOCK_TIMEOUTS * 1000)}")
        connection.execute(
            "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
        )
        connection.commit()
