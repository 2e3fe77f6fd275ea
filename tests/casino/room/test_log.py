import pytest
from django.db import IntegrityError, connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from casino.ledger import guards
from casino.room import log, privacy
from casino.room.actors import SYSTEM
from casino.room.models import LogEntry, Room
from tests.factories import make_player, make_table

pytestmark = pytest.mark.django_db


def test_an_entry_keeps_what_changed_and_whether_two_person_rules_were_on(staff):
    table = make_table()
    change = {"before": {"ante": 5, "name": "A"}, "after": {"ante": 10, "name": "A"}}
    log.record(actor=staff, action="Changed a table", target=table, why="Busy night", **change)
    Room.change(two_person=False)
    log.record(actor=SYSTEM, action="Drained the room")
    assert list(LogEntry.objects.order_by("pk").values_list("target_id", "before", "after", "why", "two_person")) == [
        (str(table.pk), {"ante": 5}, {"ante": 10}, "Busy night", True),
        ("", {}, {}, "", False),
    ]


def test_personal_details_never_reach_it():
    ace, other = make_player("Ace_9"), make_player("k.ing")
    type(ace).objects.filter(pk=ace.pk).update(name="Zoë Quill")
    why = "ACE_9's friend K.ING. Zoë Quill (zq@example.org) agreed, said quill. Paid 100."
    entry = log.record(actor=SYSTEM, action="Did", target=ace, after={"name": "Zoë", "email": "a@b.c"}, why=why)
    a, k = privacy.mention(ace.pk), privacy.mention(other.pk)
    assert entry.why == f"{a}'s friend {k}. {a} ([email]) agreed, said {a}. Paid 100."
    assert set(entry.after.values()) == {log.WITHHELD}
    assert privacy.named(entry.why).startswith("Ace_9's friend k.ing.")


def test_a_mention_is_not_taken_for_a_numeric_username():
    ace = make_player("Ace")
    make_player(str(ace.pk))
    assert privacy.impersonal(f"Ace lost {ace.pk}", ace.pk) == f"{privacy.mention(ace.pk)} lost {ace.pk}"


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["dealer", "dealers", "100", "é", " ", ". ", ", ", "(", "-", "\n"])).map("".join))
def test_text_reads_the_same_while_its_people_remain(staff, text):
    assert privacy.named(privacy.impersonal(text, staff.pk)) == text


def test_the_database_keeps_it_whole():
    log.record(actor=SYSTEM, action="First")
    connection.check_constraints()
    columns = ", ".join(f'"{field.column}"' for field in LogEntry._meta.fields if not field.generated)
    own = {
        "sqlite": f"REPLACE INTO room_logentry ({columns}) SELECT {columns} FROM room_logentry",
        "postgresql": "TRUNCATE room_logentry CASCADE",
    }
    for statement in ["UPDATE room_logentry SET why = 'x'", "DELETE FROM room_logentry", own[connection.vendor]]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)


def test_its_guards_are_lifted_and_missed_with_the_ledgers():
    with guards.lifted(connection):
        assert {"room_logentry_before_delete", "ledger_line_before_delete"} <= set(guards.missing(connection))
    assert guards.missing(connection) == []
