"""Plays a random week through the real services, and writes in a diary what each step should have done."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest

from casino.accounting import chart_of_accounts
from casino.accounting.rollup.update import update_books
from casino.cashier import approvals, credit
from casino.cashier.models import Approval, CashOut, Tender
from casino.cashier.services import adjustments, cash_outs, shifts
from casino.cashier.settling import payments
from casino.core.errors import Refused
from casino.players.actors import SYSTEM
from casino.room.models import Room
from gameplay.runtime.services import call_dealer
from tables.seasons import services as seasons
from tables.seats import seating
from tables.tournaments.services import entering
from tests.casino.accounting.weeks.diary import Deed, Diary
from tests.casino.cashier import cage
from tests.casino.cashier.cage import key
from tests.support.factories import make_player, make_staff, make_table
from tests.support.playing import drawing, play
from tests.tables.tournaments.event import Event

ZONE = ZoneInfo("America/Chicago")
# Seven evenings that run past midnight, over a month's end, two idle days and a change of the clocks.
EVENINGS = [date(2026, 2, 28) + timedelta(days) for days in (0, 1, 2, 5, 6, 7, 8)]
STEPS = {  # and how often each happens
    "sell": 12,
    "redeem": 5,
    "ask_to_cash_out": 3,
    "reverse": 16,
    "count": 6,
    "adjust": 2,
    "promote": 3,
    "draw": 5,
    "collect": 3,
    "write_off": 2,
    "settle": 2,
    "cash_game": 3,
    "tournament": 2,
    "end_season": 1,
    "map_tenders": 2,
}


class Week:
    """A step that the room refuses, such as a reversal of chips that were since lost, leaves no deed."""

    def __init__(self, seed, clock):
        self.rng, self.clock = Random(seed), clock
        value = Decimal(["0.25", "5.00", "0.07"][seed % 3])
        Room.change(chip_value=value, two_person=bool(seed % 2), time_zone=ZONE.key, day_ends_hour=6)
        self.diary, self.manager, self.auditor = Diary(value), make_staff(), make_staff("auditor")
        self.cashiers, self.players = [make_staff("cashier") for _ in range(2)], [make_player() for _ in range(4)]
        self.drawers, self.receipts, self.seasons, self.mapped = {}, {}, [], {}
        self.tables, self.tournaments, self.tenders = [], [], []
        cage.set_limit(SYSTEM, None, 100_000)

    def play(self):
        steps = [name for name, times in STEPS.items() for _ in range(times)]
        self.rng.shuffle(steps)
        for place, self.day in enumerate(EVENINGS):
            self.clock.move_to(datetime.combine(self.day, time(22), ZONE).timestamp())
            update_books()
            if not place:
                for player in self.players:
                    self.sell(player, 2000)
            for step in steps[place :: len(EVENINGS)]:
                self.clock.shift(timedelta(minutes=20))
                with suppress(Refused):
                    getattr(self, step)()
            self.mapped[self.day] = self.tenders
        self.sell(tender="cash", actor=self.cashiers[0])  # so that a drawer is left open
        self.clock.shift(timedelta(minutes=1))
        return self

    def note(self, kind, *legs, receipt=None, **facts):
        self.diary.deeds.append(deed := Deed(self.day, kind, [leg for leg in legs if leg[2]], **facts))
        if receipt:
            self.receipts[deed] = self.approved(receipt)

    def approved(self, outcome):
        return cage.approve(outcome, self.manager) if isinstance(outcome, Approval) else outcome

    def has(self, account, player):
        return self.diary.chips(account, player=player.pk)

    def someone(self):
        return self.rng.choice(self.players), self.rng.randint(1, 400)

    def debtor(self):
        player = min(self.players, key=lambda each: self.has("marker", each))
        return player, self.rng.randint(0, -self.has("marker", player) // 2)

    def window(self, actor=None, tender=None):
        """A cashier at their drawer, or a program, which has none. The second value is for the diary."""
        actor = actor or self.rng.choice([*self.cashiers, *self.cashiers, SYSTEM])
        if actor != SYSTEM and actor not in self.drawers:
            self.drawers[actor] = shifts.open_shift(actor=actor, opening_float=Decimal(50_000), key=key())
        tender = tender or self.rng.choice(["cash", "cash", *Tender.values])
        return actor, {"tender": tender, "shift": self.drawers[actor].pk if actor != SYSTEM else None}

    def sell(self, player=None, chips=None, **where):
        (player, chips), (actor, how) = (player, chips) if player else self.someone(), self.window(**where)
        receipt = cage.sell(actor, player, chips, how["tender"])
        self.note("sale", ("cage", None, -chips), ("wallet", player.pk, chips), receipt=receipt, **how)

    def pay_marker_first(self, player, chips):
        repaid = min(chips, -self.has("marker", player))
        self.note("repayment", ("wallet", player.pk, -repaid), ("marker", player.pk, repaid))
        return chips - repaid

    def redeem(self):
        (player, chips), (actor, how) = self.someone(), self.window()
        receipt = cage.redeem(actor, player, chips, how["tender"])
        if chips := self.pay_marker_first(player, chips):
            self.note("redemption", ("wallet", player.pk, -chips), ("cage", None, chips), receipt=receipt, **how)

    def ask_to_cash_out(self):
        (player, chips), (actor, how) = self.someone(), self.window()
        request = cash_outs.request(player=player, amount=chips, key=key())
        chips = self.pay_marker_first(player, chips)
        self.note("hold", ("wallet", player.pk, -chips), ("hold", player.pk, chips))
        if isinstance(request, CashOut) and self.rng.random() < 0.7:
            receipt = cash_outs.pay(cash_out_id=request.pk, actor=actor, tender=how["tender"])
            self.note("redemption", ("hold", player.pk, -chips), ("cage", None, chips), receipt=receipt, **how)

    def reverse(self):
        kind = self.rng.choice(sorted({deed.kind for deed in self.receipts}))
        deed = self.rng.choice([deed for deed in self.receipts if deed.kind == kind])
        outcome = cage.reverse(self.cashiers[0], self.receipts.pop(deed))
        try:
            self.approved(outcome)
        except Refused:
            approvals.withdraw(approval_id=outcome.pk, actor=self.cashiers[0])
            raise
        legs = (("wallet" if account == "hold" else account, whose, -chips) for account, whose, chips in deed.legs)
        shift = None if deed.shift in self.diary.closed_on else deed.shift
        self.note(kind, *legs, undoes=deed, tender=deed.tender, shift=shift, over=deed.over and -deed.over)

    def count(self):
        cashier, _ = self.window(self.rng.choice(self.cashiers))
        shift, over = self.drawers.pop(cashier), Decimal(self.rng.choice([0, -3, 2, -10, 340, -1234])).scaleb(-2)
        cash = [deed for deed in self.diary.deeds if (deed.shift, deed.tender) == (shift.pk, "cash")]
        held = 50_000 - sum(deed.chips("cage") for deed in cash) * self.diary.chip_value + over
        for counter in [cashier, self.manager][: 1 + Room.current().two_person]:
            cage.count(shift, counter, held)
        self.diary.closed_on[shift.pk] = self.day
        if over:
            chips, receipt = int(over / self.diary.chip_value), shift.receipts.get(kind="over_short")
            legs = ("cage", None, -chips), ("over_short", None, chips)
            self.note("over_short", *legs, receipt=receipt, over=over, tender="cash", shift=shift.pk)

    def give(self, service, kind, house, player, chips, account="wallet", **terms):
        receipt = service(player=player, amount=chips, reason="A reason", key=key(), actor=SYSTEM, **terms)
        self.note(kind, (house, None, -chips), (account, player.pk, chips), receipt=receipt)

    def adjust(self):
        player, chips = self.someone()
        self.give(adjustments.adjust, "adjustment", "adjustments", player, self.rng.choice([chips, -chips]))

    def promote(self):
        self.give(adjustments.promote, "promotion", "promotions", *self.someone())

    def write_off(self):
        self.give(adjustments.write_off, "write_off", "bad_debts", *self.debtor(), account="marker")

    def draw(self):
        player, chips = self.someone()
        receipt = cage.draw(player, chips)
        self.note("marker", ("marker", player.pk, -chips), ("wallet", player.pk, chips), receipt=receipt)

    def collect(self):
        (player, chips), (actor, how) = self.debtor(), self.window()
        receipt = credit.collect(player=player, amount=chips, key=key(), actor=actor, tender=how["tender"])
        self.note("collection", ("cage", None, -chips), ("marker", player.pk, chips), receipt=receipt, **how)

    def settle(self):
        """One player first loses more than they have, so that somebody has something to pay."""
        loser = self.rng.choice(self.players)
        self.give(adjustments.adjust, "adjustment", "adjustments", loser, -self.has("wallet", loser) or 1)
        with suppress(Refused):
            receipt = cage.draw(loser, 600)
            self.note("marker", ("marker", loser.pk, -600), ("wallet", loser.pk, 600), receipt=receipt)
            self.give(adjustments.adjust, "adjustment", "adjustments", loser, -300)
        self.clock.shift(timedelta(minutes=1))
        settlement = cage.settle(SYSTEM, self.rng.choice(["room", "players"]))
        for player in self.players:
            chips = min(self.has("wallet", player), -self.has("marker", player))
            self.note("set_off", ("wallet", player.pk, -chips), ("marker", player.pk, chips))
        for due in settlement.dues.order_by("pk"):
            self.pay(due, self.rng.randint(1, min(due.chips, 200)))

    def pay(self, due, chips):
        terms, how = {"due_id": due.pk, "money": chips * self.diary.chip_value, "key": key()}, {}
        if due.payer and due.payee:
            receipt = payments.mark_received(player=due.payee, **terms)
        else:
            actor, how = self.window()
            receipt = payments.mark_paid(actor=actor, tender=how["tender"], **terms)
        given_up = ("wallet", due.payee_id, -chips) if due.payee else ("cage", None, -chips)
        gained = ("marker", due.payer_id, chips) if due.payer else ("cage", None, chips)
        self.note("settlement", given_up, gained, receipt=receipt, **how)

    def cash_game(self):
        """The hand's result is read from the dealer's stacks."""
        table, players = make_table(rake_basis_points=1000, rake_cap=30), self.rng.sample(self.players, 3)
        self.tables.append(table.pk)
        for seat, player in enumerate(players, 1):
            self.sell(player, 200)
            seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=200, key=key())
            self.note("buy_in", ("wallet", player.pk, -200), ("stack", player.pk, 200))
        stacks = {seat.player_id: seat.stack for seat in play(table, drawing(1)).seats.values()}
        legs = [("stack", pk, stack - 200) for pk, stack in stacks.items()]
        self.note("hand", *legs, ("rake", None, 600 - sum(stacks.values())), source=table.pk)
        self.give(adjustments.compensate, "compensation", "compensation", players[0], 15, table=table, hand=1)
        for pk in list(stacks)[1:]:  # the first leaves their chips on the table
            seating.leave(table_id=table.pk, player_id=pk)
            self.note("cash_out", ("stack", pk, -stacks[pk]), ("wallet", pk, stacks[pk]))
        call_dealer(table.pk, lambda dealer: setattr(dealer.state, "hand", None))

    def tournament(self):
        """Each entry is 100 for the pool, of which 20 go to a season's fund, a fee of 10 and a bounty of 25."""
        players, guarantee = self.rng.sample(self.players, 3), self.rng.choice([0, 500])
        with pytest.MonkeyPatch.context() as patch:
            event = Event(patch, 0, bounty=25, guarantee=guarantee)
            self.tournaments.append(event.id)
            season = seasons.create(actor=SYSTEM, key=uuid4(), name=key(), to_fund=20, event_ids=[event.id])
            for player in players:
                self.sell(player, 135)
                event.buy(entering.register, player)
                parts = ("prize_pool", None, 100), ("fees", None, 10), ("bounties", None, 25)
                self.note("entry", ("wallet", player.pk, -135), *parts, source=event.id)
            event.start().knock_out(*players).wallets(*players)
        winner, overlay = players[0].pk, max(guarantee - 240, 0)
        self.note("fund", ("prize_pool", None, -60), ("season_fund", None, 60))
        self.note("overlay", ("overlay", None, -overlay), ("prize_pool", None, overlay), source=event.id)
        self.note("prize", ("prize_pool", None, -240 - overlay), ("wallet", winner, 240 + overlay))
        self.note("bounty", ("bounties", None, -50), ("wallet", winner, 50))
        self.note("refund", ("bounties", None, -25), ("wallet", winner, 25))  # their own bounty
        self.seasons.append((season.pk, winner))

    def end_season(self):
        for season_id, winner in self.seasons[:1]:
            seasons.end(actor=SYSTEM, season_id=season_id)
            self.note("season_prize", ("season_fund", None, -60), ("wallet", winner, 60))

    def map_tenders(self):
        self.tenders = self.rng.sample(Tender.values, 3)
        names = {tender: tender if tender in self.tenders else "" for tender in Tender.values}
        accounts = {f"cage_{tender}_{part}": name for tender, name in names.items() for part in ("name", "code")}
        chart_of_accounts.change(actor=SYSTEM, **accounts)
