import re

import pytest
from django.core.exceptions import ValidationError
from django.db.models import F
from django.urls import reverse

from casino.accounting.api import keys
from casino.backoffice.floor import selectors as floor
from casino.backoffice.floor.drain import drain_room
from casino.cashier.services.sales import sell_chips
from casino.clock.tick import Tick
from casino.core.errors import Refused
from casino.ledger.models import Account, Entry
from casino.membership.self_limits import start_break
from casino.offboarding.unseating import unseat_restricted_players
from casino.ops.audit.room import audit
from casino.ops.demo.room import refill_bots
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.players.selectors import people
from gameplay import engine
from gameplay.dealer.deadlines import STAND_UP_SECONDS
from gameplay.practice.services import BOTS, CHIPS, start
from gameplay.practice.views import LADDER
from gameplay.realtime.coaching import handle_coach
from gameplay.runtime import services, store
from tables.models import GAME_NAMES, Sitting, Table
from tables.seats import play_chips, seating
from tables.services import freeze_table, lock_for_change
from tables.tournaments.services import entering
from tests.casino.cashier.cage import at_work
from tests.support.factories import make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.pages import markup

pytestmark = pytest.mark.django_db


class Practice:
    def __init__(self, clock, game="california"):
        self.clock, self.player, self.game = clock, make_player(), game
        self.table = self.start()

    def start(self):
        return start(player_id=self.player.pk, game=self.game)

    def ask(self, service):
        service(table_id=self.table.pk, player_id=self.player.pk)

    def until(self, condition, move=None):
        """Lets time pass. The person makes `move(hand)` on each of their turns, or never answers."""
        for _ in range(2000):
            if condition(state := store.load(self.table.pk)):
                return state
            assert state.setup.status != "frozen"
            if move and (hand := state.live_hand) and 1 in hand.to_act:
                answer = (self.player.pk, state.hand_number, hand.turn, move(hand))
                services.call_dealer(self.table.pk, lambda dealer, answer=answer: dealer.answer(*answer))
            else:
                self.clock.now = max(self.clock.now, self.due_at())
                services.process_due([self.table.pk], Tick(self.clock.now))
        raise AssertionError("It never happened.")

    def due_at(self):
        return Table.objects.values_list("due_at", flat=True).get(pk=self.table.pk)


@pytest.fixture
def practice(clock):
    return Practice(clock)


def passive(hand):
    return {"draw": engine.Draw(), "declare": engine.Declare("high")}.get(hand.street, engine.Call())


def closed(state):
    return state.setup.status == "closed"


@pytest.mark.parametrize("game", list(GAME_NAMES))
def test_hands_are_dealt_at_once_and_counted_but_never_booked(clock, game):
    practice, began = Practice(clock, game), clock.now
    state = practice.until(lambda state: state.hand)
    assert clock.now - began < 2
    assert state.hand.stakes.game == game
    assert [seat.bot for _, seat in sorted(state.seats.items())] == [False, True, True, True]

    practice.until(lambda state: state.hand_number == 4, passive)
    assert not Entry.objects.exists() and not Account.objects.exists()
    assert audit().problems == []
    with lock_for_change(practice.table.pk) as table:
        table.sittings.filter(seat=2).update(brought=F("brought") + 7)  # it may have been given fresh chips
    assert "-7 chips unexplained" in " ".join(audit().problems)


def test_whoever_runs_out_gets_fresh_chips(practice):
    with lock_for_change(practice.table.pk) as table:
        table.sittings.update(stack=5, brought=5)  # all-in on the ante, so at least one loses everything
    over = practice.until(lambda state: state.hand and not all(seat.stack for seat in state.seats.values()), passive)
    after = practice.until(lambda state: state.hand_number > over.hand_number)
    stacks = {number: player.starting_stack for number, player in after.hand.players.items()}
    assert stacks == {number: seat.stack or CHIPS for number, seat in over.seats.items()}
    assert audit().problems == []


