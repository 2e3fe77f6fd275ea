"""What a piece of work costs the database, without timing it."""

from django.db import connection

from casino.core.db import sql


def reading(work, *grown):
    """The rows that PostgreSQL reads for it, or the steps that SQLite takes. `grown` are the models with new rows."""
    if connection.vendor == "postgresql":
        sql.change("SET LOCAL enable_nestloop = on")  # as in a room
        sql.change(f"ANALYZE {', '.join(model._meta.db_table for model in grown)}")
        so_far = "SELECT SUM(seq_tup_read + COALESCE(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables"
        [(before,)] = sql.select(so_far)
        work()
        return sql.select(so_far)[0][0] - before
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(steps)
