"""The pages that players use."""

import json
import re
from datetime import timedelta
from html import unescape
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from tables.tournaments.models import Chop, Tournament
from tables.tournaments.pages import participation
from tables.tournaments.pages.leaderboard import Leaderboard
from tables.tournaments.services import managing
from tests.support.factories import make_player, make_staff, make_tournament, register_players
from tests.support.pages import markup

pytestmark = pytest.mark.django_db


class Reader:
    def __init__(self, player, tournament=None):
        self.client, self.lobby = Client(), tournament.get_absolute_url() if tournament else ""
        self.client.force_login(player)
        self.shown = {}

    def read(self, path=""):
        return words(self.client.get(path if path.startswith("/") else self.lobby + path))

    def look(self):
        """Notes the terms on each button, as a page that stays open does."""
        buttons = re.findall(r'/([\w-]+)/" name="shown" value="([^"]+)"', markup(self.client.get(self.lobby)))
        self.shown = {action: unescape(terms) for action, terms in buttons} | self.shown
        return self

    def press(self, action, **fields):
        fields = {"shown": self.look().shown.get(action, "")} | fields
        return words(self.client.post(f"{self.lobby}{action}/", {"key": uuid4()} | fields, follow=True))

    def participation(self):
        return self.client.get(f"{self.lobby}standing/").json()


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text.replace("</td>", " ").replace("</dt>", " ")).split())


def test_a_double_tap_registers_once_and_a_stale_one_does_not_register_again():
    player, key = make_player(chips=500), uuid4()
    reader = Reader(player, make_tournament())
    assert "Register for 110" in reader.read()
    for _ in range(2):
        assert "You are registered" in reader.press("register", key=key)
    assert wallet_balance(player.pk) == 390
    assert "you are in" in reader.read("/tournaments/")
    for said in ("no longer registered", "You are not registered"):
        assert said in reader.press("unregister")
    assert "out of date, so nothing was done" in reader.press("register", key=key)
    assert Tournament.objects.get().entry_count == 0


def test_refusals_name_their_cause_and_move_no_chip():
    tournament, poor, late = make_tournament(), make_player(chips=109), make_player(chips=500)
    assert "Not enough chips, so you do not have your entry yet" in Reader(poor, tournament).press("register")
    assert "form was incomplete" in Reader(late, tournament).press("register", key="")
    reader = Reader(late, tournament).look()
    for shown in ("", "{}", "110", '{"price": [[[110]]]}', "[" * 5000):
        assert "form was incomplete" in reader.press("register", shown=shown)
    register_players(tournament, 3)
    assert "This tournament is full" in reader.press("register")
    assert [wallet_balance(each.pk) for each in (poor, late)] == [109, 500]
    assert Reader(late).client.post(f"{tournament.get_absolute_url()}cheat/").status_code == 404


@pytest.mark.parametrize(
    ("players", "seconds", "why"), [(3, 3600, "could not start it on time"), (2, 60, "Too few players registered")]
)
def test_the_lobby_says_why_the_clock_called_it_off(event, players, seconds, why):
    off = event(players).wait(seconds)
    assert f"{why}. Every buy-in and fee was refunded" in Reader(off.players[0], off.tournament).read()


@pytest.mark.parametrize(
    ("change", "cost"),
    [
        ({"buy_in": 1000}, 1010),
        ({"buy_in": 50}, 60),
        ({"buy_in": 10, "fee": 100}, 110),
        ({"starting_stack": 500}, 110),
        ({"game": "declare"}, 110),
    ],
)
def test_registering_is_refused_on_terms_that_have_changed(change, cost):
    tournament, player = make_tournament(), make_player(chips=2000)
    stale = Reader(player, tournament).look()
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, **change)
    assert f"nothing was done. It now costs {cost:,} for" in stale.press("register")
    assert (wallet_balance(player.pk), tournament.entries.count()) == (2000, 0)
    assert "You are registered" in Reader(player, tournament).press("register")
    assert wallet_balance(player.pk) == 2000 - cost


def test_a_freeroll_that_has_been_given_a_price_charges_nothing():
    tournament, player = make_tournament(buy_in=0, fee=0), make_player(chips=500)
    stale = Reader(player, tournament).look()
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, buy_in=100)
    assert "It now costs 100" in stale.press("register")
    assert wallet_balance(player.pk) == 500


