from celery import shared_task

from . import unseating


@shared_task
def unseat_restricted_players() -> None:
    unseating.unseat_restricted_players()
