from django.db import OperationalError, migrations


def erase_unencrypted_copies(apps, schema_editor):
    """Both databases leave what a row used to hold in their files, until those are rebuilt."""
    connection = schema_editor.connection
    if connection.in_atomic_block:  # a restore, which does this once it has committed
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM FULL tables_table, mfa_authenticator, webhooks_webhook")
            return
        cursor.execute("VACUUM")
        busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise OperationalError("Something else is reading the database. Stop it, and migrate again.")


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("casino", "0001_encrypt_secrets"), ("room", "0008_no_stored_links")]

    operations = [migrations.RunPython(erase_unencrypted_copies, migrations.RunPython.noop)]
