import re

import pytest

from casino.backoffice.search import selectors
from casino.backoffice.search.terms import Terms
from casino.offboarding.account_closing import close_account
from casino.players.models import Player
from gameplay.runtime.voiding import void_hand
from tables import guests
from tables.models import Table
from tests.casino.cashier.cage import at_work, sell
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.pages import browser_of
from tests.support.playing import deal, folding, play

pytestmark = pytest.mark.django_db


def found(client, typed):
    """The addresses of the results."""
    page = client.get("/search/", {"q": typed}, headers={"HX-Request": "true"}).text
    return re.findall(r'class="row"\s+href="(.*?)"', page)


def played_at(**settings):
    table = make_table(**settings)
    seat_players(table, [100] * 3)
    play(table, folding)
    return table


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, (1204, "", "")) for typed in ["1204", "#1,204", "# 1.204", "No. 1204", "[#1204]", "1\u202f204"]),
        *((typed, (12, "receipt", "")) for typed in ["Receipt 12", "RECEIPT no. 0012", " receipt  #12 "]),
        *((typed, (7, "hand", "Big Game")) for typed in ["Big Game #7", "Big Game, hand 7", "hand #7 at Big Game"]),
        *((typed, (7, "hand", "Table 3")) for typed in ["Table 3, hand 7", "Table 3 7", "Table 3 · Hand #7"]),
        *((typed, (None, "", "")) for typed in ["ann", "player4x", "#", "9" * 16, "²"]),
    ],
)
def test_numbers_as_people_type_them(typed, meant):
    assert Terms.read(typed)[1:] == meant


def test_a_player_by_any_part_of_their_names_in_any_case(staff_client, staff):
    player = make_player("Lowball")
    Player.objects.filter(pk=player.pk).update(name="Émile O'Zoë", email="emz@example.org")
    page = f"/players/{player.pk}/"
    for typed in ["LOWB", "ball", "émile", "O'ZOË ÉMILE", "emz@", f"player {player.pk}", f"#{player.pk}"]:
        assert found(staff_client, typed) == [page], typed
    assert found(staff_client, "%") == found(staff_client, "low nobody") == []
    close_account(player_id=player.pk, actor=staff)
    assert (found(staff_client, "lowball"), found(staff_client, f"closed #{player.pk}")) == ([], [page])


def test_a_name_with_a_number_in_it_is_still_a_name(staff_client):
    player, table = make_player("player987654"), make_table(name="Table 987654")
    assert found(staff_client, "Player987654") == [f"/players/{player.pk}/"]
    assert found(staff_client, "table 987654") == [table.floor_url]


def test_a_receipt_by_its_printed_number(staff_client):
    sale = sell(at_work(), make_player(), 10)
    assert found(staff_client, f"Receipt no. {sale.number}") == [sale.get_absolute_url()]
    assert found(staff_client, f"#{sale.number}")[0] == sale.get_absolute_url()


def test_a_hand_by_its_number_and_table_even_if_it_was_voided(staff_client, staff):
    first, second = played_at(name="Gardena"), played_at(name="Reno")
    hands = [f"/tables/{table.pk}/hands/1/" for table in (second, first)]
    assert found(staff_client, "hand 1") == found(staff_client, "#1")[-2:] == hands
    assert found(staff_client, "garD #1") == found(staff_client, f"Table {first.pk}, hand 1") == hands[1:]
    deal(first)
    void_hand(table_id=first.pk, number=2, actor=staff)
    assert found(staff_client, "hand 2") == [f"/tables/{first.pk}/hands/2/"]


def test_a_hand_in_play_is_found_but_not_one_that_is_yet_to_be_dealt(staff_client, staff):
    seat_players(table := make_table(name="Gardena"), [100] * 3)
    endings = [lambda: play(table, folding), lambda: void_hand(table_id=table.pk, number=2, actor=staff), lambda: None]
    for number, end in enumerate(endings, 1):
        assert found(staff_client, f"hand {number}") == []
        deal(table)
        hand = [f"/tables/{table.pk}/hands/{number}/"]
        assert found(staff_client, f"hand {number}") == found(staff_client, f"gard #{number}") == hand
        end()
        assert found(staff_client, f"hand {number}") == hand
    assert found(staff_client, "Reno #3") == []


def test_a_private_game_is_found_only_by_those_who_may_see_it():
    table, cashier = played_at(name="Back room"), make_staff("cashier")
    Table.objects.update(private=True, guest_list=make_table(name="Other", private=True).guest_list)
    table.refresh_from_db()
    hand, client, auditor = f"/tables/{table.pk}/hands/1/", browser_of(cashier), browser_of(make_staff("auditor"))
    deal(table)
    assert found(auditor, "hand 2") and not found(client, "hand 2")
    assert found(client, "back") == found(client, "hand 1") == found(client, f"table {table.pk}") == []
    assert found(auditor, "back") + found(auditor, "hand 1") == [table.floor_url, hand]
    guests.add(table.guest_list_id, [cashier.pk])
    assert found(client, "back") + found(client, "hand 1") == [table.get_absolute_url(), hand]
    assert client.get(hand).status_code == client.get(table.get_absolute_url()).status_code == 200


def test_many_matches_are_cut_short_with_the_best_first(staff_client):
    exact = make_table(name="Stud")
    for number in range(selectors.MOST):
        make_table(name=f"Stud <i>{number}")
    results, page = found(staff_client, "STUD"), staff_client.get("/search/?q=stud").text
    assert (results[0], len(results)) == (exact.floor_url, selectors.MOST)
    assert "These are the first" in page and "<i>" not in page


def test_nothing_found_and_too_much_typed(staff_client):
    assert "No player, receipt, hand or table matches" in staff_client.get("/search/?q=zzz").text
    assert "at most 100 characters" in staff_client.get("/search/", {"q": "z" * 101}).text
