import json
import random
import re
import tomllib
from datetime import UTC, datetime
from itertools import pairwise

import msgspec
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from casino.accounting.rollup.update import update_books
from casino.core.charts import line_chart
from gameplay.dealer.visibility import view_for
from gameplay.engine import DECK
from gameplay.history import downloads, selectors
from gameplay.history.recorded_hand import RecordedHand
from gameplay.models import HandPlayer, PlayedHand
from tables.models import Table
from tests.casino.accounting.month import at
from tests.gameplay.realtime.test_secrecy import CARD, Truth, leaks
from tests.support.factories import make_player, make_table, seat_players
from tests.support.playing import deal, drawing, folding, like_bots, play
from tests.support.table_client import merged
from tests.tables.tournaments.event import Event

pytestmark = pytest.mark.django_db

STACK = 10**6  # so that nobody goes broke


def page(client, player, name, *args, **query):
    client.force_login(player)
    return client.get(reverse(name, args=args), query)


def views_in(response):
    replay = json.loads(re.search(r'<script id="replay"[^>]*>(.*?)</script>', response.text)[1])
    views = [replay["view"]]
    for patch in replay["patches"]:
        views.append(merged(views[-1], patch))
    return views


@pytest.fixture(params=["california", "declare"])
def evening(request):
    """Eight players, some hands with reshuffles, and every state that the table went through."""
    table, rng = (
        make_table(game=request.param, seats=8, rake_basis_points=500, rake_cap=9, max_buy_in=STACK),
        random.Random(7),
    )
    players, states = seat_players(table, [STACK] * 8), {}
    for choose in [drawing(3), folding, drawing(1), like_bots(rng), like_bots(rng)]:

        def watched(state, seat, choose=choose):
            states.setdefault(state.hand_number, []).append(msgspec.structs.replace(state))
            return choose(state, seat)

        last = play(table, watched)
        states[last.hand_number].append(last)
    return table, players, states


def test_a_replay_shows_each_viewer_what_the_table_showed_them(client, evening):
    table, players, states = evening
    truths = {played.number: Truth(played) for played in table.hands.all()}

    def essence(view):
        you = view.get("you", {})
        seats = {n: seat | {"time_bank": 0, "status": ""} for n, seat in view["seats"].items() if "hand" in seat}
        hand = view["hand"] | {"turn_ends": 0}
        return seats, hand, sorted(you.get("cards", ())), you.get("proof")

    for seat, player in [(1, players[0]), (6, players[5]), (None, make_player())]:
        for number, lived in states.items():
            views = views_in(page(client, player, "hand", table.pk, number))
            live = [json.loads(msgspec.json.encode(view_for(state, player.pk))) for state in lived]
            *moves, before_the_result, result = views
            assert list(map(essence, [*moves, result])) == list(map(essence, live))
            assert before_the_result["hand"]["log"] == result["hand"]["log"]
            assert not any("cards" in each or "won" in each for each in before_the_result["seats"].values())
            assert list(leaks([json.dumps({"view": view}) for view in views], seat, truths)) == []


def test_a_replay_has_the_reshuffles_that_the_dealer_made(evening):
    table, players, states = evening
    found = 0
    for played in table.hands.all():
        hands = [state.hand for state in states[played.number]]
        made = {
            move: {"stub": len(before.stub), "muck": len(before.muck)}
            for move, (before, after) in enumerate(pairwise(hands))
            if not set(before.muck) <= set(after.muck)
        }
        assert RecordedHand(played).replay_for(players[0].pk)["reshuffles"] == made
        found += len(made)
    assert found


