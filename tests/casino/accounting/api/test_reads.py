import json
import re
from datetime import timedelta
from hashlib import sha256

import pytest
import time_machine
from django.db import OperationalError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from casino.accounting.api.views.docs import document
from casino.accounting.rollup.update import update_books
from casino.cashier.models import Shift
from casino.ledger import accounts, journal
from casino.ledger.models import Entry
from casino.players.actors import SYSTEM
from casino.room.models import Room
from gameplay.models import PlayedHand
from tests.casino.accounting.api.calling import busy_day, problem
from tests.casino.cashier import cage
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.playing import deal, drawing, play


def lists(ids):
    for path, methods in document()["paths"].items():
        if methods.get("get", {}).get("operationId", "").endswith("_list"):
            path = path.removeprefix("/api/v1/")
            yield path.replace("{id}", str(ids.get(path.split("/")[0], accounts.cage().pk)))


def test_every_list_pages_without_loss_and_in_the_same_queries_however_long(api):
    def queries(path, limit):
        with CaptureQueriesContext(connection) as made:
            api.read(path, limit=limit)
        return len(made)

    busy_day(2)
    ids = busy_day(0)
    api.read("room/")  # a key's first use is noted
    for path in lists(ids):
        whole = api.read(path, limit=200)
        assert whole["results"] and not whole["has_more"], path
        assert api.all(path, limit=3) == whole["results"], path
        assert api.read(path, after=whole["cursor"]) == whole | {"results": []}, path
        assert queries(path, 1) == queries(path, 200), path


def test_the_feed_gives_every_entry_once_and_resumes_from_its_last_page(api):
    empty = api.read("journal/")
    assert (empty["results"], empty["has_more"]) == ([], False)
    busy_day()
    page = api.read("journal/", after=empty["cursor"])
    assert [entry["number"] for entry in page["results"]] == list(range(1, Entry.objects.count() + 1))
    player = make_player(chips=7)
    update_books()
    [entry] = api.read("journal/", after=page["cursor"])["results"]
    assert [(line["account"], line["amount"]) for line in entry["lines"]] == [("cage", -7), (f"wallet:{player.pk}", 7)]
    assert api.read(f"entries/{entry['number']}/") == entry == api.all("entries/", key=entry["key"])[0]
    assert "restored backup" in problem(api.get("journal/", after=entry["number"] + 1), 422, "stale-cursor")


def test_a_cursor_from_before_a_restore_is_refused_though_the_journal_has_outgrown_it(api):
    make_player(chips=5)
    with transaction.atomic():
        make_player(chips=6)
        update_books()
        cursor = api.read("journal/")["cursor"]
        transaction.set_rollback(True)
    for chips in (6, 7):
        make_player(chips=chips)
    update_books()
    assert "your entry 2" in problem(api.get("journal/", after=cursor), 422, "stale-cursor")
    assert [entry["number"] for entry in api.all("journal/", after=1)] == [2, 3]


def test_an_outside_copy_can_work_out_each_days_hash(api):
    with time_machine.travel(timezone.now().replace(microsecond=0) - timedelta(3), tick=False):
        make_player(chips=5)
    busy_day(2)
    busy_day(0)
    feed, previous, days = api.all("journal/"), "0" * 64, api.all("days/")
    for day in days:
        entries = [entry for entry in feed if entry["day"] == day["date"]]
        rows = [[previous, day["date"]]] + [
            [
                *(entry[name] for name in ("number", "key", "kind", "posted_at", "actor", "memo")),
                [[line[name] for name in ("account", "player", "purpose", "amount")] for line in entry["lines"]],
            ]
            for entry in entries
        ]
        text = "".join(json.dumps(row, separators=(",", ":"), ensure_ascii=False) + "\n" for row in rows)
        assert (day["previous_hash"], day["hash"]) == (previous, sha256(text.encode()).hexdigest())
        assert api.all("entries/", day=day["date"]) == entries and api.read(f"days/{day['date']}/") == day
        previous = day["hash"]
    assert len(days) == 3
    assert api.all("entries/", day=api.read("room/")["open_day"]) == feed[days[-1]["last_number"] :]
    assert api.all("entries/", day="2999-01-01") == api.all("entries/", day="1999-01-01") == []


