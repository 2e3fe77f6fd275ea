"""Each event has three entries of 100, of which 20 go to the fund."""

import csv
from datetime import timedelta
from uuid import uuid4

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from casino.cashier.services.sales import sell_chips
from casino.core.errors import Invalid, Refused
from casino.ledger import accounts
from casino.ledger.models import Account
from casino.notifications.models import Event as OutsideEvent
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.attendance.models import Choice
from tables.seasons import selectors, services
from tables.seasons.overview import Goal, Overview
from tables.tournaments.models import Season, SeasonPayment, Structure
from tables.tournaments.services import answering, entering, managing
from tests.support.factories import PASSWORD, make_player, make_staff, make_tournament
from tests.support.schedules import change_series, fresh, make_series, run_schedule_at, told
from tests.tables.tournaments.event import Event

pytestmark = pytest.mark.django_db


class League:
    def __init__(self, monkeypatch, **settings):
        self.monkeypatch, self.players = monkeypatch, [make_player(name) for name in ("Ann", "Bob", "Cy")]
        self.season = services.create(actor=SYSTEM, key=uuid4(), **{"name": "Winter", "to_fund": 20} | settings)
        self.order = {"actor": SYSTEM, "season_id": self.season.pk}

    def open(self):
        self.event = Event(self.monkeypatch, 0)
        self.count(self.event.id)
        for player in self.players:
            sell_chips(player=player, amount=110, key=str(uuid4()), actor=SYSTEM)
            self.event.buy(entering.register, player)
        return self.event

    def count(self, tournament_id):
        services.change(**self.order, event_ids=[*self.season.events.values_list("pk", flat=True), tournament_id])

    def play(self, *order):
        first, second, third = (self.players[each] for each in order)
        self.open().start().knock_out(first, third).knock_out(first, second).wallets(first)
        return self

    def gains(self, work):
        before = [accounts.wallet_balance(each.pk) for each in self.players]
        work()
        assert audit().problems == []
        return [accounts.wallet_balance(each.pk) - old for each, old in zip(self.players, before, strict=True)]

    @property
    def fund(self):
        return selectors.fund_of(self.season)


@pytest.fixture
def league(monkeypatch):
    return lambda **settings: League(monkeypatch, **settings)


def test_a_part_of_each_entry_goes_to_the_fund_which_is_paid_by_rank(league):
    club = league(shares=[7000, 3000], for_knockout=1).play(0, 1, 2).play(1, 0, 2).play(1, 2, 0)
    assert (club.fund, club.event.tournament.pool) == (180, 240)
    assert [line.points for line in selectors.standings_of(club.season).lines] == [72, 60, 48]
    assert club.gains(lambda: services.end(**club.order)) == [54, 126, 0]
    assert told(club.players[1])[-1] == "You finished 1st in Winter. 126 chips are in your wallet."
    assert club.gains(lambda: services.end(**club.order)) == [0, 0, 0]
    with pytest.raises(Refused, match="its fund has been paid"):
        services.cancel(**club.order)


def test_canceling_returns_each_part_even_from_an_event_that_was_canceled_and_scored_nothing(league):
    club = league().play(0, 1, 2)
    club.open().start().order("cancel").wallets(*club.players)
    assert len(selectors.standings_of(club.season).events) == 1
    assert club.gains(lambda: services.cancel(**club.order)) == [40, 40, 40]


@pytest.mark.parametrize(("end", "gains", "house"), [(services.end, [0, 60, 0], 0), (services.cancel, [0, 20, 20], 20)])
def test_a_closed_account_takes_nothing_and_no_chip_is_left(league, end, gains, house):
    club = league().play(0, 1, 2)
    Player.objects.filter(pk=club.players[0].pk).update(status=Player.Status.CLOSED)
    assert club.gains(lambda: end(**club.order)) == gains
    assert (club.fund, accounts.house(Account.Kind.ADJUSTMENTS).balance) == (0, house)


def test_a_player_is_warned_before_closing_their_account_gives_up_a_share(league, client):
    club = league().play(0, 1, 2)
    leaver = club.players[0]
    leaver.set_password(PASSWORD)
    leaver.save()
    client.post("/accounts/login/", {"login": leaver.username, "password": PASSWORD})

    def page():
        return client.post("/accounts/confirm/?next=/accounts/close/", {"password": PASSWORD}, follow=True).text

    assert "you give up any share" in page()
    services.end(**club.order)
    assert "Close your account" in page() and "you give up any share" not in page()


