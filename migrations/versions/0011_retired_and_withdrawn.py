"""Retired engines, and the ids of the records that were weeded."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

Opaque = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("runs", sa.Column("retired", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "removed_documents",
        sa.Column("collection_id", sa.Integer, primary_key=True),
        sa.Column("id", Opaque, primary_key=True),
        sqlite_with_rowid=False,
    )
    # Of earlier removals, only those that can still be undone are known.
    op.execute(
        "INSERT INTO removed_documents SELECT DISTINCT collection_id, id FROM earlier_documents WHERE was_removed"
    )