def test_the_person_too_is_dealt_in_again(practice):
    with lock_for_change(practice.table.pk) as table:
        play_chips.add_chips(sitting_id=table.sittings.get(seat=1).pk, amount=1 - CHIPS)
    fold = {"first_bet": engine.Fold(), "second_bet": engine.Fold()}
    over = practice.until(lambda state: not state.seats[1].stack, lambda hand: fold.get(hand.street) or passive(hand))
    after = practice.until(lambda state: state.hand_number > over.hand_number)
    assert after.hand.players[1].starting_stack == CHIPS


def test_nothing_is_played_once_the_person_has_gone(practice):
    idle = practice.until(lambda state: state.hand_number and not state.hand)
    assert (idle.hand_number, idle.seats[1].status) == (1, "sitting_out")
    assert practice.due_at() == idle.seats[1].sat_out_at + STAND_UP_SECONDS

    assert practice.until(closed).hand_number == 1
    assert practice.due_at() is None
    assert not Sitting.objects.current().exists()


def test_a_player_has_one_table_for_each_game_however_often_they_come(practice):
    assert practice.start() == practice.table
    for visit in (1, 2):
        assert practice.until(lambda state: state.hand).hand_number == visit
        practice.ask(seating.leave)
        practice.until(closed)
        assert practice.start() == practice.table
    assert start(player_id=practice.player.pk, game="declare") != practice.table
    assert start(player_id=make_player().pk, game="california") != practice.table
    assert (Table.objects.count(), Player.objects.filter(is_bot=True).count()) == (3, len(BOTS))
    assert audit().problems == []


def test_starting_again_brings_back_one_who_sat_out(practice):
    practice.ask(seating.sit_out)
    assert practice.until(lambda state: practice.due_at()).next_deal is None
    practice.start()
    assert 1 in practice.until(lambda state: state.hand).hand.players


def test_nobody_else_sits_there_and_no_wallet_reaches_it(practice):
    with pytest.raises(Refused, match="practice table"):
        seating.sit(table_id=practice.table.pk, player_id=make_player(chips=CHIPS).pk, seat=1, amount=CHIPS, key="k")
    with pytest.raises(Refused, match="practice table"):
        seating.top_up(table_id=practice.table.pk, player_id=practice.player.pk, amount=1, key="k")


@pytest.mark.parametrize(("days", "words"), [(1, "on a break"), (183, "excluded yourself")])
def test_a_break_or_an_exclusion_ends_practice(practice, client, days, words):
    start_break(actor=practice.player, days=days)
    unseat_restricted_players()
    practice.until(closed)
    client.force_login(practice.player)
    lobby = client.post(reverse("start_practice", args=["declare"]), follow=True).text
    assert words in lobby and "Practice Declare" not in lobby and "Declare rules" in lobby
    assert not Sitting.objects.current().exists()


def test_a_frozen_table_or_a_drained_room_refuses(practice):
    freeze_table(table_id=practice.table.pk, reason="For a test.")
    with pytest.raises(Refused, match="frozen"):
        practice.start()
    drain_room(actor=make_staff())
    with pytest.raises(Refused, match="maintenance"):
        start(player_id=practice.player.pk, game="declare")


def test_the_room_does_not_count_practice(practice, client):
    assert not any(floor.headcount().values())
    assert not floor.floor_tables()
    assert list(people()) == [practice.player]
    client.force_login(practice.player)
    assert practice.table.get_absolute_url() not in client.get("/").text


def test_the_api_lists_no_practice_table_or_bot(practice, client):
    _, secret = keys.create(name="Books", scopes=["read"], per_minute=100, actor=SYSTEM)

    def listed(path):
        return [row["id"] for row in client.get(path, headers={"authorization": f"Bearer {secret}"}).json()["results"]]

    practice.until(lambda state: state.hand_number == 2, passive)
    assert listed("/api/v1/tables/") == listed("/api/v1/hands/") == []
    assert listed("/api/v1/players/") == [practice.player.pk]


