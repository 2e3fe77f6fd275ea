import pytest

from casino.clock.tick import Tick
from casino.core.errors import DealerRefused
from gameplay import engine
from gameplay.runtime import restoring, services
from gameplay.runtime.encoding import decode
from tables.models import Table
from tables.services import freeze_table


def test_the_row_and_the_publish_are_the_same_encrypted_bytes(felt, monkeypatch):
    table, published = felt(), []
    monkeypatch.setattr(services.bus, "publish", lambda group, message: published.append(message["state"]))
    state = table.deal()
    stored = bytes(Table.objects.get().state)
    assert published[-1] == stored and decode(stored) == state
    secrets = [deck.key for deck in (state.decks.dealt, state.decks.sealed, state.decks.open)]
    secrets.append(b"\xa2".join(card.encode() for card in state.hand.players[1].cards))
    assert not any(secret in stored for secret in secrets)


def test_its_length_does_not_tell_a_declaration(felt):
    table = felt(game="declare")
    table.deal()
    state, lengths = table.play_out(until=engine.Street.DECLARE), set()
    for choice in ("high", "low", "both"):
        move = state.seats[1].player_id, state.hand_number, state.hand.turn, engine.Declare(choice)
        write = services._prepare(state, lambda dealer, move=move: dealer.answer(*move)).write
        assert decode(write.state).hand.players[1].declaration == choice
        lengths.add(len(write.state))
    assert len(lengths) == 1


def test_a_process_with_another_key_neither_freezes_nor_changes_a_table(felt, settings):
    table, key = felt(), settings.SECRET_KEY
    before = table.deal()
    settings.SECRET_KEY = "another"
    with pytest.raises(DealerRefused, match="cannot read"):
        services.call_dealer(table.table.pk)
    services.process_due([table.table.pk], Tick(table.clock.now + 1000))
    settings.SECRET_KEY = key
    assert table.state == before and Table.objects.get().status == "open"


def test_a_frozen_table_stays_frozen_when_a_restore_calls_its_hand_off(felt):
    table = felt()
    table.deal()
    freeze_table(table_id=table.table.pk, reason="The deck is fouled.")
    [(row, number)] = restoring.hands_in_progress().items()
    restoring.call_off(row, number)
    assert table.state.hand is None
    assert Table.objects.values_list("status", "frozen_reason").get() == ("frozen", "The deck is fouled.")
