"""A few gaming days with one of everything in them, made through the real services."""

import csv
import io
import pickle
from datetime import UTC, date, datetime
from decimal import Decimal
from types import SimpleNamespace

import time_machine

from casino.accounting.reports import REPORTS, periods
from casino.accounting.rollup.update import update_books
from casino.backoffice.configuration.services import change_room
from casino.cashier.services import adjustments, cash_outs
from casino.room.models import Room
from gameplay.runtime.voiding import void_hand
from tables.services import change_table
from tests.casino.cashier.cage import adjust, at_work, count, key, redeem, reverse, sell
from tests.support.built_once import built_once
from tests.support.factories import make_player, make_staff, make_table, make_tournament, register_players, seat_players
from tests.support.playing import accept_terms, deal, drawing, play


def at(day, hour, minute=0):
    return time_machine.travel(datetime(2026, 3, day, hour, minute, tzinfo=UTC), tick=False)


def march(day):
    return day and date(2026, 3, day)


def report(slug, since=None, until=None, **filters):
    return REPORTS[slug](periods.period(march(since), march(until)), **filters)


def content(file):
    return b"".join(pickle.loads(pickle.dumps(file.write))())


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def make_days():
    """1 March is busy, the 2nd is empty, the 3rd has the two-person rules off for a while, and the 4th is open."""
    Room.change(name='The "Wheel"', chip_value=Decimal("0.25"))
    with at(1, 12):
        manager, cashier, ann = make_staff(), at_work(), make_player("ann")
        type(ann).objects.filter(pk=ann.pk).update(name="=1+1")
        sell(cashier, ann, 1000)
        sell(cashier, ann, 400, "card")
        reverse(cashier, sell(cashier, ann, 40))
        redeem(cashier, ann, 100)
        adjust(cashier, ann, -30, reason="=cmd()")
        adjustments.promote(player=ann, amount=50, reason="Welcome", key=key(), actor=cashier)
        cash_outs.request(player=ann, amount=20, key=key())
        table = make_table(name="Main", rake_basis_points=1000, rake_cap=30)
        players = seat_players(table, [200] * 3)
        play(table, drawing(1))
        change_table(table_id=table.pk, actor=manager, game="declare", ante=20)
        accept_terms(table)
        play(table, drawing(1))
        void_hand(table_id=table.pk, number=deal(table).hand_number, actor=manager, why="A misdeal")
        tournament = make_tournament(name="Nightly", max_entries=6)
        register_players(tournament, 2)
    with at(3, 12):
        update_books()
        change_room(actor=manager, two_person=False)
        count(cashier.shift, cashier, "724.40")  # 0.60 short: two chips, and 0.10
        change_room(actor=manager, two_person=True)
        play(table, drawing(1))
    with at(4, 12):
        update_books()
        play(table, drawing(1))
        late = at_work()
        sell(late, ann, 8)
    return SimpleNamespace(**locals())


usual_days = built_once(make_days)  # for a test that patches nothing which `make_days` uses