@pytest.mark.parametrize(("action", "setting"), [("rebuy", "rebuy_price"), ("add-on", "add_on_price")])
def test_more_chips_are_sold_only_at_the_price_shown(event, action, setting):
    extras = {"rebuys": 1, "rebuy_price": 50, "rebuy_chips": 500, "add_on_price": 70, "add_on_chips": 500}
    running = event(wallet=1000, late_levels=1, **extras).start()
    stale = Reader(ann := running.players[0], running.tournament).look()
    Tournament.objects.update(**{setting: 900})
    assert "It now costs 900 for 500" in stale.press(action)
    assert (running.stack(ann), wallet_balance(ann.pk)) == (1000, 1000)
    running.check()


def test_a_place_is_not_final_while_others_can_still_enter(event):
    running = event(5, late_levels=1).start()
    ann, bob, *_ = running.players
    running.knock_out(ann, bob)
    assert "You are out, 5th for now" in Reader(bob, running.tournament).read()


def test_the_lobby_ranks_by_stacks_and_then_by_places(event):
    running = event(5).start()
    ann, bob, cy, *_ = running.players
    running.knock_out(ann, bob)
    page = Reader(ann, running.tournament).read()
    assert "You are 1st of 4" in page and "Average stack 1,250" in page and "Next: ante 20, minimum bet 40" in page
    assert page.index(f"1 {ann} {running.stack(ann):,}") < page.index(f"2 {cy} 990") < page.index(f"5 {bob} Out")
    assert "You finished 5th" in Reader(bob, running.tournament).read()
    found = Reader(ann, running.tournament).read(f"?q={cy}")
    assert f"2 {cy} 990" in found and f"{bob} Out" not in found
    assert "Table 1 yours 4 players · Stacks from 990 to 2,030" in Reader(ann, running.tournament).read("?show=tables")
    assert "1st 325 2nd 175" in Reader(ann, running.tournament).read("?show=prizes")
    assert "A filter was ignored" in Reader(ann, running.tournament).read("?show=../base")


def test_no_page_asks_more_of_the_database_for_a_larger_field(event):
    def queries(players):
        running = event(players, seats=3, late_levels=1).start()
        reader, counts = Reader(running.players[0], running.tournament), []
        reader.read()
        for path in ("", "?show=tables", "?show=prizes", "?show=levels", "clock/", "standing/", "/tournaments/"):
            with CaptureQueriesContext(connection) as captured:
                reader.read(path)
            counts.append(len(captured))
        return counts

    assert queries(4) == queries(30)


def test_the_lobby_is_the_same_for_everyone_but_for_their_own_entry(event):
    running = event().start()
    lobby, feeds = running.tournament.get_absolute_url(), []
    for player in (*running.players[:2], make_player()):
        running.now += 1
        context = Reader(player).client.get(lobby).context
        feeds.append((context["overview"](), context["details"](), context["sections"]))
    assert len(set(feeds)) == 1


def test_a_whole_field_is_read_in_the_queries_of_one_player(event):
    running = event(late_levels=1).start()
    for read in (participation.at_tables, participation.in_lobby):
        with CaptureQueriesContext(connection) as one:
            alone = read([running.players[0].pk], running.tournament.pk)
        with CaptureQueriesContext(connection) as every:
            together = read([player.pk for player in running.players], running.tournament.pk)
        assert len(one) == len(every) and alone.items() <= together.items()


def test_the_clock_stands_in_a_pause_and_runs_on_from_there(event):
    running = event().start().wait(99).order("pause").wait(50)
    reader = Reader(running.players[0], running.tournament)
    assert "Paused · Level 1 8:20" in reader.read("clock/")
    running.order("resume")
    ends = re.search(r'data-ends="([\d.]+)"', reader.client.get(f"{reader.lobby}clock/").text)[1]
    assert float(ends) == running.now + 500


