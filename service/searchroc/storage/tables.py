"""The schema as the code sees it. The migrations build it, and a test keeps the two equal.

Times are microseconds since 1970 in UTC. There are no foreign keys: every write holds its collection's
row lock, which already rules out orphans, and a check for each row would slow imports.
A table with a `collection_id` is emptied of a collection's rows when that collection is deleted.

A report or a document carries the `import_id` of the import that last wrote it. So nothing is copied of the rows that
an import creates or leaves alone, only the earlier versions of those that it replaces or removes.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

metadata = MetaData()

# Ids are opaque, so PostgreSQL compares their bytes, as SQLite does; it is also much faster.
Opaque = Text().with_variant(Text(collation="C"), "postgresql")

collections = Table(
    "collections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Opaque, nullable=False),
    Column("analyzer", Text, nullable=False),
    Column("dimensions", Integer),
    Column("measure", Text, nullable=False),
    Column("threshold", Double, nullable=False),
    Column("retention_days", Integer),
    Column("simulated", Boolean, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    # Each counts changes: to the analyzer, vocabulary or dimensions; to the reports; to the documents.
    Column("space_revision", BigInteger, nullable=False, server_default="0"),
    Column("revision", BigInteger, nullable=False, server_default="0"),
    Column("catalogue_revision", BigInteger, nullable=False, server_default="0"),
    Column("last_seq", BigInteger, nullable=False, server_default="0"),
    # Later reports' descriptors have their rows in `descriptors`, but are not yet in `uses`.
    Column("counted_seq", BigInteger, nullable=False, server_default="0"),
    Column("scored_count", BigInteger, nullable=False, server_default="0"),
    Column("pending_count", BigInteger, nullable=False, server_default="0"),
    Column("descriptor_count", BigInteger, nullable=False, server_default="0"),
    Column("document_count", BigInteger, nullable=False, server_default="0"),
    Column("rules_stamp", Integer, nullable=False, server_default="1"),  # see descriptors/analyzers.py
    Column("catalogue_side", Integer, nullable=False, server_default="1"),  # 1 or -1: see documents.py
    # When an upgrade last gave reports other descriptors, and how many.
    Column("reanalyzed_at", BigInteger),
    Column("reanalyzed_reports", BigInteger),
    UniqueConstraint("name", name="collections_name"),
    sqlite_autoincrement=True,  # caches are keyed by id, so one is never reused
)

# Apart from its collection, whose row every write rewrites.
vocabularies = Table(
    "vocabularies",
    metadata,
    Column("collection_id", Integer, primary_key=True, autoincrement=False),
    Column("entries", Text, nullable=False),
)

reports = Table(
    "reports",
    metadata,
    Column("collection_id", Integer, nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("id", Opaque, nullable=False),
    Column("relevant", Boolean, nullable=False),
    Column("reported_at", BigInteger, nullable=False),
    # Null while the report waits for its document.
    Column("a", Integer),
    Column("b", Integer),
    Column("c", Integer),
    Column("query_key", BigInteger, nullable=False),
    Column("reporter", BigInteger),
    Column("engine", Text),
    Column("rank", Integer),
    Column("from_run", Boolean, nullable=False),
    Column("grade", Double),
    Column("score", Double),
    Column("document_id", Opaque),
    Column("query_id", Text),
    Column("submitted_by", Text),  # the id of the key that sent it
    Column("from_catalogue", Boolean, nullable=False),
    # JSON, as sent or as catalogued.
    Column("query", Text, nullable=False),
    Column("document", Text),
    # Sorted and joined by tabs.
    Column("query_descriptors", Text, nullable=False),
    Column("document_descriptors", Text),
    Column("assumed", Boolean, nullable=False, server_default=false()),  # a run's result that nobody judged
    Column("scores", Text),  # JSON: numbers by name
    Column("import_id", Integer),  # the import that last wrote it
    Column("origin", Text, nullable=False, server_default="reader"),
    Column("origin_stated", Boolean),  # null if an upgrade settled it
    Column("max_grade", Double),  # of a staff grade only
    Column("version", BigInteger),  # orders its replacements
    PrimaryKeyConstraint("collection_id", "seq", name="reports_pkey"),
    Index("reports_id", "collection_id", "id", unique=True),
    Index(
        "reports_pending",
        "collection_id",
        "document_id",
        sqlite_where=text("a IS NULL"),
        postgresql_where=text("a IS NULL"),
    ),
    sqlite_with_rowid=False,
)

# The reports that each recent revision replaced or deleted. New ones are found by their seq.
changes = Table(
    "changes",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

# How often scored reports use each descriptor; the number of rows is N.
descriptors = Table(
    "descriptors",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("term", Opaque, primary_key=True),
    Column("uses", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

documents = Table(
    "documents",
    metadata,
    Column("catalogue_id", Integer, primary_key=True),  # the collection's id, or its negative
    Column("id", Opaque, primary_key=True),
    # JSON: the title, then the keywords.
    Column("content", Text, nullable=False),
    # JSON: author, year and the other fields that give no descriptors.
    Column("details", Text),
    Column("import_id", Integer),  # the import that last wrote it
    sqlite_with_rowid=False,
)

# Every id that was ever removed, other than by an undo. One that the catalogue holds again is not withdrawn.
removed_documents = Table(
    "removed_documents",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("id", Opaque, primary_key=True),
    sqlite_with_rowid=False,
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("collection", Text),
    Column("label", Text),
    Column("created_at", BigInteger, nullable=False),
    Column("revoked_at", BigInteger),
)

secrets = Table("secrets", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))


imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("collection_id", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("imported_at", BigInteger, nullable=False),
    Column("key_id", Text),
    Column("label", Text),
    Column("format", Text, nullable=False),
    Column("last_seq", BigInteger, nullable=False),  # the collection's, when the import began to write
    Column("created", BigInteger, nullable=False),
    Column("replaced", BigInteger, nullable=False),
    Column("removed", BigInteger, nullable=False),
    # Whether the tables below still hold its rows.
    Column("is_kept", Boolean, nullable=False),
    Column("undone_at", BigInteger),
    Column("query_set", Text),  # the name of the set that it made, or that its run is of
    Column("engine", Text),
    # Its file held every row of the imports up to this one, but for `listed_rows`. If null, it held only those.
    Column("repeats_all_up_to", Integer),
    Index("imports_collection", "collection_id", "id"),
    sqlite_autoincrement=True,  # an old id must never undo a new import
)

earlier_reports = Table(
    "earlier_reports",
    metadata,
    Column("replaced_by", Integer, nullable=False),
    *(
        Column(each.name, each.type, nullable=each.nullable, server_default="reader" if each.name == "origin" else None)
        for each in reports.c
    ),
    PrimaryKeyConstraint("collection_id", "id", "replaced_by", name="earlier_reports_pkey"),
    sqlite_with_rowid=False,
)

VERSION = ("content", "details", "import_id")
"""The columns in which two versions of a document differ."""

earlier_documents = Table(
    "earlier_documents",
    metadata,
    Column("replaced_by", Integer, nullable=False),
    Column("was_removed", Boolean, nullable=False),
    Column("collection_id", Integer, nullable=False),
    *(Column(column.name, column.type, nullable=column.nullable) for column in documents.c[("id", *VERSION)]),
    PrimaryKeyConstraint("collection_id", "replaced_by", "id", name="earlier_documents_pkey"),
    sqlite_with_rowid=False,
)

# The ids of stored rows that an import's file repeated, or of those that it omitted; see `storage.earlier_versions`.
listed_rows = Table(
    "listed_rows",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("import_id", Integer, primary_key=True),
    Column("id", Opaque, primary_key=True),
    sqlite_with_rowid=False,
)

# The pending reports that an import of documents scored.
scored_by_import = Table(
    "scored_by_import",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("import_id", Integer, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)


query_sets = Table(
    "query_sets",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("collection_id", Integer, nullable=False),
    Column("name", Opaque, nullable=False),
    Column("size", Integer, nullable=False),
    Column("known_items", Integer, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("import_id", Integer),
    Column("replaced_by", Integer),  # an import, for whose undo it is kept with its runs, hidden
    UniqueConstraint("collection_id", "name", name="query_sets_name"),
    sqlite_autoincrement=True,  # a set whose queries change gets a new id, so an id may key a cache
)

set_queries = Table(
    "set_queries",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("set_id", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("query", Text, nullable=False),
    Column("query_id", Text),
    Column("searches", BigInteger),
    # JSON: a list of document ids.
    Column("wanted", Text),
    Column("kind", Text),
    Column("skipped", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

runs = Table(
    "runs",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("collection_id", Integer, nullable=False),
    Column("set_id", Integer, nullable=False),
    Column("id", Opaque, nullable=False),
    Column("engine", Text, nullable=False),
    Column("ran_at", BigInteger, nullable=False),
    # Counts up within a set. Of an engine's runs, the one with the highest number is the accepted one.
    Column("acceptance", Integer),
    Column("empty_queries", Integer, nullable=False),
    Column("failed_queries", Integer, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("retired", Boolean, nullable=False, server_default=false()),  # alike for all of an engine's runs
    Column("import_id", Integer),
    Index("runs_id", "collection_id", "id", unique=True),
    Index("runs_set", "collection_id", "set_id", "ran_at"),
    sqlite_autoincrement=True,
)

# What the figures need of a whole run, as little-endian arrays; see `storage.runs`.
run_rankings = Table(
    "run_rankings",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("run_seq", Integer, primary_key=True),
    Column("lengths", LargeBinary, nullable=False),
    Column("milliseconds", LargeBinary, nullable=False),
    Column("document_keys", LargeBinary, nullable=False),
)

# What people are shown of a run, a few queries to a row, as compressed JSON.
run_answers = Table(
    "run_answers",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("run_seq", Integer, primary_key=True),
    Column("block", Integer, primary_key=True),
    Column("answers", LargeBinary, nullable=False),
)


sessions = Table(
    "sessions",
    metadata,
    Column("digest", Opaque, primary_key=True),  # of the cookie, which is not stored
    Column("key_id", Text, nullable=False),
    Column("expires_at", BigInteger, nullable=False),
    Index("sessions_key", "key_id", "expires_at"),
)

# What readers searched for; see `storage.searches`. Of the rows of a day and wording, each search counts in one.
search_counts = Table(
    "search_counts",
    metadata,
    Column("collection_id", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),  # as `date.toordinal` counts
    Column("wording", BigInteger, primary_key=True),  # a hash
    Column("import_id", Integer, primary_key=True),  # 0 or less for searches that were posted
    Column("searches", Integer, nullable=False),
    Column("empty_known", Integer, nullable=False),
    Column("empty", Integer, nullable=False),
    Column("clicked_known", Integer, nullable=False),
    Column("clicked", Integer, nullable=False),
    Column("query", Opaque, nullable=False),
    Column("marks", Text, nullable=False),
    sqlite_with_rowid=False,
)

# What each of the dashboard's forms was answered; see `dashboard.receipts`.
receipts = Table(
    "receipts",
    metadata,
    Column("digest", Opaque, primary_key=True),  # of the ticket, which is not stored
    Column("sealed", LargeBinary),
    Column("expires_at", BigInteger, nullable=False),
)
