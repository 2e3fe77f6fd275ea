"""How quickly the floor's pages and its continuous check answer in a large, old room: `python -m benchmarks.floor`.

The rows are loaded in bulk and nothing is dealt. The past hands are records only, with no entries in the ledger.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from .room import throwaway_room

SEATS, DAYS, RUNS = 6, 365, 9


def fill(tables: int, hands: int) -> None:
    from django.db import connection
    from django.utils import timezone

    from casino.ledger.models import Account
    from casino.players.models import Player
    from tables.models import Sitting, Table

    made = Table.objects.bulk_create(Table(name=f"Table {n}", min_bet=10) for n in range(tables))
    players = Player.objects.bulk_create(Player(username=f"p{n}") for n in range(tables * SEATS))
    stacks = Account.objects.bulk_create(Account(code=f"stack:0:{each.pk}", kind="stack") for each in players)
    Sitting.objects.bulk_create(
        Sitting(table=made[n // SEATS], player=player, seat=n % SEATS + 1, account=stacks[n], stack=0)
        for n, player in enumerate(players)
    )
    with connection.cursor() as cursor:
        cursor.execute(
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %s) "
            "INSERT INTO gameplay_playedhand (table_id, number, ended_at, pot, rake, record, deck) "
            "SELECT id, i, CURRENT_TIMESTAMP, 60, 0, '', state FROM tables_table, n",
            [hands // tables],
        )
        for days in range(DAYS):  # every table is full on every day
            day = [timezone.now().date() - timedelta(days=days)]
            cursor.execute(
                "INSERT INTO floor_tally (table_id, day, hands, players, antes, rake) SELECT id, %s, 3, 6, 180, 0 "
                "FROM (SELECT id FROM tables_table UNION ALL SELECT 0) AS each_table",
                day,
            )
            cursor.execute(
                "INSERT INTO floor_attendance (table_id, day, player_id) SELECT table_id, %s, player_id FROM "
                "(SELECT table_id, player_id FROM tables_sitting UNION ALL SELECT 0, player_id FROM tables_sitting) "
                "AS seated",
                day,
            )
        cursor.execute("ANALYZE")


def measure(name: str, work: Callable[[], object]) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    work()
    times = []
    for _ in range(RUNS):
        with CaptureQueriesContext(connection) as queries:
            began = time.perf_counter()
            work()
            times.append(time.perf_counter() - began)
    print(f"{name:28} {1000 * statistics.median(times):7.0f} ms {len(queries):4} queries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--hands", type=int, default=1_000_000)
    options = parser.parse_args()
    with throwaway_room():
        from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
        from django.test import Client

        from casino.floor.tasks import keep_watch
        from casino.players.models import Player

        fill(options.tables, options.hands)
        manager, browser = Player.objects.create_user("manager", role="manager"), Client(SERVER_NAME="localhost")
        TOTP.activate(manager, generate_totp_secret())
        browser.force_login(manager)

        def get(path: str) -> None:
            if (status := browser.get(path).status_code) != 200:
                raise RuntimeError(f"{path} answered {status}.")

        for path in ("/floor/", "/floor/?q=p59", "/floor/tables/1/", "/floor/charts/", "/floor/charts/?days=365"):
            measure(path, partial(get, path))
        measure("the continuous check", keep_watch)


if __name__ == "__main__":
    main()
