"""Django's SQLite backend, except that no id is given out twice, and that a cursor which fails is closed."""

from typing import Any

from django.db.backends.sqlite3 import base, schema
from django.db.models import Model


class Cursor(base.SQLiteCursorWrapper):
    """One that has failed still holds its statement, and to free that takes the use of its connection.

    The garbage collector would do so on any thread, even on one whose write lock that connection is waiting for.
    """

    def execute(self, *args: Any) -> Any:
        try:
            return super().execute(*args)
        except BaseException:
            self.close()
            raise


class SchemaEditor(schema.DatabaseSchemaEditor):
    """Django alters a table by copying it, which forgets the ids of its last deleted rows.

    Those live on in the staff log, in the keys of notices and in players' calendars.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.last_ids: dict[str, int] = {}  # of the tables that it has dropped

    def delete_model(self, model: type[Model], *args: Any, **kwargs: Any) -> None:
        with self.connection.cursor() as cursor:
            cursor.execute("SELECT name, seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            self.last_ids.update(cursor.fetchall())
        super().delete_model(model, *args, **kwargs)

    def alter_db_table(self, model: type[Model], old_db_table: str, new_db_table: str) -> None:
        super().alter_db_table(model, old_db_table, new_db_table)
        if last_id := self.last_ids.pop(new_db_table, 0):
            self.execute("UPDATE sqlite_sequence SET seq = MAX(seq, %s) WHERE name = %s", [last_id, new_db_table])


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = SchemaEditor

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=Cursor)
