import json
import math

import msgspec
import pytest

from casino.clock import room_time
from casino.core.errors import Busy, Refused
from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from gameplay.dealer import terms
from gameplay.realtime import protocol, seat_requests
from gameplay.runtime import store
from tables.models import Sitting
from tables.services import change_table
from tests.support.factories import make_player


class Asker:
    def __init__(self, felt):
        self.felt, self.player = felt, felt.players[1]

    def says(self, type, **fields):
        """A command, as a browser would make it now."""
        n = self.felt.state.version
        return protocol.read(json.dumps({"type": type, "id": f"{type}-{n}", "n": n} | fields))

    def arrives(self, command, waiting_since=math.inf):
        seat_requests.handle(command, self.felt.table.pk, self.player.pk, waiting_since)
        self.felt.wait(0)
        return command

    @property
    def status(self):
        return Sitting.objects.current().values_list("status", flat=True).get(player=self.player)


@pytest.fixture
def ann(felt):
    return Asker(felt(wallet=1000))


def test_a_command_that_a_later_one_has_overtaken_is_refused(ann):
    old = ann.arrives(ann.says("sit_out"))
    ann.arrives(ann.says("come_back"))
    with pytest.raises(Refused, match="something else since"):
        ann.arrives(old)
    assert ann.status == "playing"


def test_an_old_leave_does_not_end_a_new_sitting(ann):
    old = ann.arrives(ann.says("leave"))
    ann.arrives(ann.says("sit", seat=1, amount=1000))
    with pytest.raises(Refused):
        ann.arrives(old)
    assert ann.status == "playing"


@pytest.mark.parametrize("fields", [{"type": "leave"}, {"type": "sit_out"}, {"type": "top_up", "amount": 50}])
def test_a_command_that_a_stall_has_held_is_obeyed_only_if_it_is_sent_again(ann, fields):
    command = ann.says(**fields)
    with pytest.raises(Busy):
        ann.arrives(command, room_time.uptime() - seat_requests.LATE_SECONDS - 1)
    assert (ann.status, wallet_balance(ann.player.pk)) == ("playing", 1000)
    version = ann.felt.state.version
    ann.arrives(command)
    assert ann.felt.state.version > version


def test_a_repeat_does_not_undo_what_the_dealer_did_since(ann):
    old = ann.arrives(ann.says("come_back"))
    Sitting.objects.update(status="sitting_out")
    ann.arrives(old)
    assert ann.status == "sitting_out"


def test_two_commands_from_one_view_are_both_obeyed(ann):
    for command in [ann.says("sit_out"), ann.says("come_back")]:
        ann.arrives(command)
    assert ann.status == "playing"


def test_a_late_copy_of_a_purchase_is_acknowledged_and_made_once(ann):
    old = ann.arrives(ann.says("top_up", amount=50))
    ann.arrives(ann.says("sit_out"))
    ann.arrives(old)
    assert wallet_balance(ann.player.pk) == 950


def test_a_view_that_never_was_locks_nobody_in(ann):
    ann.arrives(ann.says("sit_out", n=2**53))
    ann.arrives(ann.says("come_back"))
    assert store.load(ann.felt.table.pk).seats[1].status == "playing"


@pytest.mark.parametrize("purchase", [{"type": "sit", "seat": 4}, {"type": "top_up"}])
@pytest.mark.parametrize("change", [{"ante": 50}, {"game": "declare"}, {"rake_basis_points": 500, "rake_cap": 9}])
def test_chips_are_brought_only_at_the_stakes_shown(ann, purchase, change):
    def buying():
        table = json.loads(msgspec.json.encode(ann.felt.view(1)["table"]))
        return ann.says(**purchase, amount=200, shown={name: table[name] for name in terms.NAMES})

    if purchase["type"] == "sit":
        ann.player = make_player(chips=1000)
    stale = buying()
    change_table(actor=SYSTEM, table_id=ann.felt.table.pk, **change)
    with pytest.raises(Refused, match="terms have changed"):
        ann.arrives(stale)
    assert wallet_balance(ann.player.pk) == 1000
    fresh = ann.arrives(buying())
    change_table(actor=SYSTEM, table_id=ann.felt.table.pk, ante=20)
    ann.arrives(fresh)  # a repeat is still answered as the first was
    assert wallet_balance(ann.player.pk) == 800
