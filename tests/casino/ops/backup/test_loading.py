import pytest
from django.db import IntegrityError, connection

from casino.core.db import sql
from casino.core.errors import Refused
from casino.ops.backup import loading
from casino.ops.backup.archive import Batch
from gameplay.models import DisputeAddition, HandPlayer

pytestmark = pytest.mark.django_db

MODELS = {"part": HandPlayer, "addition": DisputeAddition}
PART = ["id", "player_id", "hand_id", "table_id", "ended_at", "kind", "game", "cards", "outcome", "net"]


def parts(number, at="2030-01-02 03:04:05.000006+01:00"):
    return Batch("part", PART, [[number, 1, 1, 1, at, "cash", "declare", "", "lost", -number]])


def constraints():
    with connection.cursor() as cursor:
        return [connection.introspection.get_constraints(cursor, model._meta.db_table) for model in MODELS.values()]


def test_every_batch_is_loaded_and_every_index_and_key_is_put_back():
    before, numbers = constraints(), range(1, 2 * loading.AT_ONCE + 2)
    loading.load(MODELS, map(parts, numbers))
    assert sql.select("SELECT id, net FROM gameplay_handplayer ORDER BY id") == [(each, -each) for each in numbers]
    assert {str(part.ended_at) for part in HandPlayer.objects.all()} == {"2030-01-02 02:04:05.000006+00:00"}
    assert constraints() == before
    assert "parts_by_player" in before[0] and any(each["foreign_key"] for each in before[1].values())


def test_a_row_that_names_a_missing_one_is_refused():
    orphan = Batch("addition", ["id", "dispute_id", "text", "at"], [[1, 7, "", "2030-01-02 03:04:05+00:00"]])
    with pytest.raises(IntegrityError, match="foreign key"):
        loading.load(MODELS, [orphan])
    assert not DisputeAddition.objects.exists()


def test_a_value_that_its_column_cannot_hold_is_named():
    with pytest.raises(Refused, match=r"bad part\.ended_at"):
        loading.load(MODELS, [parts(1), parts(2, at="soon")])
    assert not HandPlayer.objects.exists()
