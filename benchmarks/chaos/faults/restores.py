"""Backing up, stopping, restoring into an empty database and going on, judged by what docs/recovery.md promises.

Import it once the room exists.
"""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

import psycopg
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection

from benchmarks.chaos import desk
from benchmarks.chaos.servers import Servers
from benchmarks.chaos.stored_play import gather
from casino.core.db.storage import snapshot
from casino.ledger.models import Line
from gameplay.models import PlayedHand
from gameplay.runtime.restoring import hands_in_progress
from harness.reconciliation import ClientLog, HandId, reconcile
from harness.temp_servers import Store
from tables.models import VoidedHand


class Contents(NamedTuple):
    rows: set[tuple[object, ...]]  # each finished hand, and each line of the ledger
    live_hands: set[HandId]
    voided_hands: set[HandId]
    sessions: list[Session]

    @classmethod
    def read(cls) -> "Contents":
        with snapshot():
            hands = PlayedHand.objects.values_list("table", "number", "record")
            return cls(
                {*hands, *Line.objects.values_list("pk", "entry__key", "account__code", "amount")},
                {(table.pk, number) for table, number in hands_in_progress().items()},
                set(VoidedHand.objects.values_list("table", "number")),
                list(Session.objects.all()),
            )


def judge(before: Contents, after: Contents, restored: Contents, *, was_running: bool) -> Counter[str]:
    """The backup was taken between `before` and `after`."""
    resuming = set() if was_running else after.live_hands
    return Counter(
        lost_in_restores=len(before.rows - restored.rows) + len(resuming - restored.live_hands),
        doubled_in_restores=len(restored.rows - after.rows) + len(restored.live_hands - resuming),
        kept_sign_ins=len(restored.sessions),
    )


class Restores:
    def __init__(self, servers: Servers, database: Store | None, log: ClientLog, counts: Counter[str]) -> None:
        self.servers, self.database, self.log, self.counts = servers, database, log, counts
        self.file = str(servers.folder / "room.backup.gz")

    @contextmanager
    def of_a_stopped_room(self) -> Iterator[None]:
        """Nothing may be lost. The hands resume, and the players send again what was not answered."""
        with desk.alone():
            self.servers.kill()
            self._wait_until_unused()
            self.servers.manage("backup", "--overwrite", self.file)
            old = Contents.read()
            self._restore(old, old, was_running=False)
        yield
        self.servers.start()

    @contextmanager
    def of_a_running_room(self, players_away: Callable[[], AbstractContextManager[None]]) -> Iterator[None]:
        """The room plays on after its backup. That play is judged and then gone, and the players start afresh."""
        with desk.alone():
            before = Contents.read()
        self.servers.manage("backup", "--overwrite", self.file)
        yield
        with desk.alone():
            self.servers.kill()
            with players_away():
                self._wait_until_unused()
                finished = {table: number - 1 for table, number in sorted(self.log.broadcast)}
                self.counts.update(_failures(reconcile(self.log, gather(), finished)))
                restored = self._restore(before, Contents.read(), was_running=True)
                self.log.rewind(gather(), called_off=restored.voided_hands - before.voided_hands)
                self.servers.start()

    def _restore(self, before: Contents, after: Contents, *, was_running: bool) -> Contents:
        self._wait_until_unused()
        if self.database:
            with psycopg.connect(self.database.url, autocommit=True) as server:
                server.execute(f"DROP DATABASE {connection.settings_dict['NAME']}")
                server.execute(f"CREATE DATABASE {connection.settings_dict['NAME']}")
        else:
            for file in settings.DATA_DIR.glob("room.sqlite3*"):
                os.remove(file)
        self.servers.manage("restore", self.file)
        restored = Contents.read()
        self.counts.update(judge(before, after, restored, was_running=was_running), restores=1)
        Session.objects.bulk_create(after.sessions, ignore_conflicts=True)  # everyone signs in again
        return restored

    def _wait_until_unused(self) -> None:
        connection.close()
        if self.database:
            with psycopg.connect(self.database.url, autocommit=True) as server:
                users = "SELECT 1 FROM pg_stat_activity WHERE datname = %s AND backend_type = 'client backend'"
                while server.execute(users, [connection.settings_dict["NAME"]]).rowcount:
                    time.sleep(0.05)


def _failures(figures: dict[str, int]) -> dict[str, int]:
    return {name: count for name, count in figures.items() if not name.startswith(("acknowledged", "hands"))}