def test_a_fund_with_nobody_to_rank_goes_back_to_those_who_paid_it(league):
    club = league()
    club.open().start().order("cancel").wallets(*club.players)
    assert club.gains(lambda: services.end(**club.order)) == [20, 20, 20]
    assert told(club.players[0])[-1] == "The fund of Winter is refunded. 20 chips are in your wallet."


def test_each_payment_is_an_event_for_the_webhooks(league):
    club = league().play(0, 1, 2)
    services.end(**club.order)
    paid = SeasonPayment.objects.get()
    facts = {"id": paid.pk, "season": club.season.pk, "player": club.players[0].pk, "rank": 1}
    assert OutsideEvent.objects.get(kind="season.paid").data == facts | {"amount": 60, "entry_key": paid.key}


def test_ending_twice_does_not_do_away_with_the_final(league, client):
    club = league(fund_use="final", qualifiers=3).play(0, 1, 2)
    with pytest.raises(Refused, match="not waiting for a final"):
        services.pay_by_rank(**club.order)
    services.end(**club.order)
    assert club.gains(lambda: services.end(**club.order)) == [0, 0, 0]
    assert club.gains(lambda: services.pay_by_rank(**club.order)) == [60, 0, 0]
    assert not services.pay_by_rank(**club.order)
    client.force_login(club.players[0])
    assert "· final" not in client.get(club.season.get_absolute_url()).text


def test_the_page_marks_those_who_would_really_qualify(league):
    club = league(fund_use="final", qualifiers=3).play(0, 1, 2)
    ann, bob, cy = club.players
    di, ed = make_player("Di"), make_player("Ed")
    club.players = [ann, di, ed]
    club.play(0, 1, 2).players = [ann, bob, di]
    club.play(0, 1, 2).players = [ann, bob, cy]
    club.play(0, 1, 2)
    Player.objects.filter(pk=ann.pk).update(status=Player.Status.CLOSED)
    page = Overview(fresh(club.season), ed.pk)
    assert page.qualifiers == {bob.pk, di.pk, cy.pk}
    assert page.card["goals"] == [Goal(4, 16, is_cut=True), Goal(1, 86, is_cut=False)]


def test_an_old_page_ends_nothing_once_one_event_has_taken_the_place_of_another(league):
    club = league(to_fund=0).play(0, 1, 2)
    first = club.event.id
    services.change(**club.play(1, 0, 2).order, event_ids=[first])
    shown = services.ending_terms(club.season)
    services.change(**club.order, event_ids=[club.event.id])
    with pytest.raises(Refused, match="Look at the standings"):
        services.end(**club.order, shown=shown)


def test_it_cannot_end_in_mid_event_and_lets_go_of_one_to_come(league):
    club = league()
    playing = club.open().start()
    with pytest.raises(Refused, match="is being played"):
        services.end(**club.order)
    with pytest.raises(Refused, match="cannot be taken out"):
        services.change(**club.order, event_ids=[])
    playing.order("cancel")
    coming = club.open()
    services.end(**club.order)
    assert (coming.tournament.season, coming.tournament.pool) == (None, 300)
    assert "Nothing now goes to a season's fund" in " ".join(told(club.players[0]))


def test_an_old_page_ends_nothing_once_another_event_has_counted(league):
    club = league().play(0, 1, 2)
    shown = services.ending_terms(club.season)
    with pytest.raises(Refused, match="Look at the standings"):
        services.end(**club.play(1, 0, 2).order, shown=shown)


def test_the_fund_becomes_the_pool_of_a_final_for_the_qualifiers(league):
    club = league(fund_use="final", qualifiers=3).play(0, 1, 2)
    ann, bob, cy = club.players
    assert services.end(**club.order).status == "closed"
    terms = {"structure": Structure.objects.latest("pk"), "starting_stack": 1000, "pause_seconds": 4}
    first = services.schedule_final(**club.order, **terms, starts_at=timezone.now() + timedelta(hours=1))
    for refused in (lambda: services.cancel(**club.order), lambda: services.schedule_final(**club.order, **terms)):
        with pytest.raises(Refused, match="Winter final"):
            refused()
    with pytest.raises(Refused, match="only for the season's qualifiers"):
        answering.say_not_in(tournament_id=first.pk, player_id=make_player().pk, choice=Choice.MAYBE)
    assert answering.say_not_in(tournament_id=first.pk, player_id=ann.pk, choice=Choice.MAYBE).changed
    managing.cancel(actor=SYSTEM, tournament_id=first.pk)
    final = services.schedule_final(**club.order, **terms)
    with pytest.raises(Refused, match="only for the season's qualifiers"):
        entering.register(tournament_id=final.pk, player_id=make_player().pk, key="k")
    game = club.event
    game._tournament, game.id = final, final.pk
    for player in club.players:
        game.buy(entering.register, player)
    assert club.gains(lambda: game.start().knock_out(cy, ann).knock_out(cy, bob).wallets(cy)) == [0, 0, 60]
    assert (club.fund, Overview(fresh(club.season), None).champions) == (0, [cy])


