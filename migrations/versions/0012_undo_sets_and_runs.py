"""Query sets and runs belong to an import, and an import knows which stored rows its file repeated."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("imports", sa.Column("query_set", sa.Text))
    op.add_column("imports", sa.Column("engine", sa.Text))
    op.add_column("imports", sa.Column("repeats_all_up_to", sa.Integer))
    op.add_column("query_sets", sa.Column("import_id", sa.Integer))
    op.add_column("query_sets", sa.Column("replaced_by", sa.Integer))
    op.add_column("runs", sa.Column("import_id", sa.Integer))
    op.create_table(
        "listed_rows",
        sa.Column("collection_id", sa.Integer, primary_key=True),
        sa.Column("import_id", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
        sqlite_with_rowid=False,
    )
