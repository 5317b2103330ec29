"""The rules under which a collection was analyzed, the order of a reader's answers, and keys left behind.

The earlier analyzer versions, 1 and 2, are the stamp of no rules, so every collection is reanalyzed at the next start.
"""

import time

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.alter_column("collections", "analyzer_version", new_column_name="rules_stamp")
    op.add_column("collections", sa.Column("reanalyzed_at", sa.BigInteger))
    op.add_column("collections", sa.Column("reanalyzed_reports", sa.BigInteger))
    for table in ("reports", "earlier_reports"):
        op.add_column(table, sa.Column("version", sa.BigInteger))
    # Earlier releases left a deleted collection's keys live, and they would open a later collection of that name.
    left_behind = "revoked_at IS NULL AND collection IS NOT NULL AND collection NOT IN (SELECT name FROM collections)"
    op.execute(f"UPDATE api_keys SET revoked_at = {time.time_ns() // 1000} WHERE {left_behind}")
