"""The Celery app. An embedded room runs the same tasks eagerly, inside its server."""

import logging
import os
import sys
import time
from contextlib import suppress
from typing import Any

from celery import Celery, signals
from django.db import connection

from casino.cli import name_the_room
from casino.clock import room_time
from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import Refused, describe

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")

app = Celery("steelwheel")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
signals.worker_init.connect(name_the_room)
signals.beat_init.connect(name_the_room)


@signals.setup_logging.connect
def keep_our_logging(**details: Any) -> None:
    """With a receiver here Celery installs no handlers of its own, which would print what errors quote."""


@signals.worker_init.connect
def work_alone(sender: Any, **details: Any) -> None:
    """Turns off messages between workers, which only delay a start. Celery has flags for this, but no settings."""
    sender.options.update(without_gossip=True, without_mingle=True, without_heartbeat=True)


@signals.worker_init.connect
def drop_held_tasks(**details: Any) -> None:
    """Kombu would put them back when a connection closes, or write them to a file if Redis is away."""
    from kombu.transport.virtual import QoS

    QoS.restore_at_shutdown = False


@signals.worker_init.connect
def check_key(**details: Any) -> None:
    """Waits for the database, as Celery does for Redis. Celery would only log any error but an exit."""
    from casino.ops.secret_key import require_key  # Django is not set up when this module is imported

    while True:
        try:
            return require_key()
        except Refused as reason:
            sys.exit(str(reason))
        except UNAVAILABLE as error:
            logging.getLogger(__name__).warning("Waiting for the database: %s", describe(error))
            time.sleep(1)
        finally:
            connection.close()
            if connection.vendor == "postgresql":  # a forked worker cannot use its parent's pool
                connection.close_pool()  # type: ignore[attr-defined]


@signals.beat_init.connect
@signals.celeryd_after_setup.connect
def watch_the_time(**details: Any) -> None:
    room_time.watch()


@signals.task_prerun.connect
def refresh_the_time(**details: Any) -> None:
    """A worker may have had no task for minutes."""
    with suppress(*UNAVAILABLE):  # the task will meet the same fault, and report it
        room_time.refresh()
