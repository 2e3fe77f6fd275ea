import re
from datetime import UTC, date, datetime, time
from decimal import Decimal
from html import unescape

import pytest

from casino.backoffice.overview.window import Window
from casino.cashier import credit
from casino.cashier.services import adjustments
from casino.clock.tick import Tick
from casino.core.charts import Piece, column_chart
from casino.room.models import Room
from tables.schedule.services import dates, reservations
from tables.tournaments.directing import director
from tables.tournaments.models import Tournament
from tests.casino.accounting.month import at, march, report
from tests.casino.backoffice.overview.weeks import RAKED, evening, page, people, sit, texts, words
from tests.support.factories import make_club, make_tournament, register_players
from tests.support.queries import statements
from tests.support.schedules import games_of, make_series, run_schedule_at

pytestmark = pytest.mark.django_db


def main_of(response):
    return response.text.partition("<main")[2].partition("</main>")[0]


def tiles(response):
    return {tile["label"]: tile["measure"] for tile in response.context["tiles"]}


def test_a_part_week_is_compared_with_the_same_closed_days_and_agrees_with_the_reports(client, staff):
    Room.change(chip_value=Decimal("0.25"), two_person=False)
    group = people(4)
    evening(group[:3], 2, **RAKED)
    evening(group[:3], 6, minutes=(0, 5, 10), **RAKED)  # a Friday, which this week has yet to have
    evening(group[1:], 10, minutes=(0, 6), **RAKED)
    evening(group[:3], 11, 12, **RAKED)
    with at(11, 13):
        adjustments.promote(player=group[0], amount=20, reason="High hand", key="k", actor=staff)
        shown = page(client, staff)
        revenue, profit = report("revenue-by-game", 9).totals()["net"], report("profit-and-loss", 9).totals()["profit"]
        assert page(client, staff, 9, 11).context["window"] == shown.context["window"]
    assert tiles(shown)["Revenue"] == (Decimal("2.25"), (Decimal("1.50"), Decimal("0.75"))) and revenue == 9
    assert tiles(shown)["Profit"].value == profit == Decimal("-2.75")
    assert tiles(shown)["Players"] == (4, (3, 3))
    assert "Up 100%</span> to US$1.50 from US$0.75" in words(shown)
    assert "closed days only: 9 Mar \N{EN DASH} 10 Mar with 2 Mar \N{EN DASH} 3 Mar." in words(shown)
    rows = texts(shown.context["trend"]["sheet"])
    assert rows[1] == ["Tue 10 Mar", "US$1.50", "Tue 3 Mar", "US$0.00"]
    assert rows[4] == ["Fri 13 Mar", "", "Fri 6 Mar", "US$2.25"]
    assert texts(shown.context["players"]["sheet"])[-1] == ["Each once", "1", "3", "\N{EN DASH}"]
    assert texts(shown.context["hours"]["sheet"]) == [["Tue 20:00", "3", "0.1"], ["Wed 12:00", "3", "<0.1"]]


def test_monday_opens_on_the_week_that_has_ended_and_a_club_is_shown_its_play(client):
    host = make_club()
    evening(people(3), 6, minutes=(0, 8, 16))
    with at(9, 10):
        shown = page(client, host)
        assert "nothing is compared yet" in page(client, host, 9, 15).text
    assert "<h1>Last week</h1>" in shown.text and "Table-hours against the week before" in shown.text
    assert {label: measure.value for label, measure in tiles(shown).items()} == {
        "Players": 3,
        "Table-hours": Decimal("0.3"),
    }
    assert "US$" not in main_of(shown) and not shown.context["debts"]


def test_an_empty_room_says_what_will_come_and_an_old_one_that_it_is_counting(client, staff):
    group = people(3)
    with at(1, 12):
        assert "Nobody has played yet" in page(client, staff).text
    evening(group, 2)
    with at(3, 12):
        assert "still counting its hands from 2 Mar 2026" in client.get("/overview/").text
        assert "still counting" not in page(client, staff).text
        assert "Nobody had played yet" in page(client, staff, 1, 1).text


