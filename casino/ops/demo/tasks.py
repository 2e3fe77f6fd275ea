from celery import shared_task

from . import club, room, schedule, tournaments


@shared_task
def refill_bots() -> None:
    room.refill_bots()


@shared_task
def play_regulars() -> None:
    schedule.play_regulars()
    club.play_members()


@shared_task
def keep_tournaments_open() -> None:
    tournaments.keep_open()