def test_a_series_brings_its_dates_until_the_season_ends():
    setup = {"structure_id": Structure.objects.earliest("pk").pk, "buy_in": 15}
    weekly = make_series(setup, "tournament", weekdays=[0, 3], closes=None)
    run_schedule_at(timezone.now())
    season = services.create(actor=SYSTEM, key=uuid4(), name="Winter", series_id=weekly.pk, to_fund=20)
    before = season.events.count()
    change_series(weekly, weekdays=[0, 1, 3, 5])
    run_schedule_at(timezone.now())
    assert season.events.count() > before > 0
    assert set(season.events.values_list("to_fund", flat=True)) == {15}
    with pytest.raises(Invalid, match="already counts toward Winter"):
        services.create(actor=SYSTEM, key=uuid4(), name="Other", series_id=weekly.pk)
    services.end(actor=SYSTEM, season_id=season.pk)
    change_series(weekly, weekdays=[*range(7)])
    run_schedule_at(timezone.now())
    assert not season.events.exists()


def test_a_private_tournament_is_in_no_season(league):
    club = league()
    with pytest.raises(Refused, match="it is private"):
        club.count(make_tournament(private=True).pk)
    with pytest.raises(Invalid, match="cannot be private"):
        managing.change(actor=SYSTEM, tournament_id=club.open().id, private=True)


def test_the_audit_finds_a_payment_that_the_books_lack(league):
    club = league().play(0, 1, 2)
    services.end(**club.order)
    SeasonPayment.objects.update(amount=59)
    assert "the books and its records disagree" in audit().problems[0]


def test_players_see_the_table_what_they_need_and_the_all_time_record(league, client):
    club = league().play(0, 1, 2).play(0, 2, 1)
    client.force_login(club.players[1])
    page = " ".join(client.get(club.season.get_absolute_url()).text.split())
    for text in ("You are 2nd, with 33 points", "<strong>18</strong> more to pass 1st place", "120 chips", "<polyline"):
        assert text in page
    assert "End the season" not in page
    rows = list(csv.reader(client.get(reverse("download_season", args=[club.season.pk])).text.splitlines()))
    assert rows[1] == ["1", "Ann", "50", "2", "2", "4", "25", "25"]
    best = client.get(reverse("all_time")).context["rows"][0]
    assert [best[name] for name in ("name", "wins", "cashes", "knockout_count", "played")] == ["Ann", 2, 2, 4, 2]


def test_the_shared_link_shows_no_chips_and_can_be_revoked(league):
    club = league().play(0, 1, 2)
    services.share(**club.order, wanted=True)
    link = reverse("shared_season", args=[fresh(club.season).share_token])
    page = Client().get(link).text
    assert ("Ann" in page, "chips" in page, "/tournaments/1" in page) == (True, False, False)
    services.share(**club.order, wanted=False)
    assert Client().get(link).status_code == 404


def test_the_form_shows_an_example_and_starts_one_season_however_often_it_is_sent(client):
    client.force_login(make_staff())
    typed = {"name": "Winter", "scheme": "places", "for_playing": "2", "for_knockout": "3", "fund_use": "ranks"}
    typed |= {"qualifiers": "8", "key": uuid4(), "event_ids": [make_tournament().pk]}
    example = " ".join(client.post(reverse("season_example"), typed).text.split())
    assert "15 for the place + 2 for playing + 2 \N{MULTIPLICATION SIGN} 3 = 23" in example
    for _ in range(2):
        assert client.post(reverse("new_season"), typed).status_code == 302
    assert Season.objects.get().events.count() == 1
    assert "is under way" in client.post(reverse("new_season"), typed | {"key": uuid4()}).text
    assert "it is in another season" in client.post(reverse("new_season"), typed | {"key": uuid4(), "name": "B"}).text