def test_games_debts_and_every_link_below_them(client, staff):
    Room.change(two_person=False)
    group = people(4)
    with at(1, 12):
        setup = {"name": "<b>Night</b>", "seats": 4}
        weekly = make_series(setup, weekdays=[0, 1, 2, 3, 6], first_date=march(2), starts=time(19))
        full, short, off, skipped, *_ = games_of(weekly)
        for game, count in [(full, 4), (short, 3), (off, 1)]:
            for player in group[:count]:
                reservations.reserve(game_id=game.pk, player_id=player.pk)
        dates.skip(game_id=skipped.pk, actor=staff)
        register_players(make_tournament(starts_at=datetime(2026, 3, 4, 19, tzinfo=UTC)), 1)
        credit.set_limit(player=None, chips=1000, key="k", actor=staff)
        credit.draw(player=group[0], amount=300, key="old")
    for game, count in [(full, 4), (short, 3), (off, 0)]:
        with at(game.date.day, 19):
            run_schedule_at(game.starts_at)
            for table in game.tables.all():
                sit(table, group[:count])
    with at(4, 19):
        director.direct(Tournament.objects.get().pk, Tick(off.starts_at.timestamp()))
    evening(group[:3], 5, **RAKED)
    with at(10, 12):
        credit.draw(player=group[1], amount=50, key="new")
        shown = page(client, staff, 2, 10)
        nil = "\N{EN DASH}"
        assert texts(shown.context["games"]["sheet"]) == [
            ["<b>Night</b>", "1", "1", "1", "1", "3.5 of 4"],
            ["One-off tournaments", nil, nil, "1", nil, nil],
        ]
        assert "<b>Night" not in shown.text
        ages = [int(row[1]) for row in texts(shown.context["debts"]["sheet"])]
        assert ages == [50, 300, 0, 0, 0, report("receivables").totals()["owed"]]
        assert page(client, staff, 2, 8).context["debts"]["chips"] == 300
        listed = page(client, staff, 2, 10, "games/", series=weekly.pk)
        assert len(listed.context["page"]) == 4 and "Only 1 of the 3 players needed signed up." in listed.text
        named = page(client, staff, 2, 10, "players/", group="new")
        assert [player for player, _ in named.context["rows"]] == group[:3]
        links = re.findall(r'href="(/[^"]+)"', "".join(main_of(each) for each in (shown, listed, named)))
        one_of_each = {re.sub(r"\d+", "", link): unescape(link) for link in links}
        assert len(one_of_each) > 12
        assert {link: status for link in one_of_each.values() if (status := client.get(link).status_code) != 200} == {}


def test_a_year_takes_no_more_queries_than_a_week(client, staff):
    evening(people(3), 2, **RAKED)
    with at(10, 12):
        page(client, staff)
        counts = []
        for since in ("2026-03-09", "2025-03-11"):
            with statements() as sent:
                client.get("/overview/", {"since": since})
            counts.append(len(sent))
    assert counts[1] <= counts[0]


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ("since=soon", "Give a date as"),
        ("since=2026-03-11&until=2026-03-12", "has not begun"),
        ("since=2026-03-05&until=2026-03-01", "after its end"),
        ("since=2026-03-05&until=9999-12-31", "a year at most"),
        ("until=0001-01-01", "2000"),
    ],
)
def test_bad_dates_are_named_and_the_week_is_shown(client, staff, query, error):
    people(1)
    with at(10, 12):
        client.force_login(staff)
        shown = client.get(f"/overview/?{query}")
    assert error in shown.text and "<h1>This week</h1>" in shown.text


def test_a_month_under_way_is_compared_with_as_many_days_as_both_have():
    window = Window.between(march(1), march(31), today=march(31))
    assert window.compared == ((march(1), march(28)), (date(2026, 2, 1), date(2026, 2, 28)))
    assert (window.title, window.before.title, window.before.after, window.after) == (
        "This month",
        "Last month",
        window,
        None,
    )
    assert [len(each.columns()) for each in window.choices(march(31)).values()] == [7, 31, 13, 12]


def test_stacked_pieces_stand_on_each_other_and_negative_ones_hang():
    chart = column_chart([[Piece(2, "", "a"), Piece(-1, "", "b"), Piece(1, "", "c")]], ["Mon"], stacked=True)
    assert (chart.zero, [(bar.y, bar.height) for bar in chart.bars]) == ("75.00", [(25, 50), (75, 25), (0, 25)])


@pytest.mark.parametrize("today", [march(11), date(2026, 6, 3)])  # June begins on a Monday
def test_each_choice_leads_to_itself_and_to_no_future_date_if_it_can(today):
    choices = Window(today, today, today).choices(today)
    assert [Window.between(*each.dates, today) for each in choices.values()] == list(choices.values())
    assert [noun for noun, each in choices.items() if each.dates[1] > today] == ["month"] * (today.month == 6)
