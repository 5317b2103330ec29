"""Collections, reports, the catalogue and keys."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

OPAQUE = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
COUNTERS = (
    *("space_revision", "revision", "catalogue_revision", "last_seq", "counted_seq"),
    *("scored_count", "pending_count", "descriptor_count", "document_count"),
)


def upgrade() -> None:
    op.create_table(
        "collections",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", OPAQUE, nullable=False),
        sa.Column("analyzer", sa.Text, nullable=False),
        sa.Column("dimensions", sa.Integer),
        sa.Column("measure", sa.Text, nullable=False),
        sa.Column("threshold", sa.Double, nullable=False),
        sa.Column("retention_days", sa.Integer),
        sa.Column("simulated", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.BigInteger, nullable=False, server_default="0") for name in COUNTERS),
        sa.UniqueConstraint("name", name="collections_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "vocabularies",
        sa.Column("collection_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("entries", sa.Text, nullable=False),
    )
    op.create_table(
        "reports",
        sa.Column("collection_id", sa.Integer, nullable=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
        sa.Column("id", OPAQUE, nullable=False),
        sa.Column("relevant", sa.Boolean, nullable=False),
        sa.Column("reported_at", sa.BigInteger, nullable=False),
        sa.Column("a", sa.Integer),
        sa.Column("b", sa.Integer),
        sa.Column("c", sa.Integer),
        sa.Column("query_key", sa.BigInteger, nullable=False),
        sa.Column("reporter", sa.BigInteger),
        sa.Column("engine", sa.Text),
        sa.Column("rank", sa.Integer),
        sa.Column("from_run", sa.Boolean, nullable=False),
        sa.Column("grade", sa.Double),
        sa.Column("score", sa.Double),
        sa.Column("document_id", OPAQUE),
        sa.Column("query_id", sa.Text),
        sa.Column("submitted_by", sa.Text),
        sa.Column("from_catalogue", sa.Boolean, nullable=False),
        sa.Column("query", sa.Text, nullable=False),
        sa.Column("document", sa.Text),
        sa.Column("query_descriptors", sa.Text, nullable=False),
        sa.Column("document_descriptors", sa.Text),
        sa.PrimaryKeyConstraint("collection_id", "seq", name="reports_pkey"),
        sqlite_with_rowid=False,
    )
    op.create_index("reports_id", "reports", ["collection_id", "id"], unique=True)
    pending = sa.text("a IS NULL")
    op.create_index(
        "reports_pending",
        "reports",
        ["collection_id", "document_id"],
        sqlite_where=pending,
        postgresql_where=pending,
    )
    op.create_table(
        "changes",
        sa.Column("collection_id", sa.Integer, primary_key=True),
        sa.Column("revision", sa.BigInteger, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "descriptors",
        sa.Column("collection_id", sa.Integer, primary_key=True),
        sa.Column("term", OPAQUE, primary_key=True),
        sa.Column("uses", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "documents",
        sa.Column("collection_id", sa.Integer, primary_key=True),
        sa.Column("id", OPAQUE, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("collection", sa.Text),
        sa.Column("label", sa.Text),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("revoked_at", sa.BigInteger),
    )
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