def test_balances_and_statements_as_of_any_moment(api):
    Room.change(chip_value="0.25")
    start = timezone.now() - timedelta(3)
    moments, player = [start + timedelta(hours=20 * step) for step in range(3)], make_player()
    for at, amount in zip(moments, (100, 20, 3), strict=True):
        with time_machine.travel(at, tick=False):
            cage.sell(SYSTEM, player, amount)
    update_books()
    wallet, tick = accounts.wallet(player.pk).pk, timedelta(microseconds=1)
    for at, balance in [
        (start - tick, 0),
        (start, 100),
        (moments[1] - tick, 100),
        (moments[1], 120),
        (moments[2], 123),
    ]:
        shown = api.read(f"accounts/{wallet}/", at=at.isoformat())
        assert (shown["balance"], shown["balance_money"]) == (balance, f"{balance / 4:.2f}")
        assert sum(account["balance"] for account in api.all("accounts/", at=at.isoformat())) == 0
    assert api.read(f"accounts/{wallet}/", at="9999-12-31T23:59:59-23:00")["balance"] == 123
    [line] = api.all(f"players/{player.pk}/statement/", since=start.isoformat(), until=moments[1].isoformat())
    assert (line["entry_number"], line["amount"], line["money"], line["balance"]) == (2, 20, "5.00", 120)


def test_a_statement_has_a_line_that_the_journal_has_yet_to_number(api):
    [line] = api.all(f"players/{make_player(chips=5).pk}/statement/")
    assert (line["entry_number"], line["amount"]) == (None, 5)


def test_a_hands_result_has_its_antes_and_rake_and_no_answer_has_a_card(api):
    table = make_table(ante=10, rake_basis_points=1000, rake_cap=30)
    players = seat_players(table, [100] * 3)
    play(table, drawing(1))
    deal(table)
    ids = busy_day() | {"tables": table.pk}
    hand = api.read(f"tables/{table.pk}/hands/1/")
    assert (hand["antes"], hand["pot"], hand["rake"]) == (30, 30, PlayedHand.objects.get(table=table).rake)
    assert {each["player"]: each["ante"] for each in hand["players"]} == {player.pk: 10 for player in players}
    assert sum(each["net"] for each in hand["players"]) == -hand["rake"] < 0
    problem(api.get(f"tables/{table.pk}/hands/2/"), 404, "not-found")
    cards = re.compile(r'(?:[2-9TJQKA][cdhs]){5}(?![0-9a-f])(?<![0-9a-f]{11})|"[2-9TJQKA][cdhs]"')
    assert cards.search(PlayedHand.objects.first().record)
    for path in lists(ids):
        assert not cards.search(api.get(path).text), path


def test_a_drawer_is_hidden_until_it_has_been_counted(api):
    cashier = cage.at_work(cash="500")
    cage.sell(cashier, make_player(), 100)
    cage.count(cashier.shift, cashier, "598")
    [shift] = api.all("shifts/")
    assert (shift["status"], shift["expected"], shift["counted"], shift["over_short"]) == ("counting", None, None, None)
    assert "counted" in problem(api.get("receipts/", shift=shift["id"]), 422, "refused")
    cage.count(Shift.objects.get(), make_staff("floor"), "598")
    [shift] = api.all("shifts/", status="closed")
    assert (shift["expected"], shift["counted"], shift["over_short"]) == ("600.00", "598.00", "-2.00")
    assert [receipt["kind"] for receipt in api.all("receipts/", shift=shift["id"])] == ["sale", "over_short"]


def test_chips_outside_the_books_have_no_money_value(api):
    table = make_table(ante=10)
    assert api.read(f"tables/{table.pk}/")["ante_money"] == "10.00"
    type(table).objects.update(kind="tournament")
    assert api.read(f"tables/{table.pk}/")["ante_money"] is None


