"""On PostgreSQL, leaves room for a table's next state on the page of its last, so that no index has to change."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def leave_room(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE tables_table SET (fillfactor = 40)")


class Migration(migrations.Migration):
    dependencies = [("tables", "0012_due_indexes")]
    operations = [migrations.RunPython(leave_room, migrations.RunPython.noop)]
