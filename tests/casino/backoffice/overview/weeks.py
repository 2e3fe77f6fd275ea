"""Play on given days of March 2026, whose first Monday is the 2nd."""

from casino.backoffice.overview import counting
from tables.seats import seating
from tests.casino.accounting.month import at, march
from tests.support.factories import make_player, make_table
from tests.support.playing import drawing, play

RAKED = {"rake_basis_points": 1000, "rake_cap": 30}


def people(count):
    with at(1, 12):
        return [make_player(chips=5000) for _ in range(count)]


def sit(table, players):
    for seat, player in enumerate(players, 1):
        seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=400, key=f"{table.pk}:{seat}")


def evening(players, day, hour=20, minutes=(0,), **terms):
    """A hand at each of these minutes, at a new table. Three players' hand has 30 chips in its pot."""
    with at(day, hour):
        sit(table := make_table(**terms), players)
    for minute in minutes:
        with at(day, hour + minute // 60, minute % 60):
            play(table, drawing(1))
    return table


def page(client, staff, since=None, until=None, route="", **query):
    counting.catch_up()
    client.force_login(staff)
    dates = {"since": march(since), "until": march(until)} if since else {}
    response = client.get(f"/overview/{route}", dates | query)
    assert response.status_code == 200
    return response


def words(response):
    return " ".join(response.text.split())


def texts(sheet):
    return [[cell.text for cell in row] for row in (*sheet.rows, sheet.total) if row]