def test_a_download_hides_others_cards_and_replays_to_the_same_result(client, evening, tmp_path, capsys, monkeypatch):
    table, players, _ = evening
    monkeypatch.setattr(downloads, "BATCH", 3)
    for seat, player in enumerate(players, 1):
        stored = [PlayedHand.objects.get(pk=row.hand_id) for row in selectors.hands_of(player.pk).reverse()]
        text = page(client, player, "download_hands").getvalue().decode()
        (tmp_path / "hands.phhs").write_text(text)
        call_command("replay", tmp_path / "hands.phhs", "--json")
        results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        for played, result, record in zip(stored, results, tomllib.loads(text).values(), strict=True):
            truth, full = Truth(played), tomllib.loads(played.record)
            assert (result["finishing_stacks"], result["rake"]) == (full["finishing_stacks"], full["_rake"])
            assert (record["table"], record["players"][record["seats"].index(seat)]) == (table.name, player.username)
            named = {verb: set() for verb in ("dh", "sd", "sm")}
            for _, verb, *rest in map(str.split, record["actions"]):
                cards = CARD.findall(rest[-1]) if verb in named and rest else []
                named.get(verb, set()).update(cards)
                assert verb != "sm" or cards == sorted(cards, key=DECK.index, reverse=True)
            assert named["dh"] == truth.dealt[seat] | truth.drawn.get(seat, set()) >= named["sd"]
            assert named["sm"] == set().union(*truth.shown.values())


def test_downloads_carry_their_date_and_time_in_the_players_zone(client):
    table = make_table()
    player, *_ = seat_players(table, [1000] * 3)
    play(table, folding)
    player.time_zone = "Asia/Tokyo"
    player.save()
    PlayedHand.objects.update(ended_at=datetime(2026, 12, 31, 20, 5, 9, tzinfo=UTC))
    one, many = page(client, player, "download_hand", table.pk, 1), page(client, player, "download_hands")
    assert f"table-{table.pk}-hand-1-2027-01-01-0505.phh" in one["Content-Disposition"]
    assert re.search(r'"hands-\d{4}-\d\d-\d\d-\d{4}\.phhs"', many["Content-Disposition"])
    for record in (tomllib.loads(one.text), tomllib.loads(many.getvalue().decode())["1"]):
        when = [str(record[name]) for name in ("year", "month", "day", "time", "time_zone")]
        assert when == ["2027", "1", "1", "05:05:09", "Asia/Tokyo"]


def test_a_list_names_each_game_and_a_hand_leads_back_to_the_same_filter(client):
    table = make_table(game="declare")
    player, *_ = seat_players(table, [1000] * 3)
    play(table, folding)
    play(table, folding)
    query, first = "?kind=cash&amp;page=1", reverse("hand", args=[table.pk, 1])
    listed = page(client, player, "hands", kind="cash", page=1).text
    assert f'href="{first}{query}"' in listed and listed.count(f"{table.get_game_display()} ·") == 2
    shown = page(client, player, "hand", table.pk, 2, kind="cash", page=1).text
    assert f'href="{reverse("hands")}{query}"' in shown and f'href="{first}{query}"' in shown
    sent = client.post(f"{reverse('raise_dispute', args=[table.pk, 1])}?kind=cash", {"complaint": "No."})
    assert sent.url == f"{first}?kind=cash"


def test_a_watchers_download_names_only_the_cards_shown(client):
    table = make_table(name='"\n[2] \\')
    seat_players(table, [1000] * 3)
    play(table, folding)
    record = tomllib.loads(page(client, make_player(), "download_hand", table.pk, 1).text)
    assert record["table"] == table.name and not CARD.search(" ".join(record["actions"]))


def test_a_hand_has_no_replay_until_it_has_ended(client):
    table = make_table()
    player, *_ = seat_players(table, [1000] * 3)
    deal(table)
    text = page(client, player, "hand", table.pk, 1).text
    assert "still being played" in text and 'id="replay"' not in text
    for name, number in [("download_hand", 1), ("hand", 2), ("hand", 0), ("hand", 10**30)]:
        assert page(client, player, name, table.pk, number).status_code == 404