def test_practice_comes_first_in_the_lobby_until_a_player_has_sat_at_a_real_table(practice, client):
    for player, first in [(practice.player, True), (*seat_players(make_table(), [500]), False)]:
        client.force_login(player)
        lobby = client.get("/").text
        assert (lobby.index("Practice Declare") < lobby.index("<h1>")) == first


def test_a_new_rooms_first_steps_are_not_done_by_practicing(client):
    client.force_login(make_staff())
    client.post(reverse("start_practice", args=["california"]))
    assert client.get("/").context["steps"]["done"] == {"link": False, "game": False, "chips": False}


def test_the_demo_sells_practice_bots_nothing(practice, settings):
    settings.DEMO = True
    practice.table.sittings.update(stack=1)
    refill_bots()
    assert not Entry.objects.exists()


@pytest.mark.parametrize("name", BOTS)
def test_no_person_can_take_a_bots_name(name):
    with pytest.raises(ValidationError):
        Player._meta.get_field("username").clean(name, None)


def test_outside_the_demo_a_bot_sits_nowhere_else_and_is_sold_nothing():
    bot = make_player(chips=1000)
    Player.objects.update(is_bot=True)
    with pytest.raises(Refused, match="only at practice tables"):
        seating.sit(table_id=make_table().pk, player_id=bot.pk, seat=1, amount=500, key="k")
    for tournament in (make_tournament(), make_tournament(buy_in=0, fee=0)):
        with pytest.raises(Refused, match="only at practice tables"):
            entering.register(tournament_id=tournament.pk, player_id=bot.pk, key="k")
    with pytest.raises(Refused, match="A bot cannot be sold"):
        sell_chips(player=bot, amount=1, key="k", actor=at_work())


def test_the_coach_serves_only_a_player_with_a_draw_to_make(practice):
    def refusal(state, player, cards=()):
        with pytest.raises(Refused) as raised:
            handle_coach(state, player.pk, cards)
        return raised.value.code

    assert refusal(store.load(practice.table.pk), practice.player) == "stale"
    state = practice.until(lambda state: state.hand)
    cards = state.hand.players[1].cards
    reply = handle_coach(state, practice.player.pk, cards[:2])
    assert reply["draws"] == sum(reply["highs"].values()) == 48 * 47 // 2
    assert refusal(state, make_player()) == "stale"
    assert refusal(state, practice.player, cards) == "illegal"
    assert refusal(state, practice.player, state.hand.players[2].cards[:1]) == "illegal"
    drawn = practice.until(lambda state: state.hand and state.hand.players[1].discards is not None, passive)
    assert refusal(drawn, practice.player) == "stale"


def test_the_rules_give_a_tables_own_game_and_stakes(client):
    table = make_table(game="declare", ante=25, rake_basis_points=250, rake_cap=40)
    client.force_login(make_player())
    assert reverse("table_rules", args=[table.pk]) in client.get("/").text
    page = markup(client.get(reverse("table_rules", args=[table.pk])))
    assert "<dd> 25 </dd>" in page and "2.5% up to 40" in page
    assert "Any low counts" in page and "Eight or better" not in page
    assert client.get("/rules/stud/").status_code == client.post("/practice/stud/").status_code == 404


def test_the_rules_examples_are_what_they_are_said_to_be(client):
    assert [engine.high(cards.split()).category for cards in LADDER.values()] == sorted(engine.Category, reverse=True)
    client.force_login(make_player())
    page = client.get(reverse("rules", args=["california"])).text
    _, best_low, joker, both = [cards.split() for cards in re.findall('data-cards="([^"]+)"', page)[:4]]
    assert engine.low(best_low).name == "5-4-3-2-A"
    assert engine.high(joker).category == engine.Category.STRAIGHT
    assert engine.low(both).eight_or_better and engine.high(both).category == engine.Category.FLUSH
