"""A club's night, with which a stored room's books begin."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
import time_machine
from django.urls import reverse

from casino.accounting import chart_of_accounts
from casino.accounting.webhooks.models import Webhook
from casino.backoffice.configuration.services import change_room
from casino.backoffice.overview import summary
from casino.cashier import credit
from casino.cashier.batches import services as batches
from casino.cashier.chip_requests import services as chip_requests
from casino.cashier.services import adjustments
from casino.cashier.settling import payments
from casino.cashier.settling import services as settling
from casino.clock import room_time
from casino.invitations import services as invitations
from casino.membership import administration, self_limits
from casino.membership.services import sign_up
from casino.notifications.push import services as push
from casino.notifications.push.models import Topic
from casino.offboarding.account_closing import close_account
from tables.attendance.calls import call_for_players
from tables.attendance.models import Choice
from tables.guest_lists import services as guest_lists
from tables.schedule.services import reservations
from tables.seasons import services as seasons
from tables.seats import seating
from tables.services import close_table
from tables.tournaments.services import answering, entering, managing
from tests.casino.accounting.api.calling import integrations
from tests.casino.accounting.month import march
from tests.casino.cashier import cage
from tests.casino.cashier.rosters import move_in
from tests.support.factories import PASSWORD, make_player, make_staff, make_table, make_tournament
from tests.support.passkeys import Device, add, sign_in
from tests.support.playing import drawing, play
from tests.support.pushes import make_group_chat, subscribed
from tests.support.schedules import make_series
from tests.tables.tournaments.event import Event


class ClubNight:
    """`pages` has words that a manager must find at each address, and `addresses` is of the API."""

    def __init__(self):
        self.pages, self.addresses = {}, []
        with time_machine.travel(datetime(2026, 2, 27, 19, tzinfo=UTC), tick=False) as clock:
            self.host = make_staff(name="Host")
            change_room(actor=self.host, kind="club", two_person=False, chip_value=Decimal("0.25"))
            self.connections()
            self.members()
            self.answers()
            self.credit()
            with pytest.MonkeyPatch.context() as patch:
                self.cash_games()
                self.season("Autumn", patch, ends=True)
                self.season("Winter", patch, ends=False)
            clock.shift(timedelta(hours=4))
            self.settling_up()
            change_room(actor=self.host, kind="staffed", two_person=True)

    def connections(self):
        """None of them sends anything: the webhook is off, and the others have no real address."""
        integrations("Books")
        Webhook.objects.update(why_off="A manager switched it off.")
        make_group_chat(name="Club chat")
        subscribed(self.host)
        push.choose_topics(player=self.host, topics=[Topic.GAME])
        chart_of_accounts.change(actor=self.host, cage_transfer_name="Bank Clearing", cage_transfer_code="1095")
        summary.choose(player=self.host, ways=["push"])
        self.pages |= {reverse("group_chats"): "Club chat", reverse("webhooks"): "books.example"}
        self.pages[reverse("export_accounts")] = "Bank Clearing"

    def members(self):
        self.game = make_series({"name": "Club Night"}, first_date=march(1)).games.get()
        terms = {"max_uses": None, "expires_at": None, "needs_approval": True}
        link = invitations.invite(leads_to=self.game, note="Pinned", key="pinned", actor=self.host, **terms)
        *self.players, _ = (
            sign_up(username=name, name=f"{name} Example", password=PASSWORD, token=link.token)
            for name in ("Dee", "Eli", "Fay", "Applicant")
        )
        administration.approve(player_ids=[each.pk for each in self.players], actor=self.host)
        for each in self.players:
            each.refresh_from_db()
        self_limits.set_limit(actor=self.players[0], days=7, chips=9000)
        administration.add_note(player_id=self.players[0].pk, text="Brings the snacks", key="note", actor=self.host)
        self.pages[reverse("player", args=[self.players[0].pk])] = "Brings the snacks"
        make_player("Passkey", role="auditor")
        add(sign_in("Passkey"), Device())
        move_in("username,name,balance\nImported,Ida Example,75\n")
        excluded = make_player("Excluded")
        self_limits.start_break(actor=excluded, days=max(self_limits.EXCLUSIONS))
        close_account(player_id=excluded.pk, actor=self.host)
        self.pages[reverse("invitation", args=[link.pk])] = "Applicant"

    def answers(self):
        dee, eli, _ = self.players
        reservations.answer(game_id=self.game.pk, player_id=dee.pk, choice=Choice.MAYBE)
        reservations.nudge(game_id=self.game.pk, actor=self.host)
        self.later = make_tournament(name="Spring Open", starts_at=room_time.now() + timedelta(days=20), max_entries=9)
        answering.say_not_in(tournament_id=self.later.pk, player_id=eli.pk, choice=Choice.OUT)
        managing.share_clock(actor=self.host, tournament_id=self.later.pk, wanted=True)

    def credit(self):
        dee, eli, fay = self.players
        cage.set_limit(self.host, None, 1000)
        cage.set_limit(self.host, dee, 2000)
        chip_requests.grant(request_id=cage.ask_for_entry(dee, self.later).pk, tender=None, actor=self.host)
        ids = [each.pk for each in self.players]
        batch = batches.begin(player_ids=ids, amount=800, tender="", key="everyone", actor=self.host)
        batches.finish(batch=batch, actor=self.host)
        cage.draw(eli, 150)
        credit.repay(player=eli, amount=20, key="repaid")
        credit.collect(player=eli, amount=40, tender="transfer", key="collected", actor=self.host)
        adjustments.write_off(player=fay, amount=10, reason="Forgiven", key="forgiven", actor=self.host)
        self.pages |= {batch.get_absolute_url(): "Fay", reverse("marker", args=[dee.pk]): "2,000"}

    def cash_games(self):
        private = make_table(name="Back Room", limit="pot_limit", private=True)
        guest_lists.invite(list_id=private.guest_list_id, player_ids=[p.pk for p in self.players], actor=self.host)
        dropped = make_table(name="Limit", limit="fixed_limit", drops=[[3, 4]], drop_before_draw=1)
        call_for_players(table_id=dropped.pk, caller=self.host)
        for table in (private, dropped):
            for seat, player in enumerate(self.players, 1):
                seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=200, key="first")
            play(table, drawing(1))
            close_table(table_id=table.pk, actor=self.host)
            self.addresses += [f"tables/{table.pk}/", f"tables/{table.pk}/hands/"]
        self.pages[private.guest_list.get_absolute_url()] = "Eli"

    def season(self, name, patch, ends):
        event = Event(patch, 0, name=f"{name} Bounty", bounty=15)
        season = seasons.create(actor=self.host, key=uuid4(), name=name, to_fund=20, event_ids=[event.id])
        for player in self.players:
            event.buy(entering.register, player)
        first, second, third = self.players
        event.start().knock_out(first, third).knock_out(first, second).wallets()
        if ends:
            seasons.end(actor=self.host, season_id=season.pk)
        self.pages[season.get_absolute_url()] = "Dee"
        self.addresses += [f"tournaments/{event.id}/entrants/", f"seasons/{season.pk}/payments/"]

    def settling_up(self):
        settling.set_note(player=None, text="Pay by transfer", actor=self.host)
        settlement = cage.settle(self.host)
        due = settlement.dues.filter(payer=self.players[2]).get()
        payments.mark_paid(due_id=due.pk, money=Decimal(5), tender="transfer", key="part", actor=self.host)
        self.pages[settlement.get_absolute_url()] = "Fay"
        self.addresses += [f"settlements/{settlement.pk}/{part}" for part in ("", "positions/", "payments/")]
