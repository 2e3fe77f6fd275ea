"""What is going on in the room as it is timed, and an address for each of its pages."""

from collections.abc import Iterator
from datetime import time, timedelta
from decimal import Decimal
from typing import Any
from uuid import uuid4

from django.db.models import Max
from django.urls import get_resolver, reverse
from django.utils import timezone

from casino.accounting.reports import REPORTS
from casino.accounting.reports.profit import BREAKDOWNS
from casino.accounting.webhooks.models import Webhook, new_secret
from casino.cashier.models import Receipt, Shift
from casino.cashier.services import adjustments, cash_outs, shifts
from casino.cashier.services.sales import sell_chips
from casino.ledger.models import JournalPosition
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.history.selectors import hands_of
from gameplay.history.services import raise_dispute
from harness.routes import patterns
from tables.models import Table
from tables.schedule.pages.ical import feed_key
from tables.schedule.services import series
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.services import entering
from tables.tournaments.services import managing as tournaments

from . import club, season

DOWNLOADS = {"export", "download_hands", "own_statement", "player_statement"}  # they take as long as their size
LAST = "page=1000000"  # any page past the end is the last
MONTH, YEAR = "since={month_ago}&until={day}", "since={year_ago}&until={day}"
QUERIES = {
    "lobby": ["q=table", "free=1"],
    "players": [LAST, "q=player4", "q=nobody", "status=closed"],
    "search": ["q=player4", "q=nobody", "q=e", "q=%232", "q=999999999", "q=room+2"],
    "cashier": ["q=player4", "q=nobody"],
    "receipts": [LAST, "q=player4", "q=nobody", "kind=adjustment"],
    "shifts": [LAST],
    "wallet": [LAST],
    "settle_up": [LAST, "show=players", "method=players"],
    "markers": ["q=member"],
    "new_batch": ["who=link-{invitation_id}"],
    "notices": [LAST],
    "log": [LAST, "q=player4", "q=nobody", "q=shootout", "player={player_id}", "since={day}&until={day}"],
    "hands": [LAST, "q=room", "result=both", "kind=tournament", "since={day}&until={day}"],
    "results": ["kind=tournament", "game=declare", "since={day}&until={day}"],
    "decks": ["q=room", "q=nobody", "number=2"],
    "disputes": [LAST],
    "tournament_results": [LAST, "q=shootout"],
    "leaderboard": ["period=year", "period=all", f"period=all&{LAST}"],
    "season": [LAST, "player={player_id}"],
    "all_time": [LAST],
    "tournament": ["show=tables", "show=prizes", "q=player"],
    "floor": ["q=p1", "show=closed"],
    "overview": [MONTH, YEAR],
    "overview_players": ["group=lapsed", f"group=returning&{YEAR}"],
    "overview_games": [YEAR],
    "marker": ["to=collect", "of=marker"],
    "floor_charts": ["days=365", "days=365&table={table_id}"],
    "admin:tables_table_changelist": ["q=room"],
    "entries": ["kind=adjustment", "account_kind=cage", "account=rake:{table_id}", "player={player_id}"],
}


def addresses(manager: Player) -> Iterator[tuple[str, str]]:
    """A name and an address for every route, and for each search and filter. Not all of them are pages."""
    values = _subjects(manager)
    particular = {
        "floor_table": {"table_id": values["open_table_id"]},
        "edit_table": {"table_id": values["open_table_id"]},
        "table": {"table_id": values["open_table_id"]},
        "marker": {"player_id": values["member_id"]},
        "receipt": {"number": Receipt.objects.latest("number").number},
        "tournament_controls": {"tournament_id": values["coming_tournament_id"]},
        "tournament_calendar": {"tournament_id": values["coming_tournament_id"]},
        "edit_tournament": {"tournament_id": values["coming_tournament_id"]},
    }
    for name, parameters in patterns(get_resolver()):
        if name in DOWNLOADS or name.startswith("api:"):
            continue
        path = reverse(name, kwargs={each: values.get(each, 1) for each in parameters} | particular.get(name, {}))
        if name == "report":
            yield from ((f"report {slug}", reverse(name, args=[slug])) for slug in REPORTS)
            for by in BREAKDOWNS:
                yield f"report profit-and-loss ?by={by}", reverse(name, args=["profit-and-loss"], query={"by": by})
        else:
            yield name, path
        yield from ((f"{name} ?{query}", f"{path}?{query.format(**values)}") for query in QUERIES.get(name, ()))


def _subjects(manager: Player) -> dict[str, Any]:
    """Values for the routes' parameters."""
    tomorrow = {"first_date": timezone.localdate() + timedelta(days=1), "weekdays": [*range(7)], "starts": time(19)}
    cash = series.publish(
        kind="cash", setup={"name": "Nightly"}, closes=time(23), key=uuid4(), actor=SYSTEM, **tomorrow
    )
    starts_at, structure = timezone.now() + timedelta(hours=20), Structure.objects.earliest("pk")
    coming = tournaments.create(actor=SYSTEM, name="Freeroll", structure=structure, starts_at=starts_at)
    entering.register(tournament_id=coming.pk, player_id=manager.pk, key="today")
    shifts.open_shift(actor=manager, opening_float=Decimal(1000), key="today")
    customer = Player.objects.get(username="player1")
    sell_chips(player=customer, amount=100, key="today", actor=SYSTEM)
    adjustments.adjust(player=customer, amount=5, reason="A misdeal", key="put right", actor=manager)
    hand = hands_of(manager.pk, kind="cash")[2].hand
    dispute = raise_dispute(player=manager, table_id=hand.table_id, number=hand.number, complaint="Was that right?")
    open_table = Table.objects.filter(status="open").earliest("pk").pk
    game = cash.games.earliest("date")
    return (
        club.fill(manager, game)
        | season.fill(manager, coming)
        | {
            "action": "none",
            "app_label": "tables",
            "cash_out_id": cash_outs.request(player=customer, amount=100, key="today").pk,
            "coming_tournament_id": coming.pk,
            "day": timezone.localdate() - timedelta(days=1),
            "dispute_id": dispute.pk,
            "feed_key": feed_key(manager),
            "entry_number": JournalPosition.objects.aggregate(last=Max("number"))["last"] // 2,
            "game": "declare",
            "game_id": game.pk,
            "month_ago": timezone.localdate() - timedelta(days=30),
            "year_ago": timezone.localdate() - timedelta(days=364),
            "number": hand.number,
            "object_id": open_table,
            "open_table_id": open_table,
            "player_id": manager.pk,
            "series_id": cash.pk,
            "shift_id": Shift.objects.filter(status="closed").latest("pk").pk,
            "table_id": hand.table_id,
            "tournament_id": Tournament.objects.filter(status="finished").latest("pk").pk,
            "webhook_id": Webhook.objects.create(
                request=uuid4(), url="https://books.example/", kinds=[], encrypted_secret=new_secret()
            ).pk,
        }
    )
