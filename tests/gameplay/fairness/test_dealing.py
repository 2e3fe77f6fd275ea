"""The deck queue at a real table."""

from base64 import b64decode, b64encode

import pytest
from msgspec.structs import replace

from casino.ops.audit.room import audit
from gameplay import fairness
from gameplay.engine import Call, Draw, Street
from gameplay.models import PlayedHand
from gameplay.runtime import services
from gameplay.runtime.encoding import encode
from gameplay.runtime.restoring import change_decks
from gameplay.runtime.voiding import void_hand
from harness.clients import Seeder
from tables.models import Table
from tables.seats import seating
from tables.services import freeze_table
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.table_client import passive, play_hand


def send_seeds(table):
    """Every seat pledges for the open deck, and reveals for the sealed one."""
    state = table.state
    number, deck = max(state.decks.upcoming(state.hand_number).items())

    def work(dealer):
        for seat, player in table.players.items():
            pledge = fairness.pledge(deck.commitment, seat, bytes([seat, number] * 9))
            assert dealer.take_seeds(player.pk, number, pledge, bytes([seat, number - 1] * 9))

    services.call_dealer(table.table.pk, work)


def test_a_deck_is_shown_two_hands_ahead_and_sealed_one_hand_ahead(felt):
    table = felt()
    table.deal()
    first = table.view(1)["decks"]
    assert {number: set(deck) for number, deck in first.items()} == {2: {"commitment", "seal"}, 3: {"commitment"}}
    for _ in range(2):
        send_seeds(table)
        assert "proof" not in table.view(1)["you"]
        table.play_out()
        table.deal()
    table.play_out()
    proof = table.view(1)["you"]["proof"]
    assert (proof["commitment"], set(proof["seeds"]), proof["withheld"]) == (first[3]["commitment"], {1, 2, 3}, {})
    assert audit().problems == []


def test_those_who_wait_for_a_game_can_seed_its_first_hand(felt):
    table = felt(stacks=(1000, 1000))
    send_seeds(table)
    third = make_player(chips=1000)
    seating.sit(table_id=table.table.pk, player_id=third.pk, seat=3, amount=1000, key="k")
    table.wait(0)
    send_seeds(table)
    assert set(table.deal().decks.dealt.revealed) == {1, 2}


def test_a_voided_hands_deck_is_never_dealt_again(felt):
    table = felt()
    before = table.deal().decks
    freeze_table(table_id=table.table.pk, reason="A test.")
    void_hand(table_id=table.table.pk, number=table.state.hand_number, actor=make_staff())
    after = table.deal()
    assert (after.hand_number, after.decks.dealt) == (2, before.sealed)


def test_a_restored_room_does_not_deal_the_decks_that_were_coming(felt):
    table = felt()
    before = table.deal().decks
    change_decks()
    table.play_out()
    after = table.deal().decks
    assert not {before.sealed.key, before.open.key} & {after.dealt.key, after.sealed.key, after.open.key}
    assert audit().problems == []


def test_a_full_table_with_every_seed_stays_under_the_size_at_which_postgresql_compresses_a_row(felt):
    table = felt(stacks=[2000] * 6, game="declare", name="n" * 40)
    for _ in range(3):
        table.deal()
        send_seeds(table)
        state = table.play_out()
    seats = {number: replace(seat, name="n" * 16, player_id=10**6) for number, seat in state.seats.items()}
    assert len(state.decks.dealt.revealed) == 6
    assert len(encode(replace(state, seats=seats))) < 1810  # the row's other columns take about 210 of its 2,032


def test_reshuffled_hands_pass_the_audit(felt):
    table = felt(stacks=[1000] * 8, seats=8)
    state = table.deal()
    while not state.hand.over:
        seat = state.hand.to_act[0]
        cards = state.hand.players[seat].cards
        state = table.play(seat, Draw(cards[:3]) if state.hand.street is Street.DRAW else Call())
    assert audit().problems == []


def test_the_audit_catches_a_card_swapped_in_a_hand_that_nobody_saw(felt):
    table = felt()
    state = table.deal()
    player, stub = state.hand.players[1], state.hand.stub
    state.hand.players[1] = replace(player, cards=(stub[-1], *player.cards[1:]))
    state.hand.stub = (*stub[:-1], player.cards[0])
    Table.objects.update(state=encode(state))
    table.play_out()
    assert audit().problems == [f"{PlayedHand.objects.get()}: Its cards are not those that its deck and seeds give."]


TAMPERING = {
    "not the one that was committed to": lambda deck: fairness.encode(replace(deck, key=bytes(32))),
    "not those that were sealed": lambda deck: fairness.encode(replace(deck, seeds=deck.seeds[1:])),
    "cannot be read": lambda deck: b"\xc1",
}


@pytest.mark.parametrize("problem", TAMPERING)
def test_the_audit_catches_a_changed_deck(felt, problem):
    table = felt()
    for _ in range(3):
        table.deal()
        send_seeds(table)
        deck = table.play_out().decks.dealt
    PlayedHand.objects.filter(number=3).update(deck=TAMPERING[problem](deck))
    [found] = audit().problems
    assert problem in found


def test_seeds_over_a_socket(connect):
    table = make_table(pause_seconds=0, turn_seconds=300)
    riding, alone, silent = clients = [connect(table, player) for player in seat_players(table, [1000] * 3)]
    seeders = {riding: Seeder(), alone: Seeder()}
    pledge = b64encode(bytes(24)).decode()

    def choose(view):
        late = {"seeds": {"hand": 1, "pledge": pledge}}  # it must not cost the move
        return passive(view) | (seeders[riding].due(view) if view["you"]["seat"] == 1 else late)

    for number in (1, 2, 3):
        for client in clients:
            client.until(lambda view, number=number: view.get("hand", {}).get("number") == number)
        assert alone.send("seeds", **seeders[alone].due(alone.view))["type"] == "ok"
        proof = play_hand(clients, choose)["you"]["proof"]
    assert set(proof["seeds"]) == {"1", "2"} and len(b64decode(proof["salts"])) == 5 * 18

    watcher = connect(table, make_player())
    open_deck = max(map(int, watcher.until(lambda view: view["hand"]["number"] == 4)["decks"]))
    assert watcher.send("seeds", seeds={"hand": open_deck, "pledge": pledge})["code"] == "stale"
    assert silent.send("seeds", seeds={"hand": open_deck - 1, "pledge": pledge})["code"] == "stale"
    for wrong in ("AAAA", "not base64!", pledge * 2, 5):
        assert silent.send("seeds", seeds={"hand": open_deck, "pledge": wrong})["code"] == "malformed"
