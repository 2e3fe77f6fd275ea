"""The schedule and waitlists, in browsers and by the real server's clock."""

import re
from datetime import timedelta
from uuid import uuid4

from django.utils import timezone
from playwright.sync_api import expect

from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from tables.models import Drain
from tables.schedule.services import games
from tables.seasons import services as seasons
from tables.seats import seating
from tables.services import lock_for_change
from tables.tournaments.models import Tournament
from tables.waitlist.models import WaitlistSpot
from tests.support.factories import make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.live_room import wait_for
from tests.support.schedules import fresh, make_series, reserve


def bring_forward(game, field, seconds=1):
    with games.locked(game.pk) as locked:
        setattr(locked, field, timezone.now() + timedelta(seconds=seconds))
        games.save(locked)


def test_from_reserving_to_closing_time(visit):
    game = make_series().games.get()
    reserve(game, 2)
    me = visit(make_player(chips=1000))
    me.page.goto("/schedule/")
    me.page.get_by_role("link", name="Needs 1 more player").click()
    me.page.wait_for_load_state()
    me.page.get_by_role("button", name="In", exact=True).click()
    expect(me.page.get_by_text("3 of 6 seats reserved")).to_be_visible()

    bring_forward(game, "starts_at", seconds=3)
    me.open(make_table())
    me.page.get_by_role("link", name="Take the seat").click()
    expect(me.page.get_by_text("Reserved", exact=True)).to_have_count(2)
    me.press("Take the seat")
    me.press("Sit down with 1,000")
    wait_for(lambda: wallet_balance(me.player.pk) == 0)

    bring_forward(game, "closes_at")
    expect(me.action_panel).to_contain_text("This table is closed")
    assert (wallet_balance(me.player.pk), fresh(game).status) == (1000, "done")


def test_a_freed_seat_finds_the_player_at_another_table_and_a_decline_passes_it_on(visit):
    table, elsewhere = make_table(seats=3), make_table()
    seated = seat_players(table, [100] * 3)
    for player in seated:
        seating.sit_out(table_id=table.pk, player_id=player.pk)
    first, second = (visit(make_player(chips=500)).open(table) for _ in range(2))
    for visitor, place in [(first, "You are next"), (second, "You are number 2")]:
        visitor.press("Join the waitlist")
        expect(visitor.action_panel).to_contain_text(place)
    first.open(elsewhere)

    seating.leave(table_id=table.pk, player_id=seated[0].pk)
    expect(first.page.locator(".offer:visible")).to_contain_text(f"Your seat at {table} is ready")
    expect(second.page.get_by_text("Reserved", exact=True)).to_be_visible()
    first.press("Decline")
    expect(first.page.locator(".offer:visible")).to_have_count(0)
    assert first.page.url.endswith(elsewhere.get_absolute_url())
    second.press("Take the seat")
    second.press("Sit down with 500")
    wait_for(table.sittings.filter(player=second.player).exists)


def test_a_watcher_is_called_to_their_seat_and_told_when_it_has_gone(visit):
    table = make_table(seats=3)
    seated = seat_players(table, [100] * 3)
    for player in seated:
        seating.sit_out(table_id=table.pk, player_id=player.pk)
    ann = visit(make_player(chips=500)).open(table)
    ann.press("Join the waitlist")
    expect(ann.action_panel).to_contain_text("You are next")
    seating.leave(table_id=table.pk, player_id=seated[0].pk)
    expect(ann.page).to_have_title(re.compile("^Take your seat"))
    expect(ann.page.locator("#narrator")).to_contain_text("Take your seat.")
    ann.press("Take the seat")
    expect(ann.dialog).to_contain_text(re.compile(r"Your seat is held for \d:\d\d"))

    drain = Drain.objects.create()  # no offer lapses before the page has its new time
    try:
        with lock_for_change(table.pk):
            WaitlistSpot.objects.filter(table=table).update(held_until=timezone.now().timestamp())
        expect(ann.dialog).to_contain_text("held for 0:00")
    finally:
        drain.delete()
    expect(ann.banners).to_contain_text("Your seat was not taken in time")
    expect(ann.dialog).to_be_hidden()
    expect(ann.page).to_have_title(re.compile(f"^{table.name}"))


def test_staff_publish_a_weekly_game_from_a_phone_and_skip_a_date(visit):
    staff = visit(make_staff("floor"), {"width": 390, "height": 844})
    page = staff.page
    page.goto("/planner/cash/")
    page.get_by_label("Fri").check()
    first, last = (page.locator(f"[name={name}]").bounding_box() for name in ("first_date", "last_date"))
    assert first["y"] + first["height"] < last["y"]
    page.get_by_label("Name", exact=True).fill("Friday Night")
    staff.press("Publish")
    expect(page.get_by_text("Every Friday at 19:00")).to_be_visible()
    staff.button("Skip").last.click()
    staff.dialog.get_by_role("button", name="Skip").click()
    expect(staff.button("Restore")).to_be_visible()


def test_a_nudged_player_answers_from_the_notice_and_pays_only_after_being_asked(visit):
    tournament = make_tournament(starts_at=timezone.now() + timedelta(days=1))
    me, host = visit(make_player(chips=500)), visit(make_staff())
    host.page.goto(tournament.get_absolute_url())
    host.press("Nudge them")
    host.page.locator("#confirm [value=yes]").click()
    expect(host.page.get_by_text("been nudged")).to_be_visible()

    me.page.goto("/notices/")
    me.press("Maybe")
    expect(me.page.get_by_text("✓ Maybe")).to_be_visible()
    expect(host.page.get_by_text("Maybe · 1")).to_be_visible()
    me.press("In for 110")
    expect(me.page.locator("#question")).to_contain_text("Pay 110 from your wallet")
    me.page.locator("#confirm [value=yes]").click()
    expect(me.page.get_by_text("✓ In")).to_be_visible()
    expect(me.page.get_by_text("✓ Maybe")).to_be_hidden()
    assert wallet_balance(me.player.pk) == 390


def test_only_a_qualifier_is_asked_to_a_final(visit):
    season = seasons.create(actor=SYSTEM, key=uuid4(), name="Winter")
    final = make_tournament(starts_at=timezone.now() + timedelta(days=1))
    Tournament.objects.filter(pk=final.pk).update(final_of=season)
    qualifier, other = visit(make_player()), visit(make_player())
    final.qualifiers.add(qualifier.player)
    for address in (final.get_absolute_url(), "/schedule/"):
        for visitor in (qualifier, other):
            visitor.page.goto(address)
        expect(qualifier.page.get_by_label(f"Your answer to {final}")).to_be_visible()
        expect(other.page.get_by_text(final.name).first).to_be_visible()
        expect(other.page.get_by_label(f"Your answer to {final}")).to_be_hidden()
        expect(other.page.get_by_text("Are you coming?")).to_be_hidden()


def test_a_player_calls_for_more_without_leaving_the_table(visit):
    table, idle = make_table(), make_player()
    me = visit(seat_players(table, [100])[0]).open(table)
    me.press("Call for players")
    expect(me.page.get_by_text("been called").first).to_be_visible()
    assert "needs 2 more players" in idle.notices.get().text
