"""Tournaments, from a phone and from the wall."""

import re
import time

from playwright.sync_api import expect

from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from tables.models import Table
from tables.seats import seating
from tables.services import lock_for_change
from tables.tournaments.models import Chop, Tournament, TournamentEntry
from tables.tournaments.services import chops, controlling, entering, managing
from tests.support.factories import make_player, make_staff, make_tournament, register_players
from tests.support.live_room import wait_for

TABLE = re.compile(r"/tables/\d+/$")
QUICK = {"pause_seconds": 0, "turn_seconds": 120}


def entry_of(player):
    return TournamentEntry.objects.select_related("sitting").filter(player=player).latest("pk")


def send_away(players):
    for player in players:
        seating.sit_out(table_id=wait_for(lambda player=player: entry_of(player).sitting).table_id, player_id=player.pk)


def play_until(visitor, done):
    """Checks, calls and stands pat."""

    def step():
        passive = visitor.turn.get_by_role("button", name=re.compile("^(Check|Call|Stand pat)"))
        passive.evaluate_all("buttons => buttons[0]?.click()")
        return done()

    wait_for(step, 60)


def test_from_registering_to_being_paid(visit):
    tournament = make_tournament([(999, 1, 600)], name="Shootout", shares=[5000, 3000, 2000], **QUICK)
    others, ann = register_players(tournament, 2), visit(make_player(chips=110))
    ann.page.goto("/")
    ann.page.get_by_role("link", name="Tournaments").click()
    ann.page.get_by_role("link", name="Shootout").click()
    ann.press("Register for 110")
    ann.dialog.get_by_role("button", name="Register").click()
    expect(ann.page).to_have_url(TABLE)
    expect(ann.page.locator(".tournament-bar")).to_contain_text("of 3 · 3 paid")
    send_away(others)

    play_until(ann, ann.dialog.get_by_text("Your prize is in your wallet").count)
    entry = entry_of(ann.player)
    ending = re.compile(f"You finished {entry.place}.. and won {entry.prize}$")
    expect(ann.dialog.get_by_role("heading", name=ending)).to_be_visible()
    assert wallet_balance(ann.player.pk) == entry.prize >= 60
    ann.dialog.get_by_role("link").click()
    expect(ann.page.locator(".podium")).to_contain_text(ann.name)
    expect(ann.page.locator("#wallet-balance")).to_contain_text(str(entry.prize))


def test_a_price_that_changes_behind_the_confirmation_is_not_charged(visit):
    tournament, ann = make_tournament(), visit(make_player(chips=2000))
    ann.page.goto(tournament.get_absolute_url())
    ann.press("Register for 110")
    expect(ann.dialog).to_contain_text("Pay 110")
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, buy_in=1000)
    expect(ann.page.locator("#register")).to_have_text("Register for 1,010")
    ann.dialog.get_by_role("button", name="Register for 110").click()
    expect(ann.page.get_by_text("nothing was done. It now costs 1,010")).to_be_visible()
    assert wallet_balance(ann.player.pk) == 2000
    ann.press("Register for 1,010")
    ann.dialog.get_by_role("button", name="Register").click()
    expect(ann.button("Unregister")).to_be_visible()
    assert wallet_balance(ann.player.pk) == 990


def test_a_player_is_taken_to_their_table_and_follows_a_move(visit):
    tournament = make_tournament(max_entries=4, seats=3, **QUICK)
    ann = visit(*register_players(tournament, 1))
    ann.page.goto("/wallet/")
    send_away(others := register_players(tournament, 3))
    first = entry_of(ann.player).sitting.table
    expect(ann.page).to_have_url(first.get_absolute_url())

    (neighbor,) = [each for each in others if entry_of(each).sitting.table_id == first.pk]
    controlling.remove(actor=SYSTEM, tournament_id=tournament.pk, player_id=neighbor.pk)
    play_until(ann, lambda: entry_of(ann.player).sitting.table_id != first.pk)
    expect(ann.page).to_have_url(entry_of(ann.player).sitting.table.get_absolute_url())
    expect(ann.page.locator(".tournament-bar")).to_contain_text("Final table")
    assert len(ann.hand()) == 5

    ann.page.goto(first.get_absolute_url())  # as a phone that slept through the move would
    expect(ann.page).to_have_url(entry_of(ann.player).sitting.table.get_absolute_url())
    managing.cancel(actor=SYSTEM, tournament_id=tournament.pk)
    expect(ann.dialog).to_contain_text(re.compile(r"canceledYour share of \d+ is in your wallet"))


def test_buying_chips_stepping_away_and_a_deal(visit):
    extras = {"rebuys": 1, "rebuy_price": 60, "rebuy_chips": 500, "add_on_price": 90, "add_on_chips": 700}
    tournament = make_tournament(late_levels=1, **extras, **QUICK)
    player, *others = register_players(tournament, 3, wallet=150)
    ann = visit(player).open(wait_for(lambda: entry_of(player).sitting).table)
    expect(ann.page.get_by_role("button", name=re.compile("Sit in seat|Take a seat"))).to_have_count(0)
    ann.choose("Rebuy")
    ann.button("Pay 60").dblclick()
    expect(ann.banners).to_contain_text("Your rebuy of 500")
    ann.press("Add-on")
    ann.press("Pay 90")
    expect(ann.button("Add-on")).to_be_hidden()
    assert (wallet_balance(player.pk), entry_of(player).sitting.stack) == (0, 2200)

    ann.choose("Step away")
    ann.press("I'm back")
    wait_for(lambda: entry_of(player).sitting.status == "playing")
    controlling.adjust_clock(actor=SYSTEM, tournament_id=tournament.pk, level=2, seconds_left=600)
    ann.choose("Propose a deal")
    ann.dialog.get_by_role("button", name="Equally").click()
    chop = wait_for(Chop.objects.filter(tournament=tournament).first)
    send_away(others)
    play_until(ann, ann.button("Accept 150").count)
    ann.press("Accept 150")
    for each in others:
        chops.accept(tournament_id=tournament.pk, player_id=each.pk, chop_id=chop.pk)
    expect(ann.dialog).to_contain_text("You finished 1st and won 150")