def test_a_report_comes_as_json_or_csv_and_an_export_as_a_stream(api):
    busy_day(1)
    first = api.read("reports/player-roll-forward/", limit=2, names="true")
    rest = api.read("reports/player-roll-forward/", after=first["cursor"])
    assert first["has_more"] and not rest["has_more"] and first["totals"] == rest["totals"]
    assert sum(row["closing"] for row in first["rows"] + rest["rows"]) == first["totals"]["closing"]
    assert first["rows"][0]["username"]
    files = [
        api.get("trial-balance/", format="csv"),
        api.client.get("/api/v1/trial-balance/", headers={"Accept": "text/csv"}),
        api.client.get("/api/v1/exports/quickbooks/", headers={"Accept": "text/csv"}),
    ]
    for response, heading in zip(files, (b"Trial balance", b"Trial balance", b"Journal No."), strict=True):
        assert response.streaming and response["Content-Type"].startswith("text/csv")
        assert heading in response.getvalue()


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("players/?color=red", "color: There is no such parameter. This takes: username, status, after, limit."),
        ("room/?limit=1", "This takes: none"),
        ("players/1/?status=active", "status: There is no such"),
        ("players/?status=", "status: Give it one value"),
        ("players/?limit=1&limit=2", "limit: Give it one value"),
        ("players/?status=happy", "one of: pending"),
        ("players/?username=%00", "username: Text cannot"),
        ("players/?limit=201", "less than or equal to 200"),
        ("journal/?limit=1001", "less than or equal to 1000"),
        ("journal/?limit=0", "limit:"),
        *((f"journal/?after={value}", "after:") for value in ("-1", "1.0", "1e3", "٣", "9" * 19, "9" * 5000)),
        ("accounts/?player=1.5", "player: Give a whole number"),
        ("accounts/?at=2027-01-31T18:00:00", "with its offset"),
        ("accounts/?at=2027-01-31T18:00:00+01:00", "%2B"),
        ("entries/?day=2027-02-30", "day: Give a real date"),
        ("trial-balance/?since=01/02/2027", "since: Give a real date"),
        ("trial-balance/?format=xml", "json, csv"),
        ("exports/journal/?names=yes", "true or false"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_query_names_its_cause(api, address, cause):
    assert cause in problem(api.get(address), 400, "invalid-input")


def test_every_parameter_of_every_read_names_itself_when_it_is_bad(api):
    player = make_player(chips=1)
    for path, methods in document()["paths"].items():
        first = player.pk if "/players/" in path else make_table().pk if "/tables/{" in path else accounts.cage().pk
        path = path.removeprefix("/api/v1/").format(id=first, number=1, date="2027-01-01")
        for parameter in methods.get("get", {}).get("parameters", []):
            if parameter["in"] == "query":
                response = api.get(path, **{parameter["name"]: "%s\0"})
                assert problem(response, 400, "invalid-input").startswith(f"{parameter['name']}: ")


def test_every_other_error_is_a_problem_too(api, monkeypatch):
    assert "slash" in problem(api.client.post("/api/v1/deposits"), 404, "not-found")
    for path in (
        "nothing/",
        "../v2/",
        "players/99/",
        f"players/{'9' * 30}/",
        "days/2027-02-30/",
        "players/9/statement/",
    ):
        problem(api.get(path), 404, "not-found")
    problem(refused := api.client.delete("/api/v1/journal/"), 405, "method-not-allowed")
    assert "GET" in refused["Allow"]
    problem(api.client.post("/api/v1/schema/"), 405, "method-not-allowed")
    problem(api.client.get("/api/v1/room/", headers={"Accept": "text/html"}), 406, "not-acceptable")
    problem(api.client.get("/api/v1/room/", headers={"Host": "elsewhere.example"}), 400, "invalid-input")
    assert "has not begun" in problem(api.get("trial-balance/", until="2999-01-01"), 422, "refused")
    assert "every row" in problem(api.get("trial-balance/", format="csv", limit=1), 422, "refused")

    def fail():
        raise error

    monkeypatch.setattr(journal, "open_day", fail)
    api.client.raise_request_exception = False
    error = OperationalError()
    problem(api.get("room/"), 503, "unavailable")
    error = KeyError("As Kd")
    assert "As Kd" not in problem(api.get("room/"), 500, "server-error")
