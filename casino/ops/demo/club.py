"""The demo's club: bots who came by the host's link, play once a week on credit, and settle up."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet

from casino.cashier import approvals, credit
from casino.cashier.chip_requests import services as chip_requests
from casino.cashier.chip_requests.buy_ins import BuyIn
from casino.cashier.chip_requests.models import ChipRequest
from casino.cashier.models import Approval, Tender
from casino.cashier.services import shifts
from casino.cashier.settling import payments
from casino.cashier.settling import services as settling
from casino.cashier.settling.models import Due, Settlement
from casino.clock import room_time
from casino.core.errors import Refused
from casino.invitations import services as invitations
from casino.ledger.accounts import wallet_balance
from casino.membership import administration
from casino.membership.services import sign_up
from casino.players.models import Player
from casino.room.models import Room
from tables.attendance.models import Choice
from tables.models import Table
from tables.schedule.models import ScheduledGame, Series
from tables.schedule.services import reservations, series
from tables.seats import seating
from tables.services import close_table, open_table
from tables.waitlist.admission import Waitlist
from tables.waitlist.models import WaitlistSpot

from . import hands
from .schedule import HIGH, RAKE, new_key

# Those who play, with their answers to each coming game. Their names label them where a page has no room for a tag.
PLAYERS = {"AceBot": Choice.IN, "KingBot": Choice.IN, "QueenBot": Choice.IN, "JackBot": Choice.MAYBE}
PLAYERS |= {"TenBot": Choice.OUT}
SILENT, ASKER, APPLICANT = "NineBot", "EightBot", "JokerBot"
NIGHT = {"name": "Club Night", "seats": 8, **HIGH, **RAKE}
BUY_IN, CREDIT_LIMIT = 1000, 3000
HANDS = 4  # in a night of the past


class ClubHistory:
    """Its steps, which the demo's history takes on their days."""

    def __init__(self, *, host: Player, cashier: Player, floor: Player, play_a_hand: Callable[[int], None]) -> None:
        self.host, self.cashier, self.floor, self.play_a_hand = host, cashier, floor, play_a_hand

    def found(self, next_night: date) -> None:
        """Publishes the weekly game, lets the members in by one link, and gives them credit."""
        when = {"first_date": next_night, "weekdays": [next_night.weekday()], "starts": time(18), "closes": time(23)}
        weekly = series.publish(kind=Series.Kind.CASH, setup=NIGHT, key=uuid4(), actor=self.host, **when)
        terms = {"note": "Group chat", "max_uses": None, "expires_at": None, "needs_approval": True}
        self.link = invitations.invite(leads_to=weekly.games.earliest("date"), key=new_key(), actor=self.host, **terms)
        self.players = [self._join(name) for name in [*PLAYERS, SILENT]]
        asker = self._join(ASKER)
        administration.approve(player_ids=[each.pk for each in [*self.players, asker]], actor=self.host)
        asked = credit.set_limit(player=None, chips=CREDIT_LIMIT, key=new_key(), actor=self.host)
        if isinstance(asked, Approval):
            approvals.approve(approval_id=asked.pk, actor=self.floor)
        credit.set_limit(player=asker, chips=BUY_IN, key=new_key(), actor=self.host)
        settling.set_note(player=None, text="Cash or a transfer to the host, by Monday", actor=self.host)

    def play_a_night(self) -> None:
        table = open_table(actor=self.host, **NIGHT)
        for seat, bot in enumerate(self.players, 1):
            _sit_on_credit(bot, table.pk, seat)
        for _ in range(HANDS):
            self.play_a_hand(table.pk)
        hands.stand_up(table.pk, self.players)
        close_table(table_id=table.pk, actor=self.host)

    def settle_up(self) -> None:
        """In the cashier's shift. Everything is paid but the two largest debts, and half of one of those."""
        made = settling.settle(cut_off=room_time.now(), method=Settlement.Method.ROOM, key=new_key(), actor=self.host)
        largest, *others = made.dues.filter(payee=None).order_by("-chips")
        self._mark_paid(largest, largest.chips // 2)
        for due in [*others[1:], *made.dues.filter(payer=None)]:
            self._mark_paid(due, due.chips)

    def leave_work_waiting(self) -> None:
        """The host gets a shift, without which they could take no payment."""
        shifts.open_shift(actor=self.host, opening_float=Decimal(5000), key=new_key())
        self._join(APPLICANT)

    def _join(self, name: str) -> Player:
        return sign_up(username=name, password=None, token=self.link.token, is_bot=True)

    def _mark_paid(self, due: Due, chips: int) -> None:
        money = Room.current().money(chips)
        payments.mark_paid(due_id=due.pk, money=money, tender=Tender.TRANSFER, key=new_key(), actor=self.cashier)


def play_members() -> None:
    """They answer the next game and turn up for it. A visitor may have suspended one, or taken away their credit."""
    members = Player.objects.people().filter(is_bot=True, status=Player.Status.ACTIVE)
    _answer(members.filter(username__in=PLAYERS))
    for spot in WaitlistSpot.objects.held().filter(player__in=members).select_related("player"):
        assert spot.seat
        with suppress(Refused):
            _sit_on_credit(spot.player, spot.table_id, spot.seat)
    if asker := members.filter(username=ASKER).first():
        _ask_for_chips(asker)


def _answer(bots: QuerySet[Player]) -> None:
    coming = ScheduledGame.objects.filter(series__setup__name=NIGHT["name"], status=ScheduledGame.Status.PLANNED)
    if game := coming.order_by("starts_at").first():
        for bot in bots.exclude(pk__in=game.players_in()).exclude(pk__in=game.answers.values("player")):
            with suppress(Refused):
                reservations.answer(game_id=game.pk, player_id=bot.pk, choice=PLAYERS[bot.username])


@transaction.atomic
def _sit_on_credit(bot: Player, table_id: int, seat: int) -> None:
    if wallet_balance(bot.pk) < BUY_IN:
        credit.draw(player=bot, amount=BUY_IN - wallet_balance(bot.pk), key=new_key())
    seating.sit(table_id=table_id, player_id=bot.pk, seat=seat, amount=BUY_IN, key=new_key())


def _ask_for_chips(bot: Player) -> None:
    """Asks again each time that a request lapses, until one is answered."""
    if bot.chip_requests.exclude(status=ChipRequest.Status.OPEN).exists() or bot.chip_requests.waiting().exists():
        return
    table = Table.objects.filter(name="Long Table", status=Table.Status.OPEN).first()
    if table and (seats := Waitlist(table).free_seats):
        buy_in = BuyIn(BUY_IN, table.terms, table.pk, max(seats))
        with suppress(Refused):
            chip_requests.ask(player=bot, chips=BUY_IN - wallet_balance(bot.pk), buy_in=buy_in, key=new_key())