def test_rebuy_add_on_and_re_entry_each_take_effect_once(event):
    extras = {"rebuys": 2, "rebuy_price": 50, "rebuy_chips": 500, "add_on_price": 70, "add_on_chips": 700}
    running = event(4, wallet=1000, late_levels=1, re_entries=1, **extras).start()
    ann, bob, cy, _ = running.players
    running.knock_out(ann, bob)
    reader, key = Reader(cy, running.tournament), uuid4()
    terms = json.loads(reader.look().shown["rebuy"])
    offer = {"kind": "rebuy", "price": 50, "chips": 500, "terms": terms, "why_not": ""}
    assert reader.participation()["offers"]["rebuy"] == offer
    for action in ("rebuy", "add-on"):
        assert "plays from the next hand" in reader.press(action, key=key)
        assert "paid once" in reader.press(action, key=key)
    assert (running.stack(cy), wallet_balance(cy.pk)) == (2190, 880)
    assert "only with 1,000 chips or fewer" in reader.press("rebuy")
    assert list(reader.participation()["offers"]) == ["rebuy"]

    reader = Reader(bob, running.tournament)
    reader.press("no-rebuy")
    running.wait(1)
    assert "Re-enter for 110" in reader.read()
    for _ in range(2):
        reader.press("register", key=key)
    assert (reader.participation()["state"], wallet_balance(bob.pk)) == ("waiting", 890)


def test_a_deal_from_the_lobby_ends_in_results(event):
    running = event().start()
    readers = [Reader(player, running.tournament) for player in running.players]
    assert "Its figures come when" in readers[0].press("propose", method="equal")
    running.play(running.tables[0]).deal()
    assert "Accept 100" in readers[1].read()
    assert "no longer on offer" in readers[1].press("accept", deal=999)
    assert "Your share is now 100" in readers[1].press("accept", deal=Chop.objects.get().pk, shown='{"prize": 260}')
    assert Chop.objects.get().accepted == []
    for reader in readers:
        reader.press("accept", deal=Chop.objects.get().pk)
    assert running.wait(1).wallets() == [100, 100, 100]
    results = readers[0].read()
    assert "Settled by a deal · Equally" in results and "and won 100 It is in your wallet" in results
    assert running.tournament.name in readers[0].read("/tournaments/results/")
    assert running.tournament.name not in readers[0].read("/tournaments/")


def test_every_page_knows_of_a_seat(event):
    coming = event()
    client = Reader(coming.players[0]).client
    assert list(client.get("/wallet/").context["tournament_seats"]()) == []
    coming.start()
    seats = client.get("/wallet/").context["tournament_seats"]()
    assert [seat["table"] for seat in seats] == [f"/tables/{coming.tables[0]}/"]


def finish(running):
    """The first player knocks out the others, in their order."""
    winner, *losers = running.players
    for loser in losers:
        running.knock_out(winner, loser)
    assert running.tournament.status == "finished"
    return running


def test_the_leaderboard_scores_finishes_within_its_period(event):
    done = finish(event().start())
    ann, bob, cy = done.players
    reader = Reader(ann)
    page = reader.read("/tournaments/leaderboard/")
    rows = f"1 {ann} 1 played · 1 paid · 1 win 300 17 2 {cy} 1 played · 0 paid 0 12 3 {bob} 1 played · 0 paid 0 10"
    assert rows in page
    Tournament.objects.update(ended_at=(ended := timezone.now().replace(hour=12) - timedelta(days=10)))
    assert "No tournament finished" in reader.read("/tournaments/leaderboard/?period=week")
    for since, until, found in [(0, 0, True), (1, 5, False), (-5, -1, False)]:
        days = [ended.date() + timedelta(days=each) for each in (since, until)]
        page = reader.read("/tournaments/leaderboard/?period=dates&since={}&until={}".format(*days))
        assert ("1 played" in page) == found
    assert "Give a year from" in reader.read("/tournaments/leaderboard/?period=dates&until=9999-12-31")


def test_only_the_last_entry_scores_and_staff_see_both(event):
    running = event(4, wallet=110, late_levels=1, re_entries=1).start()
    ann, bob, cy, dee = running.players
    running.knock_out(ann, bob)
    Reader(bob, running.tournament).press("register")
    running.wait(0).play(running.tables[0]).deal().order("adjust_clock", level=2, seconds_left=600)
    running.players = [ann, bob, cy, dee]
    finish(running)
    board = Leaderboard()
    row = next(row for row in board.in_full(list(board.ranking())) if row["player"] == bob.pk)
    assert (row["played"], row["points"]) == (1, 11)  # 4th of 5
    page = Reader(make_staff()).read(f"/players/{bob.pk}/")
    assert "4th of 5 110 0" in page and "5th of 5 110 0" in page


def test_the_wallet_does_not_count_tournament_chips(event):
    assert "On tables 0" in Reader(event().start().players[0]).read("/wallet/")
