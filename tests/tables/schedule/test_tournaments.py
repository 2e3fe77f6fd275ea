import pytest

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.core.errors import NotAllowed, Refused
from casino.players.actors import SYSTEM
from tables.schedule.services.tournaments import delete_structure
from tables.tournaments.models import Structure
from tables.tournaments.services.managing import save_structure
from tests.support.factories import make_staff, make_tournament
from tests.support.schedules import make_series

pytestmark = pytest.mark.django_db


def spare(name="Spare"):
    return save_structure(actor=SYSTEM, name=name, levels=[(10, 20, 600)])


def test_unused_structures_can_be_deleted_down_to_the_last():
    floor, _, last = make_staff("floor"), spare("Other"), spare()
    others = list(Structure.objects.exclude(pk=last.pk).values_list("pk", flat=True))
    with pytest.raises(NotAllowed):
        delete_structure(actor=make_staff("cashier"), structure_id=others[0])
    for pk in others * 2:
        delete_structure(actor=floor, structure_id=pk)
    assert LogEntry.objects.filter(action=Action.STRUCTURE_DELETED, actor=floor).count() == len(others)
    with pytest.raises(Refused, match="at least one"):
        delete_structure(actor=floor, structure_id=last.pk)
    assert list(Structure.objects.all()) == [last]


def test_a_structure_in_use_is_kept():
    played, planned = make_tournament(name="Sunday").structure, spare()
    make_series({"structure": planned}, kind="tournament")
    for structure, user in [(played, "Sunday"), (planned, "Night Game")]:
        with pytest.raises(Refused, match=f"{user} uses it"):
            delete_structure(actor=SYSTEM, structure_id=structure.pk)
