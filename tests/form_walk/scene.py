"""A room in which every button shows on some page, and what to type before pressing each."""

from decimal import Decimal
from io import BytesIO
from unittest.mock import patch
from uuid import uuid4

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from casino.accounting.rollup.update import update_books
from casino.accounting.webhooks.models import Delivery, Webhook
from casino.backoffice.floor import drain
from casino.backoffice.floor.models import Flag
from casino.cashier import credit
from casino.cashier.imports import plan
from casino.cashier.services import cash_outs, shifts
from casino.clock import room_time
from casino.membership.services import invite
from casino.notifications.chat_apps.models import Address
from casino.notifications.outbound import transport
from casino.notifications.push.models import Topic
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.room.models import Room
from gameplay.chat import announcements
from gameplay.chat.services import set_floor_mute
from gameplay.history.services import rule
from gameplay.models import Dispute
from gameplay.runtime import store
from tables import guests
from tables import services as tables
from tables.models import Table
from tables.schedule.services import reservations
from tables.seasons import services as seasons
from tables.seats import seating
from tables.tournaments.models import Season, Structure, Tournament, TournamentEntry
from tables.tournaments.services import chops, controlling, entering, managing
from tables.waitlist import services as waitlist
from tests.casino.accounting.api.calling import integrations
from tests.casino.cashier import cage
from tests.support.factories import (
    PASSWORD,
    TOTP_SECRET,
    make_player,
    make_staff,
    make_table,
    make_tournament,
    register_players,
    seat_players,
    totp_code,
)
from tests.support.pages import browser_of
from tests.support.playing import deal, disputed_hand
from tests.support.pushes import make_group_chat, subscribed
from tests.support.schedules import make_series
from tests.tables.tournaments.event import Event

NEW_PASSWORD = {"password1": "a wholly new phrase", "password2": "a wholly new phrase"}

PLAYERS = b"username,balance\nann,1500\n"

# Typed into any field of this name that is empty.
BLANKS = {
    **dict.fromkeys(["why", "reason", "text", "ruling", "complaint", "name"], "Typed here"),
    **dict.fromkeys(["password", "oldpassword"], PASSWORD),
    **NEW_PASSWORD,
    "amount": "5",
    "chips": "300",
    "opening_float": "50",
    "username": "Newcomer",
    "login": "Pat",
    "player": "Pat",
    "direction": "add",
}
# Typed before pressing the button of this name. An edit form needs a value that differs from what is stored.
TYPED = {
    "edit_table": {"turn_seconds": "21"},
    "admin:tables_table_change": {"turn_seconds": "21"},
    "edit_tournament": {"name": "Renamed"},
    "edit_structure": {"name": "Renamed"},
    "edit_season": {"name": "Renamed"},
    "tournament_controls register": {"player": "Boss"},
    "edit_series": {"name": "Renamed"},
    "room_settings": {"name": "Renamed"},
    "admin:room_room_change": {"name": "Renamed"},
    "exports": {"export": "journal"},
    "export_accounts": {"cage_code": "77"},
    "move_game": {"starts": "20:15"},
    "markers limit": {"chips": "400"},
    "marker limit": {"chips": "400"},
    "settlement pay": {"money": "5"},
    "weekly_summary": {"ways": "mail"},
    "push": {"topics": Topic.values[0]},
    "group_chats": {"url": "https://discord.com/api/webhooks/123456789012345678/" + "a" * 68},
    "group_chat": {"name": "Renamed"},
    "limits": {"daily": "5000"},
    "start_break": {"days": "1"},
    "staff": {"username": "Pat", "role": "auditor"},
    "dispute": {"verdict": "upheld", "chips": "40"},
    "compensate": {"chips": "40"},
    "webhooks": {"url": "https://books.example/hook"},
    "player_action details": {"name": "Renamed"},
}


