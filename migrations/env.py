"""Alembic's entry point. `searchroc migrate` supplies the connection, already locked."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
with context.begin_transaction():
    context.run_migrations()
