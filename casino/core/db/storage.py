"""The room's database as a whole: claiming it, checking that it is ready and has space, and reading a snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from django.conf import settings
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import Refused

from . import sql

LAST_START = "last-start"
# Its 80 KB of rows do not fit in the memory that it allows itself, so PostgreSQL writes them to a temporary file.
SPILL = "SELECT count(*) FROM unnest(array_fill(repeat(set_config('work_mem', '64kB', true), 10000), ARRAY[2]))"
WITHOUT_STATISTICS = """
    SELECT relid::regclass::text FROM pg_stat_user_tables
    WHERE pg_table_is_visible(relid) AND pg_relation_size(relid) > 100000 AND NOT pg_is_in_recovery()
    AND (schemaname, relname) NOT IN (SELECT schemaname, tablename FROM pg_stats)"""


@contextmanager
def claim_embedded_room() -> Iterator[None]:
    """Makes the data folder and the database if they are new, and keeps other servers out."""
    lock = _server_lock()
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise Refused(
            f"A server is already running the room in {settings.DATA_DIR}. An embedded room has one process."
        ) from None
    except OSError as error:
        raise Refused(f"Cannot keep the room's data: {error}. Set STEELWHEEL_DATA_DIR.") from None
    try:
        if not (database := settings.DATABASES["default"]["NAME"]).exists():
            database.touch(mode=0o600)
        yield
    finally:
        lock.release()


@contextmanager
def exclusive_use() -> Iterator[None]:
    """Stops a command unless nothing else is using the room. It must come before the command's first query."""
    if settings.EMBEDDED:
        with claim_embedded_room():
            yield
        return
    use_one_connection()
    connection.settings_dict["OPTIONS"]["options"] += " -c idle_in_transaction_session_timeout=0"  # nobody waits
    if is_in_use():
        raise Refused("Something else is connected to the database. Stop the web processes, workers and beat.")
    yield


@contextmanager
def without_idle_limit() -> Iterator[None]:
    """For a command that works long between a transaction's statements, which PostgreSQL would take for a stall."""
    if postgresql := connection.vendor == "postgresql":
        sql.change("SET idle_in_transaction_session_timeout = 0")
    yield
    if postgresql:
        sql.change("RESET idle_in_transaction_session_timeout")


def use_one_connection() -> None:
    """Before a command's first query. A pool's spare connections would count as others using the room."""
    connection.settings_dict["OPTIONS"].pop("pool", None)


def is_in_use() -> bool:
    """Whether a server has the embedded room, or anything else is connected to PostgreSQL as the room's user."""
    if not settings.EMBEDDED:
        others = "datname = current_database() AND usename = current_user AND backend_type = 'client backend'"
        return bool(sql.select(f"SELECT 1 FROM pg_stat_activity WHERE {others} AND pid <> pg_backend_pid()"))
    try:
        with _server_lock():
            return False
    except OSError:  # which a Timeout is
        return True


def record_start() -> None:
    """So that a restore can tell whether an embedded room has been served since its backup."""
    (settings.DATA_DIR / LAST_START).write_text(uuid4().hex)


def last_start(folder: Path) -> str:
    """Different after each start of a server on that folder. Empty if there is no telling."""
    try:
        return (folder / LAST_START).read_text()
    except OSError:
        return ""


def _server_lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "server.lock", blocking=False)


def require_room() -> None:
    """Stops a command if the room's database has not been created."""
    if settings.EMBEDDED and not Path(connection.settings_dict["NAME"]).exists():
        hint = "add --demo for the demo room" if (settings.DATA_DIR / "demo").is_dir() else "`serve` makes one"
        raise Refused(f"There is no room in {settings.DATA_DIR}: {hint}.")
    try:
        connection.ensure_connection()
    except UNAVAILABLE as error:
        raise Refused(f"Cannot reach the database: {error}") from None


def require_migrated() -> None:
    """Stops a command if the database is missing or not fully migrated."""
    require_room()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise Refused("The database is not up to date. Run `steelwheel migrate`.")


def gather_statistics() -> None:
    """For PostgreSQL's large tables that have none, as after `pg_restore`. It would read all of one to find a row."""
    if connection.vendor == "postgresql":
        for (table,) in sql.select(WITHOUT_STATISTICS):
            sql.change(f"ANALYZE {table}")


def require_space() -> None:
    """Fails if the database's disk is full. Small writes go on long after that, in the space that its files have."""
    if connection.vendor == "postgresql":
        sql.select(SPILL)
        return
    try:
        with TemporaryFile(dir=settings.DATA_DIR) as file:
            file.write(bytes(2**16))
    except OSError as error:
        raise OperationalError(error.strerror) from error


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database as it stood at one instant, and holds up no writer."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        sqlite = connection.vendor == "sqlite"
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            if not sqlite:
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # it may take its time
            yield
        finally:
            cursor.execute("ROLLBACK" if sqlite else "COMMIT")  # after a rollback psycopg prepares everything again
