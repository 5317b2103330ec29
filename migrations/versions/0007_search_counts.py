"""Readers' searches, counted by day and wording."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

OPAQUE = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "search_counts",
        sa.Column("collection_id", sa.Integer, primary_key=True),
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("wording", sa.BigInteger, primary_key=True),
        sa.Column("import_id", sa.Integer, primary_key=True),
        sa.Column("searches", sa.Integer, nullable=False),
        sa.Column("empty_known", sa.Integer, nullable=False),
        sa.Column("empty", sa.Integer, nullable=False),
        sa.Column("clicked_known", sa.Integer, nullable=False),
        sa.Column("clicked", sa.Integer, nullable=False),
        sa.Column("query", OPAQUE, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