class Scene:
    """`values` has, for each parameter of a route, the values to open it with."""

    def __init__(self, monkeypatch):
        monkeypatch.setattr("casino.notifications.outbound.targets.look_up", lambda *address: ["93.184.216.34"])
        monkeypatch.setattr(transport, "post", lambda *request: transport.Answer(200, ""))  # nothing leaves the room
        Room.change(signup=Room.Signup.OPEN)
        self.manager, self.player = make_staff("manager", "Boss", chips=500), make_player("Pat", chips=9000)
        self.cashier, self.leaver = cage.at_work(), make_player("Lee")
        Player.objects.filter(pk=self.leaver.pk).update(name="Lee Long")
        self.people = [self.manager, self.cashier, self.player, self.leaver, None]
        self.values = {"game": ["declare"], "app_label": ["tables"], "object_id": [1]}
        self.typed = dict(TYPED)
        self.other_pages = []  # those that no route's parameters reach
        self.tournaments(monkeypatch)
        self.tables()
        self.schedule()
        self.seasons()
        self.private_games()
        self.members(monkeypatch)
        self.cage()
        self.integrations()
        self.notifications()
        self.backups()
        update_books()

    def add(self, **values):
        for name, value in values.items():
            self.values.setdefault(name, []).append(value)

    def tournaments(self, monkeypatch):
        extras = {"rebuys": 2, "rebuy_price": 50, "rebuy_chips": 500, "add_on_price": 70, "add_on_chips": 700}
        self.running = Event(monkeypatch, 2, late_levels=1, **extras)
        self.running.buy(entering.register, self.player)
        paused = self.final_table = make_tournament()
        self.rival, _ = register_players(paused, 2)
        entering.register(tournament_id=paused.pk, player_id=self.player.pk, key="first")
        self.running.start().wait(60)
        controlling.pause(actor=SYSTEM, tournament_id=paused.pk)
        entered, empty = make_tournament(), make_tournament()
        entering.register(tournament_id=entered.pk, player_id=self.player.pk, key="first")
        for each in (self.running.id, paused.id, entered.pk, empty.pk):
            self.add(tournament_id=each)
        self.add(structure_id=Structure.objects.create(name="Unused", rows=[[10, 20, 600, 0]]).pk)

    def tables(self):
        busy, paused, closed, frozen, full = *(make_table() for _ in range(4)), make_table(seats=3)
        seating.sit(table_id=busy.pk, player_id=self.player.pk, seat=5, amount=100, key="first")
        self.add(**disputed_hand(busy, "A misdeal"))
        deal(busy)
        set_floor_mute(player_id=busy.sittings.earliest("pk").player_id, muted=True, actor=self.manager)
        tables.pause_table(table_id=paused.pk, actor=SYSTEM)
        tables.close_table(table_id=closed.pk, actor=SYSTEM)
        tables.freeze_table(table_id=frozen.pk, reason="A check failed.")
        pair = seat_players(full, [100] * 3)[:2]
        waitlist.join(table_id=full.pk, player_id=self.player.pk)
        Flag.objects.create(kind=Flag.Kind.FLOW, player_ids=[each.pk for each in pair], evidence="One loses.")
        announcements.announce(text="Welcome", key="k", actor=self.manager, minutes=60)
        for each in (busy, paused, closed, frozen):
            self.add(table_id=each.pk)
        self.other_pages.append(reverse("admin:tables_table_change", args=[busy.pk]))

    def schedule(self):
        for name in ("Reserved", "Open"):
            game = make_series({"name": name}).games.get()
            self.add(game_id=game.pk, series_id=game.series_id)
            if name == "Reserved":
                reservations.reserve(game_id=game.pk, player_id=self.player.pk)
        self.add(tournament_id=make_tournament(starts_at=game.starts_at, max_entries=9).pk)
        self.add(table_id=make_table().pk)  # which can call for players

    def seasons(self):
        for use in Season.FundUse:
            season = seasons.create(actor=SYSTEM, key=uuid4(), name=use.label, fund_use=use)
            self.add(season_id=season.pk)
        seasons.share(actor=SYSTEM, season_id=season.pk, wanted=True)
        places = [TournamentEntry(player=make_player(), place=place, status="out") for place in (1, 2, 3)]
        played = make_tournament(buy_in=0, fee=0)
        Tournament.objects.filter(pk=played.pk).update(status="finished", season=season, started_at=room_time.now())
        played.entries.add(*places, bulk=False)
        seasons.end(actor=SYSTEM, season_id=season.pk)

    def private_games(self):
        guest_list = make_table(private=True).guest_list
        guests.add(guest_list.pk, [self.player.pk])
        self.add(list_id=guest_list.pk, guest_token=guest_list.token)
        self.typed["guest_list_action invite"] = {"players": str(self.leaver.pk)}
        managing.share_clock(actor=SYSTEM, tournament_id=self.running.id, wanted=True)

    def members(self, monkeypatch):
        monkeypatch.setattr("allauth.mfa.totp.internal.auth.generate_totp_secret", lambda: TOTP_SECRET)
        self.typed["mfa_activate_totp"] = {"code": totp_code()}
        checked = make_staff("auditor", id_checked_at=room_time.now())
        for each in (self.leaver, checked, make_player(status=Player.Status.PENDING)):
            self.add(player_id=each.pk)
        self.add(token=invite(note="", key="k", actor=self.manager).token)
        Player.objects.create_user("Imported", email="new@example.org")
        self.typed["import_players"] = {
            "file": SimpleUploadedFile("players.csv", PLAYERS),
            "digest": plan.make(BytesIO(PLAYERS)).digest,
        }

    def cage(self):
        self.add(shift_id=self.cashier.shift.pk, number=cage.sell(self.cashier, self.player, 100).number)
        cage.adjust(self.cashier, self.player, 5000)
        self.typed["new_batch"] = {"player_ids": str(self.player.pk)}
        self.add(batch_id=cage.unfinished_batch(self.cashier, self.player).pk)
        self.add(cash_out_id=cash_outs.request(player=self.player, amount=10, key="k").pk)
        window = reverse("cashier_window", args=[self.player.pk])
        self.other_pages += [f"{window}?to={job}" for job in ("redeem", "promote", "adjust")]

    def integrations(self):
        on, off = integrations("On"), integrations("Off")
        self.add(**on)
        self.add(**off)
        Delivery.objects.update(last_error="Answered 500.")
        Webhook.objects.filter(pk=off["webhook_id"]).update(why_off="A manager switched it off.")

    def notifications(self):
        subscribed(self.player)
        self.add(chat_id=make_group_chat(encrypted_address=Address("https://chat.example/hook").encrypted()).pk)

    def backups(self):
        self.add(backup_name=(name := "2026-01-01-060000-nightly.backup.gz"))
        (settings.BACKUP_DIR / name).write_bytes(b"The room")

    def interludes(self):
        """For buttons that cannot show beside the rest. Each changes the room, and returns pages to open."""
        return [
            self.drained,
            self.skipped,
            self.on_credit,
            self.settled_up,
            self.with_a_passkey,
            self.deal_on_offer,
            self.short_of_chips,
            self.day_closed,
            self.upheld,
        ]

    def drained(self):
        drain.drain_room(actor=self.manager)
        return [reverse("floor")]

    def skipped(self):
        browser_of(self.manager).post(reverse("skip_game", args=self.values["game_id"][:1]))
        return [reverse("series", args=self.values["series_id"][:1])]

    def on_credit(self):
        cash_outs.withdraw(player=self.player, cash_out_id=self.values["cash_out_id"][0])
        credit.set_limit(player=self.player, chips=500, key="k", actor=self.manager)
        credit.draw(player=self.player, amount=50, key="k")
        marker = reverse("marker", args=[self.player.pk])
        return [reverse("wallet"), *(f"{marker}?to={job}" for job in ("issue", "collect", "write-off"))]

    def settled_up(self):
        shifts.open_shift(actor=self.manager, opening_float=Decimal(0), key="settling")
        return [cage.settle(self.manager).get_absolute_url()]

    def short_of_chips(self):
        tournament = Tournament.objects.get(pk=self.values["tournament_id"][-1])
        credit.set_limit(player=self.leaver, chips=5000, key="k", actor=self.manager)
        cage.ask_for_entry(make_player(), tournament)
        shifts.open_shift(actor=self.manager, opening_float=Decimal(50), key="k")
        return [reverse("chip_requests"), reverse("entry_chips", args=[tournament.pk])]

    def upheld(self):
        dispute = Dispute.objects.get(pk=self.values["dispute_id"][0])
        rule(actor=self.manager, dispute=dispute, verdict="upheld", ruling="A misdeal")
        return [dispute.get_absolute_url()]

    def day_closed(self):
        with patch.object(self.running, "now", self.running.now + 2 * 24 * 3600):  # which is the scene's clock
            update_books()
        return [reverse("month_end", query={"since": "2020-01-01"})]

    def with_a_passkey(self):
        passkey = Authenticator.objects.create(user=self.player, type="webauthn", data={"name": "Phone"})
        return [reverse("remove_passkey", args=[passkey.pk])]

    def deal_on_offer(self):
        final = self.final_table
        controlling.resume(actor=SYSTEM, tournament_id=final.pk)
        chops.propose(tournament_id=final.pk, player_id=self.rival.pk, method="equal")
        table_id = self.rival.sittings.get().table_id
        self.running.wait(1)
        if store.load(table_id).live_hand:
            self.running.play(table_id)
        self.running.deal()
        return [final.get_absolute_url()]

    def move_on(self):
        """Much later: everything that can end by itself has."""
        Tournament.objects.update(status=Tournament.Status.FINISHED)
        Table.objects.update(status=Table.Status.CLOSED, paused=False)
        Delivery.objects.all().delete()
