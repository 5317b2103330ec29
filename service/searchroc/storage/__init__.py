"""SQLAlchemy Core on SQLite and PostgreSQL. The database holds the only truth."""
