"""Nothing costs more for the members, log entries and past events that it does not concern."""

from datetime import timedelta
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.cashier.chip_requests.models import ChipRequest
from casino.clock import room_time
from casino.core.db import sql
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import transfer
from casino.membership.administration import approve
from casino.notifications.outbox import notify
from casino.notifications.push import delivery
from casino.notifications.push.models import Push, Subscription, Topic
from casino.ops.auto_backup.nightly import last_download
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.runtime.refresh import SITTINGS
from gameplay.runtime.turn_pushes import push_turns
from tables.models import Sitting
from tables.seasons import services as seasons
from tables.tournaments.models import SeasonPayment, Tournament, TournamentEntry
from tests.support.costs import reading
from tests.support.factories import make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.playing import deal
from tests.support.pushes import subscribed

CROWD = 1000


def test_a_small_job_reads_nothing_of_the_crowd(db):
    host, table = make_staff(), make_table()
    seated = [subscribed(each).player for each in seat_players(table, [100] * 3)]
    applicants = [make_player(status=Player.Status.PENDING) for _ in range(2)]
    deal(table)
    jobs = {
        "approving": lambda: approve(player_ids=[applicants.pop().pk], actor=host),
        "a push": lambda: notify(seated[0].pk, "News.", key=uuid4().hex, push=Topic.GAME),
        "turns": push_turns,
        "the last download": last_download,
    }

    def costs():
        return {name: reading(job, Player, Subscription, Sitting, LogEntry) for name, job in jobs.items()}

    alone = costs()
    crowd = Player.objects.bulk_create(Player(username=f"member{number}") for number in range(CROWD))
    Subscription.objects.bulk_create(Subscription(player=each, digest=each.username, sign_outs=0) for each in crowd)
    log.record_all([log.draft(actor=host, action=Action.PLAYER_APPROVED, target=each) for each in crowd])
    assert {name: cost for name, cost in costs().items() if cost > alone[name] + CROWD // 4} == {}


def queries_of(work, **arguments):
    with CaptureQueriesContext(connection) as queries:
        work(actor=SYSTEM, **arguments)
    return len(queries)


def season_with(events=1, players=1):
    """Its events are over, and its fund is shared equally by all who played."""
    shares = [10_000 // players] * players
    season = seasons.create(actor=SYSTEM, key=uuid4(), name=uuid4().hex, scheme="field", shares=shares)
    field = [make_player(chips=1) for _ in range(players)]
    for _ in range(events):
        event = make_tournament()
        over = {"status": "finished", "started_at": room_time.now(), "entry_count": players}
        Tournament.objects.filter(pk=event.pk).update(season=season, **over)
        entries = [TournamentEntry(player=each, place=place, status="out") for place, each in enumerate(field, 1)]
        event.entries.add(*entries, bulk=False)
    fund = accounts.season_fund(season.pk)
    transfer(key=season.name, kind=Entry.Kind.FUND, source=accounts.cage(), target=fund, amount=100, actor=SYSTEM)
    return season


def test_changing_a_season_leaves_its_past_events_alone(db):
    def changing(season):
        played = list(season.events.values_list("pk", flat=True))
        return queries_of(seasons.change, season_id=season.pk, event_ids=played, best=5)

    assert changing(season_with(events=4)) == changing(season_with(events=1))


def test_each_payment_from_a_fund_costs_only_its_entry(db):
    few, more = (queries_of(seasons.end, season_id=season_with(players=count).pk) for count in (2, 5))
    assert SeasonPayment.objects.count() == 2 + 5
    assert more - few == 3 * 4


def test_approving_many_takes_no_more_queries_than_approving_one(db):
    host = make_staff()

    def approving(count):
        ids = [make_player(status=Player.Status.PENDING).pk for _ in range(count)]
        with CaptureQueriesContext(connection) as queries:
            assert approve(player_ids=ids, actor=host) == count
        return len(queries)

    assert approving(1) >= approving(5)
    logged = LogEntry.objects.filter(action=Action.PLAYER_APPROVED).values_list("before", "after")
    assert list(logged) == [({"status": "pending"}, {"status": "active"})] * 6


def assert_reads_none_of(model, rows, *jobs):
    before = [reading(job, model) for job in jobs]
    model.objects.bulk_create(rows)
    assert all(reading(job, model) < alone + CROWD // 4 for job, alone in zip(jobs, before, strict=True))


def test_finding_who_is_seated_reads_no_past_sittings(db):
    table = make_table()
    player, *_ = seat_players(table, [100] * 3)
    over = {"table": table, "player": player, "seat": 1, "stack": 0, "ended_at": room_time.now()}
    assert_reads_none_of(
        Sitting,
        [Sitting(**over, brought=1) for _ in range(CROWD)],
        lambda: sql.select(SITTINGS, [table.pk]),
        lambda: list(table.sittings.current()),
        lambda: list(player.sittings.current()),
    )


def test_sending_reads_no_pushes_that_have_been_sent(db):
    device, now = subscribed(make_player()), room_time.now()
    sent = {"subscription": device, "delivered_at": now, "expires_at": now + timedelta(days=1)}

    def sending():
        notify(device.player_id, "News.", key=uuid4().hex, push=Topic.GAME)
        delivery.send_due()
        assert not Push.objects.filter(next_attempt_at__lte=room_time.now()).exists()

    assert_reads_none_of(Push, [Push(key=str(number), **sent) for number in range(CROWD)], sending)


def test_finding_the_waiting_requests_for_chips_reads_no_old_ones(db):
    old = {"player": make_player(), "table": make_table(), "requested_at": room_time.now() - timedelta(days=1)}
    rows = [ChipRequest(key=str(number), chips=1, amount=1, shown={}, **old) for number in range(CROWD)]
    assert_reads_none_of(ChipRequest, rows, lambda: list(ChipRequest.objects.waiting().with_names()))


def test_finding_a_username_in_any_case_reads_no_other_players(db):
    player = make_player("Ann_Lee")

    def finding():
        assert Player.objects.get(username__iexact="aNN_lEE") == player
        assert not Player.objects.filter(username__iexact="ann%").exists()

    assert_reads_none_of(Player, [Player(username=f"member{number}") for number in range(CROWD)], finding)
