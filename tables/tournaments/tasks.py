"""Each may be late, lost or doubled: what is due is read from the database every time."""

from celery import shared_task

from casino.clock import room_time
from tables.sweep import Sweep

from .directing import director


@shared_task
def direct(tournament_id: int, reading: tuple[float, float, float]) -> None:
    if not (sweep := Sweep(*reading)).is_stale(room_time.time()):
        director.direct(tournament_id, sweep)


@shared_task
def pay() -> None:
    director.pay_due()


@shared_task
def withdraw_the_kept_out() -> None:
    director.withdraw_the_kept_out()
