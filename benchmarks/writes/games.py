"""Filling games, private games, tournaments with bounties, and seasons."""

from datetime import timedelta
from typing import Any

from casino.cashier import credit
from casino.cashier.chip_requests.models import ChipRequest
from casino.clock import room_time
from casino.core.shown_terms import as_json
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import transfer
from casino.players.actors import SYSTEM
from tables.attendance.models import Call
from tables.models import GuestList, Table
from tables.schedule.models import ScheduledGame, Series
from tables.services import close_table
from tables.tournaments.models import Payout, Season, Structure, Tournament, TournamentEntry
from tables.tournaments.services import entering

from .club import Club, at


def _in_days(days: int) -> str:
    return str(room_time.today() + timedelta(days))


def scheduling(club: Club) -> None:
    host, everyone = club.host, len(club.members)
    weekly: dict[str, Any] = {"name": club.name("Weekly"), "first_date": _in_days(2), "weekdays": [1, 4]}
    club.press("publish a weekly game", host, at("publish_cash"), "publish_cash", **weekly)
    series = Series.objects.latest("pk")
    game, later = series.games.order_by("date")[:2]
    club.answer_for_most(game)
    club.answer_for_most(later)
    for member in club.some(4):
        for choice in ("in", "maybe", "out"):
            club.post(f"say {choice} to a game", member, at("answer_game", game.pk, choice))
        club.post("say in to a game", member, at("answer_game", game.pk, "in"))
    club.post("nudge for a game", host, at("nudge_game", game.pk), everyone)
    club.press("move a date", host, at("move_game", later.pk), "move_game", everyone, starts="20:15")
    club.press("edit a series", host, at("edit_series", series.pk), "edit_series", everyone, starts="19:30")
    club.post("skip a date", host, at("skip_game", later.pk), everyone)
    club.post("restore a date", host, at("restore_game", later.pk), everyone)
    row, now = ScheduledGame.objects.filter(pk=game.pk), room_time.now()
    row.update(starts_at=now + timedelta(minutes=10), due_at=now.timestamp())
    club.task("remind players of a game", "schedule", row.filter(reminded=True).exists, everyone)
    row.update(starts_at=now, due_at=now.timestamp())
    club.task("open a game's table", "schedule", row.filter(status=ScheduledGame.Status.RUNNING).exists)
    club.post("end a series", host, at("end_series", series.pk), everyone)


