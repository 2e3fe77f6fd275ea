import pytest
from django.db import IntegrityError, connection, transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tests.support.factories import make_player, make_table

pytestmark = pytest.mark.django_db


def test_an_entry_keeps_what_changed_and_whether_two_person_rules_were_on(staff):
    table = make_table()
    change = {"before": {"ante": 5, "name": "A"}, "after": {"ante": 10, "name": "A"}}
    log.record(actor=staff, action=Action.TABLE_CHANGED, target=table, why="Busy night", **change)
    Room.change(two_person=False)
    log.record(actor=SYSTEM, action=Action.ROOM_DRAINED)
    entries = LogEntry.objects.order_by("pk")
    assert [(each.target_id, each.before, each.after, each.why, each.two_person) for each in entries] == [
        (str(table.pk), {"ante": 5}, {"ante": 10}, "Busy night", True),
        ("", {}, {}, "", False),
    ]


def test_personal_details_never_reach_its_own_rows():
    why = "Zoë Quill (zq@example.org) agreed"
    log.record(
        actor=SYSTEM,
        action=Action.PLAYER_DETAILS_CHANGED,
        target=make_player(),
        after={"name": "Zoë", "email": "a@b.c"},
        why=why,
    )
    entry = LogEntry.objects.get()
    assert (entry.why, set(entry.after.values())) == (why, {log.WITHHELD})
    assert "quill" not in str(LogEntry.objects.values().get()).lower()


def test_the_database_keeps_it_whole():
    log.record(actor=SYSTEM, action=Action.ROOM_DRAINED)
    connection.check_constraints()
    columns = ", ".join(f'"{field.column}"' for field in LogEntry._meta.fields if not field.generated)
    own = {
        "sqlite": f"REPLACE INTO auditlog_logentry ({columns}) SELECT {columns} FROM auditlog_logentry",
        "postgresql": "TRUNCATE auditlog_logentry CASCADE",
    }
    for statement in [
        "UPDATE auditlog_logentry SET action = 'x'",
        "DELETE FROM auditlog_logentry",
        own[connection.vendor],
    ]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)
