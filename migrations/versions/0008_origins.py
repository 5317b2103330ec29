"""Each report's origin, and the top of a staff grade's scale.

Release 0.2.0 recorded only a stated `staff`, so its other reports are settled as if they stated nothing. In a
collection with a retention period they stay readers', because they were promised to expire.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_ASSUMED = "(from_run AND grade IS NULL AND NOT relevant)"
_SETTLE = f"""
    UPDATE {{table}} SET origin = 'staff'
    WHERE from_staff OR (
        (grade IS NOT NULL OR {_ASSUMED})
        AND coalesce(submitted_by, '') NOT IN (SELECT id FROM api_keys WHERE role = 'submit')
        AND collection_id NOT IN (SELECT id FROM collections WHERE retention_days > 0)
    )
"""
# Release 0.1.0 kept no list of imports, so a collection's rows with derived ids count as one file, numbered 0.
_FILE = "coalesce(import_id, CASE WHEN id LIKE 'row-%' THEN 0 END)"
_GRADED = "origin = 'staff' AND grade IS NOT NULL"
_FILES = f"""
    SELECT collection_id, {_FILE}, max(grade),
        min(CASE WHEN from_staff AND NOT from_run AND relevant = (grade >= 2) THEN 1 ELSE 0 END)
    FROM (
        SELECT collection_id, id, import_id, origin, grade, relevant, from_staff, from_run FROM reports
        UNION ALL
        SELECT collection_id, id, import_id, origin, grade, relevant, from_staff, from_run FROM earlier_reports
    ) AS versions
    WHERE {_GRADED} AND {_FILE} IS NOT NULL GROUP BY 1, 2
"""
_TABLES = ("reports", "earlier_reports")


def upgrade() -> None:
    for table in _TABLES:
        op.add_column(table, sa.Column("origin", sa.Text, nullable=False, server_default="reader"))
        op.add_column(table, sa.Column("origin_stated", sa.Boolean))
        op.add_column(table, sa.Column("max_grade", sa.Double))
        op.execute(_SETTLE.format(table=table))
    tops = sa.Table(
        "file_tops",
        sa.MetaData(),
        sa.Column("collection", sa.Integer, primary_key=True),
        sa.Column("file", sa.Integer, primary_key=True),
        sa.Column("top", sa.Double),
        prefixes=["TEMPORARY"],
    )
    tops.create(op.get_bind())
    op.bulk_insert(tops, _tops_of_files())
    for table in _TABLES:
        of_file = f"SELECT top FROM file_tops WHERE collection = collection_id AND file = {_FILE}"
        of_single_report = "CASE WHEN grade > 3 THEN grade ELSE 3 END"
        op.execute(f"UPDATE {table} SET max_grade = coalesce(({of_file}), {of_single_report}) WHERE {_GRADED}")
        # Reusing the column spares rewriting the table to drop it.
        op.alter_column(table, "from_staff", new_column_name="assumed")
        op.execute(f"UPDATE {table} SET assumed = {_ASSUMED} WHERE assumed <> {_ASSUMED}")
    tops.drop(op.get_bind())


def _tops_of_files() -> list[dict[str, float]]:
    """A file's top is its highest grade, or 3 if it was graded as a judging sheet is."""
    connection = op.get_bind()
    imports = {row.id: row for row in connection.execute(sa.text("SELECT id, format, replaced FROM imports"))}
    tops: dict[int, dict[int, float]] = {}
    for collection, file, highest, is_like_a_sheet in connection.execute(sa.text(_FILES)):
        is_sheet = is_like_a_sheet and file in imports and imports[file].format in ("csv", "tsv", "xlsx")
        tops.setdefault(collection, {})[file] = max(highest, 3) if is_sheet else highest if highest > 0 else 1
    # Of a corrected file only the changed rows carry its number, and they may all be low.
    corrections = {file for file, row in imports.items() if row.replaced}
    return [
        {"collection": collection, "file": file, "top": max(files.values()) if file in corrections else top}
        for collection, files in tops.items()
        for file, top in files.items()
    ]