def private_games(club: Club) -> None:
    host, name = club.host, club.name("Private")
    club.press("open a private table", host, at("open_table"), "open_table", name=name, private="on")
    table = Table.objects.get(name=name)
    pk, (first, second, *many) = table.guest_list_id, club.some(len(club.members) // 5)
    club.post("invite one guest", host, at("guest_list_action", pk, "invite"), players=first.pk)
    club.post(
        "invite many guests", host, at("guest_list_action", pk, "invite"), len(many), players=[p.pk for p in many]
    )
    club.post("accept a guest link", second, at("accept_guest_link", GuestList.objects.get(pk=pk or 0).token))
    club.post("remove a guest", host, at("guest_list_action", pk, "remove"), players=first.pk)
    club.press("replace a guest link", host, at("guest_list", pk), "guest_list_action relink")
    close_table(actor=SYSTEM, table_id=table.pk)


def short_of_chips(club: Club) -> None:
    host, name = club.host, club.name("Limit")
    club.press(
        "open a pot-limit table", host, at("open_table"), "open_table", name=name, limit="pot_limit", max_buy_in=10**6
    )
    table = Table.objects.get(name=name)
    Call.objects.all().delete()
    club.post("call for players", host, at("call_for_players", table.pk), len(club.members))
    for seat, (member, end) in enumerate(zip(club.some(4), ["draw", "credit", "decline", "cancel"], strict=True), 1):
        browser, address = club.browser(member), at("table_chips", table.pk)
        means = browser.get(address).json()
        buy_in = {"seat": seat, "chips": 1000, "amount": means["wallet"] + 1000, "shown": as_json(table.terms)}
        form = buy_in | {"key": means["key"], "value": as_json(means["value"])}
        with club.meter.timing("page", "sit down on credit" if end == "draw" else "ask for chips"):
            browser.post(address, form | {"action": "draw" if end == "draw" else "ask"})
        if end == "draw":
            table.sittings.get(player=member)
            continue
        asked = ChipRequest.objects.waiting().get(player=member)
        if end == "cancel":
            club.post("cancel a request for chips", member, at("withdraw_chip_request", asked.pk))
        else:
            club.press(
                f"answer a request for chips: {end}", host, at("chip_requests"), "answer_chip_request", answer=end
            )
    close_table(actor=SYSTEM, table_id=table.pk)


def bounties(club: Club) -> None:
    host, everyone, name = club.host, len(club.members), club.name("Bounty")
    terms: dict[str, Any] = {"name": name, "buy_in": 100, "fee": 10, "bounty": 20, "max_entries": everyone}
    when: dict[str, Any] = {"start": "scheduled", "day": _in_days(3), "starts_at": "19:00"}
    club.press("create a bounty tournament", host, at("new_tournament"), "new_tournament", **terms, **when)
    event = Tournament.objects.get(name=name)
    club.answer_for_most(event)
    first, second, *field = entrants = club.some(everyone // 5)
    for member in entrants:
        credit.draw(player=member, amount=event.entry_cost, key=name)
    for member in field:
        entering.register(tournament_id=event.pk, player_id=member.pk, key=name)
    page, controls = event.get_absolute_url(), at("tournament_controls", event.pk)
    club.press("say in to a tournament", first, page, "answer_tournament in")
    club.post("say out to a tournament", first, at("answer_tournament", event.pk, "out"))
    club.press("register a member", host, controls, "tournament_controls register", player=second.username)
    club.post("nudge for a tournament", host, at("nudge_tournament", event.pk), everyone)
    club.post("share a clock", host, at("share_clock", event.pk, "share"))
    club.press(
        "move a tournament", host, at("edit_tournament", event.pk), "edit_tournament", everyone, starts_at="20:00"
    )
    club.press("cancel a tournament", host, controls, "tournament_controls cancel", everyone, why="Snow")
    club.task("refund entries", "payouts", lambda: not Payout.objects.filter(paid_at=None).exists(), len(entrants))


def seasons(club: Club) -> None:
    host, results = club.host, club.weeks * len(club.members) // 2
    for use in Season.FundUse.values:
        name, events = club.name("League"), _finished_events(club)
        club.press(
            "start a season",
            host,
            at("new_season"),
            "new_season",
            len(events),
            name=name,
            fund_use=use,
            event_ids=events,
        )
        season = Season.objects.get(name=name)
        fund, page = accounts.season_fund(season.pk), season.get_absolute_url()
        transfer(key=name, kind=Entry.Kind.FUND, source=accounts.cage(), target=fund, amount=10_000, actor=SYSTEM)
        club.press("change a season's scoring", host, at("edit_season", season.pk), "edit_season", len(events), best=2)
        club.post("share a season", host, at("season_action", season.pk, "share"))
        club.press(f"end a season: {use}", host, page, "season_action end", results)
        if season.has_final:
            when: dict[str, Any] = {"start": "scheduled", "day": _in_days(5), "starts_at": "19:00"}
            club.press("schedule a final", host, at("season_final", season.pk), "season_final", results, **when)


def _finished_events(club: Club) -> list[int]:
    """A freeroll for each week, which half the members played."""
    structure, now, size, ids = Structure.objects.earliest("pk"), room_time.now(), len(club.members) // 2, []
    over = {"status": "finished", "started_at": now, "ended_at": now, "final_prizes": [], "entry_count": size}
    for _ in range(club.weeks):
        event = Tournament.objects.create(name=club.name("Week"), structure=structure, rows=structure.rows, **over)
        TournamentEntry.objects.bulk_create(
            TournamentEntry(tournament=event, player=player, status="out", place=place)
            for place, player in enumerate(club.some(size), 1)
        )
        ids.append(event.pk)
    return ids
