"""The weekly summary, for staff who ask for it and may read the books."""

from collections.abc import Collection, Iterator
from datetime import date, datetime, time
from decimal import Decimal

from django.db import transaction
from django.urls import reverse

from casino.accounting.reports import periods
from casino.clock import room_time
from casino.notifications.models import Notice
from casino.notifications.outbox import notify_each
from casino.notifications.push.models import Topic
from casino.notifications.push.queue import push_to
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import counting
from .figures.totals import LONG_DAYS, Measure, Totals, first_day
from .models import NextSummary, SummaryChoice
from .window import Window

WAYS = ("mail", "push")
SENT_FROM = time(9)  # on Monday, by the room's clock, or when the week closes if that is later
WEEK = 7 * periods.DAY


def ways_of(player: Player) -> list[str]:
    choice = SummaryChoice.objects.filter(player=player).first()
    return [way for way in WAYS if choice and getattr(choice, way)]


@transaction.atomic
def choose(*, player: Player, ways: Collection[str]) -> bool:
    if set(ways) == set(ways_of(player)):
        return False
    if ways:
        if not SummaryChoice.objects.exists():  # nothing has kept it up to date
            NextSummary.objects.all().delete()
        SummaryChoice(player=player, **{way: way in ways for way in WAYS}).save()
        _next_week(Room.current())
    else:
        SummaryChoice.objects.filter(player=player).delete()
    return True


def send_if_due() -> None:
    """After a long outage only the last whole week is sent."""
    choices = list(SummaryChoice.objects.select_related("player"))
    if not choices:
        return
    room = Room.current()
    due, now = _next_week(room), room_time.certain()
    monday = _monday(room.gaming_day(now))
    if monday <= due or now < datetime.combine(monday, SENT_FROM, room.zone) or counting.uncounted_since():
        return
    if (today := periods.period().open_day) < monday:  # the books have yet to close its last day
        return
    week = Window.weeks(monday - WEEK, today)
    words, link = text(week), f"{reverse('overview')}?{week.query}"
    readers, key = [each for each in choices if each.player.can(Can.READ_BOOKS)], f"summary:{week.since}"
    with transaction.atomic():
        if NextSummary.objects.filter(monday=due).update(monday=monday):  # or another worker was first
            for each in readers:
                notice = Notice(player=each.player, key=key, text=words, link=link, needs=Can.READ_BOOKS)
                notify_each([notice], mail=each.mail)
            push_to([each.pk for each in readers if each.push], Topic.SUMMARY, words, link, key=key)


def text(week: Window) -> str:
    return " ".join(_sentences(Totals(week, first_day(periods.period()))))


def _sentences(totals: Totals) -> Iterator[str]:
    room, week = totals.period.room, totals.window
    write = room.formats

    def change(measure: Measure) -> str:
        return measure.change and f", {measure.change}"

    yield f"Your week, {write.when(week.since, 'day')} to {write.when(week.until, 'day')}."
    if totals.is_blank:
        yield "Nobody had played yet."
        return
    for label, measure in [("Revenue", totals.measure(totals.revenue)), ("Profit", totals.measure(totals.profit))]:
        if not measure.is_nil:
            yield f"{label}: {write.money(Decimal(measure.value), room.currency)}{change(measure)}."
    players, turnout = totals.measure(totals.players), totals.turnout[week.so_far]
    yield f"Players: {write.number(players.value)}{change(players)}."
    if turnout.new or turnout.lapsed:
        yield f"{write.number(turnout.new)} new, {write.number(turnout.lapsed)} lapsed."
    hours = totals.measure(totals.table_hours)
    yield f"Table-hours: {write.number(hours.value)}{change(hours)}."
    if totals.dates:
        yield f"Scheduled games: {write.number(totals.played)} played, {write.number(totals.off)} did not run."
    if totals.owed and totals.owed["owed"]:
        owed, old = (write.money(room.money(chips), room.currency) for chips in (totals.owed["owed"], totals.long_owed))
        yield f"Owed to the room: {owed}" + (
            f", of which {old} for over {LONG_DAYS} days." if totals.long_owed else "."
        )


def _next_week(room: Room) -> date:
    """A room that has no note of it, such as one just restored, begins with the week that is under way."""
    under_way = _monday(room.gaming_day(room_time.certain()))
    return NextSummary.objects.get_or_create(defaults={"monday": under_way})[0].monday


def _monday(day: date) -> date:
    return Window.weeks(day, day).since