def test_results_add_up_to_the_stacks_and_count_the_halves(client, evening):
    _, players, states = evening
    ends = [lived[-1] for lived in states.values()]
    for seat, player in enumerate(players, 1):
        results = page(client, player, "results").context["results"]
        assert results.net == sum(share.net for share in results.shares)
        assert results.net == player.sittings.get().stack - STACK
        expected = []
        for end in (end for end in ends if seat in end.hand.players):
            pots = view_for(end, player.pk)["hand"]["result"]["pots"]
            halves = {award.half for pot in pots for award in pot.awards if award.seat == seat}
            high, low = halves & {"high", "both"}, halves & {"low", "both"}
            lost = "folded" if end.hand.players[seat].folded else "uncontested" if halves else "lost"
            expected.append("both" if high and low else "high" if high else "low" if low else lost)
        assert [share.hands for share in results.shares] == [expected.count(each) for each in HandPlayer.Outcome]


def test_a_tournament_hand_has_its_page_and_its_chips_are_counted_apart(client, monkeypatch):
    event = Event(monkeypatch, players=3)
    event.start()
    table = Table.objects.get(pk=event.tables[0])
    play(table, drawing(1))
    player = event.players[0]
    assert "proof" in views_in(page(client, player, "hand", table.pk, 1))[-1]["you"]
    assert page(client, player, "results").context["results"].hands == 0
    assert page(client, player, "results", kind="tournament").context["results"].hands == 1


def test_filters(client, felt):
    table = felt(name="Corner")
    table.clock.now = datetime(2031, 5, 5, 5, 30, tzinfo=UTC).timestamp()  # the gaming day of the 4th
    play(table.table, folding)
    table.clock.now += 3600
    play(table.table, drawing(0))
    assert PlayedHand.objects.get(number=2).ended_at == datetime(2031, 5, 5, 6, 30, tzinfo=UTC)
    player = table.players[1]  # the first button, to whom the others fold

    def found(**query):
        return [row.hand.number for row in page(client, player, "hands", **query).context["page"]]

    assert found() == found(q="corn", kind="cash", game="california") == [2, 1]
    assert found(q="%") == found(kind="tournament") == found(game="declare") == found(result="folded") == []
    assert found(result="uncontested") == found(until="2031-05-04") == [1]
    assert found(result="showdown") == found(since="2031-05-05") == [2]
    player.time_zone = "Asia/Tokyo"
    player.save()
    assert found(since="2031-05-05") == [2]
    for query in ({"since": "0001-01-01"}, {"until": "soon"}, {"result": "x"}, {"q": "\0"}):
        assert "A filter was ignored" in page(client, player, "hands", **query).text
        assert page(client, player, "download_hands", **query).status_code == 302


@at(4, 12)  # so that no gaming day closes meanwhile
def test_the_pages_ask_no_more_of_the_database_as_hands_add_up(client, django_assert_num_queries):
    table = make_table()
    player, *_ = seat_players(table, [1000] * 3)
    client.force_login(player)
    paths = [reverse("hands"), reverse("results"), reverse("hand", args=[table.pk, 1])]
    play(table, drawing(1))
    client.get("/")
    update_books()
    with CaptureQueriesContext(connection) as first:
        assert [client.get(path).status_code for path in paths] == [200] * 3
    queries = len(first)
    for _ in range(5):
        play(table, drawing(1))
    update_books()
    with django_assert_num_queries(queries):
        assert [client.get(path).status_code for path in paths] == [200] * 3


def test_a_long_chart_keeps_its_ends_and_its_extremes():
    values = [0] * 100_001
    values[777], values[50_001], values[-1] = 2000, -1000, 500
    chart = line_chart(values, str)
    points = chart.points.split()
    assert len(points) < 410 and {"0.78,0.00", "50.00,100.00"} <= set(points) and points[-1] == "100.00,50.00"
    assert [level.label for level in chart.levels] == ["\N{MINUS SIGN}1k", "0", "1k", "2k"]
    assert line_chart([0, 0], str).points == "0.00,100.00 100.00,100.00"