def test_everyone_at_the_table_can_follow_a_deal(visit):
    tournament = make_tournament(**QUICK)
    player, *others = register_players(tournament, 3)
    table = wait_for(lambda: entry_of(player).sitting).table
    ann, watcher = visit(player).open(table), visit(make_player()).open(table)
    first = chops.propose(tournament_id=tournament.pk, player_id=others[0].pk, method="chips")
    expect(ann.page.locator(".tournament-bar")).to_contain_text("Deal proposed")
    send_away(others)
    play_until(ann, ann.button("No deal, play on").count)
    expect(ann.page).to_have_title(re.compile("^A deal is on offer"))
    controlling.pause(actor=SYSTEM, tournament_id=tournament.pk)
    chops.decline(tournament_id=tournament.pk, player_id=others[1].pk, chop_id=first.pk)
    expect(watcher.banners).to_contain_text("There is no deal")
    expect(watcher.banners).not_to_contain_text("There is no deal")

    slow = []  # the figures come before the answer to the proposal does
    ann.page.route("**/propose/", lambda route: slow.append((route, route.fetch())))
    ann.choose("Propose a deal")
    ann.dialog.get_by_role("button", name="Equally").click()
    expect(ann.button("Accept 100")).to_be_visible()
    slow[0][0].fulfill(response=slow[0][1])
    ann.press("Accept 100")
    expect(ann.action_panel).to_contain_text(
        re.compile(f"You have accepted the dealWaiting for .*{others[0].username}")
    )
    expect(ann.page).to_have_title(re.compile(f"^{tournament.name}"))
    for each in others:
        chops.accept(tournament_id=tournament.pk, player_id=each.pk, chop_id=Chop.open_in(tournament).pk)
    expect(watcher.page.get_by_role("link", name="See the results")).to_be_visible()
    assert "no deal" not in watcher.banners.inner_text()


def test_a_player_with_no_chips_left_declines_a_rebuy_and_re_enters(visit):
    extras = {"late_levels": 100, "re_entries": 1, "rebuys": 1, "rebuy_price": 60, "rebuy_chips": 500}
    tournament = make_tournament([(999, 1, 600)], **extras, **QUICK)
    players = register_players(tournament, 3, wallet=110)
    table = wait_for(lambda: entry_of(players[0]).sitting).table
    Tournament.objects.filter(pk=tournament.pk).update(max_entries=4)
    visitors = [visit(player).open(table) for player in players]

    def busted():
        for visitor in visitors:
            play_until(visitor, lambda: True)
        return next((visitor for visitor in visitors if visitor.button("No, I'm out").count()), None)

    ann = wait_for(busted, 60)
    with lock_for_change(table.pk):  # time enough on any machine
        later = time.time() + 600
        TournamentEntry.objects.filter(player=ann.player).update(rebuy_by=later)
        Table.objects.filter(pk=table.pk).update(news=[[ann.player.pk, {"rebuy_by": int(later * 1000)}]])
    for other in players:
        if other != ann.player and not entry_of(other).sitting.stack:
            entering.rebuy(tournament_id=tournament.pk, player_id=other.pk, key="k")
    expect(ann.page).to_have_title(re.compile("^Rebuy to stay in"))
    neighbor = next(visitor for visitor in visitors if visitor is not ann)
    expect(neighbor.action_panel).to_contain_text(f"Waiting for {ann.name} to rebuy or leave")
    ann.press("Rebuy")
    expect(ann.dialog).to_contain_text(re.compile(r"Rebuy within \d+:\d\d to stay in"))
    ann.page.keyboard.press("Escape")
    ann.press("No, I'm out")
    expect(ann.dialog).to_contain_text("You are out, 3rd for now")
    ann.dialog.get_by_role("button", name="Re-enter").click()
    ann.press("Pay 110")
    expect(ann.button("Your seat")).to_be_visible()
    assert (wallet_balance(ann.player.pk), entry_of(ann.player).status) == (0, "playing")


def test_the_tv_keeps_the_room_s_time_through_a_pause(visit):
    tournament = make_tournament(**QUICK)
    register_players(tournament, 3)
    tv, floor = visit(make_player(), {"width": 1920, "height": 1080}), visit(make_staff("floor"))
    tv.page.add_init_script("{ const now = Date.now; Date.now = () => now() + 3_600_000; }")  # an hour fast
    tv.page.goto(f"{tournament.get_absolute_url()}clock/")
    timer = tv.page.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"^9:\d\d$"))

    floor.page.goto(tournament.get_absolute_url())
    floor.page.get_by_role("link", name="Levels").click()
    expect(floor.page.get_by_role("row", name="2 20 40 10 min")).to_be_visible()
    floor.press("Pause")
    floor.dialog.get_by_role("button", name="Pause").click()
    expect(tv.page.get_by_text("Paused")).to_be_visible()
    floor.page.get_by_role("link", name="Controls").click()
    floor.page.get_by_label("Time left").fill("3:00")
    floor.press("Set the clock")
    expect(timer).to_have_text("3:00")
    floor.press("Resume")
    expect(timer).to_have_text(re.compile(r"^2:5\d$"))
