"""Moves the log's reasons out of its append-only rows, and marks the mentions in what 0.1.0 stored."""

import json
import re

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import Cast, Concat, Lower

BATCH = 1000
MENTION = re.compile(r"\[#[0-9]{1,15}\]")
SHOWN_WITH_NAMES = [
    ("api.ApiKey", "name"),
    ("gameplay.Dispute", "complaint"),
    ("gameplay.Dispute", "ruling"),
    ("players.Invitation", "note"),
    ("players.Note", "text"),
    ("room.Notice", "text"),
]
REFUSE = "SELECT RAISE(ABORT, 'room_logentry is append-only')"
LIFT = {
    "postgresql": ["ALTER TABLE room_logentry DISABLE TRIGGER USER"],
    "sqlite": ["DROP TRIGGER IF EXISTS room_logentry_after_update"],
}
PROTECT = {  # SQLite has rebuilt the table by then, without its triggers
    "postgresql": ["ALTER TABLE room_logentry ENABLE TRIGGER USER"],
    "sqlite": [
        f"CREATE TRIGGER room_logentry_after_update AFTER UPDATE ON room_logentry BEGIN {REFUSE}; END",
        f"CREATE TRIGGER room_logentry_before_delete BEFORE DELETE ON room_logentry BEGIN {REFUSE}; END",
        "CREATE TRIGGER room_logentry_before_insert BEFORE INSERT ON room_logentry "
        f"BEGIN {REFUSE} WHERE EXISTS (SELECT 1 FROM room_logentry WHERE id = NEW.id); END",
    ],
}


def run(statements: dict[str, list[str]]) -> migrations.RunPython:
    def operation(apps, editor):
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return migrations.RunPython(operation)


def marked(text: str) -> str:
    return MENTION.sub("\ufdd0\\g<0>", text)


def move_reasons(apps, editor):
    entries, Remark = apps.get_model("room", "LogEntry").objects, apps.get_model("room", "Remark")
    waiting = entries.exclude(why="").order_by("pk").values_list("pk", "player", "why")
    last = 0
    while rows := list(waiting.filter(pk__gt=last)[:BATCH]):
        remarks = Remark.objects.bulk_create(Remark(about_id=player, text=marked(why)) for _, player, why in rows)
        links = [(remark.pk, row[0]) for remark, row in zip(remarks, rows, strict=True)]
        with editor.connection.cursor() as cursor:
            cursor.executemany("UPDATE room_logentry SET remark_id = %s WHERE id = %s", links)
        last = rows[-1][0]
    for pk, after in list(entries.filter(after__has_key="returned").values_list("pk", "after")):
        entries.filter(pk=pk).update(after=after | {"returned": marked(after["returned"])})


def mark_mentions(apps, editor):
    for label, field in SHOWN_WITH_NAMES:
        rows = apps.get_model(label).objects
        for pk, text in list(rows.filter(**{f"{field}__contains": "[#"}).values_list("pk", field)):
            rows.filter(pk=pk).update(**{field: marked(text)})


def drop_copies(apps, editor):
    """A repeated API request now reads these from its record."""
    answers = apps.get_model("api", "Answer").objects
    for pk, body in list(answers.filter(body__contains='"reason"').values_list("pk", "body")):
        kept = {name: "" if name in ("reference", "reason") else value for name, value in json.loads(body).items()}
        answers.filter(pk=pk).update(body=json.dumps(kept))


def check_keys(apps, editor):
    """PostgreSQL alters no table that has foreign keys still to check."""
    if editor.connection.vendor == "postgresql":
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0001_initial"),
        ("gameplay", "0005_seat_requests"),
        ("players", "0004_sign_outs_and_confirmed_email"),
        ("room", "0006_threshold_help"),
    ]

    operations = [
        migrations.CreateModel(
            name="Remark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(blank=True)),
                (
                    "about",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="logentry",
            name="remark",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="room.remark",
            ),
        ),
        run(LIFT),
        migrations.RunPython(move_reasons),
        migrations.RunPython(mark_mentions),
        migrations.RunPython(drop_copies),
        migrations.RunPython(check_keys),
        migrations.RemoveField(model_name="logentry", name="words"),
        migrations.RemoveField(model_name="logentry", name="why"),
        migrations.AddField(
            model_name="logentry",
            name="words",
            field=models.GeneratedField(
                db_persist=True,
                expression=Lower(
                    Concat(
                        "action",
                        models.Value(" "),
                        Cast("before", models.TextField()),
                        Cast("after", models.TextField()),
                        output_field=models.TextField(),
                    )
                ),
                output_field=models.TextField(),
            ),
        ),
        run(PROTECT),
    ]
